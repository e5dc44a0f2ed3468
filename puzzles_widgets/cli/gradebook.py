"""`grade --gradebook`, which writes the files that go back to Moodle or Canvas."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from puzzles_widgets.arena import Grades
from puzzles_widgets.arena.gradebook.feedback import path_for
from puzzles_widgets.arena.gradebook.matching import rows_by_student
from puzzles_widgets.arena.gradebook.reading import read_gradebook
from puzzles_widgets.arena.reports.outputs import FEEDBACK, filled_gradebook
from puzzles_widgets.arena.runner.checkpoint import Checkpoint
from puzzles_widgets.arena.submissions.platforms.records import Student
from puzzles_widgets.files.printable import one_line
from puzzles_widgets.hosting.errors import CommandError

from .flags import AddFlag
from .saving import Writers


def add_gradebook_flags(add: AddFlag) -> None:
    add(
        "--gradebook",
        type=Path,
        metavar="FILE",
        help="Moodle's grading worksheet or Canvas's gradebook export. A copy with the marks, and "
        "a zip of feedback, are named after --csv, or are grades-gradebook.csv and "
        "grades-feedback.zip; by default there are none",
    )
    add(
        "--assignment",
        metavar="NAME",
        help="the title or number of the assignment in Canvas's export; by default its only one",
    )


@dataclass
class Uploads:
    """The filled sheet and the zip of feedback."""

    source: Path
    assignment: str | None
    sheet: Path
    feedback: Path | None
    """None once it is known that no platform could take one."""
    notes: list[str] = field(default_factory=list)

    def check(self, students: Mapping[str, Student], checkpoint: Path, *, force: bool) -> None:
        """Raise before any game is played if the marks could not go back."""
        gradebook = read_gradebook(self.source, self.assignment)
        rows_by_student(gradebook, students)
        if self.sheet.exists():  # only then is the checkpoint read, as it can be long
            filled_gradebook(Checkpoint(checkpoint)).check(self.sheet, force=force)
        if self.feedback and any(map(path_for, students.values())):
            FEEDBACK.check(self.feedback, force=force)
        else:
            self.feedback = None
            self.notes.append("There is no zip of feedback, as the download has no ids for one.")

    def writers(self, grades: Grades) -> Writers:
        """A function that writes each file, and adds to `notes`."""
        writers: Writers = {self.sheet: partial(self._fill, grades)}
        if self.feedback:
            writers[self.feedback] = partial(self._pack, grades)
        return writers

    def _fill(self, grades: Grades, path: Path, *, force: bool) -> None:
        notes = grades.to_gradebook(self.source, path, assignment=self.assignment, force=force)
        self.notes += [one_line(f"The gradebook to upload is {path}."), *notes]

    def _pack(self, grades: Grades, path: Path, *, force: bool) -> None:
        notes = grades.write_feedback(path, force=force)
        self.notes += [one_line(f"The feedback to upload is {path}."), *notes]


def uploads_asked_for(arguments: dict[str, Any], beside: Callable[[str], Path]) -> Uploads | None:
    """What the flags ask for, which are taken out of the arguments. `beside` names an output."""
    source = arguments.pop("gradebook")
    assignment = arguments.pop("assignment")
    if source:
        return Uploads(source, assignment, beside("gradebook.csv"), beside("feedback.zip"))
    if assignment is not None:
        raise CommandError("--assignment names a column of a sheet, so it needs --gradebook.")
    return None
