"""Gradescope makes `submission_11/bot.py`, and says whose each folder is in a YAML file.

Ruby writes that file, so its keys begin with a colon. A group's submission has several
`:submitters`. The export has only the active submission: its `:history` has no files, and is
not read.
"""

import re
from collections.abc import Container, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from typing import Any

from puzzles_widgets.arena.submissions.archives import Entry
from puzzles_widgets.files.text import decode

from .records import Attempt, Owned, Platform, Student

METADATA = "submission_metadata.yml"
_FOLDER = re.compile(r"submission_\d+")
_MAX_METADATA_BYTES = 200_000_000  # it has all that an autograder ever printed
# Gradescope may leave one of these between two submissions, where YAML would stop.
_DOCUMENT_MARK = re.compile(r"^(\.\.\.|---)[ \r]*$", re.MULTILINE)


def is_submission(name: str, beside: Container[str]) -> bool:
    return METADATA in beside and bool(_FOLDER.fullmatch(name))


def owners(entries: Sequence[Entry]) -> dict[Entry, Owned]:
    """Each folder's files. Its student has the folder's name, until `with_submitters` is called."""
    names = {entry.parts[0] for entry in entries}
    found = {}
    for entry in entries:
        folder, *parts = entry.parts
        if parts and is_submission(folder, names):
            student = Student(folder, platform=Platform.GRADESCOPE)
            found[entry] = Owned(Attempt((student,), folder), entry.with_parts(*parts))
    return found


def with_submitters(attempts: Sequence[Attempt], metadata: Entry) -> list[Attempt]:
    """The attempts, with the students and the times that the metadata gives them."""
    records = _read(metadata)
    return [_described(attempt, records.get(attempt.name)) for attempt in attempts]


def _read(metadata: Entry) -> dict[str, Any]:
    import yaml

    advice = "Export the submissions from Gradescope again."
    if metadata.size > _MAX_METADATA_BYTES:
        raise ValueError(f"{METADATA} is larger than {_MAX_METADATA_BYTES // 10**6} MB.")
    records = None
    if metadata.open:
        # Damage shows as any of half a dozen errors, from the zip or from YAML.
        with suppress(Exception), metadata.open() as file:
            text = _DOCUMENT_MARK.sub("", decode(file.read()))
            # This loader builds no objects, and leaves an id such as 0123 as text.
            records = yaml.load(text, yaml.CBaseLoader)
    if not isinstance(records, dict):
        raise ValueError(f"{METADATA} is damaged, so nobody's name is known. {advice}")
    return records


def _described(attempt: Attempt, record: Any) -> Attempt:
    match record:
        case {":submitters": [*submitters]} if submitters:
            students = tuple(_student(submitter, attempt.name) for submitter in submitters)
            return replace(attempt, students=students, time=_time_of(record.get(":created_at")))
    return attempt


def _student(submitter: Any, folder: str) -> Student:
    def field(key: str) -> str:
        value = submitter.get(key) if isinstance(submitter, dict) else None
        return value.strip() if isinstance(value, str) else ""

    known_by = field(":sid") or field(":email")
    name = field(":name") or known_by or folder
    return Student(name, known_by, Platform.GRADESCOPE, group=folder)


def _time_of(value: Any) -> datetime | None:
    """A time such as `2026-03-01 10:00:00.123456000 Z`. All in one file are in one zone."""
    with suppress(TypeError, ValueError, KeyError):
        return datetime.fromisoformat(value[: len("2026-03-01 10:00:00")])
    return None
