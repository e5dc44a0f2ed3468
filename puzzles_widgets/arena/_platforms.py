"""The names that course platforms give to what students hand in."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ._archives import Entry
from ._programs import Notebook, Program, Script
from ._protocol import one_line

# A folder, or else the start of a file's name. The default group has no id.
_MOODLE = re.compile(
    r"(?P<name>.+?)(_+(?P<id>\d+))?_+assignsubmission_[a-z]+(_(?P<file>.*))?", re.DOTALL
)
# The student's id comes first, and then the file's. Anonymous grading leaves the name out.
_CANVAS = re.compile(
    r"((?P<name>[^ .]*?)_)??(?P<late>LATE_|late_)?(?P<id>(?<=_)[1-9]\d*|anon_[A-Za-z0-9]{5})_"
    r"([1-9]\d*_(?P<file>.+)|(?P<page>(link|text)\.html))"
)
ONLINE_PAGES = {"onlinetext.html": "online text", "text.html": "online text", "link.html": "a link"}


@dataclass(frozen=True)
class Student:
    """Who handed a program in."""

    name: str
    id: str = ""
    """The course platform's number for them, if it gave one."""
    is_late: bool = False
    file: str = ""
    """The name of the file that holds the bot, if one does."""
    notes: tuple[str, ...] = ()
    """Sentences that say how the bot was chosen, where there was a choice."""

    def with_bot(self, program: Program, notes: Sequence[str] = ()) -> "Student":
        """The student, with the file and the notes of a program."""
        file = Path(program.path).name if isinstance(program, Script | Notebook) else ""
        own = program.extract.notes if isinstance(program, Notebook) else ()
        return replace(self, file=file, notes=tuple(map(one_line, (*notes, *own))))


Owned = tuple[Student, Entry]
"""A file's owner, and the file under the name that its owner gave it."""


def on_moodle(entry: Entry) -> Owned | None:
    for depth, part in enumerate(entry.parts):
        if match := _MOODLE.fullmatch(part):
            parts = (*filter(None, [match["file"]]), *entry.parts[depth + 1 :])
            return Student(match["name"], match["id"] or ""), entry.at(*parts or [""])
    return None


def on_canvas(entry: Entry) -> Owned | None:
    if not (match := _CANVAS.fullmatch(entry.parts[0])):
        return None
    student = Student(match["name"] or match["id"], match["id"], is_late=bool(match["late"]))
    return student, entry.at(match["file"] or match["page"], *entry.parts[1:])


def owners(entries: Sequence[Entry]) -> list[Owned | None]:
    """Whose each file is, if a platform named it.

    ada_2024_12_final.py could be from Canvas too. So such names count only if they are not
    outnumbered by other .py files, and if no two students would share an id.
    """
    moodle = [on_moodle(entry) for entry in entries]
    both = [owned or on_canvas(entry) for owned, entry in zip(moodle, entries, strict=True)]
    canvas = {(b[0].name, b[0].id) for m, b in zip(moodle, both, strict=True) if b and not m}
    others = [entry for entry, owned in zip(entries, both, strict=True) if not owned]
    scripts = sum(entry.parts[0].endswith(".py") for entry in others)
    is_canvas = len(entries) - len(others) > scripts and len(canvas) == len({i for _, i in canvas})
    return both if is_canvas else moodle
