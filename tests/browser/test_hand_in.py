"""An answer that is clicked in JupyterLab, handed in as one file, and marked by nbgrader."""

import shutil
import subprocess
import sys

import nbformat
import pytest
from playwright.sync_api import expect

from tests.browser import harness
from tests.browser.board import Board, line
from tests.exercises.test_exercise import DECLINE, TAKE, TWO_CHAINS

QUESTION = f"""
import puzzles_widgets as pw
from puzzles_widgets.dots_and_boxes import Board

board = Board.from_moves("{TWO_CHAINS} a3-a4 b3-b4", 3, 3)
exercise = pw.Exercise(board, hand_in="double-cross")
exercise
"""
CHECK = "assert exercise.solved and not exercise.revealed"


def answer(page, move):
    board = Board(page, 3.9).ready()
    board.pad.scroll_into_view_if_needed()
    board.click(*line(*move))
    expect(page.locator(".jp-Cell").nth(1)).to_contain_text(str(tuple(move)))
    expect(board.card).to_contain_text("Save the notebook to keep it.")
    return board


def save(board):
    harness.command(board.page, "docmanager:save")
    expect(board.card).to_contain_text("Your answer is saved in this notebook")


def run_nbgrader(course, *arguments):
    command = [sys.executable, "-m", "nbgrader", *arguments]
    environment = harness.private_environment(course)
    return subprocess.run(command, cwd=course, env=environment, capture_output=True, text=True)


def set_role(cell, name, **role):
    usual = {"schema_version": 3, "grade": False, "solution": False, "locked": False}
    cell.metadata.nbgrader = {**usual, "grade_id": name, **role}


def test_nbgrader_marks_what_students_clicked(jupyter, page, tmp_path):
    api = pytest.importorskip("nbgrader.api", reason="Install nbgrader, from the dev extra.")

    def place(*folders):
        folder = tmp_path.joinpath(*folders, "week1")
        folder.mkdir(parents=True, exist_ok=True)
        return folder / "chains.ipynb"

    # The lecturer tries the question, which adds the answer's cell.
    trial = harness.open_notebook(page, jupyter, "lab", QUESTION, CHECK)
    save(answer(page, DECLINE))
    harness.end_kernel(page)
    source = nbformat.read(jupyter.folder / trial, 4)
    question, trial_answer, check = source.cells
    set_role(question, "question", locked=True)
    set_role(check, "check", grade=True, locked=True, points=2)
    nbformat.write(source, place("source"))
    refused = run_nbgrader(tmp_path, "generate_assignment", "week1")
    assert "Solution region detected in a non-solution cell" in refused.stderr
    assert not place("release").exists()

    set_role(trial_answer, "answer", solution=True)
    nbformat.write(source, place("source"))
    released = run_nbgrader(tmp_path, "generate_assignment", "week1", "--force")
    assert released.returncode == 0, released.stderr
    assert "moves=" in place("source").read_text()
    assert "moves=" not in place("release").read_text()

    # One file is handed in as it stands before any click, after a wrong one and after a right one.
    work = shutil.copy(place("release"), jupyter.folder / "chains.ipynb")
    shutil.copy(work, place("submitted", "absent"))
    harness.open_file(page, jupyter, "lab", work.name)
    board = answer(page, TAKE)
    save(board)
    shutil.copy(work, place("submitted", "wrong"))
    harness.command(page, "notebook:run-all-cells")
    expect(page.get_by_text("AssertionError").first).to_be_attached()
    expect(board.status).to_contain_text("Not quite.")
    board.button("Try Again").click()
    save(answer(page, DECLINE))
    shutil.copy(work, place("submitted", "right"))
    harness.end_kernel(page)
    assert len(nbformat.read(work, 4).cells) == 3

    graded = run_nbgrader(tmp_path, "autograde", "week1")
    assert graded.returncode == 0, graded.stderr
    with api.Gradebook(f"sqlite:///{tmp_path / 'gradebook.db'}") as gradebook:
        marks = {each.student_id: each.score for each in gradebook.assignment_submissions("week1")}
    assert marks == {"right": 2, "wrong": 0, "absent": 0}
    assert "attempts=2" in place("autograded", "right").read_text()


def test_voila_says_that_the_answer_is_not_kept(voila, page):
    harness.open_notebook(page, voila, "voila", QUESTION)
    board = Board(page, 3.9).ready()
    board.click(*line(*DECLINE))
    expect(board.card).to_contain_text("Your answer is not kept.")
