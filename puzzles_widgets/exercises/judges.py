"""Judges: what knows whether a move is right, and can say why."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from puzzles_widgets.dots_and_boxes import Board, Line, SolveTimeout, solve
from puzzles_widgets.dots_and_boxes.analysis import explanation
from puzzles_widgets.engine import (
    Context,
    IllegalMoveError,
    Steps,
    in_worker,
    steps_in_worker,
    stepwise,
)
from puzzles_widgets.engine.saving import read_move
from puzzles_widgets.engine.scheduling.scheduler import is_in_browser
from puzzles_widgets.language import gettext, ngettext

_SOLVE_SECONDS = 30


class Verdict(NamedTuple):
    """Whether a move was right, and why, in whole sentences or none."""

    is_right: bool
    reason: str = ""


class Judge(ABC):
    """The one who marks a pupil's moves."""

    @abstractmethod
    def verdict(self, view: Any, move: Any) -> Verdict: ...

    def right_move(self, view: Any) -> Any:
        """A bot that plays as the pupil should."""
        for move in view.moves():
            if self.verdict(view, move).is_right:
                return move
        raise ValueError("The judge accepts no move in this position.")


class AnswerKey(Judge):
    """A judge with a list of the right moves. A line may be given by its name, such as "a1-b1"."""

    def __init__(self, view: Any, answers: object) -> None:
        try:
            self.moves = [_move_for(view, answers)]  # A move may be a tuple or a string itself.
        except IllegalMoveError:
            if isinstance(answers, str) or not isinstance(answers, Iterable):
                raise
            self.moves = [_move_for(view, answer) for answer in answers]
        if not self.moves:
            raise ValueError("answers must hold at least one move.")

    def verdict(self, view: Any, move: Any) -> Verdict:
        return Verdict(move in self.moves)

    def right_move(self, view: Any) -> Any:
        return self.moves[0]


def _move_for(view: Any, answer: object) -> Any:
    try:
        return read_move(view, answer)
    except IllegalMoveError as error:
        raise IllegalMoveError(f"An answer cannot be played. {error}") from None


class FunctionJudge(Judge):
    """A teacher's function of the pupil's view and move. It returns a bool, or (bool, reason)."""

    def __init__(self, function: Callable[[Any, Any], Any]) -> None:
        if not callable(function):
            raise TypeError(f"judge must be a function of (view, move), not {function!r}.")
        self._function = function

    def verdict(self, view: Any, move: Any) -> Verdict:
        answer = self._function(view, move)
        with_reason = answer if isinstance(answer, tuple) else (answer, "")
        match with_reason:
            case (is_right, str(reason)) if is_right in (True, False):  # numpy's bools too
                return Verdict(bool(is_right), reason)
        raise TypeError(
            f'judge must return True or False, or a pair such as (False, "Why not."), '
            f"not {answer!r}."
        )


class SolverJudge(Judge):
    """The Dots and Boxes solver. It wants a best line, or with `is_win_enough` any that wins."""

    def __init__(self, start: Board, *, is_win_enough: bool) -> None:
        self._is_win_enough = is_win_enough
        # A page has been given only what a computer has solved, and may be much slower.
        seconds = None if is_in_browser() else _SOLVE_SECONDS
        try:
            self._solutions = {start: in_worker(solve, start, seconds)}
        except SolveTimeout:
            raise ValueError(
                f"This position, with {len(start.moves())} lines left, was not solved in "
                f"{_SOLVE_SECONDS} seconds. Take a later one, or give answers= or judge=."
            ) from None
        margin = _lead(start) + self._solutions[start].value
        if is_win_enough and margin <= 0:
            result = f"loses by {-margin}" if margin else "draws"
            raise ValueError(f"This position cannot be won: with best play the mover {result}.")

    def verdict(self, view: Board, move: Line) -> Verdict:
        if view not in self._solutions:
            self._solutions[view] = in_worker(solve, view)
        solution = self._solutions[view]
        margin = _lead(view) + solution.move_values[move]
        is_right = margin > 0 if self._is_win_enough else move in solution.best
        if is_right:
            return Verdict(True, explanation(view, move, margin))
        # A box that changes hands moves the margin by two.
        count = (solution.value - solution.move_values[move]) // 2
        cost = ngettext("That line costs you a box.", "That line costs you {count} boxes.", count)
        if margin > 0:
            result = gettext("You can still win by {margin}, but there is a better line.")
        elif margin < 0:
            result = gettext("Even with best play, you now lose by {margin}.")
        else:
            result = gettext("Even with best play, it is now a draw.")
        return Verdict(False, f"{cost.format(count=count)} {result.format(margin=abs(margin))}")

    @stepwise
    def right_move(self, view: Board, context: Context) -> Steps[Line]:  # type: ignore[override]
        """A bot that plays perfectly. Of equal lines, it takes a box and gives none away."""

        def plainness(line: Line) -> tuple[int, int]:
            sides = [view.sides_drawn(*box) for box in view.boxes_beside(line)]
            boxes_taken = sides.count(3)
            boxes_offered = sides.count(2)
            return boxes_taken, -boxes_offered

        yield from self.prepare(view, context.should_stop)
        return max(self._solutions[view].best, key=plainness)

    def prepare(self, board: Board, should_stop: Callable[[], bool]) -> Steps[None]:
        """Solve a position before it is asked about."""
        if board not in self._solutions:
            solution = yield from steps_in_worker(solve, board, should_stop=should_stop)
            if solution:
                self._solutions[board] = solution


def _lead(board: Board) -> int:
    """How many more boxes the mover has than the other player."""
    mover = board.to_move or 0
    return board.scores[mover] - board.scores[1 - mover]
