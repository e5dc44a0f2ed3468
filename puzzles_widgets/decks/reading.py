"""What passes along the pipeline: the options, the rows and the result, and their limits."""

import importlib
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from .problems import DeckError, Problem

MOST_PAIRS = 10_000
MOST_ROWS = MOST_PAIRS + 100  # a reader may stop here: the deck is too large
MOST_LINES = 5 * MOST_ROWS  # of text, where a card may take several
LONG_LIST = 5  # rows, which are enough to show a pattern
MOST_FILE_BYTES = 20_000_000
_BLANKS = "".join(filter(str.isspace, map(chr, range(0x3001)))) + "\u200b\u2060\ufeff"

Columns = int | str | Sequence[int | str]

SEPARATORS = {"tab": "\t", "semicolon": ";", "comma": ",", "pipe": "|", "colon": ":", "space": " "}


@dataclass(frozen=True)
class Options:
    """The options of `Deck.load`. None means that the reader works it out."""

    encoding: str | None = None
    separator: str | None = None
    card_separator: str | None = None
    columns: Columns | None = None
    header: bool | None = None
    sheet: str | int | None = None
    labels: bool = False

    def __post_init__(self) -> None:
        for option in ("separator", "card_separator"):
            value = getattr(self, option)
            if value is None:
                continue
            if not isinstance(value, str) or not value:
                raise DeckError(f"{option} must be text, such as ';' or 'tab', not {value!r}.")
            value = value.replace("\\t", "\t").replace("\\n", "\n")  # as typed into a form
            object.__setattr__(self, option, SEPARATORS.get(value.lower(), value))
        if isinstance(self.columns, str) and ("," in self.columns or self.columns.isdecimal()):
            object.__setattr__(self, "columns", columns_in(self.columns) or self.columns)
        if self.header is not None and not isinstance(self.header, bool):
            raise DeckError(f"header must be True, False or None, not {self.header!r}.")


def name_key(name: str) -> str:
    """What the spellings of one name share, whatever their case, spaces or way of storing é."""
    return " ".join(unicodedata.normalize("NFC", name).casefold().split())


def name_or_number(typed: str) -> str | int | None:
    """A sheet or a column, as typed into a form or a command."""
    text = typed.strip(" '")  # as a message quotes it
    if not text:
        return None
    return int(text) if text.isdecimal() else text


def columns_in(typed: str) -> list[str | int] | None:
    """The columns that were typed, with commas between them.

    >>> columns_in("(2, 'English')")
    [2, 'English']
    """
    text = typed.strip()
    if text.startswith("(") and text.endswith(")"):
        text = text[1:-1]
    columns = [column for column in map(name_or_number, text.split(",")) if column is not None]
    return columns or None


@dataclass(frozen=True)
class Row:
    """A line of text or a row of a sheet."""

    number: int
    cells: dict[int, str]
    """The cells that are not empty, by column from 1."""
    width: int = 0
    """How many cells a line of text was split into."""
    follows_a_gap: bool = False
    is_bold: bool = False


def trimmed(text: str) -> str:
    """Text without the spaces at its ends, including those that have no width."""
    return text.strip(_BLANKS)


def filled(cells: Iterable[tuple[int, str]]) -> dict[int, str]:
    """The cells that are not empty, trimmed, by column."""
    texts = ((column, trimmed(cell)) for column, cell in cells if cell)
    return {column: text for column, text in texts if text}


class Reading(NamedTuple):
    """What a reader found."""

    pairs: Sequence[object]
    warnings: list[Problem]
    name: str = ""
    notes: Sequence[Problem] = ()
    """What is all but certain, such as headings left out. The dialog shows these, unlike Python."""


def are_few(bad: int, rows: int) -> bool:
    """Whether so many bad rows may be skipped, with a warning. A short list is quickly mended."""
    return rows - bad >= max(LONG_LIST, 2 * bad)


def check_count(pairs: int) -> None:
    if pairs > MOST_PAIRS:
        raise DeckError(f"A deck may hold at most {MOST_PAIRS:,} pairs.", "Split this one up.")


def check_size(size: int, what: str) -> None:
    if size > MOST_FILE_BYTES:
        raise DeckError(
            f"{what} is over the limit of {MOST_FILE_BYTES // 10**6} MB.", "Use a smaller one."
        )


def import_extra(module: str, purpose: str) -> Any:
    """A module of the `decks` extra."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise DeckError(
            f"{purpose} needs the decks extra.",
            'In the puzzles_widgets checkout, run: pip install ".[decks]"',
        ) from error
