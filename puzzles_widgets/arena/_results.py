"""The games of a tournament as they were played, and the standings that they add up to."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from ..engine import Game, Match
from ..engine.internal import Controller, Seat, leader
from ._protocol import Fault, decode_move, one_line
from ._referee import Outcome

_Z = 1.96  # for 95% intervals


@dataclass(frozen=True, repr=False)
class PlayedGame(Outcome):
    """One game of a tournament. `pw.Replay(played.match)` steps through it."""

    _game: Game = field(hash=False)

    @property
    def names(self) -> tuple[str, ...]:
        """The bots, by seat."""
        return self._fixture.names

    @property
    def winner(self) -> str | None:
        """The winner's name. Unlike `match.winner`, it counts forfeits and capped games."""
        if self.faults:
            return next((n for n in self.names if all(f.bot != n for f in self.faults)), None)
        seat = leader(self.scores)
        return None if seat is None else self.names[seat]

    @cached_property
    def match(self) -> Match:
        """The moves, up to the end or the fault. Each seat is a bot's, whatever its name."""
        seed = self._fixture.deal_seed
        state, moves = Match(self._game, seed=seed).state, []
        for encoded in self._moves:
            moves.append(decode_move(state.view(state.to_move), encoded))
            state = state.play(moves[-1])
        seats = [Seat(one_line(name), n, Controller.FUNCTION) for n, name in enumerate(self.names)]
        return Match(self._game, seed=seed, moves=moves)._seated(seats)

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


@dataclass(frozen=True, repr=False)
class Results:
    """The games of a round robin, and the questions that can be asked of them."""

    game: Game
    names: tuple[str, ...]
    games: tuple[PlayedGame, ...]
    seed: int
    planned: int
    """How many games there would be without an interrupt."""
    skipped: Mapping[str, str]
    """For each file of the folder that was not entered, why."""
    _shared_a_process: bool = False

    @property
    def interrupted(self) -> bool:
        return len(self.games) < self.planned

    @cached_property
    def standings(self) -> tuple[Standing, ...]:
        """Best first. Among equal scores, fewer faults come first."""
        faults = Counter(fault.bot for fault in self.faults)
        table = (Standing(n, *record_of(n, self.games_of(n)), faults[n]) for n in self.names)
        return tuple(sorted(table, key=lambda line: (_sort_key(line), line.name)))

    @cached_property
    def faults(self) -> tuple[Fault, ...]:
        return tuple(fault for game in self.games for fault in game.faults)

    def games_of(self, name: str, opponent: str | None = None) -> tuple[PlayedGame, ...]:
        """One bot's games: all of them, or those against `opponent`."""
        for asked in (name,) if opponent is None else (name, opponent):
            if asked not in self.names:
                names = one_line(", ".join(self.names))
                raise ValueError(f"No bot is called {asked!r}. There are {names}.")
        return tuple(self._index.get((name, opponent), ()))

    def head_to_head(self, name: str, opponent: str) -> Record:
        """The wins, draws and losses of `name` against `opponent`."""
        return record_of(name, self.games_of(name, opponent))

    @cached_property
    def _index(self) -> Mapping[tuple[str, str | None], Sequence[PlayedGame]]:
        index: defaultdict[tuple[str, str | None], list[PlayedGame]] = defaultdict(list)
        for game in self.games:
            one, other = game.names
            for key in ((one, other), (other, one), (one, None), (other, None)):
                index[key].append(game)
        return index


def _sort_key(line: Standing) -> tuple[float, int]:
    return -line.score, line.faults


def ranked(standings: Sequence[Standing]) -> list[tuple[int, Standing]]:
    """Each standing with its rank. Those equal in both score and faults share one.

    >>> table = [Standing(name, wins, 0, 2 - wins, 0) for name, wins in zip("abc", (2, 2, 0))]
    >>> [rank for rank, _ in ranked(table)]
    [1, 1, 3]
    """
    keys = [*map(_sort_key, standings)]
    return [(1 + keys.index(_sort_key(line)), line) for line in standings]
