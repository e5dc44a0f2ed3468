"""Grading: every student plays the same opponents on the same deals."""

import hashlib
import json
import os
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Executor
from pathlib import Path

from puzzles_widgets.engine import Bot, Game, Match, Option
from puzzles_widgets.engine.bots.calling import name_of
from puzzles_widgets.engine.game import check_is_game
from puzzles_widgets.engine.options import check_seed
from puzzles_widgets.engine.saving import MAX_MOVES
from puzzles_widgets.version import __version__

from .confining import confined
from .entrants import Bots, Entrants, read_entrants, read_opponents
from .identical import identical_sets
from .reports.grade_tables import COLUMNS
from .reports.grades import Grades
from .reports.marks import ClassMarks, Marks, Round
from .reports.outputs import REPORT, report_names
from .reports.replay_page import is_page
from .runner.batches import MAX_GAMES, Runner, check_total
from .runner.checkpoint import Checkpoint
from .runner.limits import LOAD_TIME, MEMORY_MB, Limits
from .runner.outcome import Outcome
from .runner.programs import Function, is_program
from .runner.referee import Contest
from .runner.schedule import Fixture, GradingSchedule
from .sources import fingerprint
from .tournaments import require_at_least

Opponent = Bot | str | os.PathLike[str]
Opponents = Mapping[str, Opponent] | Sequence[Opponent] | Opponent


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
    """Have each student's bot play the same opponents on the same deals, and return the `Grades`.

    - `bots`: a zip or a folder of what students handed in, or a dict from names to bots.
    - `against`: levels, functions, `.py` files or notebooks, in a list or a dict that names them.
      Text such as `"easy,hard"` is a list too.
    - `games`: how many against each opponent. A multiple of the seats gives each equally often.
    - `checkpoint`: a file that keeps the finished games, so that a stopped run can go on.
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

    If an opponent has a fault, the student gets no score, and the next run plays that game again.
    So it does if a bot imports a library that is not installed. An opponent that cannot be loaded
    raises `ValueError`.

    A game in the checkpoint is used only if all that decided it is unchanged: the student's name,
    id and files, the opponent, the game and its options, the seed, the limits, `trusted` and this
    package's version. Your game and your opponents include each file of yours that they import or
    ask for by name. After upgrading a library, delete the checkpoint to start afresh. It holds the
    whole class's games, so do not hand it out.
    """
    check_is_game(game)
    runner = Runner(executor, workers, progress)
    games = Option("games", "", 1, MAX_GAMES).check(games)
    limits = Limits(move_time, max_moves, load_time, memory_mb)
    against = _by_name(game, against)
    store = Checkpoint(checkpoint)
    seed = check_seed(store.seed if seed is None else seed)
    opponents = read_opponents(game, against)
    with read_entrants(game, bots, private_paths=opponents.paths) as entrants:
        require_at_least(1, "Grading", bots, entrants)
        check_total(games * len(against) * len(entrants.programs), "Grading")
        plan = GradingSchedule(game.seats, list(entrants.programs), against, games, seed)
        programs = entrants.programs | plan.by_alias(opponents.programs)
        if not trusted:
            programs = confined(programs, entrants.files | plan.by_alias(opponents.files), game)
        contest = Contest(game, programs, limits, runner.max_processes, to_first_fault=True)
        contest.report = lambda outcome: _store_if_final(outcome, entrants, store)
        if checkpoint is not None:
            identities = plan.by_alias(_identities(against, opponents, trusted))
            identities |= _identities(bots, entrants, trusted)
            store.begin(seed, _key_function(contest, identities))
        reused = {}
        for fixture in plan.fixtures:
            if outcome := store.get(fixture):
                reused[fixture.number] = outcome
        unplayed = [fixture for fixture in plan.fixtures if fixture.number not in reused]
        identical = identical_sets(entrants)
        finished = reused | runner.play(contest, unplayed)
    marks = ClassMarks(
        _marks_by_name(game, entrants, plan, finished, identical),
        seed,
        interrupted=len(finished) < len(plan.fixtures),
        skipped=entrants.skipped,
        reused=len(reused),
    )
    return Grades(marks, store)


def _store_if_final(outcome: Outcome, entrants: Entrants, store: Checkpoint) -> None:
    """Store a game, unless it may have failed through no fault of the student's.

    The next run plays such a game again. An opponent that cannot be loaded stops this run.
    """
    opponents_faults = [fault for fault in outcome.faults if fault.bot not in entrants.programs]
    for fault in opponents_faults:
        if fault.kind == "import":
            raise ValueError(f"The opponent {fault.reason}")
    lacks_a_module = any(fault._lacks_a_module for fault in outcome.faults)
    if not opponents_faults and not lacks_a_module:
        store.add(outcome)


def _marks_by_name(
    game: Game,
    entrants: Entrants,
    plan: GradingSchedule,
    finished: Mapping[int, Outcome],
    identical: Mapping[str, tuple[str, ...]],
) -> dict[str, Marks]:
    marks = {}
    for name, student in entrants.students.items():
        rounds = tuple(
            Round(name, opponent, finished.get(own.number), finished.get(theirs.number))
            for opponent, own, theirs in plan.pairings[name]
        )
        marks[name] = Marks(student, game, rounds, identical.get(name, ()))
    return marks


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
    if isinstance(against, str):
        against = _listed_in(against, game)
    if not isinstance(against, Mapping):
        against = _named_for_themselves(against)
    if not against:
        levels = ", ".join(game.bots()) or "none"
        raise ValueError(f"Say whom to grade against: levels ({levels}), functions or .py files.")
    if taken := [name for name in against if name in COLUMNS]:
        raise ValueError(f"An opponent cannot be called {taken[0]!r}, as another column is.")
    return against


def _listed_in(text: str, game: Game) -> list[str]:
    """The opponents in text such as "easy,hard". A level or a file may have a comma in its name."""
    if text in game.bots() or os.path.isfile(os.path.expanduser(text)):
        return [text]
    return [name.strip() for name in text.split(",") if name.strip()]


def _named_for_themselves(against: Sequence[Opponent] | Opponent) -> dict[str, Opponent]:
    if not isinstance(against, Sequence):
        against = [against]
    names = [_column_for(opponent) for opponent in against]
    if twice := [name for name in names if names.count(name) > 1]:
        raise ValueError(f"Two opponents are called {twice[0]!r}. Each needs a name of its own.")
    return dict(zip(names, against, strict=True))


def _column_for(bot: Opponent) -> str:
    if isinstance(bot, os.PathLike | str) and is_program(os.fspath(bot)):
        return Path(bot).stem
    return name_of(bot)


# A game's key in the checkpoint


def _identities(bots: Bots, entrants: Entrants, trusted: bool) -> dict[str, object]:
    """Who each entrant is and what they handed in, whatever the table has to call them."""

    def digest(name: str) -> object:
        if isinstance(bots, Mapping) and isinstance(entrants.programs[name], Function):
            bot = bots[name]
            return bot if isinstance(bot, str) else fingerprint(bot)
        return entrants.digest(name), trusted

    return {name: (who.name, who.id, digest(name)) for name, who in entrants.students.items()}


def _key_function(contest: Contest, identities: Mapping[str, object]) -> Callable[[Fixture], str]:
    """A function that hashes all that decides a game, so that no other is ever taken for it."""
    game = contest.game
    rules = game.name if type(game) in Match._built_in_games else fingerprint(type(game))
    settings = _digest(__version__, rules, game.to_record(), vars(contest.limits))

    def key_of(fixture: Fixture) -> str:
        players = [identities[name] for name in fixture.names]
        return _digest(settings, players, fixture.deal_seed, fixture.bot_seed)

    return key_of


def _digest(*parts: object) -> str:
    text = json.dumps(parts, default=fingerprint)
    return hashlib.sha256(text.encode()).hexdigest()[:32]
