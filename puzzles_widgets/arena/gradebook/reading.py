"""From a file to the gradebook in it."""

import os
from pathlib import Path

from puzzles_widgets.files.printable import one_line

from . import canvas, moodle
from .records import Gradebook
from .tables import SheetProblem, read_table, top_of_table


def read_gradebook(path: str | os.PathLike[str], assignment: str | None = None) -> Gradebook:
    """Moodle's or Canvas's sheet. Raises ValueError, with the cause, if it cannot take marks."""
    file = Path(path).expanduser()
    if not file.is_file():
        raise FileNotFoundError(
            one_line(f"The gradebook should be in {path}, which is not a file.")
        )
    try:
        table = read_table(file)
        if canvas.is_export(table):
            return canvas.gradebook_in(table, None if assignment is None else str(assignment))
        if moodle.is_worksheet(table):
            return moodle.gradebook_in(table)
        raise SheetProblem(
            "is neither Canvas's export of a gradebook, nor Moodle's grading worksheet for an "
            "assignment with points. Download one of those, and leave its columns as they are."
        )
    except SheetProblem as problem:
        raise ValueError(one_line(f"{path} {problem}")) from None


def is_gradebook(path: Path) -> bool:
    """Whether a file is a platform's sheet, filled in or not."""
    table = top_of_table(path)
    return canvas.is_export(table) or moodle.is_worksheet(table)
