"""The longest that a widget lets a bot work on one move.

A search counts positions and not seconds, so in a game with slow rules only this would stop it.
"""

import time
from collections.abc import Callable
from typing import TypeVar, cast

from puzzles_widgets.engine.scheduling.scheduler import is_in_browser
from puzzles_widgets.engine.scheduling.steps import Steps

T = TypeVar("T")

_TIMES_AS_LONG = 5  # a browser takes up to three times as long as a notebook
_LEAST_SECONDS = 5

# Pyodide has no clock for a thread, but nothing else runs there during a step.
clock: Callable[[], float] = time.monotonic if is_in_browser() else time.thread_time


class TimeLimit:
    """The processor time for one move. Waiting for a core, or between slices, uses none of it."""

    def __init__(self, think_time: float) -> None:
        self._left = max(_TIMES_AS_LONG * think_time, _LEAST_SECONDS)
        self._step_began = clock()

    def has_run_out(self) -> bool:
        return clock() - self._step_began > self._left

    def charged_for(self, steps: Steps[T]) -> Steps[T]:
        """The same steps, with the time of each taken from what is left."""
        while True:
            self._step_began = clock()
            try:
                next(steps)
            except StopIteration as end:
                return cast(T, end.value)
            self._left -= clock() - self._step_began
            yield
