"""The files and lists that players bring to a New Game dialog, and the limits on them."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import cast
from weakref import WeakSet, WeakValueDictionary

from puzzles_widgets.decks.deck import Deck
from puzzles_widgets.decks.media.file import File
from puzzles_widgets.decks.store import DeckStore
from puzzles_widgets.engine import in_worker
from puzzles_widgets.files.uploads import ServerFull

from .decks import DeckCache
from .locks import in_thread
from .packing import read_and_pack
from .served_deck import ServedDeck

# Past either of these, pupils' files and lists are refused.
MOST_BYTES_ON_DISK = 2_000_000_000
MOST_BYTES_IN_MEMORY = 800_000_000


@dataclass(eq=False)
class _Reservation:
    """The memory that a dialog's draft takes."""

    size: int


class Uploads:
    """The uploaded files that a dialog or a deck still holds."""

    def __init__(self, decks: DeckCache) -> None:
        self._decks = decks
        self._files: WeakValueDictionary[int, File] = WeakValueDictionary()
        self.reservations: WeakSet[_Reservation] = WeakSet()

    def add(self, name: str, data: bytes) -> File:
        """Write an upload to the disk, or else keep it in memory."""
        disk = self._decks.disk
        with disk.locks.holding(object()):  # It excludes only an erasure.
            try:
                file = File(name, in_thread(disk.files.write_bytes, data))
                disk.bytes_used += len(data)
            except OSError:
                file = File(name, data)
        self._files[id(file)] = file
        return file

    def keys(self) -> set[str]:
        sources = (file.source for file in self._files.values())
        return {source.name for source in sources if isinstance(source, Path)}

    def free_bytes(self) -> float:
        """How many more bytes pupils may bring."""
        sources = (file.source for file in self._files.values())
        unwritten = sum(len(source) for source in sources if isinstance(source, bytes))
        in_memory = unwritten + self._decks.bytes_in_memory + self._decks.media.bytes_in_memory
        in_memory += sum(reservation.size for reservation in self.reservations)
        on_disk = self._decks.disk.bytes_used
        return min(MOST_BYTES_IN_MEMORY - in_memory, MOST_BYTES_ON_DISK - on_disk)


class UploadStore(DeckStore):
    """The library as a New Game dialog uses it. More than `free_bytes()` raises ServerFull."""

    def __init__(self, uploads: Uploads, decks: DeckCache, free_bytes: Callable[[], float]) -> None:
        self._uploads = uploads
        self._decks = decks
        self._free_bytes = free_bytes

    def hold(self, name: str, data: bytes) -> File:
        return self._uploads.add(name, data)

    def reserve(self, size: int) -> object:
        self._require(size)
        reservation = _Reservation(size)
        self._uploads.reservations.add(reservation)
        return reservation

    def read(self, reader: Callable[[], Deck], files: list[File]) -> Deck:
        packed = in_worker(read_and_pack, reader)
        self._require(packed.bytes_in_memory)
        deck = self._decks.unpack(packed)
        deck.uploads = files
        return deck

    def accept(self, deck: Deck) -> Deck:
        if self._decks.is_saved(deck):
            return self._decks.save(deck)
        size = cast(ServedDeck, deck).packed.bytes_on_disk
        self._require(size)
        disk = self._decks.disk
        disk.bytes_used += size  # It is reserved, or the next pupil would be given the same space.
        try:
            return self._decks.save(deck)
        finally:
            disk.bytes_used -= size

    def _require(self, size: int) -> None:
        if size > self._free_bytes():
            raise ServerFull
