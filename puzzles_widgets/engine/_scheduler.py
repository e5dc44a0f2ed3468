"""Delays and background work: real threads in use, a clock turned by hand in tests."""

import contextvars
import heapq
import itertools
import math
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Protocol

Work = Callable[[], None]
Cancel = Callable[[], None]

_FRAME_SECONDS = 0.03


class Scheduler(Protocol):
    """A clock, and a way to run work later or elsewhere."""

    @property
    def now(self) -> float: ...

    def call_later(self, seconds: float, work: Work) -> Cancel: ...

    def spawn(self, work: Work, *, after_frame: bool = False) -> None:
        """Do slow work away from the caller, if asked only once a frame has had time to leave."""

    def wait(self, event: threading.Event, seconds: float | None) -> bool:
        """Let time pass until the event is set, and say whether it was."""

    def finish(self, seconds: float) -> None:
        """Give cancelled timers and stopped work a moment to end."""


class Threads:
    """The scheduler in use. Its threads are daemons, so no stuck bot can keep Python alive."""

    def __init__(self) -> None:
        self._running: set[threading.Thread] = set()
        self._lock = threading.Lock()
        # With its maker's context, what a bot prints goes to the cell that made the widget.
        self._context = contextvars.copy_context()

    @property
    def now(self) -> float:
        return time.monotonic()

    def call_later(self, seconds: float, work: Work) -> Cancel:
        timer = threading.Timer(seconds, work)
        self._start(timer)
        return timer.cancel

    def spawn(self, work: Work, *, after_frame: bool = False) -> None:
        def run() -> None:
            if after_frame:
                time.sleep(_FRAME_SECONDS)
            with _quick_turns():
                self._context.copy().run(work)

        self._start(threading.Thread(target=run))

    def wait(self, event: threading.Event, seconds: float | None) -> bool:
        return event.wait(seconds)

    def finish(self, seconds: float) -> None:
        with self._lock:
            others = self._running - {threading.current_thread()}
        for thread in others:
            thread.join(seconds / len(others))

    def _start(self, thread: threading.Thread) -> None:
        thread.name, thread.daemon = "puzzles-widgets", True
        with self._lock:
            self._running = {other for other in self._running if other.is_alive()} | {thread}
            thread.start()


_QUICK_TURN = 0.0003
_turns_lock = threading.Lock()
_usual_turns: list[float] = []


@contextmanager
def _quick_turns() -> Iterator[None]:
    """A click needs the interpreter many times, and by default waits 5 ms for each."""
    with _turns_lock:
        _usual_turns.append(sys.getswitchinterval())
        sys.setswitchinterval(min(_usual_turns[0], _QUICK_TURN))
    try:
        yield
    finally:
        with _turns_lock:
            usual = _usual_turns.pop()
            if not _usual_turns:
                sys.setswitchinterval(usual)


class ManualClock:
    """The scheduler for tests. It runs work on the caller's thread, and only when told to."""

    _MOST_STEPS = 200_000

    def __init__(self) -> None:
        self.now = 0.0
        self._due: list[tuple[float, int]] = []
        self._work: dict[int, Work] = {}
        self._numbers = itertools.count()

    @property
    def pending(self) -> int:
        return len(self._work)

    def call_later(self, seconds: float, work: Work) -> Cancel:
        number = next(self._numbers)
        self._work[number] = work
        heapq.heappush(self._due, (self.now + seconds, number))

        def cancel() -> None:
            self._work.pop(number, None)

        return cancel

    def spawn(self, work: Work, *, after_frame: bool = False) -> None:
        self.call_later(0, work)

    def advance(self, seconds: float) -> None:
        self.wait(threading.Event(), seconds)

    def wait(self, event: threading.Event, seconds: float | None) -> bool:
        end = math.inf if seconds is None else self.now + seconds
        for _ in range(self._MOST_STEPS):
            if event.is_set():
                return True
            if not self._due or self._due[0][0] > end:
                self.now = self.now if seconds is None else end
                return False
            when, number = heapq.heappop(self._due)
            if work := self._work.pop(number, None):
                self.now = when
                work()
        raise RuntimeError(f"The game is still going after {self._MOST_STEPS:,} steps.")

    def finish(self, seconds: float) -> None:
        self.advance(0)
