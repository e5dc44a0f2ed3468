"""A word's faces for a page, a spreadsheet or a deck. They come as a saved game has them."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

from puzzles_widgets.decks.cards.fronts import loudspeaker, picture_shapes, square_svg
from puzzles_widgets.decks.cards.pairs import Figure, Pair, parts_of, read_face, shown_name_of
from puzzles_widgets.decks.faces import with_media
from puzzles_widgets.decks.maths.typesetting import typeset
from puzzles_widgets.decks.problems import DeckError
from puzzles_widgets.drawing import Inline, Rect, Shape
from puzzles_widgets.server.classroom.reports.live_page import without_suffix
from puzzles_widgets.server.library.files import LibraryFiles
from puzzles_widgets.server.library.references import ReadyMedia, key_of, reference_to

Folders = Sequence[LibraryFiles]


class ShownFace(NamedTuple):
    """A face in a line of a page."""

    name: str
    icon: str
    """The address of its picture, or of a loudspeaker for a sound alone, or ""."""
    runs: Sequence[str | Inline]
    """Its words and its formulas."""


def plain_text(written: Any) -> str:
    """A face's words, or else the name of its picture or its sound."""
    if isinstance(written, str):
        return written
    parts = parts_of(read_face(written))
    return parts.text or without_suffix(shown_name_of(parts.picture or parts.sound))


def shown_faces(written: Sequence[Any], folders: Folders) -> Iterator[ShownFace]:
    """A word's two faces, or one if it matches itself."""
    front, back = written
    for face in [front] if front == back else written:
        parts = parts_of(read_face(face))
        name = plain_text(face)
        icon = _icon_of(parts.picture, folders) if parts.picture else ""
        if parts.text:
            yield ShownFace(name, icon, typeset(name) or [name])
        elif parts.picture:
            yield ShownFace(name, icon, [] if icon else [name])
        else:
            yield ShownFace(name, _address_of(loudspeaker(0.5, 0.5, 0.36)), [name])


def pair_to_deal(written: Sequence[Any], folders: Folders) -> Pair | None:
    """A word with its pictures and sounds, or None if only a pupil's homework page had them."""
    front, back = map(read_face, written)
    try:
        pairs: Sequence[Pair] = with_media([(front, back)], partial(_read, folders=folders))
    except DeckError:
        return None
    return pairs[0]


def _icon_of(picture: Any, folders: Folders) -> str:
    try:
        whole = picture if isinstance(picture, Figure) else _read(picture, folders)
    except DeckError:
        return ""
    return _address_of(picture_shapes(whole, Rect(0, 0, 1, 1)))


def _address_of(shapes: Sequence[Shape]) -> str:
    return Inline(square_svg(shapes), 1, 1).url


def _read(media: ReadyMedia, folders: Folders) -> Any:
    """The picture or the sound that a reference leads to. Raises DeckError if it is lost."""
    reference = reference_to(media, key_of(media))
    for folder in folders:
        with suppress(DeckError):
            return folder.read_media([reference])[0]
    raise DeckError(f"{media.name} is lost.")
