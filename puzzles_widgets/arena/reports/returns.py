"""A class's marks and reports, written as the files that go back to a course platform."""

import os
from collections import Counter

from puzzles_widgets.arena.gradebook.feedback import packed, path_for
from puzzles_widgets.arena.gradebook.filling import filled
from puzzles_widgets.arena.gradebook.records import Gradebook
from puzzles_widgets.arena.runner.checkpoint import Checkpoint
from puzzles_widgets.files.printable import one_line

from .grade_tables import student_as_page
from .marks import ClassMarks
from .outputs import FEEDBACK, filled_gradebook


def write_gradebook(
    marks: ClassMarks,
    gradebook: Gradebook,
    path: str | os.PathLike[str],
    checkpoint: Checkpoint,
    *,
    force: bool,
) -> list[str]:
    students = {name: each.student for name, each in marks.by_name.items()}
    scores = {name: each.score for name, each in marks.by_name.items()}
    data, notes = filled(gradebook, students, scores)
    checkpoint.note_marks(data)  # first, as to write the very same again loses nothing
    filled_gradebook(checkpoint).write(path, data, force=force)
    return notes


def write_feedback(marks: ClassMarks, path: str | os.PathLike[str], *, force: bool) -> list[str]:
    paths = Counter(path_for(each.student) for each in marks.students)
    if not any(paths):
        raise ValueError("Feedback needs the ids that are in Moodle's or Canvas's own download.")
    pages = {}
    without_a_path = []
    for name, each in marks.by_name.items():
        if each.score is None or not each.student.has_files:
            continue
        own_path = path_for(each.student)
        if own_path and paths[own_path] == 1:
            pages[each.student] = student_as_page(each)
        else:
            without_a_path.append(name)
    FEEDBACK.write(path, packed(pages), force=force)
    if not without_a_path:
        return []
    names = ", ".join(without_a_path)
    return [one_line(f"No feedback, as the platform could not tell whose it is: {names}.")]
