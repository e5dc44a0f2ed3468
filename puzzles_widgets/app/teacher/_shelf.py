"""The decks that a teacher has uploaded or made from missed pairs: a file each, in one folder."""

import hashlib
import json
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Any

from ..._files import write_whole
from ...memory import Deck
from ...memory.internal import DeckWriter, read_decks
from .._links import folded

_LONGEST_NAME = 60


class Shelf(Mapping[str, Deck]):
    """Decks by name. Each is read when first wanted, so a kernel holds only its own."""

    def __init__(self, folder: Path, names: Iterable[str]) -> None:
        self.folder = folder
        self._names = [name for name in dict.fromkeys(names) if self._path(name).is_file()]
        self._decks: dict[str, Deck] = {}

    def __getitem__(self, name: str) -> Deck:
        if name not in self:
            raise KeyError(name)
        if name not in self._decks:
            try:
                self._decks[name] = read_decks(json.loads(self._path(name).read_bytes()))(0)
            except (LookupError, OSError, TypeError, ValueError) as error:
                raise ValueError(f"The deck {name} can no longer be read.") from error
        return self._decks[name]

    def __contains__(self, name: object) -> bool:
        return name in self._names

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)

    def __reduce__(self) -> tuple[Any, ...]:
        return Shelf, (self.folder, self._names)

    def add(self, deck: Deck, taken: Iterable[str]) -> str:
        """Write a deck with its photos and sounds, and return its name, which is a new one."""
        stem = " ".join(str(deck.name)[:_LONGEST_NAME].split()) or "?"
        used = {*map(folded, taken)}
        names = (f"{stem} {number}" if number > 1 else stem for number in count(1))
        name = next(n for n in names if folded(n) not in used and not self._path(n).exists())
        writer = DeckWriter()
        writer.number_of(deck)
        self.folder.mkdir(mode=0o700, exist_ok=True)
        write_whole(self._path(name), json.dumps(writer.record() | {"names": [name]}).encode())
        self._names.append(name)
        return name

    def sweep(self) -> None:
        """Delete the file of every other deck."""
        for path in {*self.folder.glob("*.deck.json")} - {*map(self._path, self)}:
            with suppress(OSError):
                path.unlink()

    def _path(self, name: str) -> Path:
        return self.folder / f"{hashlib.sha256(name.encode()).hexdigest()[:16]}.deck.json"
