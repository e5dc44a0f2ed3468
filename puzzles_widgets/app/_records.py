"""A class's records: one SQLite file, described in docs/teacher.md.

A change is committed before it is shown. What cannot be written waits in memory, and play goes on.
"""

import json
import os
import secrets
import sqlite3
import sys
import time
from collections.abc import Callable, Hashable, Iterator
from contextlib import suppress
from pathlib import Path

from ._kept_games import KeptGame
from ._rooms import Room
from ._terminal import CommandError

FILE_NAME = "records.sqlite"
VERSION = 1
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


class Records:
    """The records in a folder. `problem` says why some are not on disk yet."""

    def __init__(self, folder: Path) -> None:
        self.path = folder.expanduser().resolve() / FILE_NAME
        self.problem = ""
        self._waiting: dict[Hashable, Callable[[], object]] = {}
        self._games: dict[str, KeptGame] = {}  # those that are waiting
        self._changed: dict[str, float] = {}
        try:
            self.db = _connect(self.path)
        except (OSError, sqlite3.Error) as error:
            reason = getattr(error, "strerror", None) or error
            raise CommandError(f"Cannot keep records in {folder}: {reason}.") from None
        self.names: dict[str, str] = dict(self.db.execute("SELECT device, name FROM pupils"))
        """Each pupil's name, by device."""

    def write(self, key: Hashable, change: Callable[[], object]) -> None:
        """Make a change to the file, in place of any with that key that is still waiting."""
        self._waiting[key] = change
        if not self.problem:
            self.flush()

    def flush(self) -> None:
        """Write all that is waiting."""
        try:
            with self.db:
                for change in self._waiting.values():
                    change()
        except sqlite3.Error as error:
            if not self.problem:
                print(f"The records cannot be written: {error}. Play goes on.", file=sys.stderr)
            self.problem = str(error)
        else:
            if self.problem:
                print("The records are being written again, with nothing lost.", file=sys.stderr)
            self.problem, self._waiting, self._games = "", {}, {}

    def close(self) -> None:
        self.flush()
        with suppress(sqlite3.Error):
            self.db.close()

    def token(self, name: str, make: Callable[[], str]) -> str:
        """A made-up token, which is kept so that links still work after a restart."""
        if row := self.db.execute("SELECT token FROM tokens WHERE name = ?", [name]).fetchone():
            return str(row[0])
        token = make()
        self.write(name, lambda: self.db.execute("INSERT INTO tokens VALUES (?, ?)", [name, token]))
        return token

    # Games

    def keep(self, game: KeptGame, before: KeptGame | None) -> KeptGame:
        """Write a game, and return it as written. One that a teacher has deleted stays so."""
        if before and self._changed.get(game.id, before.changed) != before.changed:
            # Two tabs took up one game, and the other has moved since.
            game, before = game.copy(id=secrets.token_hex(8)), None
        if not any(device in self.names for device in game.devices):
            return game
        self._changed[game.id], self._games[game.id] = game.changed, game
        if before is None:
            self._waiting["new", game.id] = lambda: self._insert(game)
        if before is None or (before.start, before.devices) != (game.start, game.devices):
            self._waiting["start", game.id] = lambda: self._update_start(game)
        self.write(("facts", game.id), lambda: self._update(game))
        return game

    def drop(self, game: KeptGame) -> None:
        """Forget a game that was given up. A finished one stays, but its link deals anew."""
        if self._changed.get(game.id, game.changed) != game.changed:
            return
        if game.is_over:
            self.keep(game.copy(is_left=True), game)
        else:
            self._games[game.id] = game.copy(is_left=True)
            self._changed[game.id] = 0
            delete = "DELETE FROM games WHERE id = ?"
            self.write(("drop", game.id), lambda: self.db.execute(delete, [game.id]))

    def last_game(self, device: str, link: str) -> KeptGame | None:
        """What a pupil goes on with at a link: the last game, unless it ended in another lesson."""
        found = self.db.execute(
            """SELECT id, is_over AND lesson < (SELECT max(id) FROM lessons) FROM games
            JOIN seats ON game = id WHERE device = ? AND link = ? ORDER BY changed DESC LIMIT 1""",
            [device, link],
        ).fetchone()
        games = [g for g in self._games.values() if g.link == link and device in g.devices]
        if found and not found[1] and (game := self.game(found[0])):
            games.append(game)
        last = max(games, key=lambda game: game.changed, default=None)
        return None if last is None or last.is_left else last

    def game(self, game_id: str) -> KeptGame | None:
        if game_id in self._games:
            return self._games[game_id]
        query = (
            f"SELECT start, {', '.join(_FACTS)} FROM games JOIN starts ON game = id WHERE id = ?"
        )
        if (row := self.db.execute(query, [game_id]).fetchone()) is None:
            return None
        start, link, moves, began, changed, *flags = row
        is_over, is_whole, is_left = map(bool, flags)
        seats = self.db.execute("SELECT device FROM seats WHERE game = ? ORDER BY look", [game_id])
        devices = tuple(device for (device,) in seats)
        moves = tuple(json.loads(moves))
        return KeptGame(
            link, devices, start, moves, began, changed, is_over, is_whole, is_left, game_id
        )

    def _insert(self, game: KeptGame) -> None:
        self.db.execute(
            "INSERT INTO lessons SELECT NULL, '', ? WHERE NOT EXISTS (SELECT * FROM lessons)",
            [time.time()],
        )
        self.db.execute(
            f"""INSERT INTO games (id, lesson, {", ".join(_FACTS)})
            VALUES (?, (SELECT max(id) FROM lessons){", ?" * len(_FACTS)})""",
            [game.id, *_facts_of(game)],
        )

    def _update_start(self, game: KeptGame) -> None:
        of_game = "FROM games WHERE id = ?"
        self.db.execute(f"REPLACE INTO starts SELECT id, ? {of_game}", [game.start, game.id])
        for look, device in enumerate(game.devices):
            self.db.execute(
                f"REPLACE INTO seats SELECT id, ?, ? {of_game}", [look, device, game.id]
            )

    def _update(self, game: KeptGame) -> None:
        columns = ", ".join(f"{name} = ?" for name in _FACTS)
        self.db.execute(f"UPDATE games SET {columns} WHERE id = ?", [*_facts_of(game), game.id])

    # Rooms

    def keep_room(self, room: Room) -> None:
        lists = json.dumps(room.devices), json.dumps(room.spaces)
        row = room.code, room.link, *lists, room.game and room.game.id, room.seen
        replace = "REPLACE INTO rooms VALUES (?, ?, ?, ?, ?, ?)"
        self.write(("room", room.code), lambda: self.db.execute(replace, row))

    def drop_room(self, room: Room) -> None:
        delete = "DELETE FROM rooms WHERE code = ?"
        self.write(("room", room.code), lambda: self.db.execute(delete, [room.code]))

    def rooms(self) -> Iterator[Room]:
        for code, link, devices, spaces, game, seen in [*self.db.execute("SELECT * FROM rooms")]:
            yield Room(code, link, json.loads(devices), seen, json.loads(spaces), self.game(game))


def _facts_of(game: KeptGame) -> list[object]:
    return [json.dumps(game.moves) if n == "moves" else getattr(game, n) for n in _FACTS]


def _connect(path: Path) -> sqlite3.Connection:
    path.parent.mkdir(parents=True, exist_ok=True)
    os.close(os.open(path, os.O_CREAT | os.O_RDWR, 0o600))
    db = sqlite3.connect(path, timeout=0.1)
    try:
        [version] = db.execute("PRAGMA user_version").fetchone()
        if version > VERSION:
            raise sqlite3.DatabaseError("they were written by a newer puzzles_widgets")
        # A commit then outlives the server without waiting for the disk, and readers block nobody.
        db.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL")
        db.executescript("PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON")
        if version == 0:
            db.executescript(f"BEGIN; {_SCHEMA}; PRAGMA user_version = {VERSION}; COMMIT")
    except sqlite3.Error:
        db.close()
        raise
    return db
