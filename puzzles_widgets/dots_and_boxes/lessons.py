"""What a lost game has to teach: a proven mistake, and the theme of the puzzles on it."""

from contextlib import suppress
from dataclasses import dataclass

from puzzles_widgets.engine import Steps

from .board import Board
from .reviews import Mistake, Review, reviews_within
from .solver.deadline import Budget, ShouldStop, SolveTimeout
from .themes import theme_of

_SECONDS = 0.2
"""Counted in positions. Every loss in a class costs this much, unasked, so it is short."""
_MOST_MISTAKES = 4


@dataclass(frozen=True)
class Lesson:
    """A mistake that some puzzles are about."""

    mistake: Mistake
    theme: str
    """A key of `THEMES`."""
    lost_the_game: bool


def lesson_from(
    end: Board, setup: int, seat: int, should_stop: ShouldStop = None
) -> Steps[Lesson | None]:
    """The lesson of a seat's losing move, or else of its costliest mistake that has one.

    The first `setup` lines are nobody's mistakes.
    """
    review = yield from _review_of(end, setup, Budget(_SECONDS, should_stop))
    if review is None:
        return None

    mistakes = [mistake for mistake in review.mistakes if mistake.seat == seat]
    mistakes.sort(key=lambda each: (each == review.losing_move, each.cost), reverse=True)
    for mistake in mistakes[:_MOST_MISTAKES]:
        before = yield from _board_before(end, mistake.number)
        if theme := theme_of(before, mistake.played, mistake.better):
            return Lesson(mistake, theme, lost_the_game=mistake == review.losing_move)
    return None


def _review_of(end: Board, setup: int, budget: Budget) -> Steps[Review | None]:
    """The review as far back as the losing move, or as far as the budget reaches."""
    review = None
    with suppress(SolveTimeout):
        for found in reviews_within(end, budget):
            if found:
                review = found
                if found.losing_move or found.exact_from == setup:
                    break
                budget.spend(end.rows * end.cols)  # The solver does not count a move taken back.
                budget.check()
            yield
    return review


def _board_before(end: Board, number: int) -> Steps[Board]:
    board = Board(end.rows, end.cols)
    for line in end.drawn[:number]:
        board = board.play(line)
        yield
    return board
