"""Who plays in each game of a tournament or a grading, in which seat and on which deal."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import combinations
from random import Random
from typing import NamedTuple, TypeVar

from puzzles_widgets.engine import Game
from puzzles_widgets.engine.game import has_chance

_CIRCLES_TRIED = 10

T = TypeVar("T")
Table = tuple[str, ...]
"""The bots of one game, by seat."""
Seating = tuple[int, Table]
"""The number of a deal, and the bots that play it."""


class Fixture(NamedTuple):
    """A game that is yet to be played. `names` go by seat."""

    number: int
    names: tuple[str, ...]
    deal_seed: int
    bot_seed: int
    """The seed that the bots get, which tells them nothing about `deal_seed`."""


def derive_seed(*parts: object) -> int:
    """A seed that depends on all the parts, and is the same on any machine."""
    return int.from_bytes(hashlib.sha256(ascii(parts).encode()).digest()[:6], "big")


# A tournament


def count_games(seats: int, bots: int, games: int) -> int:
    """How many fixtures `schedule` would make."""
    if seats == 2:
        pairs = bots * (bots - 1) // 2
        return games * pairs
    return games * bots


def schedule(game: Game, names: Sequence[str], games: int, seed: int) -> list[Fixture]:
    """The fixtures. For fairness they share deals, unless a bot would meet its rolls again."""
    shares_deals = game.seats == 1 or not has_chance(game)
    seatings = _pairs(names, games) if game.seats == 2 else _circles(names, game.seats, games, seed)
    fixtures = []
    for number, (deal, seated) in enumerate(seatings):
        if shares_deals:
            deal_seed = derive_seed(seed, "deal", deal)
        else:
            deal_seed = derive_seed(seed, "deal", deal, *seated)
        bot_seed = derive_seed(seed, "bots", deal, *seated)
        fixtures.append(Fixture(number, seated, deal_seed, bot_seed))
    return fixtures


def in_playing_order(
    fixtures: Sequence[Fixture], names: Sequence[str], max_processes: int
) -> list[Fixture]:
    """The fixtures in an order that starts few processes, when only so many may be alive at once.

    A group of bots stays loaded while each of the others comes and plays them all.
    """
    index = {name: number for number, name in enumerate(names)}
    group_size = max_processes - 2

    def group_and_challenger(fixture: Fixture) -> tuple[int, int]:
        bots = [index[name] for name in fixture.names]
        return max(bots) // group_size, min(bots)

    return sorted(fixtures, key=group_and_challenger)


def _pairs(names: Sequence[str], games: int) -> Iterator[Seating]:
    """A round robin, in which every pair plays each deal once from either seat.

    >>> ["".join(seated) for _, seated in _pairs("abc", games=2)]
    ['ab', 'ba', 'ca', 'ac', 'bc', 'cb']
    """
    for (i, one), (j, other) in combinations(enumerate(names), 2):
        for game in range(games):
            # When `games` is odd, i + j shares out the extra first moves.
            seated = (one, other) if (game + i + j) % 2 else (other, one)
            yield game // 2, seated


def _circles(names: Sequence[str], seats: int, rounds: int, seed: int) -> Iterator[Seating]:
    """Rounds in which every bot plays one deal once from each seat.

    The bots stand in a circle, and each starts a game with those that follow it. Of a few circles
    at random, a round takes the one whose bots have met least, and least in that order.
    """
    rng = Random(derive_seed(seed, "circles"))
    met: Counter[object] = Counter()

    def random_tables() -> list[Table]:
        twice_round = rng.sample(names, len(names)) * 2
        return [tuple(twice_round[first : first + seats]) for first in range(len(names))]

    def times_met(tables: Sequence[Table]) -> int:
        return sum(met[meeting] for meeting in _meetings(tables))

    for deal in range(rounds):
        candidates = [random_tables() for _ in range(_CIRCLES_TRIED)]
        chosen = min(candidates, key=times_met)
        met.update(_meetings(chosen))
        for table in sorted(chosen):
            yield deal, table


def _meetings(tables: Sequence[Table]) -> Iterator[object]:
    """Each two bots that share a table as a set, and its first two seats as an ordered pair."""
    for table in tables:
        for pair in combinations(table, 2):
            yield frozenset(pair)
        yield table[:2]


# A grading


class Pairing(NamedTuple):
    """A student's game against an opponent. Only in a game for one do the two fixtures differ."""

    opponent: str
    own: Fixture
    theirs: Fixture


class GradingSchedule:
    """The fixtures of a grading. No seat or seed in them depends on who the student is."""

    def __init__(
        self, seats: int, students: Sequence[str], opponents: Iterable[str], games: int, seed: int
    ) -> None:
        self._seats = seats
        self._seed = seed
        self._aliases = _aliases_of(opponents, students, seats)
        self._fixtures: dict[tuple[int, Table], Fixture] = {}
        self.pairings: dict[str, list[Pairing]] = {student: [] for student in students}
        for student in students:
            for opponent in self._aliases:
                for number in range(games):
                    self.pairings[student].append(self._pair(student, opponent, number))
        self.fixtures = list(self._fixtures.values())

    def by_alias(self, by_opponent: Mapping[str, T]) -> dict[str, T]:
        """The same values, under each name by which their opponent plays."""
        return {alias: each for name, each in by_opponent.items() for alias in self._aliases[name]}

    def _pair(self, student: str, opponent: str, number: int) -> Pairing:
        others = self._aliases[opponent]
        if self._seats == 1:
            own = self._fixture(number, (student,))
            return Pairing(opponent, own, self._fixture(number, (others[0],)))
        seat = number % self._seats
        shared = self._fixture(number, (*others[:seat], student, *others[seat:]))
        return Pairing(opponent, shared, shared)

    def _fixture(self, number: int, names: Table) -> Fixture:
        """The one fixture of these bots' game of that number. An opponent alone plays it once."""
        deal_seed = derive_seed(self._seed, "deal", number // self._seats)
        bot_seed = derive_seed(self._seed, "bots", number)
        fixture = Fixture(len(self._fixtures), names, deal_seed, bot_seed)
        return self._fixtures.setdefault((number, names), fixture)


def numbered_names(name: str, count: int) -> list[str]:
    """Names for a bot that takes several seats.

    >>> numbered_names("easy", 3)
    ['easy', 'easy 2', 'easy 3']
    """
    return [name if number == 1 else f"{name} {number}" for number in range(1, count + 1)]


def _aliases_of(
    opponents: Iterable[str], students: Iterable[str], seats: int
) -> dict[str, list[str]]:
    """Each opponent's name in each of its seats, as each of those has a process of its own."""
    taken = set(students)
    aliases: dict[str, list[str]] = {}
    for opponent in opponents:
        aliases[opponent] = []
        for alias in numbered_names(opponent, max(1, seats - 1)):
            while alias in taken:  # a student may have handed in easy.py
                alias += "′"
            taken.add(alias)
            aliases[opponent].append(alias)
    return aliases
