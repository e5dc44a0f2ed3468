"""The boards that a game can start from: with a border, with safe lines, or after some moves."""

from random import Random

from puzzles_widgets.language import gettext
from puzzles_widgets.language.writing import folded

from .board import Board, check_board
from .grid import Line
from .move_lists import size_filled_by

STARTS = ("swedish", "icelandic")

_SAFE_MOVES_LEFT = 10
"""About this many remain after a quick start: enough to fight for control."""


def pasted_board(text: str, size: tuple[int, int]) -> Board:
    """The board after a list of moves. A whole game tells its own size."""
    rows, cols = size_filled_by(text) or size
    return Board.from_moves(text, rows, cols)


def checked_start(start: object) -> str | None:
    """One of `STARTS`, however it was typed, or None for an empty board."""
    if start is None:
        return None
    if isinstance(start, str) and folded(start) in STARTS:
        return folded(start)
    raise ValueError(f'start must be "swedish", "icelandic" or None, not {start!r}.')


def starting_board(start: str | None, rows: int, cols: int) -> Board:
    """The board for a start. Swedish has its whole border drawn, Icelandic its left and bottom."""
    board = Board(rows, cols)
    start = checked_start(start)
    if start is None:
        return board
    border = [Line("v", row, 0) for row in range(rows)]
    border += [Line("h", rows, col) for col in range(cols)]
    if start == "swedish":
        if min(rows, cols) == 1:  # The border would close a box, or offer them all.
            raise ValueError(gettext("A Swedish start needs at least two rows and two columns."))
        border += [Line("v", row, cols) for row in reversed(range(rows))]
        border += [Line("h", 0, col) for col in reversed(range(cols))]
    for line in border:
        board = board.play(line)
    return board


def quick_start(board: Board, seed: int | None = None) -> Board:
    """The board with safe lines drawn at random, until about ten safe moves remain.

    The same seat is to move, and the same `seed` gives the same lines.
    """
    layout = check_board(board)._layout()
    lines = layout.safe_lines()
    Random(seed).shuffle(lines)
    safe = []
    for line in lines:
        if layout.is_safe(line):
            layout.draw(line)
            safe.append(line)
    count = max(len(safe) - _SAFE_MOVES_LEFT, len(safe) // 2)
    count -= count % 2  # An even number leaves the turn where it is.
    for line in safe[:count]:
        board = board.play(layout.grid.lines[line])
    return board
