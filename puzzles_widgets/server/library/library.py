"""The library, as the rest of the server uses it."""

import time
from collections.abc import Awaitable, Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from puzzles_widgets.decks.deck import Deck
from puzzles_widgets.decks.faces import media_in, with_media
from puzzles_widgets.decks.problems import DeckError
from puzzles_widgets.decks.store import storing_decks_in
from puzzles_widgets.engine import Game, Match, SaveError, in_worker
from puzzles_widgets.files.uploads import limiting_uploads, unlimited
from puzzles_widgets.hosting import stored_games
from puzzles_widgets.memory.game import dealt_pairs
from puzzles_widgets.server.work.tasks import wait_for

from .decks import DeckCache
from .files import LibraryFiles, erase
from .locks import Locks, in_thread
from .packing import pack
from .references import key_of, keys_in, reference_to
from .served_deck import PRELOAD_SECONDS, ServedDeck
from .shelf import Shelf
from .teacher_decks import TeacherDecks, id_for
from .uploads import Uploads, UploadStore

_LONGEST_QUICK_START = 20_000  # characters. It may hold a position, or schema 1's media.
_MOST_QUICK_MOVES = 500


class Library:
    """The decks and media in a folder. What cannot be written stays in memory until it can be.

    Its methods may wait for a worker, so on the event loop they are called in a task.
    """

    def __init__(self, folder: Path, shelf: Shelf | None = None) -> None:
        self.folder = folder
        self.shelf = shelf or Shelf(folder.with_name("library"))
        """The decks that the teacher keeps. Several classes may share them."""
        self._decks = DeckCache(folder)
        self._media = self._decks.media
        self._disk = self._decks.disk
        self._uploads = Uploads(self._decks)
        self._erasing = Locks()
        self._command_line_decks: list[ServedDeck] = []
        self.teacher_decks = TeacherDecks(self._decks)

    def __reduce__(self) -> tuple[Any, ...]:
        """Another process gets a new library of the same folder."""
        return Library, (self.folder,)

    @property
    def folders(self) -> tuple[LibraryFiles, ...]:
        """Where a picture or a sound may be. That of homework may be only on the shelf."""
        return self._disk.files, self.shelf.files

    # Games

    def start_of(self, match: Match) -> str:
        """A match's start, as text with references for its media, which are stored."""
        if media := _media_of(match):
            references = self._media.references_to(media)
            match = _with_media(match.rewind(match.setup), references.get)
        return stored_games.start_of(match)

    def match_from(self, start: str, moves: Sequence[Any], rules: type[Game] | Game) -> Match:
        """A stored game's match, with its media.

        Raises SaveError if the rules do not take it, or a picture or a sound is lost.
        """
        match = replayed(start, moves, rules)
        faces = _media_of(match) if keys_in(start) else []
        if not faces:
            return match
        references = {face: reference_to(face, key_of(face)) for face in faces}
        try:
            loaded = self._media.load(references.values())
        except DeckError as error:
            raise SaveError(f"The saved game is damaged: {error}") from error
        return _with_media(match, lambda face: loaded[references[face]])

    # Decks

    def serve(self, decks: Mapping[str, Deck]) -> dict[str, Deck]:
        """The command line's decks, ready to be shared. Only what is dealt of them is stored."""
        served: dict[str, Deck] = {}
        end = time.monotonic() + PRELOAD_SECONDS
        for name, deck in decks.items():
            shared = self._decks.unpack(pack(deck))
            shared.preload(end - time.monotonic())
            self._command_line_decks.append(shared)
            served[name] = shared
        return served

    def save_deck(self, deck: Deck) -> str:
        """Store a deck whole, and return its id. The same deck is stored once."""
        return self._decks.save(deck).id

    def load_deck(self, id: str) -> ServedDeck:
        """The deck with an id. Raises ValueError if it is lost."""
        return self._decks.load(id)

    @contextmanager
    def taking_uploads(self, *, is_for_teacher: bool = False) -> Iterator[None]:
        """A context in which widgets put their uploads here. A pupil's need free space."""
        free_bytes = unlimited if is_for_teacher else self._uploads.free_bytes
        store = UploadStore(self._uploads, self._decks, free_bytes)
        with limiting_uploads(free_bytes), storing_decks_in(store):
            yield

    # Erasing

    def erase_unused(self, keys_on_record: Callable[[], Awaitable[Iterable[str]]]) -> None:
        """Erase the files that nothing uses, and then write what the disk had no room for.

        `keys_on_record()` gives the id of each stored game's deck, and the `keys_in` its start.
        """
        disk = self._disk
        with self._erasing.holding("erasing"):
            disk.forget_closed_tables()
            counted = disk.bytes_used
            keys = {*wait_for(keys_on_record()), *self._keys_in_use()}
            unused, size = in_worker(disk.files.unused, keys)
            if unused:
                self._erase(unused)
            disk.bytes_used += size - counted  # What has been written meanwhile still counts.
            with suppress(OSError):
                self._media.write_unwritten()
                self._decks.write_unwritten()

    def _erase(self, paths: Mapping[str, str]) -> None:
        """Erase some files, by key, but for any that have come into use since they were listed."""
        with self._disk.locks.holding_all():
            keys = paths.keys() - self._keys_in_use()
            self._media.forget(keys)
            self._decks.forget(keys)
            in_thread(erase, [paths[key] for key in keys])

    def _keys_in_use(self) -> set[str]:
        """The keys that this process needs, whatever the records say."""
        keys = self._disk.keys_in_use() | self._uploads.keys()
        keys.update(self._media.unwritten)
        keys.update(id_for(name) for name in self.teacher_decks)
        decks = [
            *self._command_line_decks,
            *self.teacher_decks.in_memory(),
            *self._decks.unwritten.values(),
        ]
        for deck in decks:
            keys |= deck.packed.keys | deck.keys_dealt
        return keys


def replayed(start: str, moves: Sequence[Any], rules: type[Game] | Game) -> Match:
    """A stored game's match, with references for its media. A worker replays a long one."""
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
