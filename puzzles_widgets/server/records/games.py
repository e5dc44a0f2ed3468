"""The games on record. A read sees those that are still on their way to the database."""

import json
from collections.abc import AsyncIterator, Callable, Iterable

from puzzles_widgets.engine.live.void import Void
from puzzles_widgets.hosting.stored_games import StoredGame, moves_added

from .database import Database, Place
from .entries import Batch, Entry, keys_of
from .writer import Writer

_MOST_REMEMBERED = 2000


class Games:
    """Writes and reads games. What may be written, and in which lesson, is for Records to say."""

    def __init__(self, writer: Writer, clock: Callable[[], float]) -> None:
        self.erased = writer.database.erased()
        self.on_change: Callable[[Entry], None] = lambda entry: None
        """It is told of every game that is kept or given up."""
        self._writer = writer
        self._clock = clock
        self._unwritten: dict[str, tuple[int, Entry]] = {}
        """The games that the database lacks as they stand, with the number of the last change."""
        self._remembered: dict[str, tuple[float, Entry]] = {}
        """The games that were used last, and when. A move in one is written as just that move."""

    # Writing

    def keep(self, game: StoredGame, lesson: int | None) -> None:
        """If there has been a move, the game goes into that lesson."""
        known = self._known(game.id)
        if known and known.game.is_over and known.lesson:
            return
        before = self.erased.rest_of(known) if known and not known.is_given_up else None
        added = _moves_added(before.game, game) if before else None
        if before and (added == () or (added is None and before.game.moves == game.moves)):
            lesson = before.lesson
        # A game that is undone from the first was taken back after its end.
        was_whole = before.is_whole if before else game.void is not Void.UNDONE
        is_whole = was_whole and game.void is not Void.OPENED
        entry = Entry(game, lesson, self._writer.number + 1, is_whole)
        if before and added is not None:
            comma = ", " if added and before.game.moves else ""
            ending = comma + json.dumps(added).removeprefix("[")
            self._writer.write(Database.add_moves, game.id, ending, entry.facts(), self._clock())
        else:
            self._writer.write(Database.keep_game, entry.as_row(), self._clock())
        self._note(entry)
        self.remember(entry)
        self.on_change(entry)

    def drop(self, game: StoredGame) -> None:
        entry = self._known(game.id) or Entry(game, None, self._writer.number, True)
        entry = entry._replace(game=entry.game.copy(is_left=True))
        self._writer.write(Database.leave_game, game.id)
        self._note(entry)
        if entry.is_given_up:
            self.on_change(entry)

    def keep_outcome(self, entry: Entry, outcome: str) -> None:
        self._writer.write(Database.keep_outcome, entry.game.id, outcome)
        self._note((self._known(entry.game.id) or entry)._replace(outcome=outcome))

    def _note(self, entry: Entry) -> None:
        self._unwritten[entry.game.id] = self._writer.number, entry
        if remembered := self._remembered.get(entry.game.id):
            self._remembered[entry.game.id] = remembered[0], entry

    def _known(self, game_id: str) -> Entry | None:
        found = self._remembered.get(game_id)
        return found[1] if found else None

    def knows(self, game_id: str) -> bool:
        return game_id in self._remembered

    def remember(self, entry: Entry) -> None:
        self._remembered.pop(entry.game.id, None)
        self._remembered[entry.game.id] = self._clock(), entry
        if len(self._remembered) > _MOST_REMEMBERED:
            del self._remembered[next(iter(self._remembered))]

    def forget_unused(self, since: float) -> None:
        """Their rows are about to be erased, so a move must write them whole."""
        self._remembered = {key: each for key, each in self._remembered.items() if each[0] >= since}

    async def commit(self) -> None:
        await self._writer.commit()
        done = self._writer.committed
        self._unwritten = {key: each for key, each in self._unwritten.items() if each[0] > done}

    # Reading

    async def entry(self, game_id: str) -> Entry | None:
        if game_id in self._unwritten:
            entry: Entry | None = self._unwritten[game_id][1]
        else:
            entry = await self._writer.run(Database.entry, game_id)
        return self.erased.rest_of(entry) if entry and not entry.is_given_up else None

    async def last_games(
        self, device: str, query: Callable[..., list[Entry]], *arguments: str
    ) -> dict[str, Entry]:
        """A device's last game at each link, among the unwritten and those that a query gives."""

        def unwritten() -> list[Entry]:
            return [entry for _, entry in self._unwritten.values() if device in entry.game.devices]

        before = unwritten()
        stored = await self._writer.run(query, device, *arguments)
        latest = {entry.game.id: entry for entry in (*stored, *before, *unwritten())}
        own = (entry for entry in self._rest_of(latest.values()) if device in entry.game.devices)
        return {entry.game.link: entry for entry in sorted(own, key=lambda entry: entry.number)}

    async def batches(
        self, lesson_id: int | None, *, size: int, without_outcome: bool = False
    ) -> AsyncIterator[Batch]:
        """The games of a lesson or of all, by lesson and then by their last moves."""
        await self.commit()
        outdated = set(self._unwritten)
        entries = [e for e in self.unwritten() if e.lesson and lesson_id in (None, e.lesson)]
        place: Place | None = Place(lesson_id or 0)
        while place:
            query = Database.rows_after
            rows, place = await self._writer.run(query, place, lesson_id, size, without_outcome)
            yield Batch(rows, [], outdated, self.erased.copy())
        if without_outcome:
            entries = [entry for entry in entries if entry.game.is_over and not entry.outcome]
        entries.sort(key=lambda entry: entry.game.changed)
        for first in range(0, len(entries), size):
            yield Batch("[]", entries[first : first + size], (), self.erased.copy())

    async def keys_in_use(self) -> set[str]:
        unwritten = [keys_of(entry.game.deck_id, entry.game.start) for entry in self.unwritten()]
        return set(await self._writer.run(Database.keys_in_use)).union(*unwritten)

    def unwritten(self) -> list[Entry]:
        entries = self._rest_of(entry for _, entry in self._unwritten.values())
        return [entry for entry in entries if not entry.is_given_up]

    def _rest_of(self, entries: Iterable[Entry]) -> list[Entry]:
        return [rest for entry in entries if (rest := self.erased.rest_of(entry))]


def _moves_added(before: StoredGame, game: StoredGame) -> tuple[object, ...] | None:
    """The moves that a game has gained, or None if it has changed in some larger way."""

    def frame(game: StoredGame) -> tuple[object, ...]:
        return game.link, game.devices, game.start, game.deck, game.deck_id, game.is_left

    return moves_added(before.moves, game.moves) if frame(before) == frame(game) else None
