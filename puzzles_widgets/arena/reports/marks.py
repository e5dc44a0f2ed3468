"""The sums of a grading: each round's result, each student's marks, and the class's."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean
from typing import NamedTuple

from puzzles_widgets.arena.runner.checking import Verdict
from puzzles_widgets.arena.runner.faults import Fault
from puzzles_widgets.arena.runner.outcome import Outcome
from puzzles_widgets.arena.submissions.platforms.records import Student
from puzzles_widgets.engine import Game, Match
from puzzles_widgets.engine.game import has_costs
from puzzles_widgets.engine.results import Result, result_of

from .results import mean_cost_to_win, mean_moves_to_win, tally
from .standings import rounded, share_of_points


class Round(NamedTuple):
    """A student against an opponent: one game, or in a game for one, a game each on one deal."""

    student: str
    opponent: str
    own: Outcome | None
    """The student's game, or None if it is still to be played."""
    theirs: Outcome | None
    """The opponent's game, which is the same one unless each plays alone."""

    @property
    def opponents_faults(self) -> list[Fault]:
        if self.theirs is None:
            return []
        return [fault for fault in self.theirs.faults if fault.bot != self.student]

    @property
    def result(self) -> Result | None:
        """The student's result. There is none until it is played, or if the opponent failed."""
        if self.own is None or self.theirs is None or self.opponents_faults:
            return None
        if self.own is self.theirs or self.own.faults:
            return self.own.result_for(self.student)
        result = result_of(_merit(self.own), [_merit(self.theirs)])
        if result == "draw" and self.own.winner:
            return "win"  # Nothing could beat an opponent that finds the best solution.
        return result


def _merit(solo: Outcome) -> tuple[float, ...]:
    """What makes one game for one better than another: winning, its score, and a cheaper win."""
    score = rounded(solo.scores[0])
    if solo.winner:
        return 1, score, -rounded(solo.cost)
    return 0, score


def share_won(rounds: Sequence[Round]) -> float | None:
    """The student's share of the points, or None unless every round has a result."""
    results = [each.result for each in rounds]
    if None in results:
        return None
    return share_of_points(*tally(results))


class Loss(NamedTuple):
    """A round that the student lost."""

    opponent: str
    own: Outcome
    theirs: Outcome


class CheckMark(NamedTuple):
    """One check of one student."""

    name: str
    description: str
    weight: float
    verdict: Verdict | None
    """None if it is still to be run."""

    @property
    def score(self) -> float | None:
        return None if self.verdict is None else float(self.verdict.has_passed)


@dataclass(frozen=True, repr=False)
class Marks:
    """One student's rounds and checks, and their sums. Users get it wrapped in a `Grade`."""

    student: Student
    game: Game | None
    """None if no games are played."""
    rounds: tuple[Round, ...]
    weight_of_games: float
    checks: tuple[CheckMark, ...]
    identical: tuple[str, ...]
    """All who handed in this code, if several did. It is for the lecturer's eyes only."""

    @property
    def name(self) -> str:
        return self.student.name

    @property
    def id(self) -> str:
        return self.student.id

    @cached_property
    def rounds_by_opponent(self) -> dict[str, list[Round]]:
        by_opponent: dict[str, list[Round]] = {}
        for each in self.rounds:
            by_opponent.setdefault(each.opponent, []).append(each)
        return by_opponent

    @cached_property
    def outcomes(self) -> list[Outcome]:
        """The student's games, each once, though a game for one is in a round for each opponent."""
        by_fixture = {each.own.fixture: each.own for each in self.rounds if each.own}
        return list(by_fixture.values())

    @property
    def score(self) -> float | None:
        """The weighted mean of the games' share and the checks, or None unless all are there."""
        parts = [(check.score, check.weight) for check in self.checks]
        if self.rounds:
            parts.append((share_won(self.rounds), self.weight_of_games))
        earned = [score * weight for score, weight in parts if score is not None]
        if len(earned) < len(parts):
            return None
        return math.fsum(earned) / math.fsum(weight for _, weight in parts)

    @property
    def verdicts(self) -> list[Verdict]:
        return [check.verdict for check in self.checks if check.verdict]

    @property
    def has_only_failed(self) -> bool:
        """Whether every game had a fault and every check failed, as with a template left blank."""
        has_passed = any(verdict.has_passed for verdict in self.verdicts)
        has_run = bool(self.outcomes or self.verdicts)
        return has_run and not has_passed and len(self.outcomes) == len(self.faults)

    @property
    def scores(self) -> dict[str, float | None]:
        return {name: share_won(rounds) for name, rounds in self.rounds_by_opponent.items()}

    @property
    def faults(self) -> tuple[Fault, ...]:
        """The student's own faults."""
        if not self.rounds:
            return ()
        bot = self.rounds[0].student  # unlike `name`, it differs from a namesake's
        return tuple(fault for each in self.outcomes for fault in each.faults if fault.bot == bot)

    @property
    def solo_figures(self) -> tuple[float | None, ...]:
        """In a game for one, the mean of its own scores, and a win's mean length and any cost."""
        if self.game is None or self.game.seats > 1:
            return ()
        solos = [] if share_won(self.rounds) is None else self.outcomes
        mean_score = fmean(solo.scores[0] for solo in solos) if solos else None
        figures = mean_score, mean_moves_to_win(solos)
        return (*figures, mean_cost_to_win(solos)) if has_costs(self.game) else figures

    @cached_property
    def loss(self) -> Loss | None:
        """The loss to learn from: one that a fault cut short, or else the first."""
        losses = [
            Loss(each.opponent, each.own, each.theirs)
            for each in self.rounds
            if each.result == "loss" and each.own and each.theirs and each.own.moves
        ]
        if not losses:
            return None
        return next((loss for loss in losses if loss.own.faults), losses[0])

    @cached_property
    def lost_game(self) -> Match | None:
        return self.loss.own.as_match(self.game) if self.loss and self.game else None


@dataclass(frozen=True, repr=False)
class ClassMarks:
    """Every student's marks, and how the run went. Users get it wrapped in a `Grades`."""

    by_name: Mapping[str, Marks]
    seed: int
    interrupted: bool
    skipped: Mapping[str, str]
    reused: int
    """How many games came from the checkpoint."""
    reused_checks: int

    @property
    def students(self) -> list[Marks]:
        return list(self.by_name.values())

    @property
    def game(self) -> Game | None:
        return self.students[0].game

    @property
    def opponents(self) -> list[str]:
        return list(self.students[0].rounds_by_opponent)

    @property
    def games_per_opponent(self) -> int:
        return len(self.students[0].rounds) // len(self.opponents)

    @property
    def faults(self) -> list[Fault]:
        """The students' own faults."""
        return [fault for marks in self.students for fault in marks.faults]

    @property
    def opponents_faults(self) -> list[Fault]:
        rounds = [each for marks in self.students for each in marks.rounds]
        return [fault for each in rounds for fault in each.opponents_faults]
