"""A toy for one, in which pieces share destinations and land on each other, and R is a key."""

from dataclasses import dataclass

import puzzles_widgets as pw
from puzzles_widgets.drawing import Rect, Scene, Target
from puzzles_widgets.engine import Pause


@dataclass(frozen=True)
class Row(pw.State):
    cells: str = "AB..C"
    moves_left: int = 6
    scores = (0,)

    @property
    def to_move(self):
        return 0 if self.moves_left else None

    def moves(self):
        pieces = [place for place, cell in enumerate(self.cells) if cell != "."]
        swaps = [(a, b) for a in pieces for b in range(5) if abs(a - b) in (1, 2)]
        return [*swaps, ("reverse", self.moves_left)] if self.moves_left else []

    def play(self, move):
        cells = list(self.cells)
        a, b = move
        if a == "reverse":
            cells.reverse()
        else:
            cells[a], cells[b] = cells[b], cells[a]
        return Row("".join(cells), self.moves_left - 1)


@dataclass(frozen=True)
class Swaps(pw.Game):
    seats = 1
    pause: float = 0

    def start(self, rng):
        return Row()

    def draw(self, row, players):
        def target(a, b):
            if a == "reverse":
                return Target((a, b), Rect(0, 1, 5, 1), "reverse", key="R")
            return Target((a, b), Rect(b, 0, 1, 1), f"{a} to {b}", origin=Rect(a, 0, 1, 1))

        return Scene(5, 2, [], [target(*move) for move in row.moves()])

    def pauses(self, step, players):
        return [Pause(self.pause, Scene(5, 2))] if self.pause else []
