"""What this project's other packages may use of Dots and Boxes. None of it is promised to users."""

from ._analysis import explanation
from ._board import STARTS, starting_board
from ._picture import with_marked_line
from ._puzzles import puzzles

__all__ = ["STARTS", "explanation", "puzzles", "starting_board", "with_marked_line"]
