"""The lines and boxes of a board: their numbers, which touch which, and their names.

In algebraic notation a line joins two dots, lettered from the left and numbered upwards.
"""

from functools import lru_cache
from string import ascii_lowercase
from typing import NamedTuple

MAX_SIZE = 50
OUTSIDE = -1
"""Stands for everything beyond the border, where a box's number is expected."""
NOBODY = 2
"""Stands for the owner of a box that is not complete, where a seat is expected."""
LETTERS = (*ascii_lowercase, *(f"a{letter}" for letter in ascii_lowercase))[: MAX_SIZE + 1]


class Line(NamedTuple):
    """A line between two neighbouring dots, which is a move in Dots and Boxes.

    `Line("h", row, col)` is the top side of that box, and `Line("v", row, col)` is its left side.
    A plain tuple of the same three values will do in its place.
    """

    direction: str
    """Either "h", for horizontal, or "v", for vertical."""
    row: int
    """From 0 at the top. The bottom border has `row == board.rows`."""
    col: int
    """From 0 at the left. The right border has `col == board.cols`."""

    def __repr__(self) -> str:
        return f"Line({self.direction!r}, {self.row}, {self.col})"


class Grid:
    """A numbering of lines and boxes, row by row, with the horizontal lines first."""

    def __init__(self, rows: int, cols: int) -> None:
        self.rows = rows
        self.cols = cols
        self.lines = (
            *(Line("h", row, col) for row in range(rows + 1) for col in range(cols)),
            *(Line("v", row, col) for row in range(rows) for col in range(cols + 1)),
        )
        self.number = {line: number for number, line in enumerate(self.lines)}
        self.sides = tuple(
            (
                self.number[Line("h", row, col)],
                self.number[Line("h", row + 1, col)],
                self.number[Line("v", row, col)],
                self.number[Line("v", row, col + 1)],
            )
            for row in range(rows)
            for col in range(cols)
        )
        """For each box, the numbers of its four lines."""
        beside: list[list[int]] = [[] for _ in self.lines]
        for box, sides in enumerate(self.sides):
            for side in sides:
                beside[side].append(box)
        self.boxes = tuple(map(tuple, beside))
        """For each line, the one or two boxes that it borders."""
        self.ends = tuple((OUTSIDE, *boxes)[-2:] for boxes in self.boxes)
        """The same, but always two: for a line of the border, the first is `OUTSIDE`."""


@lru_cache(maxsize=16)
def grid(rows: int, cols: int) -> Grid:
    """The one grid that all boards of a size share."""
    return Grid(rows, cols)


def name_of(line: Line, rows: int) -> str:
    letter = LETTERS[line.col]
    number = rows + 1 - line.row
    if line.direction == "h":
        return f"{letter}{number}-{LETTERS[line.col + 1]}{number}"
    return f"{letter}{number - 1}-{letter}{number}"
