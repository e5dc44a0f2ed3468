"""The rules of Dots and Boxes."""

import reprlib
import struct
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import compress

from puzzles_widgets.drawing import Scene, to_svg
from puzzles_widgets.engine import IllegalMoveError, Option, Player, State

from .chains import LOOP, Layout
from .grid import MAX_SIZE, NOBODY, Grid, Line, grid, name_of
from .move_lists import read_line, split_moves, stated_size
from .picture import draw_grid

_UNNAMED_PLAYERS = (Player("", "O", "first", True), Player("", "X", "second", True))
"""The players in a picture of a board that belongs to no match."""


@dataclass(frozen=True)
class Chain:
    """A chain or a loop: boxes that fall one after another once any of them is given away.

    `len(chain)` is the number of its boxes.
    """

    boxes: tuple[tuple[int, int], ...]
    """Each as (row, col), in order along the chain."""
    is_loop: bool
    """Whether its two ends meet."""

    def __len__(self) -> int:
        return len(self.boxes)


@dataclass(frozen=True, init=False, repr=False)
class Board(State):
    """A position in Dots and Boxes. `Board(rows, cols)` is an empty one, each side from 1 to 50.

    It never changes: `play` returns a new one. Two boards are equal whatever order of moves led to
    them. In a notebook it shows as a picture.

    A line is a `Line`, or the name of its two dots, such as "a1-b1". Letters run from the left
    (aa follows z), and numbers from 1 at the bottom. A box is (row, col), from 0 at the top left.
    """

    rows: int
    """The height, in boxes and not in dots."""
    cols: int
    """The width, in boxes."""
    to_move: int | None
    """The seat to move, 0 or 1, or None when the game is over."""
    scores: tuple[int, int]
    """The boxes that each seat has."""
    # Bytes copy, hash and pickle fast, even at 50 by 50. The grid numbers lines and boxes.
    _open: bytes
    """For each line, 1 until it is drawn."""
    _missing: bytes
    """For each box, how many of its sides are not drawn."""
    _owners: bytes
    """For each box, a seat or `NOBODY`."""
    _history: bytes = field(compare=False)
    """The numbers of the lines drawn, in order, at two bytes each."""
    _last_mover: int | None = field(compare=False)

    positions_per_second = 300_000  # for the general searches

    def __init__(self, rows: int = 5, cols: int = 5) -> None:
        rows = Option("rows", "Rows", 1, MAX_SIZE).check(rows)
        cols = Option("cols", "Columns", 1, MAX_SIZE).check(cols)
        vars(self).update(  # It is frozen, so plain assignment is refused.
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

        The list may be copied from a site or a book:

        - A move is two dots, in either order and either case, with any dash or none.
        - A header such as `[Size "2x3"]` or `[Size "5"]` outranks `rows` and `cols`.
        - Move numbers, punctuation, `!` and `?`, a result and `resigns` are skipped. So are
          `{comments}`, `(variations)` and other `[Name "value"]` headers.

        Any other word, or a bad move, raises `IllegalMoveError`, which says what is wrong. It
        counts each line drawn as one move, whatever numbers the list has. Over 200,000 characters
        raise `ValueError`.
        """
        rows, cols = stated_size(text) or (rows, cols)
        board = cls(rows, cols)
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
        """A line's name: its two dots, such as "a1-b1"."""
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
            number = self._grid.number[move]  # type: ignore[index]
            if self._open[number]:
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
        """The board with one more line. Completing a box scores, and keeps the turn.

        A line that is drawn already, or is off the board, raises `IllegalMoveError`.
        """
        if isinstance(move, str):
            move = self._open_line_named(move)
        number = self._number(move)
        mover = self.to_move
        if mover is None or not self._open[number]:
            raise IllegalMoveError(f"{move!r} is already drawn.")
        # Searches play millions of moves, so the copy skips `__init__` and its checks.
        after = object.__new__(Board)
        fields = after.__dict__
        fields.update(self.__dict__)
        fields["to_move"] = 1 - mover
        still_open = bytearray(self._open)
        still_open[number] = 0
        missing = bytearray(self._missing)
        for box in self._grid.boxes[number]:
            missing[box] -= 1
            if not missing[box]:
                after._award(box, mover)
        fields["_open"] = bytes(still_open)
        fields["_missing"] = bytes(missing)
        fields["_history"] += number.to_bytes(2, "little")
        fields["_last_mover"] = mover
        return after

    def _award(self, box: int, seat: int) -> None:
        """Give a box to a seat, on a board that `play` is still making."""
        owners = self._owners[:box] + bytes([seat]) + self._owners[box + 1 :]
        first, second = self.scores
        scores = (first + 1, second) if seat == 0 else (first, second + 1)
        to_move = seat if NOBODY in owners else None
        vars(self).update(_owners=owners, scores=scores, to_move=to_move)

    @property
    def drawn(self) -> tuple[Line, ...]:
        """The lines so far, in the order of play."""
        lines = self._grid.lines
        return tuple(lines[number] for (number,) in struct.iter_unpack("<H", self._history))

    @property
    def last_line(self) -> Line | None:
        """The line that was drawn last, or None on an empty board."""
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
        return to_svg(draw_board(self, _UNNAMED_PLAYERS, coordinates=True))


def draw_board(board: Board, players: Sequence[Player], *, coordinates: bool) -> Scene:
    return draw_grid(
        board._grid,
        board._open,
        board._owners,
        board.last_line,
        board._last_mover,
        players,
        coordinates,
    )


def check_board(board: object) -> Board:
    if not isinstance(board, Board):
        raise TypeError(f"board must be a Board, such as match.state, not {type(board).__name__}.")
    return board
