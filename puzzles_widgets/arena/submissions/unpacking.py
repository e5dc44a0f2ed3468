"""Copying students' files out of a folder or a zip, within limits, and never over one another."""

import errno
import os
import re
import sys
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from .archives import MAX_DEPTH, Entry, FileProblem

_CHUNK_BYTES = 2**16
_TOO_LARGE = "too large to unpack"
_IS_WINDOWS = sys.platform == "win32"
_NOT_ON_WINDOWS = re.compile(
    r'[<>:"|?*\x00-\x1f]|[. ]$|^(?=(con|conin\$|conout\$|prn|aux|nul|(com|lpt)[\d¹²³]) *(\.|$))',
    re.IGNORECASE,
)


@dataclass
class Quota:
    """How many more bytes and files may be copied. What fails to copy is charged too."""

    size: int
    files: int

    def copy(self, entry: Entry, folder: Path) -> Path:
        """Write a file under a folder, and return its path. Raises FileProblem if it cannot."""
        if entry.open is None:
            raise FileProblem("a link, or not a file")
        if len(entry.parts) > MAX_DEPTH:
            raise FileProblem("in too many folders")
        if self.files < 1:
            raise FileProblem("one of too many files")
        if entry.size > self.size:
            raise FileProblem(_TOO_LARGE)
        self.files -= 1
        path = free_path(folder.joinpath(*map(_safe_name, entry.parts)))
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            with entry.open() as source, path.open("xb") as target:
                self._copy_bytes(source, target)
        except Exception as error:
            with suppress(OSError):
                path.unlink()
            is_disk_full = isinstance(error, OSError) and error.errno == errno.ENOSPC
            if isinstance(error, FileProblem) or is_disk_full:  # which is no student's fault
                raise
            if isinstance(error, OSError) and error.strerror:
                raise FileProblem(f"unreadable ({error.strerror})") from error
            raise FileProblem("damaged") from error
        return path

    def _copy_bytes(self, source: IO[bytes], target: IO[bytes]) -> None:
        while chunk := source.read(_CHUNK_BYTES):
            self.size -= len(chunk)
            if self.size < 0:
                raise FileProblem(_TOO_LARGE)
            target.write(chunk)


def free_path(path: Path) -> Path:
    """The path or, if it is taken, one like it. To macOS and Windows, Bot.py takes bot.py."""
    while os.path.lexists(path):
        path = path.with_name(f"{path.stem}′{path.suffix}")
    return path


def _safe_name(name: str) -> str:
    """A name that is no drive, stream or device. Elsewhere aux.py is a module like any other."""
    if name == "..":  # which is what may be left of a name without a platform's part of it
        return "_"
    return _NOT_ON_WINDOWS.sub("_", name) if _IS_WINDOWS else name
