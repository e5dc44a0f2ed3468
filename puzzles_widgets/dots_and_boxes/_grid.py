"""The lines and boxes of a board of a given size, numbered, and which touch which."""

from functools import lru_cache
from typing import NamedTuple

MAX_SIZE = 50
OUTSIDE = -1
"""Stands for everything beyond the border, where a box's number is expected."""


class Line(NamedTuple):
    """`Line("h", r, c)` is the top side of box (r, c), and `Line("v", r, c)` its left side."""

    direction: str
    row: int
    col: int

    def __repr__(self) -> str:
        return f"Line({self.direction!r}, {self.row}, {self.col})"


class Grid:
    """Horizontal lines come first, row by row, then vertical ones. Box (r, c) is r * cols + c."""

    def __init__(self, rows: int, cols: int) -> None:
        self.rows, self.cols = rows, cols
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
        self.ends = tuple((boxes[0], (*boxes, OUTSIDE)[1]) for boxes in self.boxes)
        """The same, but always two: a line of the border has `OUTSIDE` on its far side."""


@lru_cache(maxsize=16)
def grid(rows: int, cols: int) -> Grid:
    return Grid(rows, cols)
