"""Minimax: I take the move that is best for me, and expect you to take the worst for me."""

from typing import Any

from puzzles_widgets.engine.bots.values import lead

from .tracing.recording import show_value


def minimax(state: Any, depth: int) -> Any:
    """The best move in a game without chance, looking `depth` moves ahead at every line of play.

    Where it stops, or the game ends, a state is worth the searcher's lead in `scores`.
    """
    searcher = state.to_move

    def value(state: Any, depth: int) -> float:
        if depth == 0 or state.to_move is None:
            return show_value(state, lead(state, searcher))
        values = [value(state.play(move), depth - 1) for move in state.moves()]
        if state.to_move == searcher:  # Ask whose turn it is, as a seat may move twice in a row.
            return show_value(state, max(values))
        return show_value(state, min(values))

    return max(state.moves(), key=lambda move: value(state.play(move), depth - 1))
