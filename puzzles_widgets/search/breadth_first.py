"""Breadth-first search: look one move away, then two, and so on."""

from collections import deque
from typing import Any

from puzzles_widgets.engine.state import is_lost


def breadth_first(start: Any) -> list[Any] | None:
    """The fewest moves that solve a puzzle, or None if none do. It pays no heed to costs."""
    if start.to_move is None:
        return None if is_lost(start) else []
    frontier: deque[tuple[Any, list[Any]]] = deque([(start, [])])
    reached = {start}
    while frontier:
        state, path = frontier.popleft()  # The oldest, and so the nearest.
        for move in state.moves():
            after = state.play(move)
            if after.to_move is None and not is_lost(after):
                return [*path, move]  # No shorter path can turn up later, so stop at once.
            if after not in reached:
                reached.add(after)
                frontier.append((after, [*path, move]))
    return None
