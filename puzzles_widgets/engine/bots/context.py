"""What a bot is told beside its view."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from random import Random
from typing import Any

from puzzles_widgets.engine.scheduling.workers import never


def show_nothing(values: Mapping[Any, float]) -> None:
    """`context.show` where there is no board to paint on."""


@dataclass(frozen=True, kw_only=True)
class Context:
    """A bot's second argument: its seat, its time, a random generator and more.

    It is passed if the bot's second parameter has no default, or is called `context`. To call such
    a bot yourself, pass `Context()`.
    """

    seat: int = 0
    """The bot's own seat."""
    rng: Random = field(default_factory=Random)
    """A random generator, seeded from the match, so that the same seed gives the same game."""
    seconds: float = 1.0
    """The time allowed for this move."""
    should_stop: Callable[[], bool] = never
    """`should_stop()` is true once the answer is no longer wanted. A long search should ask it
    often."""
    memory: dict[Any, Any] = field(default_factory=dict)
    """A dict for the bot's own notes, which lasts for one game."""
    show: Callable[[Mapping[Any, float]], None] = show_nothing
    """`show({move: value})` paints each number in a bubble by its move, and fills in the highest.

    Each call replaces the last, and `{}` clears the board. The numbers stay until the move is
    made. Call it as often as you like: the board is painted at most four times a second, with the
    200 highest values. An illegal move, or a value that is not a number, stops the game.

    A widget with only bots shows every bot's numbers. One with a person in it shows a function's,
    unless the game hides something, and never a level's. Without a widget nothing is shown, and the
    argument is not looked at.
    """


def is_watched(context: Context, state: object) -> bool:
    """Whether thoughts on a state would be seen. A bot may search others than the one on show."""
    show = getattr(context, "show", show_nothing)  # A student's test may pass a stand-in context.
    return show is not show_nothing and getattr(show, "state", state) == state
