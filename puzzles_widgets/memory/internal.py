"""What this project's other packages may use of Memory. None of it is promised to users."""

from . import decks
from ._cards.pairs import are_among
from ._deck_names import shown_deck_name
from ._deck_records import DeckWriter, read_decks
from ._summary import misses_in
from ._voicing import check_is_heard, checked_read_aloud

__all__ = [
    "DeckWriter",
    "are_among",
    "check_is_heard",
    "checked_read_aloud",
    "decks",
    "misses_in",
    "read_decks",
    "shown_deck_name",
]
