"""The searches of an AI course, as a textbook prints them. Each is one file, and is for reading.

For a game of two, `search(state, depth)` returns a move:

- `minimax` looks at every line of play.
- `alpha_beta` finds as good a move, and skips what cannot matter.
- `expectimax` takes the average wherever chance moves.

For a puzzle, `search(state)` returns the list of moves that solves it:

- `breadth_first` finds the fewest moves.
- `uniform_cost` finds the lowest cost.
- `a_star` finds it sooner, given a heuristic.

`tracing/` records what any search does, `ui/` shows that, and `checks/` tests a student's own.
`exploring` solves a puzzle for the checks that need a solution.
"""

from typing import TYPE_CHECKING

from puzzles_widgets.lazy import import_on_use

from .a_star import a_star
from .alpha_beta import alpha_beta
from .breadth_first import breadth_first
from .expectimax import expectimax
from .minimax import minimax
from .uniform_cost import uniform_cost

if TYPE_CHECKING:
    from .tracing.trace import Trace

__all__ = [
    "Trace",
    "a_star",
    "alpha_beta",
    "breadth_first",
    "expectimax",
    "minimax",
    "uniform_cost",
]

if not TYPE_CHECKING:
    __getattr__ = import_on_use(__name__, {"Trace": ".tracing.trace"})
