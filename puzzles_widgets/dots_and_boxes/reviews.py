"""The review of a game: its positions solved from the last one back, and the mistakes in it."""

from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import dataclass

from puzzles_widgets.engine import Steps, stepwise

from .board import Board, check_board
from .chains import Layout
from .grid import Line
from .solver.deadline import Budget, Deadline, ShouldStop, SolveTimeout
from .solver.search import Proof, Solver, in_slices

REVIEW_SECONDS = 20.0


@dataclass(frozen=True)
class Mistake:
    """A line that is proven to be worse than another."""

    number: int
    """Its index in `board.drawn`."""
    seat: int
    """Who drew it."""
    played: Line
    """The line that was drawn."""
    better: Line
    """A best line in its place."""
    cost: int
    """The final margin that it threw away. A box that is lost goes to the opponent, so costs 2."""


@dataclass(frozen=True)
class Review:
    """What `review` has proven about a game. Nothing is said of the moves before `exact_from`."""

    exact_from: int
    """Every position with at least this many moves played is solved."""
    margins: dict[int, int]
    """By the number of moves played, seat 0's final margin under perfect play from there."""
    mistakes: tuple[Mistake, ...]
    """The mistakes in the solved part, in the order of play."""

    @property
    def losing_move(self) -> Mistake | None:
        """The loser's last move from a win or a draw into a loss.

        It is None in a drawn game, or in one that was lost before `exact_from`.
        """
        result = self.margins[max(self.margins)]
        if result == 0:
            return None
        for mistake in reversed(self.mistakes):
            was_lost_already = self.margins[mistake.number] * result > 0
            if not was_lost_already:
                return mistake
        return None


def review(
    board: Board, seconds: float | None = REVIEW_SECONDS, *, should_stop: ShouldStop = None
) -> Iterator[Review]:
    """An iterator of reviews of the game that led to a board, each reaching one move further back.

    The last is the fullest, so `*_, found = review(board)` gets it. The iterator ends, without an
    error, when every position is solved, after `seconds` real seconds, or once the function
    `should_stop` returns true. With `seconds=None` there is no limit.
    """
    steps = reviews_within(check_board(board), Deadline(seconds, should_stop))
    return _without_gaps(steps)


def _without_gaps(steps: Iterator[Review | None]) -> Iterator[Review]:
    while found := _next_review(steps):
        yield found


@stepwise
def _next_review(steps: Iterator[Review | None]) -> Steps[Review | None]:
    for found in steps:
        if found:
            return found
        yield
    return None


def review_in_steps(board: Board, setup: int, should_stop: ShouldStop) -> Iterator[Review | None]:
    """The reviews of a game as far back as its set-up, whose lines are nobody's mistakes."""
    for found in reviews_within(board, Deadline(REVIEW_SECONDS, should_stop)):
        yield found
        if found and found.exact_from == setup:
            return


def reviews_within(board: Board, budget: Budget) -> Iterator[Review | None]:
    """The reviews, with None between them wherever the search can be put aside."""
    layout = board._layout()
    drawn = board.drawn
    seat = board.to_move
    if seat is None:
        seat = board._last_mover or 0
    lead = board.scores[0] - board.scores[1]  # Like the margins, it is seat 0's.
    margins: dict[int, int] = {}
    mistakes: tuple[Mistake, ...] = ()
    with closing(Solver()) as solver, suppress(SolveTimeout):
        for number in range(len(drawn), -1, -1):
            lines = []
            taken = 0
            was_played_on = number < len(drawn)
            if was_played_on:  # Take that move back, and try it first.
                played = board._number(drawn[number])
                lines.append(played)
                taken = layout.erase(played)
                if not taken:
                    seat = 1 - seat
            sign = 1 if seat == 0 else -1
            lead -= sign * taken
            margins[number] = lead
            lines += _lines_worth_trying(layout)
            if lines:
                achieved = sign * (margins.get(number + 1, lead) - lead)
                solver.begin(budget)
                proof = Proof(solver, layout, lines)
                yield from in_slices(proof.run, achieved)
                margins[number] += sign * proof.best.low
                cost = proof.best.low - achieved
                if was_played_on and cost:
                    better = layout.grid.lines[proof.best.line]
                    mistakes = (Mistake(number, seat, drawn[number], better, cost), *mistakes)
            yield Review(number, dict(reversed(margins.items())), mistakes)


def _lines_worth_trying(layout: Layout) -> list[int]:
    """Some lines among which there is a best one, the cheapest first."""
    if offer := layout.offer():
        return [offer.take] if offer.decline is None else [offer.take, offer.decline]
    lines = {link: line for line, link in layout.links().items()}
    return [lines[link] for link in sorted(lines, key=layout.gift)]
