"""Running a student's search on one case."""

import functools
import itertools
import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, TypeVar

from puzzles_widgets.engine.bots.errors import describe_error, summary_of
from puzzles_widgets.search.tracing.trace import Trace, trace

Case = TypeVar("Case")
Found = TypeVar("Found")

Search = Callable[..., Any]

CALLS_OURS = "It calls our own search, which puzzles_widgets comes with. Write one yourself."
NEVER_ENDS = (
    "It does not stop. Does it remember the states that it has reached, in a set or a dict?"
)
PLAYS_UNSEEN = (
    "It gives an answer without playing the moves that lead to it. Call state.play(move) for each "
    "state that it looks at, in the thread that called it."
)
ONLY_NONE_ENDS = "Test state.to_move is None, as `not state.to_move` is true for seat 0 too."
MOST_PLAYS = 5_000

_TEXTBOOK = ("minimax", "alpha_beta", "expectimax", "breadth_first", "uniform_cost", "a_star")
_OUR_SEARCHES = {
    "puzzles_widgets.engine.bots.alpha_beta",
    "puzzles_widgets.engine.bots.monte_carlo",
    *(f"puzzles_widgets.search.{name}" for name in _TEXTBOOK),
}
_CALLERS_LOOKED_AT = 4
_LONGEST_TRACEBACK = 2_000
_ADVICE = {
    "not supported between instances of": (
        "States cannot be compared, so put a counter before the state in each entry of the heap, "
        "as in (cost, next(counter), state, path)."
    ),
    "is not one of the moves of": "Ask the state before a move to play it, or for its cost.",
    "required positional argument": "Check which arguments the function takes.",
    "were given": "Check which arguments the function takes.",
}

new_run = itertools.count().__next__
"""A number that sets one run's states apart, so that no cache of the student's answers for them."""


@dataclass(frozen=True)
class Attempt:
    """What a search did in one case."""

    trace: Trace
    error: Exception | None = None

    @property
    def result(self) -> Any:
        return self.trace.result

    @property
    def refusal(self) -> str:
        """Why one of our states stopped the search, if one did."""
        return str(self.error) if str(self.error) in (CALLS_OURS, NEVER_ENDS) else ""

    def error_in_words(self) -> str:
        assert self.error
        summary = summary_of(self.error)
        advice = [words for sign, words in _ADVICE.items() if sign in summary]
        full_stop = "" if summary.endswith((".", "?", "!")) else "."
        return " ".join([f"It raised {summary}{full_stop}", *advice])

    def traceback(self) -> str:
        return "" if self.error is None or self.refusal else traceback_of(self.error)


def traceback_of(error: Exception) -> str:
    """From the student's own code on. In a grading, an error brings that from their process."""
    text = getattr(error, "students_traceback", "") or describe_error(error)
    return text[-_LONGEST_TRACEBACK:]


def attempt(search: Search, start: Any, *arguments: Any) -> Attempt:
    try:
        return Attempt(trace(search, start, *arguments))
    except Exception as error:
        return Attempt(vars(error)["trace"], error)


def shrunk(
    case: Case,
    found: Found,
    smaller: Callable[[Case], Iterable[Case]],
    judge: Callable[[Case], Found | None],
) -> Found:
    """What is found in the smallest case that still fails, of those that this one can be cut to."""
    while True:
        for candidate in smaller(case):
            if still_found := judge(candidate):
                case = candidate
                found = still_found
                break
        else:
            return found


def is_ours(search: Search) -> bool:
    if isinstance(search, functools.partial):
        return is_ours(search.func)
    return getattr(search, "__module__", None) in _OUR_SEARCHES


def refuse_our_searches() -> None:
    """Raise if a state is being asked for its moves by one of this package's searches."""
    frame: Any = sys._getframe(1)
    for _ in range(_CALLERS_LOOKED_AT):
        frame = frame.f_back
        if frame is None:
            return
        if frame.f_globals.get("__name__") in _OUR_SEARCHES:
            raise AssertionError(CALLS_OURS)
