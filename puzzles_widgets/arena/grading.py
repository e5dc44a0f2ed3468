"""Grading: every student plays the same opponents on the same deals."""

import hashlib
import json
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import Executor
from pathlib import Path
from typing import TypeVar

from puzzles_widgets.engine import Bot, Game, Match, Option
from puzzles_widgets.engine.bots.calling import name_of
from puzzles_widgets.engine.game import check_is_game
from puzzles_widgets.engine.options import check_seed
from puzzles_widgets.engine.saving import MAX_MOVES
from puzzles_widgets.version import __version__

from .confining import confined
from .entrants import Bots, Entrants, read_entrants, read_opponents
from .reports.grades import COLUMNS, Grade, Grades, Round
from .reports.outputs import REPORT, report_names
from .reports.replay_page import is_page
from .reports.results import PlayedGame
from .runner.batches import MAX_GAMES, Runner, check_total
from .runner.checkpoint import Checkpoint
from .runner.limits import LOAD_TIME, MEMORY_MB, Limits
from .runner.programs import Function, is_program
from .runner.referee import Contest, Outcome
from .runner.schedule import Fixture, derive_seed
from .sources import fingerprint
from .tournaments import require_at_least

Opponent = Bot | str | os.PathLike[str]
Opponents = Mapping[str, Opponent] | Sequence[Opponent] | Opponent
T = TypeVar("T")


def grade(
    game: Game,
    bots: Bots,
    *,
    against: Opponents = (),
    games: int = 10,
    move_time: float = 1.0,
    seed: int | None = None,
    checkpoint: str | os.PathLike[str] | None = None,
    executor: Executor | None = None,
    workers: int | None = None,
    max_moves: int = MAX_MOVES,
    load_time: float = LOAD_TIME,
    memory_mb: int | None = MEMORY_MB,
    progress: bool = True,
    trusted: bool = False,
) -> Grades:
    """Have each student's bot play `games` games against each opponent, on the same deals.

    `bots` is a zip or a folder of what was handed in, or a dict from names to bots. `against` is a
    list of levels, functions or .py files, or a dict that names them. An opponent takes all the
    other seats. In a game for one it plays the same deals alone, and the better result wins.

    Finished games are kept in the file `checkpoint`, with the seed. A later call plays only those
    that are missing, or whose bots or settings have changed.

    The other arguments are those of `tournament`.
    """
    check_is_game(game)
    runner = Runner(executor, workers, progress)
    games = Option("games", "", 1, MAX_GAMES).check(games)
    limits = Limits(move_time, max_moves, load_time, memory_mb)
    against = _by_name(game, against)
    kept = Checkpoint(checkpoint)
    seed = check_seed(kept.seed if seed is None else seed)
    opponents = read_opponents(game, against)
    with read_entrants(game, bots, kept_from_all=opponents.paths) as entrants:
        require_at_least(1, "Grading", bots, entrants)
        check_total(games * len(against) * len(entrants.programs), "Grading")
        plan = _Plan(game.seats, entrants.programs, against, games, seed)
        programs = entrants.programs | plan.by_alias(opponents.programs)
        if not trusted:
            programs = confined(programs, entrants.files | plan.by_alias(opponents.files), game)
        contest = Contest(game, programs, limits, runner.max_processes, to_first_fault=True)
        if checkpoint is not None:
            theirs = plan.by_alias(_identities(against, opponents, trusted))
            kept.begin(seed, _keys(contest, _identities(bots, entrants, trusted) | theirs))

        def keep(outcome: Outcome) -> None:
            failures = [fault for fault in outcome.faults if fault.bot not in entrants.programs]
            if broken := [fault for fault in failures if fault.kind == "import"]:
                raise ValueError(f"The opponent {broken[0].reason}")
            # What may be no fault of the student's is played again by the next run.
            if not failures and not any(fault._lacks_a_module for fault in outcome.faults):
                kept.add(outcome)

        contest.report = keep
        known = {f.number: found for f in plan.fixtures if (found := kept.get(f))}
        finished = known | runner.play(contest, [f for f in plan.fixtures if f.number not in known])
    played = {n: PlayedGame(**vars(outcome), _game=game) for n, outcome in finished.items()}
    grades = {
        name: Grade(who.name, who.id, who.is_late, who.notes, game, plan.rounds(name, played))
        for name, who in entrants.students.items()
    }
    is_interrupted = len(finished) < len(plan.fixtures)
    return Grades(
        grades, seed, is_interrupted, entrants.skipped, _reused=len(known), _checkpoint=kept
    )


def check_reports(folder: Path, game: Game, bots: Bots, *, force: bool) -> None:
    """Raise before any game is played if the class's reports could not go in the folder."""
    if folder.exists() and not folder.is_dir():
        raise FileExistsError(f"{folder} is a file, and the reports need a folder of that name.")
    if not all(path.is_file() and is_page(path) for path in folder.glob("*.html")):
        with read_entrants(game, bots) as entrants:
            for name in report_names(entrants.students.values()):
                REPORT.check(folder / name, force=force)


def _by_name(game: Game, against: Opponents) -> Mapping[str, Opponent]:
    """The opponents by the names of their columns."""
    if not isinstance(against, Mapping):
        listed = (
            [against] if isinstance(against, str) or not isinstance(against, Sequence) else against
        )
        names = [*map(_column_for, listed)]
        if twice := [name for name in names if names.count(name) > 1]:
            raise ValueError(
                f"Two opponents are called {twice[0]!r}. Each needs a name of its own."
            )
        against = dict(zip(names, listed, strict=True))
    if not against:
        levels = ", ".join(game.bots()) or "none"
        raise ValueError(f"Say whom to grade against: levels ({levels}), functions or .py files.")
    if taken := [name for name in against if name in COLUMNS]:
        raise ValueError(f"An opponent cannot be called {taken[0]!r}, as another column is.")
    return against


def _column_for(bot: Opponent) -> str:
    if isinstance(bot, os.PathLike | str) and is_program(os.fspath(bot)):
        return Path(bot).stem
    return name_of(bot)


class _Plan:
    """The fixtures of a grading. No seat or seed in them depends on who the student is."""

    def __init__(
        self, seats: int, students: Iterable[str], opponents: Iterable[str], games: int, seed: int
    ) -> None:
        self._seats, self._games, self._seed = seats, games, seed
        self._fixtures: dict[tuple[int, tuple[str, ...]], Fixture] = {}
        taken = set(students)

        def alias(name: str) -> str:
            while name in taken:  # a student may have handed in easy.py
                name += "′"
            taken.add(name)
            return name

        self._aliases = {
            name: [alias(name + suffix) for suffix in ("", " 2", " 3")[: max(1, seats - 1)]]
            for name in opponents
        }
        """An opponent's name in each of its seats, as each has a process of its own."""
        self._pairings = {
            student: [self._pair(student, name, n) for name in self._aliases for n in range(games)]
            for student in students
        }
        self.fixtures = [*self._fixtures.values()]

    def by_alias(self, by_opponent: Mapping[str, T]) -> dict[str, T]:
        return {alias: each for name, each in by_opponent.items() for alias in self._aliases[name]}

    def rounds(self, student: str, played: Mapping[int, PlayedGame]) -> tuple[Round, ...]:
        return tuple(
            Round(student, opponent, played.get(own.number), played.get(theirs.number))
            for opponent, own, theirs in self._pairings[student]
        )

    def _pair(self, student: str, opponent: str, number: int) -> tuple[str, Fixture, Fixture]:
        """The student's game and the opponent's, which are one unless each plays alone."""
        others, seat = self._aliases[opponent], number % self._seats
        if self._seats == 1:
            return opponent, self._fixture(number, student), self._fixture(number, *others)
        shared = self._fixture(number, *others[:seat], student, *others[seat:])
        return opponent, shared, shared

    def _fixture(self, number: int, *names: str) -> Fixture:
        deal = derive_seed(self._seed, "deal", number // self._seats)
        fixture = Fixture(len(self._fixtures), names, deal, derive_seed(self._seed, "bots", number))
        return self._fixtures.setdefault((number, names), fixture)


def _identities(bots: Bots, entrants: Entrants, trusted: bool) -> dict[str, object]:
    """Who each entrant is and what they handed in, whatever the table has to call them."""

    def digest(name: str) -> object:
        if isinstance(bots, Mapping) and isinstance(entrants.programs[name], Function):
            return bot if isinstance(bot := bots[name], str) else fingerprint(bot)
        return entrants.digest(name), trusted

    return {name: (who.name, who.id, digest(name)) for name, who in entrants.students.items()}


def _keys(contest: Contest, identities: Mapping[str, object]) -> Callable[[Fixture], str]:
    """A function that hashes all that decides a game, so that no other is ever taken for it."""
    game = contest.game
    rules = game.name if type(game) in Match._built_in_games else fingerprint(type(game))
    settings = _digest(__version__, rules, game.to_record(), vars(contest.limits))
    return lambda fixture: _digest(
        settings, [identities[name] for name in fixture.names], fixture.deal_seed, fixture.bot_seed
    )


def _digest(*parts: object) -> str:
    text = json.dumps(parts, default=fingerprint)
    return hashlib.sha256(text.encode()).hexdigest()[:32]
