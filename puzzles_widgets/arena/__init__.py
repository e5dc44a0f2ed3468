"""Round robins in which each bot runs in a process of its own."""

from ._protocol import Fault
from ._results import PlayedGame, Standing
from ._tournament import Tournament, tournament

__all__ = ["Fault", "PlayedGame", "Standing", "Tournament", "tournament"]
