"""Dots and Boxes: the rules, the opponents and the analysis.

To read it, start with the rules (`grid`, `board`) and the theory (`chains`, `solver.control`). The
exact search (`solver.search`, `solver.encoding`) builds on those. A `theorist` plays by them,
and the `expert` adds a network. `levels`, `analysis` and `reviews` put all that to use. `lessons`
finds the mistake in a lost game, and `themes` the `puzzles` on it. None of it needs a widget.
"""

from .analysis import Hint, Solution, best_move, hint, solve
from .board import Board, Chain
from .game import DotsAndBoxesGame
from .grid import Line
from .reviews import Mistake, Review, review
from .solver.deadline import SolveTimeout
from .starts import quick_start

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
