"""The tables of records.sqlite, and the upgrade of older ones."""

import sqlite3
from pathlib import Path
from typing import Any

from .tokens import write_tokens

FILE_NAME = "records.sqlite"
VERSION = 2
_APPLICATION_ID = int.from_bytes(b"PzWg", "big")

_TABLES = """
-- The number of the last change that was taken from the journal.
CREATE TABLE progress (number INTEGER NOT NULL);
INSERT INTO progress VALUES (0);

-- A pupil's id is called `device` in every table.
CREATE TABLE pupils (
    device TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    seen REAL NOT NULL,
    look INTEGER NOT NULL,
    is_listed INTEGER NOT NULL,
    other_names TEXT NOT NULL
);
CREATE TABLE browsers (id TEXT PRIMARY KEY, device TEXT NOT NULL) WITHOUT ROWID;

CREATE TABLE lessons (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    link TEXT NOT NULL,
    began REAL NOT NULL,
    assignment TEXT NOT NULL
);

CREATE TABLE games (
    id TEXT PRIMARY KEY,
    number INTEGER NOT NULL,
    lesson INTEGER,
    link TEXT NOT NULL,
    devices TEXT NOT NULL,
    began REAL,
    changed REAL NOT NULL,
    is_over INTEGER NOT NULL,
    is_left INTEGER NOT NULL,
    is_whole INTEGER NOT NULL,
    void TEXT,
    deck TEXT NOT NULL,
    deck_id TEXT NOT NULL,
    outcome TEXT,
    moves TEXT NOT NULL,
    used REAL NOT NULL
);
CREATE INDEX games_by_lesson ON games (lesson, changed, id);
CREATE INDEX games_without_outcome ON games (lesson, changed, id) WHERE is_over AND outcome IS NULL;
CREATE INDEX games_by_use ON games (used) WHERE lesson IS NULL;

-- A start is apart from its game, as a move rewrites the game's row.
CREATE TABLE starts (game TEXT PRIMARY KEY REFERENCES games ON DELETE CASCADE, start TEXT NOT NULL);

-- A seat has a link while its game is the device's last at that link.
CREATE TABLE seats (
    game TEXT NOT NULL REFERENCES games ON DELETE CASCADE,
    device TEXT NOT NULL,
    link TEXT,
    PRIMARY KEY (game, device)
) WITHOUT ROWID;
CREATE INDEX seats_by_device ON seats (device, link);

-- The library's keys of each game's own deck, pictures and sounds.
CREATE TABLE files (
    game TEXT NOT NULL REFERENCES games ON DELETE CASCADE,
    key TEXT NOT NULL,
    PRIMARY KEY (game, key)
) WITHOUT ROWID;
CREATE INDEX files_by_key ON files (key);

-- The seeds of the hidden deals that each device has seen.
CREATE TABLE deals (
    device TEXT NOT NULL,
    seed TEXT NOT NULL,
    seen REAL NOT NULL,
    PRIMARY KEY (device, seed)
) WITHOUT ROWID;

CREATE TABLE rooms (
    code TEXT PRIMARY KEY,
    link TEXT NOT NULL,
    devices TEXT NOT NULL,
    spaces TEXT NOT NULL,
    game TEXT,
    seen REAL NOT NULL,
    lesson INTEGER,
    awaited TEXT NOT NULL,
    ending TEXT NOT NULL
);

-- Those whose games are still being erased, a few at a time.
CREATE TABLE deleted_lessons (id INTEGER PRIMARY KEY);
CREATE TABLE removed_pupils (device TEXT PRIMARY KEY, number INTEGER NOT NULL);
"""

_TABLES_OF_VERSION_1 = ("tokens", "pupils", "lessons", "games", "starts", "seats", "rooms")
_FILES_OF_VERSION_1 = ("records.lock", f"{FILE_NAME}-shm")
_FROM_VERSION_1 = """
INSERT INTO pupils SELECT
    device, name, strftime('%s'), row_number() OVER (ORDER BY rowid) - 1, 0, '[]'
FROM old_pupils ORDER BY rowid;
INSERT INTO browsers SELECT device, device FROM old_pupils;
UPDATE sqlite_sequence SET name = 'lessons';
INSERT INTO lessons SELECT *, '' FROM old_lessons;

INSERT INTO games SELECT
    id, 0, lesson, link,
    (SELECT group_concat(device) FROM (SELECT device FROM old_seats WHERE game = id ORDER BY look)),
    began, changed, is_over, is_left, is_whole,
    CASE WHEN NOT is_whole THEN 'opened' END, '', '', NULL, moves, changed
FROM old_games ORDER BY rowid;
INSERT INTO starts SELECT * FROM old_starts;

INSERT OR IGNORE INTO seats SELECT
    game, device,
    CASE row_number() OVER (PARTITION BY device, link ORDER BY changed DESC) WHEN 1 THEN link END
FROM old_seats JOIN games ON game = id WHERE device != '';

CREATE TEMP TABLE seen AS
SELECT id, lesson, changed, device, CAST(json_extract(start, '$.seed') AS TEXT) AS seed
FROM games JOIN starts ON starts.game = id JOIN seats ON seats.game = id WHERE moves != '[]';
INSERT OR IGNORE INTO deals SELECT device, seed, changed FROM seen;
UPDATE games SET void = 'repeated' WHERE void IS NULL AND id IN (
    SELECT id FROM (
        SELECT id, row_number() OVER (PARTITION BY lesson, device, seed ORDER BY changed) AS nth
        FROM seen
    ) WHERE nth > 1
);
DROP TABLE seen;

INSERT INTO rooms SELECT
    *,
    coalesce((SELECT lesson FROM games WHERE id = game), (SELECT max(id) FROM lessons)),
    '[]', ''
FROM old_rooms;
"""


def prepare(db: sqlite3.Connection, folder: Path) -> None:
    """Take the file for this server alone, and make, check or upgrade its tables.

    Raises sqlite3.Error. A file that is refused is left as it was.
    """
    # The lock and the files are then held to the end, so even the folder's name may change.
    db.execute("PRAGMA locking_mode = EXCLUSIVE")
    version = _checked_version(db)
    if version == 0:
        db.execute("PRAGMA auto_vacuum = FULL")
    # A write-ahead log is not safe on a network drive, or in a folder that is being synced.
    db.executescript("PRAGMA journal_mode = TRUNCATE; PRAGMA synchronous = FULL")
    db.executescript("PRAGMA secure_delete = ON; PRAGMA temp_store = MEMORY")
    if version == 1:
        write_tokens(folder, dict(db.execute("SELECT * FROM tokens")))
    db.executescript(f"BEGIN EXCLUSIVE; {_script_for(version)}; COMMIT")
    db.execute("PRAGMA foreign_keys = ON")
    for name in _FILES_OF_VERSION_1:
        (folder / name).unlink(missing_ok=True)


def _script_for(version: int) -> str:
    """The SQL that brings a file of that version up to date."""
    if version == VERSION:
        return ""
    steps = [_TABLES]
    if version == 1:
        steps = [
            "DROP INDEX games_by_lesson; DROP INDEX seats_by_device",
            *(f"ALTER TABLE {name} RENAME TO old_{name}" for name in _TABLES_OF_VERSION_1),
            _TABLES,
            _FROM_VERSION_1,
            *(f"DROP TABLE old_{name}" for name in _TABLES_OF_VERSION_1),
        ]
    marks = [f"PRAGMA application_id = {_APPLICATION_ID}", f"PRAGMA user_version = {VERSION}"]
    return ";".join(steps + marks)


def _checked_version(db: sqlite3.Connection) -> int:
    """The version of the tables, or 0 if there are none."""

    def pragma(name: str) -> Any:
        return db.execute(f"PRAGMA {name}").fetchone()[0]

    def refusal(fault: str) -> sqlite3.Error:
        return sqlite3.DatabaseError(f"{FILE_NAME} is {fault}. Move it away, or use another folder")

    try:
        is_sound = pragma("quick_check(1)") == "ok"
    except sqlite3.OperationalError:  # It is locked, or cannot be read.
        raise
    except sqlite3.DatabaseError:
        is_sound = False
    if not is_sound:
        raise refusal("damaged, or no database")
    if not db.execute("SELECT 1 FROM sqlite_master").fetchone():
        return 0
    if pragma("application_id") != _APPLICATION_ID:
        raise refusal("another program's")
    if pragma("user_version") > VERSION:
        raise sqlite3.DatabaseError("they were written by a newer puzzles_widgets. Upgrade it")
    return int(pragma("user_version"))
