"""Round robins in which each bot runs in a process of its own."""

from ._faults import Fault
from ._result import Tournament
from ._standings import PlayedGame, Standing
from ._tournament import tournament

__all__ = ["Fault", "PlayedGame", "Standing", "Tournament", "tournament"]
