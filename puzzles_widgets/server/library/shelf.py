"""The decks that a teacher has uploaded or made from missed pairs, by name."""

import hashlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from itertools import count
from typing import Any, Protocol

from puzzles_widgets.decks.deck import Deck
from puzzles_widgets.language.writing import folded

from .cards import ServedDeck
from .jobs import Jobs

_LONGEST_NAME = 60


class Decks(Protocol):
    """What a shelf needs of its library."""

    def has(self, id: str) -> bool: ...
    def deck(self, id: str) -> ServedDeck: ...
    def store(self, deck: Deck, name: str, id: str) -> ServedDeck: ...


def id_for(name: str) -> str:
    return hashlib.sha256(name.encode()).hexdigest()[:16]


class Shelf(Mapping[str, ServedDeck]):
    """Decks by name, the latest first. Each is read when first wanted, which waits for a worker."""

    def __init__(self, library: Decks, names: Iterable[str] = ()) -> None:
        self._library = library
        self._decks: dict[str, ServedDeck | None] = dict.fromkeys(names)
        self._jobs = Jobs()

    def __getitem__(self, name: str) -> ServedDeck:
        if deck := self._decks[name]:
            return deck.lent()
        try:
            deck = self._library.deck(id_for(name))
        except ValueError as error:
            raise ValueError(f"The deck {name} can no longer be read.") from error
        if name in self:
            self._decks[name] = deck
        return deck

    def __contains__(self, name: object) -> bool:
        return name in self._decks

    def __iter__(self) -> Iterator[str]:
        return iter(list(self._decks))

    def __len__(self) -> int:
        return len(self._decks)

    def __reduce__(self) -> tuple[Any, ...]:
        return Shelf, (self._library, list(self))

    def in_memory(self) -> list[ServedDeck]:
        return [deck for deck in self._decks.values() if deck]

    def stock(self, names: Iterable[str]) -> None:
        """Hold those of these decks that the library has, and no others."""
        stored = (name for name in dict.fromkeys(names) if self._library.has(id_for(name)))
        self._decks = {name: self._decks.get(name) for name in stored}

    def load(self, name: str) -> None:
        """Make the deck that a link names quick to look up and to deal, if it is one of these."""
        for known in self:
            if folded(known) == folded(name):
                with suppress(ValueError):  # Looking it up says why.
                    self[known].make_ready()

    def add(self, deck: Deck, taken: Iterable[str]) -> str:
        """Store a deck, and return its name, which is a new one."""
        stem = " ".join(str(deck.name)[:_LONGEST_NAME].split()) or "?"
        names = (f"{stem} {number}" if number > 1 else stem for number in count(1))
        with self._jobs.doing("adding"):
            used = {*map(folded, [*taken, *self])}
            free = (name for name in names if folded(name) not in used)
            name = next(name for name in free if not self._library.has(id_for(name)))
            stored = self._library.store(deck, name, id_for(name))
            stored.make_ready()
            self._decks = {name: stored} | self._decks
        return name
