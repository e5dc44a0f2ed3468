"""The part of a bot's process on Linux that imports its libraries once, and forks for each game."""

import contextlib
import gc
import importlib
import os
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice
from typing import IO

from puzzles_widgets.arena.runner.installation import is_installed

from .protocol import Ended, encode_reply

_MOST_BYTES_OF_NAMES = 2**16  # what a pipe holds


@dataclass(frozen=True)
class Forker:
    """The maker of a fork for each game. None of the bot's own code runs in the parent."""

    pid_socket: int
    """The socket on which the referee learns each fork's process id."""
    imports_early: bool

    def import_libraries(self, names: Iterable[str]) -> None:
        """Import modules here, so that no fork has to."""
        if not self.imports_early:
            return
        for name in names:
            with contextlib.suppress(Exception, SystemExit):  # the bot will meet that for itself
                importlib.import_module(name)

    def fork_for_each_game(self, replies: IO[bytes]) -> "NewImports":
        """Fork for ever, and return only in the forks.

        Each fork is made ahead of its game. It waits on a pipe, which the parent closes once the
        fork before it has ended.
        """
        assert sys.platform == "linux"
        imports_reader, imports_writer = os.pipe2(os.O_NONBLOCK)
        pids: list[int] = []
        while True:
            gc.freeze()  # or a fork's first collection would copy every page
            start_reader, start_writer = os.pipe()
            pid = os.fork()
            if pid == 0:
                break
            os.close(start_reader)
            if pids:
                exit_code = _wait_for(pids[-1])
                replies.write(encode_reply(Ended(exit_code)))
                replies.flush()
                self._import_what_was_reported(imports_reader)
            if len(pids) > 1:  # only now, so that an id stays its fork's while it may be used
                os.waitpid(pids.pop(0), 0)
            pids.append(pid)
            os.close(start_writer)
            os.write(self.pid_socket, b"%d\n" % pid)
        # This is the fork.
        for descriptor in (self.pid_socket, imports_reader, start_writer):
            os.close(descriptor)
        os.read(start_reader, 1)
        os.close(start_reader)
        return NewImports(imports_writer)

    def _import_what_was_reported(self, pipe: int) -> None:
        with contextlib.suppress(BlockingIOError):
            names = os.read(pipe, _MOST_BYTES_OF_NAMES)
            self.import_libraries(names.decode(errors="replace").split())


class NewImports:
    """The libraries' modules that a fork imports, which its parent then imports for later forks.

    A library may import more of itself as it is used, and that can take seconds.
    """

    def __init__(self, pipe_to_parent: int) -> None:
        self._pipe = pipe_to_parent
        self._modules_seen = len(sys.modules)

    def report(self) -> None:
        """Send the parent the names of those since the last report."""
        count = len(sys.modules) - self._modules_seen
        if count <= 0:
            return
        newest = list(islice(reversed(sys.modules.items()), count))
        names = [name for name, module in newest if is_installed(_file_of(module))]
        self._modules_seen = len(sys.modules)
        if names:
            with contextlib.suppress(OSError):
                os.write(self._pipe, f"{' '.join(names)} ".encode())


def _wait_for(pid: int) -> int:
    """Wait for a fork to end, and return its exit code. It is left unreaped."""
    assert sys.platform == "linux"
    end = os.waitid(os.P_PID, pid, os.WEXITED | os.WNOWAIT)
    assert end
    return end.si_status if end.si_code == os.CLD_EXITED else -end.si_status


def _file_of(module: object) -> str:
    return str(getattr(module, "__dict__", {}).get("__file__"))
