"""Ending a tournament early, with its finished games kept and no process left behind."""

import contextlib
import os
import signal
import subprocess
import sys
import threading
from collections.abc import Iterator
from dataclasses import dataclass
from typing import IO, cast
from weakref import WeakSet

_ENDING_SIGNALS = [each for each in signal.Signals if each.name in ("SIGTERM", "SIGHUP")]
_WATCH = """
trap '' HUP INT QUIT TERM
groups=
while read -r line && [ "$line" != end ]; do groups=$line; done
for group in $groups; do kill -s KILL -- "-$group"; done
"""

_lifelines: WeakSet[IO[bytes]] = WeakSet()


@dataclass
class StopSignal:
    """The word for referees to stop, which an executor cannot give once a task has started.

    It is a flag for this process, and a file for any other that shares its disk.
    """

    path: str | None = None
    _is_set: bool = False

    def set(self) -> None:
        self._is_set = True
        if self.path:
            with contextlib.suppress(OSError), open(self.path, "w"):
                pass

    def is_set(self) -> bool:
        if self.path and os.path.exists(self.path):
            self._is_set = True
        return self._is_set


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
        self._tell()

    def forget(self, group: int) -> None:
        self._groups.discard(group)
        self._tell()

    def close(self) -> None:
        """End the shell, and any group that it still watches."""
        if self._shell:
            self._shell.communicate(b"end\n")

    def _tell(self) -> None:
        if sys.platform == "win32":
            return
        if self._shell is None or self._shell.poll() is not None:
            self.close()
            self._shell = subprocess.Popen(
                _WATCH,
                shell=True,
                bufsize=0,
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                start_new_session=True,
            )
            _lifelines.add(cast(IO[bytes], self._shell.stdin))
        line = " ".join(map(str, self._groups))
        with contextlib.suppress(BrokenPipeError):
            cast(IO[bytes], self._shell.stdin).write(f"{line}\n".encode())


def _drop_lifelines() -> None:
    """A forked copy of this process would hold the watchdogs' input open after it died."""
    for lifeline in _lifelines:
        lifeline.close()


if sys.platform != "win32":
    os.register_at_fork(after_in_child=_drop_lifelines)


@contextlib.contextmanager
def signals_as_interrupts() -> Iterator[list[int]]:
    """A block that SIGTERM and SIGHUP interrupt as Ctrl-C does. It yields those that came.

    A signal that the program handles itself, or ignores as under nohup, is left alone.
    """
    received: list[int] = []

    def interrupt(number: int, frame: object) -> None:
        received.append(number)
        if len(received) == 1:  # a terminal that closes hangs up twice
            raise KeyboardInterrupt

    with contextlib.ExitStack() as stack:
        if threading.current_thread() is threading.main_thread():
            for number in _ENDING_SIGNALS:
                if signal.getsignal(number) == signal.SIG_DFL:
                    stack.callback(signal.signal, number, signal.SIG_DFL)
                    signal.signal(number, interrupt)
        yield received
