"""A snapshot of live play: all that is needed to show it."""

import enum
from dataclasses import dataclass

from ._game import Pause, Step
from ._match import Match
from ._players import Player


class Phase(enum.Enum):
    WAITING = "waiting for a person"
    THINKING = "a bot is thinking"
    PAUSING = "showing a move"
    HELD = "the bots are held"
    OVER = "over"
    FAILED = "stopped by an error"
    CLOSED = "closed"


@dataclass(frozen=True)
class Moment:
    epoch: int
    """Every transition advances it, and work begun in an older one is dropped."""
    game_id: int
    """Only a new game advances it."""
    phase: Phase
    match: Match
    players: tuple[Player, ...]
    step: Step | None = None
    """The move that led here, until it has been shown."""
    pauses: tuple[Pause, ...] = ()
    """The one on show, then those to come."""
    chosen: Match | None = None
    """The match after the move that a held bot has settled on."""
    error: BaseException | None = None

    @property
    def awaits_click(self) -> bool:
        return self.phase is Phase.PAUSING and self.pauses[0].seconds is None

    @property
    def is_settled(self) -> bool:
        """Whether nothing more will happen until a person acts."""
        return self.awaits_click or self.phase not in (Phase.THINKING, Phase.PAUSING)

    @property
    def undo_point(self) -> int | None:
        """How many moves stood before a person's last one."""
        movers = self.match.movers
        recent_first = reversed(range(self.match.setup, len(movers)))
        return next((n for n in recent_first if self.players[movers[n]].is_person), None)
