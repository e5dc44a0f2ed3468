"""Writing and reading games. A read also sees those that are still on their way to the database."""

import json
from collections.abc import AsyncIterator, Callable
from typing import NamedTuple

from puzzles_widgets.engine.live.void import Void
from puzzles_widgets.hosting.stored_games import StoredGame, moves_added

from .database import Database, Position
from .entries import EVERY_GAME, Batch, Entry, Scope, keys_of
from .writer import Writer

_MOST_CACHED = 2000


class _Unwritten(NamedTuple):
    entry: Entry
    number: int
    """The number of its last change."""


class _Cached(NamedTuple):
    entry: Entry
    used: float


class GameRecords:
    """Writes and reads games. What may be written, and in which lesson, is for Records to say."""

    def __init__(self, writer: Writer, clock: Callable[[], float]) -> None:
        self.erasures = writer.database.erasures()
        self.on_change: Callable[[Entry], None] = lambda entry: None
        """Called for every game that is saved or given up."""
        self._writer = writer
        self._clock = clock
        self._unwritten: dict[str, _Unwritten] = {}
        """The games whose last change has not reached the database, by id."""
        self._cache: dict[str, _Cached] = {}
        """The games that were used last, by id. A move in one is written as just that move."""

    # Writing

    def save(self, game: StoredGame, lesson: int | None, *, stays: bool = False) -> None:
        """Write a game. A new one goes into that lesson. So does a moved one, unless it stays."""
        before = self._cached(game.id)
        if before and before.game.is_over and before.lesson:  # A result never changes.
            return
        if before:
            before = None if before.is_given_up else self.erasures.apply_to(before)
        if before and (stays or before.game.moves == game.moves):
            lesson = before.lesson
        entry = Entry(game, lesson, self._writer.last_number + 1, _is_whole(game, before))
        self._write(entry, before)
        self._note(entry)
        self.cache(entry)
        self.on_change(entry)

    def _write(self, entry: Entry, before: Entry | None) -> None:
        """Write only the new moves if that will do, and otherwise the whole game."""
        game = entry.game
        added = _moves_added(before.game, game) if before else None
        if added is None:
            self._writer.write(Database.keep_game, entry.as_row(), self._clock())
            return
        ending = json.dumps(added).removeprefix("[")
        if 0 < len(added) < len(game.moves):
            ending = f", {ending}"
        values = entry.values_after_move()
        self._writer.write(Database.add_moves, game.id, ending, values, self._clock())

    def save_homework(self, game: StoredGame, lesson: int) -> None:
        """Write a finished game that was handed in."""
        entry = Entry(game, lesson, self._writer.last_number + 1, _is_whole(game, None))
        self._writer.write(Database.keep_homework, entry.as_row(), self._clock())
        self._note(entry)
        self.on_change(entry)

    def give_up(self, game: StoredGame, *, stays: bool = False) -> None:
        entry = self._cached(game.id) or Entry(game, None, self._writer.last_number, is_whole=True)
        is_given_up = not (stays or entry.game.is_over)
        entry = entry._replace(game=entry.game.copy(is_left=True), is_given_up=is_given_up)
        self._writer.write(Database.mark_left if stays else Database.leave_game, game.id)
        self._note(entry)
        if entry.is_given_up:
            self.on_change(entry)

    def save_outcome(self, entry: Entry, outcome: str) -> None:
        if not entry.game.is_over:
            self._writer.write(Database.keep_outcome_so_far, entry.game.id, entry.number, outcome)
            return
        self._writer.write(Database.keep_outcome, entry.game.id, outcome)
        latest = self._cached(entry.game.id) or entry
        self._note(latest._replace(outcome=outcome))

    def _note(self, entry: Entry) -> None:
        """Remember a game as the last change left it."""
        game_id = entry.game.id
        self._unwritten[game_id] = _Unwritten(entry, self._writer.last_number)
        if cached := self._cache.get(game_id):
            self._cache[game_id] = _Cached(entry, cached.used)

    async def commit(self) -> None:
        await self._writer.commit()
        done = self._writer.last_committed
        self._unwritten = {id: each for id, each in self._unwritten.items() if each.number > done}

    # The cache

    def cache(self, entry: Entry) -> None:
        self._cache.pop(entry.game.id, None)  # so that the least recently used comes first
        self._cache[entry.game.id] = _Cached(entry, self._clock())
        if len(self._cache) > _MOST_CACHED:
            del self._cache[next(iter(self._cache))]

    def is_cached(self, game_id: str) -> bool:
        return game_id in self._cache

    def lesson_of(self, game_id: str) -> int | None:
        """The lesson of a game that is in the cache."""
        entry = self._cached(game_id)
        return entry.lesson if entry else None

    def uncache_unused(self, since: float) -> None:
        """Forget the games whose rows are about to be erased, so that a move writes them whole."""
        self._cache = {id: each for id, each in self._cache.items() if each.used >= since}

    def _cached(self, game_id: str) -> Entry | None:
        cached = self._cache.get(game_id)
        return cached.entry if cached else None

    # Reading

    async def entry(self, game_id: str) -> Entry | None:
        """The game with an id, unless it was given up or erased."""
        if game_id in self._unwritten:
            return self.unwritten_entry(game_id)
        return self._remains_of(await self._writer.run(Database.entry, game_id))

    def unwritten_entry(self, game_id: str) -> Entry | None:
        """The same, among the games whose last change has not reached the database."""
        unwritten = self._unwritten.get(game_id)
        return self._remains_of(unwritten.entry) if unwritten else None

    def _remains_of(self, entry: Entry | None) -> Entry | None:
        if entry is None or entry.is_given_up:
            return None
        return self.erasures.apply_to(entry)

    async def last_games(
        self, device: str, query: Callable[..., list[Entry]], *arguments: str
    ) -> dict[str, Entry]:
        """A device's last game at each link, among the unwritten and those that a query gives."""
        # While the query runs, one game may be committed and another may change.
        parts = self.erasures.parts_of(device)
        before = self._unwritten_of(parts)
        stored = []
        for part in parts:
            stored += await self._writer.run(query, part, *arguments)
        after = self._unwritten_of(parts)
        latest = {entry.game.id: entry for entry in (*stored, *before, *after)}
        entries = self.erasures.apply_to_all(latest.values())
        entries.sort(key=lambda entry: entry.number)
        return {entry.game.link: entry for entry in entries if device in entry.game.devices}

    async def batches(
        self,
        lesson_id: int | None,
        *,
        size: int,
        without_outcome: bool = False,
        scope: Scope = EVERY_GAME,
    ) -> AsyncIterator[Batch]:
        """The games of a lesson or of all, by lesson and then by their last moves.

        With `without_outcome`, only the finished games that have no outcome yet.
        """
        await self.commit()
        outdated = set(self._unwritten)
        unwritten = [entry for entry in self.unwritten() if entry.lesson and scope.has(entry.game)]
        if lesson_id is not None:
            unwritten = [entry for entry in unwritten if entry.lesson == lesson_id]
        if without_outcome:
            unwritten = [entry for entry in unwritten if entry.game.is_over and not entry.outcome]
        unwritten.sort(key=lambda entry: entry.game.changed)

        position: Position | None = Position(lesson_id or 0)
        while position:
            rows, position = await self._writer.run(
                Database.rows_after, position, lesson_id, size, without_outcome, scope
            )
            yield Batch(rows, [], outdated, self.erasures.copy())
        for first in range(0, len(unwritten), size):
            yield Batch("[]", unwritten[first : first + size], (), self.erasures.copy())

    async def keys_in_use(self) -> set[str]:
        """The keys of the library's files that any game needs."""
        keys = set()
        for entry in self.unwritten():
            keys |= keys_of(entry.game.deck_id, entry.game.start)
        return keys.union(await self._writer.run(Database.keys_in_use))

    def unwritten(self) -> list[Entry]:
        """The games whose last change has not reached the database."""
        entries = self.erasures.apply_to_all(each.entry for each in self._unwritten.values())
        return [entry for entry in entries if not entry.is_given_up]

    def _unwritten_of(self, devices: list[str]) -> list[Entry]:
        wanted = set(devices)
        return [entry for entry, _ in self._unwritten.values() if wanted & {*entry.game.devices}]


def _is_whole(game: StoredGame, before: Entry | None) -> bool:
    """Whether all of a game was played here, as one game."""
    if game.void is Void.OPENED:
        return False
    if before:
        return before.is_whole
    return game.void is not Void.UNDONE  # If new and undone, it was taken back after its end.


def _moves_added(before: StoredGame, game: StoredGame) -> tuple[object, ...] | None:
    """The moves that a game has gained, or None if it has changed in some larger way."""
    if _fixed_values(before) != _fixed_values(game):
        return None
    return moves_added(before.moves, game.moves)


def _fixed_values(game: StoredGame) -> tuple[object, ...]:
    """The values that no move changes."""
    return game.link, game.devices, game.start, game.deck, game.deck_id, game.is_left
