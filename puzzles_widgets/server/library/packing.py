"""A deck as it is sent between the server and its workers, which do all that is slow with it."""

import io
import pickle
from collections.abc import Callable, Iterable, Iterator, Sequence
from random import Random
from typing import NamedTuple

from puzzles_widgets.decks.cache import LruCache
from puzzles_widgets.decks.cards.pairs import texts_in
from puzzles_widgets.decks.dealing import Dealer
from puzzles_widgets.decks.deck import Deck, deck_as_read, problems_of
from puzzles_widgets.decks.faces import DeckPair, media_in
from puzzles_widgets.decks.maths.typesetting import has_maths
from puzzles_widgets.decks.media.photos import Photo
from puzzles_widgets.decks.media.sounds import size_of
from puzzles_widgets.decks.problems import Problem
from puzzles_widgets.engine import Steps, stepwise

_MOST_PAIRS_DEALT_AT_ONCE = 200
_PAIRS_IN_A_PART = 200
_BYTES_OF_A_PAIR = 500  # in memory, beside its text

_DealerAndPlaces = tuple[Dealer, dict[DeckPair, int]]
_dealers: LruCache[_DealerAndPlaces] = LruCache(most_bytes=60_000_000)  # in each worker


class PackedDeck(NamedTuple):
    """A deck's pairs, pickled, with the facts about it that would be slow to work out."""

    name: str
    pickled: bytes
    """The pairs, in parts, so that the event loop can do other work between two."""
    problems: Sequence[Problem]
    most_pairs: int
    is_quick_to_deal: bool
    media_count: int
    """How many photos and sounds it has."""
    keys: frozenset[str]
    """The keys of its files in the library."""
    bytes_in_memory: int
    bytes_on_disk: int
    """About what storing it would take, at most."""

    def parts(self) -> Iterator[Sequence[DeckPair]]:
        return _parts_of(self.pickled)

    def as_deck(self) -> Deck:
        return deck_as_read(_pairs_of(self.pickled), self.name)


def pack(deck: Deck, keys: Iterable[str] = ()) -> PackedDeck:
    pairs = deck.pairs
    media = media_in(pairs)
    sizes = (face.file.size if isinstance(face, Photo) else size_of(face) for face in media)
    pickled = _pickled(pairs)
    return PackedDeck(
        name=str(deck.name),
        pickled=pickled,
        problems=problems_of(deck),
        most_pairs=deck.most_pairs,
        is_quick_to_deal=_is_quick_to_deal(pairs),
        media_count=len(media),
        keys=frozenset(keys),
        bytes_in_memory=_bytes_in_memory(pickled, pairs),
        bytes_on_disk=len(pickled) + sum(sizes),
    )


def read_and_pack(reader: Callable[[], Deck]) -> PackedDeck:
    return pack(reader())


@stepwise  # so that it goes to the bots' workers, and waits for nobody's upload
def choose_from(pickled: bytes, count: int, rng: Random) -> Steps[list[int]]:
    """The places in the deck of the pairs for a board."""
    dealer, places = _dealer_for(pickled)
    yield
    return [places[pair] for pair in dealer.choose(count, rng)]


def _is_quick_to_deal(pairs: Sequence[DeckPair]) -> bool:
    if len(pairs) > _MOST_PAIRS_DEALT_AT_ONCE:
        return False
    return not any(has_maths(text) for text in texts_in(pairs))


def _dealer_for(pickled: bytes) -> _DealerAndPlaces:
    """A deck's dealer, and each pair's place in the deck. They are cached."""
    known = _dealers.get(pickled)
    if known is None:
        pairs = _pairs_of(pickled)
        places = {pair: place for place, pair in enumerate(pairs)}
        known = Dealer(pairs), places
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
