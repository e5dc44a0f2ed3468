"""Skipping the opening, in which little is decided."""

from random import Random

from ._board import Board, check_board

_MOVES_LEFT = 10
"""About this many safe moves remain: enough to fight for control."""


def quick_start(board: Board, seed: int | None = None) -> Board:
    """The board with most of its safe lines drawn at random, and the same seat to move."""
    layout = check_board(board)._layout()
    lines, safe = layout.safe_lines(), []
    Random(seed).shuffle(lines)
    for line in lines:
        if layout.is_safe(line):
            layout.draw(line)
            safe.append(line)
    count = max(len(safe) - _MOVES_LEFT, len(safe) // 2)
    for line in safe[: count - count % 2]:
        board = board.play(layout.grid.lines[line])
    return board
