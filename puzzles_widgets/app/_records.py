"""A class's records: one SQLite file, described in docs/teacher.md.

A change is committed before it is shown. What cannot be written waits, and play goes on.
"""

import json
import os
import sqlite3
import sys
import time
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from ._kept_games import KeptGame, new_id
from ._rooms import Room
from ._terminal import CommandError

FILE_NAME = "records.sqlite"
VERSION = 1
_LOCK_NAME = "records.lock"
_APPLICATION_ID = int.from_bytes(b"PzWg", "big")
_SCHEMA = """
CREATE TABLE tokens (name TEXT PRIMARY KEY, token TEXT NOT NULL);
CREATE TABLE pupils (device TEXT PRIMARY KEY, name TEXT NOT NULL);
CREATE TABLE lessons (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    link TEXT NOT NULL,
    began REAL NOT NULL
);
CREATE TABLE games (
    id TEXT PRIMARY KEY,
    lesson INTEGER NOT NULL REFERENCES lessons ON DELETE CASCADE,
    link TEXT NOT NULL,
    moves TEXT NOT NULL,
    began REAL,
    changed REAL NOT NULL,
    is_over INTEGER NOT NULL,
    is_whole INTEGER NOT NULL,
    is_left INTEGER NOT NULL
);
CREATE INDEX games_by_lesson ON games (lesson);
-- Apart from its game, as it may hold photos, and a move rewrites the game's row.
CREATE TABLE starts (game TEXT PRIMARY KEY REFERENCES games ON DELETE CASCADE, start TEXT NOT NULL);
CREATE TABLE seats (
    game TEXT NOT NULL REFERENCES games ON DELETE CASCADE,
    look INTEGER NOT NULL,
    device TEXT NOT NULL,
    PRIMARY KEY (game, look)
);
CREATE INDEX seats_by_device ON seats (device);
CREATE TABLE rooms (
    code TEXT PRIMARY KEY,
    link TEXT NOT NULL,
    devices TEXT NOT NULL,
    spaces TEXT NOT NULL,
    game TEXT,
    seen REAL NOT NULL
);
"""
_FACTS = ("link", "moves", "began", "changed", "is_over", "is_whole", "is_left")


class Lesson(NamedTuple):
    """A stretch of play. Its link is the game that the teacher set, or empty."""

    id: int
    link: str
    began: float


class Unwritten(NamedTuple):
    """A game that is not on disk as it stands."""

    game: KeptGame
    lesson: int | None
    """The lesson of its last move, or None if the file has that move."""
    has_new_start: bool


class Records:
    """The records in a folder. `problem` says why some are not on disk yet."""

    def __init__(self, folder: Path) -> None:
        self.path = folder.expanduser().resolve() / FILE_NAME
        self.problem = ""
        self.unwritten: dict[str, Unwritten] = {}
        self._waiting: dict[Hashable, Callable[[], object]] = {}
        self._changed: dict[str, float] = {}
        self._has_traces = True  # of what has been deleted, in SQLite's log
        self.db = db = _connect(self.path)
        try:
            _prepare(db)
        except sqlite3.Error:
            db.close()
            raise
        self.names: dict[str, str] = dict(db.execute("SELECT * FROM pupils ORDER BY rowid"))
        """Each pupil's name, by device, in the order in which they were given."""
        lessons = db.execute("SELECT * FROM lessons ORDER BY id")
        self.lessons = {row[0]: Lesson(*row) for row in lessons}
        self._last_lesson_id: int = self._one("SELECT max(seq) FROM sqlite_sequence")[0] or 0

    def write(self, key: Hashable, change: Callable[[], object]) -> None:
        """Make a change to the file, in place of any with that key that is still waiting."""
        self._waiting.pop(key, None)
        self._waiting[key] = change
        if not self.problem:
            self.flush()

    def flush(self) -> None:
        """Write all that is waiting."""
        try:
            with self.db:
                for change in self._waiting.values():
                    change()
            self._waiting, self.unwritten = {}, {}
            if self._has_traces:  # It stays so while a reader is in the way.
                [self._has_traces, *_] = self._one("PRAGMA wal_checkpoint(TRUNCATE)")
        except sqlite3.Error as error:
            if not self.problem:
                print(f"The records cannot be written: {error}. Play goes on.", file=sys.stderr)
            self.problem = str(error)
        else:
            if self.problem:
                print("The records are being written again, with nothing lost.", file=sys.stderr)
            self.problem = ""

    def close(self) -> None:
        self.flush()
        if self._waiting:
            print("The latest records could not be written, and are lost.", file=sys.stderr)
        self.db.close()

    def token(self, name: str, make: Callable[[], str]) -> str:
        """A made-up token, which is kept so that links still work after a restart."""
        if row := self._one("SELECT token FROM tokens WHERE name = ?", name):
            return str(row[0])
        token = make()
        self._run(("token", name), "INSERT INTO tokens VALUES (?, ?)", name, token)
        return token

    def forget_token(self, name: str) -> None:
        self._run(("token", name), "DELETE FROM tokens WHERE name = ?", name)

    def _one(self, query: str, *values: object) -> Sequence[Any]:
        return self.db.execute(query, values).fetchone() or ()

    def _run(self, key: Hashable, statement: str, *values: object) -> None:
        self.write(key, lambda: self.db.execute(statement, values))

    # Pupils and lessons

    def name(self, device: str, name: str) -> None:
        self.names[device] = name
        upsert = "INSERT INTO pupils VALUES (?, ?) ON CONFLICT (device) DO UPDATE SET name = ?"
        self._run(("name", device), upsert, device, name, name)

    def remove_pupils(self, *devices: str) -> None:
        """Erase names and their games. One that was shared stays, as the other pupil's."""

        def erase() -> None:
            for device in devices:
                self.db.execute("DELETE FROM pupils WHERE device = ?", [device])
                self.db.execute("UPDATE seats SET device = '' WHERE device = ?", [device])
            self.db.execute(
                "DELETE FROM games WHERE id NOT IN (SELECT game FROM seats WHERE device != '')"
            )
            self._has_traces = True

        for device in devices:
            self.names.pop(device, None)
        self.write(("remove", devices), erase)

    @property
    def lesson(self) -> Lesson | None:
        """The latest, which is the one that moves go into."""
        return next(reversed(self.lessons.values()), None)

    def begin_lesson(self, link: str) -> Lesson:
        self._last_lesson_id += 1
        lesson = Lesson(self._last_lesson_id, link, time.time())
        self.lessons[lesson.id] = lesson
        self._run(("lesson", lesson.id), "INSERT INTO lessons VALUES (?, ?, ?)", *lesson)
        return lesson

    def delete_lesson(self, lesson_id: int) -> None:
        def erase() -> None:
            self.db.execute("DELETE FROM lessons WHERE id = ?", [lesson_id])
            self._has_traces = True

        del self.lessons[lesson_id]
        for game_id in self.seats_in(lesson_id):
            self.unwritten.pop(game_id, None)
        self.write(("lesson", lesson_id), erase)

    def seats_in(self, lesson_id: int) -> dict[str, list[str]]:
        """The devices at each of a lesson's games."""
        seats: dict[str, list[str]] = {}
        query = "SELECT game, device FROM games JOIN seats ON game = id WHERE lesson = ?"
        for game_id, device in self.db.execute(query, [lesson_id]):
            seats.setdefault(game_id, []).append(device)
        for game, lesson, _ in self.unwritten.values():
            if lesson == lesson_id:
                seats[game.id] = [*game.devices]
            elif lesson:
                seats.pop(game.id, None)
        return seats

    # Games

    def keep(self, game: KeptGame, before: KeptGame | None) -> KeptGame:
        """Write a game, and return it as written. A move puts it in the latest lesson."""
        if before is None and game.is_over and not game.is_whole:
            return game  # It was finished when it came, as a file or in a tab's storage.
        if before and self._changed.get(game.id, before.changed) != before.changed:
            # Two tabs took up one game, and the other has moved since. It may have shown cards.
            is_whole = game.is_whole and before.began is None
            game, before = game.copy(id=new_id(), is_whole=is_whole), None
        if self.names.keys().isdisjoint(game.devices):
            return game
        _, lesson, has_new_start = self.unwritten.get(game.id, (game, None, False))
        if before is None or before.moves != game.moves:
            lesson = (self.lesson or self.begin_lesson("")).id
        has_new_start |= not before or (before.start, before.devices) != (game.start, game.devices)
        self._changed[game.id] = game.changed
        self.unwritten[game.id] = Unwritten(game, lesson, has_new_start)
        self.write(("game", game.id), lambda: self._write_game(game.id))
        return game

    def drop(self, game: KeptGame) -> None:
        """Forget a game that was given up. A finished one stays, but its link deals anew."""
        if self._changed.get(game.id, game.changed) != game.changed:
            return
        if game.is_over:
            self.keep(game.copy(is_left=True), game)
        else:
            self.unwritten[game.id] = Unwritten(game.copy(is_left=True), None, False)
            self._changed[game.id] = 0
            self._run(("game", game.id), "DELETE FROM games WHERE id = ?", game.id)

    def last_game(self, device: str, link: str) -> KeptGame | None:
        """What a pupil goes on with at a link: the last game, unless it ended in another lesson."""
        found = self._one(
            """SELECT id FROM games JOIN seats ON game = id
            WHERE device = ? AND link = ? ORDER BY changed DESC LIMIT 1""",
            device,
            link,
        )
        games = [*(each.game for each in self.unwritten.values()), *map(self.game, found)]
        own = (game for game in games if game and game.link == link and device in game.devices)
        last = max(own, key=lambda game: game.changed, default=None)
        if last is None or last.is_left:
            return None
        if last.is_over and not (self.lesson and last.id in self.seats_in(self.lesson.id)):
            return None
        return last

    def game(self, game_id: str) -> KeptGame | None:
        unwritten = self.unwritten.get(game_id)
        return unwritten.game if unwritten else read_game(self.db, game_id)

    def _write_game(self, game_id: str) -> None:
        if game_id not in self.unwritten:  # Its lesson has been deleted.
            return
        (game, lesson, has_new_start), run = self.unwritten[game_id], self.db.execute
        facts = [json.dumps(game.moves) if n == "moves" else getattr(game, n) for n in _FACTS]
        columns = ", ".join(f"{name} = ?" for name in _FACTS)
        update = f"UPDATE games SET lesson = coalesce(?, lesson), {columns} WHERE id = ?"
        if not run(update, [lesson, *facts, game.id]).rowcount:
            if lesson is None:
                return
            run(f"INSERT INTO games VALUES (?, ?{', ?' * len(facts)})", [game.id, lesson, *facts])
        elif not has_new_start:
            return
        run("REPLACE INTO starts VALUES (?, ?)", [game.id, game.start])
        for look, device in enumerate(game.devices):
            run("REPLACE INTO seats VALUES (?, ?, ?)", [game.id, look, device])

    # Rooms

    def keep_room(self, room: Room) -> None:
        lists = json.dumps(room.devices), json.dumps(room.spaces)
        row = room.code, room.link, *lists, room.game and room.game.id, room.seen
        self._run(("room", room.code), "REPLACE INTO rooms VALUES (?, ?, ?, ?, ?, ?)", *row)

    def drop_room(self, room: Room) -> None:
        self._run(("room", room.code), "DELETE FROM rooms WHERE code = ?", room.code)

    def rooms(self) -> Iterator[Room]:
        for code, link, devices, spaces, game, seen in [*self.db.execute("SELECT * FROM rooms")]:
            yield Room(code, link, json.loads(devices), seen, json.loads(spaces), self.game(game))


def read_game(db: sqlite3.Connection, game_id: str) -> KeptGame | None:
    """A game as the file has it. A removed pupil's device is empty."""
    query = f"SELECT start, {', '.join(_FACTS)} FROM games JOIN starts ON game = id WHERE id = ?"
    if (row := db.execute(query, [game_id]).fetchone()) is None:
        return None
    start, link, moves, began, changed, *flags = row
    is_over, is_whole, is_left = map(bool, flags)
    seats = db.execute("SELECT device FROM seats WHERE game = ? ORDER BY look", [game_id])
    devices, moves = tuple(device for (device,) in seats), tuple(json.loads(moves))
    return KeptGame(
        link, devices, start, moves, began, changed, is_over, is_whole, is_left, game_id
    )


@contextmanager
def records_in(folder: Path) -> Iterator[Records]:
    """A folder's records, for this server alone. Raises CommandError if they cannot be had."""
    with ExitStack() as opened:
        try:
            _lock(opened.enter_context(closing(_connect(folder.expanduser() / _LOCK_NAME))))
            records = opened.enter_context(closing(Records(folder)))
        except (OSError, sqlite3.Error) as error:
            reason = getattr(error, "strerror", None) or error
            raise CommandError(f"Cannot keep records in {folder}: {reason}.") from None
        yield records


def _connect(path: Path) -> sqlite3.Connection:
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    if not path.exists():
        os.close(os.open(path, os.O_CREAT, 0o600))
    return sqlite3.connect(path, timeout=0.1)


def _lock(db: sqlite3.Connection) -> None:
    """SQLite's own lock works on every system, and ends with the process however that ends."""
    try:
        db.executescript("PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE")
    except sqlite3.OperationalError as error:
        if "locked" in str(error):
            raise sqlite3.OperationalError("another server is using that folder") from None
        raise


def _prepare(db: sqlite3.Connection) -> None:
    """Make the tables, or check them. A file that is refused is left as it was."""

    def pragma(name: str) -> Any:
        return db.execute(f"PRAGMA {name}").fetchone()[0]

    try:
        is_new, is_sound = pragma("schema_version") == 0, pragma("quick_check(1)") == "ok"
    except sqlite3.OperationalError:
        raise
    except sqlite3.DatabaseError:
        is_new = is_sound = False
    if not is_sound or not (is_new or pragma("application_id") == _APPLICATION_ID):
        fault = "another program's" if is_sound else "damaged, or no database"
        raise sqlite3.DatabaseError(f"{FILE_NAME} is {fault}. Move it away, or use another folder")
    if pragma("user_version") > VERSION:
        raise sqlite3.DatabaseError("they were written by a newer puzzles_widgets. Upgrade it")
    if is_new:
        marks = f"PRAGMA application_id = {_APPLICATION_ID}; PRAGMA user_version = {VERSION}"
        db.executescript(f"PRAGMA auto_vacuum = FULL; BEGIN; {_SCHEMA}; {marks}; COMMIT")
    # A commit then outlives the server without waiting for the disk, and readers block nobody.
    db.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL")
    db.executescript("PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON")
