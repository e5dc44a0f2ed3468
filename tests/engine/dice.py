"""Small games with chance."""

from dataclasses import dataclass, replace

import puzzles_widgets as pw
from puzzles_widgets.drawing import Rect, Scene, Target


@dataclass(frozen=True)
class Totals(pw.State):
    """Each seat rolls until it stops, and scores nothing over 12. The first roll is free."""

    scores: tuple
    seat: int = 0
    to_move: object = pw.CHANCE
    is_lost: bool = False

    def moves(self):
        return ("roll", "stop") if self.to_move == self.seat else ()

    def chances(self):
        return {1: 0.5, 2: 0.25, 6: 0.25, 9: 0}

    def play(self, move):
        if move == "roll":
            return replace(self, to_move=pw.CHANCE)
        total = self.scores[self.seat] + (move != "stop" and move)
        scores = (*self.scores[: self.seat], total * (total <= 12), *self.scores[self.seat + 1 :])
        if move != "stop" and total <= 12:
            return replace(self, scores=scores, to_move=self.seat)
        seat = self.seat + 1
        return Totals(scores, seat, pw.CHANCE if seat < len(scores) else None, total > 12)


@dataclass(frozen=True)
class Twelve(pw.Game):
    """Get near twelve."""

    seats: int = pw.option(2, 1, 3)

    def start(self, rng):
        return Totals((0,) * self.seats)

    def draw(self, view, players):
        assert view.to_move is not pw.CHANCE
        targets = [Target(move, Rect(n, 0, 1, 1), move) for n, move in enumerate(view.moves())]
        return Scene(2, 1, (), targets, caption=str(view.scores))
