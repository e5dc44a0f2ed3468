"""The records, as the rest of the server uses them. Only what is awaited waits for the disk."""

import asyncio
import json
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from puzzles_widgets.engine.live.void import Void
from puzzles_widgets.hosting.errors import CommandError
from puzzles_widgets.hosting.stored_games import StoredGame, StoredRoom

from .database import Database
from .entries import Entry, Lesson
from .games import GameRecords
from .pupils import PupilRecords
from .tokens import write_tokens
from .typed_names import TypedNames
from .writer import FAILURES, Writer, reason_of

EXPIRY_SECONDS = 24 * 3600
"""How long a game or a room outlasts its last use, outside a class."""

_ABSENT_SECONDS = 6 * 3600  # after which an unlisted pupil who has no game left is removed
_EXPIRE_EVERY_SECONDS = 600
_ERASING_STEPS_AT_A_TIME = 5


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
        self.pupils = PupilRecords(self._writer, clock)
        self.names = self.pupils.names
        """Each pupil's name, by id, in the order in which they came."""
        self.lessons = {lesson.id: lesson for lesson in database.lessons()}
        self.games = GameRecords(self._writer, clock)
        self._last_lesson_id = database.last_lesson_id()
        # Games are still to be erased while these differ. The last server may have left some.
        self._erasures_asked = 1
        self._erasures_done = 0
        self._next_expiry = 0.0
        self._unwritten_deals: dict[tuple[str, int], int] = {}
        """The deals that the database lacks, by device and seed, each with its change's number."""
        self._typed_names = TypedNames()
        if not is_for_class:
            while database.erase_unused(clock() - EXPIRY_SECONDS):
                pass
        self._rooms = database.rooms()

    @property
    def problem(self) -> str:
        """Why some of the records are not in the database yet, if that is so."""
        return self._writer.problem

    def close(self) -> None:
        """Write what is waiting, and close the files. Raises CommandError if something is lost."""
        if reason := self._writer.close():
            raise CommandError(f"The latest records could not be written, and are lost: {reason}.")

    def token(self, name: str, make: Callable[[], str]) -> str:
        """The token of a name. It is made once and stored, so that links outlast a restart."""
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

    def pupil_at(self, browser: str) -> str:
        """The id of the pupil who uses a browser, or "". Outside a class, the browser's own."""
        return self.pupils.by_browser.get(browser, "") if self.is_for_class else browser

    def set_name(self, device: str, name: str) -> None:
        """Rename the pupil with an id, or add one."""
        if device in self.names:
            self.pupils.rename(device, name)
        else:
            self.pupils.add(name, pupil_id=device)

    def merge_pupils(self, gone: str, kept: str) -> None:
        """Make two pupils one, with the name and the look of `kept`."""
        erasures = self.games.erasures
        erasures.merged.update(dict.fromkeys(erasures.parts_of(gone), kept))
        self.pupils.merge(gone, kept)

    async def remove_pupils(self, *devices: str) -> None:
        """Erase names and their games. One that was shared stays, as the other pupil's."""
        for device in devices:
            self._remove(device)
        await self.flush()

    def _remove(self, device: str) -> None:
        if device not in self.names:
            return
        number = self._writer.last_number + 1
        self.games.erasures.pupils[device] = number
        self.pupils.remove(device, number)
        self._erasures_asked += 1

    @property
    def lesson(self) -> Lesson | None:
        """The latest lesson, which is the one that moves go into."""
        return self.lesson_at(float("inf"))

    def lesson_at(self, when: float) -> Lesson | None:
        """The last lesson in class that had begun by some time."""
        for lesson in reversed(self.lessons.values()):
            if lesson.began <= when and not lesson.assignment:
                return lesson
        return None

    def begin_lesson(self, link: str, assignment: str = "") -> Lesson:
        self._last_lesson_id += 1
        lesson = Lesson(self._last_lesson_id, link, self._clock(), assignment)
        self.lessons[lesson.id] = lesson
        self._write(Database.begin_lesson, *lesson)
        return lesson

    async def delete_lesson(self, lesson_id: int) -> None:
        """Erase a lesson's games, and any unlisted pupil, long absent, who then has no game."""
        if self.lessons.pop(lesson_id, None):
            self.games.erasures.lessons.add(lesson_id)
            self._write(Database.delete_lesson, lesson_id)
            self._erasures_asked += 1
        await self.flush()

    async def is_empty(self, lesson_id: int) -> bool:
        """Whether a lesson has no games."""
        async for batch in self.games.batches(lesson_id, size=10):
            if any(batch):
                return False
        return all(entry.lesson != lesson_id for entry in self.games.unwritten())

    # Games

    def save_game(self, game: StoredGame, *, stays: bool = False) -> None:
        """Write a game as it now stands. A move puts it in the latest lesson, unless it `stays`.

        A lesson's result never changes, so a game that goes on after its end needs a new id.
        """
        if not self.is_for_class:
            self.games.save(self._typed_names.take_out(game), None)
            return
        game = self.games.erasures.after_merges(game)
        devices = tuple(device if device in self.names else "" for device in game.devices)
        if not any(devices):  # Its pupils have been removed.
            return
        if devices != game.devices:
            game = game.copy(devices=devices)
        self.games.save(game, self._lesson_for(game), stays=stays)

    def _lesson_for(self, game: StoredGame) -> int | None:
        """The lesson for a game that has had a move. A puzzle has none, nor has a finished file."""
        is_cached = self.games.is_cached(game.id)
        came_finished = not is_cached and game.is_over and game.void is Void.OPENED
        if came_finished or "&puzzle=" in game.link:
            return None
        latest = self.lesson or self.begin_lesson("")
        if is_cached:
            return latest.id
        # It may have been idle for long, and have changed now without a move.
        lesson = self.lesson_at(game.changed) or latest
        return lesson.id

    def give_up_game(self, game: StoredGame, *, stays: bool = False) -> None:
        """Let a game's link deal anew. It is forgotten, unless it is a result or `stays`."""
        self.games.give_up(game, stays=stays and self.is_for_class)
        self._typed_names.forget(game.id)

    async def last_game(self, device: str, link: str) -> StoredGame | None:
        """A device's last game at a link, finished or not, unless it was left."""
        by_link = await self.games.last_games(device, Database.last_game_at, link)
        last = by_link.get(link)
        if last is None or last.game.is_left:
            return None
        self._resume(last)
        return self._typed_names.put_back(last.game)

    async def games_in_play(self, device: str) -> list[StoredGame]:
        """A device's games that can be gone on with, the latest first."""
        by_link = await self.games.last_games(device, Database.games_in_play)
        games = (self._typed_names.put_back(entry.game) for entry in by_link.values())
        in_play = (game for game in games if not (game.is_over or game.is_left))
        return sorted(in_play, key=lambda game: -game.changed)

    async def game(self, game_id: str) -> StoredGame | None:
        entry = await self.games.entry(game_id)
        return self._typed_names.put_back(entry.game) if entry else None

    def note_deal(self, device: str, seed: int) -> None:
        """Note that a device has seen the hidden deal of a seed."""
        if device in self.names or not self.is_for_class:
            self._write(Database.note_deal, device, str(seed), self._clock())
            self._unwritten_deals[device, seed] = self._writer.last_number

    async def has_seen_deal(self, device: str, seed: int) -> bool:
        parts = self.games.erasures.parts_of(device)
        if any((part, seed) in self._unwritten_deals for part in parts):
            return True
        return any([await self._read(Database.has_seen_deal, part, str(seed)) for part in parts])

    async def decks_in_use(self) -> set[str]:
        """The library's keys of every game's own deck, pictures and sounds."""
        return await self.games.keys_in_use()

    def _resume(self, entry: Entry) -> None:
        """Get ready for a stored game to go on."""
        self.games.cache(entry)
        self._postpone_expiry(entry.game)

    def _postpone_expiry(self, game: StoredGame) -> None:
        if not self.is_for_class:
            self._write(Database.use_game, game.id, self._clock())

    # Rooms

    def save_room(self, room: StoredRoom) -> None:
        """Write a room. Its game is written separately, as any other is."""
        self._write(
            Database.keep_room,
            room.code,
            room.link,
            json.dumps(room.devices),
            json.dumps(dict(room.spaces)),
            room.game.id if room.game else None,
            room.seen,
            room.lesson,
            json.dumps(sorted(room.awaited)),
            room.ending,
        )
        if room.game:
            self._postpone_expiry(room.game)

    def delete_room(self, code: str) -> None:
        self._write(Database.drop_room, code)

    def rooms(self) -> list[StoredRoom]:
        """The rooms that the last server left."""
        rooms = []
        for room, stored in self._rooms:
            entry = self.games.erasures.apply_to(stored) if stored else None
            if entry:
                self._resume(entry)
            rooms.append(replace(room, game=entry.game if entry else None))
        return rooms

    # Maintenance

    async def flush(self) -> None:
        """Write and erase all that is waiting, if the disk allows."""
        await self._commit()
        while await self._erase_some():
            pass

    async def maintain(self) -> None:
        """Write what is waiting, and erase a little."""
        await self._commit()
        for _ in range(_ERASING_STEPS_AT_A_TIME):
            await self._erase_some()
        if not self.is_for_class and self._clock() >= self._next_expiry:
            await self._expire_some()

    async def _commit(self) -> None:
        await self.games.commit()
        done = self._writer.last_committed
        deals = self._unwritten_deals.items()
        self._unwritten_deals = {deal: number for deal, number in deals if number > done}

    async def _erase_some(self) -> bool:
        """Erase a few games of deleted lessons and removed pupils. Returns whether to go on."""
        asked = self._erasures_asked
        if asked == self._erasures_done:
            return False
        await self._commit()
        if self.problem:
            return False
        try:
            without_games = await self._read(Database.erase_some)
        except FAILURES:  # Erasing takes room too. It is tried again later.
            return False
        if without_games is None:
            self._erasures_done = asked
            return True
        for device in without_games:
            pupil = self.pupils.by_id.get(device)
            if pupil and not pupil.is_listed and self._clock() - pupil.seen > _ABSENT_SECONDS:
                self._remove(device)
        return True

    async def _expire_some(self) -> None:
        """Erase a few of the games and rooms that nobody has used for a day."""
        since = self._clock() - EXPIRY_SECONDS
        self.games.uncache_unused(since)
        self._typed_names.forget_unless(self.games.is_cached)
        await self._commit()  # or a game that has just been used would look idle
        if self.problem:
            return
        with suppress(*FAILURES):
            has_more = await self._read(Database.erase_unused, since)
            if not has_more:
                self._next_expiry = self._clock() + _EXPIRE_EVERY_SECONDS
                await asyncio.to_thread(self.on_expiry)
