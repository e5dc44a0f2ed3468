"""The cells of a CSV file, as a platform wrote it or as a spreadsheet saved it again."""

import csv
import io
import re
from itertools import dropwhile, islice
from pathlib import Path
from typing import NamedTuple

from puzzles_widgets.files.text import decode
from puzzles_widgets.files.writing import opening_of

MAX_BYTES = 50_000_000
SAVE_AS_UTF8 = "Download it again, or save it as CSV UTF-8."
_DELIMITERS = ",;\t"
_FEWEST_COLUMNS = 4
_ROWS_AT_THE_TOP = 10
_WORKBOOK_SIGNATURES = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


class SheetProblem(ValueError):
    """Why a sheet cannot be used, in sentences that follow its name."""


class Table(NamedTuple):
    """A sheet without its empty rows, or any title. Every row is as long as the headings."""

    headings: list[str]
    rows: list[list[str]]
    delimiter: str
    is_encoding_guessed: bool = False


def read_table(path: Path) -> Table:
    if path.stat().st_size > MAX_BYTES:
        raise SheetProblem(f"is larger than {MAX_BYTES // 10**6} MB.")
    data = path.read_bytes()
    if data.startswith(_WORKBOOK_SIGNATURES):
        raise SheetProblem(f"is a workbook or a zip, and not a CSV file. {SAVE_AS_UTF8}")
    text = decode(data).lstrip("\ufeff")
    is_unicode = any(text.encode(form) in data for form in ("utf-8", "utf-16-le", "utf-16-be"))
    if "\0" in text or ("\ufffd" in text and not is_unicode):
        raise SheetProblem(f"is damaged, or is not text. {SAVE_AS_UTF8}")
    delimiter = _delimiter_of(text)
    rows = [_without_empty_end(row) for row in _rows_in(text, delimiter)]
    rows = list(dropwhile(lambda row: len(row) < _FEWEST_COLUMNS, filter(None, rows)))
    if not rows:
        return Table([], [], delimiter)
    headings, *rows = rows
    for row in rows:
        if len(row) > len(headings):
            raise SheetProblem(f"has more cells than headings in the row of {row[0][:40]!r}.")
        row.extend([""] * (len(headings) - len(row)))
    return Table(headings, rows, delimiter, is_encoding_guessed=not is_unicode)


def top_of_table(path: Path) -> Table:
    """The first few rows of any file, however large, which are enough to tell its kind."""
    text = decode(opening_of(path))
    delimiter = _delimiter_of(text)
    try:
        reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter)
        headings, *rows = islice(reader, _ROWS_AT_THE_TOP)
    except (csv.Error, ValueError):
        return Table([], [], delimiter)
    return Table(headings, [row for row in rows if len(row) == len(headings) > 0], delimiter)


def _delimiter_of(text: str) -> str:
    """The commonest in the first line that has enough of one."""
    for line in io.StringIO(text, newline=None):
        delimiter = max(_DELIMITERS, key=line.count)
        if line.count(delimiter) >= _FEWEST_COLUMNS - 1:
            return delimiter
    return ","


def _rows_in(text: str, delimiter: str) -> list[list[str]]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_BYTES))  # a cell may hold an essay
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, strict=True)
    try:
        # Where Excel expects semicolons, it takes a whole line of commas for one cell.
        return [
            next(csv.reader(row, delimiter=delimiter)) if len(row) == 1 else row for row in reader
        ]
    except csv.Error:
        raise SheetProblem(f"is damaged by line {reader.line_num}. {SAVE_AS_UTF8}") from None


def _without_empty_end(row: list[str]) -> list[str]:
    while row and not row[-1].strip():
        row.pop()
    return row


def number_in(cell: str) -> float | None:
    """A number of points. As on both platforms, its last point or comma is the decimal one.

    >>> number_in("7,50"), number_in("1,000.00"), number_in("(read only)")
    (7.5, 1000.0, None)
    """
    text = "".join(cell.split())
    if not re.fullmatch(r"\d{1,9}([.,]\d{1,9}){0,2}", text):
        return None
    *thousands, last = re.split(r"[.,]", text)
    return float(f"{''.join(thousands)}.{last}" if thousands else last)
