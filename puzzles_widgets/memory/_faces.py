"""What a card can show. A text face, which may hold LaTeX maths, is a plain `str`."""

from dataclasses import dataclass, field

MOST_CHARACTERS = 2_000


@dataclass(frozen=True)
class Figure:
    """One of the built-in drawings, by its spoken name."""

    name: str


@dataclass(frozen=True)
class Picture:
    """An image file's bytes, already scaled down to a card, and its spoken name."""

    name: str
    data: bytes = field(repr=False)
    media_type: str

    def __post_init__(self) -> None:
        kinds = (self.name, str), (self.data, bytes), (self.media_type, str)
        if not all(isinstance(value, kind) for value, kind in kinds):
            raise TypeError("A Picture takes a name, bytes, and a media type such as 'image/png'.")


Face = str | Figure | Picture
Pair = tuple[Face, Face]


def spoken(face: Face) -> str:
    return face if isinstance(face, str) else face.name
