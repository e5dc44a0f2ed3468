"""Who handed in what, and when."""

import enum
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from puzzles_widgets.arena.runner.programs import Definitions, Notebook
from puzzles_widgets.arena.submissions.archives import Entry
from puzzles_widgets.files.printable import one_line


class Platform(enum.Enum):
    MOODLE = "Moodle"
    CANVAS = "Canvas"
    BLACKBOARD = "Blackboard"
    BRIGHTSPACE = "Brightspace"
    GRADESCOPE = "Gradescope"


@dataclass(frozen=True)
class Student:
    """Who handed a program in."""

    name: str
    id: str = ""
    """What the course platform knows them by, if it said."""
    platform: Platform | None = None
    is_late: bool = False
    group: str = ""
    """What they share with those who handed in the same work with them, if any did."""
    upload: int = 0
    """Canvas's number for their last file."""
    has_files: bool = True
    file: str = ""
    """The name of the file that holds the bot, if one does."""
    notes: tuple[str, ...] = ()
    """Sentences that say how the bot was chosen, where there was a choice."""

    def with_work(self, work: Definitions, notes: Sequence[str] = ()) -> "Student":
        """The student, with the file and the notes of their work."""
        file = Path(work.path).name if work.readable else ""
        for program in work.readable:
            if isinstance(program, Notebook):
                notes = [*notes, *(note for note in program.extract.notes if note not in notes)]
        return replace(self, file=file, notes=(*self.notes, *map(one_line, notes)))


@dataclass(frozen=True)
class Attempt:
    """What a student, or a group of them, handed in at one time."""

    students: tuple[Student, ...]
    name: str = ""
    """What the download calls it. Moodle and Canvas give only the last attempt, and no name."""
    time: datetime | None = None
    files: tuple[Entry, ...] = ()


class Owned(NamedTuple):
    """The attempt that a file is part of, and the file under the name that its owner gave it."""

    attempt: Attempt
    entry: Entry
