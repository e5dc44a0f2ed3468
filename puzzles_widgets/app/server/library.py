"""The server's decks, pictures and sounds: each is stored once, and shared by all who use it.

Methods may wait for a worker, so on the event loop they are called in a turn.
"""

import asyncio
import secrets
from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, cast
from weakref import WeakKeyDictionary, WeakSet, WeakValueDictionary

from ... import Game, Match, MemoryGame
from ...engine import SaveError, in_worker
from ...memory import Deck, DeckError
from ...memory.internal import DeckStore, File, storing_decks_in
from .. import _kept_games
from .cards import Cards, Jobs, ServedDeck
from .deck_files import Contents, DeckFiles, as_stand_in, contents_of, keys_in, media_in, with_media
from .shelf import Shelf, id_for
from .turns import wait_for

MOST_BYTES_ON_DISK = 2_000_000_000
MOST_BYTES_IN_MEMORY = 300_000_000
_LONGEST_QUICK_START = 200_000  # characters


class Library:
    """The decks in a folder. What cannot be written stays in memory, until `sweep` can write it."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.shelf = Shelf(self)
        self._files = DeckFiles(folder)
        self._jobs = Jobs()
        self._sweeps = Jobs()
        self._cards = Cards(self._files, self._jobs)
        self._in_memory: WeakSet[ServedDeck] = WeakSet()
        self._decks: WeakValueDictionary[str, ServedDeck] = WeakValueDictionary()
        self._copies: WeakKeyDictionary[Deck, ServedDeck] = WeakKeyDictionary()
        self._unwritten: dict[str, ServedDeck] = {}
        self._uploads: WeakValueDictionary[int, File] = WeakValueDictionary()
        self._bytes_on_disk = 0

    def __reduce__(self) -> tuple[Any, ...]:
        return Library, (self.folder,)

    # Games

    def start_of(self, match: Match) -> str:
        """A match's start, as text in which pictures and sounds are only stand-ins."""
        match = match.rewind(match.setup)
        if cards := _media_of(match):
            match = _with_faces(match, self._cards.stand_ins_for(cards).__getitem__)
        return match.to_json()

    def match_from(self, start: str, moves: Sequence[Any], rules: type[Game] | Game) -> Match:
        """Raises SaveError if the rules do not take them, or a picture or a sound is lost."""
        if len(start) > _LONGEST_QUICK_START:
            match = in_worker(_kept_games.match_from, start, moves, rules)
        else:
            match = _kept_games.match_from(start, moves, rules)
        if not keys_in(start):
            return match
        try:
            cards = self._cards.of([as_stand_in(face) for face in _media_of(match)])
        except DeckError as error:
            raise SaveError(f"The saved game is damaged: {error}") from error
        return _with_faces(match, lambda face: cards[as_stand_in(face)])

    # Decks

    def serve(self, decks: Mapping[str, Deck]) -> dict[str, Deck]:
        """The command line's decks, ready to be shared. They are not stored."""
        served: dict[str, Deck] = {}
        for name, deck in decks.items():
            served[name] = shared = self._served(in_worker(contents_of, name, deck.pairs))
            shared.make_ready()
        return served

    def keep(self, deck: Deck) -> str:
        """Store a deck whole, and return its id. The same deck is stored once."""
        if isinstance(deck, ServedDeck) and deck.id:
            return deck.id
        if deck not in self._copies:
            self._copies[deck] = self.store(deck)
        return self._copies[deck].id

    def deck(self, id: str) -> ServedDeck:
        """Raises ValueError if it is lost."""
        if deck := self._decks.get(id):
            return deck
        with self._jobs.doing(id):
            try:
                return self._decks.get(id) or self._read(id)
            except (LookupError, OSError, TypeError, ValueError) as error:
                raise ValueError("The deck can no longer be read.") from error

    def taking_uploads(self, *, is_for_teacher: bool = False) -> AbstractContextManager[None]:
        """A context in which New Game dialogs put here what they are given."""
        return storing_decks_in(DeckStore())

    def sweep(self, in_use: Callable[[], Awaitable[Iterable[str]]]) -> None:
        """Erase what is not on the shelf, in memory, or among the keys that `in_use()` gives.

        Those are each game's deck's id, and the `keys_in` its start.
        """
        with self._sweeps.doing("sweep"):
            self._jobs.keys_used = self._keys_in_memory()
            keys = {*wait_for(in_use()), *map(id_for, self.shelf), *self._jobs.keys_used}
            unused, self._bytes_on_disk = in_worker(self._files.unused, keys)
            if unused:
                with self._jobs.alone():
                    spared = self._jobs.keys_used | set(map(id_for, self.shelf))
                    paths = [path for key, path in unused.items() if key not in spared]
                    wait_for(asyncio.to_thread(_erase, paths))
            with suppress(OSError):
                self._write_the_unwritten()

    def has(self, id: str) -> bool:
        return id in self._decks or self._files.path_of_deck(id).is_file()

    def store(self, deck: Deck, id: str = "", name: str = "") -> ServedDeck:
        """The stored copy of a deck, perhaps under an id and a name that are given."""
        name = name or str(deck.name)
        with self._jobs.doing(deck):
            try:
                id, size = in_worker(self._files.write_deck, name, deck.pairs, id)
            except OSError:
                contents = in_worker(contents_of, name, deck.pairs)
                kept = self._served(contents, id or secrets.token_hex(16))
                self._unwritten[kept.id] = kept
            else:
                self._bytes_on_disk += 0 if id in self._decks else size
                self._jobs.keys_used.add(id)
                kept = self._decks.get(id) or self._read(id)
        return kept

    def _read(self, id: str) -> ServedDeck:
        contents = in_worker(self._files.read_deck, id)
        return self._decks.get(id) or self._served(contents, id)

    def _served(self, contents: Contents, id: str = "") -> ServedDeck:
        deck = ServedDeck(contents, self._cards, self._jobs, id)
        self._jobs.keys_used |= contents.keys
        self._in_memory.add(deck)
        if id:
            self._decks[id] = deck
        return deck

    def _keys_in_memory(self) -> set[str]:
        uploads = (file.source for file in self._uploads.values())
        keys = {path.name for path in uploads if isinstance(path, Path)}
        return keys.union(self._cards.keys_in_memory(), *(d.keys() for d in self._in_memory))

    def _write_the_unwritten(self) -> None:
        with self._jobs.doing("write again"):
            for key, card in list(self._cards.unwritten.items()):
                in_worker(self._files.put, card.data)
                del self._cards.unwritten[key]
            for id, deck in list(self._unwritten.items()):
                in_worker(self._files.write_deck, deck.name, deck.pairs, id)
                del self._unwritten[id]


def _erase(paths: Iterable[Path]) -> None:
    for path in paths:
        with suppress(OSError):
            path.unlink()


def _media_of(match: Match) -> list[Any]:
    return media_in(match.game.faces) if isinstance(match.game, MemoryGame) else []


def _with_faces(match: Match, change: Callable[[Any], Any]) -> Match:
    game = cast(MemoryGame, match.game)
    game = replace(game, faces=with_media(game.faces, change))
    return match._with(game=game, _checkpoints=()).rewind(len(match.moves))
