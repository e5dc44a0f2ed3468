"""Reading and writing the library's folder. All of it is slow, so it is for workers and threads.

    media/KEY       a picture, a sound or an upload, named by its contents
    KEY.deck.json   a deck, named by its contents or, if it is a teacher's, by its name

A deck's file has its name and its pairs, with each face as a saved game has it. In version 2 its
pictures and sounds are references. Version 1, which has no "version", holds their bytes.
"""

import json
import os
import time
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from puzzles_widgets.decks.cards.pairs import read_face, written_face
from puzzles_widgets.decks.dealing import ready
from puzzles_widgets.decks.deck import Deck, deck_as_read
from puzzles_widgets.decks.faces import Media, media_in, with_media
from puzzles_widgets.decks.media.file import File
from puzzles_widgets.decks.media.photos import Photo
from puzzles_widgets.decks.media.sounds import Recording
from puzzles_widgets.decks.problems import DeckError
from puzzles_widgets.files.writing import write_whole
from puzzles_widgets.memory import Picture, Sound

from .packing import PackedDeck, pack
from .references import (
    ReadyMedia,
    Reference,
    SoundReference,
    key_for,
    key_of,
    keys_in,
    reference_to,
)

_VERSION = 2
_DECK_SUFFIX = ".deck.json"
# A deck's largest photos are scaled at once. Any others are stored as given, until they are dealt.
_MOST_SCALED_AHEAD = 64
_SECONDS_OF_SCALING = 30
_AS_GIVEN = "a photo"  # the media type of a reference to such a photo


class Written(NamedTuple):
    """What came of writing a picture or a sound."""

    reference: Reference
    size: int = 0
    unwritten: ReadyMedia | None = None
    """The picture or the sound itself, if the disk would not take it."""


@dataclass(frozen=True)
class LibraryFiles:
    """The files in a library's folder."""

    folder: Path

    def write_bytes(self, data: bytes) -> Path:
        """Write a file under its key, unless it is there. Raises OSError."""
        path = self._media_path(key_for(data))
        # It is not flushed, as a deck has thousands. So a power cut may have left it short.
        if not path.exists() or path.stat().st_size != len(data):
            self._make_folders()
            draft = self._media_path(os.urandom(16).hex())
            try:
                draft.write_bytes(data)
                draft.replace(path)
            finally:
                draft.unlink(missing_ok=True)
        return path

    def write_media(self, faces: Iterable[Media]) -> list[Written]:
        """Make each face ready for a board, and write it if the disk will take it."""
        written = []
        for face in faces:
            media = _made_ready(face)
            size = len(media.data)
            try:
                written.append(Written(self._write_ready(media), size))
            except OSError:
                reference = reference_to(media, key_for(media.data), size)
                written.append(Written(reference, unwritten=media))
        return written

    def read_media(self, references: Iterable[Reference]) -> list[ReadyMedia]:
        """The picture or the sound for each. Raises DeckError if a file is lost or damaged."""
        media = []
        for reference in references:
            key = key_of(reference)
            data = File(reference.name, self._media_path(key)).read()
            if key_for(data) != key:
                raise DeckError(f"{reference.name} is damaged.")
            kind = Picture if isinstance(reference, Picture) else Sound
            media.append(kind(reference.name, data, reference.media_type))
        return media

    def write_deck(self, deck: Deck, name: str, key: str = "") -> tuple[str, int]:
        """Write a deck and its media. Returns its key and their size, or raises OSError."""
        media = media_in(deck.pairs)
        scaled = _largest_scaled([face for face in media if isinstance(face, Photo)])
        references = {face: self._write_face(scaled.get(face, face)) for face in media}
        return self._write_pairs(deck, references, name, key)

    def copy_deck(self, deck: Deck, source: "LibraryFiles", name: str, key: str) -> tuple[str, int]:
        """As `write_deck`, for a deck of any folder. Its files are copied as they are."""
        references = {}
        for face in media_in(deck.pairs):
            if isinstance(face, Reference):
                self.write_bytes(source._media_path(key_of(face)).read_bytes())
            references[face] = self._write_face(face)
        return self._write_pairs(deck, references, name, key)

    def whole(self, deck: Deck) -> Deck:
        """A stored deck with its pictures and sounds in place of references, as any code takes."""

        def own(face: Media) -> Media:
            if isinstance(face, SoundReference):
                return Recording(File(face.name, self._media_path(key_of(face))))
            return self.read_media([face])[0] if isinstance(face, Reference) else face

        return deck_as_read(with_media(deck.pairs, own), str(deck.name))

    def _write_pairs(
        self, deck: Deck, references: Mapping[Media, Reference], name: str, key: str
    ) -> tuple[str, int]:
        pairs = with_media(deck.pairs, references.get)
        written = [[written_face(front), written_face(back)] for front, back in pairs]
        text = json.dumps({"version": _VERSION, "name": name, "pairs": written})
        key = key or key_for(text.encode())
        if not self.deck_path(key).exists():  # Windows cannot replace one that is being read.
            self._make_folders()
            write_whole(self.deck_path(key), text.encode())
        media_size = sum(self._media_path(each).stat().st_size for each in keys_in(text))
        return key, len(text) + media_size

    def read_deck(self, key: str) -> PackedDeck:
        """A stored deck. The media of a version 1 file get files of their own."""
        text = self.deck_path(key).read_text(encoding="utf-8")
        match json.loads(text):
            case {"version": 2, "name": name, "pairs": written}:
                pairs = with_media(_read_pairs(written), self._resolved)
            case {"names": [name], "pairs": [written]}:
                pairs = with_media(_read_pairs(written), self._write_if_possible)
            case _:
                raise ValueError("This is no deck, or one from a newer version.")
        references = (face for face in media_in(pairs) if isinstance(face, Reference))
        keys = {key, *keys_in(text), *map(key_of, references)}
        return pack(deck_as_read(pairs, name), keys)

    def unused(self, keys: Collection[str]) -> tuple[dict[str, str], int]:
        """The paths of the files that these keys do not lead to, by key, and the others' size."""
        files = [*self.folder.glob(f"*{_DECK_SUFFIX}"), *self.folder.glob("media/*")]
        paths = {path.name.removesuffix(_DECK_SUFFIX): path for path in files}
        used = set(keys)
        for key in used & paths.keys():
            if paths[key] == self.deck_path(key):
                used |= keys_in(paths[key].read_text(encoding="utf-8", errors="replace"))
        # What a killed server left half written is in no deck, so it goes too.
        paths |= {path.name: path for path in self.folder.glob(".*.part")}
        unused = {key: str(path) for key, path in paths.items() if key not in used}
        return unused, sum(paths[key].stat().st_size for key in used & paths.keys())

    def deck_path(self, key: str) -> Path:
        return self.folder / f"{key}{_DECK_SUFFIX}"

    def _media_path(self, key: str) -> Path:
        return self.folder / "media" / key

    def _make_folders(self) -> None:
        self.folder.mkdir(mode=0o700, exist_ok=True)
        (self.folder / "media").mkdir(mode=0o700, exist_ok=True)

    def _write_ready(self, media: ReadyMedia) -> Reference:
        return reference_to(media, self.write_bytes(media.data).name, len(media.data))

    def _write_face(self, face: Media) -> Reference:
        """Write a face of a deck. A photo is written as it was given."""
        if isinstance(face, Reference):
            return face
        if isinstance(face, Photo):
            return self._write_ready(Picture(face.name, face.read(), _AS_GIVEN))
        return self._write_ready(_made_ready(face))

    def _write_if_possible(self, media: ReadyMedia) -> ReadyMedia:
        """A reference to the media, or the media itself if the disk is full."""
        [written] = self.write_media([media])
        return written.unwritten or written.reference

    def _resolved(self, face: ReadyMedia) -> Media:
        """A face of a version 2 file as a deck has it: a reference, or a photo to be scaled."""
        path = self._media_path(key_of(face))
        if face.media_type == _AS_GIVEN:
            return Photo(File(face.name, path))
        return reference_to(face, path.name, path.stat().st_size)


def _largest_scaled(photos: list[Photo]) -> dict[Photo, Picture]:
    photos.sort(key=lambda photo: photo.file.size, reverse=True)
    end = time.monotonic() + _SECONDS_OF_SCALING
    scaled = {}
    for photo in photos[:_MOST_SCALED_AHEAD]:
        if time.monotonic() < end:
            with suppress(DeckError):  # A damaged photo spoils only the deals that have it.
                scaled[photo] = photo.scaled()
    return scaled


def _made_ready(face: Media) -> Any:
    """A face as a board has it: scaled, or rid of its tags."""
    [(front, _)] = ready([(face, face)])
    return front


def _read_pairs(written: Iterable[Any]) -> list[Any]:
    return [(read_face(front), read_face(back)) for front, back in written]


def have_same_pairs(*paths: Path) -> bool:
    """Whether two decks' files differ in their names at most. Not if one cannot be read."""
    try:
        first, second = (json.loads(path.read_bytes())["pairs"] for path in paths)
    except (KeyError, OSError, ValueError):
        return False
    return bool(first == second)


def erase(paths: Iterable[str]) -> None:
    for path in paths:
        with suppress(OSError):
            os.unlink(path)
