"""Questions for the expert: the best line, a hint, every line's value, and a game's mistakes."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import dataclass
from random import Random
from typing import NamedTuple

from puzzles_widgets.engine import Steps, check_seconds, stepwise
from puzzles_widgets.language import gettext, ngettext

from .board import Board, check_board
from .chains import Layout, handout
from .grid import Line
from .levels import Decision, Expert
from .solver.deadline import Budget, Deadline, ShouldStop, SolveTimeout
from .solver.search import Candidate, Proof, Solver, in_slices

REVIEW_SECONDS = 20.0


@stepwise
def best_move(board: Board, seconds: float = 1.0, *, should_stop: ShouldStop = None) -> Steps[Line]:
    """The best line found in the time, or by when `should_stop()` turns true."""
    return (yield from _decide(board, seconds, should_stop)).line


def _decide(board: Board, seconds: float, should_stop: ShouldStop) -> Steps[Decision]:
    deadline = Deadline(check_seconds("seconds", seconds), should_stop)
    with closing(Solver()) as solver:
        return (yield from Expert(solver).decide(check_board(board), deadline, Random(board._open)))


class Hint(NamedTuple):
    """A good line, and why, in one sentence."""

    line: Line
    reason: str


@stepwise
def hint(board: Board, seconds: float = 1.0, *, should_stop: ShouldStop = None) -> Steps[Hint]:
    """The expert's choice. The reason names a result only if that is proven."""
    decision = yield from _decide(board, seconds, should_stop)
    return Hint(decision.line, explanation(board, *decision))


def explanation(board: Board, line: Line, margin: int | None, is_exact: bool = True) -> str:
    """What a good line does, and the final margin that it is proven to secure, in a sentence."""
    return _outlook(margin, is_exact).format(purpose=_purpose(board, line), margin=abs(margin or 0))


def _purpose(board: Board, line: Line) -> str:
    before, after = board._layout(), board._layout()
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
    elif given == min(map(before.gift, before.links().values())):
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
    """A solved position. Values are the mover's margin over the boxes still open."""

    value: int
    best: tuple[Line, ...]
    """Every line that reaches the value."""
    move_values: dict[Line, int]


@stepwise
def solve(
    board: Board, seconds: float | None = None, *, should_stop: ShouldStop = None
) -> Steps[Solution]:
    """The exact value of every line. Raises `SolveTimeout` rather than guess."""
    return (yield from solve_within(check_board(board), Deadline(seconds, should_stop)))


def solve_within(board: Board, budget: Budget) -> Steps[Solution]:
    layout = board._layout()
    values: dict[int, int] = {}
    with closing(Solver()) as solver:
        solver.begin(budget)
        guess = 0
        for lines in _equivalent_lines(layout):
            guess = yield from in_slices(Candidate(solver, layout, lines[0]).value, guess)
            values.update(dict.fromkeys(lines, guess))
    move_values = {layout.grid.lines[line]: values[line] for line in sorted(values)}
    value = max(values.values(), default=0)
    return Solution(value, tuple(m for m, v in move_values.items() if v == value), move_values)


def _equivalent_lines(layout: Layout) -> list[list[int]]:
    """The open lines, in groups that must have the same value.

    Where a chain is opened matters only if it has two boxes, or captures may yet reach it.
    """
    groups: dict[object, list[int]] = defaultdict(list)
    is_quiet = not layout.offer()
    chains = {handout(lines): lines for _, _, lines in layout.chains()}
    for middle, link in sorted(layout.links().items(), key=lambda item: item[1].length):
        for line in chains.get(middle, [middle]):
            is_half_hearted = link.length == 2 and line != middle
            groups[(link, is_half_hearted) if is_quiet or link.is_separate else line].append(line)
    return list(groups.values())


@dataclass(frozen=True)
class Mistake:
    """A line that is proven to be worse than another."""

    number: int
    """Its index in `board.drawn`."""
    seat: int
    played: Line
    better: Line
    cost: int
    """How much of the final margin it threw away."""


@dataclass(frozen=True)
class Review:
    """What is proven about a game. Nothing is said of the moves before `exact_from`."""

    exact_from: int
    """Every position with at least this many moves played is solved."""
    margins: dict[int, int]
    """By the number of moves played, seat 0's final margin under perfect play from there."""
    mistakes: tuple[Mistake, ...]
    """In the order of play."""

    @property
    def losing_move(self) -> Mistake | None:
        """The loser's last move from a win or a draw into a loss, if it is in the solved part."""
        result = self.margins[max(self.margins)]
        for mistake in reversed(self.mistakes):
            if result and self.margins[mistake.number] * result <= 0:
                return mistake
        return None


def review(
    board: Board, seconds: float | None = REVIEW_SECONDS, *, should_stop: ShouldStop = None
) -> Iterator[Review]:
    """Solve a game's positions from the last back, yielding a fuller review after each.

    It ends without an error when all are solved, the time is up or `should_stop()` turns true.
    """
    steps = _reviews(check_board(board), Deadline(seconds, should_stop))
    return (found for found in iter(lambda: _next_review(steps), None))


@stepwise
def _next_review(steps: Iterator[Review | None]) -> Steps[Review | None]:
    for found in steps:
        if found:
            return found
        yield
    return None


def review_in_steps(board: Board, setup: int, should_stop: ShouldStop) -> Iterator[Review | None]:
    """The reviews of a game as far back as its set-up, whose lines are nobody's mistakes."""
    for found in _reviews(board, Deadline(REVIEW_SECONDS, should_stop)):
        yield found
        if found and found.exact_from == setup:
            return


def _reviews(board: Board, deadline: Deadline) -> Iterator[Review | None]:
    """The reviews, with None between them wherever the search can be put aside."""
    layout, drawn = board._layout(), board.drawn
    seat = (board._last_mover if board.to_move is None else board.to_move) or 0
    lead = board.scores[0] - board.scores[1]
    margins: dict[int, int] = {}
    mistakes: tuple[Mistake, ...] = ()
    with closing(Solver()) as solver, suppress(SolveTimeout):
        for number in range(len(drawn), -1, -1):
            played = [board._number(line) for line in drawn[number : number + 1]]
            taken = layout.erase(*played) if played else 0
            seat = 1 - seat if played and not taken else seat
            sign = -1 if seat else 1
            margins[number] = lead = lead - sign * taken
            if lines := played + _lines_worth_trying(layout):
                achieved = sign * (margins.get(number + 1, lead) - lead)
                solver.begin(deadline)
                proof = Proof(solver, layout, lines)
                yield from in_slices(proof.run, achieved)
                margins[number] += sign * proof.best.low
                if played and (cost := proof.best.low - achieved):
                    better = layout.grid.lines[proof.best.line]
                    mistakes = (Mistake(number, seat, drawn[number], better, cost), *mistakes)
            yield Review(number, dict(reversed(margins.items())), mistakes)


def _lines_worth_trying(layout: Layout) -> list[int]:
    if offer := layout.offer():
        return [offer.take] if offer.decline is None else [offer.take, offer.decline]
    lines = {link: line for line, link in layout.links().items()}
    return [lines[link] for link in sorted(lines, key=layout.gift)]
