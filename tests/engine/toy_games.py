"""Small games that are not ours, written as a teacher would write them."""

import enum
from dataclasses import dataclass, replace
from typing import NamedTuple

import puzzles_widgets as pw
from puzzles_widgets.drawing import Rect, Scene, Target


def row_of_targets(moves):
    targets = [Target(move, Rect(x, 0, 1, 1), f"take {move}") for x, move in enumerate(moves)]
    return Scene(4, 1, [target.area for target in targets], targets)


@dataclass(frozen=True)
class Pile(pw.State):
    stones: int
    to_move: int | None = 0
    scores: tuple = (0, 0)

    def moves(self):
        return tuple(range(1, min(3, self.stones) + 1))

    def play(self, move):
        if move < self.stones:
            return replace(self, stones=self.stones - move, to_move=1 - self.to_move)
        return replace(self, stones=0, to_move=None, scores=(1 - self.to_move, self.to_move))


@dataclass(frozen=True)
class Nim(pw.Game):
    """Take one, two or three stones. Whoever takes the last wins."""

    stones: int = pw.option(10, 1, 30)

    def start(self, rng):
        return Pile(self.stones)

    def draw(self, view, players):
        return row_of_targets(view.moves())


class Hand(enum.Enum):
    LEFT = 1
    RIGHT = 2


class Spot(NamedTuple):
    x: int
    y: int


@dataclass(frozen=True)
class Reach:
    hand: Hand
    spot: Spot


@dataclass(frozen=True)
class Errands(pw.State):
    """Its moves are of every kind that can be saved, and come from a set."""

    left: frozenset = frozenset({"word", Hand.LEFT, Spot(1, 2), Reach(Hand.RIGHT, Spot(3, 4))})
    scores = (0, 0)

    @property
    def to_move(self):
        return len(self.left) % 2 if self.left else None

    def moves(self):
        return tuple(self.left)

    def play(self, move):
        return Errands(self.left - {move})


@dataclass(frozen=True)
class ErrandsGame(pw.Game):
    def start(self, rng):
        return Errands()

    def draw(self, view, players):
        return row_of_targets(view.moves())
