"""Waiting, in a task: for a lock, or for a thread."""

import asyncio
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from puzzles_widgets.engine.scheduling.workers import current_remote
from puzzles_widgets.server.work.tasks import wait_for

T = TypeVar("T")

_EVERYTHING = object()


def in_thread(function: Callable[..., T], *arguments: Any) -> T:
    """As `in_worker`, for reading and writing. A worker would need a copy of the bytes."""
    if current_remote():
        return wait_for(asyncio.to_thread(function, *arguments))
    return function(*arguments)


class Locks:
    """A lock for each subject, such as a photo or a deck's id. Only a task can wait for one."""

    def __init__(self) -> None:
        self._held: dict[Hashable, asyncio.Event] = {}
        """By subject, the event that is set when its lock is released."""

    @contextmanager
    def holding(self, *subjects: Hashable) -> Iterator[None]:
        """Hold the locks on some subjects, once all of them are free."""
        while busy := self._first_held(_EVERYTHING, *subjects):
            wait_for(busy.wait())
        released = asyncio.Event()
        self._held.update(dict.fromkeys(subjects, released))
        try:
            yield
        finally:
            for subject in subjects:
                del self._held[subject]
            released.set()

    @contextmanager
    def holding_all(self) -> Iterator[None]:
        """Hold the lock on every subject, once none is held."""
        while busy := self._first_held(*self._held):
            wait_for(busy.wait())
        with self.holding(_EVERYTHING):
            yield

    def _first_held(self, *subjects: Hashable) -> asyncio.Event | None:
        for subject in subjects:
            if subject in self._held:
                return self._held[subject]
        return None
