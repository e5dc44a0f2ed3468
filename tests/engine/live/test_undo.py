"""Undo never takes back what chance has revealed."""

from dataclasses import dataclass, replace

import pytest

import puzzles_widgets as pw
from notebooks.game_2048 import Game2048
from notebooks.pig import Pig
from puzzles_widgets.drawing import Rect, Scene, Target

PEOPLE = [pw.HUMAN, pw.HUMAN]


@pytest.mark.parametrize("die", [1, 5])
def test_a_roll_stands(drive, die):
    match = pw.Match(Pig(), moves=["roll", 4, "hold", "roll", die])
    driver = drive(pw.GameWidget(match, PEOPLE))
    assert "Undo" not in driver.buttons
    driver.widget.undo()
    assert driver.match.moves == match.moves


def test_a_move_since_the_last_roll_can_be_taken_back(drive):
    driver = drive(pw.GameWidget(pw.Match(Pig(), moves=["roll", 4]), PEOPLE))
    driver.click("hold")
    driver.press("Undo")
    driver.widget.undo()
    assert driver.match.moves == ("roll", 4)


def test_a_move_stands_once_the_computer_has_rolled(drive):
    driver = drive(pw.GameWidget(pw.Match(Pig(), seed=1, moves=["roll", 4]), [pw.HUMAN, "easy"]))
    driver.click("hold")
    driver.settle()
    moves = driver.match.moves
    driver.widget.undo()
    assert driver.match.moves == moves
    assert moves[2:4] == ("hold", "roll")


def test_a_game_in_which_chance_follows_every_move_has_no_dead_button(drive):
    widget = pw.GameWidget(Game2048(), seed=1)
    driver = drive(widget)
    [undo] = [action for action in widget.actions() if action.label == "Undo"]
    assert not undo.shown(widget.match)
    driver.click(widget.match.state.moves()[0])
    assert not undo.shown(widget.match)


@dataclass(frozen=True)
class Field(pw.State):
    mine: int
    dug: frozenset = frozenset()
    to_move: int | None = 0
    scores: tuple = (0,)

    def moves(self):
        return [] if self.to_move is None else [n for n in range(9) if n not in self.dug]

    def play(self, move):
        return replace(self, dug=self.dug | {move}, to_move=None if move == self.mine else 0)


@dataclass(frozen=True)
class Mines(pw.Game):
    seats = 1
    shows_mine: bool = False

    def start(self, rng):
        return Field(rng.randrange(9))

    def draw(self, field, players):
        targets = [Target(n, Rect(n, 0, 1, 1), f"cell {n}") for n in field.moves()]
        return Scene(9, 1, (), targets, caption=str(field.mine) if self.shows_mine else "")


@pytest.mark.parametrize("shows_mine", [False, True])
def test_a_deal_that_only_the_picture_hides_has_no_undo(drive, shows_mine):
    driver = drive(pw.GameWidget(Mines(shows_mine), seed=1))
    driver.click(driver.match.state.mine)
    assert ("Undo" in driver.buttons) == shows_mine
