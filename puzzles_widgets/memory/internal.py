"""What this project's other packages may use of Memory. None of it is promised to users."""

from ._cards.pairs import are_among
from ._deck_names import shown_deck_name
from ._deck_records import DeckWriter, read_decks
from ._summary import misses_in
from ._voicing import check_is_heard, checked_read_aloud
from .decks import Problem, Setting, columns_in, counted, name_or_number, problems_of, quoted

__all__ = [
    "DeckWriter",
    "Problem",
    "Setting",
    "are_among",
    "check_is_heard",
    "checked_read_aloud",
    "columns_in",
    "counted",
    "misses_in",
    "name_or_number",
    "problems_of",
    "quoted",
    "read_decks",
    "shown_deck_name",
]
