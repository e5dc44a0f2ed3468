"""Uniform-cost search, or Dijkstra's algorithm: always go on from the cheapest path so far."""

import heapq
import itertools
from typing import Any

from puzzles_widgets.engine.state import is_lost


def uniform_cost(start: Any) -> list[Any] | None:
    """The moves that solve a puzzle at the lowest total `cost`, or None if none do."""
    order = itertools.count()  # It breaks ties, as states cannot be compared.
    frontier: list[tuple[float, int, Any, list[Any]]] = [(0, next(order), start, [])]
    cheapest: dict[Any, float] = {start: 0}
    while frontier:
        cost, _, state, path = heapq.heappop(frontier)
        if cost > cheapest[state]:
            continue  # A cheaper path to it has been found since.
        if state.to_move is None and not is_lost(state):
            return path  # Only now, and not when it was made, is no cheaper path left.
        for move in state.moves():
            after = state.play(move)
            total = cost + state.cost(move)
            if after not in cheapest or total < cheapest[after]:
                cheapest[after] = total
                heapq.heappush(frontier, (total, next(order), after, [*path, move]))
    return None
