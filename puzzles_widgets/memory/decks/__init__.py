"""Decks: from the word lists and photos that people have to the pairs on a board."""

from ._built_in import BUILT_IN_DECKS
from ._deck import Deck
from ._errors import DeckError

__all__ = ["BUILT_IN_DECKS", "Deck", "DeckError"]
