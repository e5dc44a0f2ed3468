"""The notebooks survive a reader who plays their boards, and who runs cells again.

nbval runs each once in a kernel and compares its outputs. Here the cells run in this process.
"""

import json
import re
from dataclasses import replace
from pathlib import Path
from random import Random

import cloudpickle
import ipywidgets
import matplotlib.pyplot as plt
import pytest

import puzzles_widgets as pw
from puzzles_widgets import testing
from puzzles_widgets.engine import options_of
from puzzles_widgets.engine.scheduling.scheduler import ManualClock

NOTEBOOKS = sorted((Path(__file__).parents[1] / "notebooks").glob("*.ipynb"))
every_notebook = pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)


def cells_of(path, kind):
    cells = json.loads(path.read_text(encoding="utf-8"))["cells"]
    return [cell for cell in cells if cell["cell_type"] == kind]


def sources(path, kind="code", without_tags=frozenset()):
    cells = cells_of(path, kind)
    kept = [cell for cell in cells if without_tags.isdisjoint(cell["metadata"].get("tags", ()))]
    return ["".join(cell["source"]) for cell in kept]


def make_a_move(board):
    board.wait()
    if board._live.now.may_move:
        move = Random(len(board.match.moves)).choice(board.match.state.moves())
        assert board._click(board._live.now.game_id, [move])
        board.wait()


def finish_the_game(board):
    board.wait()
    solve = board.match.game.bots().get("shortest")  # Random play would never end a puzzle.
    if solve and board._live.now.may_move:
        for move in solve(board.match.state):
            board.play(move)
    while board._live.now.may_move:
        make_a_move(board)


def another_deal(board):
    return {} if isinstance(board, pw.Exercise) else {"seed": 2}


def start_again(board):
    board.new_game(**another_deal(board))


def start_the_smallest_game(board):
    options = [each for each in options_of(board.match.game) if each.name in board.settings]
    board.new_game(**another_deal(board), **{each.name: each.low for each in options})


def leave(board):
    board.close()


WAYS_TO_PLAY = [make_a_move, finish_the_game, start_again, start_the_smallest_game, leave]


def with_contents(value):
    """The value, with each path in it replaced by what lies there."""
    if isinstance(value, dict):
        return {key: with_contents(each) for key, each in value.items()}
    if isinstance(value, Path) and value.is_dir():
        return [*map(with_contents, sorted(value.iterdir()))]
    return (value.name, value.read_bytes()) if isinstance(value, Path) else value


def remembering(function):
    """Spares a slow, seeded call when its arguments, their code and their files are as before."""
    results = {}

    def call(*arguments, **options):
        key = cloudpickle.dumps([*map(with_contents, arguments), options])
        if key not in results:
            results[key] = function(*arguments, **options)
        return results[key]

    return call


SLOW_CALLS = [
    *((pw, name) for name in ("run_match", "tournament", "grade")),
    *((testing, name) for name in ("check_bot", "check_game")),
]


class Reader:
    """Runs cells, and plays the boards that they make."""

    def __init__(self):
        self.names, self.widgets = {"__name__": "__main__"}, []

    @property
    def boards(self):
        return [w for w in self.widgets if isinstance(w, pw.GameWidget) and not w.closed]

    def run(self, cell, *ways_to_play):
        exec(compile(cell, cell.partition("\n")[0], "exec"), self.names)
        for board in self.boards:
            board._live.settings = replace(board._live.settings, think_time=0.01)
            for play in ways_to_play:
                play(board)


@pytest.fixture
def reader(tmp_path, monkeypatch):
    reader = Reader()
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(NOTEBOOKS[0].parent)  # for the gallery's files
    monkeypatch.setattr(ipywidgets.Widget, "_widget_construction_callback", reader.widgets.append)
    monkeypatch.setattr("puzzles_widgets.ui.game_widget.usual_scheduler", ManualClock)
    monkeypatch.setattr(plt, "show", plt.close)
    for module, name in SLOW_CALLS:
        monkeypatch.setattr(module, name, remembering(getattr(module, name)))
    plt.switch_backend("agg")
    with plt.rc_context():
        yield reader
    for widget in reader.widgets:
        if isinstance(widget, pw.GameWidget | pw.Replay):
            widget.close()


@every_notebook
def test_boards_may_be_played_and_cells_run_again(path, reader):
    # A cell that needs an exercise's answer is run by test_assignments.py.
    for cell in sources(path, without_tags={"raises-exception"}):
        reader.run(cell, *WAYS_TO_PLAY)

    # A cell that is tagged as slow, such as a training run, is not run again.
    cells = sources(path, without_tags={"raises-exception", "slow"})

    # Going back, a cell meets what later ones did. The second time, it also meets earlier ones'
    # new classes beside the old values.
    for cell in [*reversed(cells)] * 2:
        reader.run(cell, leave)

    # Only a board with a name can matter to another cell, which may find it in any state.
    if any(isinstance(value, pw.GameWidget) for value in reader.names.values()):
        for play in WAYS_TO_PLAY:
            for cell in cells:
                reader.run(cell, play)
                reader.run(cell, play)
            reader.run("", leave)

    made = [value for value in reader.names.values() if isinstance(value, Path)]
    assert [place for place in made if not place.exists()] == []


@every_notebook
def test_stored_outputs_name_no_folder(path):
    outputs = json.dumps([cell["outputs"] for cell in cells_of(path, "code")])
    assert not re.findall(r"(?<![\w/+])/(?:tmp|home|Users|var|work|usr|root)/\S*", outputs)


def test_a_position_whose_lines_are_named_shows_its_letters():
    lessons = [p for p in NOTEBOOKS if re.search(r"`\w\d-\w\d`", "".join(sources(p, "markdown")))]
    boards = [cell for path in lessons for cell in sources(path) if "DotsAndBoxes(" in cell]
    assert boards
    assert all("coordinates=True" in cell for cell in boards)
