"""A live game at one instant, as one viewer has it."""

import enum
from dataclasses import dataclass
from typing import Any, NamedTuple

from puzzles_widgets.drawing import Scene
from puzzles_widgets.engine.bots.thoughts import Thoughts
from puzzles_widgets.engine.game import Pause
from puzzles_widgets.engine.match import Match
from puzzles_widgets.engine.seats import has_people
from puzzles_widgets.engine.viewers import SHARED_SCREEN, Pace, Ply, Viewer

from .undo import undo_point


class Phase(enum.Enum):
    """What a live game is doing."""

    WAITING = enum.auto()  # A person is to move.
    THINKING = enum.auto()  # A bot is choosing its move.
    PAUSING = enum.auto()  # A move has been made, and one of its pauses is on show.
    HELD = enum.auto()  # A bot is to move, and may not.
    OVER = enum.auto()
    FAILED = enum.auto()  # An error has stopped the game.
    CLOSED = enum.auto()


class Delay(NamedTuple):
    """The timing of a `Pause`. Its scene is left out, as each viewer has one of its own."""

    seconds: float | None
    shows_move: bool


@dataclass(frozen=True)
class Snapshot:
    """A live game at one instant, as one viewer has it.

    `match` holds every secret, so it must stay in Python. What a page may be sent is in the
    properties. They are worked out only when asked for, as a burst of moves is painted only once.
    """

    epoch: int
    """Counts the transitions."""
    game_id: int
    """Counts the games. A click carries it, so that one on an old board is ignored."""
    phase: Phase
    match: Match
    pace: Pace
    viewer: Viewer = SHARED_SCREEN
    ply: Ply | None = None
    """The move that led here."""
    delays: tuple[Delay, ...] = ()
    """The pause on show, then those to come."""
    announced: Ply | None = None
    """The last move that has been shown. It stays until the next, so that it can be heard."""
    chosen: tuple[Any] | None = None
    """The move that a held bot has chosen. It is in a tuple, as a move may be 0 or ""."""
    thoughts: Thoughts = ()
    """What the bot that is to move has shown. They stay until its move is on the board."""
    error: BaseException | None = None

    @property
    def awaits_click(self) -> bool:
        """Whether the pause on show lasts until a click."""
        return self.phase is Phase.PAUSING and self.delays[0].seconds is None

    @property
    def is_settled(self) -> bool:
        """Whether nothing more will happen until a person acts."""
        return self.awaits_click or self.phase not in (Phase.THINKING, Phase.PAUSING)

    @property
    def seat(self) -> int | None:
        """The seat that the viewer acts for."""
        return self.viewer.seat_now(self.match.state, self.match.players)

    @property
    def may_move(self) -> bool:
        return self.phase is Phase.WAITING and self.seat == self.match.state.to_move

    @property
    def undo_point(self) -> int | None:
        """How many moves Undo would leave, if the viewer has a move to take back."""
        return undo_point(self.match, self.viewer.own_seats(self.match.players))

    @property
    def shows_undo(self) -> bool:
        """Whether to show the Undo button. With dice it is seldom of use, so shows only then."""
        if hasattr(self.match.state, "chances"):
            return self.is_settled and self.undo_point is not None
        return has_people(self.match.players)

    @property
    def view(self) -> Any:
        """The view whose scores and turn are on show. During a pause it is the earlier one."""
        return self.viewer.views(self._state_on_show, self.match.players)[0]

    @property
    def costs(self) -> tuple[float, ...]:
        """In a game for one, the costs of the moves that led to that view."""
        return self.match._costs[:-1] if self.ply and self.delays else self.match._costs

    @property
    def scene(self) -> Scene:
        if self._pause_on_show:
            return self._pause_on_show.scene
        return self.viewer.picture(self.match.game, self._state_on_show, self.match.players)

    @property
    def status(self) -> str:
        if self._pause_on_show and self._pause_on_show.status:
            return self._pause_on_show.status
        return self.viewer.status(self.match.game, self._state_on_show, self.match.players)

    @property
    def announcement(self) -> str:
        """The last move in words, for a screen reader."""
        if self.announced is None:
            return ""
        return self.announced.words(self.viewer, self.match.game, self.match.players)

    @property
    def _state_on_show(self) -> Any:
        if self.ply and self.delays:
            return self.ply.before
        return self.match.state

    @property
    def _pause_on_show(self) -> Pause | None:
        if not (self.ply and self.delays):
            return None
        pauses = self.ply.pauses(self.viewer, self.match.game, self.match.players, self.pace)
        remaining = len(self.delays)
        return pauses[-remaining] if remaining <= len(pauses) else None
