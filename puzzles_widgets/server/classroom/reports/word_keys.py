"""When two pairs are the same word, whichever deck, lesson or homework they were in."""

import hashlib
import json

from puzzles_widgets.decks.cards.pairs import AnyFace, Figure, Pair, parts_of


def word_key(pair: Pair) -> str:
    """A digest of a pair. Swapping its sides, or adding a picture to a text, does not change it.

    >>> word_key(("dog", "Hund")) == word_key(("Hund", "dog")) != word_key(("dog", "chien"))
    True
    """
    sides = sorted(_essence(face) for face in pair)
    return hashlib.sha256(json.dumps(sides).encode()).hexdigest()[:12]


def _essence(face: AnyFace) -> tuple[str, str]:
    """A face's text, or else its picture or its sound, whatever the file is called."""
    parts = parts_of(face)
    if parts.text:
        return "text", parts.text
    if isinstance(parts.picture, Figure):
        return "figure", parts.picture.name
    return "file", (parts.picture or parts.sound).data.hex()
