"""The bots of a tournament, from a dict or as students really hand them in, each under a name."""

import contextlib
import hashlib
import os
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path

from ..engine import Bot, Game
from ..engine.internal import is_in_browser, resolve
from ._archives import Entry, by_first_part, folder_entries
from ._platforms import Student
from ._programs import Function, Notebook, Program, Script, Unreadable, is_program, read_program
from ._protocol import classes_in, one_line, pack_with_sources
from ._submissions import STUDENT_BYTES, STUDENT_FILES, Submission, read_submissions, shown

Bots = Mapping[str, Bot | str | os.PathLike[str]] | str | os.PathLike[str]


@dataclass(frozen=True)
class Entrants:
    """The programs and their students, both by the unique name that tables show."""

    programs: dict[str, Program]
    students: dict[str, Student]
    skipped: dict[str, str] = field(default_factory=dict)
    """For each file that was passed over, why."""
    _own_folders: dict[str, Path] = field(default_factory=dict)

    def digest(self, name: str) -> str:
        """A hash of a program and the files beside it that it may use, wherever they are.

        Ask before it plays, as a bot may write files.
        """
        digest = hashlib.sha256()
        for part in self._parts(name):
            digest.update(hashlib.sha256(part).digest())
        return digest.hexdigest()

    def _parts(self, name: str) -> Iterator[bytes]:
        match program := self.programs[name]:
            case Function():
                yield program.data
            case Unreadable():
                yield ascii(program.problem).encode()
            case Script() | Notebook():
                yield ascii(program.source).encode()
                own = self._own_folders.get(name)
                for entry in folder_entries(own) if own else _files_named_in(program):
                    yield from (ascii(entry.parts).encode(), _contents(entry))


def _files_named_in(program: Script | Notebook) -> Iterator[Entry]:
    """What a program or its helpers mention, in a folder that classmates and results share."""
    path, sources = Path(program.path), [program.source]
    others = {}
    with contextlib.suppress(OSError):
        others = by_first_part(islice(folder_entries(path.parent), 10 * STUDENT_FILES))
        others.pop(path.name, None)
    while sources:
        words = set(re.findall(r"\w+", source := sources.pop()))
        for name in [*others]:
            if name.removesuffix(".py") in words or ("." in name and name in source):
                for entry in others.pop(name):
                    yield entry
                    if entry.name.endswith(".py"):
                        sources.append(_contents(entry).decode(errors="replace"))


def _contents(entry: Entry) -> bytes:
    with contextlib.suppress(OSError):
        if entry.open:
            with entry.open() as file:
                return file.read(min(entry.size, STUDENT_BYTES))
    return b""


@contextlib.contextmanager
def read_entrants(game: Game, bots: Bots) -> Iterator[Entrants]:
    """The entrants, whose files last until the block ends."""
    if isinstance(bots, str | os.PathLike):
        with read_submissions(Path(bots).expanduser()) as (submissions, skipped):
            yield _named(submissions, skipped)
    elif isinstance(bots, Mapping):
        programs = {name: program_of(game, name, bot) for name, bot in bots.items()}
        yield Entrants(
            programs, {name: Student(name).with_bot(programs[name]) for name in programs}
        )
    else:
        raise TypeError(
            'bots must be a dict such as {"mine": my_bot, "house": "hard"}, a folder or a zip, '
            f"not a {type(bots).__name__}."
        )


def _named(submissions: list[Submission], skipped: dict[str, str]) -> Entrants:
    """The entrants in order, with namesakes told apart by their ids, or else by primes."""

    def name_of(student: Student) -> str:
        return shown(student.name).strip() or shown(student.file or student.id) or "?"

    def order(submission: Submission) -> tuple[str, int, str]:
        """Of two names that read the same, the one with nothing hidden in it keeps it."""
        student = submission.student
        return f"{name_of(student)}.py", len(student.name), student.id

    entrants = Entrants({}, {}, skipped)
    counts = Counter(name_of(each.student) for each in submissions)
    for each in sorted(submissions, key=order):
        student = replace(each.student, name=name_of(each.student))
        name = student.name + f" ({student.id})" * (counts[student.name] > 1 and bool(student.id))
        while name in entrants.programs:  # ada.py beside ada.PY
            name += "′"
        entrants.programs[name], entrants.students[name] = each.program, student
        if each.folder:
            entrants._own_folders[name] = each.folder
    return entrants


def program_of(game: Game, name: object, bot: object) -> Program:
    """A function, a level, a .py file or a notebook as a program."""
    if not isinstance(name, str) or not name.strip():
        raise TypeError(f"Each key of bots must be a name, not {name!r}.")
    if isinstance(bot, os.PathLike) or (isinstance(bot, str) and is_program(bot)):
        if not (path := Path(bot).expanduser()).is_file():
            missing = f"The bot {name!r} should be in {path}, which is not a file."
            raise FileNotFoundError(one_line(missing))
        return read_program(path)
    function = resolve(bot, game.bots(), role=f"The bot {name!r}")
    try:
        classes = classes_in(function) if is_in_browser() else ()
        return Function(*pack_with_sources(function, classes), classes)
    except Exception as error:
        raise TypeError(
            f"The bot {name!r} cannot be sent to a process of its own: {error}. Does it use a "
            "widget, an open file or a lock that was made outside it?"
        ) from error
