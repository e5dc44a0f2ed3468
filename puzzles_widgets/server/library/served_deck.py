"""A deck that many tables share."""

import time
from collections.abc import Callable, Collection
from contextlib import suppress
from functools import partial
from random import Random
from typing import Any

from puzzles_widgets.decks.cache import LruCache
from puzzles_widgets.decks.cards.pairs import Pair
from puzzles_widgets.decks.dealing import ready
from puzzles_widgets.decks.deck import Deck
from puzzles_widgets.decks.faces import DeckPair, Media, media_in, with_media
from puzzles_widgets.decks.media.file import File
from puzzles_widgets.decks.problems import DeckError
from puzzles_widgets.engine import giving_way, in_worker

from .disk import Disk
from .files import LibraryFiles, have_same_pairs
from .media import MediaCache
from .packing import PackedDeck, choose_from
from .references import ReadyMedia

PRELOAD_SECONDS = 20
_MOST_PRELOADED = 64
_MOST_RECENT_BYTES = 16_000_000  # for each deck, beside what its games hold


class ServedDeck(Deck):
    """A deck that many tables share. A deal changes nothing in it, and never holds up the loop.

    It has an `id` if it is stored in the library.
    """

    def __init__(self, packed: PackedDeck, media: MediaCache, disk: Disk, id: str = "") -> None:
        self._pairs = tuple(pair for part in giving_way(packed.parts()) for pair in part)
        self._problems = packed.problems
        self.name = packed.name
        self.id = id
        self.packed = packed
        self.uploads: Collection[File] = ()
        """The uploaded files that its faces are in, which are not erased while it holds them."""
        self.keys_dealt: set[str] = set()
        """The keys of the scaled pictures and the sounds that it has dealt."""
        self._media = media
        self._disk = disk
        self._recent: LruCache[ReadyMedia] = LruCache(_MOST_RECENT_BYTES)
        """Holds its latest media, so that they stay in the cache between two games."""
        self._is_preloaded = False

    @property
    def most_pairs(self) -> int:
        return self.packed.most_pairs

    @property
    def files(self) -> LibraryFiles:
        """The folder that its references lead to."""
        return self._disk.files

    def whole_reader(self) -> Callable[[], Deck]:
        """A function for a worker, which gives this deck with its own pictures and sounds."""
        return partial(self.files.whole, self)

    def has_pairs_of(self, other: "ServedDeck") -> bool:
        """Whether another stored deck, of any folder, differs in its name at most."""
        paths = self.files.deck_path(self.id), other.files.deck_path(other.id)
        return in_worker(have_same_pairs, *paths)

    def mark_in_use(self) -> None:
        """Note that the table whose task is running has this deck."""
        self._disk.mark_in_use(self.packed.keys)

    def preload(self, seconds: float = PRELOAD_SECONDS) -> None:
        """Load its media now, so that its first players need not wait, unless it has too many."""
        if self._is_preloaded or self.packed.media_count > _MOST_PRELOADED:
            return
        if self.packed.media_count == 0:
            return
        end = time.monotonic() + seconds
        for face in media_in(self._pairs):
            if time.monotonic() < end:
                with suppress(DeckError):  # A damaged photo spoils only the deals that have it.
                    self._load([face])
        self._is_preloaded = True

    def _dealt(self, count: int, rng: Random) -> tuple[Pair, ...]:
        self.mark_in_use()
        if self.packed.is_quick_to_deal:
            chosen = self._dealer.choose(count, rng)
        else:
            places = in_worker(choose_from, self.packed.pickled, count, rng)
            chosen = [self._pairs[place] for place in places]
        return self._ready(chosen)

    def _ready(self, pairs: list[DeckPair]) -> tuple[Pair, ...]:
        self.mark_in_use()
        loaded = self._load(media_in(pairs))
        return ready(list(with_media(pairs, loaded.get)))

    def _load(self, faces: list[Media]) -> dict[Media, ReadyMedia]:
        loaded = self._media.load(faces)
        self.keys_dealt.update(self._media.keys_of(loaded.values()))
        for face, media in loaded.items():
            self._recent.put(face, media, len(media.data))
        return loaded

    def __reduce__(self) -> tuple[Any, ...]:
        """Another process gets a plain deck, whose faces may be references."""
        return PackedDeck.as_deck, (self.packed,)
