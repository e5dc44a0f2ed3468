"""Browsers store games under a page's id, so these ids, from released pages, must not change."""

from pathlib import Path

import pytest

import puzzles_widgets as pw
from puzzles_widgets.cli import main
from puzzles_widgets.dots_and_boxes import Board

WIDGETS = {
    "023a2e0f85bb": lambda: pw.Memory(pairs=2, seed=1, deck={"a": "b", "c": "d"}),
    "d0654ff711a6": lambda: pw.Memory(
        pairs=2, seed=1, players=[pw.HUMAN, "easy", pw.HUMAN], flip_back="click"
    ),
    "f69bb1d8103a": lambda: pw.Memory(
        pairs=3, seed=1, deck="Times tables", opponent="hard", read_aloud="en"
    ),
    "96af12184632": lambda: pw.DotsAndBoxes(1, 2, pw.HUMAN, seed=1, opponent_starts=True),
    "7bf7826eb685": lambda: pw.DotsAndBoxes(
        2, 2, pw.alpha_beta(depth=2), seed=1, coordinates=True, think_time=2
    ),
    "ce3920b08804": lambda: pw.DotsAndBoxes(2, 2, pw.monte_carlo, seed=1),
    "965bb9511e9d": lambda: pw.DotsAndBoxes(
        position=Board.from_moves("a1-b1", 1, 2), opponent=pw.random_bot, seed=1
    ),
    "3e51aa20c981": lambda: pw.GameWidget(pw.DotsAndBoxesGame(1, 1), seed=1),
    "abb6ff1db799": lambda: pw.Puzzles(1),
    "44ad46e3e68d": lambda: pw.Exercise(
        Board.from_moves("a1-b1", 1, 2), "Which?", answers="a1-a2", opponent="easy"
    ),
    "4237caf4c57c": lambda: pw.Replay(pw.Match(pw.DotsAndBoxesGame(1, 1), seed=1)),
}


@pytest.mark.parametrize("released_id", WIDGETS)
def test_a_widgets_page_keeps_its_id(released_id):
    widget = WIDGETS[released_id]()
    page = pw.export(widget, "book/")
    widget.close()
    assert f'id: "{released_id}"' in page.read_text("utf-8")


def test_an_exercise_is_exported_without_its_hand_in(drive):
    board = Board.from_moves("a1-b1", 1, 2)
    exercise = pw.Exercise(board, "Which?", answers="a1-a2", opponent="easy", hand_in="q")
    page = pw.export(drive(exercise).widget, "book/")
    assert 'id: "44ad46e3e68d"' in page.read_text("utf-8")


@pytest.mark.parametrize(
    ("flags", "released_id"),
    [
        ("--seed=1 --deck=Tiere.csv --rows=1 --cols=2 --opponent=human", "c17a208fba58"),
        ("--seed=3 --game=dots-and-boxes --opponent=hard", "85f08b98df71"),
    ],
)
def test_a_commands_page_keeps_its_id(flags, released_id):
    Path("Tiere.csv").write_text("dog,Hund\ncat,Katze\n")
    main(["export", "book/", "--name=page", *flags.split()])
    assert f'id: "{released_id}"' in Path("book/page.html").read_text("utf-8")
