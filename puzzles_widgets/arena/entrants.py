"""The bots of a tournament, from a dict or as students really hand them in, each under a name."""

import contextlib
import os
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from puzzles_widgets.engine import Bot, Game
from puzzles_widgets.engine.bots.calling import is_ours, resolve
from puzzles_widgets.engine.scheduling.scheduler import is_in_browser
from puzzles_widgets.files.printable import one_line

from .own_files import OwnFiles, in_own_folder, in_shared_folders
from .runner.pickling import classes_in, pack_with_sources
from .runner.programs import (
    Definitions,
    Function,
    InFiles,
    Program,
    is_in_files,
    is_program,
    read_definitions,
)
from .sources import Sources, digest_of
from .submissions.platforms.records import Student
from .submissions.students import Submission, read_submissions, shown

Bots = Mapping[str, Bot | str | os.PathLike[str]] | str | os.PathLike[str]


@dataclass(frozen=True)
class Entrants:
    """The students and their work, both by the unique name that tables show."""

    work: dict[str, Definitions | Function]
    """Their files, or a bot that was given as a function."""
    students: dict[str, Student]
    skipped: dict[str, str] = field(default_factory=dict)
    """For each file that was passed over, why."""
    files: dict[str, OwnFiles] = field(default_factory=dict)
    """For each whose work is in files, the files that it may use."""
    _digests_of_modules: dict[str, str] = field(default_factory=dict)

    @cached_property
    def programs(self) -> dict[str, Program]:
        """Their bots."""
        return {
            name: work.files["bot"] if isinstance(work, Definitions) else work
            for name, work in self.work.items()
        }

    @property
    def paths(self) -> list[Path]:
        return [Path(work.path) for work in _in_files(self.work).values()]

    def digest(self, name: str, program: Program) -> str:
        """A hash of a program of someone's and all the files that it may use, wherever they are."""
        if not is_in_files(program):
            return digest_of(ascii(program).encode(), [])
        own = self.files[name]
        # A notebook's own file changes with every run of it, and its code does not.
        others = [each for each in own.names if own.folder / each != Path(program.path)]
        imported = list(map(self._digest_of_module, own.mentions.absolute_imports))
        code = ascii((program.source, others, imported)).encode()
        return digest_of(code, [own.folder / each for each in others])

    def _digest_of_module(self, name: str) -> str:
        """A hash of a library of the lecturer's. Those that are installed all have the same."""
        if name not in self._digests_of_modules:
            self._digests_of_modules[name] = digest_of(b"", Sources.of([name]).files)
        return self._digests_of_modules[name]


@contextlib.contextmanager
def read_entrants(
    game: Game | None,
    bots: Bots,
    private_paths: Sequence[Path] = (),
    wanted: Sequence[str] = ("bot",),
) -> Iterator[Entrants]:
    """The entrants, whose files last until the block ends. None has a file of another's.

    `wanted` are the names of the functions that they were to define.
    """
    if isinstance(bots, str | os.PathLike):
        with read_submissions(Path(bots).expanduser(), wanted) as (submissions, skipped):
            yield _named(submissions, skipped, private_paths)
    elif isinstance(bots, Mapping):
        work = {name: _work_of(game, name, bot, wanted) for name, bot in bots.items()}
        files = in_shared_folders(_in_files(work), private_paths=private_paths)
        yield Entrants(work, _students_of(work), files=files)
    else:
        raise TypeError(
            'bots must be a dict such as {"mine": my_bot, "house": "hard"}, a folder or a zip, '
            f"not a {type(bots).__name__}."
        )


def read_opponents(game: Game | None, bots: Mapping[str, object]) -> Entrants:
    """A lecturer's opponents, which may import each other."""
    work = {
        name: _work_of(game, name, bot, ["bot"], is_opponent=True) for name, bot in bots.items()
    }
    files: dict[str, OwnFiles] = {}
    for name, definitions in _in_files(work).items():
        files |= in_shared_folders({name: definitions})
    return Entrants(work, _students_of(work), files=files)


def _students_of(work: Mapping[str, Definitions | Function]) -> dict[str, Student]:
    return {
        name: Student(name).with_work(each) if isinstance(each, Definitions) else Student(name)
        for name, each in work.items()
    }


def _in_files(work: Mapping[str, Definitions | Function]) -> dict[str, InFiles]:
    return {name: each for name, each in work.items() if is_in_files(each)}


def _named(
    submissions: list[Submission], skipped: dict[str, str], private_paths: Sequence[Path]
) -> Entrants:
    """The entrants in order, with namesakes told apart by their ids, or else by primes."""
    entrants = Entrants({}, {}, skipped)
    counts = Counter(_name_of(submission.student) for submission in submissions)
    for submission in sorted(submissions, key=_order):
        student = replace(submission.student, name=_name_of(submission.student))
        name = student.name
        if counts[name] > 1 and student.id:
            name += f" ({student.id})"
        while name in entrants.work:  # ada.py beside ada.PY
            name += "′"
        entrants.work[name] = submission.work
        entrants.students[name] = student
        if submission.folder and submission.work.readable:
            entrants.files[name] = in_own_folder(submission.work, submission.folder)
    loose = {name: each for name, each in entrants.work.items() if name not in entrants.files}
    with_own_folders = [each.student.name for each in submissions if each.folder]
    entrants.files.update(in_shared_folders(_in_files(loose), with_own_folders, private_paths))
    return entrants


def _name_of(student: Student) -> str:
    return shown(student.name).strip() or shown(student.file or student.id) or "?"


def _order(submission: Submission) -> tuple[str, int, str]:
    """A key that sorts students as a folder would list their .py files.

    Of two names that read the same, the one with nothing hidden in it comes first, and so keeps it.
    """
    student = submission.student
    return f"{_name_of(student)}.py", len(student.name), student.id


def _work_of(
    game: Game | None,
    name: object,
    bot: object,
    wanted: Sequence[str],
    *,
    is_opponent: bool = False,
) -> Definitions | Function:
    """What a function, a level, a .py file or a notebook defines."""
    if not isinstance(name, str) or not name.strip():
        raise TypeError(f"Each key of bots must be a name, not {name!r}.")
    if isinstance(bot, os.PathLike) or (isinstance(bot, str) and is_program(bot)):
        path = Path(bot).expanduser()
        if not path.is_file():
            missing = f"The bot {name!r} should be in {path}, which is not a file."
            raise FileNotFoundError(one_line(missing))
        return read_definitions(path, wanted)
    if game is None or list(wanted) != ["bot"]:
        raise TypeError(f"Checks take functions by name from a file, so {name!r} must be a file.")
    function = resolve(bot, game.bots(), role=f"The bot {name!r}")
    # A student who hands in our search with a vast depth is timed like any other.
    is_built_in = is_ours(function) and (is_opponent or function in game.bots().values())
    try:
        classes = classes_in(function) if is_in_browser() else ()
        return Function(*pack_with_sources(function, classes), classes, is_built_in)
    except Exception as error:
        raise TypeError(
            f"The bot {name!r} cannot be sent to a process of its own: {error}. Does it use a "
            "widget, an open file or a lock that was made outside it?"
        ) from error
