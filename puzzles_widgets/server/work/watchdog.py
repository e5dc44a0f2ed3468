"""Interrupts a task that holds the event loop too long, such as an endless loop in some rules."""

import _thread
import signal
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from greenlet import getcurrent, greenlet

_SIGNAL = signal.SIGABRT  # Windows has it too, and a real abort still ends the process.


class Interrupted(BaseException):
    """Raised in a task that has run too long. No `except Exception` on its way can swallow it."""


class Interruptible(greenlet):
    """A greenlet that the watchdog may interrupt."""

    running_since: float | None = None
    """When its work began or last waited, by `perf_counter`. None if it is idle."""


@contextmanager
def watchdog(seconds: float = 3) -> Iterator[None]:
    """Interrupt any task that uses so much processor time without waiting. For the main thread.

    A thread sends a signal now and then, whose handler runs inside whatever code is running.
    """
    has_ended = threading.Event()
    watched_since = 0.0  # the `running_since` of the work that was running at the last signal
    processor_time = 0.0  # when that work was first noticed

    def check(*_: object) -> None:
        nonlocal watched_since, processor_time
        running = getcurrent()
        if not isinstance(running, Interruptible) or running.running_since is None:
            return
        if running.running_since != watched_since:
            watched_since = running.running_since
            processor_time = time.thread_time()
        elif time.thread_time() - processor_time > seconds:
            raise Interrupted(f"This game kept the server busy for over {seconds:g} seconds.")

    def tick() -> None:
        while not has_ended.wait(seconds / 4):
            _thread.interrupt_main(_SIGNAL)

    usual_handler = signal.signal(_SIGNAL, check)
    ticker = threading.Thread(target=tick, name="watchdog", daemon=True)
    ticker.start()
    try:
        yield
    finally:
        has_ended.set()
        ticker.join()
        signal.signal(_SIGNAL, usual_handler or signal.SIG_DFL)
