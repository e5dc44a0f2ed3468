"""The cases for breadth-first search, uniform-cost search and A*."""

import functools
from random import Random

from .maps import GOALS, START, PathCase, Roads, cheapest_ways, cost_of

_RANDOM_MAPS = 120
_PLACES = "ABCDEFI"
_LOST = "X"
_FARTHEST = 30


def _case(roads: str, mistake: str = "", **guesses: int) -> PathCase:
    """A case from its roads, as in "SA AG3": from S to A at a cost of 1, and on to G for 3."""
    table: dict[str, dict[str, int]] = {}
    for road in roads.split():
        table.setdefault(road[0], {})[road[1]] = int(road[2:] or 1)
    return PathCase(table, guesses, mistake)


_FIRST = (
    _case("SG", S=1),
    _case("SA AG", S=2, A=1),
    _case("SX SA AG", S=1, A=1),
    _case(
        "SA SB AG BC CH",
        "It goes depth-first, or takes the first path that it comes to. Take the next state from "
        "the right end of the frontier: the oldest or the cheapest, and not the newest.",
        S=2,
        A=1,
        B=2,
        C=1,
    ),
)
_COUNTS_MOVES = _case(
    "SG9 SA AH", "It goes by the costs. Breadth-first search counts moves, whatever they cost."
)
_GREEDY = _case(
    "SA AB BG SC CD DE EH",
    "It is greedy search: it leaves out what the path has cost. Order the frontier by the cost so "
    "far plus the heuristic.",
    S=2,
    A=2,
    B=1,
    C=1,
    D=1,
    E=1,
)
_WITH_COSTS = (
    _case(
        "SA9 SB AG BH",
        "It ignores the costs, and counts moves. A path costs the sum of state.cost(move), asked "
        "of the state before each move.",
    ),
    _case(
        "SG9 SA AH",
        "It tests for the goal when a state is made, and a cheaper path may still be waiting then. "
        "Test for it when the state is taken from the frontier.",
    ),
    _case(
        "SB5 SA AB BG",
        "It keeps the first path that it finds to a state, though a cheaper one comes later. "
        "Remember each state's lowest cost, and add the state again when that falls.",
    ),
    _case(
        "SA3 AG SB2 BC2 CH2",
        "It is greedy: it goes by the cost of the last move alone. Use the cost of the whole path.",
    ),
)
_COUNTS_IT_TWICE = _case(
    "SA AB BG SH4",
    "It gives the heuristic too much weight. Keep the cost so far apart from it, and add only the "
    "heuristic of the path's last state, once.",
    S=3,
    A=2,
    B=1,
)

# Each differs from those before it in one way, so it takes one new mistake to fail it.
FOR_THE_ANSWER = {
    "breadth-first": (*_FIRST, _COUNTS_MOVES),
    "uniform-cost": (*_FIRST, *_WITH_COSTS),
    "a-star": (*_FIRST, _GREEDY, *_WITH_COSTS, _COUNTS_IT_TWICE),
}

_GOES_ON = _case(
    "SG SA AB BH",
    "It goes on searching when it could have the answer. Return the first goal that is taken from "
    "the frontier.",
)
_UNGUIDED = _case(
    "SA SB AG2 BH9",
    "It ignores the heuristic, or asks it about the wrong state. Order the frontier by the cost so "
    "far plus the heuristic of the new state.",
    S=3,
    A=2,
    B=5,
)
_REPEATS = (_case("SA AS AB BC CD DE EG"), _case("SA SB AC BC CD CE DF EF FI IG"))
FOR_THE_EFFORT = {
    "breadth-first": (_GOES_ON, *_REPEATS),
    "uniform-cost": (_GOES_ON, *_REPEATS),
    "a-star": (_GOES_ON, _UNGUIDED, *_REPEATS),
}


@functools.cache
def random_cases() -> list[PathCase]:
    """Maps with loops, ties and dead ends, the smallest first. They are always the same."""
    rng = Random(1)
    cases: list[PathCase] = []
    while len(cases) < _RANDOM_MAPS:
        places = [START, *_PLACES[: rng.randint(3, len(_PLACES))]]
        dearest = rng.choice([2, 4, 9])
        roads = {}
        for here in places:
            others = [there for there in (*places, *GOALS, _LOST) if there != here]
            ends = rng.sample(others, rng.randint(2, 3))
            roads[here] = {there: rng.randint(1, dearest) for there in ends}
        case = PathCase(roads, _guesses(roads, rng.choice([0.5, 0.8, 1]))).without_unreachable()
        if case.is_solvable and len(case.solution) > 1:
            cases.append(case)
    return sorted(cases, key=lambda case: len(case.roads))


def _guesses(roads: Roads, share: float) -> dict[str, int]:
    """A share of each true cost, rounded down. With whole costs, that is consistent."""
    guesses = {}
    for here in (*roads, _LOST):
        ways = cheapest_ways(roads, here)
        costs = [cost_of(roads, here, ways[goal]) for goal in GOALS if goal in ways]
        guesses[here] = int(share * min([*costs, _FARTHEST]))
    return guesses
