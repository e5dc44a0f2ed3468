"""The work that is under way in the library's folder, so that none is done twice or undone."""

import asyncio
from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from ....engine.internal import current_remote
from ..turns import wait_for

T = TypeVar("T")


def in_thread(function: Callable[..., T], *arguments: Any) -> T:
    """As `in_worker`, for reading and writing. A worker would need a copy of the bytes."""
    if current_remote():
        return wait_for(asyncio.to_thread(function, *arguments))
    return function(*arguments)


class Jobs:
    """Locks for turns, by what each job is about; and an account of the files that jobs use."""

    def __init__(self) -> None:
        self._running: dict[Hashable, asyncio.Event] = {}
        self.keys_used: set[str] = set()
        """Since the last sweep began."""
        self.bytes_on_disk = 0
        """Between sweeps, a file that is written twice may count twice."""

    def note(self, keys: Iterable[str], bytes_written: int = 0) -> None:
        self.keys_used.update(keys)
        self.bytes_on_disk += bytes_written

    @contextmanager
    def doing(self, *subjects: Hashable) -> Iterator[None]:
        """Wait until no other job is about any of these, and none is `alone`."""
        while others := [self._running[s] for s in (self, *subjects) if s in self._running]:
            wait_for(others[0].wait())
        done = asyncio.Event()
        self._running.update(dict.fromkeys(subjects, done))
        try:
            yield
        finally:
            for subject in subjects:
                del self._running[subject]
            done.set()

    @contextmanager
    def alone(self) -> Iterator[None]:
        while self._running:
            wait_for(next(iter(self._running.values())).wait())
        with self.doing(self):
            yield
