"""The names that course platforms give to what students hand in."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from puzzles_widgets.arena.runner.programs import Notebook, Program, Script, is_program
from puzzles_widgets.files.printable import one_line

from .archives import Entry, is_zip

# A folder, or else the start of a file's name. The default group has no id.
_MOODLE = re.compile(
    r"(?P<name>.*?)(_+(?P<id>\d+))?_+assignsubmission_[a-z]+(_(?P<file>.*))?", re.DOTALL
)
# The student's id comes first, and then the upload's. Anonymous grading leaves the name out.
_CANVAS_END = (
    r"(?P<late>LATE_|late_)?(?P<id>(?<=_)[1-9]\d*|anon_[A-Za-z0-9]{5})_"
    r"((?P<upload>[1-9]\d*)_(?P<file>.+)|(?P<page>(link|text)\.html))"
)
_CANVAS = re.compile(r"((?P<name>[^ .]*?)_)??" + _CANVAS_END)
# Canvas leaves no number between two underscores in a name, but one may end it.
_CANVAS_GROUP = re.compile(r"(?P<name>[^ .]*?_\d+)_" + _CANVAS_END)
_LAST_DAY = 31
_YEARS = range(2000, 2100)
_DATE = re.compile(r"20[2-9]\d(0[1-9]|1[0-2])[0-3]\d")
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


class Owned(NamedTuple):
    """A file's owner, and the file under the name that its owner gave it."""

    student: Student
    entry: Entry


def may_hold_a_bot(entry: Entry) -> bool:
    return is_program(entry.name) or is_zip(entry.name)


def is_set_aside(name: str) -> bool:
    """Whether a name at the top is hidden or the lecturer's own. `. Ada` has no first name."""
    is_marked = name == "venv" or (name.startswith(("_", ".")) and not name.startswith(". "))
    return is_marked and not is_from_a_platform(name)


def is_from_a_platform(name: str) -> bool:
    return bool(_MOODLE.fullmatch(name) or _on_canvas(Entry((name,)), _CANVAS))


def owners(entries: Sequence[Entry]) -> list[Owned | None]:
    """Whose each file is, if a platform named it."""
    moodle = [_on_moodle(entry) for entry in entries]
    canvas = _canvas_owners([entry for entry in entries if not _on_moodle(entry)])
    return [owned or canvas.get(entry) for entry, owned in zip(entries, moodle, strict=True)]


def _on_moodle(entry: Entry) -> Owned | None:
    for depth, part in enumerate(entry.parts):
        if match := _MOODLE.fullmatch(part):
            parts = (*filter(None, [match["file"]]), *entry.parts[depth + 1 :])
            number = match["id"] or ""
            return Owned(Student(match["name"] or number, number), entry.at(*parts or [""]))
        if is_set_aside(part):
            break
    return None


def _on_canvas(entry: Entry, pattern: re.Pattern[str]) -> Owned | None:
    """One way to read a file's name, if it is a likely one."""
    if not (match := pattern.fullmatch(entry.parts[0])):
        return None
    upload = int(match["upload"] or 0)
    is_certain = match["late"] == "LATE_" or match["page"] or match["id"].startswith("anon")
    if not is_certain and not _are_ids(int(match["id"]), upload):
        return None
    student = Student(match["name"] or match["id"], match["id"], is_late=bool(match["late"]))
    file = entry.at(match["file"] or match["page"], *entry.parts[1:])
    return Owned(student, replace(file, upload=upload))


def _are_ids(user: int, upload: int) -> bool:
    """Not if they read as a date or a time, or as a student's long number and a draft's."""
    if _DATE.fullmatch(str(user)) and upload < 10**6:
        return False
    return upload > _LAST_DAY or not (user <= _LAST_DAY or user in _YEARS or user >= 10**6)


def _canvas_owners(entries: Sequence[Entry]) -> dict[Entry, Owned]:
    """In team_1_501_9001_bot.py a number ends the name, and in ada_501_9001_2024_bot.py a number
    starts the file's own. A student's other files settle it, or else the size of the number.
    """
    plain = {entry: owned for entry in entries if (owned := _on_canvas(entry, _CANVAS))}
    grouped = {entry: owned for entry in entries if (owned := _on_canvas(entry, _CANVAS_GROUP))}
    both = plain.keys() & grouped.keys()
    namesakes = Counter(student.name for student in {plain[entry].student for entry in both})
    uploads = Counter(plain[entry].entry.upload for entry in _one_for_each_name(both))

    def looks_like_a_group(entry: Entry) -> bool:
        student, file = plain[entry]
        if grouped[entry].student.is_late or uploads[file.upload] > 1:
            return True
        is_numbered = len(student.id) <= (4 if namesakes[student.name] > 1 else 2)
        return is_numbered and student.id.isdigit() and not student.is_late

    groups = set(filter(looks_like_a_group, both))
    known = {owned.student for entry, owned in plain.items() if entry not in groups}
    found = grouped | {entry: owned for entry, owned in plain.items() if owned.student in known}
    return found if _are_from_canvas([*found.values()]) else {}


def _one_for_each_name(entries: set[Entry]) -> list[Entry]:
    """An upload that was unpacked into a folder has many entries."""
    return [*{entry.parts[0]: entry for entry in entries}.values()]


def _are_from_canvas(files: Sequence[Owned]) -> bool:
    """Not if they are all data, or if most share an id, as ada_2026_101_bot.py shares a year."""
    students = {(file.student.name, file.student.id) for file in files}
    sharing = max(Counter(number for _, number in students).values(), default=0)
    has_work = any(may_hold_a_bot(file.entry) or file.entry.name in ONLINE_PAGES for file in files)
    return has_work and (sharing == 1 or 2 * sharing <= len(students))
