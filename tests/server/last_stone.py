"""A teacher's game for two."""

from dataclasses import dataclass

import puzzles_widgets as pw
from puzzles_widgets.drawing import Rect, Scene, Target


@dataclass(frozen=True)
class Pile(pw.State):
    stones: int
    mover: int = 0

    @property
    def to_move(self):
        return self.mover if self.stones else None

    @property
    def scores(self):
        return tuple(int(not self.stones and seat != self.mover) for seat in (0, 1))

    def moves(self):
        return (1, 2)[: self.stones]

    def play(self, move):
        return Pile(self.stones - move, 1 - self.mover)


@dataclass(frozen=True)
class LastStone(pw.Game):
    """Take one stone or two. Whoever takes the last wins."""

    stones: int = pw.option(7, 1, 20)

    def start(self, rng):
        return Pile(self.stones)

    def draw(self, view, players):
        return Scene(2, 1, (), [Target(n, Rect(n - 1, 0, 1, 1), f"take {n}") for n in view.moves()])
