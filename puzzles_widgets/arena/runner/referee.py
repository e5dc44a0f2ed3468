"""The referee, who plays a batch of games. That is one task of an executor, on any machine."""

import contextlib
import os
import pickle
import threading
import time
from abc import abstractmethod
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from random import Random
from typing import Any, Generic, TypeVar

from puzzles_widgets.engine import Game, Match, View
from puzzles_widgets.engine.scheduling.scheduler import is_in_browser
from puzzles_widgets.engine.state import is_lost

from .checking import Check, Trial, Verdict, run_check, verdict_on_fault
from .confinement.guards import TRUST
from .faults import Fault, Forfeit
from .limits import Limits
from .local_bot import LocalBot
from .outcome import Outcome, faults_that_end_a_game
from .pickling import pack
from .processes.bot_process import BotProcess
from .processes.confined_process import CONFINED_PROCESS
from .processes.protocol import EncodedMove, encode_move
from .processes.watchdog import Watchdog
from .programs import Confined, Program, is_in_files
from .schedule import Fixture

_TICK = 0.05
"""The seconds between looks at the bots' clocks."""
_REMOTE_SECONDS = 10.0
"""How long a referee in another process plays before it hands back its games."""
_FOR_A_SLOW_PLANNER = (
    " A whole plan has only one move's time. Make the search quicker, or have it return the first "
    "few moves once context.should_stop() is true."
)

B = TypeVar("B", BotProcess, LocalBot)

Task = Fixture | Trial
Result = Outcome | Verdict
"""What comes of a task: of a game, and of a check."""


@dataclass
class StopSignal:
    """A request for referees to stop, which an executor cannot make once a task has started.

    It is a flag for this process, and a file for any other that shares its disk.
    """

    path: str | None = None
    _is_set: bool = False

    def set(self) -> None:
        self._is_set = True
        if self.path:
            with contextlib.suppress(OSError), open(self.path, "w"):
                pass

    def is_set(self) -> bool:
        if self.path and os.path.exists(self.path):
            self._is_set = True
        return self._is_set


@dataclass
class Contest:
    """What the referees of one tournament or grading share.

    Referees in the caller's process report each game at once. One that gets a pickled copy
    cannot, and may never see `stop`, so it returns what it has after `batch_seconds`.
    """

    game: Game | None
    """None if there are only checks."""
    programs: Mapping[str, Program]
    limits: Limits
    max_processes: int
    """How many bots' processes a referee may keep alive."""
    to_first_fault: bool = False
    """Whether a fault ends a game, though two bots are left in it."""
    checks: Mapping[str, Check] = field(default_factory=dict)
    stop: StopSignal = field(default_factory=StopSignal)
    batch_seconds: float = float("inf")
    report: Callable[[Any], object] = lambda outcome: None

    def __reduce__(self) -> tuple[Any, ...]:
        fields = vars(self) | {"batch_seconds": _REMOTE_SECONDS}
        del fields["report"]
        return _unpack_contest, (pack(fields),)


def _unpack_contest(data: bytes) -> Contest:
    return Contest(**pickle.loads(data))


def play_batch(contest: Contest, fixtures: Iterable[Task]) -> list[Result]:
    """Play the fixtures in order, or as many of them as the contest leaves time for."""
    outcomes = []
    deadline = time.monotonic() + contest.batch_seconds
    with referee_for(contest) as referee:
        for fixture in fixtures:
            if contest.stop.is_set():
                break
            try:
                outcome = referee.carry_out(fixture)
            except RuntimeError:
                if not contest.stop.is_set():  # or else a process was killed as it started
                    raise
            if contest.stop.is_set():  # its bots may have been killed, through no fault of theirs
                break
            outcomes.append(outcome)
            contest.report(outcome)
            if time.monotonic() > deadline:
                break
    return outcomes


def referee_for(contest: Contest) -> "Referee[Any]":
    return _LocalReferee(contest) if is_in_browser() else _ProcessReferee(contest)


class Referee(contextlib.AbstractContextManager["Referee[B]"], Generic[B]):
    """The one who plays games: it holds their true state, and shows each bot only its view."""

    def __init__(self, contest: Contest) -> None:
        self._contest = contest
        self._bots: dict[str, B] = {}
        """The bots that played last, which stay loaded for their next games."""
        self._too_slow_to_load: dict[str, Fault] = {}

    def __exit__(self, *error: object) -> None:
        for bot in self._bots.values():
            bot.close()

    def carry_out(self, task: Task) -> Result:
        return self.check(task) if isinstance(task, Trial) else self.play(task)

    def check(self, trial: Trial) -> Verdict:
        """Run a check here, on functions that stay in the student's process."""
        [student] = trial.names
        check = self._contest.checks[trial.check]
        bot = self._bot_for(student, None)
        try:
            bot.define(check.names)
        except Forfeit as forfeit:
            verdict = verdict_on_fault(trial, forfeit.fault)
        else:
            verdict = run_check(trial, check, bot)
        self._finish(trial)
        return replace(verdict, guards=self._guards_of(trial))

    def play(self, fixture: Fixture) -> Outcome:
        """Play a game. While two bots are left in it, a seat with a fault moves at random."""
        assert self._contest.game
        match = Match(self._contest.game, seed=fixture.deal_seed)
        faults = self._load_bots(fixture, match)
        faults_to_end = faults_that_end_a_game(len(fixture.names))
        if self._contest.to_first_fault:
            faults_to_end = 1
        max_moves = self._contest.limits.max_moves
        stand_in = Random(fixture.bot_seed)
        is_alone = len(fixture.names) == 1
        moves: list[EncodedMove] = []
        while len(faults) < faults_to_end and not match.is_over and len(match.moves) < max_moves:
            seat = match.state.to_move
            view = match.state.view(seat)
            if seat in faults:
                move = stand_in.choice(sorted(view.moves(), key=repr))
                encoded = encode_move(view, move)
            else:
                try:
                    move, encoded = self._bots[fixture.names[seat]].choose(view, len(match.moves))
                except Forfeit as forfeit:
                    faults[seat] = _with_advice(forfeit.fault) if is_alone else forfeit.fault
                    continue
            match = match.play(move)
            moves.append(encoded)
        self._finish(fixture)
        return Outcome(
            fixture,
            tuple(moves),
            match.scores,
            tuple(faults.values()),
            capped=not match.is_over and len(faults) < faults_to_end,
            is_lost=match.is_over and is_lost(match.state),
            guards=self._guards_of(fixture),
            cost=match.cost,
        )

    def _finish(self, task: Task) -> None:
        """Let its bots clean up. Only a process has anything to do."""

    def _guards_of(self, fixture: Task) -> tuple[str, ...]:
        """What confined the bots of a game. A file that is not `Confined` was trusted."""
        programs = [self._contest.programs[name] for name in fixture.names]
        if any(map(is_in_files, programs)):
            return (TRUST,)
        bots = [self._bots[name] for name in fixture.names if name in self._bots]
        return next((bot.guards for bot in bots if bot.guards), ())

    def _load_bots(self, fixture: Fixture, match: Match) -> dict[int, Fault]:
        """Load each seat's bot, and return the faults in the order of the seats."""

        def is_confined(seat: int) -> bool:
            return isinstance(self._contest.programs[fixture.names[seat]], Confined)

        faults = {}
        # A confined bot goes last, as its last game may still be being cleaned up.
        for seat in sorted(range(len(fixture.names)), key=is_confined):
            if fault := self._load(fixture, seat, match.state.view(seat)):
                faults[seat] = fault
        return {seat: faults[seat] for seat in sorted(faults)}

    def _load(self, fixture: Fixture, seat: int, view: View) -> Fault | None:
        name = fixture.names[seat]
        if name in self._too_slow_to_load:
            return self._too_slow_to_load[name]
        try:
            self._bot_for(name, view).load(seat, fixture.bot_seed, view)
        except Forfeit as forfeit:
            if forfeit.fault.kind == "time":  # waiting again in every game would take hours
                self._too_slow_to_load[name] = forfeit.fault
            return forfeit.fault
        return None

    @abstractmethod
    def _bot_for(self, name: str, view: View | None) -> B: ...


def _with_advice(fault: Fault) -> Fault:
    """The fault of a bot that plays alone, and so may have been making a plan."""
    if fault.kind != "time":
        return fault
    return replace(fault, reason=fault.reason + _FOR_A_SLOW_PLANNER)


class _LocalReferee(Referee[LocalBot]):
    """A referee whose bots share its process."""

    def _bot_for(self, name: str, view: View | None) -> LocalBot:
        if name not in self._bots:
            self._bots[name] = LocalBot(name, self._contest.programs[name], self._contest.limits)
        return self._bots[name]


class _ProcessReferee(Referee[BotProcess]):
    """A referee who gives each bot a process, and ends one that is late."""

    def __init__(self, contest: Contest) -> None:
        super().__init__(contest)
        self._watchdog = Watchdog()
        self._done = threading.Event()
        self._timekeeper = threading.Thread(target=self._keep_time, daemon=True)

    def __enter__(self) -> "_ProcessReferee":
        self._timekeeper.start()
        return self

    def __exit__(self, *error: object) -> None:
        self._done.set()
        super().__exit__()
        self._watchdog.close()
        self._timekeeper.join()

    def _finish(self, task: Task) -> None:
        for name in self._bots.keys() & task.names:
            self._bots[name].end_game()

    def _bot_for(self, name: str, view: View | None) -> BotProcess:
        """The bot's process, started if need be instead of the one that has been idle longest."""
        process = self._bots.pop(name, None)  # and put back, so that the dict is in order of use
        if process and not process.is_closed:
            self._bots[name] = process
            process.reset()
            if not process.is_closed:
                return process
            del self._bots[name]
        if len(self._bots) >= self._contest.max_processes:
            idle_longest = next(iter(self._bots))
            self._bots.pop(idle_longest).close()
        process = self._start(name)
        self._bots[name] = process
        process.set_up(view)
        return process

    def _start(self, name: str) -> BotProcess:
        program = self._contest.programs[name]
        if isinstance(program, Confined):
            return CONFINED_PROCESS(name, program, self._contest.limits, self._watchdog)
        return BotProcess(name, program, self._contest.limits, self._watchdog)

    def _keep_time(self) -> None:
        while not self._done.wait(_TICK):
            must_stop = self._contest.stop.is_set()
            for process in self._bots.copy().values():
                if must_stop:
                    process.kill()
                process.keep_time()
