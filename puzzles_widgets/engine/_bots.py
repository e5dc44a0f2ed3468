"""Calling a bot, and explaining its mistakes."""

import enum
import inspect
import os
import traceback
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from random import Random
from typing import Any

from ._state import IllegalMoveError, View, legal_move

Bot = Callable[..., Any]

_PACKAGE = os.path.dirname(os.path.dirname(__file__)) + os.sep


class Human(enum.Enum):
    HUMAN = "human"

    def __repr__(self) -> str:
        return "HUMAN"


HUMAN = Human.HUMAN
"""Stands for a person in a list of players."""


class BotError(RuntimeError):
    """A bot raised an exception or returned something other than a legal move."""


def _never() -> bool:
    return False


@dataclass(frozen=True, kw_only=True)
class Context:
    """What a bot with a second parameter is told."""

    seat: int = 0
    rng: Random = field(default_factory=Random)
    """Seeded from the match, so that the same seed gives the same game."""
    seconds: float = 1.0
    """The time allowed for this move."""
    should_stop: Callable[[], bool] = _never
    """True once the answer is no longer wanted."""
    memory: dict[Any, Any] = field(default_factory=dict)
    """The bot's own notes, kept for one game."""


def name_of(bot: Bot | str) -> str:
    if isinstance(bot, str):
        return bot
    if isinstance(bot, partial):
        return name_of(bot.func)
    name = getattr(bot, "__name__", type(bot).__name__)
    return "bot" if name == "<lambda>" else name


class Thinker:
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
        self._bot = _resolve(bot, levels or {})
        self.name = name or name_of(bot)
        self._wants_context = _wants_context(self._bot, self.name)
        self._seat = seat
        self._seed = seed
        self._memory: dict[Any, Any] = {}

    def choose(
        self, view: View, number: int, seconds: float, should_stop: Callable[[], bool] = _never
    ) -> Any:
        """The bot's legal move after `number` moves of the game, or a `BotError`."""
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
                )
            )
        try:
            move = self._bot(*arguments)
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            summary = traceback.format_exception_only(error)[-1].strip()
            raise BotError(f"{self.name} raised {summary}") from _from_users_code(error)
        try:
            return legal_move(view, move)
        except IllegalMoveError as error:
            hint = " Does every path through it end in `return`?" if move is None else ""
            problem = "returned None" if move is None else "returned an illegal move"
            raise BotError(f"{self.name} {problem}.{hint} {error}") from None


def describe_error(error: BaseException) -> str:
    """An error's message, then a traceback that starts in the user's own code."""
    if not isinstance(error, BotError):
        return "".join(traceback.format_exception(_from_users_code(error))).strip()
    if error.__cause__ is None:
        return str(error)
    return f"{error}\n\n{describe_error(error.__cause__)}"


def _from_users_code(error: BaseException) -> BaseException:
    frames = error.__traceback__
    while frames and (
        frames.tb_frame.f_code.co_filename.startswith(_PACKAGE)
        or frames.tb_frame.f_globals.get("__name__", "").startswith(("traitlets", "ipywidgets"))
    ):
        frames = frames.tb_next
    return error.with_traceback(frames or error.__traceback__)


def _resolve(bot: object, levels: Mapping[str, Bot]) -> Bot:
    if isinstance(bot, str) and bot in levels:
        return levels[bot]
    if callable(bot):
        return bot
    choices = "".join(f"{level!r}, " for level in levels) + "or " * bool(levels)
    raise (ValueError if isinstance(bot, str) else TypeError)(
        f"An opponent must be {choices}a bot function, not {bot!r}."
    )


def _wants_context(bot: Bot, name: str) -> bool:
    """Whether to pass a context: not into an unrelated default such as `depth=3`."""
    try:
        signature = inspect.signature(bot)
    except ValueError:  # some built-in functions have none
        return False

    def accepts(count: int) -> bool:
        try:
            signature.bind(*range(count))
        except TypeError:
            return False
        return True

    if not accepts(1) and not accepts(2):
        raise TypeError(f"A bot takes (view) or (view, context), but {name} takes {signature}.")
    return accepts(2) and (not accepts(1) or list(signature.parameters)[1:2] == ["context"])
