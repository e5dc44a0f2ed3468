"""Stand-ins: pictures and sounds whose bytes are only a reference to a file of the library.

Decks and the starts of games are stored with these, so they are small, and any reader of a saved
game can play them through.
"""

import base64
import hashlib
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any

from puzzles_widgets.decks.faces import DeckFace, DeckPair
from puzzles_widgets.decks.media.photos import Photo
from puzzles_widgets.decks.media.sounds import Recording
from puzzles_widgets.memory import Picture, Sound, Voiced

Card = Picture | Sound
"""A picture or a sound that is ready for a board."""
Media = Photo | Picture | Sound

# A key's digits are also digits of base64, so a reference can be read in the JSON.
_MARK = "stored00"
_REFERENCE = re.compile(rf'"data": "{_MARK}([0-9a-f]{{32}})"')


@dataclass(frozen=True)
class StoredPicture(Picture):
    pass


@dataclass(frozen=True)
class StoredSound(Sound):
    size: int = field(default=0, compare=False)


StandIn = StoredPicture | StoredSound


def key_for(data: bytes) -> str:
    """The name of the file that holds these bytes."""
    return hashlib.sha256(data).hexdigest()[:32]


def keys_in(text: str) -> set[str]:
    """The keys of the files that a start or a deck refers to."""
    return set(_REFERENCE.findall(text))


def key_of(stand_in: Card) -> str:
    return base64.b64encode(stand_in.data).decode().removeprefix(_MARK)


def stand_in_for(card: Card, key: str, size: int = 0) -> StandIn:
    reference = base64.b64decode(_MARK + key)
    if isinstance(card, Picture):
        return StoredPicture(card.name, reference, card.media_type)
    return StoredSound(card.name, reference, card.media_type, size)


def is_a_file(face: Media) -> bool:
    """Whether it has yet to be scaled, or rid of its tags."""
    return isinstance(face, Photo | Recording)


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
