"""Canvas's export of a course's gradebook.

Its headings are always in English. The student's columns end with `Section`, and each assignment's
is headed `Title (id)`. Above the students are a row of `Points Possible`, which has `(read only)`
for a total, and perhaps a row that says `Manual Posting`.
"""

import re

from puzzles_widgets.arena.submissions.platforms.records import Platform

from .records import Gradebook, Row
from .tables import SheetProblem, Table, number_in

_ASSIGNMENT = re.compile(r"(?P<title>.*) \((?P<id>\d+)\)", re.DOTALL)
_POINTS = "Points Possible"
_WHY_CLOSED = {
    "EX": "Canvas has them as excused",
    "N/A": "Canvas takes no mark for them, as the work is anonymous or was not set for them",
}


def is_export(table: Table) -> bool:
    headings = _headings(table)
    is_named = headings[:2] == ["Student", "ID"] or headings[:3] == ["LastName", "FirstName", "ID"]
    return is_named and "Section" in headings


def gradebook_in(table: Table, assignment: str | None) -> Gradebook:
    points = next((row for row in table.rows if _POINTS in row[0]), None)
    if points is None:
        raise SheetProblem(f"has lost its row of {_POINTS}. Export the gradebook again.")
    headings = _headings(table)
    column = _column_of(assignment, headings, points)
    if not number_in(points[column]):
        raise SheetProblem(f"gives no points for {headings[column]}. Set them in Canvas first.")
    id_column = headings.index("ID")
    rows = []
    for index, cells in enumerate(table.rows):
        if number := cells[id_column].strip().removesuffix(".0"):
            name = " ".join(cells[:id_column])
            known_as = (name, *cells[id_column + 1 : headings.index("Section")])
            why_closed = _WHY_CLOSED.get(cells[column].strip().upper(), "")
            rows.append(Row(index, number, name, known_as, why_closed=why_closed))
    if table.delimiter != ";":  # Canvas reads only these two
        table = table._replace(delimiter=",")
    return Gradebook(Platform.CANVAS, table, column, points[column], rows)


def _headings(table: Table) -> list[str]:
    return [heading.strip() for heading in table.headings]


def _column_of(assignment: str | None, headings: list[str], points: list[str]) -> int:
    """The column of the assignment with a title, an id or a whole heading, or of the only one."""
    names = {}
    for column, heading in enumerate(headings):
        match = _ASSIGNMENT.fullmatch(heading)
        if match and number_in(points[column]) is not None:
            names[column] = {heading.casefold(), match["title"].strip().casefold(), match["id"]}
    if not names:
        raise SheetProblem("has no assignment with points. Publish it, and export the sheet again.")
    columns = list(names)
    if assignment is not None:
        columns = [column for column in names if assignment.strip().casefold() in names[column]]
    if len(columns) == 1:
        return columns[0]
    problem = "has several assignments" if columns else "has no assignment"
    if assignment is not None:
        problem += f" called {assignment!r}"
    choices = "; ".join(headings[column] for column in columns or names)
    raise SheetProblem(
        f"{problem}. Give a title or a number to --assignment (in Python, assignment=): {choices}."
    )
