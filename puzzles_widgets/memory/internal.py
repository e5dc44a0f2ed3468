"""What this project's other packages may use of Memory. None of it is promised to users."""

from . import decks
from ._cards.pairs import Pair, are_among, read_face, written_face
from ._cards.recent import Recent
from ._cards.typesetting import has_maths
from ._deck_names import shown_deck_name
from ._deck_records import DeckWriter, read_decks
from ._game import MISS_SECONDS, dealt_pairs
from ._preferences import is_preference
from ._summary import misses_in
from ._voicing import check_is_heard, checked_read_aloud
from .decks._dealing import Dealer, ready
from .decks._deck import deck_as_read
from .decks._faces import DeckFace, DeckPair
from .decks._media.file import File
from .decks._media.photos import Photo
from .decks._media.sounds import Recording, size_of
from .decks._store import DeckStore, storing_decks_in

__all__ = [
    "MISS_SECONDS",
    "Dealer",
    "DeckFace",
    "DeckPair",
    "DeckStore",
    "DeckWriter",
    "File",
    "Pair",
    "Photo",
    "Recent",
    "Recording",
    "are_among",
    "check_is_heard",
    "checked_read_aloud",
    "dealt_pairs",
    "deck_as_read",
    "decks",
    "has_maths",
    "is_preference",
    "misses_in",
    "read_decks",
    "read_face",
    "ready",
    "shown_deck_name",
    "size_of",
    "storing_decks_in",
    "written_face",
]
