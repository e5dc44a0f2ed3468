"""Memory: the rules, decks, opponents and exact mathematics."""

from ._faces import Figure, Picture
from ._game import MemoryGame
from ._view import MemoryView

__all__ = ["Figure", "MemoryGame", "MemoryView", "Picture"]
