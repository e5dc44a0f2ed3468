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
from typing import IO, Any, cast, get_args

from puzzles_widgets.engine import View

from .limits import Limits
from .programs import Program, is_built_in
from .protocol import (
    IN_A_BOT,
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
    require_outside_a_bot,
)
from .stopwatch import Stopwatch, Timing
from .watchdog import Watchdog

_BOOT = (
    "import sys; usual = sys.path[1:]; sys.path[:] = sys.argv[1:]; "
    f"import {__package__}.bot_host as host; host.main(usual)"
)
ENVIRONMENT = {
    IN_A_BOT: "1",
    "PYTHONHASHSEED": "0",  # sets of strings come in the same order in every process
    "PYTHONIOENCODING": "utf-8:replace",
    "MPLBACKEND": "agg",
    # A bot gets one core, whatever its libraries would like.
    **dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1"),
}
LONGEST_REPLY = 100_000
_START_SECONDS = 120
_TRAVEL_SECONDS = 0.5
"""For a view to get there and a move to get back. The bot's thinking is timed where it runs."""


class BotProcess:
    """One bot's process, suspended outside its turn so that it cannot think on others' time.

    Calls block, so another thread must keep calling `keep_time`.
    """

    guards: tuple[str, ...] = ()
    """What confines it, if anything does."""

    def __init__(self, name: str, program: Program, limits: Limits, watchdog: Watchdog) -> None:
        self.name = name
        self._program = program
        self._limits = limits
        self._watchdog = watchdog
        self._allowed = math.inf
        self._overdue = False
        self._classes_sent: list[type] = []
        self._is_suspended = False
        self._signalling = threading.RLock()
        self._process = self._spawn()
        self._pid = self._process.pid
        """That of the process in which the bot runs, which may be a child of the one started."""
        self._stopwatch = Stopwatch(self._pid)
        self._requests = cast(IO[bytes], self._process.stdin)
        self._replies = cast(IO[bytes], self._process.stdout)
        watchdog.watch(self._process.pid)

    @property
    def is_closed(self) -> bool:
        return self._replies.closed

    def set_up(self, view: View) -> None:
        """Wait for Python to start, and hand it the bot. No failure here is the bot's fault."""
        self._start_timing(_START_SECONDS)
        output = b""
        while not output.endswith(READY):
            if not (line := self._replies.readline()):
                said = printable(output.decode(errors="replace"))
                raise RuntimeError(f"Could not start {sys.executable} for a bot.\n{said}")
            output += line
        request = ("set_up", self.name, self._program, self._limits.memory_mb, pack(view))
        self._pid = self._ask_to_prepare(request).get("pid", self._pid)

    def end_game(self) -> None:
        """The game is over. This does not wait."""

    def clear_away(self) -> None:
        """Get ready for another game, or else close."""

    def load(self, seat: int, seed: int, view: View) -> None:
        self._classes_sent = classes_in(view)
        request = ("load", seat, seed, pack(self._classes_sent))
        self._ask(request, self._limits.load_time, self._limits.slow_to_load)

    def choose(self, view: View, number: int) -> tuple[Any, EncodedMove]:
        if_late = self._limits.slow_to_move
        longest = self._limits.longest_move(is_built_in=is_built_in(self._program))
        request = ("choose", pack(view, self._classes_sent), number, self._limits.move_time)
        match self._ask(request, longest + _TRAVEL_SECONDS, if_late):
            case {
                "move": [int(index), str(text)],
                "timing": [float(wall), float(computing), bool(has_slept)],
            }:
                if self._stopwatch.verdict(Timing(wall, computing, has_slept)) > longest:
                    raise self._out_of_time(if_late)
                with contextlib.suppress(IndexError):
                    return decode_move(view, (index, text)), (index, text)
        raise self._forfeit("illegal move", "answered with something that is not a legal move.")

    def keep_time(self) -> None:
        """End a process that is late, and suspend one that is idle.

        Suspending it here, and not after each move, spares a quick game thousands of signals.
        """
        with self._signalling:
            if self._allowed == math.inf:
                self._suspend(True)
                return
            self._stopwatch.tick()
            self._stopwatch.tell_if_past(self._limits.move_time)
            if self._stopwatch.seconds > self._allowed:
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
        with self._signalling:
            self._process.wait()
        self._replies.close()
        with contextlib.suppress(OSError):  # a request may be left half written
            self._requests.close()

    def _spawn(self) -> "subprocess.Popen[bytes]":
        return start_python(os.environ | ENVIRONMENT)

    def _signal(self, name: str) -> None:
        """Signal the process and any that it started. Windows can only end the one."""
        with self._signalling, contextlib.suppress(OSError):
            if self._process.returncode is not None:
                return  # its number may belong to another process by now
            if sys.platform != "win32":
                os.killpg(self._process.pid, signal.Signals[name])
            elif name == "SIGKILL":
                self._process.kill()

    def _suspend(self, is_suspended: bool) -> None:
        if is_suspended != self._is_suspended:
            self._is_suspended = is_suspended
            self._signal_the_bot("SIGSTOP" if is_suspended else "SIGCONT")

    def _signal_the_bot(self, name: str) -> None:
        self._signal(name)

    def _ask_to_prepare(self, request: tuple[Any, ...]) -> Any:
        try:
            return self._ask(request, _START_SECONDS, "was slow to start")
        except Forfeit as forfeit:
            said = forfeit.fault.traceback or forfeit.fault.reason
            raise RuntimeError(f"A bot's process could not load the game.\n{said}") from None

    def _ask(self, request: tuple[Any, ...], seconds: float, if_late: str) -> Any:
        data = pickle.dumps(request)
        self._start_timing(seconds)
        try:
            self._requests.write(len(data).to_bytes(8, "big") + data)
            self._requests.flush()
            line = self._replies.readline(LONGEST_REPLY)
        except OSError:
            line = b""
        self._allowed = math.inf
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
            case {"ended": int(code)}:
                raise self._forfeit("exit", _ending(code))
            case {"kind": kind, "reason": str(reason), "traceback": str(details)} if (
                kind in get_args(FaultKind)
            ):
                if kind == "memory":
                    self.close()
                location = str(reply.get("location", ""))
                raise Forfeit(Fault(self.name, kind, reason, details, location))
        return reply

    def _start_timing(self, seconds: float) -> None:
        with self._signalling:
            self._suspend(False)
            self._stopwatch = Stopwatch(self._pid)
            self._allowed = seconds

    def _out_of_time(self, if_late: str) -> Forfeit:
        used = self._stopwatch.computing
        passed = time.monotonic() - self._stopwatch.started
        usage = f"It used {used:.2f} s of processor time in {passed:.2f} s."
        return self._forfeit("time", f"{if_late} {usage}")

    def _forfeit(self, kind: FaultKind, what_it_did: str) -> Forfeit:
        self.close()
        return Forfeit(Fault(self.name, kind, f"{self.name} {what_it_did}"))


def start_python(environment: dict[str, str], **options: Any) -> "subprocess.Popen[bytes]":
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
        env=environment,
        start_new_session=sys.platform != "win32",
        creationflags=flags,
        **options,
    )


def _ending(code: int) -> str:
    if code >= 0:
        return f"ended its process, with exit code {code}."
    name = signal.strsignal(-code) if -code in signal.valid_signals() else code
    return f"crashed, or was stopped by the system: {name}."
