"""Who has won: the one rule behind every status line, table, mark and report."""

from collections.abc import Sequence
from typing import Any, Literal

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
    """The same for one seat of a finished game."""
    return result_of(scores[seat], [*scores[:seat], *scores[seat + 1 :]], is_lost=is_lost)


def leader(scores: Sequence[float]) -> int | None:
    """The one seat with the highest score, if there is one."""
    return next((seat for seat in range(len(scores)) if result_for(seat, scores) == "win"), None)
