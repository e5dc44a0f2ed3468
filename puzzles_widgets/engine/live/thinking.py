"""A bot's turn in a live game: running the bot, and noticing one that never returns."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from puzzles_widgets.engine.bots.calling import SeatedBot
from puzzles_widgets.engine.bots.thoughts import Thoughts
from puzzles_widgets.engine.bots.time_limit import TimeLimit
from puzzles_widgets.engine.match import Match
from puzzles_widgets.engine.scheduling.scheduler import Cancel, Scheduler, cut_short
from puzzles_widgets.engine.scheduling.steps import Steps

from .thought_stream import ThoughtStream

GRACE_SECONDS = 0.5
"""How long a bot that is no longer wanted has to return, before it counts as abandoned."""


@dataclass(frozen=True)
class Decision:
    """What came of a bot's turn: a move or an error, and the last thoughts that it showed."""

    move: Any
    error: BaseException | None
    thoughts: Thoughts


def decide(
    bot: SeatedBot,
    match: Match,
    think_time: float,
    scheduler: Scheduler,
    is_stale: Callable[[], bool],
    publish: Callable[[Thoughts], None],
) -> Steps[Decision]:
    """Have a bot choose its move, and `publish` its thoughts as it goes.

    It is told to stop when it has taken far too long, or when `is_stale()` says that the game has
    moved on. The decision is then of no use.
    """
    stream = ThoughtStream(match, scheduler, publish)
    time_limit = TimeLimit(think_time)

    def is_unwanted() -> bool:
        return is_stale() or time_limit.has_run_out()

    seconds = think_time
    should_stop: Callable[[], bool] = is_unwanted
    if not bot.is_stepwise:  # In a browser, clicks wait until it returns.
        seconds = min(think_time, scheduler.longest_call)
        should_stop = cut_short(scheduler, is_unwanted)

    move = None
    try:
        if not is_stale():
            view = match.state.view(match.state.to_move)
            show = stream if stream.is_wanted else None
            steps = bot.think(view, len(match.moves), seconds, should_stop, show)
            move = yield from time_limit.charged_for(steps)
    except GeneratorExit:
        raise  # The scheduler has dropped these steps, and that is no fault of the bot's.
    except BaseException as error:
        return Decision(None, error, stream.end())
    return Decision(move, None, stream.end())


class RunningBots:
    """The bots that have been asked for a move and have yet to return, each under its epoch.

    A thread cannot be killed, so a bot that ignores `should_stop` runs on. `on_abandoned` is then
    called with its name. Use this only under the state machine's lock.
    """

    def __init__(self, on_abandoned: Callable[[str], None]) -> None:
        self._on_abandoned = on_abandoned
        self._names: dict[int, str] = {}
        self._cancel_timers: dict[int, Cancel] = {}

    def __len__(self) -> int:
        return len(self._names)

    def names(self) -> list[str]:
        return sorted(set(self._names.values()))

    def add(self, epoch: int, name: str) -> None:
        self._names[epoch] = name

    def remove(self, epoch: int) -> None:
        del self._names[epoch]
        if cancel := self._cancel_timers.pop(epoch, None):
            cancel()

    def start_grace_period(self, epoch: int, scheduler: Scheduler) -> None:
        """An epoch has ended. If its bot is running, give it a little time to return."""

        def abandon() -> None:
            if name := self._names.get(epoch):
                self._on_abandoned(name)

        if epoch in self._names:
            self._cancel_timers[epoch] = scheduler.call_later(GRACE_SECONDS, abandon)

    def cancel_grace_periods(self) -> None:
        for cancel in self._cancel_timers.values():
            cancel()
