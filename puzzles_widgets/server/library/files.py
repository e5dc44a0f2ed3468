"""The library's folder. All of this is slow, so it is for workers and threads.

    media/KEY       a picture, a sound or an upload, named by its contents
    KEY.deck.json   a deck, named by its contents or, if it is a teacher's, by its name

A deck's file has its name and its pairs, with each face as a saved game has it. In version 2 its
pictures and sounds are stand-ins. Version 1, which has no "version", holds their bytes.
"""

import json
import os
import time
from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from puzzles_widgets.decks.cards.pairs import read_face, written_face
from puzzles_widgets.decks.dealing import ready
from puzzles_widgets.decks.deck import Deck, deck_as_read
from puzzles_widgets.decks.media.file import File
from puzzles_widgets.decks.media.photos import Photo
from puzzles_widgets.decks.problems import DeckError
from puzzles_widgets.files.writing import write_whole
from puzzles_widgets.memory import Picture, Sound

from .contents import Contents, contents_of
from .stand_ins import (
    Card,
    Media,
    StandIn,
    key_for,
    key_of,
    keys_in,
    media_in,
    stand_in_for,
    with_media,
)

_VERSION = 2
_DECK = ".deck.json"
# A deck's largest photos are scaled at once. Any others are stored as given, until they are dealt.
_MOST_SCALED_AHEAD = 64
_SECONDS_OF_SCALING = 30
_AS_GIVEN = "a photo"  # in place of a media type


class Stored(NamedTuple):
    stand_in: StandIn
    size: int = 0
    unwritten: Card | None = None
    """The card itself, if the disk would not take it."""


@dataclass(frozen=True)
class DeckFiles:
    folder: Path

    def put(self, data: bytes) -> Path:
        """Write a file of media, unless it is there. Raises OSError."""
        path = self._media(key_for(data))
        # It is not flushed, as a deck has thousands. So a power cut may have left it short.
        if not path.exists() or path.stat().st_size != len(data):
            self._make_folders()
            draft = self._media(os.urandom(16).hex())
            try:
                draft.write_bytes(data)
                draft.replace(path)
            finally:
                draft.unlink(missing_ok=True)
        return path

    def store(self, faces: Iterable[Media]) -> list[Stored]:
        """Make each face ready for a board, and write it if the disk will take it."""
        stored = []
        for card in map(_card_for, faces):
            try:
                stored.append(Stored(self._put_card(card), len(card.data)))
            except OSError:
                stand_in = stand_in_for(card, key_for(card.data), len(card.data))
                stored.append(Stored(stand_in, unwritten=card))
        return stored

    def cards(self, stand_ins: Iterable[StandIn]) -> list[Card]:
        """Raises DeckError if a file is lost or damaged."""
        cards = []
        for face in stand_ins:
            data = File(face.name, self._media(key_of(face))).read()
            if key_for(data) != key_of(face):
                raise DeckError(f"{face.name} is damaged.")
            kind = Picture if isinstance(face, Picture) else Sound
            cards.append(kind(face.name, data, face.media_type))
        return cards

    def write_deck(self, deck: Deck, name: str, key: str = "") -> tuple[str, int]:
        """Write a deck and its media. Returns its key and their size, or raises OSError."""
        media = media_in(deck.pairs)
        scaled = _largest_scaled([face for face in media if isinstance(face, Photo)])
        stand_ins = {face: self._put_face(scaled.get(face, face)) for face in media}
        pairs = [[*map(written_face, pair)] for pair in with_media(deck.pairs, stand_ins.get)]
        text = json.dumps({"version": _VERSION, "name": name, "pairs": pairs})
        key = key or key_for(text.encode())
        if not self.path_of_deck(key).exists():  # Windows cannot replace one that is being read.
            self._make_folders()
            write_whole(self.path_of_deck(key), text.encode())
        return key, len(text) + sum(self._media(each).stat().st_size for each in keys_in(text))

    def read_deck(self, key: str) -> Contents:
        text = self.path_of_deck(key).read_text(encoding="utf-8")
        match json.loads(text):
            case {"version": 2, "name": name, "pairs": written}:
                pairs = with_media(_read_pairs(written), self._referred_to)
            case {"names": [name], "pairs": [written]}:
                pairs = with_media(_read_pairs(written), self._put_if_possible)
            case _:
                raise ValueError("This is no deck, or one from a newer version.")
        stand_ins = (face for face in media_in(pairs) if isinstance(face, StandIn))
        keys = {key, *keys_in(text), *map(key_of, stand_ins)}
        return contents_of(deck_as_read(pairs, name), keys)

    def unused(self, keys: Collection[str]) -> tuple[dict[str, str], int]:
        """The paths of the files that these keys do not lead to, by key; and the others' size."""
        files = [*self.folder.glob(f"*{_DECK}"), *self.folder.glob("media/*")]
        paths = {path.name.removesuffix(_DECK): path for path in files}
        used = set(keys)
        for key in used & paths.keys():
            if paths[key] == self.path_of_deck(key):
                used |= keys_in(paths[key].read_text(encoding="utf-8", errors="replace"))
        # What a killed server left half written is in no deck, so it goes too.
        paths |= {path.name: path for path in self.folder.glob(".*.part")}
        unused = {key: str(path) for key, path in paths.items() if key not in used}
        return unused, sum(paths[key].stat().st_size for key in used & paths.keys())

    def path_of_deck(self, key: str) -> Path:
        return self.folder / f"{key}{_DECK}"

    def _media(self, key: str) -> Path:
        return self.folder / "media" / key

    def _make_folders(self) -> None:
        self.folder.mkdir(mode=0o700, exist_ok=True)
        (self.folder / "media").mkdir(mode=0o700, exist_ok=True)

    def _put_card(self, card: Card) -> StandIn:
        return stand_in_for(card, self.put(card.data).name, len(card.data))

    def _put_face(self, face: Media) -> StandIn:
        if isinstance(face, StandIn):
            return face
        if isinstance(face, Photo):
            return self._put_card(Picture(face.name, face.read(), _AS_GIVEN))
        return self._put_card(_card_for(face))

    def _put_if_possible(self, card: Card) -> Card:
        (stored,) = self.store([card])
        return stored.unwritten or stored.stand_in

    def _referred_to(self, face: Card) -> Media:
        path = self._media(key_of(face))
        if face.media_type == _AS_GIVEN:
            return Photo(File(face.name, path))
        return stand_in_for(face, path.name, path.stat().st_size)


def _largest_scaled(photos: list[Photo]) -> dict[Photo, Picture]:
    photos.sort(key=lambda photo: photo.file.size, reverse=True)
    end = time.monotonic() + _SECONDS_OF_SCALING
    scaled = {}
    for photo in photos[:_MOST_SCALED_AHEAD]:
        if time.monotonic() < end:
            with suppress(DeckError):  # A damaged photo spoils only the deals that have it.
                scaled[photo] = photo.scaled()
    return scaled


def _card_for(face: Media) -> Any:
    return ready([(face, face)])[0][0]


def _read_pairs(written: Iterable[Any]) -> list[Any]:
    return [(read_face(front), read_face(back)) for front, back in written]


def erase(paths: Iterable[str]) -> None:
    for path in paths:
        with suppress(OSError):
            os.unlink(path)
