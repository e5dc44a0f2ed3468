"""Saving and loading the library's decks."""

import secrets
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary, WeakSet, WeakValueDictionary

from puzzles_widgets.decks.deck import Deck
from puzzles_widgets.engine import in_worker

from .disk import Disk
from .media import MediaCache
from .packing import PackedDeck, pack
from .served_deck import ServedDeck


class DeckCache:
    """The decks in a folder, with one shared copy in memory of each that is in use.

    A deck that it returns is marked as in use by the table whose task is running.
    """

    def __init__(self, folder: Path) -> None:
        self.disk = Disk(folder)
        self.media = MediaCache(self.disk)
        self.unwritten: dict[str, ServedDeck] = {}
        """Those for which the disk had no room, by id."""
        self._in_memory: WeakSet[ServedDeck] = WeakSet()
        self._by_id: WeakValueDictionary[str, ServedDeck] = WeakValueDictionary()
        self._saved_copies: WeakKeyDictionary[Deck, ServedDeck] = WeakKeyDictionary()

    def __reduce__(self) -> tuple[Any, ...]:
        """Another process gets an empty cache of the same folder."""
        return DeckCache, (self.disk.files.folder,)

    @property
    def bytes_in_memory(self) -> int:
        return sum(deck.packed.bytes_in_memory for deck in self._in_memory)

    def has(self, id: str) -> bool:
        return id in self._by_id or self.disk.files.deck_path(id).is_file()

    def is_saved(self, deck: Deck) -> bool:
        return deck in self._saved_copies

    def save(self, deck: Deck) -> ServedDeck:
        """The stored copy of a deck. The same deck is stored once."""
        if isinstance(deck, ServedDeck) and deck.id:
            saved = deck
        elif deck in self._saved_copies:
            saved = self._saved_copies[deck]
        else:
            saved = self.save_as(deck, str(deck.name))
            self._saved_copies[deck] = saved
        saved.mark_in_use()
        return saved

    def save_as(self, deck: Deck, name: str, id: str = "") -> ServedDeck:
        """Store a deck under a name. Its id is a digest of its contents, unless one is given."""
        with self.disk.locks.holding(deck):
            try:
                id, size = in_worker(self.disk.files.write_deck, deck, name, id)
                if id not in self._by_id:
                    self.disk.bytes_used += size
                return self._cached(id) or self._read(id)
            except OSError:
                return self._hold_unwritten(deck, name, id or secrets.token_hex(16))

    def copy(self, deck: ServedDeck, name: str, id: str = "") -> ServedDeck:
        """As `save_as`, for a stored deck of any folder. Raises OSError."""
        with self.disk.locks.holding(deck):
            id, size = in_worker(self.disk.files.copy_deck, deck, deck.files, name, id)
            self.disk.bytes_used += size
            return self._cached(id) or self._read(id)

    def load(self, id: str) -> ServedDeck:
        """The deck with an id. Raises ValueError if it is lost."""
        if deck := self._cached(id):
            return deck
        with self.disk.locks.holding(id):
            try:
                return self._cached(id) or self._read(id)  # Another table may have been first.
            except (LookupError, OSError, TypeError, ValueError) as error:
                raise ValueError("The deck can no longer be read.") from error

    def unpack(self, packed: PackedDeck, id: str = "") -> ServedDeck:
        """A packed deck as tables can share it. Without an id it is only in memory."""
        deck = ServedDeck(packed, self.media, self.disk, id)
        deck.mark_in_use()
        self._in_memory.add(deck)
        return self._by_id.setdefault(id, deck) if id else deck

    def forget(self, keys: set[str]) -> None:
        """Forget the decks that have any of these files, which are to be erased."""
        for id, deck in list(self._by_id.items()):
            if not keys.isdisjoint(deck.packed.keys):
                del self._by_id[id]

    def write_unwritten(self) -> None:
        """Try again to write what the disk had no room for. Raises OSError."""
        for id, deck in list(self.unwritten.items()):
            in_worker(self.disk.files.write_deck, deck, deck.name, id)
            del self.unwritten[id]

    def _cached(self, id: str) -> ServedDeck | None:
        deck = self._by_id.get(id)
        if deck:
            deck.mark_in_use()
        return deck

    def _read(self, id: str) -> ServedDeck:
        return self.unpack(in_worker(self.disk.files.read_deck, id), id)

    def _hold_unwritten(self, deck: Deck, name: str, id: str) -> ServedDeck:
        """Keep a deck in memory, with its uploads, until the disk has room for it."""
        if isinstance(deck, ServedDeck):
            packed = deck.packed
            uploads = deck.uploads
        else:
            packed = in_worker(pack, deck)
            uploads = ()
        held = self.unpack(packed._replace(name=name, problems=(), keys=packed.keys | {id}), id)
        held.uploads = uploads
        self.unwritten[id] = held
        return held
