"""Where the files and lists that a player brings to the New Game dialog are put, and read."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from .deck import Deck
from .media.file import File


class DeckStore:
    """Holds a player's uploads and reads decks from them, in memory and at once.

    The class server has a subclass, whose `reserve`, `read` and `accept` may raise ServerFull.
    """

    def hold(self, name: str, data: bytes) -> File:
        """A file for an upload. The data is held for as long as that file is."""
        return File(name, data)

    def reserve(self, size: int) -> object:
        """Take so many bytes of memory for a draft, for as long as the result is held."""
        return None

    def read(self, reader: Callable[[], Deck], files: list[File]) -> Deck:
        """The deck that a reader makes of these uploads, or of text."""
        return reader()

    def accept(self, deck: Deck) -> Deck:
        """The deck to play, for one that `read` gave."""
        return deck


_store: ContextVar[DeckStore | None] = ContextVar("deck_store", default=None)


def deck_store() -> DeckStore:
    """The store that `storing_decks_in` has set, or else a plain one."""
    return _store.get() or DeckStore()


@contextmanager
def storing_decks_in(store: DeckStore) -> Iterator[None]:
    token = _store.set(store)
    try:
        yield
    finally:
        _store.reset(token)
