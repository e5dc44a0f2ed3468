"""The server's end of the reports. Workers make them, so that no pupil's click waits for one."""

import asyncio
from collections.abc import AsyncIterator, Callable, Collection, Iterable, Sequence
from contextlib import suppress
from typing import Any, TypeVar

from puzzles_widgets.decks.deck import Deck
from puzzles_widgets.hosting.links import Link, LinkError, parts_of, read_link
from puzzles_widgets.hosting.served_game import Games
from puzzles_widgets.language import gettext
from puzzles_widgets.server.library import Library
from puzzles_widgets.server.records import Entry, Lesson, Records
from puzzles_widgets.server.work.turns import Turns
from puzzles_widgets.server.work.workers import Pools, WorkerFailure

from . import spreadsheet
from .live_page import Briefing
from .worker import NotOpen, Reports, Wanted, ask, open_reports

T = TypeVar("T")

_ROWS_AT_A_TIME = 1000
_GAMES_AT_A_TIME = 20
_CHARACTERS_AT_A_TIME = 500_000
_MOST_NEWS = 5000


class Reporter:
    """Reports on a class's records. Its methods raise WorkerFailure if a worker keeps dying."""

    def __init__(self, records: Records, games: Games, pools: Pools, library: Library) -> None:
        self._records = records
        self._games = games
        self._pools = pools
        self._library = library
        self._opened_with: object = None
        """What the boards' worker was opened with, if it is up to date but for the news."""
        self._news: dict[str, Entry] = {}
        self._reporting = asyncio.Lock()
        self._working_out = asyncio.Lock()
        self._lacking_outcomes: set[int | None] = {None}
        """The lessons in which a game has ended. None stands for them all."""
        self._unreadable: set[str] = set()
        self._background: asyncio.Task[None] | None = None
        records.games.on_change = self._note

    async def tidy(self) -> None:
        """Begin to work out what the finished games came to. It does not wait for that."""
        if self._lacking_outcomes and (self._background is None or self._background.done()):
            self._background = asyncio.create_task(self._work_out_quietly())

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
        lists_pupils: bool = False,
    ) -> bytes:
        """The lists of the teacher's page in JSON, with the parts that are new since `stamp`."""
        records = self._records
        now = Briefing(
            lessons=list(records.lessons.values()),
            names=records.names.copy(),
            here=set(here) if lesson == records.lesson else set(),
            problem=records.problem,
            is_projected=is_projected,
            boards=boards,
            seen=records.seen.copy() if lists_pupils else {},
            stamp=stamp,
        )
        return await self._report(Reports.live, lesson, now)

    async def results_csv(self, lesson: Lesson | None) -> list[bytes]:
        """The results of a lesson or of all, in pieces."""
        lesson_id = lesson.id if lesson else None
        await self.work_out(lesson_id)
        known = self._records.names.copy(), self._unreadable.copy()
        pieces = [spreadsheet.heading()]
        async for batch in self._records.games.batches(lesson_id, size=_ROWS_AT_A_TIME):
            pieces.append(await self._pools.files.call(spreadsheet.rows_of, batch, *known))
        return pieces

    async def missed(self, lesson: Lesson) -> str:
        """Shelve the most missed pairs as a deck, and return the lesson's link with it, or ""."""
        missed: list[tuple[str, Any]] = await self._report(Reports.missed_pairs, lesson)
        if not missed:
            return ""
        deck = Deck([pair for _, pair in missed], name=gettext("Missed pairs"))
        turns = Turns(self._pools, on_failure=print)
        return await turns.run(lambda: self._link_with(deck, missed[0][0], lesson))

    def _link_with(self, deck: Deck, game: str, lesson: Lesson) -> str:
        options = parts_of(lesson.link)
        if options.pop("game", "") != game:
            options = {}
        options.pop("pairs", None)  # Then all of so small a deck is dealt.
        options["deck"] = self._library.shelf.add(deck, self._games[game].choices()["deck"])
        if "seed" in options:  # or the cards would lie as they did
            options["seed"] = str(int(options["seed"]) + 1)
        try:
            link = read_link(Link(game, options).query, self._games)
        except LinkError:  # None of these cards has a recording.
            options.pop("spoken_only", None)
            link = read_link(Link(game, options).query, self._games)
        assert link
        return link.query

    # Outcomes

    async def work_out(self, lesson_id: int | None = None) -> None:
        """Store what each finished game came to, in a lesson or in all, where that is not known."""
        records = self._records
        async for batch in records.games.batches(
            lesson_id, size=_GAMES_AT_A_TIME, without_outcome=True
        ):
            game_ids = [entry.game.id for entry in batch if entry.game.id not in self._unreadable]
            async with self._working_out:
                async for entries in self._whole(game_ids):
                    await self._store_outcomes([entry for entry in entries if not entry.outcome])

    async def _work_out_quietly(self) -> None:
        with suppress(WorkerFailure):  # The next game to end, or the CSV, tries again.
            await self.work_out(self._lacking_outcomes.pop())

    async def _store_outcomes(self, entries: Sequence[Entry]) -> None:
        lessons = self._records.lessons
        entries = [entry for entry in entries if entry.lesson in lessons]
        links = {entry.lesson: lessons[entry.lesson].link for entry in entries if entry.lesson}
        async with self._reporting:
            outcomes = await self._ask(Reports.outcomes, entries, links)
        for entry, outcome in zip(entries, outcomes, strict=True):
            if outcome:
                self._records.games.keep_outcome(entry, outcome)
            else:
                self._unreadable.add(entry.game.id)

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

    # The boards' worker

    def _note(self, entry: Entry) -> None:
        if entry.game.is_over and entry.lesson:
            self._lacking_outcomes.add(entry.lesson)
        self._news[entry.game.id] = entry
        if len(self._news) > _MOST_NEWS:  # Nobody is looking.
            self._news = {}
            self._opened_with = None

    async def _report(self, report: Callable[..., T | Wanted], lesson: Any, *arguments: Any) -> T:
        async with self._reporting:
            try:
                await self._send_news()
                while isinstance(answer := await self._ask(report, lesson, *arguments), Wanted):
                    await self._send(answer, lesson)
                    await self._send_news()
            except BaseException:  # It may have part of a lesson.
                self._opened_with = None
                raise
            return answer

    async def _send_news(self) -> None:
        erased = self._records.games.erased
        news = [rest for entry in self._news.values() if (rest := erased.rest_of(entry))]
        self._news = {}
        for first in range(0, len(news), _ROWS_AT_A_TIME):
            await self._ask(Reports.take, news[first : first + _ROWS_AT_A_TIME])

    async def _send(self, wanted: Wanted, lesson: Lesson) -> None:
        if wanted.games is None:
            await self._ask(Reports.begin_lesson, lesson.id)
            async for batch in self._records.games.batches(lesson.id, size=_ROWS_AT_A_TIME):
                await self._ask(Reports.take, batch)
            return
        gone = set(wanted.games)
        async for entries in self._whole(wanted.games):
            gone -= {entry.game.id for entry in entries}
            await self._ask(Reports.take, entries)
        await self._ask(Reports.forget, gone)

    async def _ask(self, method: Callable[..., T], *arguments: Any) -> T:
        """Call a method of Reports. The worker starts afresh after any erasure or new deck."""
        boards = self._pools.boards
        facts = self._records.games.erased.copy(), list(self._library.shelf)
        if facts == self._opened_with:
            with suppress(NotOpen):
                return await boards.call(ask, method, *arguments)
        self._opened_with = facts
        await boards.call(open_reports, dict(self._games), self._library)
        return await boards.call(ask, method, *arguments)
