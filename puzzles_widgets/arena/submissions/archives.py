"""The files in a folder or a zip, listed alike, without what systems and editors leave about."""

import io
import re
import stat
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
from puzzles_widgets.files.text import decode
from puzzles_widgets.files.zip_names import PathDecoder

MAX_ENTRIES = 100_000
MAX_DEPTH = 20
FEEDBACK_COMMENT = b"Feedback from puzzles-widgets"
"""What marks a zip of reports, whose files are named as the students' own are."""
_MAX_INDEX_BYTES = 200 * MAX_ENTRIES
_MAX_CODE_BYTES = 20_000_000  # that are searched for the names of a zip's files
_MADE_BY_TOOLS = re.compile(
    r"\.(git|hg|svn|idea|vs|vscode|tox|ipynb_checkpoints|virtual_documents|\w+_cache)"
    r"|__pycache__|site-packages|node_modules",
    re.IGNORECASE,
)
_IN_A_VENV = re.compile(
    r"bin|scripts|lib|lib64|include|share|etc|pyvenv\.cfg|cachedir\.tag|\.gitignore", re.IGNORECASE
)


class FileProblem(ValueError):
    """Why a file cannot be used, in words that follow "it is"."""


@dataclass(frozen=True)
class Entry:
    """A file or a folder, by the parts of its path. A folder's last part is empty."""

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

    def with_parts(self, *parts: str) -> "Entry":
        return replace(self, parts=parts)


Groups = dict[str, list[Entry]]
"""Entries by their names at the top: a file alone, or all that a folder holds."""


def by_first_part(entries: Iterable[Entry]) -> Groups:
    groups: Groups = {}
    for entry in entries:
        groups.setdefault(entry.parts[0], []).append(entry)
    return groups


def is_zip(filename: str) -> bool:
    return filename.lower().endswith(".zip")


def without_zip_suffix(filename: str) -> str:
    return filename[: -len(".zip")] if is_zip(filename) else filename


def may_hold_a_bot(filename: str) -> bool:
    return is_program(filename) or is_zip(filename)


def has_a_private_name(name: str) -> bool:
    """Whether a file is named as if hidden, or the lecturer's own. `. Ada` has no first name."""
    return name == "venv" or (name.startswith(("_", ".")) and not name.startswith(". "))


def _is_clutter(parts: tuple[str, ...], *, is_folder: bool) -> bool:
    """Whether a system or an editor made the last of these. Code in a venv may be a student's."""
    *folders, name = parts
    if folders[-1:] in (["venv"], [".venv"]) and _IN_A_VENV.fullmatch(name):
        return True
    return bool(_MADE_BY_TOOLS.fullmatch(name)) or zips.is_junk(name, is_folder=is_folder)


# Folders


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
            mode, size = _mode_and_size(path, follows_links=not parts)
            inner = (*parts, path.name)
            if _is_clutter(inner, is_folder=stat.S_ISDIR(mode)):
                continue
            if stat.S_ISDIR(mode):
                folders.append(inner)
                yield Entry((*inner, ""))
            else:
                opener = partial(io.FileIO, path) if stat.S_ISREG(mode) else None
                yield Entry(inner, size, opener)


def _mode_and_size(path: Path, *, follows_links: bool) -> tuple[int, int]:
    try:
        status = path.stat(follow_symlinks=follows_links)
    except OSError:
        return 0, 0
    return status.st_mode, status.st_size


# Zips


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


def is_feedback(path: Path) -> bool:
    """Whether a file is a zip of our reports. A zip ends with its comment."""
    with suppress(OSError), path.open("rb") as file:
        file.seek(-len(FEEDBACK_COMMENT), io.SEEK_END)
        return file.read() == FEEDBACK_COMMENT
    return False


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
    """The index of the first part of a path that is clutter, if one is."""
    for depth in range(min(len(parts), 2 * MAX_DEPTH)):
        if _is_clutter(parts[: depth + 1], is_folder=depth + 1 < len(parts)):
            return depth
    return None


def _code_in(archive: zipfile.ZipFile) -> Iterator[str]:
    """The text of a zip's programs, or the start of each if they are large."""
    programs = [member for member in archive.infolist() if is_program(member.filename)]
    for member in programs:
        # What cannot be read is reported when it is copied.
        with suppress(Exception), _open_member(archive, member) as file:
            yield decode(file.read(_MAX_CODE_BYTES // len(programs)))


def _open_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> IO[bytes]:
    if zips.has_unusual_method(member):
        raise FileProblem("packed by an unusual method")
    return archive.open(member)
