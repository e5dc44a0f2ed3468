"""A teacher's game for three, with secret moves."""

from dataclasses import dataclass

import puzzles_widgets as pw
from puzzles_widgets.drawing import Rect, Scene, Target


@dataclass(frozen=True)
class Hands(pw.State):
    stones: tuple = ()

    @property
    def to_move(self):
        return len(self.stones) if len(self.stones) < 3 else None

    @property
    def scores(self):
        return self.stones if self.to_move is None else (0, 0, 0)

    def moves(self):
        return () if self.to_move is None else (1, 2)

    def play(self, move):
        return Hands((*self.stones, move))

    def view(self, seat):
        if self.to_move is None:
            return self
        return Hands(tuple(n if holder == seat else "?" for holder, n in enumerate(self.stones)))


@dataclass(frozen=True)
class Lots(pw.Game):
    """Three players each hide one stone or two."""

    seats = 3

    def start(self, rng):
        return Hands()

    def draw(self, view, players):
        targets = [Target(n, Rect(n - 1, 0, 1, 1), f"{n} in hand") for n in view.moves()]
        return Scene(2, 1, (), targets, caption=" ".join(map(str, (*view.stones, *"???")[:3])))
