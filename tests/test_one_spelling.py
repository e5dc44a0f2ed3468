"""What a link or a flag takes, Python takes too, and no argument is passed over."""

import ast
import inspect
from pathlib import Path

import pytest

import puzzles_widgets as pw
from puzzles_widgets.dots_and_boxes import Board, Line


@pytest.mark.parametrize("name", ["capital-cities", "Capital_Cities", "Capital cities"])
def test_a_built_in_deck_has_its_name_in_a_link(drive, name):
    assert drive(pw.Memory(deck=name)).widget.settings["deck"].name == "Capital cities"


@pytest.mark.parametrize("widget", [pw.Memory, pw.DotsAndBoxes])
def test_an_opponent_may_be_human(drive, widget):
    match = drive(widget(opponent="human")).match
    assert [player.is_person for player in match.players] == [True, True]


def test_a_line_may_be_played_by_its_name(drive):
    board = Board.from_moves("a1-b1", 1, 1)
    assert Board(1, 1).play("a1-b1") == board
    assert pw.Match(pw.DotsAndBoxesGame(1, 1)).play("a1-b1").moves == (Line("h", 1, 0),)
    exercise = drive(pw.Exercise(board, answers="a1-a2")).widget
    with pytest.raises(pw.IllegalMoveError, match="a1-b1 is already drawn"):
        exercise.play("a1-b1")
    exercise.play("a1-a2")
    assert exercise.solved


def test_names_alone_seat_people():
    match = pw.Match(pw.DotsAndBoxesGame(), names=["Left", "hard"])
    opened = pw.Match.from_json(match.to_json())
    assert [(each.name, each.is_person) for each in opened.players] == [
        ("Left", True),
        ("hard", True),
    ]


@pytest.mark.parametrize("was_saved", [False, True])
@pytest.mark.parametrize("given", [None, False, True])
def test_coordinates_that_are_given_outrank_a_matchs(drive, was_saved, given):
    saved = drive(pw.DotsAndBoxes(2, 2, coordinates=was_saved)).match
    widget = drive(pw.DotsAndBoxes(match=saved, coordinates=given)).widget
    expected = was_saved if given is None else given
    assert widget.match.game.coordinates is expected
    widget.new_game()
    assert widget.match.game.coordinates is expected


def test_every_other_setting_that_is_given_outranks_a_matchs(drive):
    dots = drive(pw.DotsAndBoxes(4, 4, think_time=3)).match
    given = {"think_time": 1.0, "quick_start": True, "start": "swedish"}
    assert given.items() <= drive(pw.DotsAndBoxes(match=dots, **given)).match.settings.items()
    assert drive(pw.DotsAndBoxes(match=dots)).match.settings["think_time"] == 3

    memory = drive(pw.Memory(deck={"dog": "Hund"}, flip_back=3, read_aloud="en")).match
    given = {"flip_back": 1.0, "read_aloud": ("en", "de"), "spoken_only": "back"}
    assert given.items() <= drive(pw.Memory(match=memory, **given)).widget.settings.items()


def test_help_shows_a_widgets_own_arguments():
    assert [*inspect.signature(pw.DotsAndBoxes).parameters][:2] == ["rows", "cols"]


@pytest.mark.parametrize("game", ["memory", "dots_and_boxes"])
def test_a_built_in_game_uses_no_private_name_but_its_own(game):
    files = (Path(pw.__file__).parent / game).rglob("*.py")
    nodes = [node for file in files for node in ast.walk(ast.parse(file.read_text("utf-8")))]
    attributes = [node for node in nodes if isinstance(node, ast.Attribute)]
    own = {node.attr for node in attributes if isinstance(node.ctx, ast.Store)}
    own |= {node.name for node in nodes if isinstance(node, ast.FunctionDef)}
    own |= {node.id for node in nodes if isinstance(node, ast.Name)}
    private = {node.attr for node in attributes if node.attr[0] == "_" != node.attr[1]}
    assert private - own <= {"_make", "_replace"}
