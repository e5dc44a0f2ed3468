"""Puzzles on the served page, and an exercise in a course."""

import zipfile

import pytest
from playwright.sync_api import expect

import puzzles_widgets as pw
from puzzles_widgets.dots_and_boxes import solve
from puzzles_widgets.dots_and_boxes.picture import MARGIN
from puzzles_widgets.dots_and_boxes.puzzles import puzzles
from tests.browser import harness
from tests.browser.board import Board, line
from tests.browser.courses import add_platforms
from tests.browser.exports import folder_in, hosting
from tests.browser.test_exported_page import board_in
from tests.exercises.test_exercise import DECLINE, ONE_TAKEN, TAKE


@pytest.fixture(scope="module")
def server(browser, tmp_path_factory):
    command = "puzzles_widgets", "serve", "--no-browser", "--token=abc"
    with harness.serving(tmp_path_factory.mktemp("puzzles"), *command) as running:
        yield running


def answer(page, number, *, is_right):
    position = puzzles()[number - 1].board
    expect(page.get_by_label("Puzzle").locator(":checked")).to_contain_text(f"{number}. ")
    board = Board(page, position.cols + 2 * MARGIN).ready()
    move = next(m for m in position.moves() if (m in solve(position).best) == is_right)
    page.mouse.dblclick(*board.at(*line(*move)))
    expect(board.status).to_contain_text("Right!" if is_right else "That line costs you")
    return board


def test_progress_outlasts_a_reload_and_is_shared_by_tabs(server, page):
    page.goto(f"{server.url}/?token=abc")
    page.get_by_role("link", name="Solve puzzles").click()
    board = answer(page, 1, is_right=False)
    page.reload()
    expect(board.status).to_contain_text("Not quite.")
    board.button("Try Again").click()
    answer(page, 1, is_right=True).button("Next").dblclick()
    answer(page, 2, is_right=True)

    (other := page.context.new_page()).goto(page.url)
    answer(other, 3, is_right=True)
    for tab in page, other:
        expect(tab.get_by_text("Solved: 3 of 120")).to_be_visible()


def test_a_kept_record_of_version_1_is_read_and_only_added_to(server, page):
    kept = "puzzles-widgets:puzzles"
    first, last = puzzles()[0].key, puzzles()[39].key
    page.goto(f"{server.url}/?token=abc")
    record = {"version": 1, "solved": [first, "of-another-release"], "last": last}
    page.evaluate("([key, record]) => (localStorage[key] = JSON.stringify(record))", [kept, record])
    page.get_by_role("link", name="Solve puzzles").click()
    answer(page, 40, is_right=True)
    expect(page.get_by_text("Solved: 2 of 120")).to_be_visible()
    stored = page.evaluate("(key) => JSON.parse(localStorage[key])", kept)
    assert stored == record | {"solved": [*record["solved"], last]}


def test_a_course_is_completed_by_solving_and_not_by_being_shown(returning_page, tmp_path, drive):
    page = returning_page
    exercise = drive(pw.Exercise(ONE_TAKEN, "What <now>?")).widget
    exercise.play(DECLINE)
    path = pw.export(exercise, tmp_path / "a.zip", runtime=folder_in("PUZZLES_WIDGETS_RUNTIME"))
    with zipfile.ZipFile(path) as package:
        package.extractall(tmp_path)
    add_platforms(tmp_path)
    with hosting(tmp_path) as (url, _):
        page.goto(f"{url}/scorm-again.html")
        board = board_in(frame := page.frames[1], 3.9)
        expect(board.status).to_have_text("What <now>?")
        board.click(*line(*TAKE))
        expect(board.status).to_contain_text("That line costs you 4 boxes.")
        board.button("Show Me").click()
        expect(board.card).to_contain_text("Now you try")
        assert page.evaluate("API.cmi.core.lesson_status") == "incomplete"
        board.button("Try Again").click()
        board_in(frame, 3.9).click(*line(*DECLINE))
        expect(frame.locator("#course")).to_contain_text("Your result was sent.")
        assert page.evaluate("API.cmi.core.lesson_status") == "completed"
