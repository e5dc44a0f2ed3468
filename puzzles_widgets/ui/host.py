"""A widget's host: the server that shows it, and that keeps its game for other tabs and devices."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, Protocol

from puzzles_widgets.engine import Game, Match
from puzzles_widgets.engine.live.live_game import LiveGame
from puzzles_widgets.engine.viewers import Viewer


class Host(Protocol):
    """What a served widget asks of its server."""

    @property
    def viewer(self) -> Viewer:
        """Who looks at the game through this widget."""

    def live_game(self, game: Game, **keywords: Any) -> LiveGame:
        """The game that another widget has begun, or else a new LiveGame of these arguments."""

    def invite(self, match: Match, settings: Mapping[str, Any]) -> None:
        """Open a room for a match, and take the page there."""


current_host: ContextVar[Host | None] = ContextVar("host", default=None)


@contextmanager
def hosted_by(host: Host) -> Iterator[None]:
    """Give a host to the widget that is made in this block."""
    token = current_host.set(host)
    try:
        yield
    finally:
        current_host.reset(token)
