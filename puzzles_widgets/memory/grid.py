"""Where the cards lie: their shape, and how many are in a row."""

import math
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from puzzles_widgets.decks.cards.pairs import AnyFace, parts_of, text_of
from puzzles_widgets.drawing import Rect

RADIUS = 0.1
GUTTER = 0.36
_GAP = 0.1
_LONG_TEXT = 24  # characters
_MARGIN = 0.18
_MOST_COLUMNS = 8
_USUAL_BONUS = 1.2  # Another grid must give cards that are this much bigger.
_GAP_COST = 0.03
_STAYING_BONUS = 1.3  # The same, for cards that have their places already.


class Cell(NamedTuple):
    """The room that a card takes, with its gap, and the least and the most pixels in a unit."""

    width: float
    height: float
    unit_pixels: tuple[int, int]
    gutter: float = 0
    """How much of the width is kept for the card's number."""

    def with_numbers(self) -> "Cell":
        least, most = self.unit_pixels
        width = self.width + GUTTER
        return Cell(width, self.height, (round(least * self.width / width), most), GUTTER)


_SQUARE = Cell(1, 1, (33, 108))
_WIDE = Cell(1.2, 1, (44, 128))
_TALL = Cell(1.2, 1.45, (56, 128))
# Face up, a whole round has to fit a phone.
_STRIP = Cell(1.5, 0.72, (40, 128))
_LONG_STRIP = Cell(2.4, 1, (40, 128))


def cell_for(faces: Iterable[AnyFace]) -> Cell:
    """The cell that suits all these faces: wide for words, and tall for words under a picture."""
    with_words = [parts for parts in map(parts_of, faces) if parts.text]
    if any(parts.picture for parts in with_words):
        return _TALL
    return _WIDE if with_words else _SQUARE


def face_up_cell_for(faces: Sequence[AnyFace]) -> Cell:
    """The cell for a face-up game: a strip, unless there are pictures."""
    if any(parts_of(face).picture for face in faces):
        return cell_for(faces)._replace(unit_pixels=_STRIP.unit_pixels)
    lengths = sorted(len(text_of(face)) for face in faces)
    is_long = lengths[len(lengths) * 9 // 10] > _LONG_TEXT  # A few long ones just shrink.
    return _LONG_STRIP if is_long else _STRIP


def usual_round(faces: Sequence[AnyFace]) -> int:
    """As many pairs as a phone shows readably. The more there are, the less a guess is worth."""
    cell = face_up_cell_for(faces)
    if cell == _LONG_STRIP:
        return 6
    return 8 if cell.height == _TALL.height else 12


def usual_columns(cards: int) -> int:
    """A grid close to a square, and with few gaps in its last row."""

    def untidiness(columns: int) -> float:
        rows = math.ceil(cards / columns)
        return rows * columns - cards + 0.45 * (columns - rows)

    return min(range(math.ceil(math.sqrt(cards)), _MOST_COLUMNS + 1), key=untidiness)


def columns_to_fit(cards: int, cell: Cell, width: float, height: float, now: int | None) -> int:
    """The tidy grid with the biggest cards in a space. If none fits, it scrolls only downwards.

    The grid that the cards have `now` stays, if it is nearly as good.
    """
    least, most = cell.unit_pixels

    def merit(columns: int) -> tuple[bool, bool, float]:
        across, down = table_size(cards, cell, columns)
        unit = min(width / across, height / down, most)
        gaps = -cards % columns  # in the last row
        tidiness = _USUAL_BONUS if columns == usual_columns(cards) else 1 - _GAP_COST * gaps
        bonus = _STAYING_BONUS if columns == now else tidiness
        fits_across = width / across >= least
        fits_whole = unit >= least
        return fits_across, fits_whole, unit * bonus

    return max(range(1, cards + 1), key=merit)


def table_size(cards: int, cell: Cell, columns: int) -> tuple[float, float]:
    """The table's width and height."""
    border = 2 * _MARGIN - _GAP
    rows = math.ceil(cards / columns)
    return columns * cell.width + border, rows * cell.height + border


@lru_cache(maxsize=32)
def slots_for(cards: int, cell: Cell, columns: int) -> tuple[Rect, ...]:
    """The place of each card."""
    slots = []
    for position in range(cards):
        row, column = divmod(position, columns)
        cards_in_row = min(columns, cards - row * columns)
        indent = (columns - cards_in_row) / 2
        x = _MARGIN + (column + indent) * cell.width
        y = _MARGIN + row * cell.height
        slots.append(Rect(x, y, cell.width - _GAP, cell.height - _GAP, radius=RADIUS))
    return tuple(slots)
