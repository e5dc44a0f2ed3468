"""Small made-up puzzles, each a map of places with one-way roads between them."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from puzzles_widgets.engine import IllegalMoveError, State

from .attempts import MOST_PLAYS, NEVER_ENDS, new_run, refuse_our_searches

START = "S"
GOALS = ("G", "H")

Roads = Mapping[str, Mapping[str, int]]
"""For each place, the cost of the road to each of its neighbours."""


@dataclass(eq=False)
class _Run:
    roads: Roads
    plays: int = 0


@dataclass(frozen=True, repr=False)
class Place(State):
    """A state of a made-up puzzle. A move is the name of the place that it leads to.

    A place with no way out is an end, and is lost unless it is a goal.
    """

    name: str
    _number_of_run: int = field(hash=False)
    _run: _Run = field(compare=False)
    scores = (0,)

    @property
    def to_move(self) -> int | None:
        return 0 if self._roads else None

    @property
    def is_lost(self) -> bool:
        return not self._roads and self.name not in GOALS

    def moves(self) -> Sequence[str]:
        refuse_our_searches()
        return list(self._roads)

    def cost(self, move: Any) -> float:
        return self._roads[self._legal(move)]

    def play(self, move: Any) -> "Place":
        self._run.plays += 1
        if self._run.plays > MOST_PLAYS:
            raise AssertionError(NEVER_ENDS)
        return Place(self._legal(move), self._number_of_run, self._run)

    @property
    def _roads(self) -> Mapping[str, int]:
        return self._run.roads.get(self.name, {})

    def _legal(self, move: Any) -> str:
        if move not in tuple(self._roads):
            raise IllegalMoveError(f"{move!r} is not one of the moves of {self!r}.")
        return str(move)

    def __deepcopy__(self, memo: object) -> "Place":
        return self

    def __repr__(self) -> str:
        return f"Place({self.name!r})"


@dataclass(frozen=True)
class PathCase:
    """A map to search, with a heuristic that is consistent."""

    roads: Roads
    guesses: Mapping[str, int] = field(default_factory=dict)
    """The heuristic's value for each place, where that is not 0."""
    mistake: str = ""
    """What a worse path here shows, from a search that got the earlier cases right."""

    def start(self) -> Place:
        return Place(START, new_run(), _Run(self.roads))

    def mirrored(self) -> "PathCase":
        roads = {name: dict(reversed(list(out.items()))) for name, out in self.roads.items()}
        return replace(self, roads=roads)

    def smaller(self) -> Iterator["PathCase"]:
        """The map with each road in turn left out, where a goal can still be reached."""
        for name, out in self.roads.items():
            for closed in out:
                rest = {end: cost for end, cost in out.items() if end != closed}
                case = replace(self, roads={**self.roads, name: rest}).without_unreachable()
                if case.is_solvable:
                    yield case

    def without_unreachable(self) -> "PathCase":
        roads = {name: out for name, out in self.roads.items() if name in self.cheapest_ways}
        return replace(self, roads=roads)

    def with_equal_costs(self) -> "PathCase":
        """The map as breadth-first search should see it."""
        return replace(
            self, roads={name: dict.fromkeys(out, 1) for name, out in self.roads.items()}
        )

    @cached_property
    def cheapest_ways(self) -> dict[str, tuple[str, ...]]:
        """The best moves to each place that can be reached."""
        return cheapest_ways(self.roads, START)

    @property
    def is_solvable(self) -> bool:
        return any(goal in self.cheapest_ways for goal in GOALS)

    @cached_property
    def solution(self) -> tuple[str, ...]:
        ways = [self.cheapest_ways[goal] for goal in GOALS if goal in self.cheapest_ways]
        return min(ways, key=self.cost_of)

    def cost_of(self, moves: Sequence[str]) -> int:
        return cost_of(self.roads, START, moves)


def cost_of(roads: Roads, start: str, moves: Sequence[str]) -> int:
    return sum(roads[here][there] for here, there in zip((start, *moves), moves, strict=False))


def cheapest_ways(roads: Roads, start: str) -> dict[str, tuple[str, ...]]:
    """By Bellman and Ford's method, so that the judge shares no mistake with a search."""
    ways: dict[str, tuple[str, ...]] = {start: ()}
    costs = {start: 0}
    for _ in roads:
        for here in list(ways):
            for there, cost in roads.get(here, {}).items():
                if costs[here] + cost < costs.get(there, math.inf):
                    costs[there] = costs[here] + cost
                    ways[there] = (*ways[here], there)
    return ways
