"""Moodle's offline grading worksheet.

Its headings are in the lecturer's language, but its columns are always in this order, without those
in brackets if the assignment has no use for them:

    Identifier, (Full name, and other details), Status, (dates), (Group), (Marker), Grade,
    Maximum grade or Scale, (Marking workflow state), Grade can be changed, ...
"""

import re
from statistics import mode

from puzzles_widgets.arena.submissions.platforms.records import Platform

from .records import Gradebook, Row
from .tables import SheetProblem, Table, number_in

_IDENTIFIER = re.compile(r"(?P<participant>\D+)(?P<id>\d+)\s*")
# In any other language a locked mark is filled in, and Moodle passes over it.
_NO = {"no", "non", "nein", "nee", "não", "nej", "nei", "ei", "nie", "ne", "нет", "いいえ", "否"}


def is_worksheet(table: Table) -> bool:
    has_a_participant = any(_IDENTIFIER.fullmatch(row[0]) for row in table.rows)
    has_a_modified_column = any(re.search("[(（]", heading) for heading in table.headings)
    return has_a_participant and has_a_modified_column and _column_of_marks(table) is not None


def gradebook_in(table: Table) -> Gradebook:
    column = _column_of_marks(table)
    assert column is not None
    maximum = mode(row[column + 1] for row in table.rows)
    if number_in(maximum) is None:
        raise SheetProblem(
            "is marked on a scale, and a score cannot say which step is earned. "
            "Set the assignment's grade type to Point, and download the worksheet again."
        )
    for row in table.rows:
        if number_in(row[column + 1]) != number_in(maximum):
            raise SheetProblem(f"has another maximum grade in the row of {row[0][:40]!r}.")
    if table.headings[column] == "Grade" and "Last modified (grade)" not in table.headings:
        raise SheetProblem('has lost the column "Last modified (grade)", which Moodle needs.')
    rows = [_row(index, cells, column) for index, cells in enumerate(table.rows)]
    # Some versions of Moodle read nothing but commas.
    return Gradebook(Platform.MOODLE, table._replace(delimiter=","), column, maximum, rows)


def _column_of_marks(table: Table) -> int | None:
    """The column before the maximum or the scale, which has a line for each step.

    In any language its heading is part of a later one, as in "Last modified (grade)".
    """
    headings = [heading.strip().casefold() for heading in table.headings]
    for column in reversed(range(1, len(headings) - 1)):
        is_repeated = any(headings[column] in later for later in headings[column + 1 :])
        usual = mode(row[column + 1] for row in table.rows)
        if headings[column] and is_repeated and (number_in(usual) or "\n" in usual):
            return column
    return None


def _row(index: int, cells: list[str], column: int) -> Row:
    identifier = _IDENTIFIER.fullmatch(cells[0])
    if not identifier:
        raise SheetProblem(f"has {cells[0][:40]!r} where Moodle put a participant's number.")
    is_locked = any(cell.strip().casefold() in _NO for cell in cells[column + 2 : column + 4])
    return Row(
        index,
        identifier["id"],
        # With blind marking, the download has the word "Participant" for a name.
        name=f"{identifier['participant']} {cells[1]}",
        known_as=tuple(cells[1:column]),
        groups=tuple(cells[2:column][-2:]),
        why_closed="Moodle says that the grade cannot be changed" if is_locked else "",
    )
