"""Breaks off a turn that keeps the event loop to itself, such as an endless loop in some rules."""

import _thread
import signal
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from greenlet import getcurrent, greenlet

_SIGNAL = signal.SIGABRT  # Windows has it too, and a real abort still ends the process.


class Interrupted(BaseException):
    """Raised in a turn that has run too long. No `except Exception` on its way can swallow it."""


class Watched(greenlet):
    """A greenlet that the watchdog may interrupt."""

    running_since: float | None = None
    """When its present work began or last waited, by `perf_counter`. None is no work."""


@contextmanager
def watchdog(seconds: float = 3) -> Iterator[None]:
    """Interrupt any turn that uses so much processor time without waiting. For the main thread."""
    has_ended = threading.Event()
    first_seen = (0.0, 0.0)  # the start of some work, and the processor time when it was noticed

    def check(*_: object) -> None:
        nonlocal first_seen
        turn = getcurrent()
        if not isinstance(turn, Watched) or turn.running_since is None:
            return
        if first_seen[0] != turn.running_since:
            first_seen = turn.running_since, time.thread_time()
        elif time.thread_time() - first_seen[1] > seconds:
            raise Interrupted(f"This game kept the server busy for over {seconds:g} seconds.")

    def tick() -> None:
        while not has_ended.wait(seconds / 4):
            _thread.interrupt_main(_SIGNAL)

    usual = signal.signal(_SIGNAL, check)
    ticker = threading.Thread(target=tick, name="watchdog", daemon=True)
    ticker.start()
    try:
        yield
    finally:
        has_ended.set()
        ticker.join()
        signal.signal(_SIGNAL, usual or signal.SIG_DFL)
