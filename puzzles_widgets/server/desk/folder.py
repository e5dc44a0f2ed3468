"""What a desk keeps in its folder.

classes/ID/    a class's records, as `serve --records` has them, and its name in `name.txt`
library/       her decks
tokens.json    the teacher's token, the desk's address, and the class that she last opened
lock           is held while the desk runs
"""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import platformdirs

from puzzles_widgets.hosting.errors import CommandError
from puzzles_widgets.server.records.tokens import tokens_in, write_tokens


class AlreadyRunning(Exception):
    """Another desk has the folder."""


def usual_folder() -> Path:
    return platformdirs.user_data_path("puzzles-widgets", appauthor=False) / "desk"


@contextmanager
def holding(folder: Path) -> Iterator[None]:
    """Have a folder for this desk alone. Raises AlreadyRunning or CommandError.

    The lock is SQLite's, which works on every system, and ends with its process.
    """
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        lock = sqlite3.connect(folder / "lock", timeout=0)
    except (OSError, sqlite3.Error) as error:
        raise CommandError(f"Cannot keep records in {folder}: {error}.") from None
    with closing(lock):
        try:
            lock.execute("BEGIN EXCLUSIVE")
        except sqlite3.Error as error:
            if "locked" in str(error):
                raise AlreadyRunning from None
            raise CommandError(f"Cannot keep records in {folder}: {error}.") from None
        yield


def remember(folder: Path, **tokens: str) -> None:
    """Raises OSError."""
    write_tokens(folder, tokens_in(folder) | tokens)


def teachers_link(folder: Path) -> str:
    tokens = tokens_in(folder)
    if not {"address", "teacher"} <= tokens.keys():
        raise CommandError("The teacher's page is still starting. Try again in a moment.")
    return f"{tokens['address']}teacher?token={tokens['teacher']}"
