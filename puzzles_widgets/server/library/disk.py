"""The library's folder as the server's process knows it: its locks, its size, and what is used."""

from collections.abc import Iterable
from pathlib import Path
from weakref import WeakKeyDictionary

from puzzles_widgets.engine.scheduling.workers import current_remote
from puzzles_widgets.server.work.tasks import TaskQueue

from .files import LibraryFiles
from .locks import Locks


class Disk:
    """A folder's files, and which of them the tables are using.

    A file that a table has been given is not erased until that table closes. What is in memory is
    no guide to that, as the garbage collector may leave a closed game for hours.
    """

    def __init__(self, folder: Path) -> None:
        self.files = LibraryFiles(folder)
        self.locks = Locks()
        """Held while a file is read or written, so that it is done once and not erased midway."""
        self.bytes_used = 0
        """Until the next erasure, a file that is written twice may count twice."""
        self._by_table: WeakKeyDictionary[TaskQueue, set[frozenset[str]]] = WeakKeyDictionary()
        self._in_use: set[frozenset[str]] = set()

    def mark_in_use(self, keys: Iterable[str]) -> None:
        """Note that the table whose task is running has these files."""
        table = current_remote()
        if isinstance(table, TaskQueue):
            marked = frozenset(keys)
            self._in_use.add(marked)
            self._by_table.setdefault(table, set()).add(marked)

    def forget_closed_tables(self) -> None:
        self._in_use = set()
        for table, marked in self._by_table.items():
            if not table.is_closed:
                self._in_use |= marked

    def keys_in_use(self) -> set[str]:
        """The keys of every table that has been open since the closed ones were forgotten."""
        return set().union(*self._in_use)
