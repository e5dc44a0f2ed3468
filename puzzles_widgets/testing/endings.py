"""Finding the end of a puzzle that random play does not finish."""

import time
from typing import Any

from puzzles_widgets.engine import Match
from puzzles_widgets.search.exploring import Exploration, finished_by_a_level

from .position_checks import BrokenGame, blaming

_MOST_STATES = 200_000  # The 8-puzzle has 181,440.
_MOST_SECONDS = 5  # for slow rules


class Solver:
    """Solves deals by a game's own levels, or else by a search. All deals share one budget."""

    def __init__(self) -> None:
        self._states_left = _MOST_STATES
        self._deadline = time.process_time() + _MOST_SECONDS

    def moves_to_an_end(self, start: Match) -> list[Any] | None:
        """All the moves of a finished game of this deal, or None if none was found."""
        with blaming("Playing a level"):
            match = finished_by_a_level(start.game, start.seed)
        if match:
            return list(match.moves)
        with blaming("Playing the moves that moves() offers"):
            return self._found_by_search(start)

    def _found_by_search(self, start: Match) -> list[Any] | None:
        states = Exploration([start.state])
        for state in states:
            if state.to_move is None:
                return [*start.moves, *states.moves_to(state)]
            self._states_left -= 1
            if self._states_left <= 0 or time.process_time() > self._deadline:
                return None
        raise BrokenGame(
            f"No moves end this game: to_move is None in none of the {len(states):,} states "
            "that can be reached. Does it ever become None, and can every deal be solved?"
        )
