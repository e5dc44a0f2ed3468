"""Calling a bot, here or in a server's worker, and checking its answer."""

import inspect
from collections.abc import Callable, Collection, Generator, Mapping
from functools import partial
from random import Random
from typing import Any

from puzzles_widgets.engine.scheduling.steps import Steps, finish, steps_of
from puzzles_widgets.engine.scheduling.workers import Remote, current_remote, never
from puzzles_widgets.engine.state import View
from puzzles_widgets.language.writing import folded

from .context import Context, show_nothing
from .errors import (
    BotError,
    HeuristicError,
    describe_error,
    is_from_users_code,
    summary_of,
    without_our_frames,
)
from .ladder import abridged
from .plans import Planner
from .thoughts import ThoughtRecorder, Thoughts
from .time_limit import TimeLimit

Bot = Callable[..., Any]
"""A function `bot(view)` or `bot(view, context)` that returns one of `view.moves()`.

In a game for one it may return a plan, which is a list of moves. It is asked again when those have
been played, or chance has moved.
"""

HUMAN = "human"
"""Stands for a person in a list of players. Links and flags spell it the same way."""

ADAPTIVE = "adaptive"
"""Stands for the level that follows the player, among a live game's players."""


def usual_spelling(player: Any, levels: Collection[str]) -> Any:
    """A level, HUMAN or ADAPTIVE in its usual spelling. Anything else is unchanged.

    >>> usual_spelling("Alpha_Beta", ["alpha-beta"]), usual_spelling("Human", [])
    ('alpha-beta', 'human')
    """
    names = [*levels, HUMAN, ADAPTIVE]
    if isinstance(player, str) and player not in names:
        for name in names:
            if folded(name) == folded(player):
                return name
    return player


def name_of(bot: object, unnamed: str = "bot") -> str:
    """What to call a level or a bot. A lambda is called `unnamed`."""
    if isinstance(bot, str):
        return bot
    if isinstance(bot, partial) and not hasattr(bot, "__name__"):
        return name_of(bot.func, unnamed)
    name = getattr(bot, "__name__", type(bot).__name__)
    return unnamed if name == "<lambda>" else name


def is_ours(code: object) -> bool:
    """Whether a bot or a view runs only this package's code, with no heuristic of the user's."""
    if isinstance(code, partial):
        arguments = [*code.args, *code.keywords.values()]
        return is_ours(code.func) and all(map(is_ours, filter(callable, arguments)))
    module = getattr(code, "__module__", None) or ""
    return module.partition(".")[0] == "puzzles_widgets"


class SeatedBot:
    """One bot in one seat of one game. `levels` are the bots that may be given by name."""

    def __init__(
        self,
        bot: Bot | str,
        *,
        seat: int,
        seed: int | str,
        levels: Mapping[str, Bot] | None = None,
        name: str | None = None,
    ) -> None:
        self._bot = resolve(bot, levels or {})
        self.name = name or name_of(bot)
        self._wants_context = wants_context(self._bot, self.name)
        self._seat = seat
        self._seed = seed
        self._memory: dict[Any, Any] = {}
        self._planner = Planner(self.name)

    @property
    def is_stepwise(self) -> bool:
        return steps_of(self._bot) is not None

    def choose(
        self, view: View, number: int, seconds: float, should_stop: Callable[[], bool] = never
    ) -> Any:
        """The bot's legal move after `number` moves of the game, or a `BotError`."""
        return finish(self._think_here(view, number, seconds, should_stop, None))

    def think(
        self,
        view: View,
        number: int,
        seconds: float,
        should_stop: Callable[[], bool],
        show: ThoughtRecorder | None = None,
    ) -> Steps[Any]:
        """The same as `choose`, in steps, and on a server in a worker. A plain bot takes one."""
        # Our plain levels do not search, and answer sooner than a worker could be asked.
        is_quick = self._is_ours(view) and not self.is_stepwise
        remote = current_remote()
        if remote and not is_quick:
            return self._ask_worker(remote, view, number, seconds, should_stop, show)
        return self._think_here(view, number, seconds, should_stop, show)

    def free_worker_copy(self) -> None:
        """Let a server's worker drop its copy of this bot, as the game is over."""
        if remote := current_remote():
            remote.forget(self)

    def _is_ours(self, view: View) -> bool:
        """Whether both the bot and the game are this package's, and not a user's."""
        return is_ours(self._bot) and is_ours(view)

    def _ask_worker(
        self,
        remote: Remote,
        view: View,
        number: int,
        seconds: float,
        should_stop: Callable[[], bool],
        show: ThoughtRecorder | None,
    ) -> Steps[Any]:
        """The steps of waiting for a worker, whose thoughts are passed on to `show`."""
        recorder = ThoughtRecorder(show.state) if show else None
        work = partial(
            SeatedBot._think_in_worker, view=view, number=number, seconds=seconds, recorder=recorder
        )
        steps = remote.follow(work, should_stop, pinned=self, is_ours=self._is_ours(view))
        while True:
            try:
                thoughts = next(steps)
            except StopIteration as end:
                return end.value
            if show and thoughts is not None:
                show(dict(thoughts))
            yield

    def _think_in_worker(
        self, view: View, number: int, seconds: float, recorder: ThoughtRecorder | None
    ) -> Generator[Thoughts | None, None, Any]:
        """The steps of a worker's copy of this bot. They yield its thoughts, when those are new."""
        time_limit = TimeLimit(seconds)
        thinking = self._think_here(view, number, seconds, time_limit.has_run_out, recorder)
        steps = time_limit.charged_for(thinking)
        try:
            while True:
                next(steps)
                yield recorder.take_new() if recorder else None
        except StopIteration as end:
            if recorder:
                yield recorder.take_new()
            return end.value
        except BotError as error:  # Its traceback can travel only as text.
            if is_from_users_code(error.__cause__):
                raise BotError(describe_error(error)) from None
            raise

    def _think_here(
        self,
        view: View,
        number: int,
        seconds: float,
        should_stop: Callable[[], bool],
        show: ThoughtRecorder | None,
    ) -> Steps[Any]:
        if self._planner.has_step_for(number):
            return self._planner.next_step(view)
        arguments: list[Any] = [view]
        if self._wants_context:
            # A random generator for each move keeps a game repeatable across Undo and Open.
            rng = Random(f"{self._seed}/{self._seat}/{number}")
            context = Context(
                seat=self._seat,
                rng=rng,
                seconds=seconds,
                should_stop=should_stop,
                memory=self._memory,
                show=show or show_nothing,
            )
            arguments.append(context)
        steps = steps_of(self._bot)
        try:
            if steps:
                answer = yield from steps(*arguments)
            else:
                answer = self._bot(*arguments)
        except KeyboardInterrupt:
            raise
        except HeuristicError as error:
            raise BotError(f"{self.name} stopped. {error}") from error.__cause__
        except BaseException as error:
            if steps and isinstance(error, GeneratorExit):
                raise  # The steps were dropped.
            problem = f"{self.name} raised {summary_of(error)}"
            raise BotError(problem) from without_our_frames(error)
        return self._planner.first_move(answer, view, number)


def resolve(bot: object, levels: Mapping[str, Bot], role: str = "An opponent") -> Bot:
    """The bot function itself, or the level of that name. `role` begins the error for neither."""
    if isinstance(bot, str):
        name = usual_spelling(bot, levels)
        if name in levels:
            return levels[name]
    if callable(bot):
        return bot
    choices = "a bot function"
    if levels:
        choices = abridged(levels, quote="'") + f", or {choices}"
    error = ValueError if isinstance(bot, str) else TypeError
    raise error(f"{role} must be {choices}, not {bot!r}.")


def wants_context(bot: Bot, name: str) -> bool:
    """Whether a bot takes a `Context` after its view."""
    return takes_second(bot, "context", f"A bot takes (view) or (view, context), but {name}")


def takes_second(function: Callable[..., Any], parameter: str, rule: str) -> bool:
    """Whether to pass a function a second argument.

    That is so if it needs one, or if its second is called `parameter`. An unrelated default, such
    as `depth=3`, is left alone. `rule` begins the error for a function that takes neither one
    argument nor two.
    """
    try:
        signature = inspect.signature(function)
    except ValueError:  # some built-in functions have none
        return False

    def accepts(count: int) -> bool:
        try:
            signature.bind(*range(count))
        except TypeError:
            return False
        return True

    if not accepts(1) and not accepts(2):
        raise TypeError(f"{rule} takes {signature}.")
    if not accepts(1):
        return True
    return accepts(2) and list(signature.parameters)[1:2] == [parameter]
