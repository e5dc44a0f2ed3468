"""The library's folder. All of this is slow, so it is for workers.

    media/KEY       a picture, a sound or an upload, named by its contents
    KEY.deck.json   a deck, named by its contents or, if it is a teacher's, by its name

Decks and the starts of games are JSON, with each face as a saved game has it. But in place of
its bytes, a picture or a sound has a reference to its file: it is a **stand-in**.
"""

import base64
import hashlib
import json
import os
import pickle
import re
from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

from ..._files import write_whole
from ...memory import DeckError, Picture, Sound, Voiced
from ...memory.internal import (
    Dealer,
    DeckFace,
    DeckPair,
    File,
    Photo,
    has_maths,
    read_face,
    ready,
    written_face,
)

Card = Picture | Sound
"""A picture or a sound that is ready for a board."""
Media = Photo | Picture | Sound

# A key's digits are also digits of base64, so a reference can be read in the JSON.
_MARK = "stored00"
_REFERENCE = re.compile(rf'"{_MARK}([0-9a-f]{{32}})"')
_MOST_SCALED_AHEAD = 64  # Any more photos are stored as given, and scaled when they are dealt.
_MOST_PAIRS_DEALT_AT_ONCE = 200
_BYTES_OF_A_PAIR = 300  # in memory, beside its text


@dataclass(frozen=True)
class StoredPicture(Picture):
    """The stand-in for a picture."""


@dataclass(frozen=True)
class StoredSound(Sound):
    """The stand-in for a sound."""

    size: int = field(default=0, compare=False)


StandIn = StoredPicture | StoredSound


class Stored(NamedTuple):
    card: Card
    stand_in: Card
    is_written: bool


class Contents(NamedTuple):
    """A deck, with all that is slow to find out about it."""

    name: str
    pairs: tuple[DeckPair, ...]
    most_pairs: int
    pickled: bytes
    """The pairs for a worker, if dealing them may be slow."""
    keys: frozenset[str]
    size: int
    """About how much memory it takes."""


def key_for(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]


def keys_in(text: str) -> set[str]:
    """The keys of the files that a start or a deck refers to."""
    return set(_REFERENCE.findall(text))


def key_of(stand_in: Card) -> str:
    return base64.b64encode(stand_in.data).decode().removeprefix(_MARK)


def as_stand_in(face: Card, size: int = 0) -> Card:
    """A face that JSON gave, whose data is a reference."""
    if isinstance(face, Picture):
        return StoredPicture(face.name, face.data, face.media_type)
    return StoredSound(face.name, face.data, face.media_type, size)


def media_in(pairs: Iterable[DeckPair]) -> list[Any]:
    faces = (face.sound if isinstance(face, Voiced) else face for pair in pairs for face in pair)
    return list(dict.fromkeys(face for face in faces if isinstance(face, Media)))


def with_media(pairs: Iterable[DeckPair], change: Callable[[Any], Any]) -> tuple[Any, ...]:
    """The pairs with each photo, picture and sound changed."""

    def changed(face: DeckFace) -> DeckFace:
        if isinstance(face, Voiced):
            return Voiced(str(face), change(face.sound))
        return change(face) if isinstance(face, Media) else face

    return tuple((changed(front), changed(back)) for front, back in pairs)


def contents_of(name: str, pairs: Sequence[DeckPair], keys: Iterable[str] = ()) -> Contents:
    texts = [face for pair in pairs for face in pair if isinstance(face, str)]
    is_slow = len(pairs) > _MOST_PAIRS_DEALT_AT_ONCE or any(map(has_maths, texts))
    pickled = pickle.dumps(pairs)
    size = 2 * len(pickled) + _BYTES_OF_A_PAIR * len(pairs)
    most = len(Dealer(pairs).largest)
    return Contents(name, tuple(pairs), most, pickled if is_slow else b"", frozenset(keys), size)


def choose_from(pickled: bytes, count: int, rng: Random) -> list[DeckPair]:
    return _dealer_for(pickled).choose(count, rng)


@lru_cache(maxsize=4)
def _dealer_for(pickled: bytes) -> Dealer:
    return Dealer(pickle.loads(pickled))


@dataclass(frozen=True)
class DeckFiles:
    folder: Path

    def put(self, data: bytes) -> Path:
        """Write a file of media, unless it is there. Raises OSError."""
        path = self._media(key_for(data))
        # It is not flushed, as a deck has thousands. A power cut may have left it short.
        if not path.exists() or path.stat().st_size != len(data):
            self.folder.mkdir(mode=0o700, exist_ok=True)
            path.parent.mkdir(mode=0o700, exist_ok=True)
            draft = self._media(os.urandom(16).hex())
            try:
                draft.write_bytes(data)
                draft.replace(path)
            finally:
                draft.unlink(missing_ok=True)
        return path

    def cards(self, faces: Iterable[Media]) -> list[Stored]:
        """Read each stand-in's file. Make any other face ready, and write it if there is room."""
        return [self._stored(face) for face in faces]

    def write_deck(self, name: str, pairs: Sequence[DeckPair], key: str = "") -> tuple[str, int]:
        """Write a deck and its media. Returns its key and their size, or raises OSError."""
        media = media_in(pairs)
        photos = [face for face in media if isinstance(face, Photo)]
        photos.sort(key=lambda photo: photo.file.size, reverse=True)
        largest = set(photos[:_MOST_SCALED_AHEAD])
        stand_ins = {face: self._written(face, face in largest) for face in media}
        written = [[*map(written_face, pair)] for pair in with_media(pairs, stand_ins.get)]
        text = json.dumps({"names": [name], "pairs": [written]})
        key = key or key_for(text.encode())
        self.folder.mkdir(mode=0o700, exist_ok=True)
        write_whole(self.path_of_deck(key), text.encode())
        return key, len(text) + sum(self._media(each).stat().st_size for each in keys_in(text))

    def read_deck(self, key: str) -> Contents:
        """A deck of ours, or one of version 1, which holds its own media."""
        text = self.path_of_deck(key).read_text(encoding="utf-8")
        record = json.loads(text)
        pairs = [(read_face(front), read_face(back)) for front, back in record["pairs"][0]]
        faces = {face: self._as_read(face) for face in media_in(pairs)}
        stand_ins = (face for face in faces.values() if isinstance(face, StandIn))
        keys = {key, *keys_in(text), *map(key_of, stand_ins)}
        return contents_of(record["names"][0], with_media(pairs, faces.get), keys)

    def sizes_of_files(self) -> dict[Path, int]:
        sizes = {}
        for path in [*self.folder.glob("*.deck.json"), *self.folder.glob("media/*")]:
            with suppress(FileNotFoundError):  # a draft
                sizes[path] = path.stat().st_size
        return sizes

    def unused(self, keys: Collection[str]) -> tuple[dict[str, Path], int]:
        """The files that these keys do not lead to, by key; and the size of the others."""
        used = set(keys)
        sizes = self.sizes_of_files()
        paths = {path.name.removesuffix(".deck.json"): path for path in sizes}
        for key in used & paths.keys():
            if paths[key].suffix == ".json":
                used |= keys_in(paths[key].read_text(encoding="utf-8", errors="replace"))
        unused = {key: path for key, path in paths.items() if key not in used}
        return unused, sum(sizes[paths[key]] for key in used & paths.keys())

    def path_of_deck(self, key: str) -> Path:
        return self.folder / f"{key}.deck.json"

    def _media(self, key: str) -> Path:
        return self.folder / "media" / key

    def _stored(self, face: Media) -> Stored:
        if isinstance(face, StandIn):
            data = File(face.name, self._media(key_of(face))).read()
            kind = Picture if isinstance(face, Picture) else Sound
            return Stored(kind(face.name, data, face.media_type), face, True)
        card: Any = ready([(face, face)])[0][0]
        try:
            self.put(card.data)
        except OSError:
            return Stored(card, _stand_in_for(card), False)
        return Stored(card, _stand_in_for(card), True)

    def _written(self, face: Media, is_scaled: bool) -> Card:
        """A face's stand-in. That of a photo which is stored as given has no media type."""
        if isinstance(face, StandIn):
            return face
        card: Any = face
        if is_scaled or not isinstance(face, Photo):
            with suppress(DeckError):  # which a damaged file raises again if it is dealt
                card = ready([(face, face)])[0][0]
        if isinstance(card, Photo):
            card = Picture(card.name, card.read(), "")
        self.put(card.data)
        return _stand_in_for(card)

    def _as_read(self, face: Card) -> Media:
        if not face.data.startswith(base64.b64decode(_MARK)):
            stored = self._stored(face)
            return stored.stand_in if stored.is_written else face
        path = self._media(key_of(face))
        if face.media_type:
            return as_stand_in(face, path.stat().st_size)
        return Photo(File(face.name, path))


def _stand_in_for(card: Card) -> Card:
    reference = base64.b64decode(_MARK + key_for(card.data))
    if isinstance(card, Picture):
        return StoredPicture(card.name, reference, card.media_type)
    return StoredSound(card.name, reference, card.media_type, len(card.data))
