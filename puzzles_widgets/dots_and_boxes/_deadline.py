"""The limits on a search: its time, and a request to stop."""

import math
from collections.abc import Callable
from time import monotonic as clock

from ..engine import check_seconds

ShouldStop = Callable[[], bool] | None


class SolveTimeout(TimeoutError):
    """No exact answer: the time ran out, the search was stopped, or the position is too large."""


class Deadline:
    """The time that a search is allowed, counted from now."""

    def __init__(self, seconds: float | None, should_stop: ShouldStop = None) -> None:
        if should_stop is not None and not callable(should_stop):
            raise TypeError(f"should_stop must be a function, not {should_stop!r}.")
        self.seconds = math.inf if seconds is None else check_seconds("seconds", seconds)
        self._should_stop = should_stop
        self._start = clock()

    def check(self, share: float = 1) -> None:
        """Raise `SolveTimeout` if told to stop, or once this share of the time is used."""
        if self._should_stop and self._should_stop():
            raise SolveTimeout("The search was stopped before the position was solved.")
        if clock() - self._start > share * self.seconds:
            raise SolveTimeout(
                f"The time ran out: the position was not solved in {self.seconds:g} s. "
                "Allow more seconds, or ask best_move for a good line without proof."
            )
