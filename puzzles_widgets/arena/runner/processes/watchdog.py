"""Ending the bots' processes when the referee's dies."""

import contextlib
import os
import subprocess
import sys
from typing import IO, cast
from weakref import WeakSet

_WATCHDOG_SCRIPT = """
trap '' HUP INT QUIT TERM
groups=
while read -r line && [ "$line" != end ]; do groups=$line; done
for group in $groups; do kill -s KILL -- "-$group"; done
"""

_watchdog_pipes: WeakSet[IO[bytes]] = WeakSet()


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
