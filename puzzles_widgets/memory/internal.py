"""What this project's other packages may use of Memory. None of it is promised to users."""

from ._deck_names import shown_deck_name
from ._deck_records import DeckWriter, read_decks
from ._voicing import check_is_heard, checked_read_aloud

__all__ = ["DeckWriter", "check_is_heard", "checked_read_aloud", "read_decks", "shown_deck_name"]
