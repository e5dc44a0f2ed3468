"""Which files go with a program: all of a student's folder, or what it asks for in a shared one."""

import contextlib
import functools
import os
import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from puzzles_widgets.files.text import decode

from .reports.outputs import is_output
from .runner.programs import MAX_BYTES, InFiles, is_program, stem_of
from .submissions.archives import folder_entries, is_zip
from .submissions.mentions import Mentions
from .submissions.students import STUDENT_FILES

_SETTINGS = (".json", ".toml", ".yaml", ".yml", ".ini", ".cfg")
_MAX_BYTES_OF_SETTINGS = 100_000


@dataclass(frozen=True)
class OwnFiles:
    """The files that one program may use."""

    folder: Path
    names: tuple[str, ...]
    """Their paths from that folder."""
    mentions: Mentions
    """What the program asks for, with the helpers that it imports."""

    @property
    def paths(self) -> list[Path]:
        return [self.folder / name for name in self.names]


class _Request(NamedTuple):
    """What some code asks for in a folder, by itself or through its helpers."""

    names: list[str]
    """The files and folders at the top."""
    mentions: Mentions
    """All that the code and its helpers mention."""


def in_own_folder(program: InFiles, folder: Path) -> OwnFiles:
    """All that a student handed in."""
    names = sorted(path.relative_to(folder).as_posix() for path in _files_in(folder))
    request = _Listing(Path(program.path).parent).request(Mentions.in_source(program.source))
    return OwnFiles(folder, tuple(names), request.mentions)


def in_shared_folders(
    programs: Mapping[str, InFiles],
    with_own_folders: Collection[str] = (),
    private_paths: Iterable[Path] = (),
) -> dict[str, OwnFiles]:
    """Each program's file, and what it asks for beside that, unless it is somebody else's.

    A program asks for a file by importing it, by having its name in a string, or by a pattern such
    as "*.npy". Its helpers and small files of settings ask on its behalf. It never gets another
    student's program or a file named after them, a hidden file, a zip or one of our reports.

    `with_own_folders` are the names of other students, whose folders and files may lie there too.
    No program gets any of `private_paths`.
    """
    paths = {name: Path(program.path) for name, program in programs.items()}
    private = [*paths.values(), *private_paths]
    found = {}
    for folder in {path.parent for path in paths.values()}:
        listing = _Listing(folder)
        listing.hide(private)
        listing.hide_files_named_after(with_own_folders)
        students = [name for name, path in paths.items() if path.parent == folder]
        requests = {
            student: listing.request(Mentions.in_source(programs[student].source))
            for student in students
        }
        owners = _owners(requests, {student: stem_of(paths[student].name) for student in students})
        for student, request in requests.items():
            granted = [name for name in request.names if student in owners[name]]
            files = (paths[student].name, *listing.files_of(granted))
            found[student] = OwnFiles(folder, files, request.mentions)
    return found


def files_asked_for(mentions: Mentions, folder: Path) -> list[Path]:
    """The files in a folder that some code of the lecturer's asks for."""
    listing = _Listing(folder)
    return [folder / path for path in listing.files_of(listing.request(mentions).names)]


class _Listing:
    """What lies at the top of a folder, apart from hidden files and our own results."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._names: set[str] = set()
        with contextlib.suppress(OSError):
            self._names = {name for name in os.listdir(folder) if not name.startswith(".")}
        # Every bot of a class asks about the same files.
        self._is_output = functools.cache(lambda name: is_output(folder / name))
        self._mentions_under = functools.cache(self._read_mentions)

    def hide(self, paths: Iterable[Path]) -> None:
        """Leave out some files, with their other forms, or the folders that they are in."""
        for path in paths:
            if path != self._folder and path.is_relative_to(self._folder):
                top = path.relative_to(self._folder).parts[0]
                stem = stem_of(top)
                self._names -= {top, f"{stem}.py", f"{stem}.py.txt", f"{stem}.ipynb"}

    def hide_files_named_after(self, students: Collection[str]) -> None:
        self._names = {name for name in self._names if not _namesake(name, students)}

    def request(self, start: Mentions) -> _Request:
        """What some code asks for, then what that asks for, and so on."""
        mentions = Mentions()
        mentions |= start
        wanted: set[str] = set()
        while more := self._asked_by(mentions, self._names - wanted):
            wanted |= more
            for name in more:
                mentions |= self._mentions_under(name)
        return _Request(sorted(wanted), mentions)

    def files_of(self, names: Iterable[str]) -> list[str]:
        """The paths of the files with those names, and of those in folders with those names."""
        files = []
        for name in sorted(names):
            if (self._folder / name).is_dir():
                entries = islice(folder_entries(self._folder / name), 10 * STUDENT_FILES)
                paths = ("/".join((name, *entry.parts)) for entry in entries if entry.open)
                files += [path for path in paths if "/." not in path]
            elif (self._folder / name).is_file():
                files.append(name)
        return files

    def _asked_by(self, mentions: Mentions, names: set[str]) -> set[str]:
        composed = {name for name in names if mentions.may_compose(name) and not is_program(name)}
        asked = mentions.named_among(names) | composed
        # A zip is as likely as not the class's own.
        return {name for name in asked if not (is_zip(name) or self._is_output(name))}

    def _read_mentions(self, name: str) -> Mentions:
        mentions = Mentions()
        for path in self.files_of([name]):
            mentions |= _mentions_in(self._folder / path)
        return mentions


def _owners(requests: Mapping[str, _Request], stems: Mapping[str, str]) -> dict[str, list[str]]:
    """Who gets each of the files that students asked for. `stems` are those of their programs."""
    askers: dict[str, list[str]] = {}
    named_outright = {}
    for student, request in requests.items():
        named_outright[student] = request.mentions.named_among(request.names)
        for name in request.names:
            askers.setdefault(name, []).append(student)
    owners = {}
    for name, students in askers.items():
        namesake = _namesake(name, stems.values())
        namesakes = [student for student in students if stems[student] == namesake]
        # If several ask for a_star.py and a.py does not, the likeness is chance.
        if namesakes or (namesake and len(students) == 1):
            owners[name] = namesakes
        else:
            # To name a file is a better claim than to match it with "*.npy".
            by_name = [student for student in students if name in named_outright[student]]
            owners[name] = by_name or students
    return owners


def _namesake(filename: str, students: Iterable[str]) -> str | None:
    """The student whom a file is named after, as ada_weights.npy and weights-ada.npy are."""
    words = _words(re.sub(r"\.[a-z0-9]+$", "", filename))
    return max((name for name in students if _words(name) in words), key=len, default=None)


@functools.lru_cache(maxsize=10_000)
def _words(name: str) -> str:
    """A name's words with a space on either side of each, so that `in` finds only whole ones."""
    words = re.findall(r"[^\W_]+", unicodedata.normalize("NFC", name).casefold())
    return f" {' '.join(words)} "


def _mentions_in(path: Path) -> Mentions:
    """What a helper mentions, or a small file of settings, which may name a file of weights."""
    mentions = Mentions()
    with contextlib.suppress(OSError):
        if path.suffix == ".py" and path.stat().st_size <= MAX_BYTES:
            return Mentions.in_source(path.read_bytes())
        if path.suffix in _SETTINGS and path.stat().st_size <= _MAX_BYTES_OF_SETTINGS:
            for word in re.findall(r"[\w./\\-]+", decode(path.read_bytes())):
                mentions.add_text(word)
    return mentions


def _files_in(folder: Path) -> Iterator[Path]:
    for parent, _, names in os.walk(folder):
        yield from (Path(parent, name) for name in names)
