"""Tournaments in which each bot runs in a process of its own."""

from ._protocol import Fault
from ._results import PlayedGame
from ._standings import Standing
from ._tournament import Tournament, tournament

__all__ = ["Fault", "PlayedGame", "Standing", "Tournament", "tournament"]
