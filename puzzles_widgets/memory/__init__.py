"""Memory: the rules, decks, opponents and exact mathematics."""

from ._exact import duel_value, expected_turns, turn_distribution
from ._faces import Figure, Picture
from ._game import MemoryGame
from ._summary import Summary, summarise
from ._view import MemoryView
from .decks import BUILT_IN_DECKS, Deck, DeckError

__all__ = [
    "BUILT_IN_DECKS",
    "Deck",
    "DeckError",
    "Figure",
    "MemoryGame",
    "MemoryView",
    "Picture",
    "Summary",
    "duel_value",
    "expected_turns",
    "summarise",
    "turn_distribution",
]
