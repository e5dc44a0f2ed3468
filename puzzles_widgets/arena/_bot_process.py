"""A bot's process as the referee sees it: started, timed, suspended and killed."""

import contextlib
import json
import math
import os
import pickle
import signal
import subprocess
import sys
import threading
import time
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any, NamedTuple, cast, get_args
from weakref import WeakSet

from ..engine import Option, View, check_seconds
from ..engine.internal import check_max_moves
from ._programs import Program
from ._protocol import (
    READY,
    STANDARD_LIBRARY,
    EncodedMove,
    Fault,
    FaultKind,
    Forfeit,
    classes_in,
    decode_move,
    pack,
    printable,
)

LOAD_TIME = 20.0
MEMORY_MB = 2048

_BOOT = f"import sys; sys.path[:] = sys.argv[1:]; import {__package__}._bot_host as h; h.main()"
IN_A_BOT = "PUZZLES_WIDGETS_BOT"
_ENVIRONMENT = {
    IN_A_BOT: "1",
    "PYTHONHASHSEED": "0",  # sets of strings come in the same order in every process
    "PYTHONIOENCODING": "utf-8:replace",
    "MPLBACKEND": "agg",
    # A bot gets one core, whatever its libraries would like.
    **dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1"),
}
_LONGEST_REPLY = 100_000
_START_SECONDS = 120
_TRAVEL_SECONDS = 0.5
"""For a view to get there and a move to get back. The bot's thinking is timed where it runs."""
_MOST_WAITING = 0.2
"""The share of a move spent waiting for a core that uses up the grace in `longest_move`."""
_WATCHDOG_SCRIPT = """
trap '' HUP INT QUIT TERM
groups=
while read -r line && [ "$line" != end ]; do groups=$line; done
for group in $groups; do kill -s KILL -- "-$group"; done
"""

_watchdog_pipes: WeakSet[IO[bytes]] = WeakSet()


@dataclass
class Limits:
    """What a bot may take, and how long a game may last."""

    move_time: float
    max_moves: int
    load_time: float = LOAD_TIME
    memory_mb: int | None = MEMORY_MB

    def __post_init__(self) -> None:
        self.move_time = check_seconds("move_time", self.move_time)
        self.load_time = check_seconds("load_time", self.load_time)
        if self.memory_mb is not None:
            self.memory_mb = Option("memory_mb", "", 100, 2**24).check(self.memory_mb)
        self.max_moves = check_max_moves(self.max_moves)

    @property
    def longest_move(self) -> float:
        """`move_time` and some grace: a search that watches the clock must still unwind."""
        return 1.25 * self.move_time + 0.1

    @property
    def slow_to_load(self) -> str:
        return (
            f"took over {self.load_time:g} s to load. Does it loop or play outside its functions?"
        )

    @property
    def slow_to_move(self) -> str:
        return f"ran out of time: a move may take {self.move_time:g} s."


class Watchdog:
    """A shell that kills the bots' process groups when this process dies, however it dies.

    A bot cannot see to that itself while it is suspended, or stuck in one C call. The shell's input
    closes with this process, and its name and session spare it from what is aimed at Python.
    """

    def __init__(self) -> None:
        self._groups: set[int] = set()
        self._shell: subprocess.Popen[bytes] | None = None

    def watch(self, group: int) -> None:
        self._groups.add(group)
        self._send_groups()

    def forget(self, group: int) -> None:
        self._groups.discard(group)
        self._send_groups()

    def close(self) -> None:
        """End the shell, and any group that it still watches."""
        if self._shell:
            self._shell.communicate(b"end\n")

    def _send_groups(self) -> None:
        if sys.platform == "win32":
            return
        if self._shell is None or self._shell.poll() is not None:
            self.close()
            self._shell = subprocess.Popen(
                _WATCHDOG_SCRIPT,
                shell=True,
                bufsize=0,
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                start_new_session=True,
            )
            _watchdog_pipes.add(cast(IO[bytes], self._shell.stdin))
        line = " ".join(map(str, self._groups))
        with contextlib.suppress(BrokenPipeError):
            cast(IO[bytes], self._shell.stdin).write(f"{line}\n".encode())


def _close_watchdog_pipes() -> None:
    """A forked copy of this process would hold the watchdogs' input open after it died."""
    for pipe in _watchdog_pipes:
        pipe.close()


if sys.platform != "win32":
    os.register_at_fork(after_in_child=_close_watchdog_pipes)


class _Clocks(NamedTuple):
    """A process's running totals in seconds, with NaN for any that is not known."""

    wall: float
    processor: float
    waiting: float


class BotProcess:
    """One bot's process, suspended between requests so that it takes no time from other bots.

    Calls block, so another thread must keep calling `count_down`.
    """

    def __init__(self, name: str, limits: Limits, watchdog: Watchdog) -> None:
        self.name = name
        self._limits = limits
        self._watchdog = watchdog
        self._seconds_left = math.inf
        self._overdue = False
        self._processor_seconds = 0.0
        self._classes_sent: list[type] = []
        self._reaping = threading.Lock()
        self._process = _spawn()
        self._requests = cast(IO[bytes], self._process.stdin)
        self._replies = cast(IO[bytes], self._process.stdout)
        self._asked = self._clocks()
        watchdog.watch(self._process.pid)

    @property
    def is_closed(self) -> bool:
        return self._replies.closed

    def set_up(self, program: Program, view: View) -> None:
        """Wait for Python to start, and hand it the bot. No failure here is the bot's fault."""
        self._seconds_left = _START_SECONDS
        output = b""
        while not output.endswith(READY):
            if not (line := self._replies.readline()):
                said = printable(output.decode(errors="replace"))
                raise RuntimeError(f"Could not start {sys.executable} for a bot.\n{said}")
            output += line
        request = ("set_up", self.name, program, self._limits.memory_mb, pack(view))
        try:
            self._ask(request, _START_SECONDS, "was slow to start")
        except Forfeit as forfeit:
            said = forfeit.fault.traceback or forfeit.fault.reason
            raise RuntimeError(f"A bot's process could not load the game.\n{said}") from None

    def load(self, seat: int, seed: int, view: View) -> None:
        seconds, if_late = self._limits.load_time, self._limits.slow_to_load
        self._classes_sent = classes_in(view)
        self._ask(("load", seat, seed, pack(self._classes_sent)), seconds, if_late)

    def choose(self, view: View, number: int) -> tuple[Any, EncodedMove]:
        limits, if_late = self._limits, self._limits.slow_to_move
        request = ("choose", pack(view, self._classes_sent), number, limits.move_time)
        match self._ask(request, limits.longest_move + _TRAVEL_SECONDS, if_late):
            case {"seconds": float(seconds)} if seconds > limits.longest_move:
                raise self._out_of_time(if_late)
            case {"move": [int(index), str(text)]}:
                with contextlib.suppress(IndexError):
                    return decode_move(view, (index, text)), (index, text)
        raise self._forfeit("illegal move", "answered with something that is not a legal move.")

    def count_down(self, seconds: float) -> None:
        self._seconds_left -= seconds
        if self._seconds_left < 0:
            self._overdue = True
            self.kill()

    def kill(self) -> None:
        """End the process and any that it started. Safe from any thread."""
        self._signal("SIGKILL")

    def close(self) -> None:
        if self.is_closed:
            return
        self.kill()
        self._watchdog.forget(self._process.pid)
        with self._reaping:
            if sys.platform != "win32":
                with contextlib.suppress(ChildProcessError):  # the program ignores SIGCHLD
                    _, status, usage = os.wait4(self._process.pid, 0)
                    self._process.returncode = os.waitstatus_to_exitcode(status)
                    self._processor_seconds = usage.ru_utime + usage.ru_stime
            self._process.wait()
        self._replies.close()
        with contextlib.suppress(OSError):  # a request may be left half written
            self._requests.close()

    def _signal(self, name: str) -> None:
        """Signal the process and any that it started. Windows can only end the one."""
        with self._reaping, contextlib.suppress(OSError):
            if self._process.returncode is not None:
                return  # its number may belong to another process by now
            if sys.platform != "win32":
                os.killpg(self._process.pid, signal.Signals[name])
            elif name == "SIGKILL":
                self._process.kill()

    def _clocks(self) -> _Clocks:
        waiting = _seconds_waiting_for_a_core(self._process.pid)
        return _Clocks(time.monotonic(), self._processor_seconds, waiting)

    def _ask(self, request: tuple[Any, ...], seconds: float, if_late: str) -> Any:
        data = pickle.dumps(request)
        self._asked, self._processor_seconds = self._clocks(), math.nan
        self._signal("SIGCONT")
        self._seconds_left = seconds
        try:
            self._requests.write(len(data).to_bytes(8, "big") + data)
            self._requests.flush()
            line = self._replies.readline(_LONGEST_REPLY)
        except OSError:
            line = b""
        self._seconds_left = math.inf
        self._signal("SIGSTOP")
        if self._overdue:
            raise self._out_of_time(if_late)
        if not line:
            self.close()
            raise self._forfeit("exit", _ending(self._process.returncode))
        try:
            reply = json.loads(line)
        except (ValueError, RecursionError):
            raise self._forfeit("error", "wrote into its line to the referee.") from None
        match reply:
            case {"processor": float(used)}:
                self._processor_seconds = used
        match reply:
            case {"kind": kind, "reason": str(reason), "traceback": str(details)} if (
                kind in get_args(FaultKind)
            ):
                if kind == "memory":
                    self.close()
                location = str(reply.get("location", ""))
                raise Forfeit(Fault(self.name, kind, reason, details, location))
        return reply

    def _out_of_time(self, if_late: str) -> Forfeit:
        asked, now = self._asked, self._clocks()
        self.close()  # the system tells a process's processor time as it ends
        seconds = now.wall - asked.wall
        if not math.isnan(used := self._processor_seconds - asked.processor):
            if_late += f" It used {used:.2f} s of processor time in {seconds:.2f} s."
        if overloaded := _was_overloaded(now.waiting - asked.waiting, seconds):
            if_late += " The machine was overloaded, so the bot may not be to blame."
        return Forfeit(Fault(self.name, "time", f"{self.name} {if_late}", _overloaded=overloaded))

    def _forfeit(self, kind: FaultKind, what_it_did: str) -> Forfeit:
        self.close()
        return Forfeit(Fault(self.name, kind, f"{self.name} {what_it_did}"))


def usable_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    # A container, as on JupyterHub, sees all of the machine's cores but may use only its quota.
    with contextlib.suppress(OSError, ValueError):
        quota, period = map(int, Path("/sys/fs/cgroup/cpu.max").read_text().split())
        cores = min(cores or 1, quota // period)
    return cores or 1


def _seconds_waiting_for_a_core(pid: int) -> float:
    """How long a process has been kept waiting when it was ready to run. Only Linux tells."""
    try:
        with open(f"/proc/{pid}/schedstat", "rb", buffering=0) as file:
            return int(file.read().split()[1]) / 1e9
    except OSError:
        return math.nan


def _was_overloaded(waiting: float, seconds: float) -> bool:
    """Whether a bot waited too long for a core or, failing that figure, the load is that high."""
    if not math.isnan(waiting):
        return waiting > _MOST_WAITING * seconds
    if sys.platform != "win32":
        with contextlib.suppress(OSError):
            return os.getloadavg()[0] * (1 - _MOST_WAITING) > usable_cores()
    return False


def require_outside_a_bot() -> None:
    if IN_A_BOT in os.environ:  # a script in the bots' folder would start itself without end
        raise RuntimeError(
            "A bot's file cannot run a tournament or check_bot as it loads. Put the call under "
            '`if __name__ == "__main__":`'
        )


def _spawn() -> "subprocess.Popen[bytes]":
    require_outside_a_bot()
    # The standard library goes first, in case the current folder holds a student's random.py.
    paths = sorted(
        map(os.path.abspath, sys.path),
        key=lambda path: not path.startswith(STANDARD_LIBRARY) or path.endswith("-packages"),
    )
    # In a group of its own, a bot is spared the user's Ctrl-C, and its children share its signals.
    flags = 0
    if sys.platform == "win32":
        flags = subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.CREATE_NO_WINDOW
    return subprocess.Popen(
        [sys.executable, "-c", _BOOT, *paths],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        env=os.environ | _ENVIRONMENT,
        start_new_session=sys.platform != "win32",
        creationflags=flags,
    )


def _ending(code: int) -> str:
    if code >= 0:
        return f"ended its process, with exit code {code}."
    return f"crashed, or was stopped by the system: {signal.strsignal(-code)}."
