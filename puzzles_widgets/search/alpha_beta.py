"""Alpha-beta: minimax that stops looking at a state once it knows that play will not go there."""

import math
from typing import Any

from puzzles_widgets.engine.bots.values import lead

from .tracing.recording import show_value


def alpha_beta(state: Any, depth: int) -> Any:
    """As good a move as `minimax` finds, from fewer states.

    On the way down to a state, `alpha` is what the searcher is sure of by another move, and `beta`
    is what the opponent can hold it to. Once they meet, the state's other moves are cut off.
    """
    searcher = state.to_move

    def value(state: Any, depth: int, alpha: float, beta: float) -> float:
        """The minimax value if that lies between `alpha` and `beta`, and otherwise a bound."""
        if depth == 0 or state.to_move is None:
            return show_value(state, lead(state, searcher))
        if state.to_move == searcher:
            best = -math.inf
            for move in state.moves():
                best = max(best, value(state.play(move), depth - 1, alpha, beta))
                if best >= beta:
                    break  # The opponent has a better move further up.
                alpha = max(alpha, best)
        else:
            best = math.inf
            for move in state.moves():
                best = min(best, value(state.play(move), depth - 1, alpha, beta))
                if best <= alpha:
                    break  # The searcher has a better move further up.
                beta = min(beta, best)
        return show_value(state, best)

    best_move = None
    alpha = -math.inf
    for move in state.moves():
        worth = value(state.play(move), depth - 1, alpha, math.inf)
        if worth > alpha:  # Not >=: a move that was cut short may be worse than its bound.
            alpha = worth
            best_move = move
    return best_move
