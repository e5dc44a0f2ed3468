"""The files in a folder or a zip, listed alike, and copied out within limits."""

import errno
import io
import os
import re
import stat
import sys
import zipfile
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import IO

MAX_ENTRIES = 100_000
MAX_DEPTH = 20
_MAX_INDEX_BYTES = 200 * MAX_ENTRIES
_CHUNK_BYTES = 2**16
_ENCRYPTED, _UTF8_NAME = 0x1, 0x800  # flags of a zip's entry
_IS_WINDOWS = sys.platform == "win32"
_CLUTTER = re.compile(
    r"\..*|~\$.*|thumbs\.db|desktop\.ini|__macosx|__pycache__|venv|site-packages|node_modules",
    re.IGNORECASE | re.DOTALL,
)
_NOT_ON_WINDOWS = re.compile(
    r'[<>:"|?*\x00-\x1f]|[. ]$|^(?=(con|conin\$|conout\$|prn|aux|nul|(com|lpt)[\d¹²³]) *(\.|$))',
    re.IGNORECASE,
)


class FileProblem(ValueError):
    """Why a file cannot be used, in words that follow "it is"."""


@dataclass(frozen=True)
class Entry:
    """A file by the parts of its path. A folder's last part is empty."""

    parts: tuple[str, ...]
    size: int = 0
    """As it is declared, which decides only what is copied first."""
    open: Callable[[], IO[bytes]] | None = None
    """None for a folder, and for what is never followed, such as a link."""

    @property
    def name(self) -> str:
        return self.parts[-1]

    def at(self, *parts: str) -> "Entry":
        return replace(self, parts=parts)


def folder_entries(root: Path) -> Iterator[Entry]:
    """What a folder holds, the nearest first. Only the links at its top are followed."""
    folders: deque[tuple[str, ...]] = deque([()])
    while folders:
        parts = folders.popleft()
        try:
            paths = sorted(root.joinpath(*parts).iterdir())
        except OSError:
            if not parts:
                raise
            continue
        for path in paths:
            if _CLUTTER.fullmatch(path.name):
                continue
            mode, size = 0, 0
            with suppress(OSError):
                status = path.lstat() if parts else path.stat()
                mode, size = status.st_mode, status.st_size
            if stat.S_ISDIR(mode):
                folders.append((*parts, path.name))
                yield Entry((*parts, path.name, ""))
            else:
                opener = partial(io.FileIO, path) if stat.S_ISREG(mode) else None
                yield Entry((*parts, path.name), size, opener)


@contextmanager
def zip_entries(path: Path) -> Iterator[list[Entry]]:
    """What a zip holds. Its paths lose their roots, drives and dots, so none leads outside."""
    too_many = FileProblem(f"a zip of over {MAX_ENTRIES:,} files")
    with path.open("rb") as file:
        file.seek(max(0, path.stat().st_size - 2**16 - 22))
        _, is_whole, end_record = file.read().rpartition(b"PK\x05\x06")
        if is_whole and int.from_bytes(end_record[8:12], "little") > _MAX_INDEX_BYTES:
            raise too_many  # before zipfile reads the whole index
        try:
            archive = zipfile.ZipFile(file)
        except Exception as error:  # damage shows as any of half a dozen errors
            raise FileProblem("damaged, cut short or not a zip") from error
        members = archive.infolist()
        if len(members) < int.from_bytes(end_record[6:8], "little") < 0xFFFF:
            raise FileProblem("damaged")  # zipfile would drop the rest without a word
        if len(members) > MAX_ENTRIES:
            raise too_many
        if any(member.flag_bits & _ENCRYPTED for member in members):
            raise FileProblem("locked with a password")
        entries = []
        for member in members:
            *folders, name = re.split(r"[/\\]", re.sub(r"^[A-Za-z]:(?=[/\\])", "", _path(member)))
            parts = (*(folder for folder in folders if folder.strip(".")), name)
            if parts[0] and not any(map(_CLUTTER.fullmatch, parts)):
                is_file = name and not stat.S_ISLNK(member.external_attr >> 16)
                opener = partial(_open_member, archive, member) if is_file else None
                entries.append(Entry(parts, member.file_size, opener))
        yield entries


def _path(member: zipfile.ZipInfo) -> str:
    """A path as it was meant. Canvas and macOS write UTF-8 unmarked, and Windows its code page."""
    if not member.flag_bits & _UTF8_NAME:
        for encoding in "utf-8", "oem" if sys.platform == "win32" else "cp850":
            with suppress(UnicodeError):
                return member.filename.encode("cp437").decode(encoding)
    return member.filename


def _open_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> IO[bytes]:
    # zipfile inflates the other methods with no limit on what one read yields.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise FileProblem("packed by an unusual method")
    return archive.open(member)


@dataclass
class Allowance:
    """How much more may be copied for one student. What fails to copy is charged too."""

    size: int
    files: int

    def copy(self, entry: Entry, folder: Path) -> Path:
        """Write a file under a folder, and never over another."""
        too_large = FileProblem("too large to unpack")
        if entry.open is None:
            raise FileProblem("a link, or not a file")
        if len(entry.parts) > MAX_DEPTH:
            raise FileProblem("in too many folders")
        if self.files < 1:
            raise FileProblem("one of too many files")
        if entry.size > self.size:
            raise too_large
        self.files -= 1
        path = free_path(folder.joinpath(*map(_allowed, entry.parts)))
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            with entry.open() as source, path.open("xb") as target:
                while chunk := source.read(_CHUNK_BYTES):
                    self.size -= len(chunk)
                    if self.size < 0:
                        raise too_large
                    target.write(chunk)
        except Exception as error:
            with suppress(OSError):
                path.unlink()
            # A full disk is no student's fault.
            if isinstance(error, FileProblem) or getattr(error, "errno", 0) == errno.ENOSPC:
                raise
            cause = error.strerror if isinstance(error, OSError) else None
            raise FileProblem(f"unreadable ({cause})" if cause else "damaged") from error
        return path


def free_path(path: Path) -> Path:
    """The path or, if it is taken, one like it. To macOS and Windows, Bot.py takes bot.py."""
    while os.path.lexists(path):
        path = path.with_name(f"{path.stem}′{path.suffix}")
    return path


def _allowed(name: str) -> str:
    """A name that is no drive, stream or device. Elsewhere aux.py is a module like any other."""
    return _NOT_ON_WINDOWS.sub("_", name) if _IS_WINDOWS else name


def by_first_part(entries: Iterable[Entry]) -> dict[str, list[Entry]]:
    """The entries under each name at the top."""
    groups: dict[str, list[Entry]] = {}
    for entry in entries:
        groups.setdefault(entry.parts[0], []).append(entry)
    return groups
