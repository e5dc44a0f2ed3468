"""The library: it keeps the decks and the media of games, takes uploads, and erases them again.

Methods may wait for a worker, so on the event loop they are called in a turn.
"""

import secrets
import time
from collections.abc import Awaitable, Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, cast
from weakref import WeakKeyDictionary, WeakSet, WeakValueDictionary

from puzzles_widgets.decks.deck import Deck
from puzzles_widgets.decks.media.file import File
from puzzles_widgets.decks.problems import DeckError
from puzzles_widgets.decks.store import DeckStore, storing_decks_in
from puzzles_widgets.engine import Game, Match, SaveError, in_worker
from puzzles_widgets.files.uploads import NoRoom, limiting_uploads, unlimited
from puzzles_widgets.hosting import stored_games
from puzzles_widgets.memory.game import dealt_pairs
from puzzles_widgets.server.work.turns import wait_for

from .cards import SECONDS_TO_MAKE_READY, Cards, ServedDeck
from .contents import Contents, contents_of, contents_read_by
from .files import DeckFiles, erase
from .jobs import Jobs, Loans, in_thread
from .shelf import Shelf, id_for
from .stand_ins import key_of, keys_in, media_in, stand_in_for, with_media

# Past either of these, pupils' files and lists are refused.
MOST_BYTES_ON_DISK = 2_000_000_000
MOST_BYTES_IN_MEMORY = 800_000_000
_LONGEST_QUICK_START = 20_000  # characters. It may hold a position, or schema 1's media.
_MOST_QUICK_MOVES = 500


class Library:
    """The decks in a folder. What cannot be written stays in memory, until `sweep` can write it."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.shelf = Shelf(self)
        self._files = DeckFiles(folder)
        self._jobs = Jobs()
        self._sweeps = Jobs()
        self._loans = Loans()
        self._cards = Cards(self._files, self._jobs, self._loans)
        self._of_command_line: list[ServedDeck] = []
        self._in_memory: WeakSet[ServedDeck] = WeakSet()
        self._decks: WeakValueDictionary[str, ServedDeck] = WeakValueDictionary()
        self._copies: WeakKeyDictionary[Deck, ServedDeck] = WeakKeyDictionary()
        self._unwritten: dict[str, ServedDeck] = {}
        self._uploads: WeakValueDictionary[int, File] = WeakValueDictionary()

    def __reduce__(self) -> tuple[Any, ...]:
        return Library, (self.folder,)

    # Games

    def start_of(self, match: Match) -> str:
        """A match's start, as text in which pictures and sounds are only stand-ins."""
        if cards := _media_of(match):
            match = _with_media(match.rewind(match.setup), self._cards.stand_ins_for(cards).get)
        return stored_games.start_of(match)

    def match_from(self, start: str, moves: Sequence[Any], rules: type[Game] | Game) -> Match:
        """Raises SaveError if the rules do not take them, or a picture or a sound is lost."""
        match = replayed(start, moves, rules)
        if not keys_in(start) or not (faces := _media_of(match)):
            return match
        stand_ins = {face: stand_in_for(face, key_of(face)) for face in faces}
        try:
            cards = self._cards.of(stand_ins.values())
        except DeckError as error:
            raise SaveError(f"The saved game is damaged: {error}") from error
        return _with_media(match, lambda face: cards[stand_ins[face]])

    # Decks

    def serve(self, decks: Mapping[str, Deck]) -> dict[str, Deck]:
        """The command line's decks, ready to be shared. Only what is dealt of them is stored."""
        served: dict[str, Deck] = {}
        end = time.monotonic() + SECONDS_TO_MAKE_READY
        for name, deck in decks.items():
            shared = self._served(contents_of(deck))
            shared.make_ready(end - time.monotonic())
            self._of_command_line.append(shared)
            served[name] = shared
        return served

    def keep(self, deck: Deck) -> str:
        """Store a deck whole, and return its id. The same deck is stored once."""
        if isinstance(deck, ServedDeck) and deck.id:
            return deck.lent().id
        if deck not in self._copies:
            self._copies[deck] = self.store(deck, name=str(deck.name))
        return self._copies[deck].lent().id

    def deck(self, id: str) -> ServedDeck:
        """Raises ValueError if it is lost."""
        if deck := self._decks.get(id):
            return deck.lent()
        with self._jobs.doing(id):
            try:
                return self._read(id)
            except (LookupError, OSError, TypeError, ValueError) as error:
                raise ValueError("The deck can no longer be read.") from error

    def has(self, id: str) -> bool:
        return id in self._decks or self._files.path_of_deck(id).is_file()

    def store(self, deck: Deck, name: str, id: str = "") -> ServedDeck:
        """The stored copy of a deck. Its id comes of its contents, unless one is given."""
        with self._jobs.doing(deck):
            try:
                id, size = in_worker(self._files.write_deck, deck, name, id)
                self._loans.bytes_on_disk += 0 if id in self._decks else size
                return self._read(id)
            except OSError:
                return self._hold_unwritten(deck, name, id or secrets.token_hex(16))

    def _read(self, id: str) -> ServedDeck:
        if deck := self._decks.get(id):
            return deck.lent()
        return self._served(in_worker(self._files.read_deck, id), id)

    def _hold_unwritten(self, deck: Deck, name: str, id: str) -> ServedDeck:
        is_served = isinstance(deck, ServedDeck)
        contents = cast(ServedDeck, deck).contents if is_served else in_worker(contents_of, deck)
        keys = contents.keys | {id}
        held = self._served(contents._replace(name=name, problems=(), keys=keys), id)
        held.uploads = getattr(deck, "uploads", ())
        self._unwritten[id] = held
        return held

    def _served(self, contents: Contents, id: str = "") -> ServedDeck:
        deck = ServedDeck(contents, self._cards, self._loans, id).lent()
        self._in_memory.add(deck)
        return self._decks.setdefault(id, deck) if id else deck

    # Uploads

    @contextmanager
    def taking_uploads(self, *, is_for_teacher: bool = False) -> Iterator[None]:
        """A context in which widgets bring here what they are given, if there is room for it."""
        room = unlimited if is_for_teacher else self._room
        with limiting_uploads(room), storing_decks_in(_Intake(self, room)):
            yield

    def _room(self) -> float:
        """How many more bytes pupils may bring."""
        decks = sum(deck.contents.bytes_in_memory for deck in self._in_memory)
        sources = (file.source for file in self._uploads.values())
        uploads = sum(len(source) for source in sources if isinstance(source, bytes))
        in_memory = decks + uploads + self._cards.size
        return min(MOST_BYTES_IN_MEMORY - in_memory, MOST_BYTES_ON_DISK - self._loans.bytes_on_disk)

    # Erasing

    def sweep(self, in_use: Callable[[], Awaitable[Iterable[str]]]) -> None:
        """Erase what is not served, at an open table, or among the keys that `in_use()` gives.

        Those are the id of each game's deck, and the `keys_in` its start.
        """
        with self._sweeps.doing("sweep"):
            self._loans.forget_closed_tables()
            counted = self._loans.bytes_on_disk
            keys = {*wait_for(in_use()), *self._keys_held()}
            unused, size = in_worker(self._files.unused, keys)
            if unused:
                with self._jobs.alone():
                    erased = unused.keys() - self._keys_held()
                    self._forget(erased)
                    in_thread(erase, [unused[key] for key in erased])
            self._loans.bytes_on_disk += size - counted
            with suppress(OSError):
                self._write_the_unwritten()

    def _keys_held(self) -> set[str]:
        keys = {*self._loans.keys(), *map(id_for, self.shelf), *self._cards.unwritten}
        for deck in [*self._of_command_line, *self.shelf.in_memory(), *self._unwritten.values()]:
            keys |= deck.contents.keys | deck.keys_dealt
        sources = (file.source for file in self._uploads.values())
        return keys | {source.name for source in sources if isinstance(source, Path)}

    def _forget(self, keys: set[str]) -> None:
        self._cards.forget(keys)
        for id, deck in list(self._decks.items()):
            if not keys.isdisjoint(deck.contents.keys):
                del self._decks[id]

    def _write_the_unwritten(self) -> None:
        for key, card in list(self._cards.unwritten.items()):
            in_thread(self._files.put, card.data)
            del self._cards.unwritten[key]
        for id, deck in list(self._unwritten.items()):
            in_worker(self._files.write_deck, deck, deck.name, id)
            del self._unwritten[id]


class _Intake(DeckStore):
    """The library as a New Game dialog uses it."""

    def __init__(self, library: Library, room: Callable[[], float]) -> None:
        self._library = library
        self._room = room

    def hold(self, name: str, data: bytes) -> File:
        library = self._library
        with library._jobs.doing(object()):
            try:
                path = in_thread(library._files.put, data)
                library._loans.bytes_on_disk += len(data)
                file = File(name, path)
            except OSError:
                file = File(name, data)
        library._uploads[id(file)] = file
        return file

    def read(self, reader: Callable[[], Deck], files: list[File]) -> Deck:
        contents = in_worker(contents_read_by, reader)
        self._require(contents.bytes_in_memory)
        deck = self._library._served(contents)
        deck.uploads = files
        return deck

    def accept(self, deck: Deck) -> Deck:
        library = self._library
        if deck not in library._copies:
            size = cast(ServedDeck, deck).contents.bytes_on_disk
            self._require(size)
            library._loans.bytes_on_disk += size  # or the next pupil would be given the same room
            try:
                library.keep(deck)
            finally:
                library._loans.bytes_on_disk -= size
        return library._copies[deck]

    def _require(self, size: int) -> None:
        if size > self._room():
            raise NoRoom


def replayed(start: str, moves: Sequence[Any], rules: type[Game] | Game) -> Match:
    """A kept game's match, with stand-ins for its media. A worker replays a long one."""
    if len(start) > _LONGEST_QUICK_START or len(moves) > _MOST_QUICK_MOVES:
        return in_worker(stored_games.match_from, start, moves, rules)
    return stored_games.match_from(start, moves, rules)


def _media_of(match: Match) -> list[Any]:
    return media_in(dealt_pairs(match.game))


def _with_media(match: Match, change: Callable[[Any], Any]) -> Match:
    """The same match, with each picture and sound changed."""
    game: Any = match.game
    game = replace(game, faces=with_media(game.faces, change))
    return match._with(game=game, _checkpoints=()).rewind(len(match.moves))
