"""Takes each change into the journal at once, and into the database a little later."""

import asyncio
import sqlite3
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from typing import Concatenate, ParamSpec, TypeVar

from puzzles_widgets.server.log import log

from .database import Database
from .journal import Change, Journal
from .tokens import tokens_in, write_tokens

P = ParamSpec("P")
T = TypeVar("T")

FAILURES = (OSError, sqlite3.Error)


class Writer:
    """A folder's database and journal, and the one thread that waits for the disk."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._open()
        self.tokens = tokens_in(folder)
        self.last_number = self.database.last_number()
        """The number of the last change."""
        self.last_committed = self.last_number
        """The number of the last change that the database has."""
        self.problem = ""
        """Why changes do not reach the database, if they do not."""
        self._waiting: list[Change] = []
        self._last_unjournalled = 0
        """The number of the last change that the journal does not have."""
        self._last_emptied = self.last_number
        """The number of the last change that has left the journal for the database."""
        self._thread = ThreadPoolExecutor(1, "records")
        self._committing = asyncio.Lock()

    def _open(self) -> None:
        """Open the files, and take in what the last server left in the journal."""
        with ExitStack() as opened:
            database = Database(self._folder)
            opened.callback(database.close)
            journal = Journal(self._folder)
            opened.callback(journal.close)
            database.commit(journal.changes_after(database.last_number()))
            journal.empty()
            opened.pop_all()
        self.database = database
        self._journal = journal

    def write(
        self, method: Callable[Concatenate[Database, P], None], *arguments: P.args, **_: P.kwargs
    ) -> None:
        """Record a change: a call of a method of Database, with values that JSON can hold."""
        self.last_number += 1
        change = Change(self.last_number, method.__name__, arguments)
        self._waiting.append(change)
        if not self._journal.append(change):
            self._last_unjournalled = self.last_number

    async def run(
        self, method: Callable[Concatenate[Database, P], T], *arguments: P.args, **named: P.kwargs
    ) -> T:
        """Call a method of Database on the thread. It does not see the changes that are waiting."""
        return await self._on_thread(lambda: method(self.database, *arguments, **named))

    async def commit(self) -> None:
        """Bring the database up to date, or else say why not."""
        await asyncio.shield(self._commit())

    async def _commit(self) -> None:
        async with self._committing:
            try:
                if await self._on_thread(lambda: self.database.is_deleted):
                    await self._on_thread(self._restore)
                await self._commit_waiting()
            except FAILURES as error:
                self._report(error)
            else:
                if self.problem:
                    log("The records are being written again, with nothing lost.")
                self.problem = ""

    async def _commit_waiting(self) -> None:
        if self._last_emptied == self.last_number:
            return
        changes = self._waiting.copy()
        number = self.last_number
        self._journal.switch()
        await self._on_thread(lambda: self.database.commit(changes))
        del self._waiting[: len(changes)]
        self.last_committed = number
        await self._on_thread(self._journal.empty_idle_file)
        if not self.problem:  # After a failure, both files have lines.
            self._last_emptied = number

    def _restore(self) -> None:
        """Make the files again, after somebody has deleted them."""
        database = self.database
        journal = self._journal
        database.copy_to_path()
        write_tokens(self._folder, self.tokens)
        self._open()
        self._last_unjournalled = self.last_number
        database.close()
        journal.close()
        log(f"The records in {self._folder} were deleted while in use, and have been put back.")

    def _report(self, error: Exception) -> None:
        if not self.problem:
            log(f"The records cannot be written: {reason_of(error)}. Play goes on.")
        self.problem = reason_of(error)

    def close(self) -> str:
        """Write what is waiting. Returns why some of it is lost, or "" if none is."""
        self._thread.shutdown()
        has_files = False
        try:
            if self.database.is_deleted:
                self._restore()
            has_files = True
            last = self.database.last_number()
            self.database.commit([change for change in self._waiting if change.number > last])
            self._journal.empty()
        except FAILURES as error:
            if not has_files or self._last_unjournalled > self.last_committed:
                return reason_of(error)
        finally:
            self._journal.close()
            self.database.close()
        return ""

    async def _on_thread(self, work: Callable[[], T]) -> T:
        return await asyncio.wrap_future(self._thread.submit(work))


def reason_of(error: Exception) -> str:
    return str(getattr(error, "strerror", None) or error).rstrip(".")
