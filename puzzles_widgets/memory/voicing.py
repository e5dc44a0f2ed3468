"""What each card sounds like: its recording, its text read aloud, or nothing."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal

from puzzles_widgets.decks.cards.pairs import AnyFace, Pair, parts_of, shown_name_of
from puzzles_widgets.decks.maths.typesetting import has_maths
from puzzles_widgets.drawing import Audio, Speech
from puzzles_widgets.language import gettext
from puzzles_widgets.language.writing import folded

Side = Literal["front", "back"]
Languages = tuple[str | None, str | None]

SIDES: tuple[Side, Side] = ("front", "back")
_LANGUAGE_TAG = re.compile(r"[A-Za-z]{2,3}(-[A-Za-z0-9]{2,8}){0,3}")


class Voicing:
    """The sounds of some pairs, given a language for each side and a side that is only heard."""

    def __init__(
        self,
        pairs: Sequence[Pair] = (),
        read_aloud: Languages | None = None,
        spoken_only: Side | None = None,
    ) -> None:
        # A face that is both a front and a back counts as a front.
        self._sides: dict[AnyFace, Side] = {back: "back" for _, back in pairs}
        self._sides.update({front: "front" for front, _ in pairs})
        self._languages = dict(zip(SIDES, read_aloud or (None, None), strict=True))
        self._spoken_only = spoken_only
        sounds = [self.sound(face) for pair in pairs for face in pair]
        self.is_silent = not any(sounds)
        self.languages = sorted({sound.language for sound in sounds if isinstance(sound, Speech)})

    def sound(self, face: AnyFace) -> Audio | Speech | None:
        """A face's recording, or else its text read aloud, unless that holds a formula."""
        parts = parts_of(face)
        if parts.sound:
            return Audio(parts.sound.data, parts.sound.media_type)
        side = self._sides.get(face)
        language = self._languages[side] if side else None
        if language and parts.text and not has_maths(parts.text):
            return Speech(parts.text, language, essential=side == self._spoken_only)
        return None

    def is_only_heard(self, face: AnyFace) -> bool:
        """Whether a face has a sound, and shows no words."""
        is_hidden = self._spoken_only is not None and self._sides.get(face) == self._spoken_only
        return (is_hidden or not parts_of(face).text) and self.sound(face) is not None

    def label(self, face: AnyFace) -> str:
        """What a screen reader may say of a card."""
        parts = parts_of(face)
        picture = shown_name_of(parts.picture) if parts.picture else ""
        words = gettext("a sound") if self.is_only_heard(face) else parts.text
        return ", ".join(filter(None, [picture, words]))


def checked_read_aloud(value: object) -> Languages | None:
    """A language for each side, or None if neither is read.

    >>> checked_read_aloud("fr"), checked_read_aloud(["es", None]), checked_read_aloud([None, None])
    (('fr', 'fr'), ('es', None), None)
    >>> checked_read_aloud("es,en"), checked_read_aloud("es,"), checked_read_aloud("")
    (('es', 'en'), ('es', None), None)
    """
    if value is None:
        return None
    sides = _tags_in(value) if isinstance(value, str) else value
    match sides:
        case (None, None):
            return None
        case (str() | None as front, str() | None as back):
            if all(tag is None or _LANGUAGE_TAG.fullmatch(tag) for tag in (front, back)):
                return front, back
    raise ValueError(
        'read_aloud must be a language tag for each side, such as ("es", "en-GB"), with None for '
        f"a side that is not read; not {value!r}."
    )


def _tags_in(text: str) -> list[str | None]:
    """The tags in a link's text. One tag alone serves both sides."""
    tags = [tag.strip() or None for tag in text.split(",")]
    return tags * 2 if len(tags) == 1 else tags


def checked_spoken_only(value: object) -> Side | None:
    if value is None:
        return None
    for side in SIDES:
        if isinstance(value, str) and folded(value) == side:
            return side
    raise ValueError(f'spoken_only must be "front", "back" or None, not {value!r}.')


def is_heard(side: Side, read_aloud: Languages | None, pairs: Iterable[Sequence[object]]) -> bool:
    """Whether a side has a language to be read in, or recordings of its words."""
    index = SIDES.index(side)
    has_language = bool(read_aloud and read_aloud[index])
    faces = (parts_of(pair[index]) for pair in pairs)
    return has_language or any(face.text and face.sound for face in faces)


def check_is_heard(settings: Mapping[str, Any]) -> None:
    """Raise ValueError if a widget's settings leave a side with neither words nor a voice."""
    side = checked_spoken_only(settings["spoken_only"])
    if side and not is_heard(side, settings["read_aloud"], settings["deck"] or ()):
        raise ValueError(
            f"A side that is spoken only needs a language: the {side}s have none to be read "
            "aloud in, and no recordings."
        )
