"""The pictures and sounds that the server has in memory, and the decks that deal them."""

import time
from collections.abc import Collection, Iterable
from contextlib import suppress
from random import Random
from typing import Any
from weakref import WeakKeyDictionary, WeakValueDictionary

from puzzles_widgets.decks.cards.pairs import Pair
from puzzles_widgets.decks.dealing import ready
from puzzles_widgets.decks.deck import Deck
from puzzles_widgets.decks.media.file import File
from puzzles_widgets.decks.problems import DeckError
from puzzles_widgets.decks.recent import Recent
from puzzles_widgets.engine import giving_way, in_worker

from .contents import Contents, choose_from
from .files import DeckFiles
from .jobs import Jobs, Loans, in_thread
from .stand_ins import Card, Media, StandIn, is_a_file, key_of, media_in, with_media

_MOST_BYTES_AT_HAND = 16_000_000  # for each deck, beside what its games hold
_MOST_MADE_READY_AHEAD = 64
SECONDS_TO_MAKE_READY = 20


class Cards:
    """One copy of each picture and sound, for as long as a game or a deck holds it."""

    def __init__(self, files: DeckFiles, jobs: Jobs, loans: Loans) -> None:
        self._files = files
        self._jobs = jobs
        self._loans = loans
        self._cards: WeakValueDictionary[Media, Card] = WeakValueDictionary()
        self._stand_ins: WeakKeyDictionary[Media, StandIn] = WeakKeyDictionary()
        self.unwritten: dict[str, Card] = {}
        """By key, those for which the disk had no room."""

    @property
    def size(self) -> int:
        return sum(len(card.data) for card in self._cards.values())

    def forget(self, keys: Collection[str]) -> None:
        """These files are to be erased, so a face that is wanted again must be stored again."""
        for face, stand_in in list(self._stand_ins.items()):
            if key_of(stand_in) in keys:
                del self._stand_ins[face]
                self._cards.pop(stand_in, None)

    def stand_ins_for(self, cards: Collection[Card]) -> dict[Media, StandIn]:
        return {face: self._stand_ins[card] for face, card in self.of(cards).items()}

    def of(self, faces: Collection[Media]) -> dict[Media, Card]:
        """The card for each face. Raises DeckError if a file cannot be read."""
        found = self._in_memory(faces)
        if missing := [face for face in faces if face not in found]:
            with self._jobs.doing(*missing):
                found |= self._in_memory(missing)  # Another table may have been first.
                self._store([face for face in missing if face not in found])
                found |= self._in_memory(missing)
                found |= self._read([face for face in missing if face not in found])
        return found

    def keys_of(self, cards: Iterable[Card]) -> list[str]:
        return [key_of(self._stand_ins[card]) for card in cards]

    def _in_memory(self, faces: Iterable[Media]) -> dict[Media, Card]:
        cards = {face: self._cards.get(self._stand_ins.get(face, face)) for face in faces}
        found = {face: card for face, card in cards.items() if card}
        self._loans.lend(self.keys_of(found.values()))
        return found

    def _store(self, faces: list[Media]) -> None:
        """Give a stand-in to each face that has none, once it is scaled and written."""
        new = [f for f in faces if not isinstance(f, StandIn) and f not in self._stand_ins]
        if not new:
            return
        elsewhere = in_worker if any(map(is_a_file, new)) else in_thread
        for face, stored in zip(new, elsewhere(self._files.store, new), strict=True):
            key = key_of(stored.stand_in)
            self._stand_ins[face] = stored.stand_in
            self._loans.lend([key])
            self._loans.bytes_on_disk += stored.size
            if stored.unwritten:
                self.unwritten[key] = self._share(stored.stand_in, stored.unwritten)
            elif not is_a_file(face):
                self._share(stored.stand_in, face)

    def _read(self, faces: list[Media]) -> dict[Media, Card]:
        stand_ins: list[Any] = [self._stand_ins.get(face, face) for face in faces]
        cards = in_thread(self._files.cards, stand_ins) if faces else []
        self._loans.lend(map(key_of, stand_ins))
        return dict(zip(faces, map(self._share, stand_ins, cards), strict=True))

    def _share(self, stand_in: StandIn, card: Any) -> Card:
        shared = self._cards.setdefault(stand_in, card)
        self._stand_ins[shared] = stand_in
        return shared


class ServedDeck(Deck):
    """A deck that many tables share. A deal changes nothing in it, and is never slow here."""

    def __init__(self, contents: Contents, cards: Cards, loans: Loans, id: str = "") -> None:
        self._pairs = tuple(pair for part in giving_way(contents.parts()) for pair in part)
        self._problems = contents.problems
        self._notes = ()
        self.name = contents.name
        self.id = id
        self.contents = contents
        self.uploads: Collection[File] = ()
        """The files that its faces are in, while it has no copy of them."""
        self.keys_dealt: set[str] = set()
        self._cards = cards
        self._loans = loans
        self._at_hand: Recent[Card] = Recent(_MOST_BYTES_AT_HAND)
        self._is_ready = False

    @property
    def most_pairs(self) -> int:
        return self.contents.most_pairs

    def lent(self) -> "ServedDeck":
        """The deck, for the table whose turn it is."""
        self._loans.lend(self.contents.keys)
        return self

    def make_ready(self, seconds: float = SECONDS_TO_MAKE_READY) -> None:
        """Do now what its first players would wait for, unless it has too many media."""
        if self._is_ready or not 0 < self.contents.media <= _MOST_MADE_READY_AHEAD:
            return
        end = time.monotonic() + seconds
        for face in media_in(self._pairs):
            if time.monotonic() < end:
                with suppress(DeckError):  # A damaged photo spoils only the deals that have it.
                    self._cards_for([face])
        self._is_ready = True

    def _dealt(self, count: int, rng: Random) -> tuple[Pair, ...]:
        self.lent()
        if self.contents.is_quick_to_deal:
            chosen = self._dealer.choose(count, rng)
        else:
            places = in_worker(choose_from, self.contents.pickled, count, rng)
            chosen = [self._pairs[place] for place in places]
        return ready(list(with_media(chosen, self._cards_for(media_in(chosen)).get)))

    def _cards_for(self, faces: list[Media]) -> dict[Media, Card]:
        cards = self._cards.of(faces)
        self.keys_dealt.update(self._cards.keys_of(cards.values()))
        for face, card in cards.items():
            self._at_hand.put(face, card, len(card.data))
        return cards

    def __reduce__(self) -> tuple[Any, ...]:
        """Another process gets a plain deck, whose faces may be stand-ins."""
        return Contents.as_deck, (self.contents,)
