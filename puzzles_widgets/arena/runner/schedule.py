"""Who plays in each game of a tournament, in which seat and on which deal."""

import hashlib
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations
from random import Random
from typing import NamedTuple

from puzzles_widgets.engine import Game
from puzzles_widgets.engine.game import has_chance

_CIRCLES_TRIED = 10

Seating = tuple[int, tuple[str, ...]]
"""The number of a deal, and the bots that play it, by seat."""


class Fixture(NamedTuple):
    """A game that is yet to be played. `names` go by seat."""

    number: int
    names: tuple[str, ...]
    deal_seed: int
    bot_seed: int
    """Tells a bot nothing about `deal_seed`."""


def count_games(seats: int, bots: int, games: int) -> int:
    return games * (bots * (bots - 1) // 2 if seats == 2 else bots)


def schedule(game: Game, names: Sequence[str], games: int, seed: int) -> list[Fixture]:
    """The fixtures. For fairness they share deals, unless a bot would meet its rolls again."""
    shares_deals = game.seats == 1 or not has_chance(game)
    seatings = _pairs(names, games) if game.seats == 2 else _circles(names, game.seats, games, seed)
    return [
        Fixture(
            number,
            seated,
            derive_seed(seed, "deal", deal, *(() if shares_deals else seated)),
            derive_seed(seed, "bots", deal, *seated),
        )
        for number, (deal, seated) in enumerate(seatings)
    ]


def derive_seed(*parts: object) -> int:
    return int.from_bytes(hashlib.sha256(ascii(parts).encode()).digest()[:6], "big")


def _pairs(names: Sequence[str], games: int) -> Iterator[Seating]:
    """A round robin, in which every pair plays each deal once from either seat.

    >>> ["".join(seated) for _, seated in _pairs("abc", games=2)]
    ['ab', 'ba', 'ca', 'ac', 'bc', 'cb']
    """
    for (i, one), (j, other) in combinations(enumerate(names), 2):
        for game in range(games):
            # When `games` is odd, i + j shares out the extra first moves.
            yield game // 2, (one, other) if (game + i + j) % 2 else (other, one)


def _circles(names: Sequence[str], seats: int, rounds: int, seed: int) -> Iterator[Seating]:
    """Rounds in which every bot plays one deal once from each seat.

    The bots stand in a circle, and each starts a game with those that follow it. Of a few circles
    at random, a round takes the one whose bots have met least, and least in that order.
    """
    rng = Random(derive_seed(seed, "circles"))
    met: Counter[object] = Counter()

    def tables() -> list[tuple[str, ...]]:
        circle = rng.sample(names, len(names)) * 2
        return [tuple(circle[first : first + seats]) for first in range(len(names))]

    def meetings(tables: Sequence[tuple[str, ...]]) -> Iterator[object]:
        for table in tables:
            yield from map(frozenset, combinations(table, 2))
            yield table[:2]

    for deal in range(rounds):
        tried = [tables() for _ in range(_CIRCLES_TRIED)]
        chosen = min(tried, key=lambda tables: sum(met[pair] for pair in meetings(tables)))
        met.update(meetings(chosen))
        yield from ((deal, table) for table in sorted(chosen))
