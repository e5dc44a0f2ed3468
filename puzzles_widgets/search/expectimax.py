"""Expectimax: minimax for a game with dice, in which a roll is worth the average of its results."""

from typing import Any

from puzzles_widgets.engine import CHANCE
from puzzles_widgets.engine.bots.values import lead

from .tracing.recording import show_value


def expectimax(state: Any, depth: int) -> Any:
    """The move with the best expected lead, looking `depth` moves ahead. A roll is not counted.

    An opponent plays to win, as in `minimax`. Some books call this expectiminimax.
    """
    searcher = state.to_move

    def value(state: Any, depth: int) -> float:
        if state.to_move is CHANCE:
            expected = 0.0
            for outcome, probability in state.chances().items():
                expected += probability * value(state.play(outcome), depth)
            return show_value(state, expected)
        if depth == 0 or state.to_move is None:
            return show_value(state, lead(state, searcher))
        values = [value(state.play(move), depth - 1) for move in state.moves()]
        if state.to_move == searcher:
            return show_value(state, max(values))
        return show_value(state, min(values))

    return max(state.moves(), key=lambda move: value(state.play(move), depth - 1))
