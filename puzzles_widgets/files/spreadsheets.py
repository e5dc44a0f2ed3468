"""Writing a CSV that a spreadsheet opens as it was meant."""

import csv
import io
from collections.abc import Iterable
from typing import Literal

from .printable import one_line

FORMULA_SIGNS = tuple("=+-@＝＋－＠")
"""A spreadsheet runs a cell that starts with one of these."""

_BYTE_ORDER_MARK = "\ufeff"  # without it, Excel misreads accents

Rows = Iterable[Iterable[object]]
Quoting = Literal["minimal", "text", "all"]
"""Which cells are put in quotes: only those that need them, all but numbers, or all."""


def csv_text(rows: Rows, *, quoting: Quoting = "minimal") -> str:
    r"""A CSV, or the start of one, to be saved as UTF-8. Pass users' text through `text_cell`.

    >>> csv_text([("name", "score"), ("Lovelace, Ada", 3)])
    '\ufeffname,score\r\n"Lovelace, Ada",3\r\n'
    """
    return _BYTE_ORDER_MARK + csv_lines(rows, quoting=quoting)


def csv_lines(rows: Rows, *, quoting: Quoting = "minimal", delimiter: str = ",") -> str:
    """Further lines for a CSV that `csv_text` began."""
    text = io.StringIO()
    match quoting:
        case "minimal":
            writer = csv.writer(text, delimiter=delimiter)
        case "text":
            writer = csv.writer(text, delimiter=delimiter, quoting=csv.QUOTE_NONNUMERIC)
        case "all":
            writer = csv.writer(text, delimiter=delimiter, quoting=csv.QUOTE_ALL)
    writer.writerows(rows)
    return text.getvalue()


def text_cell(cell: object) -> object:
    """A cell whose text is on one line, and is not run as a formula. A number stays a number.

    >>> text_cell("=1+1"), text_cell(-1)
    ("'=1+1", -1)
    """
    if not isinstance(cell, str):
        return cell
    text = one_line(cell)
    if text.lstrip().startswith(FORMULA_SIGNS):
        return f"'{text}"
    return text
