"""Faces, made from text, from files and from Python values."""

import datetime
import math
import numbers
import os
import re
import reprlib
import unicodedata
from collections.abc import Callable, Iterable, Mapping, Set
from itertools import islice
from pathlib import Path
from typing import Any, cast

from .cards.figures import FIGURES
from .cards.pairs import (
    MOST_CHARACTERS,
    AnyFace,
    Face,
    Figure,
    Picture,
    Sound,
    Voiced,
    face_of,
    parts_of,
)
from .media.file import File
from .media.photos import PHOTO_SUFFIXES, Photo
from .media.sounds import SOUND_SUFFIXES, Recording, check_length, sound_type
from .problems import DeckError
from .reading import MOST_PAIRS, check_count, trimmed

MEDIA_SUFFIXES = PHOTO_SUFFIXES + SOUND_SUFFIXES

# Text

_LINE_BREAK = re.compile("\r\n|[\r\v\f\x85\u2028\u2029]")
_UNPRINTABLE = re.compile(
    "\x1b\\[[0-9;]*m|"  # a terminal's colours
    "[\x00-\x08\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufeff\ufffe\uffff]"
)


def normal_form(text: str) -> str:
    """Text in the one form in which faces are compared."""
    text = trimmed(text)
    if len(text) > 4 * MOST_CHARACTERS:  # composing accents could not make it short enough
        return text
    text = _LINE_BREAK.sub("\n", text)
    text = _UNPRINTABLE.sub("", text).replace("\xa0", " ")
    return trimmed(unicodedata.normalize("NFC", text))


def clean_text(text: str, place: str) -> str:
    """The normal form of a text that can be a face."""
    text = normal_form(text)
    if len(text) > MOST_CHARACTERS:
        raise DeckError(
            f"A face in {place} has {len(text):,} characters, and the limit is "
            f"{MOST_CHARACTERS:,}.",
            "Shorten it.",
        )
    if not text:
        raise DeckError(f"A face in {place} is empty.", "Fill it in, or remove the pair.")
    return text


# Files and Python values

DeckFace = AnyFace | Photo
DeckPair = tuple[DeckFace, DeckFace]
Media = Photo | Picture | Sound
"""The parts of faces that have bytes."""


def media_face(file: File) -> Photo | Recording:
    """A picture or a sound, whichever the file's contents are."""
    return Recording(file) if file.suffix in SOUND_SUFFIXES or sound_type(file) else Photo(file)


def pairs_from(source: object) -> tuple[DeckPair, ...]:
    """The pairs in a dict, a list of pairs or a list of single faces."""
    if isinstance(source, str | bytes | os.PathLike):
        raise DeckError("Use Deck.load(path) for a file or folder, or Deck.parse(text) for text.")
    if not isinstance(source, Iterable):
        raise DeckError(
            "A deck is made from a dict, a list of pairs or a list of single faces, "
            f"not {reprlib.repr(source)}."
        )
    if hasattr(source, "columns"):  # a data frame, which would yield its column names
        raise DeckError("Pass two columns of a table as pairs: zip(table[front], table[back]).")
    entries = source.items() if hasattr(source, "items") else source
    items = list(islice(entries, MOST_PAIRS + 1))
    check_count(len(items))
    if not items:
        raise DeckError("The deck is empty.", "It needs at least one pair.")
    if isinstance(source, Set) and not hasattr(source, "mapping"):  # a dict's view has an order
        items.sort(key=repr)  # so that a seed gives the same deal in every process
    return tuple(_pair(item, f"pair {number}") for number, item in enumerate(items, start=1))


def _pair(item: object, place: str) -> DeckPair:
    if isinstance(item, str | bytes | Mapping) or not isinstance(item, Iterable):
        face = _face(item, place)
        return face, face
    sides = list(islice(item, 3))
    if len(sides) != 2:
        raise DeckError(f"A pair has two faces, but {place} is {reprlib.repr(item)}.")
    return _face(sides[0], place), _face(sides[1], place)


def _face(value: object, place: str) -> DeckFace:
    if isinstance(value, Figure) and value.name not in FIGURES:
        raise DeckError(f"There is no built-in figure called {value.name!r}, as in {place}.")
    if isinstance(value, Figure | Picture | Photo):
        return value
    if isinstance(value, Sound):
        return check_length(value)
    if isinstance(value, Face | Voiced):
        return _face_with_parts(parts_of(value), place)
    if isinstance(value, os.PathLike):
        path = Path(os.path.expanduser(value))
        if not os.path.isfile(path):
            raise DeckError(f"There is no photo or sound at {path}.")
        return media_face(File(path.name, path.absolute()))
    if value is None or (isinstance(value, float) and math.isnan(value)):
        value = ""
    if isinstance(value, float) and len(str(value)) > 16:
        value = f"{value:.15g}"  # 0.1 + 0.2 reads 0.3
    if isinstance(value, str | numbers.Number | datetime.date):
        return clean_text(str(value), place)
    raise DeckError(
        "A face is text, a number, or the Path of a photo or a sound, "
        f"but {place} has {reprlib.repr(value)}."
    )


def _face_with_parts(face: Face, place: str) -> DeckFace:
    def part(value: object, kinds: tuple[type, ...], wanted: str) -> Any:
        if value is None or value == "":
            return None
        made = _face(value, place)
        if not isinstance(made, kinds):
            raise DeckError(f"The Face in {place} needs {wanted}, not {reprlib.repr(value)}.")
        return made

    text = part(face.text, (str,), "words for its text")
    picture = part(face.picture, (Figure, Picture, Photo), "a photo's Path for its picture")
    sound = part(face.sound, (Sound,), "a sound's Path for its sound")
    if not (text or picture or sound):
        raise DeckError(f"A face in {place} is empty.", "Fill it in, or remove the pair.")
    return cast(DeckFace, face_of(text or "", picture, sound))


def media_in(pairs: Iterable[DeckPair]) -> list[Any]:
    """The photos, pictures and sounds of some pairs, each once, in order."""
    faces = (parts_of(face) for pair in pairs for face in pair if type(face) is not str)
    parts = (part for face in faces for part in (face.picture, face.sound))
    return list(dict.fromkeys(part for part in parts if isinstance(part, Media)))


def with_media(pairs: Iterable[DeckPair], change: Callable[[Any], Any]) -> tuple[Any, ...]:
    """The pairs with each photo, picture and sound changed."""

    def changed_part(part: object) -> object:
        return change(part) if isinstance(part, Media) else part

    def changed(face: DeckFace) -> Any:
        parts = parts_of(face)
        return face_of(parts.text, changed_part(parts.picture), changed_part(parts.sound))

    return tuple((changed(front), changed(back)) for front, back in pairs)
