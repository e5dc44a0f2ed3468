"""The files of results and reports: what they are called, and which a later run may replace."""

import contextlib
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Protocol

from puzzles_widgets.arena.gradebook.reading import is_gradebook
from puzzles_widgets.arena.runner.checkpoint import Checkpoint, is_checkpoint
from puzzles_widgets.arena.submissions.archives import is_feedback
from puzzles_widgets.files.printable import one_line
from puzzles_widgets.files.writing import OutputKind, opening_of

from .replay_page import is_page

REPORT = OutputKind("a student's report", is_page)
FEEDBACK = OutputKind("a zip of feedback", is_feedback)
_HEADINGS_OF_MARKS = re.compile("\ufeffname,id,score,.*,faults,late,note")
_HEADINGS_OF_A_TOURNAMENT = re.compile(
    "\ufeff(rank,name,wins,draws,losses,faults,wins_by_forfeit,score,low,high,first_fault(,id)?"
    "|rank,name,score,low,high,wins,losses,capped,faults,moves_to_win,first_fault(,id)?"
    "|game,first,second,.*_score,winner,ending,fault"
    "|game,name,deal,score,moves,ending,fault)"
)
_NOT_IN_A_FILE_NAME = re.compile(r'[\s.<>:"/\\|?*]+')


class _Named(Protocol):
    @property
    def name(self) -> str: ...
    @property
    def id(self) -> str: ...


def table_of_results(checkpoint: Checkpoint | None = None) -> OutputKind:
    """The kind of CSV file that we write. Marks edited since the checkpoint are the lecturer's."""

    def is_one(path: Path) -> bool:
        first_line = opening_of(path).decode(errors="replace").partition("\r\n")[0]
        if _HEADINGS_OF_MARKS.fullmatch(first_line):
            return checkpoint is None or not checkpoint.is_edited(path.read_bytes())
        return bool(_HEADINGS_OF_A_TOURNAMENT.fullmatch(first_line))

    return OutputKind("a table of results as it was written here", is_one)


def filled_gradebook(checkpoint: Checkpoint) -> OutputKind:
    """A platform's sheet bears no sign of ours, so only the checkpoint can say that we wrote it."""
    return OutputKind(
        "a gradebook as it was written here", lambda path: checkpoint.has_written(path.read_bytes())
    )


def report_names(students: Iterable[_Named]) -> Iterator[str]:
    """A file's name for each student, which differs from the others' in more than case."""
    stems: Counter[str] = Counter()
    for student in students:
        words = one_line(f"{student.name[:40]} {student.id[:20]}")
        stem = _NOT_IN_A_FILE_NAME.sub("_", words).strip("_") or "student"
        stems[stem.casefold()] += 1
        count = stems[stem.casefold()]
        yield f"{stem}.html" if count == 1 else f"{stem}.{count}.html"


def is_output(path: Path) -> bool:
    """Whether a path holds marks, reports or a checkpoint, which are for no bot's eyes."""
    with contextlib.suppress(OSError):
        if path.is_dir():
            return any(map(is_page, islice(path.glob("*.html"), 5)))
        if path.is_file():
            tests = is_checkpoint, is_page, is_feedback, table_of_results().is_one, is_gradebook
            return any(is_one(path) for is_one in tests)
    return False
