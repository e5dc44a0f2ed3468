"""The rules of Dots and Boxes."""

import reprlib
import struct
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import reduce
from itertools import compress
from random import Random

from puzzles_widgets.drawing import Scene, to_svg
from puzzles_widgets.engine import IllegalMoveError, Option, Player, State
from puzzles_widgets.language import gettext

from .chains import LOOP, Layout
from .grid import MAX_SIZE, NOBODY, Grid, Line, grid, name_of
from .move_lists import read_line, size_filled_by, split_moves, stated_size
from .picture import draw_grid

STARTS = ("swedish", "icelandic")

_ANYONE = (Player("", "O", "first", True), Player("", "X", "second", True))
_SAFE_MOVES_LEFT = 10
"""About this many remain after a quick start: enough to fight for control."""


@dataclass(frozen=True)
class Chain:
    """Boxes that fall one after another once any of them is given away."""

    boxes: tuple[tuple[int, int], ...]
    """Each as (row, col), in order along the chain."""
    is_loop: bool

    def __len__(self) -> int:
        return len(self.boxes)


@dataclass(frozen=True, init=False, repr=False)
class Board(State):
    """A position on `rows` by `cols` boxes. Boards are equal whatever order led to them."""

    rows: int
    cols: int
    to_move: int | None
    scores: tuple[int, int]
    # Bytes copy, hash and pickle fast, even at 50 by 50. The grid numbers lines and boxes.
    _open: bytes
    """For each line, 1 until it is drawn."""
    _missing: bytes
    """For each box, how many of its sides are not drawn."""
    _owners: bytes
    _history: bytes = field(compare=False)
    _last_mover: int | None = field(compare=False)

    positions_per_second = 300_000  # for the general searches

    def __init__(self, rows: int = 5, cols: int = 5) -> None:
        rows = Option("rows", "Rows", 1, MAX_SIZE).check(rows)
        cols = Option("cols", "Columns", 1, MAX_SIZE).check(cols)
        vars(self).update(
            rows=rows,
            cols=cols,
            to_move=0,
            scores=(0, 0),
            _open=b"\1" * len(grid(rows, cols).lines),
            _missing=b"\4" * (rows * cols),
            _owners=bytes([NOBODY]) * (rows * cols),
            _history=b"",
            _last_mover=None,
        )

    @classmethod
    def from_moves(cls, text: str, rows: int = 5, cols: int = 5) -> "Board":
        """The board after a list of moves such as "a1-b1 b1-b2". Dot a1 is at the bottom left.

        Move numbers, comments and a result are skipped. A header such as [Size "3x4"] outranks
        `rows` and `cols`.
        """
        board = cls(*stated_size(text) or (rows, cols))
        for count, name in enumerate(split_moves(text), 1):
            try:
                line = read_line(name, board.rows, board.cols)
                if not board._open[board._number(line)]:
                    raise ValueError(f"was already drawn by move {board.drawn.index(line) + 1}")
            except ValueError as problem:
                raise IllegalMoveError(f"Move {count}, {reprlib.repr(name)}, {problem}.") from None
            board = board.play(line)
        return board

    def to_moves(self) -> str:
        """The moves so far, as `from_moves` reads them."""
        return " ".join(map(self.name_of, self.drawn))

    def name_of(self, line: Line) -> str:
        """A line's two dots, such as "a1-b1"."""
        return name_of(self._grid.lines[self._number(line)], self.rows)

    @property
    def _grid(self) -> Grid:
        return grid(self.rows, self.cols)

    def _layout(self) -> Layout:
        return Layout(self._grid, self._open, self._missing)

    def moves(self) -> tuple[Line, ...]:
        """The lines not yet drawn."""
        return tuple(compress(self._grid.lines, self._open))

    def resolve_move(self, move: object) -> Line | None:
        """An open line, from a tuple or from its name, such as "a1-b1"."""
        if isinstance(move, str):
            return self._open_line_named(move)
        with suppress(KeyError, TypeError):
            if self._open[number := self._grid.number[move]]:  # type: ignore[index]
                return self._grid.lines[number]
        return None

    def _open_line_named(self, name: str) -> Line:
        try:
            line = read_line(name.strip(), self.rows, self.cols)
        except ValueError as problem:
            raise IllegalMoveError(f"{reprlib.repr(name)} {problem}.") from None
        if not self._open[self._number(line)]:
            raise IllegalMoveError(f"{name} is already drawn.")
        return line

    def play(self, move: Line | str) -> "Board":
        """The board with one more line. Completing a box scores, and keeps the turn."""
        if isinstance(move, str):
            move = self._open_line_named(move)
        number, mover = self._number(move), self.to_move
        if mover is None or not self._open[number]:
            raise IllegalMoveError(f"{move!r} is already drawn.")
        after = object.__new__(Board)
        (fields := after.__dict__).update(self.__dict__)
        still_open, missing = bytearray(self._open), bytearray(self._missing)
        still_open[number] = 0
        fields["to_move"] = 1 - mover
        for box in self._grid.boxes[number]:
            missing[box] -= 1
            if not missing[box]:
                after._award(box, mover)
        fields["_open"], fields["_missing"] = bytes(still_open), bytes(missing)
        fields["_history"] += number.to_bytes(2, "little")
        fields["_last_mover"] = mover
        return after

    def _award(self, box: int, seat: int) -> None:
        """Give a box to a seat, on a board that `play` is still making."""
        owners = self._owners[:box] + bytes([seat]) + self._owners[box + 1 :]
        scores = (self.scores[0] + 1 - seat, self.scores[1] + seat)
        vars(self).update(_owners=owners, scores=scores, to_move=seat if NOBODY in owners else None)

    @property
    def drawn(self) -> tuple[Line, ...]:
        """The lines so far, in the order of play."""
        lines = self._grid.lines
        return tuple(lines[number] for (number,) in struct.iter_unpack("<H", self._history))

    @property
    def last_line(self) -> Line | None:
        if not self._history:
            return None
        return self._grid.lines[int.from_bytes(self._history[-2:], "little")]

    def boxes_beside(self, line: Line) -> tuple[tuple[int, int], ...]:
        """The one or two boxes, as (row, col), that a line borders."""
        return tuple(divmod(box, self.cols) for box in self._grid.boxes[self._number(line)])

    def sides_drawn(self, row: int, col: int) -> int:
        """How many of a box's four sides are drawn."""
        return 4 - self._missing[self._box(row, col)]

    def owner(self, row: int, col: int) -> int | None:
        """The seat that completed a box, if any has."""
        owner = self._owners[self._box(row, col)]
        return None if owner == NOBODY else owner

    def chains(self) -> tuple[Chain, ...]:
        """Every chain and loop, down to single boxes, and whether or not it has been opened."""
        return tuple(
            Chain(tuple(divmod(box, self.cols) for box in boxes), link.start == LOOP)
            for link, boxes, _ in self._layout().chains()
        )

    def _number(self, line: Line) -> int:
        try:
            return self._grid.number[line]
        except (KeyError, TypeError):
            raise IllegalMoveError(
                f"{line!r} is not a line of a {self.rows}x{self.cols} board."
            ) from None

    def _box(self, row: int, col: int) -> int:
        if not (0 <= row < self.rows and 0 <= col < self.cols):
            raise ValueError(f"A {self.rows}x{self.cols} board has no box ({row}, {col}).")
        return row * self.cols + col

    def __repr__(self) -> str:
        turn = "over" if self.to_move is None else f"seat {self.to_move} to move"
        score = "{}-{}".format(*self.scores)
        return f"<Board {self.rows}x{self.cols}, {sum(self._open)} lines left, {score}, {turn}>"

    def _repr_svg_(self) -> str:
        return to_svg(draw_board(self, _ANYONE, coordinates=True))


def draw_board(board: Board, players: Sequence[Player], *, coordinates: bool) -> Scene:
    last = board.last_line, board._last_mover
    return draw_grid(board._grid, board._open, board._owners, *last, players, coordinates)


def check_board(board: object) -> Board:
    if not isinstance(board, Board):
        raise TypeError(f"board must be a Board, such as match.state, not {type(board).__name__}.")
    return board


def pasted_board(text: str, size: tuple[int, int]) -> Board:
    """The board after a list of moves. A whole game tells its own size."""
    return Board.from_moves(text, *size_filled_by(text) or size)


def starting_board(start: str | None, rows: int, cols: int) -> Board:
    """A Swedish board has its whole border drawn, and an Icelandic one its left and bottom."""
    board = Board(rows, cols)
    if start is None:
        return board
    if start not in STARTS:
        raise ValueError(f'start must be "swedish", "icelandic" or None, not {start!r}.')
    border = [Line("v", row, 0) for row in range(rows)]
    border += [Line("h", rows, col) for col in range(cols)]
    if start == "swedish":
        if min(rows, cols) == 1:  # The border would close a box, or offer them all.
            raise ValueError(gettext("A Swedish start needs at least two rows and two columns."))
        border += [Line("v", row, cols) for row in reversed(range(rows))]
        border += [Line("h", 0, col) for col in reversed(range(cols))]
    return reduce(Board.play, border, board)


def quick_start(board: Board, seed: int | None = None) -> Board:
    """The board with most of its safe lines drawn at random, and the same seat to move."""
    layout = check_board(board)._layout()
    lines, safe = layout.safe_lines(), []
    Random(seed).shuffle(lines)
    for line in lines:
        if layout.is_safe(line):
            layout.draw(line)
            safe.append(line)
    count = max(len(safe) - _SAFE_MOVES_LEFT, len(safe) // 2)
    for line in safe[: count - count % 2]:
        board = board.play(layout.grid.lines[line])
    return board
