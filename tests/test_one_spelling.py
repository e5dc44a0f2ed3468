"""What a link or a flag takes, Python takes too, and no argument is passed over."""

import ast
import inspect
from pathlib import Path

import pytest

import puzzles_widgets as pw
from puzzles_widgets.cli.commands import _parser
from puzzles_widgets.cli.own_games import game_named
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


@pytest.mark.parametrize("text", ["a1-b1 b1-b2", "a1b1b1b2", "O.a1b1b1b2"])
def test_a_position_may_be_text(drive, text):
    widget = drive(pw.DotsAndBoxes(2, 3, position=text)).widget
    assert widget.match.state == Board.from_moves("a1-b1 b1-b2", 2, 3)
    widget.new_game(position="a1-a2")
    assert widget.match.state == Board.from_moves("a1-a2", 2, 3)
    widget.new_game(position=text, rows=4)
    assert widget.match.state == Board.from_moves("a1-b1 b1-b2", 4, 3)
    with pytest.raises(pw.IllegalMoveError, match="off the board"):
        widget.new_game(position="z1-z2")


def test_a_start_may_be_in_any_case(drive):
    widget = drive(pw.DotsAndBoxes(2, 2, start="Swedish")).widget
    assert (widget.match.settings["start"], widget.match.setup) == ("swedish", 8)
    widget.new_game(start="ICELANDIC")
    assert (widget.match.settings["start"], widget.match.setup) == ("icelandic", 4)


@pytest.mark.parametrize("switch", ["quick_start", "coordinates", "analysis"])
def test_a_links_no_is_never_taken_for_true(switch):
    with pytest.raises(TypeError, match=f"{switch} must be True or False"):
        pw.DotsAndBoxes(**{switch: "no"})


def test_memorys_options_may_be_spelt_as_in_a_link(drive):
    spelt = {"read_aloud": "es,en", "spoken_only": "Front", "flip_back": "Click"}
    meant = {"read_aloud": ("es", "en"), "spoken_only": "front", "flip_back": "click"}
    widget = drive(pw.Memory(deck={"perro": "dog"}, **spelt)).widget
    assert meant.items() <= widget.settings.items()


@pytest.mark.parametrize("widget", [pw.Memory, pw.DotsAndBoxes])
@pytest.mark.parametrize("opponent", ["Hard", "HUMAN"])
def test_an_opponent_may_be_in_any_case(drive, widget, opponent):
    assert drive(widget(opponent=opponent)).widget.settings["opponent"] == opponent.lower()


def test_columns_may_be_listed_as_in_a_flag(tmp_path):
    path = tmp_path / "words.csv"
    path.write_text("Number,German,English\n1,Hund,dog\n2,Katze,cat\n")
    for columns in ("3,2", "English,German"):
        deck = pw.memory.Deck.load(path, columns=columns, header=True)
        assert deck.pairs[0] == ("dog", "Hund")


def test_a_games_flag_may_be_in_any_case():
    assert game_named("Dots_and_Boxes").rules is pw.DotsAndBoxesGame


def flags_of(command):
    return _parser()._subparsers._group_actions[0].choices[command]._actions[1:]


@pytest.mark.parametrize(
    ("function", "command", "prefix", "without_a_flag"),
    [
        (pw.tournament, "tournament", "", "bots executor"),
        (pw.grade, "grade", "", "bots executor"),
        (pw.export, "export", "", "widget"),
        (pw.Memory, "export", "", "match other_decks players"),
        (pw.DotsAndBoxes, "export", "", "match"),
        (pw.memory.Deck.load, "export", "deck-", ""),
        (pw.memory.Deck.load, "serve", "deck-", "path"),  # It is --deck.
    ],
)
def test_each_argument_has_a_flag_of_its_name(function, command, prefix, without_a_flag):
    flags = {name for flag in flags_of(command) for name in flag.option_strings or [flag.dest]}

    def has_flag(name):
        spelt = name.replace("_", "-")
        return flags & {name, f"--{spelt}", f"--no-{spelt}", f"--{prefix}{spelt}"}

    missing = {name for name in inspect.signature(function).parameters if not has_flag(name)}
    assert missing == set(without_a_flag.split())


@pytest.mark.parametrize("command", ["serve", "teacher", "export", "tournament", "grade"])
def test_each_flag_has_help_that_gives_any_default(command):
    for flag in flags_of(command):
        assert flag.help
        takes_a_value = flag.option_strings and flag.nargs != 0 and not flag.required
        if takes_a_value and flag.dest not in ("against", "puzzle"):
            assert "default" in flag.help, flag.dest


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
