"""A widget's first game: what it will be, and when it starts.

It starts only once the widget is built, so a hook may use all that a subclass's `__init__` set.
"""

import inspect
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import traitlets

from puzzles_widgets.engine import HUMAN, Match
from puzzles_widgets.engine.bots.calling import resolve
from puzzles_widgets.engine.live.adaptive import is_adaptive
from puzzles_widgets.engine.live.live_game import LiveGame


def plan_first_game(
    live: LiveGame,
    match: Match | None,
    *,
    seed: int | None,
    players: Sequence[Any] | None,
    names: Sequence[str] | None,
    opponent_starts: int,
) -> Callable[[], None]:
    """The function that will resume `match` or start a new game, whose players are checked now."""
    if live.has_begun:  # in another tab, or on another device
        return lambda: None
    if match is not None:
        return partial(live.resume, match, players, names)
    seating: dict[str, Any] = {
        "players": players,
        "names": names,
        "opponent_starts": opponent_starts,
    }
    chosen = live.settings.changed(live.game, seating).players
    if not is_adaptive(live.game, chosen):
        for player in chosen:
            if player != HUMAN:
                resolve(player, live.game.bots())
    return partial(live.new_game, seed, **seating)


class StartsWhenBuilt(traitlets.MetaHasTraits):
    """The metaclass of GameWidget. It starts the first game after the outermost `__init__`."""

    def __call__(cls, *arguments: Any, **keywords: Any) -> Any:
        widget = super().__call__(*arguments, **keywords)
        widget._start_first_game()
        return widget

    @property
    def __signature__(cls) -> inspect.Signature:
        """The arguments of `__init__`, as `help` would otherwise show those of `__call__`."""
        _, *parameters = inspect.signature(cls.__init__).parameters.values()  # type: ignore[misc]
        return inspect.Signature(parameters)
