"""The decks of a class's lessons, by name: copies from the shelf, and those of missed pairs."""

import hashlib
import re
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from itertools import chain, count
from typing import Any

from puzzles_widgets.decks.deck import Deck
from puzzles_widgets.decks.names import with_version, without_version
from puzzles_widgets.language import gettext, languages, speaking
from puzzles_widgets.language.writing import folded

from .decks import DeckCache
from .locks import Locks
from .served_deck import ServedDeck

LONGEST_NAME = 60


def id_for(name: str) -> str:
    """The id under which a teacher's deck is stored."""
    return hashlib.sha256(name.encode()).hexdigest()[:16]


def own_name(name: str, device: str) -> str:
    """The name of a pupil's own deck, which they play in place of a lesson's.

    It is shown as a version of that is, and no real version begins with a 0.
    """
    return f"{name}~0{zlib.crc32(device.encode())}"


def lessons_name(name: str) -> str:
    """The name of the deck that a pupil's own stands for. Any other stands for itself.

    >>> lessons_name(own_name("Missed pairs", "ann")), lessons_name("Tiere~2")
    ('Missed pairs', 'Tiere~2')
    """
    return re.sub(r"~0[0-9]+$", "", name)


class TeacherDecks(Mapping[str, ServedDeck]):
    """Decks by name, the latest first. Each is read when first wanted, which waits for a worker."""

    def __init__(self, cache: DeckCache, names: Iterable[str] = ()) -> None:
        self._cache = cache
        self._decks: dict[str, ServedDeck | None] = dict.fromkeys(names)
        """None is a deck that has not been read yet."""
        self._locks = Locks()

    def __getitem__(self, name: str) -> ServedDeck:
        if deck := self._decks[name]:
            deck.mark_in_use()
            return deck
        try:
            deck = self._cache.load(id_for(name))
        except ValueError as error:
            raise ValueError(f"The deck {name} can no longer be read.") from error
        if name in self:  # Its lesson may have been deleted meanwhile.
            self._decks[name] = deck
        return deck

    def __contains__(self, name: object) -> bool:
        return name in self._decks

    def __iter__(self) -> Iterator[str]:
        return iter(list(self._decks))

    def __len__(self) -> int:
        return len(self._decks)

    def __reduce__(self) -> tuple[Any, ...]:
        """Another process gets only the names, and reads the decks that it wants."""
        return TeacherDecks, (self._cache, list(self))

    def in_memory(self) -> list[ServedDeck]:
        return [deck for deck in self._decks.values() if deck]

    def set_names(self, names: Iterable[str]) -> None:
        """From now on, have only the decks of these names, as far as they are stored."""
        stored = (name for name in dict.fromkeys(names) if self._cache.has(id_for(name)))
        self._decks = {name: self._decks.get(name) for name in stored}

    def preload(self, name: str) -> None:
        """Make the deck that a link names quick to look up and to deal, if it is one of these."""
        for known in self:
            if folded(known) == folded(name):
                with suppress(ValueError):  # Looking it up says why.
                    self[known].preload()

    def add(self, deck: Deck, taken: Iterable[str]) -> str:
        """Store a deck under a new name, which is none of those `taken`, and return that."""
        with self._locks.holding("adding"):
            name = self._free_name(str(deck.name), taken)
            stored = self._cache.save_as(deck, name, id_for(name))
            stored.preload()
            self._decks = {name: stored} | self._decks
        return name

    def add_own(self, deck: Deck, name: str, device: str) -> str:
        """Store a pupil's own deck, to stand for the one of that name, and return its name."""
        name = own_name(name, device)
        stored = self._cache.save_as(deck, name, id_for(name))
        self._decks = self._decks | {name: stored}
        return name

    def add_version(self, deck: ServedDeck, name: str, taken: Iterable[str]) -> str:
        """The name of a stored deck's copy here, which is made if need be. Raises OSError.

        A copy never changes. So a deck that has been edited gets its name with the next version.
        """
        with self._locks.holding("adding"):
            for copy in self._readable(known for known in self if without_version(known) == name):
                if copy.has_pairs_of(deck):
                    return str(copy.name)
            versions = (with_version(name, version) for version in count(1))
            name = self._first_free(versions, taken)
            stored = self._cache.copy(deck, name, id_for(name))
            stored.preload()
            self._decks = {name: stored} | self._decks
        return name

    def brought(self) -> Iterator[ServedDeck]:
        """The latest version of each deck that was not made of missed pairs."""
        missed = tuple(_missed_pairs_in(language) for language in languages())
        latest = {without_version(name): name for name in reversed(list(self))}
        return self._readable(name for name in latest.values() if not name.startswith(missed))

    def _readable(self, names: Iterable[str]) -> Iterator[ServedDeck]:
        for name in names:
            with suppress(KeyError, ValueError):  # It has gone meanwhile, or its file is lost.
                yield self[name]

    def _free_name(self, wanted: str, taken: Iterable[str]) -> str:
        """The wanted name, with a number after it if need be."""
        stem = " ".join(wanted[:LONGEST_NAME].split()) or "?"
        numbered = (f"{stem} {number}" for number in count(2))
        return self._first_free(chain([stem], numbered), taken)

    def _first_free(self, names: Iterable[str], taken: Iterable[str]) -> str:
        used = {folded(name) for name in [*taken, *self]}
        unused = (name for name in names if folded(name) not in used)
        return next(name for name in unused if not self._cache.has(id_for(name)))


def _missed_pairs_in(language: str) -> str:
    with speaking(language):
        return gettext("Missed pairs")
