"""A bot's process on Linux, which imports the bot's libraries and forks for each game."""

import contextlib
import gc
import importlib
import json
import os
import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import islice
from typing import IO

from .protocol import is_installed

_MOST_BYTES_OF_NAMES = 2**16  # what a pipe holds


@dataclass(frozen=True)
class Forks:
    line_for_ids: int
    """The socket on which the referee learns of each."""
    imports_early: bool

    def import_libraries(self, names: Iterable[str]) -> None:
        """Import modules here, so that no fork has to."""
        for name in names if self.imports_early else ():
            with contextlib.suppress(Exception, SystemExit):  # the bot will meet that for itself
                importlib.import_module(name)

    def start_one_for_each_game(self, replies: IO[bytes]) -> Callable[[], None]:
        """Returns only in a fork. Each is made ahead, and waits until the one before has ended.

        A library may import more of itself as it is used, which can take seconds. The function
        that is returned tells this process of such modules.
        """
        assert sys.platform == "linux"
        hearing, telling = os.pipe2(os.O_NONBLOCK)
        forks: list[int] = []
        while True:
            gc.freeze()  # or a fork's first collection would copy every page
            gate, bolt = os.pipe()
            if not (fork := os.fork()):
                break
            os.close(gate)
            if forks:
                replies.write(json.dumps({"ended": _exit_code_of(forks[-1])}).encode() + b"\n")
                replies.flush()
                self._import_what_is_told(hearing)
            if len(forks) > 1:  # only now, so that an id stays its fork's while it may be used
                os.waitpid(forks.pop(0), 0)
            forks.append(fork)
            os.close(bolt)
            os.write(self.line_for_ids, b"%d\n" % fork)
        for line in (self.line_for_ids, hearing, bolt):
            os.close(line)
        os.read(gate, 1)
        os.close(gate)
        return _teller_of_imports(telling)

    def _import_what_is_told(self, pipe: int) -> None:
        with contextlib.suppress(BlockingIOError):
            names = os.read(pipe, _MOST_BYTES_OF_NAMES)
            self.import_libraries(names.decode(errors="replace").split())


def _exit_code_of(fork: int) -> int:
    """Wait for a fork to end, and leave it unreaped."""
    assert sys.platform == "linux"
    end = os.waitid(os.P_PID, fork, os.WEXITED | os.WNOWAIT)
    assert end
    return end.si_status if end.si_code == os.CLD_EXITED else -end.si_status


def _teller_of_imports(pipe: int) -> Callable[[], None]:
    known = len(sys.modules)

    def tell() -> None:
        nonlocal known
        if len(sys.modules) <= known:
            return
        newest = [*islice(reversed(sys.modules.items()), len(sys.modules) - known)]
        names = [name for name, module in newest if is_installed(_file_of(module))]
        known = len(sys.modules)
        if names:
            with contextlib.suppress(OSError):
                os.write(pipe, f"{' '.join(names)} ".encode())

    return tell


def _file_of(module: object) -> str:
    return str(getattr(module, "__dict__", {}).get("__file__"))
