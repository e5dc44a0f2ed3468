"""Dots and Boxes: the rules, the opponents and the analysis.

To read it, start with the rules (`_grid`, `_board`) and the theory (`_chains`, `_control`). The
search (`_solver`, `_encoding`) builds on those, and `_levels` and `_analysis` put it to use.
"""

from .analysis import Hint, Mistake, Review, Solution, best_move, hint, review, solve
from .board import Board, Chain, quick_start
from .game import DotsAndBoxesGame
from .grid import Line
from .solver.deadline import SolveTimeout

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
