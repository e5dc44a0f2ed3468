"""What this project's other packages may use of Memory. None of it is promised to users."""

from ._deck_records import DeckWriter, read_decks

__all__ = ["DeckWriter", "read_decks"]
