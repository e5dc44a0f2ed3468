"""A good line, and why, in one sentence."""

from typing import NamedTuple

from ._analysis import decide
from ._board import Board
from ._grid import Line
from ._search import Decision, ShouldStop


class Hint(NamedTuple):
    line: Line
    reason: str


def hint(board: Board, seconds: float = 1.0, *, should_stop: ShouldStop = None) -> Hint:
    """The expert's choice. The reason names a result only if that is proven."""
    decision = decide(board, seconds, should_stop)
    return Hint(decision.line, f"{_purpose(board, decision.line)}{_outlook(decision)}.")


def _purpose(board: Board, line: Line) -> str:
    before, after = board._layout(), board._layout()
    if taken := after.draw(board._number(line)):
        again = ", and you move again" if after.open_lines() else ""
        return f"This line takes {_boxes(taken)}{again}"
    given, _ = after.take_all()
    if before.offer():
        return (
            f"This line keeps control: you give up {_boxes(given)}, "
            "and your opponent has to move first in the rest of the board"
        )
    if not given:
        return "This line is safe: it gives no box away"
    if given == min(map(before.gift, before.links())):
        return f"No line is safe, and this one gives the least: {_boxes(given)}"
    return f"This line is a sacrifice: it gives up {_boxes(given)} now, aiming for a better endgame"


def _outlook(decision: Decision) -> str:
    margin = decision.margin
    if margin is None or (margin <= 0 and not decision.is_exact):
        return ""
    if margin == 0:
        return "; with best play it is a draw"
    by = f"by {abs(margin)}" if decision.is_exact else f"by at least {margin}"
    return f"; with best play you {'win' if margin > 0 else 'lose'} {by}"


def _boxes(count: int) -> str:
    return "a box" if count == 1 else f"{count} boxes"
