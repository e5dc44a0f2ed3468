"""A bot's own time: what it spends computing or asleep, but not waiting for a core."""

import contextlib
import os
import signal
import sys
import time
from typing import NamedTuple

_LONGEST_TICK = 0.2
"""A longer one means that the referee was stalled, and no bot pays for that."""
_PATIENCE = 10
"""Only Linux says why a process is idle. Elsewhere a bot gets this many times its limit."""


class Timing(NamedTuple):
    """One request, as the bot's process timed it."""

    wall: float
    computing: float
    has_slept: bool


class Timer:
    """The measure of one request from inside the bot's process."""

    _is_told = False

    def __init__(self) -> None:
        Timer._is_told = False
        self._started = time.monotonic()
        self._computed = time.process_time()
        self._sleeps = _sleeps()

    def read(self) -> Timing:
        wall = time.monotonic() - self._started
        return Timing(wall, time.process_time() - self._computed, _sleeps() > self._sleeps)

    def is_past(self, seconds: float) -> bool:
        """True before the referee's stopwatch has got much further."""
        wall = time.monotonic() - self._started
        if wall < seconds:
            return False
        if time.process_time() - self._computed >= seconds:
            return True
        return Timer._is_told if sys.platform == "linux" else wall / _PATIENCE >= seconds

    @staticmethod
    def listen() -> None:
        """Only the referee can tell how long a process has slept, so it says when time is up."""
        if sys.platform == "linux":
            signal.signal(signal.SIGURG, lambda *_: setattr(Timer, "_is_told", True))


class Stopwatch:
    """The referee's measure of the same, by samples. Another thread keeps calling `tick`."""

    def __init__(self, pid: int) -> None:
        self._pid = pid
        self._last: _Sample | None = None
        self._asleep = 0.0
        self._unexplained = 0.0
        self.started = time.monotonic()
        self.computing = 0.0

    @property
    def seconds(self) -> float:
        return max(self.computing + self._asleep, self._unexplained / _PATIENCE)

    def tell_if_past(self, seconds: float) -> None:
        if sys.platform == "linux" and self.seconds >= seconds:
            with contextlib.suppress(OSError):
                os.kill(self._pid, signal.SIGURG)  # which a process that does not listen ignores

    def verdict(self, timing: Timing) -> float:
        """The seconds that a request took, now that the process has answered and told its own."""
        self.computing = timing.computing
        self._asleep = self._asleep if timing.has_slept else 0.0
        return min(self.seconds, timing.wall)

    def tick(self) -> None:
        last, self._last = self._last, (now := _sample(self._pid))
        if last is None:
            return
        passed = min(now.time - last.time, _LONGEST_TICK)
        computed = max(0.0, now.computed - last.computed)
        self.computing += computed
        if now.is_asleep is None:
            self._unexplained += passed
        elif now.is_asleep and last.is_asleep:
            self._asleep += max(0.0, passed - computed)


class _Sample(NamedTuple):
    time: float
    computed: float
    is_asleep: bool | None
    """None if that is not known, or it is waiting for a disk."""


def _sample(pid: int) -> _Sample:
    import psutil  # slow to import, and every bot's process imports this module

    with contextlib.suppress(psutil.Error):
        process = psutil.Process(pid)
        computed = sum(process.cpu_times()[:2])
        if sys.platform != "linux":
            return _Sample(time.monotonic(), computed, None)
        threads = {psutil.Process(thread.id).status() for thread in process.threads()}
        if psutil.STATUS_RUNNING in threads:  # or ready to
            return _Sample(time.monotonic(), computed, False)
        return _Sample(time.monotonic(), computed, psutil.STATUS_DISK_SLEEP not in threads or None)
    return _Sample(time.monotonic(), 0.0, None)


def _sleeps() -> int:
    """How often this process has given up its core of its own accord. Only Linux is asked."""
    if sys.platform != "linux":
        return 0
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_nvcsw
