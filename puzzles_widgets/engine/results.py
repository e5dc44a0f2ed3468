"""Who has won: the one rule behind every status line, table, mark and report."""

from collections.abc import Sequence
from typing import Any, Literal

from .state import View, is_lost

Result = Literal["win", "draw", "loss"]


def result_of(score: Any, rivals: Sequence[Any], *, is_lost: bool = False) -> Result:
    """How a score did against the best of its rivals'. A game for one is won, unless it is lost.

    >>> result_of(3, [1, 2]), result_of(3, [1, 3]), result_of(3, [4, 4]), result_of(0, [])
    ('win', 'draw', 'loss', 'win')
    """
    if is_lost or any(rival > score for rival in rivals):
        return "loss"
    return "draw" if score in rivals else "win"


def result_for(seat: int, scores: Sequence[Any], *, is_lost: bool = False) -> Result:
    """How one seat did in a finished game."""
    rivals = [*scores[:seat], *scores[seat + 1 :]]
    return result_of(scores[seat], rivals, is_lost=is_lost)


def winner_of(end: View) -> int | None:
    """The seat that won a finished game. None for a draw, or for a game for one that was lost."""
    scores = end.scores
    for seat in range(len(scores)):
        if result_for(seat, scores, is_lost=is_lost(end)) == "win":
            return seat
    return None
