"""Checks for your own searches, bots, games and widgets, in a notebook, pytest or a grader."""

from typing import TYPE_CHECKING

from puzzles_widgets.lazy import import_on_use

from .game_check import check_game

if TYPE_CHECKING:
    from puzzles_widgets.search.checks.check import check_search
    from puzzles_widgets.search.checks.heuristics import check_heuristic

    from .bot_check import check_bot
    from .driver import WidgetDriver

__all__ = ["WidgetDriver", "check_bot", "check_game", "check_heuristic", "check_search"]

if not TYPE_CHECKING:
    __getattr__ = import_on_use(
        __name__,
        {
            "WidgetDriver": ".driver",
            "check_bot": ".bot_check",
            "check_heuristic": "puzzles_widgets.search.checks.heuristics",
            "check_search": "puzzles_widgets.search.checks.check",
        },
    )
    __dir__ = __all__.copy
