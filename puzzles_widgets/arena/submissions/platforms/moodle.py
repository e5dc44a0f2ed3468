"""Moodle makes `Name_ID_assignsubmission_file/bot.py`, or the same with `_` for the slash.

Its id is the participant's number for this assignment, or the group's. Before version 4.1, each
member of a group got a copy of its work, in `Group-Name_ID_assignsubmission_file_/`.
"""

import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

from puzzles_widgets.arena.submissions.archives import Entry, has_a_private_name

from .records import Attempt, Owned, Platform, Student

# A folder, or else the start of a file's name. The default group has no id.
NAME = re.compile(
    r"(?P<name>.*?)(_+(?P<id>\d+))?_+assignsubmission_[a-z]+(_(?P<file>.*))?", re.DOTALL
)


class _Reading(NamedTuple):
    name: str
    id: str
    file: Entry
    may_be_a_members_copy: bool


def owners(entries: Sequence[Entry]) -> dict[Entry, Owned]:
    readings = {entry: reading for entry in entries if (reading := _read(entry))}
    groups = {}
    if all(reading.may_be_a_members_copy for reading in readings.values()):
        groups = _groups_of({reading.name for reading in readings.values()})
    found = {}
    for entry, reading in readings.items():
        group = groups.get(reading.name, "")
        student = Student(reading.name, reading.id, Platform.MOODLE, group=group)
        found[entry] = Owned(Attempt((student,)), reading.file)
    return found


def _read(entry: Entry) -> _Reading | None:
    for depth, part in enumerate(entry.parts):
        if match := NAME.fullmatch(part):
            number = match["id"] or ""
            parts = entry.parts[depth + 1 :]
            if match["file"]:
                parts = (match["file"], *parts)
            file = entry.with_parts(*parts) if parts else entry.with_parts("")
            may_be_a_copy = "-" in match["name"] and match["file"] is not None
            return _Reading(match["name"] or number, number, file, may_be_a_copy)
        if has_a_private_name(part):
            break
    return None


def _groups_of(names: Collection[str]) -> dict[str, str]:
    """The group in each `Group-Name`. Either half may have hyphens of its own.

    >>> _groups_of(["Lab-1-Ada", "Lab-1-Mary-Ann", "Lab-2-Bo"])
    {'Lab-1-Ada': 'Lab-1-', 'Lab-1-Mary-Ann': 'Lab-1-', 'Lab-2-Bo': 'Lab-2-'}
    """
    starts = {name[: name.rindex("-") + 1] for name in names}
    return {name: min(filter(name.startswith, starts), key=len) for name in names}
