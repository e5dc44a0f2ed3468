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

from .reports.outputs import is_output
from .runner.programs import MAX_BYTES, Notebook, Script, is_program, stem_of
from .submissions.archives import folder_entries, is_zip
from .submissions.mentions import Mentions
from .submissions.students import STUDENT_FILES

_SETTINGS = ".json", ".toml", ".yaml", ".yml", ".ini", ".cfg"
_MOST_BYTES_OF_SETTINGS = 100_000


@dataclass(frozen=True)
class OwnFiles:
    """Some files in a folder."""

    home: Path
    names: tuple[str, ...]
    """Their paths from there."""
    mentions: Mentions
    """What the program asks for, with the helpers that it imports."""

    @property
    def paths(self) -> list[Path]:
        return [self.home / name for name in self.names]


def in_own_folder(program: Script | Notebook, folder: Path) -> OwnFiles:
    """All that a student handed in."""
    names = sorted(path.relative_to(folder).as_posix() for path in _files_in(folder))
    beside = _Shelf(Path(program.path).parent)
    return OwnFiles(folder, tuple(names), beside.asked_for(Mentions.in_source(program.source))[1])


def in_shared_folders(
    programs: Mapping[str, Script | Notebook],
    with_own_folders: Collection[str] = (),
    kept_from_all: Iterable[Path] = (),
) -> dict[str, OwnFiles]:
    """Each program's file, and what it asks for beside that, unless it is somebody else's.

    `with_own_folders` are the names of other students, whose folders and files may lie there too.
    """
    paths = {name: Path(program.path) for name, program in programs.items()}
    private = [*paths.values(), *kept_from_all]
    found = {}
    for home in {path.parent for path in paths.values()}:
        shelf = _Shelf(home, without=private)
        shelf.remove(name for name in shelf if _namesake(name, with_own_folders))
        here = {name: path for name, path in paths.items() if path.parent == home}
        asked = {name: shelf.asked_for(Mentions.in_source(programs[name].source)) for name in here}
        owners = _owners(asked, {name: stem_of(path.name) for name, path in here.items()})
        for name, (wanted, mentions) in asked.items():
            own = [each for each in wanted if name in owners[each]]
            found[name] = OwnFiles(home, (here[name].name, *shelf.files_of(own)), mentions)
    return found


def files_asked_for(mentions: Mentions, home: Path) -> list[Path]:
    """The files in a folder that some code of the lecturer's asks for."""
    shelf = _Shelf(home)
    return [home / name for name in shelf.files_of(shelf.asked_for(mentions)[0])]


class _Shelf:
    """What lies at the top of a folder, apart from hidden files and our own results."""

    def __init__(self, home: Path, without: Iterable[Path] = ()) -> None:
        self._home = home
        self._names: set[str] = set()
        # Every bot of a class asks the same shelf.
        self._is_output = functools.cache(lambda name: is_output(home / name))
        self._mentions_under = functools.cache(self._read)
        with contextlib.suppress(OSError):
            self._names = {name for name in os.listdir(home) if not name.startswith(".")}
        for path in without:
            if path != home and path.is_relative_to(home):
                top = path.relative_to(home).parts[0]
                forms = (f"{stem_of(top)}{suffix}" for suffix in (".py", ".py.txt", ".ipynb"))
                self.remove([top, *forms])

    def __iter__(self) -> Iterator[str]:
        return iter(sorted(self._names))

    def remove(self, names: Iterable[str]) -> None:
        self._names -= set(names)

    def asked_for(self, start: Mentions) -> tuple[list[str], Mentions]:
        """The names that some code asks for, or its helpers do, and all that they mention."""
        mentions = Mentions()
        mentions |= start
        wanted: set[str] = set()
        while more := self._asked_by(mentions, self._names - wanted):
            wanted |= more
            for name in more:
                mentions |= self._mentions_under(name)
        return sorted(wanted), mentions

    def files_of(self, names: Iterable[str]) -> list[str]:
        """The paths of the files with those names, and of those in folders with those names."""
        files = []
        for name in sorted(names):
            if (self._home / name).is_dir():
                entries = islice(folder_entries(self._home / name), 10 * STUDENT_FILES)
                paths = ("/".join((name, *entry.parts)) for entry in entries if entry.open)
                files += [path for path in paths if "/." not in path]
            elif (self._home / name).is_file():
                files.append(name)
        return files

    def _asked_by(self, mentions: Mentions, names: set[str]) -> set[str]:
        composed = {name for name in names if mentions.may_compose(name) and not is_program(name)}
        asked = mentions.named_among(names) | composed
        # A zip is as likely as not the class's own.
        return {name for name in asked if not (is_zip(name) or self._is_output(name))}

    def _read(self, name: str) -> Mentions:
        mentions = Mentions()
        for path in self.files_of([name]):
            mentions |= _mentions_in(self._home / path)
        return mentions


def _owners(
    asked: Mapping[str, tuple[list[str], Mentions]], stems: Mapping[str, str]
) -> dict[str, list[str]]:
    """Who gets each of the files that were asked for. `stems` are those of the programs."""
    askers: dict[str, list[str]] = {}
    for student, (wanted, _) in asked.items():
        for name in wanted:
            askers.setdefault(name, []).append(student)
    named = {student: mentions.named_among(wanted) for student, (wanted, mentions) in asked.items()}
    owners = {}
    for name, students in askers.items():
        namesake = _namesake(name, stems.values())
        namesakes = [each for each in students if stems[each] == namesake]
        # If several ask for a_star.py and a.py does not, the likeness is chance.
        if namesakes or (namesake and len(students) == 1):
            owners[name] = namesakes
        else:
            owners[name] = [each for each in students if name in named[each]] or students
    return owners


def _namesake(filename: str, students: Iterable[str]) -> str | None:
    """The student whom a file is named after, as ada_weights.npy and weights-ada.npy are."""
    words = _words(re.sub(r"\.[a-z0-9]+$", "", filename))
    return max((name for name in students if _words(name) in words), key=len, default=None)


@functools.lru_cache(maxsize=10_000)
def _words(name: str) -> str:
    words = re.findall(r"[^\W_]+", unicodedata.normalize("NFC", name).casefold())
    return f" {' '.join(words)} "


def _mentions_in(path: Path) -> Mentions:
    """Those of a helper, or of a small file of settings, which may name a file of weights."""
    mentions = Mentions()
    with contextlib.suppress(OSError):
        if path.suffix == ".py" and path.stat().st_size <= MAX_BYTES:
            return Mentions.in_source(path.read_bytes())
        if path.suffix in _SETTINGS and path.stat().st_size <= _MOST_BYTES_OF_SETTINGS:
            for word in re.findall(r"[\w./\\-]+", path.read_text("utf-8", errors="replace")):
                mentions.add_text(word)
    return mentions


def _files_in(folder: Path) -> Iterator[Path]:
    for parent, _, names in os.walk(folder):
        yield from (Path(parent, name) for name in names)
