"""The limits on a search: its effort or its time, and a request to stop."""

import math
from collections.abc import Callable

from puzzles_widgets.engine import check_seconds
from puzzles_widgets.engine import work_clock as clock

ShouldStop = Callable[[], bool] | None

POSITIONS_PER_SECOND = 520_000
"""How many positions the solver visits in a second, on a small board. All work has this unit."""


class SolveTimeout(TimeoutError):
    """The `TimeoutError` that `solve` raises when it has no exact answer.

    The time ran out, the search was stopped, or the position is too large.
    """


class Budget:
    """A limit in seconds, counted in positions so that a search ends alike on every machine."""

    def __init__(self, seconds: float | None, should_stop: ShouldStop = None) -> None:
        if should_stop is not None and not callable(should_stop):
            raise TypeError(f"should_stop must be a function, not {should_stop!r}.")
        self.seconds = math.inf if seconds is None else check_seconds("seconds", seconds)
        self._should_stop = should_stop
        self._positions = 0

    def spend(self, positions: int) -> None:
        self._positions += positions

    def check(self, share: float = 1) -> None:
        """Raise `SolveTimeout` if told to stop, or once this share of the seconds is used."""
        if self._should_stop and self._should_stop():
            raise SolveTimeout("The search was stopped before the position was solved.")
        if self._seconds_used() > share * self.seconds:
            raise SolveTimeout(
                f"The time ran out: the position was not solved in {self.seconds:g} s. "
                "Allow more seconds, or ask best_move for a good line without proof."
            )

    def _seconds_used(self) -> float:
        return self._positions / POSITIONS_PER_SECOND


class Deadline(Budget):
    """A limit in real seconds from now, for a caller who cannot wait longer. No level uses one."""

    def __init__(self, seconds: float | None, should_stop: ShouldStop = None) -> None:
        super().__init__(seconds, should_stop)
        self._start = clock()

    def _seconds_used(self) -> float:
        return clock() - self._start
