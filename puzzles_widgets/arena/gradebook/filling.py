"""A gradebook with the marks in it, and what the lecturer should know of them."""

from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from puzzles_widgets.arena.submissions.platforms.records import Platform, Student
from puzzles_widgets.files.printable import one_line
from puzzles_widgets.files.spreadsheets import csv_lines, csv_text

from .matching import rows_by_student
from .records import Gradebook
from .tables import SAVE_AS_UTF8, Table, number_in

_UNMATCHED = "Not in the gradebook, or not for certain"
_REPLACED = "Had another mark, which is replaced"
_WORDS_TO_CHECK = 20


class Filled(NamedTuple):
    data: bytes
    notes: list[str]


def filled(
    gradebook: Gradebook, students: Mapping[str, Student], scores: Mapping[str, float | None]
) -> Filled:
    """The sheet with a mark for each score from 0 to 1. Every other cell is as it was."""
    rows_of = rows_by_student(gradebook, students)
    cells = [list(row) for row in gradebook.table.rows]
    names_by_remark = defaultdict(list)
    count = 0
    for name, student in students.items():
        score = scores[name]
        if name not in rows_of:
            names_by_remark[_UNMATCHED].append(name)
        elif not student.has_files:
            names_by_remark["No mark, as they handed in nothing"].append(name)
        elif score is None:
            names_by_remark["No mark, as they have no score yet"].append(name)
        else:
            mark = _mark(score, gradebook.maximum)
            for row in rows_of[name]:
                if row.why_closed:
                    names_by_remark[f"No mark, as {row.why_closed}"].append(name)
                    continue
                earlier = cells[row.index][gradebook.column]
                if earlier.strip() and number_in(earlier) != number_in(mark):
                    names_by_remark[_REPLACED].append(f"{name} ({earlier})")
                cells[row.index][gradebook.column] = mark
                count += 1
    heading = gradebook.table.headings[gradebook.column]
    notes = [
        f"Filled in {count} of {len(gradebook.rows)} rows under {heading!r}, "
        f"out of {gradebook.maximum}."
    ]
    for remark, names in names_by_remark.items():
        notes.append(f"{remark}: {', '.join(dict.fromkeys(names))}.")
    if gradebook.table.is_encoding_guessed:
        words = ", ".join(_words_beyond_ascii(gradebook.table)[:_WORDS_TO_CHECK])
        notes.append(
            f"The sheet was not UTF-8, so its letters are a guess. Check these: {words}. "
            f"Is any wrong? {SAVE_AS_UTF8}"
        )
    return Filled(_as_csv(gradebook, cells).encode(), list(map(one_line, notes)))


def _words_beyond_ascii(table: Table) -> list[str]:
    words = (word for row in (table.headings, *table.rows) for word in " ".join(row).split())
    return list(dict.fromkeys(word for word in words if not word.isascii()))


def _mark(score: float, maximum: str) -> str:
    """A share of the maximum, with its decimal comma if it has one. A point is read in any locale.

    >>> _mark(2 / 3, "10,00"), _mark(0.5, "1,000.00"), _mark(1, "20")
    ('6,67', '500.00', '20.00')
    """
    points = number_in(maximum)
    assert points is not None
    mark = f"{score * points:.2f}"
    has_a_decimal_comma = maximum.rfind(",") > maximum.rfind(".")
    return mark.replace(".", ",") if has_a_decimal_comma else mark


def _as_csv(gradebook: Gradebook, cells: list[list[str]]) -> str:
    rows = [gradebook.table.headings, *cells]
    if gradebook.platform is Platform.MOODLE:
        return csv_text(rows)
    # With a byte order mark before it, Canvas does not know the heading LastName.
    return csv_lines(rows, delimiter=gradebook.table.delimiter)
