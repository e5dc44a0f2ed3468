"""Telling referees to stop, which an executor cannot do once a task has started."""

import contextlib
import os
from dataclasses import dataclass


@dataclass
class StopSignal:
    """A flag for this process, and a file for any other that shares its disk."""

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
