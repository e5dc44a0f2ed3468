"""Checks for your own bots, games and widgets, in pytest, in nbval or in an autograder."""

from typing import TYPE_CHECKING

from puzzles_widgets.lazy import import_on_use

from .game_check import check_game

if TYPE_CHECKING:
    from puzzles_widgets.search.checks.check import check_search

    from .bot_check import check_bot
    from .driver import WidgetDriver

__all__ = ["WidgetDriver", "check_bot", "check_game", "check_search"]

if not TYPE_CHECKING:
    __getattr__ = import_on_use(
        __name__,
        {
            "WidgetDriver": ".driver",
            "check_bot": ".bot_check",
            "check_search": "puzzles_widgets.search.checks.check",
        },
    )
    __dir__ = __all__.copy
