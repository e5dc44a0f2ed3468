"""The copy of a bot's own files in which it plays."""

import contextlib
import os
import shutil
import stat
from collections.abc import Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

_LONG_AGO = 946_684_800
"""Each copied file is given this date, so that even an instant change to it shows."""


class Copy:
    """A temporary folder with some of another's files, which can be put back as it was."""

    def __init__(self, source: Path, files: Sequence[str]) -> None:
        self._source = source
        self._files = files
        self._scratch = TemporaryDirectory(prefix="bot-", ignore_cleanup_errors=True)
        self.folder = os.path.realpath(self._scratch.name)
        self._as_copied: dict[str, tuple[int, ...]] = {}
        self._fill()

    def refresh(self) -> None:
        """Undo all that a game did. Only what changed is copied again, as weights may be large."""
        found = dict(_stamps_in(self.folder))
        if found == self._as_copied:
            return
        for path in reversed(found):  # a folder's contents before the folder
            if found[path] != self._as_copied.get(path):
                mode = found[path][0]
                if stat.S_ISDIR(mode):
                    os.rmdir(path)
                else:
                    os.remove(path)
        self._fill()

    def close(self) -> None:
        self._scratch.cleanup()

    def _fill(self) -> None:
        for name in self._files:
            target = Path(self.folder, name)
            if not target.exists():
                target.parent.mkdir(parents=True, exist_ok=True)
                # A cluster's worker may lack it, or a spreadsheet may have locked it.
                with contextlib.suppress(FileNotFoundError, PermissionError):
                    shutil.copyfile(self._source / name, target)
                    os.utime(target, (_LONG_AGO, _LONG_AGO))
        self._as_copied = dict(_stamps_in(self.folder))


def _stamps_in(folder: str) -> Iterator[tuple[str, tuple[int, ...]]]:
    """Each path below a folder, with numbers that change if it does. The first is its mode."""
    folders = [folder]
    while folders:
        for entry in [*os.scandir(folders.pop())]:
            status = entry.stat(follow_symlinks=False)
            if stat.S_ISDIR(status.st_mode):
                folders.append(entry.path)
                yield entry.path, (status.st_mode,)
            else:
                times = status.st_mtime_ns, status.st_ctime_ns
                yield entry.path, (status.st_mode, status.st_size, *times)
