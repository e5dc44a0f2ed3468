"""Canvas makes `name_ID_UPLOAD_bot.py`, with `LATE_` before the id if it was late.

Its id is that of the Canvas user. With anonymous grading, an id such as `anon_a1B2c` stands for the
name too. Such names have to be told from a student's own, like `ada_2026_10_bot.py`.
"""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from puzzles_widgets.arena.submissions.archives import Entry, may_hold_a_bot

from .records import Attempt, Owned, Platform, Student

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


class _Reading(NamedTuple):
    student: Student
    entry: Entry


def is_upload(name: str) -> bool:
    return _read(Entry((name,)), _CANVAS) is not None


def _read(entry: Entry, pattern: re.Pattern[str]) -> _Reading | None:
    """One way to read a file's name, if it is a likely one."""
    match = pattern.fullmatch(entry.parts[0])
    if not match:
        return None
    upload = int(match["upload"] or 0)
    is_certain = match["late"] == "LATE_" or match["page"] or match["id"].startswith("anon")
    if not is_certain and not _are_ids(int(match["id"]), upload):
        return None
    name = match["name"] or match["id"]
    student = Student(name, match["id"], Platform.CANVAS, is_late=bool(match["late"]))
    file = entry.with_parts(match["file"] or match["page"], *entry.parts[1:])
    return _Reading(student, replace(file, upload=upload))


def _are_ids(user: int, upload: int) -> bool:
    """Whether two numbers in a file's name are likely to be Canvas's, and not a student's own."""
    is_date_and_time = _DATE.fullmatch(str(user)) and upload < 10**6
    is_a_date = upload <= _LAST_DAY and (user <= _LAST_DAY or user in _YEARS)
    is_student_number_and_draft = upload <= _LAST_DAY and user >= 10**6
    return not (is_date_and_time or is_a_date or is_student_number_and_draft)


def owners(entries: Sequence[Entry]) -> dict[Entry, Owned]:
    """Whose each file is, if Canvas named these files.

    A name with three numbers can be read in two ways. In team_1_501_9001_bot.py a number ends the
    name of a group, and in ada_501_9001_2024_bot.py a number starts the file's own name. A
    student's other files settle it, or else the size of the number.
    """
    as_students = _readings(entries, _CANVAS)
    as_groups = _readings(entries, _CANVAS_GROUP)
    in_doubt = as_students.keys() & as_groups.keys()
    students_in_doubt = {as_students[entry].student for entry in in_doubt}
    namesakes = Counter(student.name for student in students_in_doubt)
    uploads = Counter(as_students[entry].entry.upload for entry in _one_for_each_name(in_doubt))

    def is_a_groups(entry: Entry) -> bool:
        student, file = as_students[entry]
        # No two uploads have the same number.
        if as_groups[entry].student.is_late or uploads[file.upload] > 1:
            return True
        most_digits = 4 if namesakes[student.name] > 1 else 2
        return student.id.isdigit() and len(student.id) <= most_digits and not student.is_late

    of_groups = set(filter(is_a_groups, in_doubt))
    students = {owned.student for entry, owned in as_students.items() if entry not in of_groups}
    of_students = {
        entry: owned for entry, owned in as_students.items() if owned.student in students
    }
    found = as_groups | of_students
    if not _are_from_canvas(list(found.values())):
        return {}
    return {entry: Owned(Attempt((student,)), file) for entry, (student, file) in found.items()}


def _readings(entries: Sequence[Entry], pattern: re.Pattern[str]) -> dict[Entry, _Reading]:
    readings = {entry: _read(entry, pattern) for entry in entries}
    return {entry: owned for entry, owned in readings.items() if owned}


def _one_for_each_name(entries: set[Entry]) -> list[Entry]:
    """One entry for each upload. An upload that was unpacked into a folder has many."""
    by_name = {entry.parts[0]: entry for entry in entries}
    return list(by_name.values())


def _are_from_canvas(files: Sequence[_Reading]) -> bool:
    """Whether files that are named as Canvas names them did come from it.

    They did not if all are data, or if most share an id, as ada_2026_101_bot.py shares a year.
    """
    students = {(file.student.name, file.student.id) for file in files}
    ids = Counter(number for _, number in students)
    most_with_one_id = max(ids.values(), default=0)
    ids_differ = most_with_one_id == 1 or most_with_one_id <= len(students) / 2
    names = [file.entry.name for file in files]
    has_work = any(may_hold_a_bot(name) or name in ONLINE_PAGES for name in names)
    return has_work and ids_differ
