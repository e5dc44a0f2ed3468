"""Dots and Boxes: the rules, the opponents and the analysis."""

from ._analysis import Solution, best_move, solve
from ._board import Board
from ._chains import Chain
from ._game import DotsAndBoxesGame
from ._grid import Line
from ._hint import Hint, hint
from ._quick_start import quick_start
from ._review import Mistake, Review, review
from ._search import SolveTimeout

__all__ = [
    "Board",
    "Chain",
    "DotsAndBoxesGame",
    "Hint",
    "Line",
    "Mistake",
    "Review",
    "Solution",
    "SolveTimeout",
    "best_move",
    "hint",
    "quick_start",
    "review",
    "solve",
]
