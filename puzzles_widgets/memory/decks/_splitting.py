"""Cutting text into rows of cells, once the separators are known."""

import csv
import re
from collections.abc import Iterable, Iterator
from itertools import islice

from .._faces import MOST_CHARACTERS
from ._columns import Row, filled
from ._errors import DeckError
from ._rows import MOST_ROWS

_Records = Iterable[tuple[int, list[str]]]

_MOST_COLUMNS = 16_384  # as in a spreadsheet
_RULE = re.compile(r":?[-=]{3,}:?")


class QuotingError(DeckError):
    """The text does not follow CSV's rules for quotes."""


def unify_line_ends(text: str) -> str:
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")


def split_plainly(text: str, separator: str, card_separator: str = "\n") -> list[Row]:
    """With no quoting, as Quizlet exports."""
    records = (
        (number, line.split(separator, _MOST_COLUMNS))
        for number, line in enumerate(_pieces(text, card_separator), start=1)
    )
    return _rows(records)


def split_quoted(text: str, separator: str) -> list[Row]:
    """With CSV's quoting, as spreadsheets and Anki export."""
    try:
        return _rows(_csv_records(text, separator))
    except QuotingError:
        padded = f'" +(?={re.escape(separator)}|$)'  # spaces after a closing quote
        return _rows(_csv_records(re.sub(padded, '"', text, flags=re.MULTILINE), separator))


def _csv_records(text: str, separator: str) -> _Records:
    if separator in ('"', "\n", "\r"):
        raise DeckError(f"{separator!r} cannot separate a card's sides here. Pass separator=.")
    lines = (line + "\n" for line in _pieces(text, "\n"))
    reader = csv.reader(lines, delimiter=separator, strict=True, skipinitialspace=separator != " ")
    number = 1
    try:
        for cells in reader:
            yield number, cells[:_MOST_COLUMNS]
            number = reader.line_num + 1
    except csv.Error as error:
        if "field limit" in str(error):
            raise DeckError(
                f"A cell in line {number} runs far past the limit of {MOST_CHARACTERS:,} "
                "characters. Shorten it, or close its quote."
            ) from None
        raise QuotingError(
            f"A quote in line {number} is not closed where its cell ends. Close it, and write "
            'any quote inside a quoted cell twice ("").'
        ) from None


def _pieces(text: str, separator: str) -> Iterator[str]:
    """Like `str.split`, but lazily, so that an overlong text is refused early."""
    start = 0
    while (end := text.find(separator, start)) >= 0:
        yield text[start:end]
        start = end + len(separator)
    yield text[start:]


def _rows(records: _Records) -> list[Row]:
    return list(islice(_filled_rows(records), MOST_ROWS))


def _filled_rows(records: _Records) -> Iterator[Row]:
    gap = False
    for number, record in records:
        cells = filled(enumerate(record, start=1)) if any(record) else {}
        if all(map(_RULE.fullmatch, cells.values())):  # empty, or a line under the headings
            gap = True
        else:
            yield Row(number, cells, len(record), gap)
            gap = False
