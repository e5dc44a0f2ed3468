"""Blackboard makes `Title_user_attempt_2026-03-01-10-00-00_bot.py`, for every attempt.

Beside an attempt's files is its receipt, a .txt file. That begins `Name: Ada Lovelace (user)`, and
ends with two indented lines for each file: its own name, and then its name in the download, which
may be quite another. The labels and the word "attempt" are in the course's language.
"""

import os
import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from itertools import takewhile
from typing import NamedTuple

from puzzles_widgets.arena.submissions.archives import Entry
from puzzles_widgets.files.text import decode
from puzzles_widgets.files.zips import path_parts

from .records import Attempt, Owned, Platform, Student

NAME = re.compile(
    r"(?P<attempt>(?P<title_and_user>[^_]*_.+?)_(?P<word>[^\d_]+)_(?P<time>\d{4}(-\d\d){5}))"
    r"(\.txt|_(?P<file>.+))"
)
_NAME_AND_USER = re.compile(r"(?P<name>.+?) *\((?P<user>[^()]+)\)")
_LABEL = re.compile(r"^[^:：]*[:：]")
_MAX_RECEIPT_BYTES = 1_000_000


class _Receipt(NamedTuple):
    name: str
    user: str
    """Empty if the receipt does not name the user whom its own name does, as for a group."""
    own_names: dict[str, str]
    """The student's name for each file, by its name in the download."""


def owners(entries: Sequence[Entry]) -> dict[Entry, Owned]:
    matches = {entry: match for entry in entries if (match := NAME.fullmatch(entry.parts[0]))}
    receipts = {
        entry: _read_receipt(entry, match["title_and_user"])
        for entry, match in matches.items()
        if not match["file"]
    }
    # A student's own train_log_2026-03-01-10-00-00.txt is no receipt.
    words = {"attempt"} | {matches[entry]["word"] for entry in receipts if receipts[entry].user}
    matches = {entry: match for entry, match in matches.items() if match["word"] in words}
    receipts = {entry: receipt for entry, receipt in receipts.items() if entry in matches}

    students = _students(
        [match["title_and_user"] for match in matches.values()],
        {matches[entry]["title_and_user"]: receipt for entry, receipt in receipts.items()},
    )
    found = {}
    for entry, match in matches.items():
        student = students[match["title_and_user"]]
        attempt = Attempt((student,), match["attempt"], _time_of(match["time"]))
        found[entry] = Owned(attempt, entry.with_parts(match["file"] or "", *entry.parts[1:]))

    by_name = {entry.name: entry for entry in entries if len(entry.parts) == 1}
    for receipt_file, receipt in receipts.items():
        attempt = found[receipt_file].attempt
        for name, own_name in receipt.own_names.items():
            file = by_name.get(name)
            if file and (file not in found or found[file].attempt == attempt):
                found[file] = Owned(attempt, file.with_parts(own_name))
    return found


def _students(titles_and_users: list[str], receipts: dict[str, _Receipt]) -> dict[str, Student]:
    """The student for each `Title_user`. Both may have underscores, but all share the title."""
    shared = os.path.commonprefix(titles_and_users)  # noqa: RUF071 - they are no paths
    title = shared[: shared.rfind("_") + 1]
    students = {}
    for title_and_user in titles_and_users:
        receipt = receipts.get(title_and_user, _Receipt("", "", {}))
        user = receipt.user or title_and_user.removeprefix(title)
        students[title_and_user] = Student(receipt.name or user, user, Platform.BLACKBOARD)
    return students


def _read_receipt(entry: Entry, title_and_user: str) -> _Receipt:
    text = ""
    if entry.open:
        # Without it, the files' names still say whose they are.
        with suppress(Exception), entry.open() as file:
            text = decode(file.read(_MAX_RECEIPT_BYTES))
    lines = [line for line in text.splitlines() if line.strip()]
    name = _value_in(lines[0]) if lines else ""
    match = _NAME_AND_USER.fullmatch(name)
    if match and title_and_user.endswith(f"_{match['user']}"):
        return _Receipt(match["name"], match["user"], _own_names(lines))
    return _Receipt(name, "", _own_names(lines))


def _own_names(lines: list[str]) -> dict[str, str]:
    """The list of files is read from the end, as what comes before it is the student's own text."""
    indented = takewhile(lambda line: line[0].isspace(), reversed(lines))
    names = [_value_in(line) for line in indented]
    own_names = {}
    for in_download, own_name in zip(names[::2], names[1::2], strict=False):
        if parts := path_parts(own_name):
            own_names[in_download] = parts[-1]
    return own_names


def _value_in(line: str) -> str:
    return _LABEL.sub("", line).strip()


def _time_of(text: str) -> datetime | None:
    with suppress(ValueError):
        return datetime.strptime(text, "%Y-%m-%d-%H-%M-%S")
    return None
