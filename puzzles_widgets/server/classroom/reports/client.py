"""The server's end of the reports: it sends the workers the games, and asks for each report."""

import asyncio
from collections.abc import AsyncIterator, Callable, Collection, Iterable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar

from puzzles_widgets.decks.deck import Deck
from puzzles_widgets.hosting.served_game import Games
from puzzles_widgets.language import gettext
from puzzles_widgets.server.classroom.next_deck import store_next_deck
from puzzles_widgets.server.library import Library
from puzzles_widgets.server.log import log_error
from puzzles_widgets.server.records import Entry, Lesson, Records
from puzzles_widgets.server.work.tasks import TaskQueue
from puzzles_widgets.server.work.workers import Pools, WorkerFailure

from . import spreadsheet
from .live_page import PageRequest
from .worker import Lacking, NotStarted, ReportWorker, call_worker, start_worker

T = TypeVar("T")

_ROWS_AT_A_TIME = 1000
_GAMES_AT_A_TIME = 20
_CHARACTERS_AT_A_TIME = 500_000
_MOST_CHANGES = 5000


class ReportClient:
    """Reports on a class's records. Its methods raise WorkerFailure if a worker keeps dying."""

    def __init__(self, records: Records, games: Games, pools: Pools, library: Library) -> None:
        self._records = records
        self._games = games
        self.pools = pools
        self._library = library
        self._started_with: object = None
        """The erasures and decks that the worker was started with. None makes it start afresh."""
        self._changed: dict[str, Entry] = {}
        """The games that have changed since the worker was last told, by id."""
        self._reporting = asyncio.Lock()
        self._computing = asyncio.Lock()
        self._lacking_outcomes: set[int | None] = {None}
        """The lessons in which a game has ended. None stands for them all."""
        self._unreadable: set[str] = set()
        """The ids of the games that today's rules cannot play through."""
        self._background: asyncio.Task[None] | None = None
        records.games.on_change = self._on_change

    def compute_outcomes_soon(self) -> None:
        """Begin to work out the outcomes of the games that have ended, unless that is under way."""
        is_running = self._background is not None and not self._background.done()
        if self._lacking_outcomes and not is_running:
            self._background = asyncio.create_task(self._compute_in_background())

    def close(self) -> None:
        if self._background:
            self._background.cancel()

    async def live(
        self,
        lesson: Lesson | None,
        here: Collection[str],
        *,
        stamp: str = "",
        is_projected: bool = False,
        boards: slice = slice(None),
    ) -> bytes:
        """The lists of the teacher's page in JSON, with the parts that are new since `stamp`."""
        records = self._records
        request = PageRequest(
            lessons=list(records.lessons.values()),
            current=records.lesson,
            names=records.names.copy(),
            here=set(here) if lesson == records.lesson else set(),
            problem=records.problem,
            is_projected=is_projected,
            boards=boards,
            stamp=stamp,
        )
        return await self._report(ReportWorker.live, lesson, request)

    async def results_csv(self, lesson: Lesson | None) -> list[bytes]:
        """The results of a lesson or of all, in pieces."""
        lesson_id = lesson.id if lesson else None
        await self.compute_outcomes(lesson_id)
        names = self._records.names.copy()
        unreadable = self._unreadable.copy()
        pieces = [spreadsheet.heading()]
        async for batch in self._records.games.batches(lesson_id, size=_ROWS_AT_A_TIME):
            piece = await self.pools.files.call(spreadsheet.rows_of, batch, names, unreadable)
            pieces.append(piece)
        return pieces

    async def missed(self, lesson: Lesson) -> str:
        """Store the most missed pairs as a deck, and return the lesson's link with it, or ""."""
        missed: list[tuple[str, Any]] = await self._report(ReportWorker.missed_pairs, lesson)
        if not missed:
            return ""
        deck = Deck([pair for _, pair in missed], name=gettext("Missed pairs"))
        game, _ = missed[0]
        store = partial(store_next_deck, self._library, self._games[game], lesson.link, deck, {})
        return await TaskQueue(self.pools, log_error).run(store)

    # Outcomes

    async def compute_outcomes(self, lesson_id: int | None = None) -> None:
        """Store what each finished game came to, in a lesson or in all, where that is not known."""
        games = self._records.games
        async for batch in games.batches(lesson_id, size=_GAMES_AT_A_TIME, without_outcome=True):
            await self.with_outcomes([entry.game.id for entry in batch])

    async def with_outcomes(self, game_ids: Iterable[str]) -> list[Entry]:
        """Those of some games that can be read, with their outcomes, which are also stored."""
        readable = [game_id for game_id in game_ids if game_id not in self._unreadable]
        found = []
        async with self._computing:
            async for entries in self._whole(readable):
                found += [entry for entry in entries if entry.outcome]
                lacking = [entry for entry in entries if not entry.outcome]
                found += await self._store_outcomes(lacking)
        return found

    async def _compute_in_background(self) -> None:
        with suppress(WorkerFailure):  # The next game to end, or the CSV, tries again.
            await self.compute_outcomes(self._lacking_outcomes.pop())

    async def _store_outcomes(self, entries: Sequence[Entry]) -> list[Entry]:
        lessons = self._records.lessons
        entries = [entry for entry in entries if entry.lesson in lessons]
        links = {entry.lesson: lessons[entry.lesson].link for entry in entries if entry.lesson}
        async with self._reporting:
            outcomes = await self._call(ReportWorker.outcomes, entries, links)
        stored = []
        for entry, outcome in zip(entries, outcomes, strict=True):
            if outcome:
                self._records.games.save_outcome(entry, outcome)
                stored.append(entry._replace(outcome=outcome))
            else:
                self._unreadable.add(entry.game.id)
        return stored

    async def _whole(self, game_ids: Iterable[str]) -> AsyncIterator[list[Entry]]:
        """The games with their starts and moves, a few at a time. An old start may hold photos."""
        entries: list[Entry] = []
        for game_id in game_ids:
            if entry := await self._records.games.entry(game_id):
                entries.append(entry)
            size = sum(len(each.game.start) for each in entries)
            if len(entries) == _GAMES_AT_A_TIME or size > _CHARACTERS_AT_A_TIME:
                yield entries
                entries = []
        if entries:
            yield entries

    # The reports' worker

    def _on_change(self, entry: Entry) -> None:
        if entry.game.is_over and entry.lesson:
            self._lacking_outcomes.add(entry.lesson)
        self._changed[entry.game.id] = entry
        if len(self._changed) > _MOST_CHANGES:  # Nobody is looking.
            self._changed = {}
            self._started_with = None

    async def _report(self, report: Callable[..., T | Lacking], lesson: Any, *arguments: Any) -> T:
        """Ask the worker for a report, and send it whatever it lacks until it can answer."""
        async with self._reporting:
            try:
                while True:
                    await self._send_changes()
                    answer = await self._call(report, lesson, *arguments)
                    if not isinstance(answer, Lacking):
                        return answer
                    if answer.game_ids is None:
                        await self._send_lesson(lesson)
                    else:
                        await self._send_games(answer.game_ids)
            except BaseException:  # It may have part of a lesson.
                self._started_with = None
                raise

    async def _send_changes(self) -> None:
        changed = self._records.games.erasures.apply_to_all(self._changed.values())
        self._changed = {}
        for first in range(0, len(changed), _ROWS_AT_A_TIME):
            await self._call(ReportWorker.update_games, changed[first : first + _ROWS_AT_A_TIME])

    async def _send_lesson(self, lesson: Lesson) -> None:
        await self._call(ReportWorker.hold_lesson, lesson.id)
        async for batch in self._records.games.batches(lesson.id, size=_ROWS_AT_A_TIME):
            await self._call(ReportWorker.update_games, batch)

    async def _send_games(self, game_ids: Sequence[str]) -> None:
        """Send some games whole, and have the worker forget any that have gone."""
        gone = set(game_ids)
        async for entries in self._whole(game_ids):
            gone -= {entry.game.id for entry in entries}
            await self._call(ReportWorker.update_games, entries)
        await self._call(ReportWorker.forget_games, gone)

    async def _call(self, method: Callable[..., T], *arguments: Any) -> T:
        """Call a method of the ReportWorker. It starts afresh after any erasure or new deck."""
        pool = self.pools.reports
        state = self._records.games.erasures.copy(), list(self._library.teacher_decks)
        if state == self._started_with:
            with suppress(NotStarted):
                return await pool.call(call_worker, method, *arguments)
        self._started_with = state
        await pool.call(start_worker, dict(self._games), self._library)
        return await pool.call(call_worker, method, *arguments)
