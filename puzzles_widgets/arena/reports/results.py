"""The games of a tournament as they were played, and the standings that they add up to."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import permutations
from statistics import fmean
from typing import NamedTuple

from puzzles_widgets.arena.runner.checking import Verdict
from puzzles_widgets.arena.runner.confinement.guards import HOOKS, say_which_held
from puzzles_widgets.arena.runner.faults import Fault
from puzzles_widgets.arena.runner.outcome import Outcome
from puzzles_widgets.engine import Game, Match
from puzzles_widgets.engine.results import Result
from puzzles_widgets.files.printable import one_line

from .standings import SoloStanding, Standing, best_first


@dataclass(frozen=True, repr=False)
class PlayedGame:
    """One game of a tournament. `pw.Replay(played.match)` steps through it."""

    _outcome: Outcome
    _game: Game = field(hash=False)

    @property
    def names(self) -> tuple[str, ...]:
        """The bots, by seat."""
        return self._outcome.names

    @property
    def scores(self) -> tuple[float, ...]:
        """The scores as the game ended, by seat."""
        return self._outcome.scores

    @property
    def winner(self) -> str | None:
        """The winner's name, if any. Unlike `match.winner`, it counts forfeits and capped games."""
        return self._outcome.winner

    @property
    def faults(self) -> tuple[Fault, ...]:
        """The faults: usually none, and at most one for each bot. A bot with a fault loses."""
        return self._outcome.faults

    @property
    def capped(self) -> bool:
        """Whether it reached `max_moves`, and was scored as it stood."""
        return self._outcome.capped

    @cached_property
    def match(self) -> Match:
        """The `Match`, up to the end or the forfeit. Each seat is a bot's, whatever its name."""
        return self._outcome.as_match(self._game)

    def __repr__(self) -> str:
        sides = [f"{name} {score:g}" for name, score in zip(self.names, self.scores, strict=True)]
        parts = [", ".join(sides)]
        parts += [f"{fault.bot} forfeits ({fault.kind})" for fault in self.faults]
        if self.capped:
            parts.append("capped")
        return one_line(f"<Game: {'; '.join(parts)}>")


class Record(NamedTuple):
    """How many games were won, drawn and lost."""

    wins: int
    draws: int
    losses: int


def tally(results: Iterable[Result | None]) -> Record:
    """Count the results. None, for a game without one, is left out."""
    counts = Counter(results)
    return Record(counts["win"], counts["draw"], counts["loss"])


def count_repeats(outcomes: Sequence[Outcome]) -> int:
    """How many of the games had the same bots, seats, moves and ending as an earlier one."""
    plays = {(each.names, each.moves, each.scores, each.is_forfeit) for each in outcomes}
    return len(outcomes) - len(plays)


def mean_moves_to_win(solos: Iterable[Outcome]) -> float | None:
    """The mean length of those games for one that were won, if any was."""
    lengths = [len(solo.moves) for solo in solos if solo.winner]
    return fmean(lengths) if lengths else None


def mean_cost_to_win(solos: Iterable[Outcome]) -> float | None:
    """The mean cost of those games for one that were won, if any was."""
    costs = [solo.cost for solo in solos if solo.winner]
    return fmean(costs) if costs else None


def describe_confinement(
    outcomes: Sequence[Outcome], verdicts: Sequence[Verdict] = ()
) -> list[str]:
    """Sentences on which guards held the bots from files, and on lifting one that stopped a bot."""
    notes = say_which_held(
        [*(each.guards for each in outcomes), *(each.guards for each in verdicts)]
    )
    reasons = [fault.reason for each in outcomes if HOOKS in each.guards for fault in each.faults]
    reasons += [each.reason for each in verdicts if HOOKS in each.guards]
    if any(PermissionError.__name__ in reason for reason in reasons):
        notes.append(
            "A bot tried to reach beyond its own files. To allow that for bots that you trust, "
            "add --trusted (in Python, trusted=True)."
        )
    return notes


def notes_on_confinement(games: Sequence[PlayedGame]) -> list[str]:
    """The same sentences, for games in the form that users get."""
    return describe_confinement([game._outcome for game in games])


@dataclass(frozen=True, repr=False)
class Results:
    """A tournament's outcomes and their sums. Users get it wrapped in a `Tournament`."""

    game: Game
    names: tuple[str, ...]
    outcomes: tuple[Outcome, ...]
    seed: int
    planned: int
    skipped: Mapping[str, str]
    shared_a_process: bool = False
    ids: Mapping[str, str] = field(default_factory=dict)
    """The course platform's numbers, for those names that have one."""

    @property
    def interrupted(self) -> bool:
        return len(self.outcomes) < self.planned

    @cached_property
    def standings(self) -> tuple[Standing, ...]:
        return best_first(self._standing_of(name) for name in self.names)

    @cached_property
    def faults(self) -> tuple[Fault, ...]:
        return tuple(fault for outcome in self.outcomes for fault in outcome.faults)

    @cached_property
    def lowest_score(self) -> float:
        """What a fault counts as in a game for one. Where scores fall, stopping early would pay."""
        return min(outcome.scores[0] for outcome in self.outcomes)

    def positions_of(self, name: str, opponent: str | None = None) -> Sequence[int]:
        """Where one bot's games are in `outcomes`: all of them, or those against `opponent`."""
        asked_for = [name] if opponent is None else [name, opponent]
        for asked in asked_for:
            if asked not in self.names:
                names = one_line(", ".join(self.names))
                raise ValueError(f"No bot is called {asked!r}. There are {names}.")
        return self._index.get((name, opponent), ())

    def outcomes_of(self, name: str, opponent: str | None = None) -> list[Outcome]:
        return [self.outcomes[position] for position in self.positions_of(name, opponent)]

    def record_of(self, name: str, opponent: str | None = None) -> Record:
        """How a bot did against the best of the others, or against `opponent`."""
        outcomes = self.outcomes_of(name, opponent)
        return tally(outcome.result_for(name, opponent) for outcome in outcomes)

    def wins_by_forfeit(self, name: str) -> int:
        forfeited = [outcome for outcome in self.outcomes_of(name) if outcome.is_forfeit]
        return tally(outcome.result_for(name) for outcome in forfeited).wins

    def _standing_of(self, name: str) -> Standing:
        outcomes = self.outcomes_of(name)
        record = self.record_of(name)
        faults = sum(fault.bot == name for outcome in outcomes for fault in outcome.faults)
        id = self.ids.get(name, "")
        repeats = count_repeats(outcomes)
        if self.game.seats > 1:
            return Standing(name, *record, faults, id=id, _repeats=repeats)
        scores = tuple(self.lowest_score if solo.faults else solo.scores[0] for solo in outcomes)
        moves = mean_moves_to_win(outcomes)
        cost = mean_cost_to_win(outcomes)
        return SoloStanding(name, *record, faults, scores, moves, cost, id=id, _repeats=repeats)

    @cached_property
    def _index(self) -> Mapping[tuple[str, str | None], Sequence[int]]:
        """What `positions_of` returns, for each bot alone and with each opponent."""
        index: defaultdict[tuple[str, str | None], list[int]] = defaultdict(list)
        for position, outcome in enumerate(self.outcomes):
            for name in outcome.names:
                index[name, None].append(position)
            for name, opponent in permutations(outcome.names, 2):
                index[name, opponent].append(position)
        return index
