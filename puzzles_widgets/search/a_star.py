"""A*: uniform-cost search that adds a guess of the cost to come, and so heads for the goal."""

import heapq
import itertools
from collections.abc import Callable
from typing import Any

from puzzles_widgets.engine.state import is_lost


def a_star(start: Any, heuristic: Callable[[Any], float]) -> list[Any] | None:
    """The moves that solve a puzzle, or None if none do.

    `heuristic(state)` guesses the cost from there to a goal. If it is admissible, which is to say
    never too high, the moves are the cheapest. If it is consistent too, no state is expanded twice.
    """
    order = itertools.count(0, -1)  # It breaks ties for the newest, which is nearer to a goal.
    frontier: list[tuple[float, int, float, Any, list[Any]]]
    frontier = [(heuristic(start), next(order), 0, start, [])]
    cheapest: dict[Any, float] = {start: 0}
    while frontier:
        _, _, cost, state, path = heapq.heappop(frontier)
        if cost > cheapest[state]:
            continue  # A cheaper path to it has been found since.
        if state.to_move is None and not is_lost(state):
            return path  # Only now, and not when it was made, is no cheaper path left.
        for move in state.moves():
            after = state.play(move)
            total = cost + state.cost(move)
            if after not in cheapest or total < cheapest[after]:
                cheapest[after] = total
                estimate = total + heuristic(after)  # f = g + h
                heapq.heappush(frontier, (estimate, next(order), total, after, [*path, move]))
    return None
