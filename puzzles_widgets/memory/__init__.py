"""Memory: the rules, decks, opponents and exact mathematics."""

from typing import TYPE_CHECKING, Any

from ._cards.pairs import Figure, Picture, Sound, Voiced
from ._exact import duel_value, expected_turns, turn_distribution
from ._game import MemoryGame
from ._rules import MemoryView
from ._summary import Summary, summarise

if TYPE_CHECKING:
    from .decks import BUILT_IN_DECKS, Deck, DeckError

__all__ = [
    "BUILT_IN_DECKS",
    "Deck",
    "DeckError",
    "Figure",
    "MemoryGame",
    "MemoryView",
    "Picture",
    "Sound",
    "Summary",
    "Voiced",
    "duel_value",
    "expected_turns",
    "summarise",
    "turn_distribution",
]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        """The readers load on first use, as every bot's process imports this package."""
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from . import decks

        return getattr(decks, name)
