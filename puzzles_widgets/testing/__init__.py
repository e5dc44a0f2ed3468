"""Checks for your own bots, games and widgets, in pytest, in nbval or in an autograder."""

from typing import TYPE_CHECKING, Any

from ._check_bot import check_bot
from ._check_game import check_game

if TYPE_CHECKING:
    from ._driver import WidgetDriver

__all__ = ["WidgetDriver", "check_bot", "check_game"]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        """The driver loads on first use, so that the checks import no widget library."""
        if name != "WidgetDriver":
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from ._driver import WidgetDriver

        return WidgetDriver
