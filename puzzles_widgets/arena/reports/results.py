"""The games of a tournament as they were played, and the standings that they add up to."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import permutations
from statistics import fmean
from typing import NamedTuple

from puzzles_widgets.arena.runner.confinement.guards import HOOKS, say_which_held
from puzzles_widgets.arena.runner.protocol import Fault, decode_move, one_line
from puzzles_widgets.arena.runner.referee import Outcome
from puzzles_widgets.engine import Game, Match
from puzzles_widgets.engine.results import Result, result_of
from puzzles_widgets.engine.seats import Controller, Seat

from .standings import SoloStanding, Standing


@dataclass(frozen=True, repr=False)
class PlayedGame(Outcome):
    """One game of a tournament. `pw.Replay(played.match)` steps through it."""

    _game: Game = field(hash=False, kw_only=True)

    @property
    def names(self) -> tuple[str, ...]:
        """The bots, by seat."""
        return self._fixture.names

    @property
    def winner(self) -> str | None:
        """The winner's name. Unlike `match.winner`, it counts forfeits and capped games."""
        return next((name for name in self.names if self._result_of(name) == "win"), None)

    @cached_property
    def match(self) -> Match:
        """The moves, up to the end or the forfeit. Each seat is a bot's, whatever its name."""
        match = Match(self._game, seed=self._fixture.deal_seed)
        for encoded in self._moves:
            match = match.play(decode_move(match.state.view(match.state.to_move), encoded))
        seats = [Seat(one_line(name), n, Controller.FUNCTION) for n, name in enumerate(self.names)]
        return match._seated(seats)

    @property
    def _is_forfeit(self) -> bool:
        """Whether faults ended it."""
        return len(self.faults) >= max(1, len(self.names) - 1)

    def _result_of(self, name: str, opponent: str | None = None) -> Result:
        """How a bot did against the best of the others, or against one of them."""
        scores = dict(zip(self.names, self.scores, strict=True))
        for fault in self.faults:
            del scores[fault.bot]
        if name not in scores or self._is_lost:
            return "loss"
        if len(self.names) == 1 and self.capped:
            return "draw"
        own = scores.pop(name)
        rivals = [score for rival, score in scores.items() if opponent in (None, rival)]
        return result_of(own, rivals)

    def __repr__(self) -> str:
        sides = ", ".join(f"{n} {s:g}" for n, s in zip(self.names, self.scores, strict=True))
        notes = [f"{fault.bot} forfeits ({fault.kind})" for fault in self.faults]
        return one_line(f"<Game: {'; '.join([sides, *notes, *['capped'] * self.capped])}>")


def count_repeats(games: Sequence[PlayedGame]) -> int:
    """How many of the games had the same bots, seats, moves and ending as an earlier one."""
    plays = {(game.names, game._moves, game.scores, game._is_forfeit) for game in games}
    return len(games) - len(plays)


def notes_on_confinement(games: Sequence[PlayedGame]) -> list[str]:
    """Which guards held the bots from files, and how to lift them if one stopped a bot."""
    notes = say_which_held(game._guards for game in games)
    confined = (game for game in games if HOOKS in game._guards)
    if any(fault._was_refused for game in confined for fault in game.faults):
        notes.append(
            "A bot tried to reach beyond its own files. To allow that for bots that you trust, "
            "add --trusted (in Python, trusted=True)."
        )
    return notes


class Record(NamedTuple):
    wins: int
    draws: int
    losses: int


def record_of(name: str, games: Iterable[PlayedGame], opponent: str | None = None) -> Record:
    """What became of the games, all of which `name` played in."""
    tally = Counter(game._result_of(name, opponent) for game in games)
    return Record(tally["win"], tally["draw"], tally["loss"])


@dataclass(frozen=True, repr=False)
class Results:
    """The games of a tournament, and the questions that can be asked of them."""

    game: Game
    names: tuple[str, ...]
    games: tuple[PlayedGame, ...]
    seed: int
    planned: int
    """How many games there would be without an interrupt."""
    skipped: Mapping[str, str]
    """For each file of the folder that was not entered, why."""
    _shared_a_process: bool = False
    _ids: Mapping[str, str] = field(default_factory=dict)

    @property
    def interrupted(self) -> bool:
        return len(self.games) < self.planned

    @cached_property
    def standings(self) -> tuple[Standing, ...]:
        """Best first. Among equal scores, fewer faults come first."""
        table = map(self._standing_of, self.names)
        return tuple(sorted(table, key=lambda line: (line._order, line.name)))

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
        """How often `name` finished ahead of `opponent`, level with it and behind it."""
        return record_of(name, self.games_of(name, opponent), opponent)

    def _standing_of(self, name: str) -> Standing:
        games = self.games_of(name)
        faults = sum(fault.bot == name for game in games for fault in game.faults)
        tallies = (*record_of(name, games), faults)
        id = self._ids.get(name, "")
        repeats = count_repeats(games)
        if self.game.seats > 1:
            return Standing(name, *tallies, id=id, _repeats=repeats)
        scores = tuple(self._lowest_score if game.faults else game.scores[0] for game in games)
        lengths = [len(game._moves) for game in games if game.winner]
        moves = fmean(lengths) if lengths else None
        return SoloStanding(name, *tallies, scores, moves, id=id, _repeats=repeats)

    @cached_property
    def _lowest_score(self) -> float:
        """What a fault counts as in a game for one. Where scores fall, stopping early would pay."""
        return min(game.scores[0] for game in self.games)

    @cached_property
    def _index(self) -> Mapping[tuple[str, str | None], Sequence[PlayedGame]]:
        index: defaultdict[tuple[str, str | None], list[PlayedGame]] = defaultdict(list)
        for game in self.games:
            for key in (*permutations(game.names, 2), *((name, None) for name in game.names)):
                index[key].append(game)
        return index
