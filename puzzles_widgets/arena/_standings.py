"""Games as they were played, and the table that they add up to."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from ..engine import Game, Match
from ..engine.internal import leader
from ._faults import Fault
from ._printable import one_line
from ._referee import Outcome
from ._tickets import move_for

_Z = 1.96  # for 95% intervals


@dataclass(frozen=True, repr=False)
class PlayedGame:
    """One game of a tournament. `pw.Replay(played.match)` steps through it."""

    _game: Game = field(hash=False)
    _outcome: Outcome

    @property
    def names(self) -> tuple[str, ...]:
        """The bots, by seat."""
        return self._outcome.fixture.names

    @property
    def scores(self) -> tuple[float, ...]:
        return self._outcome.scores

    @property
    def faults(self) -> tuple[Fault, ...]:
        """Usually none. There are two only when neither bot could be loaded, and both lose."""
        return self._outcome.faults

    @property
    def capped(self) -> bool:
        """Whether it reached `max_moves`, and was scored as it stood."""
        return not self._outcome.is_over and not self.faults

    @property
    def winner(self) -> str | None:
        """The winner's name. Unlike `match.winner`, it counts forfeits and capped games."""
        if self.faults:
            return next((n for n in self.names if all(f.bot != n for f in self.faults)), None)
        seat = leader(self.scores)
        return None if seat is None else self.names[seat]

    @cached_property
    def match(self) -> Match:
        """The moves, up to the end or the fault."""
        seed = self._outcome.fixture.deal_seed
        state, moves = Match(self._game, seed=seed).state, []
        for ticket in self._outcome.tickets:
            moves.append(move_for(state.view(state.to_move), ticket))
            state = state.play(moves[-1])
        return Match(self._game, seed=seed, names=[*map(one_line, self.names)], moves=moves)

    def __repr__(self) -> str:
        sides = ", ".join(f"{n} {s:g}" for n, s in zip(self.names, self.scores, strict=True))
        notes = [f"{fault.bot} forfeits ({fault.kind})" for fault in self.faults]
        return one_line(f"<Game: {'; '.join([sides, *notes, *['capped'] * self.capped])}>")


class Record(NamedTuple):
    wins: int
    draws: int
    losses: int


def record_of(name: str, games: Iterable[PlayedGame]) -> Record:
    """What became of the games, all of which `name` played in."""
    tally = Counter(
        "win" if game.winner == name else "loss" if game.winner or game.faults else "draw"
        for game in games
    )
    return Record(tally["win"], tally["draw"], tally["loss"])


@dataclass(frozen=True)
class Standing:
    """One bot's line of the table."""

    name: str
    wins: int
    draws: int
    losses: int
    faults: int
    """How many of the losses were forfeits."""

    @property
    def played(self) -> int:
        return self.wins + self.draws + self.losses

    @property
    def score(self) -> float:
        """The share of the points, from 0 to 1. A draw is half a win."""
        return (self.wins + self.draws / 2) / self.played if self.played else 0.0

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's 95% interval for `score`."""
        n, share = self.played, self.score
        middle = (n * share + _Z**2 / 2) / (n + _Z**2)
        reach = _Z * math.sqrt(n * share * (1 - share) + _Z**2 / 4) / (n + _Z**2)
        return max(0.0, min(share, middle - reach)), min(1.0, max(share, middle + reach))


def standing_of(name: str, games: Sequence[PlayedGame]) -> Standing:
    faults = sum(fault.bot == name for game in games for fault in game.faults)
    return Standing(name, *record_of(name, games), faults)


def merit(line: Standing) -> tuple[float, int]:
    """Sorts the best first."""
    return -line.score, line.faults


def ranked(standings: Sequence[Standing]) -> list[tuple[int, Standing]]:
    """Each standing with its place. Those equal in both score and faults share one."""
    return [(1 + sum(merit(other) < merit(own) for other in standings), own) for own in standings]
