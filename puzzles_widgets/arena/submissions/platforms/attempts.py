"""A download's files sorted into attempts, and the attempt that counts for each student."""

from collections import defaultdict
from collections.abc import Container, Sequence
from dataclasses import replace
from datetime import datetime

from puzzles_widgets.arena.submissions.archives import (
    Entry,
    Groups,
    by_first_part,
    has_a_private_name,
)
from puzzles_widgets.files.printable import one_line

from . import blackboard, brightspace, canvas, gradescope, moodle
from .records import Attempt, Owned, Student

EARLIER_ATTEMPT = "an earlier attempt"
"""Why one is skipped."""

# Moodle's names may be at any depth, and Canvas's are the easiest to match by chance.
_READERS = gradescope.owners, blackboard.owners, brightspace.owners, moodle.owners, canvas.owners


def is_from_a_platform(name: str, beside: Container[str] = ()) -> bool:
    """Whether a platform gave a file or a folder its name. `beside` are the names next to it."""
    if any(pattern.fullmatch(name) for pattern in (moodle.NAME, blackboard.NAME, brightspace.NAME)):
        return True
    return canvas.is_upload(name) or gradescope.is_submission(name, beside)


def is_set_aside(name: str) -> bool:
    """Whether a name at the top is hidden or the lecturer's own."""
    return has_a_private_name(name) and not is_from_a_platform(name)


def owners(entries: Sequence[Entry]) -> dict[Entry, Owned]:
    """Whose each file is, of those that a platform named."""
    found: dict[Entry, Owned] = {}
    for read in _READERS:
        found |= read([entry for entry in entries if entry not in found])
    return found


def attempts_in(entries: Sequence[Entry]) -> tuple[list[Attempt], Groups]:
    """The attempts that a platform named, and the other files by their names at the top."""
    found = owners(entries)
    files = defaultdict(list)
    for owned in found.values():
        files[owned.attempt].append(owned.entry)
    attempts = [replace(attempt, files=tuple(files[attempt])) for attempt in files]
    others = by_first_part(entry for entry in entries if entry not in found)
    if any(gradescope.is_submission(attempt.name, others) for attempt in attempts):
        metadata = others.pop(gradescope.METADATA)[0]
        attempts = gradescope.with_submitters(attempts, metadata)
    return attempts, others


def for_whom_they_count(attempts: Sequence[Attempt]) -> list[Attempt]:
    """The attempts, each with only those students who made no later one."""
    histories = defaultdict(list)
    for attempt in attempts:
        for student in attempt.students:
            histories[_identity(student, attempt)].append(attempt)
    narrowed = []
    for attempt in attempts:
        students = []
        for student in attempt.students:
            history = histories[_identity(student, attempt)]
            if len(history) == 1:
                students.append(student)
            elif attempt is max(history, key=_time_of):
                time = f"{attempt.time:%Y-%m-%d %H:%M}"
                note = f"Of {len(history)} attempts, the one of {time} counts."
                students.append(replace(student, notes=(note,)))
        narrowed.append(replace(attempt, students=tuple(students)))
    return narrowed


def _identity(student: Student, attempt: Attempt) -> object:
    """What a student's attempts have in common. Without an id, a namesake's would have it too."""
    if attempt.name and student.id:
        return student.platform, student.id
    return student, id(attempt)


def _time_of(attempt: Attempt) -> datetime:
    if attempt.time is None:
        problem = f"{attempt.name} is one of several attempts, and its date cannot be read."
        advice = "Delete the earlier attempts, or download them again with the platform in English."
        raise ValueError(one_line(f"{problem} {advice}"))
    return attempt.time
