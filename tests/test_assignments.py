"""The notebooks that a lecturer hands out: solved, they pass their checks and get full marks."""

import ast
import csv
import re
import shlex
import shutil
from pathlib import Path

import ipywidgets
import nbformat
import pytest

import puzzles_widgets as pw
from puzzles_widgets.cli import main
from puzzles_widgets.engine.scheduling.scheduler import ManualClock

ROOT = Path(__file__).parents[1]
SOLUTIONS = sorted((ROOT / "solutions").glob("*.py"))
every_assignment = pytest.mark.parametrize("solution", SOLUTIONS, ids=lambda path: path.stem)


def notebook_for(solution):
    return ROOT / "notebooks" / f"{solution.stem.replace('_', '-')}.ipynb"


def solved(solution):
    """The notebook with each answer in its own cell, and the helpers and imports in the first."""
    notebook = nbformat.read(notebook_for(solution), 4)
    stubs = {
        re.match(r"def (\w+)", cell.source)[1]: cell
        for cell in notebook.cells
        if cell.cell_type == "code" and "raise NotImplementedError" in cell.source
    }
    first = next(iter(stubs.values()))
    shared = []
    for node in ast.parse(solution.read_text("utf-8")).body:
        if getattr(node, "name", None) in stubs:
            stubs.pop(node.name).source = ast.unparse(node)
        else:
            shared.append(ast.unparse(node))
    assert not stubs
    first.source = "\n".join([*shared, first.source])
    return notebook


@pytest.fixture
def examples(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(ROOT / "notebooks")
    monkeypatch.setattr("puzzles_widgets.ui.game_widget.usual_scheduler", ManualClock)
    return tmp_path


@every_assignment
def test_every_cell_runs_once_it_is_solved(solution, examples, monkeypatch):
    widgets = []
    monkeypatch.setattr(ipywidgets.Widget, "_widget_construction_callback", widgets.append)
    names = {"__name__": "__main__"}
    for cell in solved(solution).cells:
        if cell.cell_type == "code":
            exec(cell.source, names)
    viewers = [widget for widget in widgets if isinstance(widget, pw.TraceViewer)]
    assert {pane._notice.text for viewer in viewers for pane in viewer._panes} == {""}
    for widget in widgets:
        widget.close()


@every_assignment
def test_its_own_command_marks_it(solution, examples):
    handed_out = nbformat.read(notebook_for(solution), 4)
    hand_ins = {"Ada_1": solved(solution), "Bo_2": handed_out}
    for student, notebook in hand_ins.items():
        (folder := examples / "moodle" / f"{student}_assignsubmission_file").mkdir(parents=True)
        nbformat.write(notebook, folder / "homework.ipynb")
    shutil.make_archive("submissions", "zip", "moodle")

    command = re.search(r"puzzles-widgets (grade .*)", handed_out.cells[-1].source)[1]
    in_place = re.sub(r"\w+\.py", lambda file: (ROOT / "notebooks" / file[0]).as_posix(), command)
    main([*shlex.split(in_place), "--move-time", "30"])
    rows = csv.DictReader((examples / "marks.csv").read_text("utf-8-sig").splitlines())
    ada, bo = rows
    assert (ada["score"], ada["note"], bo["score"]) == ("1.0", "", "0.0")

    weights = re.findall(r"\| (\d+) \|\n", handed_out.cells[-1].source)
    report = (examples / "marks-reports/Ada_1.html").read_text("utf-8")
    assert sorted(re.findall(r"</th><td>(\d+)</td><td>(?:passed|100%)", report)) == sorted(weights)


def test_no_solution_is_among_the_examples(tmp_path):
    main(["examples", str(tmp_path)])
    copied = {path.name for path in tmp_path.iterdir()}
    assert copied >= {notebook_for(solution).name for solution in SOLUTIONS}
    assert copied.isdisjoint(solution.name for solution in SOLUTIONS)


def test_printing_in_place_of_returning_is_the_students_mistake(examples):
    from expectimax_checks import check_gain_of_a_roll

    with pytest.raises(AssertionError, match="returns None, not a number"):
        check_gain_of_a_roll(print)


def test_a_table_that_outlasts_its_search_fails(examples):
    from minimax_checks import check_remembering_minimax

    table = {}

    def value(state, depth, seat):
        if depth == 0 or state.to_move is None:
            return state.scores[seat] - state.scores[1 - seat]
        if (state, depth) not in table:
            values = [value(state.play(move), depth - 1, seat) for move in state.moves()]
            table[state, depth] = max(values) if state.to_move == seat else min(values)
        return table[state, depth]

    def search(state, depth):
        return max(state.moves(), key=lambda m: value(state.play(m), depth - 1, state.to_move))

    with pytest.raises(AssertionError, match="new dict"):
        check_remembering_minimax(search)
