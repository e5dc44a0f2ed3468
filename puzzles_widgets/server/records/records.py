"""The records as the server sees them. Nothing here waits for the disk, unless it is awaited."""

import asyncio
import json
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from puzzles_widgets.engine.live.void import Void
from puzzles_widgets.hosting.stored_games import StoredGame, StoredRoom
from puzzles_widgets.hosting.terminal import CommandError

from .database import Database
from .entries import Entry, Lesson, without_names
from .games import Games
from .tokens import write_tokens
from .writer import FAILURES, Writer, reason_of

KEPT_SECONDS = 24 * 3600
"""How long a game or a room outlasts its last use, outside a class."""

_ABSENT_SECONDS = 6 * 3600
_NOTE_EVERY_SECONDS = 600
_STEPS_OF_A_TIDY = 5


class _NamedStart(NamedTuple):
    """Outside a class, the names that players type stay in memory."""

    start: str
    without_names: str


class Records:
    """The records in a folder. Only a class has pupils and lessons."""

    def __init__(
        self, folder: Path, *, is_for_class: bool = True, clock: Callable[[], float] = time.time
    ) -> None:
        self.folder = folder
        self.is_for_class = is_for_class
        self.on_expiry: Callable[[], None] = lambda: None
        """Outside a class, it is run on a thread each time that old games have been erased."""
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
        self.games = Games(self._writer, clock)
        self._last_lesson_id = database.last_lesson_id()
        self._erasures_asked = 1  # The last server may have left one.
        self._erasures_done = 0
        self._next_expiry = 0.0
        self._unwritten_deals: dict[tuple[str, int], int] = {}
        self._named_starts: dict[str, _NamedStart] = {}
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
            self.games.erased.pupils[device] = self._writer.number + 1
            self._write(Database.remove_pupil, device, self.games.erased.pupils[device])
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
            self.games.erased.lessons.add(lesson_id)
            self._write(Database.delete_lesson, lesson_id)
            self._erasures_asked += 1
        await self.flush()

    async def is_empty(self, lesson_id: int) -> bool:
        async for batch in self.games.batches(lesson_id, size=10):
            if any(batch):
                return False
        return all(entry.lesson != lesson_id for entry in self.games.unwritten())

    # Games

    def keep(self, game: StoredGame) -> None:
        """Write a game as it now stands. A move puts it in the latest lesson.

        A lesson's result never changes, so a game that goes on after its end needs a new id.
        """
        if not self.is_for_class:
            self.games.keep(self._without_names(game), None)
            return
        devices = tuple(device if device in self.names else "" for device in game.devices)
        if any(devices):
            game = game if devices == game.devices else game.copy(devices=devices)
            self.games.keep(game, self._lesson_for(game))

    def _lesson_for(self, game: StoredGame) -> int | None:
        is_known = self.games.knows(game.id)
        came_finished = not is_known and game.is_over and game.void is Void.OPENED
        if came_finished or "&puzzle=" in game.link:
            return None
        latest = self.lesson or self.begin_lesson("")
        if is_known:
            return latest.id
        # It may have been idle for long, and have changed now without a move.
        earlier = (each for each in reversed(self.lessons.values()) if each.began <= game.changed)
        return next(earlier, latest).id

    def drop(self, game: StoredGame) -> None:
        """Forget a game that was given up. A lesson's result stays, but its link deals anew."""
        self.games.drop(game)
        self._named_starts.pop(game.id, None)

    async def last_game(self, device: str, link: str) -> StoredGame | None:
        """A device's last game at a link, finished or not, unless it was left."""
        last = (await self.games.last_games(device, Database.last_game_at, link)).get(link)
        if last is None or last.game.is_left:
            return None
        self._take_up(last)
        return self._with_names(last.game)

    async def games_in_play(self, device: str) -> list[StoredGame]:
        """A device's games that can be gone on with, the latest first."""
        entries = (await self.games.last_games(device, Database.games_in_play)).values()
        games = (self._with_names(entry.game) for entry in entries)
        in_play = (game for game in games if not (game.is_over or game.is_left))
        return sorted(in_play, key=lambda game: -game.changed)

    async def game(self, game_id: str) -> StoredGame | None:
        entry = await self.games.entry(game_id)
        return self._with_names(entry.game) if entry else None

    def note_deal(self, device: str, seed: int) -> None:
        if device in self.names or not self.is_for_class:
            self._write(Database.note_deal, device, str(seed), self._clock())
            self._unwritten_deals[device, seed] = self._writer.number

    async def has_seen(self, device: str, seed: int) -> bool:
        is_unwritten = (device, seed) in self._unwritten_deals
        return is_unwritten or await self._read(Database.has_seen, device, str(seed))

    async def decks_in_use(self) -> set[str]:
        """The library's keys of every game's own deck, pictures and sounds."""
        return await self.games.keys_in_use()

    def _take_up(self, entry: Entry) -> None:
        self.games.remember(entry)
        self._use(entry.game)

    def _use(self, game: StoredGame) -> None:
        if not self.is_for_class:
            self._write(Database.use_game, game.id, self._clock())

    def _without_names(self, game: StoredGame) -> StoredGame:
        if '"named": true' not in game.start:
            return game
        named = self._named_starts.get(game.id)
        if not named or named.start != game.start:
            named = _NamedStart(game.start, without_names(game.start))
            self._named_starts[game.id] = named
        return game.copy(start=named.without_names)

    def _with_names(self, game: StoredGame) -> StoredGame:
        named = self._named_starts.get(game.id)
        return game.copy(start=named.start) if named else game

    # Rooms

    def keep_room(self, room: StoredRoom) -> None:
        """Its game is kept with `keep`, as any other is."""
        game_id = room.game and room.game.id
        seating = json.dumps(room.devices), json.dumps(dict(room.spaces))
        rest = room.seen, room.lesson, json.dumps(sorted(room.awaited)), room.ending
        self._write(Database.keep_room, room.code, room.link, *seating, game_id, *rest)
        if room.game:
            self._use(room.game)

    def drop_room(self, code: str) -> None:
        self._write(Database.drop_room, code)

    def rooms(self) -> list[StoredRoom]:
        """The rooms that the last server left."""
        rooms = []
        for room, entry in self._rooms:
            if entry := entry and self.games.erased.rest_of(entry):
                self._take_up(entry)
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
        if not self.is_for_class and self._clock() >= self._next_expiry:
            await self._expire_some()

    async def _commit(self) -> None:
        await self.games.commit()
        done = self._writer.committed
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
        self.games.forget_unused(since)
        self._named_starts = {k: s for k, s in self._named_starts.items() if self.games.knows(k)}
        await self._commit()  # or a game that has just been used would look idle
        with suppress(*FAILURES):
            if not self.problem and not await self._read(Database.erase_unused, since):
                self._next_expiry = self._clock() + _NOTE_EVERY_SECONDS
                await asyncio.to_thread(self.on_expiry)
