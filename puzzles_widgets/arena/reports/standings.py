"""A bot's line of the table: its score, how much of that could be luck, and its rank."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from statistics import fmean, stdev

_Z = 1.96  # for 95% intervals
_FIRST_TS = 12.706, 4.303, 3.182, 2.776  # the same for Student's t, by degrees of freedom


def share_of_points(wins: int, draws: int, losses: int) -> float:
    """The share of the possible points, from 0 to 1. A draw is half a win."""
    played = wins + draws + losses
    return (wins + draws / 2) / played if played else 0.0


@dataclass(frozen=True)
class Standing:
    """One bot's line of a tournament's table.

    In a game for one, `score` is the mean of the game's own scores, and `draws` counts the games
    that were capped. A standing then also has `moves` and `cost`, the mean length and total cost of
    the games that were won. A lost game keeps its score, and one with a fault counts as the lowest
    score in any game.
    """

    name: str
    """The bot's name."""
    wins: int
    """How many games it won, by forfeit or otherwise."""
    draws: int
    """How many games it drew, or tied for first place in."""
    losses: int
    """How many games it lost."""
    faults: int
    """How many of the losses were by a fault."""
    id: str = field(default="", kw_only=True, repr=False)
    """The course platform's number for the student, or "" if it gave none."""
    _repeats: int = field(default=0, kw_only=True, repr=False)
    """How many of its games were an earlier one over again, and so are no further evidence."""

    @property
    def played(self) -> int:
        """How many games it played."""
        return self.wins + self.draws + self.losses

    @property
    def score(self) -> float:
        """The share of the possible points that it won, from 0 to 1. A draw is half a win."""
        return share_of_points(self.wins, self.draws, self.losses)

    @property
    def interval(self) -> tuple[float, float]:
        """The 95% interval for `score`, which shows how much of it could be luck.

        It is Wilson's, or Student's in a game for one. A game that repeats an earlier one move for
        move is no further evidence, so it counts once.
        """
        n = self.played - self._repeats
        share = self.score
        middle = (n * share + _Z**2 / 2) / (n + _Z**2)
        reach = _Z * math.sqrt(n * share * (1 - share) + _Z**2 / 4) / (n + _Z**2)
        # Rounding could leave the share itself outside.
        low = min(share, middle - reach)
        high = max(share, middle + reach)
        return max(0.0, low), min(1.0, high)

    @property
    def _sort_key(self) -> tuple[float, ...]:
        return -self.score, self.faults


@dataclass(frozen=True)
class SoloStanding(Standing):
    """One bot's line in a game for one, where a draw is a game that was capped."""

    scores: tuple[float, ...] = field(repr=False)
    moves: float | None
    """The mean length of the games that it won."""
    cost: float | None = None
    """Their mean cost."""

    @property
    def score(self) -> float:
        """The mean of its scores."""
        return fmean(self.scores) if self.scores else 0.0

    @property
    def interval(self) -> tuple[float, float]:
        """Student's 95% interval for `score`. It has no bounds until two games differ."""
        n = self.played - self._repeats
        if n < 2:
            return -math.inf, math.inf
        reach = _students_t(n - 1) * stdev(map(float, self.scores)) / math.sqrt(n)
        return self.score - reach, self.score + reach

    @property
    def _sort_key(self) -> tuple[float, ...]:
        score = rounded(self.score)
        cost = rounded(self.cost or 0)
        return not self.played, -score, self.faults, -self.wins, cost


def rounded(total: float) -> float:
    """A sum without the last digits, which depend on the order of adding.

    >>> rounded(0.1 + 0.2) == rounded(0.3)
    True
    """
    return float(f"{float(total):.12g}")


def _students_t(freedom: int) -> float:
    """The t for a 95% interval, from a table or else from a series that approximates it."""
    if freedom <= len(_FIRST_TS):
        return _FIRST_TS[freedom - 1]
    return _Z + 2.37 / freedom + 3.4 / freedom**2


def best_first(standings: Iterable[Standing]) -> tuple[Standing, ...]:
    return tuple(sorted(standings, key=lambda line: (line._sort_key, line.name)))


def ranked(standings: Sequence[Standing]) -> list[tuple[int, Standing]]:
    """Each standing with its rank. Those that nothing tells apart share one.

    >>> table = [Standing(name, wins, 0, 2 - wins, 0) for name, wins in zip("abc", (2, 2, 0))]
    >>> [rank for rank, _ in ranked(table)]
    [1, 1, 3]
    """
    keys = [line._sort_key for line in standings]
    return [(1 + keys.index(line._sort_key), line) for line in standings]
