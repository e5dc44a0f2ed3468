"""Finding a way through a puzzle, for the checks that need one to go by."""

from collections import deque
from collections.abc import Iterator, Sequence
from typing import Any

from puzzles_widgets.engine import BotError, Game, Match, MoveLimitError, run_match
from puzzles_widgets.engine.state import choices_in

_MOST_MOVES_OF_A_LEVEL = 300
_LEVEL_SECONDS = 0.02


class Exploration:
    """Every state that can be reached from some first ones. It iterates breadth-first, once."""

    def __init__(self, firsts: Sequence[Any]) -> None:
        self._came_from: dict[Any, tuple[Any, Any] | None] = dict.fromkeys(firsts)

    def __len__(self) -> int:
        """How many have been reached so far."""
        return len(self._came_from)

    def __iter__(self) -> Iterator[Any]:
        frontier = deque(self._came_from)
        yield from list(frontier)
        while frontier:
            state = frontier.popleft()
            for move in choices_in(state):
                after = state.play(move)
                if after not in self._came_from:
                    self._came_from[after] = state, move
                    frontier.append(after)
                    yield after

    def moves_to(self, state: Any) -> list[Any]:
        moves = []
        while step := self._came_from[state]:
            state, move = step
            moves.append(move)
        return moves[::-1]


def finished_by_a_level(game: Game, seed: int, start: Any = None) -> Match | None:
    """A game by the strongest level that ends one. Those that any game has would only wander."""
    general = Game.bots(game).values()
    levels = [bot for bot in game.bots().values() if bot not in general]
    for bot in reversed(levels):
        try:
            return run_match(
                game,
                [bot],
                seed,
                move_time=_LEVEL_SECONDS,
                max_moves=_MOST_MOVES_OF_A_LEVEL,
                start=start,
            )
        except (BotError, MoveLimitError):
            continue  # The deal may be to blame.
    return None
