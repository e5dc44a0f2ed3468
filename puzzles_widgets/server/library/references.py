"""References: pictures and sounds that hold the key of a library file in place of their bytes.

Decks and the starts of games are stored with these. So they are small, and any reader of a saved
game can still play them through.
"""

import base64
import hashlib
import re
from dataclasses import dataclass, field

from puzzles_widgets.decks.faces import Media
from puzzles_widgets.decks.media.photos import Photo
from puzzles_widgets.decks.media.sounds import Recording
from puzzles_widgets.memory import Picture, Sound

ReadyMedia = Picture | Sound
"""A picture or a sound as a board has it."""

# A saved game has a picture's bytes in base64. A reference's bytes are those whose base64 is this
# mark and then the key, so its key can be read in the JSON.
_MARK = "stored00"
_KEY_IN_JSON = re.compile(rf'"data": "{_MARK}([0-9a-f]{{32}})"')


@dataclass(frozen=True)
class PictureReference(Picture):
    """A reference to a picture's file."""


@dataclass(frozen=True)
class SoundReference(Sound):
    """A reference to a sound's file, with that file's size."""

    size: int = field(default=0, compare=False)


Reference = PictureReference | SoundReference


def key_for(data: bytes) -> str:
    """The name of the file that holds these bytes."""
    return hashlib.sha256(data).hexdigest()[:32]


def keys_in(text: str) -> set[str]:
    """The keys of the files that a start or a deck refers to."""
    return set(_KEY_IN_JSON.findall(text))


def key_of(reference: ReadyMedia) -> str:
    return base64.b64encode(reference.data).decode().removeprefix(_MARK)


def reference_to(media: ReadyMedia, key: str, size: int = 0) -> Reference:
    data = base64.b64decode(_MARK + key)
    if isinstance(media, Picture):
        return PictureReference(media.name, data, media.media_type)
    return SoundReference(media.name, data, media.media_type, size)


def is_a_file(face: Media) -> bool:
    """Whether it is a file as it was given, which has yet to be scaled or rid of its tags."""
    return isinstance(face, Photo | Recording)
