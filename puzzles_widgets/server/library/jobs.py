"""What tables are doing in the library, and what they have of it, so that none spoils another's."""

import asyncio
from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

from puzzles_widgets.engine.scheduling.workers import current_remote
from puzzles_widgets.server.work.turns import Turns, wait_for

T = TypeVar("T")


def in_thread(function: Callable[..., T], *arguments: Any) -> T:
    """As `in_worker`, for reading and writing. A worker would need a copy of the bytes."""
    if current_remote():
        return wait_for(asyncio.to_thread(function, *arguments))
    return function(*arguments)


class Jobs:
    """Locks for turns, by what each job is about."""

    def __init__(self) -> None:
        self._running: dict[Hashable, asyncio.Event] = {}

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


class Loans:
    """The files that tables have been given, by key. A sweep spares them until a table closes.

    It cannot go by what is in memory, as the garbage collector may leave a closed game for hours.
    """

    def __init__(self) -> None:
        self.bytes_on_disk = 0
        """Between sweeps, a file that is written twice may count twice."""
        self._by_table: WeakKeyDictionary[Turns, set[frozenset[str]]] = WeakKeyDictionary()
        self._recent: set[frozenset[str]] = set()

    def lend(self, keys: Iterable[str]) -> None:
        """Note that the table whose turn it is has these."""
        if isinstance(table := current_remote(), Turns):
            loan = frozenset(keys)
            self._recent.add(loan)
            self._by_table.setdefault(table, set()).add(loan)

    def forget_closed_tables(self) -> None:
        open_tables = (table for table in self._by_table if not table.is_closed)
        self._recent = {loan for table in open_tables for loan in self._by_table[table]}

    def keys(self) -> set[str]:
        """Those of every table that has been open since the closed ones were last forgotten."""
        return set().union(*self._recent)
