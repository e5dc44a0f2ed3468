"""The journal: a numbered line for each change that the database may not have yet."""

import json
import os
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

_FILE_NAMES = ("changes-a.jsonl", "changes-b.jsonl")


class Change(NamedTuple):
    """A call of one of Database's methods, by name."""

    number: int
    method: str
    arguments: tuple[Any, ...]


class Journal:
    """Two files of changes, so that one can be emptied while lines go into the other."""

    def __init__(self, folder: Path) -> None:
        self._files = [
            open(folder / name, "a+b", buffering=0, opener=_private)  # noqa: SIM115
            for name in _FILE_NAMES
        ]

    def append(self, change: Change) -> bool:
        """Write a change, and return whether that worked. If so, it outlasts SIGKILL."""
        line = f"\n{json.dumps(change)}".encode()  # The last line may have been cut short.
        try:
            return self._files[0].write(line) == len(line)
        except OSError:
            return False

    def changes_after(self, number: int) -> list[Change]:
        """The changes that follow a number, as far as the first one that is missing."""
        found = {}
        for file in self._files:
            file.seek(0)
            for line in file.read().splitlines():
                with suppress(TypeError, ValueError):
                    change = Change(*json.loads(line))
                    found[change.number] = change
        changes = []
        while number + 1 in found:
            number += 1
            changes.append(found[number])
        return changes

    def switch(self) -> None:
        """Write to the other file from now on."""
        self._files.reverse()

    def empty_idle_file(self) -> None:
        self._files[1].truncate(0)

    def empty(self) -> None:
        for file in self._files:
            file.truncate(0)

    def close(self) -> None:
        for file in self._files:
            file.close()


def _private(path: str, flags: int) -> int:
    """Open a file that only this user may read."""
    return os.open(path, flags, 0o600)
