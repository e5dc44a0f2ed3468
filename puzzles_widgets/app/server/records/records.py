"""The records as the server sees them. Nothing here waits for the disk, unless it is awaited."""

import json
import time
from collections.abc import AsyncIterator, Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from ....engine.internal import Void
from ..._kept_games import KeptGame, KeptRoom
from ..._terminal import CommandError
from .database import Database, Place
from .entries import Batch, Entry, Erased, Lesson, keys_of, without_names
from .tokens import write_tokens
from .writer import FAILURES, Writer, reason_of

KEPT_SECONDS = 24 * 3600
"""How long a game or a room outlasts its last use, outside a class."""

_ABSENT_SECONDS = 6 * 3600
_NOTE_EVERY_SECONDS = 600
_MOST_REMEMBERED = 2000
_STEPS_OF_A_TIDY = 5


class Records:
    """The records in a folder. Only a class has pupils and lessons."""

    def __init__(
        self, folder: Path, *, is_for_class: bool = True, clock: Callable[[], float] = time.time
    ) -> None:
        self.folder = folder
        self.is_for_class = is_for_class
        self._clock = clock
        self._writer = Writer(folder)
        self._write = self._writer.write
        self._read = self._writer.run
        database = self._writer.database
        self.names = {device: name for device, name, _ in database.pupils()}
        """Each pupil's name, by device, in the order in which they were given."""
        self.seen = {device: seen for device, _, seen in database.pupils()}
        """When each pupil last had a page open, to within ten minutes."""
        self.lessons = {lesson.id: lesson for lesson in database.lessons()}
        self.on_change: Callable[[Entry], None] = lambda entry: None
        """It is told of every change to a game."""
        self._last_lesson_id = database.last_lesson_id()
        self._erased = database.erased()
        self._erasures_asked = 1  # The last server may have left one.
        self._erasures_done = 0
        self._next_expiry = 0.0
        self._unwritten: dict[str, tuple[int, Entry]] = {}
        """The games that the database lacks as they stand, with the number of the last change."""
        self._unwritten_deals: dict[tuple[str, str], int] = {}
        self._remembered: dict[str, tuple[float, Entry]] = {}
        """The games that were used last, and when. A move in one is written as just that move."""
        self._named_starts: dict[str, tuple[float, str]] = {}
        if not is_for_class:
            while database.erase_unused(clock() - KEPT_SECONDS):
                pass
        self._rooms = database.rooms()

    @property
    def problem(self) -> str:
        """Why some of the records are not in the database yet, if that is so."""
        return self._writer.problem

    def close(self) -> None:
        """Raises CommandError if something is lost."""
        if reason := self._writer.close():
            raise CommandError(f"The latest records could not be written, and are lost: {reason}.")

    def token(self, name: str, make: Callable[[], str]) -> str:
        """A made-up token, which is kept so that links still work after a restart."""
        tokens = self._writer.tokens
        if name not in tokens:
            tokens[name] = make()
            self._write_tokens()
        return tokens[name]

    def forget_token(self, name: str) -> None:
        if self._writer.tokens.pop(name, None):
            self._write_tokens()

    def _write_tokens(self) -> None:
        try:
            write_tokens(self.folder, self._writer.tokens)
        except OSError as error:
            raise CommandError(f"{reason_of(error)}.") from None

    # Pupils and lessons

    def name(self, device: str, name: str) -> None:
        self.names[device] = name
        self.seen[device] = self._clock()
        self._write(Database.keep_pupil, device, name, self.seen[device])

    def see(self, device: str) -> None:
        """Note that a pupil has a page open."""
        if device in self.names and self._clock() - self.seen[device] > _NOTE_EVERY_SECONDS:
            self.name(device, self.names[device])

    async def remove_pupils(self, *devices: str) -> None:
        """Erase names and their games. One that was shared stays, as the other pupil's."""
        for device in devices:
            self._remove(device)
        await self.flush()

    def _remove(self, device: str) -> None:
        if self.names.pop(device, None) is not None:
            del self.seen[device]
            self._erased.pupils[device] = self._writer.number + 1
            self._write(Database.remove_pupil, device, self._erased.pupils[device])
            self._erasures_asked += 1

    @property
    def lesson(self) -> Lesson | None:
        """The latest, which is the one that moves go into."""
        return next(reversed(self.lessons.values()), None)

    def begin_lesson(self, link: str) -> Lesson:
        self._last_lesson_id += 1
        lesson = Lesson(self._last_lesson_id, link, self._clock())
        self.lessons[lesson.id] = lesson
        self._write(Database.begin_lesson, *lesson)
        return lesson

    async def delete_lesson(self, lesson_id: int) -> None:
        """Erase a lesson's games, and any pupil long absent who is then left with no game."""
        if self.lessons.pop(lesson_id, None):
            self._erased.lessons.add(lesson_id)
            self._write(Database.delete_lesson, lesson_id)
            self._erasures_asked += 1
        await self.flush()

    async def is_empty(self, lesson_id: int) -> bool:
        async for batch in self.batches(lesson_id, size=10):
            if any(batch):
                return False
        return not any(entry.lesson == lesson_id for entry in self._all_unwritten())

    # Writing games

    def keep(self, game: KeptGame) -> None:
        """Write a game as it now stands. A move puts it in the latest lesson.

        A lesson's result never changes, so a game that goes on after its end needs a new id.
        """
        if game := self._as_written(game):
            _, known = self._remembered.get(game.id, (0, None))
            if not (known and known.game.is_over and known.lesson):
                self._keep(game, self._still_on_record(game.id))

    def _as_written(self, game: KeptGame) -> KeptGame | None:
        """A game without what may not be stored of it."""
        if not self.is_for_class:
            if '"named": true' not in game.start:
                return game
            self._named_starts[game.id] = self._clock(), game.start
            return game.copy(start=without_names(game.start))
        devices = tuple(device if device in self.names else "" for device in game.devices)
        if not any(devices):
            return None
        return game if devices == game.devices else game.copy(devices=devices)

    def _keep(self, game: KeptGame, before: Entry | None) -> None:
        added = _moves_added(before.game, game) if before else None
        has_moved = not before or added or (added is None and before.game.moves != game.moves)
        lesson = before.lesson if before and not has_moved else self._lesson_for(game)
        # A game that is undone from the first was taken back after its end.
        is_whole = before.is_whole if before else game.void is not Void.UNDONE
        is_whole = is_whole and game.void is not Void.OPENED
        entry = Entry(game, lesson, self._writer.number + 1, is_whole)
        if before and added is not None and is_whole == before.is_whole:
            comma = ", " if added and before.game.moves else ""
            ending = comma + json.dumps(added).removeprefix("[")
            facts = game.began, game.changed, game.is_over, game.void and game.void.value
            self._write(
                Database.add_moves, game.id, ending, entry.number, lesson, *facts, self._clock()
            )
        else:
            self._write(Database.keep_game, entry.as_row(), self._clock())
        self._note(entry)
        self._remember(entry)

    def _lesson_for(self, game: KeptGame) -> int | None:
        if not self.is_for_class or "&puzzle=" in game.link:
            return None
        return (self.lesson or self.begin_lesson("")).id

    def drop(self, game: KeptGame) -> None:
        """Forget a game that was given up. A lesson's result stays, but its link deals anew."""
        entry = self._still_on_record(game.id) or Entry(game, None, 0, True)
        self._write(Database.leave_game, game.id)
        self._named_starts.pop(game.id, None)
        entry = entry._replace(game=entry.game.copy(is_left=True))
        self._note(entry)
        self._remember(entry)

    def keep_outcome(self, entry: Entry, outcome: str) -> None:
        """Store what a finished game came to."""
        self._write(Database.keep_outcome, entry.game.id, outcome)
        entry = (self._still_on_record(entry.game.id) or entry)._replace(outcome=outcome)
        self._note(entry)
        if entry.game.id in self._remembered:
            self._remember(entry)

    def note_deal(self, device: str, seed: int) -> None:
        if device in self.names or not self.is_for_class:
            self._write(Database.note_deal, device, str(seed), self._clock())
            self._unwritten_deals[device, str(seed)] = self._writer.number

    def _note(self, entry: Entry) -> None:
        self._unwritten[entry.game.id] = self._writer.number, entry
        self.on_change(entry)

    def _remember(self, entry: Entry) -> None:
        self._remembered.pop(entry.game.id, None)
        self._remembered[entry.game.id] = self._clock(), entry
        if len(self._remembered) > _MOST_REMEMBERED:
            del self._remembered[next(iter(self._remembered))]

    def _still_on_record(self, game_id: str) -> Entry | None:
        used, entry = self._remembered.get(game_id, (0, None))
        if entry is None or entry.is_given_up:
            return None
        if not self.is_for_class and used < self._clock() - KEPT_SECONDS:
            return None
        return self._erased.rest_of(entry)

    # Reading games

    async def last_game(self, device: str, link: str) -> KeptGame | None:
        """A device's last game at a link, finished or not, unless it was left."""
        last = (await self._last_games(device, Database.last_game_at, link)).get(link)
        return self._taken_up(last) if last and not last.game.is_left else None

    async def games_in_play(self, device: str) -> list[KeptGame]:
        """A device's games that can be gone on with, the latest first."""
        entries = (await self._last_games(device, Database.games_in_play)).values()
        games = (self._with_names(entry.game) for entry in entries)
        in_play = (game for game in games if not (game.is_over or game.is_left))
        return sorted(in_play, key=lambda game: -game.changed)

    async def _last_games(
        self, device: str, query: Callable[..., list[Entry]], *arguments: str
    ) -> dict[str, Entry]:
        """A device's last game at each link."""
        before = self._own_unwritten(device)
        stored = await self._read(query, device, *arguments)
        latest = {e.game.id: e for e in (*stored, *before, *self._own_unwritten(device))}
        own = (e for e in self._rest_of(latest.values()) if device in e.game.devices)
        return {entry.game.link: entry for entry in sorted(own, key=lambda entry: entry.number)}

    def _own_unwritten(self, device: str) -> list[Entry]:
        return [entry for _, entry in self._unwritten.values() if device in entry.game.devices]

    async def game(self, game_id: str) -> KeptGame | None:
        entry = await self.entry(game_id)
        return self._with_names(entry.game) if entry else None

    async def entry(self, game_id: str) -> Entry | None:
        if game_id in self._unwritten:
            entry: Entry | None = self._unwritten[game_id][1]
        else:
            entry = await self._read(Database.entry, game_id)
        return self._erased.rest_of(entry) if entry and not entry.is_given_up else None

    async def batches(
        self, lesson_id: int | None, *, size: int, without_outcome: bool = False
    ) -> AsyncIterator[Batch]:
        """The games of a lesson or of all, by lesson and then by their last moves."""
        await self._writer.commit()
        unwritten = [entry for _, entry in self._unwritten.values()]
        outdated = {entry.game.id for entry in unwritten}
        place: Place | None = Place(lesson_id or 0)
        last = lesson_id or self._last_lesson_id
        while place:
            rows, place = await self._read(Database.rows_after, place, last, size, without_outcome)
            yield Batch(rows, [], outdated, self.erased())
        entries = [e for e in unwritten if e.lesson and lesson_id in (None, e.lesson)]
        if without_outcome:
            entries = [entry for entry in entries if entry.game.is_over and not entry.outcome]
        if entries:
            entries.sort(key=lambda entry: entry.game.changed)
            yield Batch("[]", entries, (), self.erased())

    def erased(self) -> Erased:
        return Erased(self._erased.lessons.copy(), self._erased.pupils.copy())

    async def has_seen(self, device: str, seed: int) -> bool:
        is_unwritten = (device, str(seed)) in self._unwritten_deals
        return is_unwritten or await self._read(Database.has_seen, device, str(seed))

    async def decks_in_use(self) -> set[str]:
        """The library's keys of every game's own deck, pictures and sounds."""
        unwritten = [keys_of(e.game.deck_id, e.game.start) for e in self._all_unwritten()]
        return set(await self._read(Database.decks_in_use)).union(*unwritten)

    def _all_unwritten(self) -> list[Entry]:
        entries = self._rest_of(entry for _, entry in self._unwritten.values())
        return [entry for entry in entries if not entry.is_given_up]

    def _rest_of(self, entries: Iterable[Entry]) -> list[Entry]:
        return [rest for entry in entries if (rest := self._erased.rest_of(entry))]

    def _taken_up(self, entry: Entry) -> KeptGame:
        self._remember(entry)
        if not self.is_for_class:
            self._write(Database.use_game, entry.game.id, self._clock())
        return self._with_names(entry.game)

    def _with_names(self, game: KeptGame) -> KeptGame:
        named = self._named_starts.get(game.id)
        return game.copy(start=named[1]) if named else game

    # Rooms

    def keep_room(self, room: KeptRoom) -> None:
        """Its game is kept with `keep`, as any other is."""
        game_id = room.game and room.game.id
        seating = json.dumps(room.devices), json.dumps(dict(room.spaces))
        rest = room.seen, room.lesson, json.dumps(sorted(room.awaited)), room.ending
        self._write(Database.keep_room, room.code, room.link, *seating, game_id, *rest)
        if game_id and not self.is_for_class:
            self._write(Database.use_game, game_id, self._clock())

    def drop_room(self, code: str) -> None:
        self._write(Database.drop_room, code)

    def rooms(self) -> list[KeptRoom]:
        """The rooms that the last server left."""
        rooms = []
        for room, entry in self._rooms:
            if entry := entry and self._erased.rest_of(entry):
                self._remember(entry)
            rooms.append(replace(room, game=entry.game if entry else None))
        return rooms

    # Upkeep

    async def flush(self) -> None:
        """Write and erase all that is waiting, if the disk allows."""
        await self._commit()
        while await self._erase_some():
            pass

    async def tidy(self) -> None:
        """Write what is waiting, and erase a little."""
        await self._commit()
        for _ in range(_STEPS_OF_A_TIDY):
            await self._erase_some()
        if not (self.is_for_class or self.problem) and self._clock() >= self._next_expiry:
            await self._expire_some()

    async def _commit(self) -> None:
        await self._writer.commit()
        done = self._writer.committed
        self._unwritten = {key: each for key, each in self._unwritten.items() if each[0] > done}
        self._unwritten_deals = {key: n for key, n in self._unwritten_deals.items() if n > done}

    async def _erase_some(self) -> bool:
        """Returns whether to go on."""
        asked = self._erasures_asked
        if asked == self._erasures_done:
            return False
        await self._commit()
        if self.problem:
            return False
        try:
            gameless = await self._read(Database.erase_some)
        except FAILURES:  # Erasing takes room too. It is tried again at each tidy.
            return False
        if gameless is None:
            self._erasures_done = asked
        for device in gameless or ():
            if self._clock() - self.seen.get(device, 0) > _ABSENT_SECONDS:
                self._remove(device)
        return True

    async def _expire_some(self) -> None:
        since = self._clock() - KEPT_SECONDS
        self._named_starts = {key: s for key, s in self._named_starts.items() if s[0] >= since}
        with suppress(*FAILURES):
            if not await self._read(Database.erase_unused, since):
                self._next_expiry = self._clock() + _NOTE_EVERY_SECONDS


def _moves_added(before: KeptGame, game: KeptGame) -> tuple[object, ...] | None:
    """The moves that a game has gained, or None if it has changed in some larger way."""

    def frame(game: KeptGame) -> tuple[object, ...]:
        return game.link, game.devices, game.start, game.deck, game.deck_id, game.is_left

    count = len(before.moves)
    if frame(before) == frame(game) and game.moves[:count] == before.moves:
        return game.moves[count:]
    return None
