"""Delays and slow work: on threads, on a browser's event loop, or by a clock turned by hand."""

import contextvars
import functools
import heapq
import itertools
import math
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Protocol

from .steps import Steps, finish, time_slice

Work = Callable[[], None]
Cancel = Callable[[], None]

_FRAME_SECONDS = 0.03
_SLICE_SECONDS = 0.05
_REST_SECONDS = 0.004  # Chromium would run a turn that is due at once ahead of a waiting click.


class Scheduler(Protocol):
    """A clock, and a way to run work later or elsewhere."""

    longest_call: float
    """The seconds that slow work may take if it cannot be done in steps."""

    @property
    def now(self) -> float:
        """The time in seconds, from any start."""

    def call_later(self, seconds: float, work: Work) -> Cancel:
        """Do quick work after a delay. Returns a function that cancels it."""

    def spawn(self, steps: Steps[None], *, after_frame: bool = False) -> None:
        """Do slow work away from the caller. With `after_frame`, first let a frame be sent."""

    def wait(self, event: threading.Event, seconds: float | None) -> bool:
        """Let time pass until the event is set, and say whether it was."""

    def wind_down(self, seconds: float) -> bool:
        """Give cancelled timers and stopped work a moment to end. False if some may be stuck."""


def is_in_browser() -> bool:
    """Whether this is Pyodide, where no thread or process can start."""
    return sys.platform == "emscripten"


_chosen: contextvars.ContextVar[Scheduler | None] = contextvars.ContextVar("chosen", default=None)


def usual_scheduler() -> Scheduler:
    """The host's own scheduler, or else threads, or where none can start, the event loop."""
    if chosen := _chosen.get():
        return chosen
    return _shared_event_loop() if is_in_browser() else Threads()


@contextmanager
def scheduled_by(scheduler: Scheduler) -> Iterator[None]:
    """Give this scheduler to every widget that is made meanwhile."""
    token = _chosen.set(scheduler)
    try:
        yield
    finally:
        _chosen.reset(token)


def cut_short(scheduler: Scheduler, should_stop: Callable[[], bool]) -> Callable[[], bool]:
    """A `should_stop` that also turns true once the scheduler's `longest_call` has passed."""
    end = scheduler.now + scheduler.longest_call
    if end == math.inf:
        return should_stop
    return lambda: should_stop() or scheduler.now > end


class Threads:
    """The usual scheduler. Its threads are daemons, so no stuck bot can keep Python alive."""

    longest_call = math.inf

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

    def spawn(self, steps: Steps[None], *, after_frame: bool = False) -> None:
        def run() -> None:
            if after_frame:
                time.sleep(_FRAME_SECONDS)
            with _switching_threads_often():
                self._context.copy().run(finish, steps)

        self._start(threading.Thread(target=run))

    def wait(self, event: threading.Event, seconds: float | None) -> bool:
        return event.wait(seconds)

    def wind_down(self, seconds: float) -> bool:
        with self._lock:
            others = self._running - {threading.current_thread()}
        for thread in others:
            thread.join(seconds / len(others))
        return not any(thread.is_alive() for thread in others)

    def _start(self, thread: threading.Thread) -> None:
        thread.name = "puzzles-widgets"
        thread.daemon = True
        with self._lock:
            self._running = {other for other in self._running if other.is_alive()}
            self._running.add(thread)
            thread.start()


_SWITCH_INTERVAL = 0.0003
_intervals_lock = threading.Lock()
_earlier_intervals: list[float] = []  # one for each piece of work; the first is the program's own


@contextmanager
def _switching_threads_often() -> Iterator[None]:
    """Have Python switch threads more often, for as long as any slow work runs.

    A click needs the interpreter many times, and by default would wait 5 ms for each.
    """
    with _intervals_lock:
        _earlier_intervals.append(sys.getswitchinterval())
        sys.setswitchinterval(min(_earlier_intervals[0], _SWITCH_INTERVAL))
    try:
        yield
    finally:
        with _intervals_lock:
            earlier = _earlier_intervals.pop()
            if not _earlier_intervals:
                sys.setswitchinterval(earlier)


class _TimerQueue:
    """Work in the order that it falls due."""

    def __init__(self) -> None:
        self._due: list[tuple[float, int]] = []  # a heap of times, each with its work's number
        self._work: dict[int, Work] = {}  # by number, until it is done or cancelled
        self._numbers = itertools.count()

    def __len__(self) -> int:
        return len(self._work)

    @property
    def next_time(self) -> float:
        """When the first piece of work is due, or infinity if there is none."""
        while self._due and self._due[0][1] not in self._work:
            heapq.heappop(self._due)
        return self._due[0][0] if self._due else math.inf

    def add(self, when: float, work: Work) -> Cancel:
        number = next(self._numbers)
        self._work[number] = work
        heapq.heappush(self._due, (when, number))

        def cancel() -> None:
            self._work.pop(number, None)

        return cancel

    def run_one(self, now: float) -> None:
        """Do the first piece of work, if it is due."""
        if self.next_time <= now:
            _, number = heapq.heappop(self._due)
            work = self._work.pop(number)
            work()


class EventLoop:
    """The scheduler for a browser. It does one piece of work in each turn of asyncio's loop.

    All widgets share one, so that a click waits for one piece at most, however many are at work.
    """

    longest_call = 0.25

    def __init__(
        self,
        clock: Callable[[], float] = time.monotonic,
        sleep: Callable[[float], None] = time.sleep,
    ) -> None:
        self._clock = clock
        self._sleep = sleep
        self._queue = _TimerQueue()
        self._cancel_turn: Cancel = lambda: None
        self._rest_ends = -math.inf

    @property
    def now(self) -> float:
        return self._clock()

    def call_later(self, seconds: float, work: Work) -> Cancel:
        cancel = self._queue.add(self.now + seconds, work)
        self._ask_for_turn()
        return cancel

    def spawn(self, steps: Steps[None], *, after_frame: bool = False) -> None:
        delay = _FRAME_SECONDS if after_frame else 0
        self.call_later(delay, lambda: self._run_slice(steps))

    def wait(self, event: threading.Event, seconds: float | None) -> bool:
        """Do the work from here, as the loop cannot turn while its caller waits."""
        end = math.inf if seconds is None else self.now + seconds
        while not event.is_set():
            idle_seconds = min(self._queue.next_time, end) - self.now
            if idle_seconds > 0:
                self._sleep(min(idle_seconds, _FRAME_SECONDS))
            self._queue.run_one(self.now)
            if self.now >= end:
                break
        return event.is_set()

    def wind_down(self, seconds: float) -> bool:
        return True  # Nothing runs beside the caller.

    def _run_slice(self, steps: Steps[None]) -> None:
        """Take steps for one slice of time, and queue any that are left."""
        end = self.now + _SLICE_SECONDS
        with time_slice(lambda: self._clock() > end):
            for _ in steps:
                if self.now > end:
                    self.spawn(steps)
                    return

    def _ask_for_turn(self) -> None:
        import asyncio  # slow to import, and every bot's process imports this module

        self._cancel_turn()
        if self._queue:
            due = max(self._queue.next_time, self._rest_ends)
            seconds = max(0, due - self.now)
            self._cancel_turn = asyncio.get_event_loop().call_later(seconds, self._turn).cancel

    def _turn(self) -> None:
        began = self.now
        try:
            self._queue.run_one(began)
        finally:
            # A click takes several turns, and must not wait for long work in each of them.
            was_long = self.now - began > 2 * _SLICE_SECONDS
            rest = _SLICE_SECONDS if was_long else _REST_SECONDS
            self._rest_ends = self.now + rest
            self._ask_for_turn()


_shared_event_loop = functools.cache(EventLoop)


class ManualClock:
    """The scheduler for tests. It runs work on the caller's thread, and only when told to."""

    longest_call = math.inf
    _MOST_STEPS = 200_000

    def __init__(self) -> None:
        self.now = 0.0
        self._queue = _TimerQueue()

    @property
    def pending(self) -> int:
        """How many pieces of work are waiting."""
        return len(self._queue)

    def call_later(self, seconds: float, work: Work) -> Cancel:
        return self._queue.add(self.now + seconds, work)

    def spawn(self, steps: Steps[None], *, after_frame: bool = False) -> None:
        self.call_later(0, lambda: finish(steps))

    def advance(self, seconds: float) -> None:
        """Move the clock on, and do the work that falls due."""
        self.wait(threading.Event(), seconds)

    def wait(self, event: threading.Event, seconds: float | None) -> bool:
        end = math.inf if seconds is None else self.now + seconds
        for _ in range(self._MOST_STEPS):
            if event.is_set():
                return True
            if not self._queue or self._queue.next_time > end:
                if seconds is not None:
                    self.now = end
                return False
            self.now = self._queue.next_time
            self._queue.run_one(self.now)
        raise RuntimeError(f"The game is still going after {self._MOST_STEPS:,} steps.")

    def wind_down(self, seconds: float) -> bool:
        self.advance(0)
        return not self.pending
