"""Questions for the expert: the best line, a hint, and every line's value."""

from collections import defaultdict
from contextlib import closing
from dataclasses import dataclass
from random import Random
from typing import NamedTuple

from puzzles_widgets.engine import Steps, check_seconds, stepwise
from puzzles_widgets.language import gettext, ngettext

from .board import Board, check_board
from .chains import Layout, handout
from .expert import Expert
from .grid import Line
from .solver.deadline import Budget, Deadline, ShouldStop
from .solver.search import Candidate, Solver, in_slices
from .theorist import Decision


@stepwise
def best_move(board: Board, seconds: float = 1.0, *, should_stop: ShouldStop = None) -> Steps[Line]:
    """The best line that the expert finds for the player to move.

    It returns early if the line is forced or proven, or if the game is too young for a search to
    help. When the time is up, it returns the best line so far. It raises `ValueError` if the game
    is over.

    `seconds` are real ones, so a bot can call this under a time limit. `should_stop` is a function
    that the search calls often: once it returns true, the search ends as if out of time.
    """
    decision = yield from _decide(board, seconds, should_stop)
    return decision.line


def _decide(board: Board, seconds: float, should_stop: ShouldStop) -> Steps[Decision]:
    deadline = Deadline(check_seconds("seconds", seconds), should_stop)
    check_board(board)
    rng = Random(board._open)  # so that one position always gets one answer
    with closing(Solver()) as solver:
        return (yield from Expert(solver).decide(board, deadline, rng))


class Hint(NamedTuple):
    """A good line and the reason for it, as `hint` gives them."""

    line: Line
    """The best line that was found."""
    reason: str
    """One sentence, in the current language. It says who wins only if that is proven."""


@stepwise
def hint(board: Board, seconds: float = 1.0, *, should_stop: ShouldStop = None) -> Steps[Hint]:
    """The line that `best_move` gives, with the reason in words. It takes the same arguments."""
    decision = yield from _decide(board, seconds, should_stop)
    reason = explanation(board, decision.line, decision.margin, decision.is_exact)
    return Hint(decision.line, reason)


def explanation(board: Board, line: Line, margin: int | None, is_exact: bool = True) -> str:
    """What a good line does, and the final margin that it is proven to secure, in a sentence."""
    sentence = _outlook(margin, is_exact)
    return sentence.format(purpose=_purpose(board, line), margin=abs(margin or 0))


def _purpose(board: Board, line: Line) -> str:
    """The start of a hint: what the line takes or gives away."""
    before = board._layout()
    after = before.copy()
    taken = after.draw(board._number(line))
    if taken and after.open_lines():
        return ngettext(
            "This line takes a box, and you move again",
            "This line takes {count} boxes, and you move again",
            taken,
        ).format(count=taken)
    if taken:
        words = ngettext("This line takes a box", "This line takes {count} boxes", taken)
        return words.format(count=taken)
    given, _ = after.take_all()
    if before.offer():
        words = ngettext(
            "This line keeps control: you give up a box, "
            "and your opponent has to move first in the rest of the board",
            "This line keeps control: you give up {count} boxes, "
            "and your opponent has to move first in the rest of the board",
            given,
        )
    elif not given:
        words = gettext("This line is safe: it gives no box away")
    elif given == min(before.gift(link) for link in before.links().values()):
        words = ngettext(
            "No line is safe, and this one gives the least: a box",
            "No line is safe, and this one gives the least: {count} boxes",
            given,
        )
    else:
        words = ngettext(
            "This line is a sacrifice: it gives up a box now, aiming for a better endgame",
            "This line is a sacrifice: it gives up {count} boxes now, aiming for a better endgame",
            given,
        )
    return words.format(count=given)


def _outlook(margin: int | None, is_exact: bool) -> str:
    """The end of a hint, with a place for its purpose."""
    if margin is None or (margin <= 0 and not is_exact):
        # Translators: {purpose} is a whole sentence, such as "This line takes a box", with no stop.
        return gettext("{purpose}.")
    if margin == 0:
        return gettext("{purpose}; with best play it is a draw.")
    if margin < 0:
        return gettext("{purpose}; with best play you lose by {margin}.")
    if is_exact:
        return gettext("{purpose}; with best play you win by {margin}.")
    return gettext("{purpose}; with best play you win by at least {margin}.")


@dataclass(frozen=True)
class Solution:
    """A solved position, as `solve` gives it.

    A value is the margin that the player to move gets over the boxes still open, with perfect play.
    """

    value: int
    """The value of the position, which is that of its best lines."""
    best: tuple[Line, ...]
    """Every line that reaches the value."""
    move_values: dict[Line, int]
    """The value of each line that is not yet drawn."""


@stepwise
def solve(
    board: Board, seconds: float | None = None, *, should_stop: ShouldStop = None
) -> Steps[Solution]:
    """The exact value of a position, and of every line in it.

    It is for small boards and the later part of a game, as its time grows quickly with the lines
    left. It never guesses: it raises `SolveTimeout` after `seconds` real seconds, if they are
    given, or once the function `should_stop` returns true. A position that is far too large, with
    many hundreds of lines at boxes that have three or four open sides, raises it at once.
    """
    return (yield from solve_within(check_board(board), Deadline(seconds, should_stop)))


def solve_within(board: Board, budget: Budget) -> Steps[Solution]:
    """`solve`, with a budget that may be counted in positions."""
    layout = board._layout()
    values: dict[int, int] = {}
    with closing(Solver()) as solver:
        solver.begin(budget)
        guess = 0
        for lines in _equivalent_lines(layout):
            candidate = Candidate(solver, layout, lines[0])
            value = yield from in_slices(candidate.value, guess)
            values.update(dict.fromkeys(lines, value))
            guess = value
    move_values = {layout.grid.lines[line]: values[line] for line in sorted(values)}
    best_value = max(values.values(), default=0)
    best = tuple(line for line, value in move_values.items() if value == best_value)
    return Solution(best_value, best, move_values)


def _equivalent_lines(layout: Layout) -> list[list[int]]:
    """The open lines, in groups that must have the same value.

    Where a chain is opened matters only if it has two boxes, or captures may yet reach it.
    """
    groups: dict[object, list[int]] = defaultdict(list)
    is_quiet = not layout.offer()
    chains = {handout(lines): lines for _, _, lines in layout.chains()}
    for middle, link in sorted(layout.links().items(), key=lambda item: item[1].length):
        for line in chains.get(middle, [middle]):
            if is_quiet or link.is_separate:
                is_half_hearted = link.length == 2 and line != middle
                groups[link, is_half_hearted].append(line)
            else:
                groups[line].append(line)
    return list(groups.values())
