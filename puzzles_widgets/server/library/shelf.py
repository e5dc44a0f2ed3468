"""The shelf: the decks that a teacher keeps, by name, for all her classes.

It has a folder of its own, with `index.json` beside the usual files. A lesson plays a copy, in its
class's folder, so nothing that is done here can change a lesson or a result.
"""

import json
import time
from functools import cached_property
from itertools import count
from pathlib import Path
from typing import NamedTuple

from puzzles_widgets.decks.faces import normal_form
from puzzles_widgets.decks.names import without_version
from puzzles_widgets.engine import in_worker
from puzzles_widgets.files.writing import write_whole
from puzzles_widgets.hosting.errors import CommandError
from puzzles_widgets.language.writing import folded

from .decks import DeckCache
from .files import LibraryFiles, erase
from .locks import Locks, in_thread
from .served_deck import ServedDeck
from .teacher_decks import LONGEST_NAME, TeacherDecks

_VERSION = 1


class Shelved(NamedTuple):
    """A deck's line in the index. Its id changes whenever its name or its pairs do."""

    name: str
    id: str
    pairs: int
    most_pairs: int
    changed: float


class _Index(NamedTuple):
    decks: list[Shelved]
    adopted: list[str]
    """The classes whose lessons' decks have been put here once."""


class Shelf:
    """The decks in a folder. What reads or writes a deck waits for a worker, so it is for a task.

    A change that the disk will not take raises OSError, and leaves all as it was.
    """

    def __init__(self, folder: Path) -> None:
        self._path = folder / "index.json"
        self._cache = DeckCache(folder)
        self._in_memory: dict[str, ServedDeck] = {}
        self._changing = Locks()

    @property
    def files(self) -> LibraryFiles:
        return self._cache.disk.files

    def entries(self) -> list[Shelved]:
        """Every deck, in the order of their names. Raises CommandError if the index is damaged."""
        return sorted(self._index.decks, key=lambda entry: folded(entry.name))

    def named(self, name: str) -> Shelved | None:
        wanted = name.casefold()
        return next((entry for entry in self._index.decks if entry.name.casefold() == wanted), None)

    def with_id(self, id: str) -> Shelved | None:
        return next((entry for entry in self._index.decks if entry.id == id), None)

    def free_name(self, name: str) -> str:
        """A name that is taken, with the first number after it that makes it free."""
        numbered = (f"{name[: LONGEST_NAME - 4].rstrip()} {number}" for number in count(2))
        return next(each for each in numbered if not self.named(each))

    def load(self, entry: Shelved) -> ServedDeck:
        """Raises ValueError if its file is lost."""
        deck = self._cache.load(entry.id)
        self._in_memory[entry.id] = deck
        return deck

    def put(self, deck: ServedDeck, name: str, in_place_of: Shelved | None = None) -> None:
        """Keep a copy of a deck. Any other of that name goes too."""
        with self._changing.holding("index"):
            copy = self._cache.copy(deck, name)
            entry = Shelved(name, copy.id, len(copy), copy.most_pairs, time.time())
            replaced = self.named(name), in_place_of
            others = [each for each in self._index.decks if each not in replaced]
            self._write(self._index._replace(decks=[*others, entry]))

    def remove(self, entry: Shelved) -> None:
        with self._changing.holding("index"):
            others = [each for each in self._index.decks if each != entry]
            self._write(self._index._replace(decks=others))

    def adopt(self, class_name: str, decks: TeacherDecks) -> None:
        """Take in the decks of a class's lessons, the first time that the class is seen."""
        if class_name in self._index.adopted:
            return
        for deck in decks.brought():
            name = clean_deck_name(str(deck.name))
            namesake = self.named(name)
            if namesake is None:
                self.put(deck, name)
            elif not self.load(namesake).has_pairs_of(deck):
                self.put(deck, self.free_name(name))
        with self._changing.holding("index"):
            self._write(self._index._replace(adopted=[*self._index.adopted, class_name]))

    @cached_property
    def _index(self) -> _Index:
        try:
            match json.loads(self._path.read_bytes()):
                case {"version": 1, "decks": decks, "adopted": adopted}:
                    return _Index([Shelved(**entry) for entry in decks], adopted)
        except FileNotFoundError:
            return _Index([], [])
        except OSError as error:
            raise CommandError(f"Cannot read {self._path}: {error.strerror}.") from None
        except (TypeError, ValueError):
            pass
        raise CommandError(f"{self._path} is damaged, or is from a newer version.")

    def _write(self, index: _Index) -> None:
        decks = [entry._asdict() for entry in index.decks]
        text = json.dumps({"version": _VERSION, "decks": decks, "adopted": index.adopted})
        self._path.parent.mkdir(mode=0o700, exist_ok=True)
        in_thread(write_whole, self._path, text.encode())
        gone = {entry.id for entry in self._index.decks} - {entry.id for entry in index.decks}
        self._index = index
        for id in gone:
            self._in_memory.pop(id, None)
        if gone:
            self._erase_unused()

    def _erase_unused(self) -> None:
        """Erase what no deck needs. What an open form still has goes at a later change."""
        disk = self._cache.disk
        with disk.locks.holding_all():
            disk.forget_closed_tables()
            keys = {entry.id for entry in self._index.decks} | disk.keys_in_use()
            unused, _ = in_worker(disk.files.unused, keys)
            self._cache.media.forget(unused)
            self._cache.forget(set(unused))
            in_thread(erase, unused.values())


def clean_deck_name(typed: str) -> str:
    """A name on one line, that is not too long and cannot be taken for a version.

    >>> clean_deck_name("  Unit\\t3~2")
    'Unit 3'
    """
    return without_version(" ".join(normal_form(typed).split())[:LONGEST_NAME]).strip()
