"""Playing a batch of games: the task that an executor runs, here or on another machine."""

import pickle
import threading
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ..engine import Game, Match, View
from ._faults import Fault, Forfeit
from ._packing import pack
from ._process import BotProcess, Limits
from ._programs import Program
from ._schedule import Fixture
from ._stopping import StopSignal, Watchdog
from ._tickets import Ticket

_TICK = 0.05
_REMOTE_SECONDS = 10.0


class Outcome(NamedTuple):
    """A finished game in plain data, which any executor can carry."""

    fixture: Fixture
    tickets: tuple[Ticket, ...]
    scores: tuple[float, ...]
    is_over: bool
    faults: tuple[Fault, ...]


@dataclass
class Contest:
    """What the referees of one tournament share.

    Referees in the caller's process report each game at once. One that gets a pickled copy
    cannot, and may never see `stop`, so it returns what it has after `shift` seconds.
    """

    game: Game
    programs: Mapping[str, Program]
    limits: Limits
    room: int
    """How many processes a referee may keep alive."""
    stop: StopSignal = field(default_factory=StopSignal)
    shift: float = float("inf")
    finished: dict[int, Outcome] = field(default_factory=dict)

    def __reduce__(self) -> tuple[Any, ...]:
        parts = (self.game, self.programs, self.limits, self.room, self.stop, _REMOTE_SECONDS)
        return _unpack_contest, (pack(parts),)


def _unpack_contest(data: bytes) -> Contest:
    return Contest(*pickle.loads(data))


def play_batch(contest: Contest, fixtures: Sequence[Fixture]) -> list[Outcome]:
    """Play the fixtures in order, or as many of them as the contest leaves time for."""
    outcomes = []
    end_of_shift = time.monotonic() + contest.shift
    with Referee(contest) as referee:
        for fixture in fixtures:
            if contest.stop.is_set():
                break
            try:
                outcome = referee.play(fixture)
            except RuntimeError:
                if contest.stop.is_set():  # a process was killed as it started
                    break
                raise
            if contest.stop.is_set():  # its bots may have been killed, through no fault of theirs
                break
            outcomes.append(outcome)
            contest.finished[fixture.number] = outcome
            if time.monotonic() > end_of_shift:
                break
    return outcomes


class Referee:
    """Holds the true state of each game, and the processes of the bots that played last."""

    def __init__(self, contest: Contest) -> None:
        self._contest = contest
        self._processes: dict[str, BotProcess] = {}
        self._never_load: dict[str, Fault] = {}
        self._watchdog = Watchdog()
        self._done = threading.Event()
        self._timekeeper = threading.Thread(target=self._keep_time, daemon=True)

    def __enter__(self) -> "Referee":
        self._timekeeper.start()
        return self

    def __exit__(self, *error: object) -> None:
        self._done.set()
        for process in self._processes.values():
            process.close()
        self._watchdog.close()
        self._timekeeper.join()

    def play(self, fixture: Fixture) -> Outcome:
        state = Match(self._contest.game, seed=fixture.deal_seed).state
        seats = range(len(fixture.names))
        loaded = [self._load(fixture, seat, state.view(seat)) for seat in seats]
        faults = [fault for fault in loaded if fault]
        tickets: list[Ticket] = []
        while not faults and len(tickets) < self._contest.limits.max_moves:
            if (seat := state.to_move) is None:
                break
            process = self._processes[fixture.names[seat]]
            try:
                move, ticket = process.choose(state.view(seat), len(tickets))
            except Forfeit as forfeit:
                faults.append(forfeit.fault)
            else:
                state = state.play(move)
                tickets.append(ticket)
        is_over = state.to_move is None
        return Outcome(fixture, tuple(tickets), tuple(state.scores), is_over, tuple(faults))

    def _load(self, fixture: Fixture, seat: int, view: View) -> Fault | None:
        name = fixture.names[seat]
        if name in self._never_load:
            return self._never_load[name]
        try:
            self._process_of(name, view).load(seat, fixture.bot_seed, view)
        except Forfeit as forfeit:
            if forfeit.fault.kind == "time":  # waiting again in every game would take hours
                self._never_load[name] = forfeit.fault
            return forfeit.fault
        return None

    def _process_of(self, name: str, view: View) -> BotProcess:
        """The bot's process, started if need be in place of the one that has been idle longest."""
        process = self._processes.pop(name, None)
        if process and not process.is_closed:
            self._processes[name] = process
            return process
        if len(self._processes) >= self._contest.room:
            self._processes.pop(next(iter(self._processes))).close()
        process = self._processes[name] = BotProcess(name, self._contest.limits, self._watchdog)
        process.enter(self._contest.programs[name], view)
        return process

    def _keep_time(self) -> None:
        # Counting ticks, not reading a clock, means that no bot pays for a stall of this process.
        while not self._done.wait(_TICK):
            must_stop = self._contest.stop.is_set()
            for process in self._processes.copy().values():
                if must_stop:
                    process.kill()
                process.count_down(_TICK)
