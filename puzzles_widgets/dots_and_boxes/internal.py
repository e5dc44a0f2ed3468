"""What this project's other packages may use of Dots and Boxes. None of it is promised to users."""

from ._analysis import explanation
from ._picture import with_marked_line
from ._puzzles import puzzles

__all__ = ["explanation", "puzzles", "with_marked_line"]
