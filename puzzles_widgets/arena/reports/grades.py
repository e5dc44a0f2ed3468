"""What `grade` returns: each student's `Grade`, and the class's `Grades`."""

import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from puzzles_widgets.arena.gradebook.reading import read_gradebook
from puzzles_widgets.arena.runner.checkpoint import Checkpoint
from puzzles_widgets.arena.runner.faults import Fault
from puzzles_widgets.engine import Match
from puzzles_widgets.files.writing import write_whole

from . import grade_tables, returns
from .marks import ClassMarks, Marks
from .outputs import REPORT, report_names, table_of_results


@dataclass(frozen=True, repr=False)
class Grade:
    """One student's marks. It shows as their report in a notebook, and prints as text.

    A report has the student's results, faults and tracebacks, the verdict and the tree of each
    check that failed, and one lost game. It shows nothing of classmates.
    """

    _marks: Marks

    @property
    def name(self) -> str:
        """The student's name, as the course platform gave it."""
        return self._marks.name

    @property
    def id(self) -> str:
        """The course platform's number or user name for the student, or "" if it gave none."""
        return self._marks.id

    @property
    def is_late(self) -> bool:
        """Whether Canvas marked the work as late. That does not change the score."""
        return self._marks.student.is_late

    @property
    def score(self) -> float | None:
        """The share of the games that were won, from 0 to 1, with a draw as half a win.

        Every opponent counts equally. A fault loses that game, so a student with nothing usable
        gets 0. With checks, it is the weighted mean of that share and of 1 or 0 for each check.
        It is None until all the student's games have been played, or if an opponent failed.
        """
        return self._marks.score

    @property
    def scores(self) -> dict[str, float | None]:
        """The same share against each opponent, by name."""
        return self._marks.scores

    @property
    def checks(self) -> dict[str, bool | None]:
        """Whether each check passed, by name. It is None for one that is still to be run."""
        checks = self._marks.checks
        return {each.name: each.verdict.has_passed if each.verdict else None for each in checks}

    @property
    def faults(self) -> tuple[Fault, ...]:
        """The bot's own faults, each of which lost it a game."""
        return self._marks.faults

    @property
    def note(self) -> str:
        """Remarks for the marker, which are usually empty.

        They say who handed in identical code, why there is no score, which attempt, file or
        function played if that was in doubt, and what the first fault was. They may name
        classmates, so give the student the report instead.
        """
        return grade_tables.student_note(self._marks)

    @property
    def lost_game(self) -> Match | None:
        """A game to learn from, for `pw.Replay`, or None if there is none to show.

        It is one that a fault cut short, or else the first against the first opponent that won.
        """
        return self._marks.lost_game

    def _repr_html_(self) -> str:
        return grade_tables.student_as_html(self._marks)

    def __repr__(self) -> str:
        return grade_tables.student_as_text(self._marks)


class Grades(Mapping[str, Grade]):
    """A mapping from each student's name to their `Grade`.

    It shows as a table in a notebook, and prints as text.
    """

    def __init__(self, marks: ClassMarks, checkpoint: Checkpoint) -> None:
        self._marks = marks
        self._checkpoint = checkpoint
        self._grades = {name: Grade(student) for name, student in marks.by_name.items()}

    @property
    def seed(self) -> int:
        """The seed that was used."""
        return self._marks.seed

    @property
    def interrupted(self) -> bool:
        """Whether the run was stopped with games still to play."""
        return self._marks.interrupted

    @property
    def skipped(self) -> Mapping[str, str]:
        """The files that were not entered, each with the reason."""
        return self._marks.skipped

    def to_csv(self, path: str | os.PathLike[str], *, force: bool = False) -> None:
        """Write a CSV file with a row for each student.

        The columns are:

        - `name`, `id` and `score`, which is empty where a `Grade` has None.
        - One for each opponent, with the share won against it.
        - In a game for one, `mean_score`, the mean of the game's own score, and `moves_to_win`,
          the mean length of a win.
        - `cost_to_win`, the mean cost of a win, if that game's states have a `cost` of their own.
        - One for each check, which is 1 if it passed and 0 if it failed.
        - `faults`, the number of games lost by a fault.
        - `late`, which is `yes` or empty, and `note`.

        It replaces only earlier results, and raises `FileExistsError` for any other file unless
        `force` is true. With a checkpoint, marks that you have edited count as another file.
        """
        data = grade_tables.class_as_csv(self._marks).encode()
        table_of_results(self._checkpoint).write(path, data, force=force)
        self._checkpoint.note_marks(data)

    def write_reports(self, folder: str | os.PathLike[str], *, force: bool = False) -> None:
        """Write each student's report in a folder, as a web page that needs no Python or network.

        A page steps through the last 300 moves of the lost game, and has a link that saves it all.

        It replaces only earlier reports, and raises `FileExistsError` for any other file unless
        `force` is true.
        """
        folder = Path(folder).expanduser()
        folder.mkdir(parents=True, exist_ok=True)
        students = self._marks.students
        paths = [REPORT.check(folder / name, force=force) for name in report_names(students)]
        for path, student in zip(paths, students, strict=True):
            write_whole(path, grade_tables.student_as_page(student).encode())

    def to_gradebook(
        self,
        sheet: str | os.PathLike[str],
        path: str | os.PathLike[str],
        *,
        assignment: str | None = None,
        force: bool = False,
    ) -> list[str]:
        """Copy Moodle's grading worksheet or Canvas's gradebook to `path`, with the marks in it.

        A mark is the score times the assignment's maximum, to two decimals. Every other cell stays
        as it was. If Canvas's `sheet` has several assignments, `assignment` is the title or the
        number of one.

        It returns sentences to read. They name whoever got no mark, or had another before.

        A sheet that cannot take the marks, or has none of the students, raises `ValueError`. It
        replaces only a file that this grading or its checkpoint wrote, and raises `FileExistsError`
        for any other unless `force` is true.
        """
        gradebook = read_gradebook(sheet, assignment)
        return returns.write_gradebook(self._marks, gradebook, path, self._checkpoint, force=force)

    def write_feedback(self, path: str | os.PathLike[str], *, force: bool = False) -> list[str]:
        """Write a zip that Moodle or Canvas takes, with the report of each student with a score.

        It returns sentences that name whoever the platform could not give theirs to, and raises
        `ValueError` if the class is not from either platform's download. It replaces only an
        earlier zip of feedback, and raises `FileExistsError` for any other file unless `force` is
        true.
        """
        return returns.write_feedback(self._marks, path, force=force)

    def __getitem__(self, name: str) -> Grade:
        return self._grades[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._grades)

    def __len__(self) -> int:
        return len(self._grades)

    def _repr_html_(self) -> str:
        return grade_tables.class_as_html(self._marks)

    def __repr__(self) -> str:
        return grade_tables.class_as_text(self._marks)
