"""Finding the end of a puzzle that random play does not finish."""

import time
from collections import deque
from typing import Any

from puzzles_widgets.engine import BotError, Game, Match, MoveLimitError, run_match
from puzzles_widgets.engine.state import choices_in

from .position_checks import BrokenGame, blaming

_MOST_MOVES_OF_A_LEVEL = 300
_LEVEL_SECONDS = 0.02
_MOST_STATES = 200_000  # The 8-puzzle has 181,440.
_MOST_SECONDS = 5  # for slow rules


class Solver:
    """Solves deals by a game's own levels, or else by a search. All deals share one budget."""

    def __init__(self) -> None:
        self._states_left = _MOST_STATES
        self._deadline = time.process_time() + _MOST_SECONDS

    def moves_to_an_end(self, start: Match) -> list[Any] | None:
        """All the moves of a finished game of this deal, or None if none was found."""
        if moves := _played_by_a_level(start):
            return moves
        with blaming("Playing the moves that moves() offers"):
            return self._found_by_search(start)

    def _found_by_search(self, start: Match) -> list[Any] | None:
        frontier = deque([start.state])
        came_from: dict[Any, tuple[Any, Any] | None] = {start.state: None}
        while frontier:
            if self._states_left <= 0 or time.process_time() > self._deadline:
                return None
            state = frontier.popleft()
            if state.to_move is None:
                return [*start.moves, *_path_to(state, came_from)]
            for move in choices_in(state):
                after = state.play(move)
                if after not in came_from:
                    came_from[after] = state, move
                    frontier.append(after)
                    self._states_left -= 1
        raise BrokenGame(
            f"No moves end this game: to_move is None in none of the {len(came_from):,} states "
            "that can be reached. Does it ever become None, and can every deal be solved?"
        )


def _played_by_a_level(start: Match) -> list[Any] | None:
    """The moves of the strongest level that finishes. Those that any game has would only wander."""
    game = start.game
    with blaming("bots()", "It must return a dict from names to bots."):
        general = Game.bots(game).values()
        levels = [bot for bot in game.bots().values() if bot not in general]
    for bot in reversed(levels):
        with blaming("Playing a level"):
            try:
                match = run_match(
                    game,
                    [bot],
                    start.seed,
                    move_time=_LEVEL_SECONDS,
                    max_moves=_MOST_MOVES_OF_A_LEVEL,
                )
            except (BotError, MoveLimitError):
                continue  # The deal may be to blame. The levels are checked later.
        return list(match.moves)
    return None


def _path_to(state: Any, came_from: dict[Any, tuple[Any, Any] | None]) -> list[Any]:
    moves = []
    while step := came_from[state]:
        state, move = step
        moves.append(move)
    return moves[::-1]
