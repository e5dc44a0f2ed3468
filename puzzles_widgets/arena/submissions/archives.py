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

from puzzles_widgets.arena.runner.programs import is_program
from puzzles_widgets.files import zips
from puzzles_widgets.files.zip_names import PathDecoder

MAX_ENTRIES = 100_000
MAX_DEPTH = 20
_MAX_INDEX_BYTES = 200 * MAX_ENTRIES
_CHUNK_BYTES = 2**16
_MAX_CODE_BYTES = 20_000_000  # that are searched for the names of a zip's files
_IS_WINDOWS = sys.platform == "win32"
_MADE_BY_TOOLS = re.compile(
    r"\.(git|hg|svn|idea|vs|vscode|tox|ipynb_checkpoints|virtual_documents|\w+_cache)"
    r"|__pycache__|site-packages|node_modules",
    re.IGNORECASE,
)
_IN_A_VENV = re.compile(
    r"bin|scripts|lib|lib64|include|share|etc|pyvenv\.cfg|cachedir\.tag|\.gitignore", re.IGNORECASE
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
    upload: int = 0
    """Canvas's number for the file, which is higher for a later one."""

    @property
    def name(self) -> str:
        return self.parts[-1]

    def at(self, *parts: str) -> "Entry":
        return replace(self, parts=parts)


def is_zip(filename: str) -> bool:
    return filename.lower().endswith(".zip")


def _is_clutter(parts: tuple[str, ...], *, is_folder: bool) -> bool:
    """Whether a system or an editor made the last of these. Code in a venv may be a student's."""
    *folders, name = parts
    if folders[-1:] in (["venv"], [".venv"]) and _IN_A_VENV.fullmatch(name):
        return True
    return bool(_MADE_BY_TOOLS.fullmatch(name)) or zips.is_junk(name, is_folder=is_folder)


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
            mode, size = 0, 0
            with suppress(OSError):
                status = path.lstat() if parts else path.stat()
                mode, size = status.st_mode, status.st_size
            if _is_clutter((*parts, path.name), is_folder=stat.S_ISDIR(mode)):
                continue
            if stat.S_ISDIR(mode):
                folders.append((*parts, path.name))
                yield Entry((*parts, path.name, ""))
            else:
                opener = partial(io.FileIO, path) if stat.S_ISREG(mode) else None
                yield Entry((*parts, path.name), size, opener)


@contextmanager
def zip_entries(path: Path, clutter: set[str]) -> Iterator[list[Entry]]:
    """What a zip holds. The names of what it leaves out are added to `clutter`."""
    with path.open("rb") as file:
        archive = _checked_zip(file)
        decoder = PathDecoder(partial(_code_in, archive))  # a name matters if the code uses it
        entries = []
        for member in archive.infolist():
            parts = zips.member_parts(decoder.path(member))
            depth = _depth_of_clutter(parts)
            if depth is not None:
                clutter.add(parts[depth])
                parts = (*parts[:depth], "")  # its folder may be all that a student has
            if parts[0]:
                is_file = parts[-1] != "" and not zips.is_link(member)
                opener = partial(_open_member, archive, member) if is_file else None
                entries.append(Entry(parts, member.file_size, opener))
        yield entries


def _checked_zip(file: IO[bytes]) -> zipfile.ZipFile:
    too_many = FileProblem(f"a zip of over {MAX_ENTRIES:,} files")
    try:
        archive = zips.open_zip(file, max_index_bytes=_MAX_INDEX_BYTES)
    except zips.TooManyMembers:
        raise too_many from None
    except zips.DamagedZip as error:
        raise FileProblem("damaged, cut short or not a zip") from error
    if zips.has_lost_members(archive, file):
        raise FileProblem("damaged")
    if len(archive.infolist()) > MAX_ENTRIES:
        raise too_many
    if any(map(zips.is_encrypted, archive.infolist())):
        raise FileProblem("locked with a password")
    return archive


def _depth_of_clutter(parts: tuple[str, ...]) -> int | None:
    for depth in range(min(len(parts), 2 * MAX_DEPTH)):
        if _is_clutter(parts[: depth + 1], is_folder=depth + 1 < len(parts)):
            return depth
    return None


def _code_in(archive: zipfile.ZipFile) -> Iterator[str]:
    programs = [member for member in archive.infolist() if is_program(member.filename)]
    for member in programs:
        # What cannot be read is reported when it is copied.
        with suppress(Exception), _open_member(archive, member) as file:
            yield file.read(_MAX_CODE_BYTES // len(programs)).decode(errors="replace")


def _open_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> IO[bytes]:
    if zips.has_unusual_method(member):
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
