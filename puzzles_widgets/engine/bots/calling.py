"""Calling a bot, and explaining its mistakes."""

import inspect
import os
import sys
import traceback
from collections.abc import Callable, Generator, Mapping
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from random import Random
from typing import Any

from puzzles_widgets.engine.scheduling.steps import Steps, finish, steps_of
from puzzles_widgets.engine.scheduling.workers import Remote, current_remote, never
from puzzles_widgets.engine.state import IllegalMoveError, View, legal_move

from .notepad import Notepad, Thoughts
from .patience import Patience

Bot = Callable[..., Any]

_PACKAGE = str(Path(__file__).parents[2]) + os.sep
_NOT_THE_USERS = {"puzzles_widgets", "ipycanvas", "ipywidgets", "traitlets"}


HUMAN = "human"
"""Stands for a person in a list of players. Links and flags spell it the same way."""


class BotError(RuntimeError):
    """A bot raised an exception or returned something other than a legal move."""


class HeuristicError(BotError):
    """A search's heuristic raised the exception that is this one's cause."""


def _unseen(values: Mapping[Any, float]) -> None:
    pass


@dataclass(frozen=True, kw_only=True)
class Context:
    """What a bot with a second parameter is told."""

    seat: int = 0
    rng: Random = field(default_factory=Random)
    """Seeded from the match, so that the same seed gives the same game."""
    seconds: float = 1.0
    """The time allowed for this move."""
    should_stop: Callable[[], bool] = never
    """True once the answer is no longer wanted."""
    memory: dict[Any, Any] = field(default_factory=dict)
    """The bot's own notes, kept for one game."""
    show: Callable[[Mapping[Any, float]], None] = _unseen
    """Paints `{move: value}` on a widget's board. Without a widget it does nothing."""


def is_watched(context: Context, state: object) -> bool:
    """Whether thoughts on a state would be seen. A bot may search others than the one on show."""
    show = getattr(context, "show", _unseen)
    return show is not _unseen and getattr(show, "state", state) == state


def name_of(bot: object, unnamed: str = "bot") -> str:
    if isinstance(bot, str):
        return bot
    if isinstance(bot, partial) and not hasattr(bot, "__name__"):
        return name_of(bot.func, unnamed)
    name = getattr(bot, "__name__", type(bot).__name__)
    return unnamed if name == "<lambda>" else name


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
        show: Notepad | None = None,
    ) -> Steps[Any]:
        """The same in steps, of which a plain bot takes only one. A server's worker takes them."""
        # Our plain levels do not search, and answer sooner than a worker could be asked.
        is_quick = self._is_ours(view) and not self.is_stepwise
        if (remote := current_remote()) and not is_quick:
            return self._ask_worker(remote, view, number, seconds, should_stop, show)
        return self._think_here(view, number, seconds, should_stop, show)

    def rest(self) -> None:
        """The game is over, so a server's worker may free its copy of this bot."""
        if remote := current_remote():
            remote.forget(self)

    def _is_ours(self, view: View) -> bool:
        modules = [getattr(part, "__module__", None) or "" for part in (self._bot, view)]
        return all(module.startswith("puzzles_widgets.") for module in modules)

    def _ask_worker(
        self,
        remote: Remote,
        view: View,
        number: int,
        seconds: float,
        should_stop: Callable[[], bool],
        show: Notepad | None,
    ) -> Steps[Any]:
        notepad = Notepad(show.state) if show else None
        work = partial(
            SeatedBot._think_in_worker, view=view, number=number, seconds=seconds, notepad=notepad
        )
        steps = remote.follow(work, should_stop, resident=self, is_ours=self._is_ours(view))
        while True:
            try:
                thoughts = next(steps)
            except StopIteration as end:
                return end.value
            if show and thoughts is not None:
                show(dict(thoughts))
            yield

    def _think_in_worker(
        self, view: View, number: int, seconds: float, notepad: Notepad | None
    ) -> Generator[Thoughts | None, None, Any]:
        """The steps of a worker's copy of this bot. They yield its thoughts, when those are new."""
        patience = Patience(seconds)
        thinking = self._think_here(view, number, seconds, patience.has_run_out, notepad)
        steps = patience.waiting_for(thinking)
        try:
            while True:
                next(steps)
                yield notepad.news() if notepad else None
        except StopIteration as end:
            if notepad:
                yield notepad.news()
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
        show: Notepad | None,
    ) -> Steps[Any]:
        arguments: list[Any] = [view]
        if self._wants_context:
            # A generator for each move keeps a game repeatable across Undo and Open.
            rng = Random(f"{self._seed}/{self._seat}/{number}")
            arguments.append(
                Context(
                    seat=self._seat,
                    rng=rng,
                    seconds=seconds,
                    should_stop=should_stop,
                    memory=self._memory,
                    show=show or _unseen,
                )
            )
        steps = steps_of(self._bot)
        try:
            move = (yield from steps(*arguments)) if steps else self._bot(*arguments)
        except KeyboardInterrupt:
            raise
        except HeuristicError as error:
            raise BotError(f"{self.name} stopped. {error}") from error.__cause__
        except BaseException as error:
            if steps and isinstance(error, GeneratorExit):
                raise  # The steps were dropped.
            raise BotError(f"{self.name} raised {summary_of(error)}") from from_users_code(error)
        try:
            return legal_move(view, move)
        except IllegalMoveError as error:
            raise BotError(f"{self.name} {_mistake(move, view)} {error}") from None


def _mistake(move: object, view: View) -> str:
    if move is None:
        return "returned None. Does every path through it end in `return`?"
    if inspect.iscoroutine(move) or inspect.isgenerator(move):
        move.close()
        return "must be a plain function that returns a move, without `async` or `yield`."
    if type(move) is type(view):
        return "returned a position. Return the move that leads to it."
    return "returned an illegal move."


def summary_of(error: BaseException) -> str:
    """The error's type and message."""
    lines = traceback.format_exception_only(error)
    # A syntax error's source line comes first, indented; notes come last.
    return next(line for line in lines if not line.startswith(" ")).strip()


def describe_error(error: BaseException) -> str:
    """An error's message, then a traceback that starts in the user's own code."""
    if not isinstance(error, BotError):
        return "".join(traceback.format_exception(from_users_code(error))).strip()
    if error.__cause__ is None:
        return str(error)
    return f"{error}\n\n{describe_error(error.__cause__)}"


def is_from_users_code(error: BaseException | None) -> bool:
    frames = traceback.walk_tb(error.__traceback__ if error else None)
    packages = {frame.f_globals.get("__name__", "").partition(".")[0] for frame, _ in frames}
    return bool(packages - _NOT_THE_USERS - sys.stdlib_module_names)


def from_users_code(error: BaseException) -> BaseException:
    frames = error.__traceback__
    while frames and (
        frames.tb_frame.f_code.co_filename.startswith(_PACKAGE)
        or frames.tb_frame.f_globals.get("__name__", "").startswith(("traitlets", "ipywidgets"))
    ):
        frames = frames.tb_next
    # A file that does not compile has no frame of its own, and says where it is wrong.
    whole = None if isinstance(error, SyntaxError) else error.__traceback__
    return error.with_traceback(frames or whole)


def resolve(bot: object, levels: Mapping[str, Bot], role: str = "An opponent") -> Bot:
    """The function itself, or the level of that name."""
    if isinstance(bot, str) and bot in levels:
        return levels[bot]
    if callable(bot):
        return bot
    choices = "".join(f"{level!r}, " for level in levels) + "or " * bool(levels)
    raise (ValueError if isinstance(bot, str) else TypeError)(
        f"{role} must be {choices}a bot function, not {bot!r}."
    )


def wants_context(bot: Bot, name: str) -> bool:
    return takes_second(bot, "context", f"A bot takes (view) or (view, context), but {name}")


def takes_second(function: Callable[..., Any], parameter: str, rule: str) -> bool:
    """Whether to pass a second argument: not into an unrelated default such as `depth=3`.

    `rule` begins the error for a function that takes neither one argument nor two.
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
    return accepts(2) and (not accepts(1) or list(signature.parameters)[1:2] == [parameter])
