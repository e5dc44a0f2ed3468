"""The ways in which a bot forfeits a game."""

from dataclasses import dataclass, field
from typing import Literal

from ._printable import printable

Kind = Literal["import", "error", "illegal move", "time", "exit", "memory"]


@dataclass(frozen=True)
class Fault:
    """Why a bot lost a game without playing it out."""

    bot: str
    kind: Kind
    reason: str
    """A sentence or two that name the bot."""
    traceback: str = ""
    """From the bot's own code onwards, if it raised an exception."""
    _place: str = field(default="", repr=False)
    """The file, number and text of the bot's own line that raised it."""
    _overloaded: bool = field(default=False, repr=False)
    """Whether it ran out of time on a machine that had too much to do."""

    def __post_init__(self) -> None:
        for words in ("reason", "traceback", "_place"):
            vars(self)[words] = printable(vars(self)[words])


class Forfeit(Exception):
    """Carries a fault from a bot's process to the referee."""

    def __init__(self, fault: Fault) -> None:
        super().__init__(fault)
        self.fault = fault
