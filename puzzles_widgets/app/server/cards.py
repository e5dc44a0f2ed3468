"""The pictures and sounds that the server has in memory, and the decks that deal them."""

import asyncio
from collections.abc import Collection, Hashable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from random import Random
from typing import Any
from weakref import WeakKeyDictionary, WeakValueDictionary

from ...engine import in_worker
from ...memory import Deck
from ...memory.internal import File, Pair, Recent, ready
from .deck_files import Card, Contents, DeckFiles, Media, choose_from, key_of, media_in, with_media
from .turns import wait_for

_MOST_BYTES_AT_HAND = 16_000_000  # for each deck, beside what games hold
_MOST_MADE_READY_AHEAD = 64


class Jobs:
    """The work that is under way in the folder, so that turns which want the same take turns."""

    def __init__(self) -> None:
        self._running: dict[Hashable, asyncio.Event] = {}
        self.keys_used: set[str] = set()
        """The files that jobs have read or written since a sweep last began."""

    @contextmanager
    def doing(self, job: Hashable) -> Iterator[None]:
        """Wait until nobody else does this job, and nobody is `alone`."""
        while other := self._running.get(job) or self._running.get(self):
            wait_for(other.wait())
        self._running[job] = asyncio.Event()
        try:
            yield
        finally:
            self._running.pop(job).set()

    @contextmanager
    def alone(self) -> Iterator[None]:
        while self._running:
            wait_for(next(iter(self._running.values())).wait())
        with self.doing(self):
            yield


class Cards:
    """One copy of each picture and sound, for as long as a game or a deck holds it."""

    def __init__(self, files: DeckFiles, jobs: Jobs) -> None:
        self._files = files
        self._jobs = jobs
        self._cards: WeakValueDictionary[Card, Card] = WeakValueDictionary()
        self._stand_ins: WeakKeyDictionary[Card, Card] = WeakKeyDictionary()
        self.unwritten: dict[str, Card] = {}
        """By key, those for which the disk had no room."""

    def in_memory(self, stand_in: Media) -> Card | None:
        return self._cards.get(stand_in)  # type: ignore[arg-type]

    def keys_in_memory(self) -> set[str]:
        return {key_of(stand_in) for stand_in in self._cards}

    def stand_ins_for(self, cards: Sequence[Card]) -> dict[Card, Card]:
        known = {card: self._stand_ins[card] for card in cards if card in self._stand_ins}
        stored = self.of([card for card in cards if card not in known])
        return known | {card: self._stand_ins[card] for card in stored.values()}

    def of(self, faces: Sequence[Media]) -> dict[Media, Card]:
        """The card for each face. Raises DeckError if a file cannot be read."""
        found = {face: card for face in faces if (card := self.in_memory(face))}
        if missing := [face for face in faces if face not in found]:
            with self._jobs.doing(object()):
                stored = in_worker(self._files.cards, missing)
                for face, (card, stand_in, is_written) in zip(missing, stored, strict=True):
                    first_copy = face if face == card else card
                    found[face] = self._cards.setdefault(stand_in, first_copy)
                    self._stand_ins[found[face]] = stand_in
                    self._jobs.keys_used.add(key_of(stand_in))
                    if not is_written:
                        self.unwritten[key_of(stand_in)] = found[face]
        return found


class ServedDeck(Deck):
    """A deck that many tables share. It has a worker do whatever is slow in a deal, and once."""

    def __init__(self, contents: Contents, cards: Cards, jobs: Jobs, id: str = "") -> None:
        self._pairs = contents.pairs
        self._problems = ()
        self._notes = ()
        self.name = contents.name
        self.id = id
        self.contents = contents
        self.uploads: Collection[File] = ()
        """The files that its faces are in, if it could not be written."""
        self._cards = cards
        self._jobs = jobs
        self._stand_ins: dict[Media, Media] = {}
        self._at_hand: Recent[Card] = Recent(_MOST_BYTES_AT_HAND)

    @property
    def most_pairs(self) -> int:
        return self.contents.most_pairs

    def keys(self) -> set[str]:
        """The files that it needs."""
        return {*self.contents.keys, *map(key_of, self._stand_ins.values())}  # type: ignore[arg-type]

    def make_ready(self) -> None:
        """Do now what its first players would wait for, unless it has too many media."""
        if len(media := media_in(self._pairs)) <= _MOST_MADE_READY_AHEAD:
            self._cards_for(media)

    def _dealt(self, count: int, rng: Random) -> tuple[Pair, ...]:
        if self.contents.pickled:
            chosen = in_worker(choose_from, self.contents.pickled, count, rng)
        else:
            chosen = self._dealer.choose(count, rng)
        cards = self._cards_for(media_in(chosen))
        return ready([*with_media(chosen, cards.get)])

    def _cards_for(self, faces: Sequence[Media]) -> dict[Media, Card]:
        def sources() -> list[Media]:
            return [self._stand_ins.get(face, face) for face in faces]

        is_all_here = all(map(self._cards.in_memory, sources()))
        with nullcontext() if is_all_here else self._jobs.doing(self):
            wanted = sources()
            found = self._cards.of(wanted)
            cards = {face: found[source] for face, source in zip(faces, wanted, strict=True)}
            for face, card in cards.items():
                self._stand_ins[face] = self._cards.stand_ins_for([card])[card]
                self._at_hand.put(face, card, len(card.data))
        return cards

    def __reduce__(self) -> tuple[Any, ...]:
        """Another process gets a plain deck, whose faces may be stand-ins."""
        state = {"_pairs": self._pairs, "_problems": (), "_notes": (), "name": self.name}
        return object.__new__, (Deck,), state
