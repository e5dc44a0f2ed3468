"""Where the files and lists that a player brings to the New Game dialog are put, and read."""

import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from .deck import Deck
from .media.file import File


class DeckStore:
    """A kernel's store, which does all at once and in memory. A server has its own.

    There, `read` and `accept` may raise NoRoom.
    """

    def hold(self, name: str, data: bytes) -> File:
        """An upload, which is kept for as long as the result is."""
        return File(name, data)

    def read(self, reader: Callable[[], Deck], files: list[File]) -> Deck:
        """The deck that a reader makes of these uploads, or of text."""
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # the preview shows them
            return reader()

    def accept(self, deck: Deck) -> Deck:
        """The deck to play, for one that `read` gave."""
        return deck


_store: ContextVar[DeckStore | None] = ContextVar("deck_store", default=None)


def deck_store() -> DeckStore:
    return _store.get() or DeckStore()


@contextmanager
def storing_decks_in(store: DeckStore) -> Iterator[None]:
    token = _store.set(store)
    try:
        yield
    finally:
        _store.reset(token)
