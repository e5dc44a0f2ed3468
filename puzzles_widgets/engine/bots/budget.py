"""The effort of a general search. It is counted and not timed, so no machine changes a move."""

import math
from typing import Any

from puzzles_widgets.engine.chance import chances_of
from puzzles_widgets.engine.options import Option

from .context import Context

POSITIONS_PER_SECOND = 55_000
"""The rate for a game that gives none. It suits plain rules such as those of Four in a Row."""

_RATE = Option("positions_per_second", "", 1, 10**9)
_CHOICES_IN_A_POSITION = 64  # to list this many takes about as long as to play one
_OUTCOMES_IN_A_POSITION = 4  # fewer, as each is checked and sorted


class Budget:
    """How many more positions a search may look at.

    The search asks the rules through `play`, `moves` and `chances`, so that each call is counted.
    """

    def __init__(self, state: object, context: Context, *, unlimited: bool) -> None:
        rate = _RATE.check(getattr(state, _RATE.name, POSITIONS_PER_SECOND))
        self._left = math.inf if unlimited else rate * context.seconds
        self._should_stop = context.should_stop

    def is_spent(self) -> bool:
        return self._left <= 0 or self._should_stop()

    def spend(self, positions: int) -> None:
        self._left -= positions

    def play(self, state: Any, move: Any) -> Any:
        self._left -= 1
        return state.play(move)

    def moves(self, state: Any) -> list[Any]:
        moves = list(state.moves())
        self._left -= 1 + len(moves) // _CHOICES_IN_A_POSITION
        return moves

    def chances(self, state: Any) -> dict[Any, float]:
        chances = chances_of(state)
        self._left -= 1 + len(chances) // _OUTCOMES_IN_A_POSITION
        # A dict that was built from a set has another order in each process.
        return {outcome: chances[outcome] for outcome in sorted(chances, key=repr)}
