"""A bot's own time: what it spends computing or asleep, but not waiting for a core."""

import contextlib
import os
import signal
import sys
import time
from typing import NamedTuple

_LONGEST_TICK = 0.2
"""A longer one means that the referee was stalled, and no bot pays for that."""
_IDLE_ALLOWANCE = 10
"""Only Linux says why a process is idle. Elsewhere a bot gets this many times its limit."""


class Timing(NamedTuple):
    """The seconds that one move took, as the bot's process measured them."""

    wall: float
    computing: float
    has_slept: bool


class Timer:
    """The clock for one move, inside the bot's process."""

    _time_is_up = False
    """Whether the referee has signalled that it is."""

    def __init__(self) -> None:
        Timer._time_is_up = False
        self._started = time.monotonic()
        self._computed = time.process_time()
        self._sleeps = _sleeps()

    def read(self) -> Timing:
        wall = time.monotonic() - self._started
        computing = time.process_time() - self._computed
        return Timing(wall, computing, has_slept=_sleeps() > self._sleeps)

    def is_past(self, seconds: float) -> bool:
        """Whether the bot has used so many seconds. It is true before the referee finds it late."""
        wall = time.monotonic() - self._started
        if wall < seconds:
            return False
        if time.process_time() - self._computed >= seconds:
            return True
        if sys.platform == "linux":
            return Timer._time_is_up
        return wall / _IDLE_ALLOWANCE >= seconds

    @staticmethod
    def handle_time_up_signal() -> None:
        """Listen for the referee's signal, as only it can tell how long a process has slept."""

        def note(number: int, frame: object) -> None:
            Timer._time_is_up = True

        if sys.platform == "linux":
            signal.signal(signal.SIGURG, note)


class Stopwatch:
    """The referee's clock for a request. Another thread samples the process by calling `tick`."""

    def __init__(self, pid: int) -> None:
        self._pid = pid
        self._last: _Sample | None = None
        self._asleep = 0.0
        self._unexplained = 0.0
        """The seconds in which it may have been asleep, or may have been waiting."""
        self.started = time.monotonic()
        self.computing = 0.0

    @property
    def seconds(self) -> float:
        """The bot's own time so far."""
        return max(self.computing + self._asleep, self._unexplained / _IDLE_ALLOWANCE)

    def signal_if_past(self, seconds: float) -> None:
        if sys.platform == "linux" and self.seconds >= seconds:
            with contextlib.suppress(OSError):
                os.kill(self._pid, signal.SIGURG)  # which a process that does not listen ignores

    def final_seconds(self, timing: Timing) -> float:
        """The bot's own time for a move, now that its process has sent its own measure."""
        self.computing = timing.computing
        if not timing.has_slept:
            self._asleep = 0.0
        return min(self.seconds, timing.wall)

    def tick(self) -> None:
        last = self._last
        now = _sample(self._pid)
        self._last = now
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

    try:
        process = psutil.Process(pid)
        times = process.cpu_times()
        is_asleep = None
        if sys.platform == "linux":
            statuses = {psutil.Process(thread.id).status() for thread in process.threads()}
            if psutil.STATUS_RUNNING in statuses:  # or ready to
                is_asleep = False
            elif psutil.STATUS_DISK_SLEEP not in statuses:
                is_asleep = True
    except psutil.Error:
        return _Sample(time.monotonic(), 0.0, None)
    return _Sample(time.monotonic(), times.user + times.system, is_asleep)


def _sleeps() -> int:
    """How often this process has given up its core of its own accord. Only Linux is asked."""
    if sys.platform != "linux":
        return 0
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_nvcsw
