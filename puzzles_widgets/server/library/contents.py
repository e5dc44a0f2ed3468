"""A deck as it travels between the server and its workers, who do all that is slow with it."""

import io
import pickle
from collections.abc import Callable, Iterable, Iterator, Sequence
from random import Random
from typing import NamedTuple

from puzzles_widgets.decks.dealing import Dealer
from puzzles_widgets.decks.deck import Deck, deck_as_read, problems_of
from puzzles_widgets.decks.faces import DeckPair
from puzzles_widgets.decks.maths.typesetting import has_maths
from puzzles_widgets.decks.media.photos import Photo
from puzzles_widgets.decks.media.sounds import size_of
from puzzles_widgets.decks.problems import Problem
from puzzles_widgets.decks.recent import Recent
from puzzles_widgets.decks.store import DeckStore
from puzzles_widgets.engine import Steps, stepwise

from .stand_ins import media_in

_MOST_PAIRS_DEALT_AT_ONCE = 200
_PAIRS_IN_A_PART = 200
_BYTES_OF_A_PAIR = 500  # in memory, beside its text

_DealerAndPlaces = tuple[Dealer, dict[DeckPair, int]]
_dealers: Recent[_DealerAndPlaces] = Recent(most_bytes=60_000_000)  # in each worker


class Contents(NamedTuple):
    name: str
    pickled: bytes
    """The pairs, in parts."""
    problems: Sequence[Problem]
    most_pairs: int
    is_quick_to_deal: bool
    media: int
    """How many photos and sounds it has."""
    keys: frozenset[str]
    """Its files in the library."""
    bytes_in_memory: int
    bytes_on_disk: int
    """About what storing it would take, at most."""

    def parts(self) -> Iterator[Sequence[DeckPair]]:
        return _parts_of(self.pickled)

    def as_deck(self) -> Deck:
        return deck_as_read(_pairs_of(self.pickled), self.name)


def contents_of(deck: Deck, keys: Iterable[str] = ()) -> Contents:
    pairs = deck.pairs
    texts = (face for pair in pairs for face in pair if isinstance(face, str))
    media = media_in(pairs)
    sizes = (face.file.size if isinstance(face, Photo) else size_of(face) for face in media)
    pickled = _pickled(pairs)
    return Contents(
        name=str(deck.name),
        pickled=pickled,
        problems=problems_of(deck),
        most_pairs=deck.most_pairs,
        is_quick_to_deal=len(pairs) <= _MOST_PAIRS_DEALT_AT_ONCE and not any(map(has_maths, texts)),
        media=len(media),
        keys=frozenset(keys),
        bytes_in_memory=_bytes_in_memory(pickled, pairs),
        bytes_on_disk=len(pickled) + sum(sizes),
    )


def contents_read_by(reader: Callable[[], Deck]) -> Contents:
    return contents_of(DeckStore().read(reader, []))


@stepwise  # so that it goes to the players' workers, and waits for nobody's upload
def choose_from(pickled: bytes, count: int, rng: Random) -> Steps[list[int]]:
    """The places in the deck of the pairs for a board."""
    dealer, places = _dealer_for(pickled)
    yield
    return [places[pair] for pair in dealer.choose(count, rng)]


def _dealer_for(pickled: bytes) -> _DealerAndPlaces:
    if not (known := _dealers.get(pickled)):
        pairs = _pairs_of(pickled)
        known = Dealer(pairs), {pair: place for place, pair in enumerate(pairs)}
        _dealers.put(pickled, known, _bytes_in_memory(pickled, pairs))
    return known


def _bytes_in_memory(pickled: bytes, pairs: Sequence[DeckPair]) -> int:
    return 2 * len(pickled) + _BYTES_OF_A_PAIR * len(pairs)


def _pickled(pairs: Sequence[DeckPair]) -> bytes:
    stream = io.BytesIO()
    pickler = pickle.Pickler(stream)  # One for all parts, so that they share what they can.
    for start in range(0, len(pairs), _PAIRS_IN_A_PART):
        pickler.dump(pairs[start : start + _PAIRS_IN_A_PART])
    return stream.getvalue()


def _parts_of(pickled: bytes) -> Iterator[Sequence[DeckPair]]:
    stream = io.BytesIO(pickled)
    unpickler = pickle.Unpickler(stream)
    while stream.tell() < len(pickled):
        yield unpickler.load()


def _pairs_of(pickled: bytes) -> list[DeckPair]:
    return [pair for part in _parts_of(pickled) for pair in part]
