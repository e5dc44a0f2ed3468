"""A part of a real puzzle that is small enough to search whole, with its costs to a goal."""

import functools
import heapq
import math
from collections.abc import Sequence
from itertools import accumulate, islice
from typing import Any, NamedTuple

from puzzles_widgets.engine import Game
from puzzles_widgets.engine.state import is_lost
from puzzles_widgets.search.exploring import Exploration, finished_by_a_level

_MOST_STATES_FOR_A_GOAL = 400_000


class Edge(NamedTuple):
    """A move from one state to another, both by their numbers."""

    before: int
    move: Any
    cost: float
    after: int


class Region:
    """The states nearest to some solutions, numbered from the goals outwards.

    A cost to a goal is that of the cheapest way within the region. The true cost may be lower, so
    a heuristic that is above this one is certainly too high.
    """

    def __init__(self, seeds: Sequence[Any], most: int) -> None:
        self.states = list(islice(Exploration(seeds), max(most, len(seeds))))
        numbers = {state: number for number, state in enumerate(self.states)}
        self.edges: list[Edge] = []
        for before, state in enumerate(self.states):
            for move in state.moves():
                after = numbers.get(state.play(move))
                if after is not None and not is_lost(self.states[after]):
                    self.edges.append(Edge(before, move, state.cost(move), after))
        self.costs_to_a_goal = [0 if _is_goal(state) else math.inf for state in self.states]
        self._best_edges: dict[int, Edge] = {}
        self._search_back_from_the_goals()

    def way_to_a_goal(self, number: int) -> list[Edge]:
        way = []
        while number in self._best_edges:
            way.append(self._best_edges[number])
            number = way[-1].after
        return way

    def _search_back_from_the_goals(self) -> None:
        edges_into: dict[int, list[Edge]] = {}
        for edge in self.edges:
            edges_into.setdefault(edge.after, []).append(edge)
        costs = self.costs_to_a_goal
        frontier = [(cost, number) for number, cost in enumerate(costs) if cost == 0]
        while frontier:
            cost, number = heapq.heappop(frontier)
            for edge in edges_into.get(number, ()):
                if cost + edge.cost < costs[edge.before]:
                    costs[edge.before] = cost + edge.cost
                    self._best_edges[edge.before] = edge
                    heapq.heappush(frontier, (costs[edge.before], edge.before))


@functools.lru_cache(maxsize=4)  # A grading asks for the same one for every student.
def region_around(game: Game | None, starts: tuple[Any, ...], most: int) -> Region:
    """The region round a solution from each start. Without a level to find them, only the first."""
    solutions = {start: _solved_by_a_level(game, start) for start in starts}
    if not any(solutions.values()):
        solutions[starts[0]] = _solved_by_search(starts[0])
    seeds = []
    for start, moves in solutions.items():
        seeds += reversed(list(accumulate(moves, _play, initial=start)))
    return Region(seeds, most)


def _solved_by_a_level(game: Game | None, start: Any) -> Sequence[Any]:
    match = finished_by_a_level(game, 0, start) if game else None
    return match.moves if match and _is_goal(match.state) else ()


def _solved_by_search(start: Any) -> Sequence[Any]:
    states = Exploration([start])
    goal = next(filter(_is_goal, islice(states, _MOST_STATES_FOR_A_GOAL)), None)
    if goal is None:
        raise ValueError(
            f"No goal is among the {len(states):,} states nearest to the start, so there is no "
            "true cost to compare with. Give an easier game, or a state near a goal."
        )
    return states.moves_to(goal)


def _play(state: Any, move: Any) -> Any:
    return state.play(move)


def _is_goal(state: Any) -> bool:
    return state.to_move is None and not is_lost(state)
