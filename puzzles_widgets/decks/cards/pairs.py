"""Pairs: what their faces show, and which faces match. A text face is a plain `str`."""

import base64
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeVar

from puzzles_widgets.language import gettext, numeral

MAX_PAIRS = 32
MAX_PAIRS_FACE_UP = 1_000
"""The largest deck that a face-up game goes through."""
MOST_CHARACTERS = 2_000

_F = TypeVar("_F", bound=Hashable)


@dataclass(frozen=True)
class Figure:
    """A face that is one of the built-in drawings, such as `Figure("sun")`.

    `name` is what a screen reader says. `Deck.built_in("Pictures")` has all 32.
    """

    name: str


@dataclass(frozen=True)
class Picture:
    """A face that is an image: `Picture(name, data, media_type)`.

    `name` is what a screen reader says, `data` is the file's bytes, and `media_type` is such as
    "image/png". The image is shown as it is, so it should be about a card's size. A deck scales a
    photo that is given as a `Path` to 400 pixels, and deals it as a `Picture`.
    """

    name: str
    data: bytes = field(repr=False)
    media_type: str

    def __post_init__(self) -> None:
        if not _is_well_typed(self):
            raise TypeError("A Picture takes a name, bytes, and a media type such as 'image/png'.")


@dataclass(frozen=True)
class Sound:
    """A face that is played when its card is turned: `Sound(name, data, media_type)`.

    `data` is an MP3, M4A, Ogg or WAV file's bytes, at most 2 MB, and `media_type` is such as
    "audio/mpeg". MP3 is the safest, as some browsers lack Ogg or M4A.

    `name` is for whoever keeps the deck: to a player, the card is only "a sound". Its bytes are
    sent to the board only once it is face up. A saved game holds its sounds.
    """

    name: str
    data: bytes = field(repr=False)
    media_type: str

    def __post_init__(self) -> None:
        if not _is_well_typed(self):
            raise TypeError("A Sound takes a name, bytes, and a media type such as 'audio/mpeg'.")


def _is_well_typed(face: Picture | Sound) -> bool:
    return (
        isinstance(face.name, str)
        and isinstance(face.data, bytes)
        and isinstance(face.media_type, str)
    )


class Voiced(str):
    """A text face with a recording of its words: `Voiced(text, sound)`.

    The `Sound` is played when the card is turned, in place of the browser's voice. A `Voiced` is a
    `str`, and is equal to its text alone.
    """

    sound: Sound
    """The recording."""

    def __new__(cls, text: str, sound: Sound) -> "Voiced":
        if not (isinstance(text, str) and isinstance(sound, Sound)):
            raise TypeError("Voiced takes a text and a Sound.")
        self = super().__new__(cls, text)
        self.sound = sound
        return self

    def __reduce__(self) -> tuple[object, ...]:
        return Voiced, (str(self), self.sound)


@dataclass(frozen=True)
class Face:
    """A face with any of words, a picture and a sound: `Face("el perro", Path("dog.jpg"))`.

    Its card shows the picture above the words, and plays the sound when it is turned.

    A deck or a game keeps each face in the plainest form that holds its parts. So words alone
    become a `str`, and words with a sound a `Voiced`, which matches as its words do.
    """

    text: str = ""
    """The words, which may hold maths."""
    picture: Any = None
    """A `Picture`, a `Figure` or None. A deck also takes the `Path` of a photo."""
    sound: Any = None
    """A `Sound` or None. A deck also takes the `Path` of a sound."""

    @property
    def name(self) -> str:
        """Its words, or else the name of its picture or its sound."""
        return self.text or getattr(self.picture or self.sound, "name", "")


AnyFace = str | Figure | Picture | Sound | Face
Pair = tuple[AnyFace, AnyFace]


def parts_of(face: object) -> Face:
    """Any face as its words, its picture and its sound.

    >>> parts_of("sun")
    Face(text='sun', picture=None, sound=None)
    """
    match face:
        case Face():
            return face
        case Voiced():
            return Face(str(face), sound=face.sound)
        case str():
            return Face(face)
        case Sound():
            return Face(sound=face)
    return Face(picture=face)


def face_of(text: str = "", picture: Any = None, sound: Any = None) -> Any:
    """The plainest face that holds these parts.

    >>> face_of("sun"), face_of("", Figure("sun"))
    ('sun', Figure(name='sun'))
    """
    if picture is None and sound is None:
        return text
    if picture is None:
        return Voiced(text, sound) if text else sound
    if not text and sound is None:
        return picture
    return Face(text, picture, sound)


def text_of(face: object) -> str:
    """A face's words, or "". It is `parts_of(face).text`, but quick enough for a whole deck."""
    if isinstance(face, str):
        return face
    return face.text if isinstance(face, Face) else ""


def texts_in(pairs: Iterable[Iterable[object]]) -> Iterator[str]:
    """The words of each face that has any."""
    return filter(None, (text_of(face) for pair in pairs for face in pair))


def name_of(face: AnyFace) -> str:
    """What a deck's keeper calls a face. A sound's name may give its answer away."""
    return face if isinstance(face, str) else face.name


def shown_name_of(face: AnyFace) -> str:
    """What a player calls a face. A figure's name is in their own language."""
    return gettext(face.name) if isinstance(face, Figure) else name_of(face)


def written_face(face: AnyFace) -> Any:
    """A face as JSON holds it, in a saved game or an exported page."""
    if isinstance(face, Face):
        return {"parts": {name: written_face(part) for name, part in vars(face).items() if part}}
    if isinstance(face, Voiced):
        return {"text": str(face), **written_face(face.sound)}
    if isinstance(face, Picture | Sound):
        kind = "picture" if isinstance(face, Picture) else "sound"
        data = base64.b64encode(face.data).decode()
        return {kind: face.name, "media_type": face.media_type, "data": data}
    return {"figure": face.name} if isinstance(face, Figure) else face


def read_face(written: Any) -> AnyFace:
    """The face that `written_face` wrote."""
    if isinstance(written, str):
        return written
    if "parts" in written:
        parts: dict[str, Any] = {name: read_face(part) for name, part in written["parts"].items()}
        return Face(**parts)
    if "figure" in written:
        return Figure(written["figure"])
    data = base64.b64decode(written["data"], validate=True)
    if "sound" not in written:
        return Picture(written["picture"], data, written["media_type"])
    sound = Sound(written["sound"], data, written["media_type"])
    return Voiced(written["text"], sound) if "text" in written else sound


class Kind(NamedTuple):
    """What decides a match: two faces match if they share a group and their sides sum to zero."""

    group: int
    side: int
    """1 or -1; or 0 for a face that matches itself."""


def kinds_of(pairs: Sequence[Pair]) -> dict[AnyFace, Kind]:
    """Each face's kind. Raises ValueError if the pairs cannot share a board.

    Where an answer repeats, either 6 matches either product, but not the other 6:

    >>> kinds = kinds_of([("2x3", "6"), ("1x6", "6")])
    >>> kinds["2x3"], kinds["1x6"], kinds["6"]
    (Kind(group=0, side=1), Kind(group=0, side=1), Kind(group=0, side=-1))
    """
    if risky := _risky_pair(pairs):
        raise ValueError(
            f"These pairs cannot share a board: matching {name_of(risky[0])!r} with "
            f"{name_of(risky[1])!r} could leave cards that match nothing."
        )
    partners = partners_in(pairs)
    kinds: dict[AnyFace, Kind] = {}
    for group, (front, back) in enumerate(pairs):
        if front not in kinds:
            side = 0 if front == back else 1
            kinds |= dict.fromkeys(partners[back], Kind(group, side))
            kinds |= dict.fromkeys(partners[front], Kind(group, -side))
    return kinds


def check_fits_face_up(count: int) -> None:
    """Raise ValueError if a deck of so many pairs is too large for a face-up game."""
    if count > MAX_PAIRS_FACE_UP:
        refusal = gettext(
            "A face-up game goes through the whole deck, which may have up to {most} pairs. "
            "This one has {count}, so split it."
        )
        most = numeral(MAX_PAIRS_FACE_UP, ",")
        raise ValueError(refusal.format(most=most, count=numeral(count, ",")))


def can_share_a_board(pairs: Sequence[tuple[_F, _F]]) -> bool:
    """Whether every order of matches clears the board.

    Here, a player who matched "big" with "grand" would be left with "tall" and "gros":

    >>> can_share_a_board([("big", "grand"), ("tall", "grand"), ("big", "gros")])
    False
    """
    return _risky_pair(pairs) is None


def partners_in(pairs: Sequence[tuple[_F, _F]]) -> dict[_F, set[_F]]:
    """The faces that each face is paired with."""
    partners: defaultdict[_F, set[_F]] = defaultdict(set)
    for front, back in pairs:
        partners[front].add(back)
        partners[back].add(front)
    return partners


def _risky_pair(pairs: Sequence[tuple[_F, _F]]) -> tuple[_F, _F] | None:
    """A pair whose match could strand cards: some front of its group lacks one of the backs."""
    partners = partners_in(pairs)
    for front, back in pairs:
        if any(partners[face] != partners[front] for face in partners[back]):
            return front, back
    return None


def are_among(dealt: Iterable[Pair], pairs: Iterable[tuple[Any, Any]]) -> bool:
    """Whether a deal is from these pairs. A photo or a sound keeps only its name when dealt."""
    unseen = {(name_of(front), name_of(back)) for front, back in dealt}
    return not unseen.difference((name_of(front), name_of(back)) for front, back in pairs)
