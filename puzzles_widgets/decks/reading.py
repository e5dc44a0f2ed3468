"""The options and the limits of reading a deck."""

import importlib
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from .problems import DeckError, Setting

MOST_PAIRS = 10_000
MOST_ROWS = MOST_PAIRS + 100  # a reader may stop here: the deck is too large
MOST_LINES = 5 * MOST_ROWS  # of text, where a card may take several
LONG_LIST = 5  # rows, which are enough to show a pattern
MOST_FILE_BYTES = 20_000_000
_BLANKS = "".join(filter(str.isspace, map(chr, range(0x3001)))) + "\u200b\u2060\ufeff"

Column = int | str
"""A number from 1, a letter or a heading. "Article+Noun" joins two."""
Columns = Column | Sequence[Column]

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
        if self.columns is not None and not _are_sides(self.sides):
            raise DeckError(
                "columns must be the front's and the back's, each a number from 1, a letter or a "
                f"heading, such as (1, 3), ('A', 'C') or ('Word', 'Gloss'); not {self.columns!r}."
            )

    @property
    def sides(self) -> Sequence[Any]:
        """The columns that were asked for: two, one for both sides, or none."""
        if self.columns is None:
            return ()
        return self.columns if isinstance(self.columns, list | tuple) else [self.columns]

    def with_settings(self, settings: Sequence[Setting]) -> "Options":
        values: dict[str, Any] = {setting.option: setting.value for setting in settings}
        return replace(self, **values)


def _are_sides(sides: Sequence[object]) -> bool:
    are_columns = (isinstance(side, str) or (type(side) is int and side >= 1) for side in sides)
    return len(sides) in (1, 2) and all(are_columns)


def column_number(letters: str) -> int:
    """A column's number from its letters, so that A is 1 and AA is 27."""
    number = 0
    for letter in letters.upper():
        number = 26 * number + ord(letter) - ord("A") + 1
    return number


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


def trimmed(text: str) -> str:
    """Text without the spaces at its ends, including those that have no width."""
    return text.strip(_BLANKS)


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
