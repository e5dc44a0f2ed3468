"""A bot's line of the table: its score, how much of that could be luck, and its rank."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from statistics import fmean, stdev

_Z = 1.96  # for 95% intervals
_FIRST_TS = 12.706, 4.303, 3.182, 2.776  # the same for Student's t, by degrees of freedom


@dataclass(frozen=True)
class Standing:
    """One bot's line of the table."""

    name: str
    wins: int
    draws: int
    losses: int
    faults: int
    """How many of the losses were forfeits."""
    id: str = field(default="", kw_only=True, repr=False)
    """The course platform's number for the student, if it gave one."""
    _repeats: int = field(default=0, kw_only=True, repr=False)
    """How many of its games were an earlier one over again, and so are no further evidence."""

    @property
    def played(self) -> int:
        return self.wins + self.draws + self.losses

    @property
    def score(self) -> float:
        """The share of the points, from 0 to 1. A draw is half a win."""
        return (self.wins + self.draws / 2) / self.played if self.played else 0.0

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's 95% interval for `score`. A game that was repeated counts once."""
        n = self.played - self._repeats
        share = self.score
        middle = (n * share + _Z**2 / 2) / (n + _Z**2)
        reach = _Z * math.sqrt(n * share * (1 - share) + _Z**2 / 4) / (n + _Z**2)
        return max(0.0, min(share, middle - reach)), min(1.0, max(share, middle + reach))

    @property
    def _order(self) -> tuple[float, ...]:
        return -self.score, self.faults


@dataclass(frozen=True)
class SoloStanding(Standing):
    """One bot's line in a game for one, where a draw is a game that was capped."""

    scores: tuple[float, ...] = field(repr=False)
    moves: float | None
    """The mean length of the games that it won."""

    @property
    def score(self) -> float:
        """The mean of its scores."""
        return fmean(self.scores) if self.scores else 0.0

    @property
    def interval(self) -> tuple[float, float]:
        """Student's 95% interval for `score`. It has no bounds until two games differ."""
        n = self.played - self._repeats
        if (freedom := n - 1) < 1:
            return -math.inf, math.inf
        t = _FIRST_TS[freedom - 1] if freedom <= 4 else _Z + 2.37 / freedom + 3.4 / freedom**2
        reach = t * stdev(map(float, self.scores)) / math.sqrt(n)
        return self.score - reach, self.score + reach

    @property
    def _order(self) -> tuple[float, ...]:
        return not self.played, *super()._order, -self.wins, self.moves or 0


def ranked(standings: Sequence[Standing]) -> list[tuple[int, Standing]]:
    """Each standing with its rank. Those that nothing tells apart share one.

    >>> table = [Standing(name, wins, 0, 2 - wins, 0) for name, wins in zip("abc", (2, 2, 0))]
    >>> [rank for rank, _ in ranked(table)]
    [1, 1, 3]
    """
    orders = [line._order for line in standings]
    return [(1 + orders.index(line._order), line) for line in standings]
