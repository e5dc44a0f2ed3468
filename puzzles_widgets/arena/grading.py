"""Grading: every student plays the same opponents on the same deals, and meets the same checks."""

import os
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, field
from itertools import product
from pathlib import Path
from typing import Any

from puzzles_widgets.engine import Game, Option
from puzzles_widgets.engine.bots.ladder import abridged
from puzzles_widgets.engine.game import check_is_game
from puzzles_widgets.engine.options import check_seed
from puzzles_widgets.engine.saving import MAX_MOVES

from .checks import GAMES, Checks, Weights, files_of, read_checks, read_weights, sharing_only_games
from .confining import confined
from .entrants import Bots, Entrants, read_entrants, read_opponents
from .identical import identical_sets
from .keys import identities_of, keys_of_checks, keys_of_games
from .opponents import Opponent, Opponents, opponents_by_name
from .reports.grade_tables import COLUMNS
from .reports.grades import Grades
from .reports.marks import CheckMark, ClassMarks, Marks, Round
from .reports.outputs import REPORT, report_names
from .reports.replay_page import is_page
from .runner.batches import MAX_GAMES, Runner, check_total
from .runner.checking import Check, Trial, Verdict
from .runner.checkpoint import Checkpoint
from .runner.limits import CHECK_TIME, LOAD_TIME, MEMORY_MB, Limits
from .runner.outcome import Outcome
from .runner.programs import Definitions, Program
from .runner.referee import Contest, Task
from .runner.schedule import GradingSchedule
from .submissions.platforms.records import Student
from .tournaments import require_at_least


def grade(
    game: Game | None,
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
    checks: Checks = (),
    weights: Weights | None = None,
    check_time: float = CHECK_TIME,
) -> Grades:
    """Mark each student by the same games and the same checks, and return the `Grades`.

    - `game`: the game to play. With checks alone, it may be None.
    - `bots`: a zip or a folder of what students handed in, or a dict from names to bots.
    - `against`: levels, functions, `.py` files or notebooks, in a list or a dict that names them.
      Text such as `"easy,hard"` is a list too.
    - `games`: how many against each opponent. A multiple of the seats gives each equally often.
    - `checks`: kinds of `check_search`, functions or `.py` files, given in the same ways.
    - `weights`: what each check counts for, by its name, and all the games together as "games".
      Each is 1 by default. Text such as `"games=2,minimax=1"` will do too.
    - `check_time`: the seconds of their own time that a student's functions have in one check.
    - `checkpoint`: a file that keeps finished games and checks, for a stopped run to go on from.
    - `seed`: by default that of the checkpoint's last run, or else random.

    The other arguments are those of `tournament`.

    Each deal is played from every seat, and the opponent takes all the others. A tie for first
    place is a draw. In a game for one, both play the deal alone. The student wins by solving it at
    least as well as the opponent: with a higher score, or the same at no greater total
    `State.cost`. If neither solves it, the higher score wins, and equal scores are a draw.

    The deals, the seats and the random numbers follow from the seed alone. Two students with the
    same bot play the same games, whoever else is in the class, and with any workers or executor.
    Our levels and searches count positions, so a busy machine changes no game. The exceptions are
    a bot that thinks until its time is up, and one that makes an unseeded generator.

    A check is a function that raises to fail a student. Its parameters name the functions that it
    takes from their file or notebook, as in `def check_guesses(heuristic)`. A file gives each of
    its functions whose name begins with `check_`. A kind such as "a-star" takes `a_star`.

    The student's functions run confined in a process of their own, as a bot does, and the check
    calls them from here. So they get copies of their arguments. What they return comes back if it
    is plain data, a move or a state. They may be passed to each other, and to `trace`.

    If an opponent has a fault, the student gets no score, and the next run plays that game again.
    So it does if a bot imports a library that is not installed. An opponent that cannot be loaded
    raises `ValueError`.

    A game in the checkpoint is used only if all that decided it is unchanged: the student's name,
    id and files, the opponent, the game and its options, the seed, the limits, `trusted` and this
    package's version. Your game and your opponents include each file of yours that they import or
    ask for by name, and so do your checks. After upgrading a library, delete the checkpoint to
    start afresh. It holds the whole class's games, so do not hand it out.
    """
    if game is not None:
        check_is_game(game)
    runner = Runner(executor, workers, progress)
    games = Option("games", "", 1, MAX_GAMES).check(games)
    limits = Limits(move_time, max_moves, load_time, memory_mb, check_time)
    against = opponents_by_name(game, against)
    checks = read_checks(checks)
    _check_parts(game, against, checks)
    weight_of = read_weights(weights, [*checks, GAMES] if against else checks)
    store = Checkpoint(checkpoint)
    seed = check_seed(store.seed if seed is None else seed)
    opponents = read_opponents(game, against)
    private_paths = [*opponents.paths, *files_of(checks)]

    with read_entrants(game, bots, private_paths, functions_wanted(against, checks)) as entrants:
        require_at_least(1, "Grading", bots, entrants)
        check_total(games * len(against) * len(entrants.students), "Grading")
        identical = identical_sets(entrants)
        store.begin(seed)
        run = _Run(runner, store, limits, bots, entrants, trusted)
        with sharing_only_games(checks) as modules:
            check_marks = run.check(checks, weight_of, game, modules) if checks else {}
        rounds = run.play(game, against, opponents, games, seed) if game and against else {}

    marks = {
        name: Marks(
            student,
            game if against else None,
            rounds.get(name, ()),
            weight_of.get(GAMES, 0),
            check_marks.get(name, ()),
            identical.get(name, ()),
        )
        for name, student in entrants.students.items()
    }
    class_marks = ClassMarks(
        marks,
        seed,
        interrupted=run.is_interrupted,
        skipped=entrants.skipped,
        reused=sum(isinstance(each, Outcome) for each in run.reused),
        reused_checks=sum(isinstance(each, Verdict) for each in run.reused),
    )
    return Grades(class_marks, store)


def functions_wanted(against: Collection[object], checks: Mapping[str, Check]) -> list[str]:
    """The names of the functions that each student is to define."""
    names = [name for check in checks.values() for name in check.names]
    return list(dict.fromkeys(["bot", *names] if against or not checks else names))


def check_reports(folder: Path, students: Callable[[], Iterable[Student]], *, force: bool) -> None:
    """Raise before any game is played if the class's reports could not go in the folder."""
    if folder.exists() and not folder.is_dir():
        raise FileExistsError(f"{folder} is a file, and the reports need a folder of that name.")
    if not all(path.is_file() and is_page(path) for path in folder.glob("*.html")):
        for name in report_names(students()):
            REPORT.check(folder / name, force=force)


def _check_parts(game: Game | None, against: Collection[str], checks: Collection[str]) -> None:
    """Raise unless there is something to mark, and each part can have a column of its own."""
    if not against and not checks:
        levels = f" ({abridged(game.bots()) or 'none'})" if game else ""
        raise ValueError(
            f"Say whom to grade against: levels{levels}, functions or .py files. Or give checks."
        )
    if taken := [name for name in against if name in COLUMNS]:
        raise ValueError(f"An opponent cannot be called {taken[0]!r}, as another column is.")
    if taken := [name for name in checks if name in (*COLUMNS, GAMES, *against)]:
        raise ValueError(f"A check cannot be called {taken[0]!r}, as another column or part is.")


@dataclass
class _Run:
    """One run of a grading, which takes what it can from the checkpoint."""

    runner: Runner
    store: Checkpoint
    limits: Limits
    bots: Bots
    entrants: Entrants
    trusted: bool
    is_interrupted: bool = False
    reused: list[Outcome | Verdict] = field(default_factory=list)

    def check(
        self,
        checks: Mapping[str, Check],
        weight_of: Mapping[str, float],
        game: Game | None,
        modules: set[str],
    ) -> dict[str, tuple[CheckMark, ...]]:
        """Each student's checks. Their code may import the game's modules, and these others."""
        entrants = self.entrants
        names = functions_wanted((), checks)
        programs: dict[str, Program] = {
            name: work.only(names)
            for name, work in entrants.work.items()
            if isinstance(work, Definitions)
        }
        as_run = programs
        if not self.trusted:
            as_run = confined(programs, entrants.files, game, modules)
        contest = Contest(None, as_run, self.limits, self.runner.max_processes, checks=checks)
        key_of = None
        if self.store.is_kept:
            identities = identities_of(self.bots, entrants, programs, trusted=self.trusted)
            key_of = keys_of_checks(contest, identities)
        pairs = product(entrants.students, checks)
        trials = [Trial(number, (name,), check) for number, (name, check) in enumerate(pairs)]
        verdicts = self._finish(contest, trials, key_of, lambda verdict: not verdict.lacks_a_module)

        marks: dict[str, tuple[CheckMark, ...]] = dict.fromkeys(entrants.students, ())
        for number, (name,), check in trials:
            description = checks[check].description
            marks[name] += (CheckMark(check, description, weight_of[check], verdicts.get(number)),)
        return marks

    def play(
        self,
        game: Game,
        against: Mapping[str, Opponent],
        opponents: Entrants,
        games: int,
        seed: int,
    ) -> dict[str, tuple[Round, ...]]:
        """Each student's rounds."""
        entrants = self.entrants
        plan = GradingSchedule(game.seats, list(entrants.students), against, games, seed)
        programs = entrants.programs | plan.by_alias(opponents.programs)
        if not self.trusted:
            files = entrants.files | plan.by_alias(opponents.files)
            programs = confined(programs, files, game)
        max_processes = self.runner.max_processes
        contest = Contest(game, programs, self.limits, max_processes, to_first_fault=True)
        key_of = None
        if self.store.is_kept:
            theirs = identities_of(against, opponents, opponents.programs, trusted=self.trusted)
            own = identities_of(self.bots, entrants, entrants.programs, trusted=self.trusted)
            key_of = keys_of_games(contest, plan.by_alias(theirs) | own)
        outcomes = self._finish(contest, plan.fixtures, key_of, self._is_final)
        return {
            name: tuple(
                Round(name, opponent, outcomes.get(own.number), outcomes.get(theirs.number))
                for opponent, own, theirs in plan.pairings[name]
            )
            for name in entrants.students
        }

    def _finish(
        self,
        contest: Contest,
        tasks: Sequence[Task],
        key_of: Callable[[Any], str] | None,
        is_final: Callable[[Any], bool],
    ) -> dict[int, Any]:
        """The results by number. Those that are not final are not stored, and so are run again."""

        def store(result: Outcome | Verdict) -> None:
            if is_final(result) and key_of:
                self.store.add(key_of(result.fixture), result)

        finished = {}
        for task in tasks:
            if key_of and (stored := self.store.get(key_of(task), task)):
                finished[task.number] = stored
        self.reused += finished.values()
        if not self.is_interrupted:
            contest.report = store
            still_to_run = [task for task in tasks if task.number not in finished]
            finished |= self.runner.play(contest, still_to_run)
        self.is_interrupted |= len(finished) < len(tasks)
        return finished

    def _is_final(self, outcome: Outcome) -> bool:
        """Whether a game did not fail through another's fault. A broken opponent stops the run."""
        students = self.entrants.students
        opponents_faults = [fault for fault in outcome.faults if fault.bot not in students]
        for fault in opponents_faults:
            if fault.kind == "import":
                raise ValueError(f"The opponent {fault.reason}")
        lacks_a_module = any(fault._lacks_a_module for fault in outcome.faults)
        return not opponents_faults and not lacks_a_module
