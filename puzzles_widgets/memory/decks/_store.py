"""Where the files and decks that a player brings to the New Game dialog are put."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from ._deck import Deck
from ._media.file import File


class DeckStore:
    """A kernel's store, which leaves all in memory. A server that many share has its own.

    Either method may refuse, by a ValueError that is worded for the player.
    """

    def hold(self, name: str, data: bytes) -> File:
        """An upload, for as long as the result is in use."""
        return File(name, data)

    def accept(self, deck: Deck, files: Collection[File] = ()) -> Deck:
        """The deck to play, for one that was read from these files."""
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
