"""The process of a bot that is kept to a fresh copy of its own files."""

import contextlib
import os
import signal
import socket
import subprocess
import sys
from typing import IO, Any

from puzzles_widgets.arena.runner.confinement.access import environment_to_start
from puzzles_widgets.arena.runner.confinement.copy import Copy
from puzzles_widgets.arena.runner.limits import Limits
from puzzles_widgets.arena.runner.programs import Confined
from puzzles_widgets.engine import View

from .bot_process import ENVIRONMENT, BotProcess, start_python
from .protocol import (
    LONGEST_REPLY,
    Confine,
    Define,
    Ended,
    ForkForGames,
    Guarded,
    Load,
    decode_reply,
)
from .watchdog import Watchdog


class ConfinedProcess(BotProcess):
    """One process for all of a bot's games, whose copy is put back between them."""

    def __init__(self, name: str, program: Confined, limits: Limits, watchdog: Watchdog) -> None:
        self._copy = Copy(program.home, program.files)
        super().__init__(name, program, limits, watchdog)

    def set_up(self, view: View | None) -> None:
        super().set_up(view)
        reply = self._ask_to_prepare(Confine(self._copy.folder))
        assert isinstance(reply, Guarded)
        self.guards = reply.guards

    def reset(self) -> None:
        try:
            self._copy.refresh()
        except OSError:  # Windows cannot delete a file that the bot has left open
            self.close()

    def close(self) -> None:
        super().close()
        self._copy.close()

    def _spawn(self, **options: Any) -> "subprocess.Popen[bytes]":
        return start_python(environment_to_start() | ENVIRONMENT, **options)


if sys.platform == "linux":

    class ForkingProcess(ConfinedProcess):
        """A process that imports the bot's libraries once, and forks another for each game.

        So nothing that a bot leaves in memory reaches its next game. The forks' ids come through
        a socket of their own. A pipe would not do: a fork could open it again, under /proc.
        """

        _has_forked = False

        def _spawn(self, **options: Any) -> "subprocess.Popen[bytes]":
            ours, theirs = socket.socketpair()
            with ours, theirs:
                self._pids = ours.makefile("rb")
                self._pid_socket = theirs.fileno()
                return super()._spawn(pass_fds=[self._pid_socket])

        def _ask_to_load(self, request: Load | Define) -> None:
            if not self._has_forked:
                self._start_forking()
            super()._ask_to_load(request)

        def _start_forking(self) -> None:
            request = ForkForGames(self._pid_socket)
            self._ask(request, self._limits.load_time, self._limits.slow_to_load)
            self._has_forked = True
            first_pid = self._read_line(self._pids)
            if not first_pid:
                raise self._forfeit("exit", "crashed as its libraries were loaded.")
            self._pid = int(first_pid)
            self._copy.refresh()  # a library may have made a cache

        def end_game(self) -> None:
            self._signal_the_bot("SIGKILL")

        def reset(self) -> None:
            if not self._has_forked:
                return
            next_pid = self._read_line(self._pids)
            if next_pid and isinstance(decode_reply(self._read_line(self._replies)), Ended):
                self._pid = int(next_pid)
                super().reset()
            else:
                self.close()

        def close(self) -> None:
            super().close()
            self._pids.close()

        def _signal_the_bot(self, name: str) -> None:
            """Signal only the fork: a group that is stopped as it forks can leave it stopped."""
            is_a_fork = self._pid != self._process.pid
            # The id is still its own, as a fork is not reaped until the next one has ended.
            with self._signal_lock, contextlib.suppress(ProcessLookupError):
                if is_a_fork and self._process.returncode is None:
                    os.kill(self._pid, signal.Signals[name])

        def _read_line(self, pipe: IO[bytes]) -> bytes:
            self._start_timing(self._limits.load_time)
            line = pipe.readline(LONGEST_REPLY)
            self._stop_timing()
            return line

    CONFINED_PROCESS: type[ConfinedProcess] = ForkingProcess
else:
    CONFINED_PROCESS = ConfinedProcess
