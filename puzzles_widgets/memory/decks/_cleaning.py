"""Making faces of text and of Python values."""

import datetime
import numbers
import os
import re
import reprlib
import unicodedata
from collections.abc import Iterable, Mapping, Set
from itertools import islice
from pathlib import Path

from .._faces import MOST_CHARACTERS, Face, Figure, Picture
from .._figures import FIGURES
from ._errors import MOST_PAIRS, DeckError, check_count
from ._photos import Photo

DeckFace = Face | Photo
DeckPair = tuple[DeckFace, DeckFace]

_LINE_BREAK = re.compile("\r\n|[\r\v\f\x85\u2028\u2029]")
_UNPRINTABLE = re.compile(
    "\x1b\\[[0-9;]*m|"  # a terminal's colours
    "[\x00-\x08\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufeff\ufffe\uffff]"
)
_BLANKS = "".join(filter(str.isspace, map(chr, range(0x3001)))) + "\u200b\u2060\ufeff"


def trimmed(text: str) -> str:
    return text.strip(_BLANKS)


def clean_text(text: str, where: str) -> str:
    """Text in the one form in which faces are compared."""
    text = trimmed(text)
    if len(text) <= 4 * MOST_CHARACTERS:  # composing accents can only shorten it so much
        text = _UNPRINTABLE.sub("", _LINE_BREAK.sub("\n", text)).replace("\xa0", " ")
        text = trimmed(unicodedata.normalize("NFC", text))
    if len(text) > MOST_CHARACTERS:
        raise DeckError(
            f"A face in {where} has {len(text):,} characters, and the limit is "
            f"{MOST_CHARACTERS:,}. Shorten it."
        )
    if not text:
        raise DeckError(f"A face in {where} is empty. Fill it in, or remove the pair.")
    return text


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
    items = list(islice(source.items() if hasattr(source, "items") else source, MOST_PAIRS + 1))
    check_count(len(items))
    if not items:
        raise DeckError("The deck is empty. It needs at least one pair.")
    if isinstance(source, Set) and not hasattr(source, "mapping"):
        items.sort(key=repr)  # so that a seed gives the same deal in every process
    return tuple(_pair(item, f"pair {number}") for number, item in enumerate(items, start=1))


def _pair(item: object, where: str) -> DeckPair:
    if isinstance(item, str | bytes | Mapping) or not isinstance(item, Iterable):
        face = _face(item, where)
        return face, face
    sides = list(islice(item, 3))
    if len(sides) != 2:
        raise DeckError(f"A pair has two faces, but {where} is {reprlib.repr(item)}.")
    return _face(sides[0], where), _face(sides[1], where)


def _face(value: object, where: str) -> DeckFace:
    if isinstance(value, Figure) and value.name not in FIGURES:
        raise DeckError(f"There is no built-in figure called {value.name!r}, as in {where}.")
    if isinstance(value, Figure | Picture | Photo):
        return value
    if isinstance(value, os.PathLike):
        return Photo.at(Path(value))
    if value is None or (isinstance(value, float) and value != value):
        value = ""
    if isinstance(value, float):
        value = f"{value:.15g}" if len(str(value)) > 16 else value  # 0.1 + 0.2 reads 0.3
    if isinstance(value, str | numbers.Number | datetime.date):
        return clean_text(str(value), where)
    raise DeckError(
        f"A face is text, a number or the Path of a photo, but {where} has {reprlib.repr(value)}."
    )
