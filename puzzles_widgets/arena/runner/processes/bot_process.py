"""A bot's process as the referee sees it: started, timed, suspended and killed."""

import contextlib
import math
import os
import signal
import subprocess
import sys
import threading
import time
from typing import IO, Any, cast

from puzzles_widgets.arena.runner.faults import Fault, FaultKind, Forfeit
from puzzles_widgets.arena.runner.installation import STANDARD_LIBRARY
from puzzles_widgets.arena.runner.limits import LONGEST_ANSWER, Limits
from puzzles_widgets.arena.runner.pickling import classes_in, pack
from puzzles_widgets.arena.runner.programs import Program, is_built_in
from puzzles_widgets.engine import View
from puzzles_widgets.files.printable import printable

from .protocol import (
    IN_A_BOT,
    LONGEST_REPLY,
    READY,
    Call,
    Called,
    Choose,
    Chosen,
    Define,
    EncodedMove,
    Ended,
    Failed,
    Load,
    Reply,
    Request,
    SetUp,
    Started,
    decode_move,
    decode_reply,
    encode_request,
    require_outside_a_bot,
)
from .stopwatch import Stopwatch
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
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
}
_START_SECONDS = 120
_TRAVEL_SECONDS = 0.5
"""For a view to get there and a move to get back. The bot's thinking is timed where it runs."""


class BotProcess:
    """One bot's process, suspended outside its turn so that it cannot think on others' time.

    Calls block, so another thread must keep calling `keep_time`. A fault raises `Forfeit`.
    """

    guards: tuple[str, ...] = ()
    """What confines it, if anything does."""

    def __init__(self, name: str, program: Program, limits: Limits, watchdog: Watchdog) -> None:
        self.name = name
        self._program = program
        self._limits = limits
        self._watchdog = watchdog
        self._seconds_allowed = math.inf
        """For the request that it is answering. Infinite while it is idle."""
        self._seconds_for_check = 0.0
        self._is_overdue = False
        self._classes_sent: list[type] = []
        self._is_suspended = False
        self._signal_lock = threading.RLock()
        self._process = self._spawn()
        self._pid = self._process.pid
        """The id of the process in which the bot runs, which may be a child of the one started."""
        self._stopwatch = Stopwatch(self._pid)
        self._requests = cast(IO[bytes], self._process.stdin)
        self._replies = cast(IO[bytes], self._process.stdout)
        watchdog.watch(self._process.pid)

    @property
    def is_closed(self) -> bool:
        return self._replies.closed

    def set_up(self, view: View | None) -> None:
        """Wait for Python to start, and hand it the bot. No failure here is the bot's fault."""
        self._start_timing(_START_SECONDS)
        output = b""
        while not output.endswith(READY):
            line = self._replies.readline()
            if not line:
                said = printable(output.decode(errors="replace"))
                raise RuntimeError(f"Could not start {sys.executable} for a bot.\n{said}")
            output += line
        request = SetUp(self.name, self._program, self._limits.memory_mb, pack(view))
        reply = self._ask_to_prepare(request)
        if isinstance(reply, Started):
            self._pid = reply.pid

    def load(self, seat: int, seed: int, view: View) -> None:
        """Load the bot for a new game."""
        self._classes_sent = classes_in(view)
        self._ask_to_load(Load(seat, seed, pack(self._classes_sent)))

    def define(self, names: tuple[str, ...]) -> None:
        """Load some functions for a new check."""
        self._seconds_for_check = self._limits.check_time
        self._ask_to_load(Define(names))

    def pack(self, request: object) -> bytes:
        return pack(request)

    def call(self, request: bytes) -> str:
        """The answer to a check's call. Its time is taken from what the check has left."""
        if_late = self._limits.slow_to_check
        reply = self._ask(Call(request), self._seconds_for_check + _TRAVEL_SECONDS, if_late)
        if not isinstance(reply, Called):
            raise self._forfeit("error", "wrote into its line to the referee.")
        self._seconds_for_check -= self._stopwatch.final_seconds(reply.timing)
        if self._seconds_for_check < 0:
            raise self._forfeit("time", if_late)
        return reply.answer

    def choose(self, view: View, number: int) -> tuple[Any, EncodedMove]:
        """The bot's move, both as it is played and as it is stored."""
        if_late = self._limits.slow_to_move
        longest = self._limits.longest_move(is_built_in=is_built_in(self._program))
        request = Choose(pack(view, self._classes_sent), number, self._limits.move_time)
        reply = self._ask(request, longest + _TRAVEL_SECONDS, if_late)
        if isinstance(reply, Chosen):
            if self._stopwatch.final_seconds(reply.timing) > longest:
                raise self._out_of_time(if_late)
            with contextlib.suppress(IndexError):
                return decode_move(view, reply.move), reply.move
        raise self._forfeit("illegal move", "answered with something that is not a legal move.")

    def end_game(self) -> None:
        """Begin to clean up after a game, without waiting. Only a subclass has anything to do."""

    def reset(self) -> None:
        """Finish cleaning up for another game, or close if that cannot be done."""

    def keep_time(self) -> None:
        """End a process that is late, and suspend one that is idle.

        Suspending it here, and not after each move, spares a quick game thousands of signals.
        """
        with self._signal_lock:
            if self._seconds_allowed == math.inf:
                self._set_suspended(True)
                return
            self._stopwatch.tick()
            self._stopwatch.signal_if_past(self._limits.move_time)
            if self._stopwatch.seconds > self._seconds_allowed:
                self._is_overdue = True
                self.kill()

    def kill(self) -> None:
        """End the process and any that it started. Safe from any thread."""
        self._signal_the_group("SIGKILL")

    def close(self) -> None:
        if self.is_closed:
            return
        self.kill()
        self._watchdog.forget(self._process.pid)
        with self._signal_lock:
            self._process.wait()
        self._replies.close()
        with contextlib.suppress(OSError):  # a request may be left half written
            self._requests.close()

    def _spawn(self) -> "subprocess.Popen[bytes]":
        return start_python(os.environ | ENVIRONMENT)

    def _signal_the_group(self, name: str) -> None:
        """Signal the process and any that it started. Windows can only end the one."""
        with self._signal_lock, contextlib.suppress(OSError):
            if self._process.returncode is not None:
                return  # its number may belong to another process by now
            if sys.platform != "win32":
                os.killpg(self._process.pid, signal.Signals[name])
            elif name == "SIGKILL":
                self._process.kill()

    def _set_suspended(self, is_suspended: bool) -> None:
        if is_suspended != self._is_suspended:
            self._is_suspended = is_suspended
            self._signal_the_bot("SIGSTOP" if is_suspended else "SIGCONT")

    def _signal_the_bot(self, name: str) -> None:
        self._signal_the_group(name)

    def _ask_to_load(self, request: Load | Define) -> None:
        self._ask(request, self._limits.load_time, self._limits.slow_to_load)

    def _ask_to_prepare(self, request: Request) -> Reply:
        """Send a request that runs none of the bot's code, so that a failure is not its fault."""
        try:
            return self._ask(request, _START_SECONDS, "was slow to start")
        except Forfeit as forfeit:
            said = forfeit.fault.traceback or forfeit.fault.reason
            raise RuntimeError(f"A bot's process could not load the game.\n{said}") from None

    def _ask(self, request: Request, seconds: float, if_late: str) -> Reply:
        """Send a request and wait for the reply. `if_late` is what a time fault will say."""
        data = encode_request(request)
        longest = LONGEST_REPLY
        if isinstance(request, Call):
            longest += 2 * LONGEST_ANSWER  # as each of its quotes is escaped
        self._start_timing(seconds)
        try:
            self._requests.write(data)
            self._requests.flush()
            line = self._replies.readline(longest)
        except OSError:
            line = b""
        self._stop_timing()
        if self._is_overdue:
            raise self._out_of_time(if_late)
        if not line:
            self.close()
            raise self._forfeit("exit", _describe_exit(self._process.returncode))
        reply = decode_reply(line)
        if reply is None:
            raise self._forfeit("error", "wrote into its line to the referee.")
        if isinstance(reply, Ended):
            raise self._forfeit("exit", _describe_exit(reply.exit_code))
        if isinstance(reply, Failed):
            if reply.kind == "memory":
                self.close()
            fault = Fault(self.name, reply.kind, reply.reason, reply.traceback, reply.location)
            raise Forfeit(fault)
        return reply

    def _start_timing(self, seconds: float) -> None:
        with self._signal_lock:
            self._set_suspended(False)
            self._stopwatch = Stopwatch(self._pid)
            self._seconds_allowed = seconds

    def _stop_timing(self) -> None:
        self._seconds_allowed = math.inf

    def _out_of_time(self, if_late: str) -> Forfeit:
        used = self._stopwatch.computing
        passed = time.monotonic() - self._stopwatch.started
        usage = f"It used {used:.2f} s of processor time in {passed:.2f} s."
        return self._forfeit("time", f"{if_late} {usage}")

    def _forfeit(self, kind: FaultKind, what_it_did: str) -> Forfeit:
        """Close the process, and return the exception to raise."""
        self.close()
        return Forfeit(Fault(self.name, kind, f"{self.name} {what_it_did}"))


def start_python(environment: dict[str, str], **options: Any) -> "subprocess.Popen[bytes]":
    """Start a Python that runs `bot_host.main`, with this one's import path."""
    require_outside_a_bot()
    # The standard library goes first, in case the current folder holds a student's random.py.
    paths = sorted(map(os.path.abspath, sys.path), key=_is_outside_the_standard_library)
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


def _is_outside_the_standard_library(folder: str) -> bool:
    return not folder.startswith(STANDARD_LIBRARY) or folder.endswith("-packages")


def _describe_exit(code: int) -> str:
    if code >= 0:
        return f"ended its process, with exit code {code}."
    name = signal.strsignal(-code) if -code in signal.valid_signals() else code
    return f"crashed, or was stopped by the system: {name}."
