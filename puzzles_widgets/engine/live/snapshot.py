"""A live game at one instant, as one viewer has it."""

import enum
from dataclasses import dataclass
from typing import Any, NamedTuple

from puzzles_widgets.drawing import Scene
from puzzles_widgets.engine.bots.notepad import Thoughts
from puzzles_widgets.engine.game import Pause
from puzzles_widgets.engine.match import Match
from puzzles_widgets.engine.seats import has_people
from puzzles_widgets.engine.viewers import SHARED_SCREEN, Pace, Ply, Viewer

from .undo import undo_point


class Phase(enum.Enum):
    """What a live game is doing."""

    WAITING = enum.auto()  # for a person
    THINKING = enum.auto()
    PAUSING = enum.auto()
    HELD = enum.auto()  # A bot is to move, and may not.
    OVER = enum.auto()
    FAILED = enum.auto()
    CLOSED = enum.auto()


class Delay(NamedTuple):
    """All that a live game keeps of a pause. Each viewer has a scene of its own for it."""

    seconds: float | None
    shows_move: bool


@dataclass(frozen=True)
class Snapshot:
    """A live game at one instant. `match` is for Python alone, and the properties are for a page.

    Those are worked out only when asked for, as a burst of moves is not painted one by one.
    """

    epoch: int
    """Every transition advances it, and work begun in an older one is dropped."""
    game_id: int
    """Only a new game advances it."""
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
    """The move that a held bot has settled on."""
    thoughts: Thoughts = ()
    """What the bot that is to move has shown. They stay until its move is on the board."""
    error: BaseException | None = None

    @property
    def awaits_click(self) -> bool:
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
        """With dice there is seldom a move to take back, so the button waits for one."""
        if hasattr(self.match.state, "chances"):
            return self.is_settled and self.undo_point is not None
        return has_people(self.match.players)

    @property
    def view(self) -> Any:
        """The view whose scores and turn are on show. During a pause it is the earlier one."""
        return self.viewer.views(self._state, self.match.players)[0]

    @property
    def scene(self) -> Scene:
        if self._pause:
            return self._pause.scene
        return self.viewer.picture(self.match.game, self._state, self.match.players)

    @property
    def status(self) -> str:
        if self._pause and self._pause.status:
            return self._pause.status
        return self.viewer.status(self.match.game, self._state, self.match.players)

    @property
    def announcement(self) -> str:
        if self.announced is None:
            return ""
        return self.announced.words(self.viewer, self.match.game, self.match.players)

    @property
    def _state(self) -> Any:
        return self.ply.before if self.ply and self.delays else self.match.state

    @property
    def _pause(self) -> Pause | None:
        if not (self.ply and self.delays):
            return None
        pauses = self.ply.pauses(self.viewer, self.match.game, self.match.players, self.pace)
        return pauses[-len(self.delays)] if len(pauses) >= len(self.delays) else None
