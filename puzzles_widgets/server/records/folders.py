"""Where the records are: in a class's folder, or in one of the user's for each port."""

import os
import shutil
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from functools import partial
from itertools import count
from pathlib import Path
from urllib.parse import quote

import platformdirs

from puzzles_widgets.hosting.errors import CommandError

from .database import Database
from .records import EXPIRY_SECONDS, Records
from .writer import FAILURES, reason_of


class FolderInUse(CommandError):
    """Another server has the folder."""


@contextmanager
def records_in(folder: Path) -> Iterator[Records]:
    """A class's records, for this server alone.

    Raises CommandError if they cannot be had, and at the end if some are lost.
    """
    with closing(_open(folder.expanduser().absolute(), is_for_class=True)) as records:
        yield records


@contextmanager
def temporary_records(port: int) -> Iterator[Records]:
    """The records of a server without a class, whose games last for a day. Raises CommandError."""
    home = platformdirs.user_state_path("puzzles-widgets", appauthor=False)
    # JupyterHub gives a server a new port at each start, and always the same path.
    port_name = quote(os.environ.get("JUPYTERHUB_SERVICE_PREFIX") or str(port), safe="")
    for number in count(1):  # Servers may share a port's number, on two hosts or as port 0.
        with suppress(FolderInUse):
            records = _open(home / f"port-{port_name}-{number}", is_for_class=False)
            break
    with closing(records):
        records.on_expiry = partial(_erase_unused_beside, records.folder)
        yield records


def _open(folder: Path, *, is_for_class: bool) -> Records:
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        return Records(folder, is_for_class=is_for_class)
    except FAILURES as error:
        contents = "records" if is_for_class else "games"
        problem = f"Cannot keep {contents} in {folder}"
        if isinstance(error, sqlite3.OperationalError) and "locked" in str(error):
            raise FolderInUse(f"{problem}: another server is using that folder.") from None
        advice = "" if is_for_class else " --records FOLDER keeps them in a folder that you choose."
        raise CommandError(f"{problem}: {reason_of(error)}.{advice}") from None


def _erase_unused_beside(own: Path) -> None:
    """Erase the folders of other ports that no server has used for a day."""
    for folder in set(own.parent.glob("port-*")) - {own}:
        with suppress(*FAILURES):
            used = max(path.stat().st_mtime for path in (folder, *folder.iterdir()))
            if time.time() - used > EXPIRY_SECONDS:
                Database(folder).close()  # This fails if a server has it.
                shutil.rmtree(folder)
