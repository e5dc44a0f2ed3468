"""The statements that read and change records.sqlite. Only one thread at a time runs them."""

import json
import os
import sqlite3
from collections.abc import Sequence
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Any, NamedTuple

from puzzles_widgets.hosting.stored_games import StoredRoom

from .entries import COLUMNS, Entry, Erasures, Lesson, Pupil, Scope, keys_of
from .journal import Change
from .schema import FILE_NAME, prepare

_ERASED_AT_A_TIME = 100
_WHOLE_GAMES = f"SELECT {', '.join(COLUMNS)} FROM games JOIN starts ON starts.game = id"
_BATCH_COLUMNS = {
    # SQLite's JSON rounds a number to 15 digits, and `quote` does not.
    "began": "json(nullif(quote(began), 'NULL'))",
    "changed": "json(quote(changed))",
    "moves": "CASE WHEN outcome IS NULL THEN moves END",
    "start": "''",
}


class Position(NamedTuple):
    """Where a game comes in the order of the records: by lesson, and then by its last move."""

    lesson: int
    changed: float = float("-inf")
    id: str = ""


class Database:
    """An open records.sqlite. Opening it raises OSError or sqlite3.Error if it cannot be used."""

    def __init__(self, folder: Path) -> None:
        self._path = folder / FILE_NAME
        with ExitStack() as opened:
            # It is closed last, as closing any handle of a file gives up the locks on it.
            self._file = os.open(self._path, os.O_CREAT | os.O_RDWR, 0o600)
            opened.callback(os.close, self._file)
            self.db = sqlite3.connect(self._path, timeout=0.1, check_same_thread=False)
            opened.callback(self.db.close)
            prepare(self.db, folder)
            self.close = opened.pop_all().close

    @property
    def is_deleted(self) -> bool:
        """Whether somebody has deleted the file, and not only renamed it."""
        file = os.fstat(self._file)
        if file.st_nlink:
            return False
        # Some network drives count no links for any file.
        return not (self._path.exists() and os.path.samestat(file, self._path.stat()))

    def copy_to_path(self) -> None:
        """Write a deleted file again, which can be read for as long as it is open."""
        if self._path.exists():
            raise FileExistsError(f"another file has taken the place of {FILE_NAME}")
        self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._path.touch(mode=0o600)
        try:
            with closing(sqlite3.connect(self._path)) as copy:
                self.db.backup(copy)
        except sqlite3.Error:
            self._path.unlink()
            raise

    def commit(self, changes: Sequence[Change]) -> None:
        """Make some changes, all or none, and note the number of the last."""
        with self.db:
            for change in changes:
                getattr(self, change.method)(*change.arguments)
            if changes:
                self._run("UPDATE progress SET number = ?", changes[-1].number)

    def _run(self, statement: str, *values: object) -> sqlite3.Cursor:
        return self.db.execute(statement, values)

    def _column(self, query: str, *values: object) -> list[Any]:
        return [value for (value,) in self._run(query, *values)]

    # Changes. The journal stores these methods' names and arguments, so those cannot change.

    def keep_pupil(self, pupil: Sequence[Any]) -> None:
        statement = """INSERT INTO pupils VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT (device)
            DO UPDATE SET name = excluded.name, seen = excluded.seen,
            is_listed = excluded.is_listed, other_names = excluded.other_names"""
        *values, other_names = pupil
        self._run(statement, *values, json.dumps(other_names))

    def keep_browser(self, browser: str, device: str) -> None:
        self._run("REPLACE INTO browsers VALUES (?, ?)", browser, device)

    def drop_browser(self, browser: str) -> None:
        self._run("DELETE FROM browsers WHERE id = ?", browser)

    def merge_pupil(self, gone: str, pupil: Sequence[Any]) -> None:
        """Give all that one pupil has to another. At a link, the later of their games goes on."""
        kept = pupil[0]
        self.keep_pupil(pupil)
        self._run("DELETE FROM pupils WHERE device = ?", gone)
        games = "SELECT id, devices FROM seats JOIN games ON game = id WHERE device = ?"
        for game_id, listed in self._run(games, gone).fetchall():
            devices = [kept if each == gone else each for each in listed.split(",")]
            self._run("UPDATE games SET devices = ? WHERE id = ?", ",".join(devices), game_id)
        for table in ("browsers", "deals", "seats"):
            self._run(f"UPDATE OR REPLACE {table} SET device = ? WHERE device = ?", kept, gone)
        latest = """SELECT game FROM (SELECT game, max(number) FROM seats JOIN games ON game = id
            WHERE device = :kept AND seats.link NOTNULL GROUP BY seats.link)"""
        earlier = f"UPDATE seats SET link = NULL WHERE device = :kept AND game NOT IN ({latest})"
        self.db.execute(earlier, {"kept": kept})

    def remove_pupil(self, device: str, number: int) -> None:
        self._run("DELETE FROM pupils WHERE device = ?", device)
        self._run("DELETE FROM browsers WHERE device = ?", device)
        self._run("DELETE FROM deals WHERE device = ?", device)
        self._run("REPLACE INTO removed_pupils VALUES (?, ?)", device, number)

    def begin_lesson(self, *lesson: object) -> None:
        self._run("INSERT INTO lessons VALUES (?, ?, ?, ?)", *lesson)

    def delete_lesson(self, lesson_id: int) -> None:
        self._run("DELETE FROM lessons WHERE id = ?", lesson_id)
        self._run("REPLACE INTO deleted_lessons VALUES (?)", lesson_id)

    def keep_game(self, row: Sequence[Any], used: float) -> None:
        """Write a game whole, as its devices' last at its link. A result stays as it is."""
        game = dict(zip(COLUMNS, row, strict=True))
        game_id = game["id"]
        if self._column("SELECT 1 FROM games WHERE id = ? AND is_over AND lesson", game_id):
            return
        self._run("DELETE FROM games WHERE id = ?", game_id)
        values = [*row[:-1], used]  # The start, which comes last, has a table of its own.
        placeholders = ", ".join("?" for _ in values)
        self._run(f"INSERT INTO games VALUES ({placeholders})", *values)
        self._run("INSERT INTO starts VALUES (?, ?)", game_id, game["start"])
        keys = json.dumps(sorted(keys_of(game["deck_id"], game["start"])))
        self._run("INSERT INTO files SELECT ?, value FROM json_each(?)", game_id, keys)
        link = game["link"]
        for device in set(game["devices"].split(",")) - {""}:
            self._run("UPDATE seats SET link = NULL WHERE device = ? AND link = ?", device, link)
            self._run("INSERT INTO seats VALUES (?, ?, ?)", game_id, device, link)

    def keep_homework(self, row: Sequence[Any], used: float) -> None:
        """Write a game that was handed in, in place of any copy that is still to be erased."""
        self._run("DELETE FROM games WHERE id = ?", row[0])
        self.keep_game(row, used)

    def add_moves(self, game_id: str, ending: str, values: Sequence[Any], used: float) -> None:
        """Add moves to a game. `ending` replaces the bracket that closes its JSON list of them."""
        statement = """UPDATE games SET moves = substr(moves, 1, length(moves) - 1) || ?,
            number = ?, lesson = ?, began = ?, changed = ?, is_over = ?, is_whole = ?, void = ?,
            used = ?, outcome = NULL WHERE id = ?"""
        self._run(statement, ending, *values, used, game_id)

    def use_game(self, game_id: str, used: float) -> None:
        self._run("UPDATE games SET used = ? WHERE id = ?", used, game_id)

    def mark_left(self, game_id: str) -> None:
        self._run("UPDATE games SET is_left = 1 WHERE id = ?", game_id)

    def leave_game(self, game_id: str) -> None:
        """Erase a game that was given up. A lesson's result is only marked as left."""
        self.mark_left(game_id)
        self._run("DELETE FROM games WHERE id = ? AND NOT (is_over AND lesson NOTNULL)", game_id)

    def keep_outcome(self, game_id: str, outcome: str) -> None:
        self._run("UPDATE games SET outcome = ? WHERE id = ? AND outcome ISNULL", outcome, game_id)

    def keep_outcome_so_far(self, game_id: str, number: int, outcome: str) -> None:
        """Write an unfinished game's outcome, unless it has changed since change `number`."""
        statement = "UPDATE games SET outcome = ? WHERE id = ? AND number = ?"
        self._run(statement, outcome, game_id, number)

    def note_deal(self, device: str, seed: str, seen: float) -> None:
        self._run("REPLACE INTO deals VALUES (?, ?, ?)", device, seed, seen)

    def keep_room(self, *row: object) -> None:
        self._run("REPLACE INTO rooms VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", *row)

    def drop_room(self, code: str) -> None:
        self._run("DELETE FROM rooms WHERE code = ?", code)

    # Erasing, a little at a time, so that reads come in between

    def erase_some(self) -> list[str] | None:
        """Erase some games of a deleted lesson or a removed pupil.

        Returns the devices that are left with no game by that, or None if all is erased.
        """
        with self.db:
            lesson = self._run("SELECT id FROM deleted_lessons LIMIT 1").fetchone()
            if lesson:
                return self._erase_from_lesson(*lesson)
            pupil = self._run("SELECT device, number FROM removed_pupils LIMIT 1").fetchone()
            if pupil:
                self._erase_from_pupil(*pupil)
                return []
        return None

    def _erase_from_lesson(self, lesson_id: int) -> list[str]:
        some = "FROM games WHERE id IN (SELECT id FROM games WHERE lesson = ? LIMIT ?)"
        query = f"SELECT group_concat(devices) {some}"
        [listed] = self._column(query, lesson_id, _ERASED_AT_A_TIME)
        devices = set(listed.split(",")) if listed else set()
        erased = self._run(f"DELETE {some}", lesson_id, _ERASED_AT_A_TIME).rowcount
        if erased < _ERASED_AT_A_TIME:
            self._run("DELETE FROM deleted_lessons WHERE id = ?", lesson_id)
        without_games = """SELECT value FROM json_each(?)
            WHERE NOT EXISTS (SELECT 1 FROM seats WHERE device = value)"""
        return self._column(without_games, json.dumps(sorted(devices)))

    def _erase_from_pupil(self, device: str, number: int) -> None:
        """Erase some of a pupil's games from before change `number`. A partner keeps theirs."""
        query = """SELECT id, devices FROM seats JOIN games ON game = id
            WHERE device = ? AND number < ? LIMIT ?"""
        games = self._run(query, device, number, _ERASED_AT_A_TIME).fetchall()
        for game_id, listed in games:
            devices = ["" if each == device else each for each in listed.split(",")]
            if any(devices):
                self._run("UPDATE games SET devices = ? WHERE id = ?", ",".join(devices), game_id)
                self._run("DELETE FROM seats WHERE game = ? AND device = ?", game_id, device)
            else:
                self._run("DELETE FROM games WHERE id = ?", game_id)
        if len(games) < _ERASED_AT_A_TIME:
            self._run("DELETE FROM removed_pupils WHERE device = ?", device)

    def erase_unused(self, since: float) -> bool:
        """Erase some of what nobody has used since a time. Returns whether there may be more."""
        some = """SELECT id FROM games INDEXED BY games_by_use
            WHERE lesson IS NULL AND used < ? LIMIT ?"""
        with self.db:
            games = self._run(f"DELETE FROM games WHERE id IN ({some})", since, _ERASED_AT_A_TIME)
            if games.rowcount == _ERASED_AT_A_TIME:
                return True
            self._run("DELETE FROM rooms WHERE seen < ?", since)
            self._run("DELETE FROM deals WHERE seen < ?", since)
        return False

    # Reads

    def last_number(self) -> int:
        return int(self._column("SELECT number FROM progress")[0])

    def pupils(self) -> list[Pupil]:
        rows = self._run("SELECT * FROM pupils ORDER BY rowid")
        return [
            Pupil(device, name, seen, look, bool(is_listed), tuple(json.loads(other_names)))
            for device, name, seen, look, is_listed, other_names in rows
        ]

    def browsers(self) -> dict[str, str]:
        return dict(self._run("SELECT * FROM browsers"))

    def lessons(self) -> list[Lesson]:
        return [Lesson(*row) for row in self._run("SELECT * FROM lessons ORDER BY id")]

    def last_lesson_id(self) -> int:
        return self._column("SELECT max(seq) FROM sqlite_sequence")[0] or 0

    def erasures(self) -> Erasures:
        lessons = self._column("SELECT id FROM deleted_lessons")
        return Erasures(set(lessons), dict(self._run("SELECT * FROM removed_pupils")))

    def rooms(self) -> list[tuple[StoredRoom, Entry | None]]:
        """Each room, and beside it its game."""
        rooms = []
        for row in self._run("SELECT * FROM rooms").fetchall():
            code, link, devices, spaces, game_id, seen, lesson, awaited, ending = row
            room = StoredRoom(
                code=code,
                link=link,
                devices=tuple(json.loads(devices)),
                spaces=json.loads(spaces),
                game=None,
                seen=seen,
                lesson=lesson,
                awaited=tuple(json.loads(awaited)),
                ending=ending,
            )
            rooms.append((room, self.entry(game_id)))
        return rooms

    def entry(self, game_id: str) -> Entry | None:
        row = self._run(f"{_WHOLE_GAMES} WHERE id = ?", game_id).fetchone()
        return Entry.from_row(row) if row else None

    def last_game_at(self, device: str, link: str) -> list[Entry]:
        last = "SELECT game FROM seats WHERE device = ? AND link = ?"
        rows = self._run(f"{_WHOLE_GAMES} WHERE id IN ({last})", device, link)
        return [Entry.from_row(row) for row in rows]

    def games_in_play(self, device: str) -> list[Entry]:
        last = "SELECT game FROM seats WHERE device = ? AND link > ''"
        rows = self._run(f"{_WHOLE_GAMES} WHERE id IN ({last}) AND NOT is_over", device)
        return [Entry.from_row(row) for row in rows]

    def has_seen_deal(self, device: str, seed: str) -> bool:
        return bool(self._column("SELECT 1 FROM deals WHERE device = ? AND seed = ?", device, seed))

    def keys_in_use(self) -> list[str]:
        """The library's keys that any game has. The query skips along the index from key to key."""
        [keys] = self._column(
            """WITH RECURSIVE used (last) AS (
                SELECT min(key) FROM files UNION ALL
                SELECT (SELECT min(key) FROM files WHERE key > last) FROM used WHERE last NOTNULL
            ) SELECT json_group_array(last) FROM used WHERE last NOTNULL"""
        )
        return list(json.loads(keys))

    def rows_after(
        self,
        position: Position,
        lesson_id: int | None,
        count: int,
        without_outcome: bool,
        scope: Scope,
    ) -> tuple[str, Position | None]:
        """The next games, as the rows of a Batch, and the last one's position if there may be more.

        SQLite writes them as one text, so this thread hardly holds up Python's others.
        """
        last_lesson = lesson_id or self.last_lesson_id()
        condition = "AND is_over AND outcome IS NULL" if without_outcome else ""
        values = [*position, last_lesson, scope.since, scope.until]
        # A plus keeps SQLite on the index that has the games in order.
        if scope.device:
            condition += " AND +id IN (SELECT game FROM seats WHERE device = ?)"
            values.append(scope.device)
        games = f"""FROM games WHERE (lesson, changed, id) > (?, ?, ?) AND lesson <= ?
            AND +changed >= ? AND +changed < ? {condition} ORDER BY lesson, changed, id"""
        columns = ", ".join(_BATCH_COLUMNS.get(name, name) for name in COLUMNS)
        query = f"SELECT json_group_array(json_array({columns})) FROM (SELECT * {games} LIMIT ?)"
        [rows] = self._column(query, *values, count)
        query = f"SELECT lesson, changed, id {games} LIMIT 1 OFFSET ?"
        last = self._run(query, *values, count - 1).fetchone()
        return rows, Position(*last) if last else None
