"""Targets, text, pictures and sounds as the JSON entries that static/layer.js reads.

Lengths are in hundredths of a board unit.
"""

import base64
import hashlib
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain
from typing import Any

from puzzles_widgets.drawing import (
    LIGHT,
    Audio,
    Circle,
    Image,
    Note,
    Path,
    Polygon,
    Rect,
    Segment,
    Shape,
    Speech,
    Target,
    Text,
)
from puzzles_widgets.drawing.scene import Area
from puzzles_widgets.drawing.shapes import Painted

from .canvas import SHAPES_CACHED


def hundredths(*lengths: float) -> list[float]:
    rounded = [round(float(length) * 100, 1) for length in lengths]
    return [int(length) if length.is_integer() else length for length in rounded]


def box_entry(shape: Shape) -> list[float]:
    left, top, right, bottom = shape.bounds
    return hundredths(left, top, right - left, bottom - top)


def _colour(name: str | None) -> str:
    """A CSS colour, or a role such as "--ink", which the page looks up in its theme."""
    if name in LIGHT.colours:
        return f"--{name}"
    return name or ""


def target_entry(
    target: Target, move_number: int, routes: Sequence[Sequence[int]], origin: int | None
) -> list[Any]:
    """[move, box, outline, label, enabled, highlight, routes], then whatever else it has."""
    highlight = _highlight_entry(target.highlight) if target.highlight else None
    label = str(target.label)
    entry = [move_number, *area_entry(target.area), label, target.enabled, highlight, routes]
    sound = _sound_entry(target.sound, target.area) if target.sound else None
    extras = {"sound": sound, "origin": origin, "key": target.key}
    extras = {name: extra for name, extra in extras.items() if extra is not None}
    return [*entry, extras] if extras else entry


def _highlight_entry(shape: Painted) -> list[Any]:
    colours = [_colour(shape.fill), _colour(shape.stroke)]
    return [_outline(shape), *colours, *hundredths(shape.line_width)]


def _named_sound(sound: Audio | Speech) -> dict[str, Any]:
    """A sound, with a name by which the page sees that it is new."""
    if isinstance(sound, Audio):
        return {"name": digest(sound.data)}
    return {"name": sound.text, "text": sound.text, "language": sound.language}


def _sound_entry(sound: Audio | Speech, area: Area) -> dict[str, Any]:
    """A target's sound. Essential speech has a stand-in: its words, for a browser with no voice."""
    entry = _named_sound(sound)
    if isinstance(sound, Audio) or not sound.essential:
        return entry
    left, top, right, bottom = (sound.box or area).bounds
    side = min(right - left, bottom - top)
    rim = 0 if sound.box else 0.08 * side
    inside = left + rim, top + rim, right - left - 2 * rim, bottom - top - 2 * rim
    words = Text(sound.text, *inside, colour="card-ink", size=side / 2 if sound.box else 3 * rim)
    return {**entry, "standIn": {**item_entry(words), "isStandIn": True}}


def area_entry(area: Painted) -> list[Any]:
    return [box_entry(area), _outline(area)]


def item_entry(shape: Text | Image) -> dict[str, Any]:
    if isinstance(shape, Image):
        return {"box": box_entry(shape), "picture": picture_name(shape), "label": shape.label}
    return {
        "box": box_entry(shape),
        "text": _wording(shape),
        "colour": _colour(shape.colour),
        "size": hundredths(shape.size)[0],
        "bold": shape.bold,
    }


def note_entry(note: Note) -> dict[str, Any]:
    sounds = [_named_sound(sound) for sound in note.sounds]
    return {"label": note.text, "text": _wording(note), "sounds": sounds}


def _wording(words: Text | Note) -> str | list[Any]:
    runs = [
        run if isinstance(run, str) else [run.url, run.width, run.height, run.depth]
        for run in words.runs
    ]
    return runs or words.text


def picture_name(image: Image) -> str:
    return digest(image.data)


def digest(data: bytes) -> str:
    return hashlib.blake2s(data, digest_size=8).hexdigest()


def audio_url(audio: Audio) -> str:
    return f"data:{audio.media_type};base64,{base64.b64encode(audio.data).decode()}"


@lru_cache(maxsize=SHAPES_CACHED)
def _outline(shape: Painted) -> str:
    """SVG path data."""

    def at(*lengths: float) -> str:
        return " ".join(map(str, hundredths(*lengths)))

    match shape:
        case Segment(x1, y1, x2, y2):
            return f"M{at(x1, y1, x2, y2)}"
        case Polygon(points):
            return f"M{at(*chain.from_iterable(points))}Z"
        case Path():
            return "".join(step + at(*chain.from_iterable(points)) for step, points in shape.steps)
        case Circle(x, y, r):
            half = f"A{at(r, r)} 0 0 1 "
            return f"M{at(x - r, y)}{half}{at(x + r, y)}{half}{at(x - r, y)}Z"
        case Rect(x, y, width, height):
            r = min(shape.radius, width / 2, height / 2)
            arc = f"A{at(r, r)} 0 0 1 "
            right = x + width
            bottom = y + height
            return (
                f"M{at(x + r, y)}H{at(right - r)}{arc}{at(right, y + r)}V{at(bottom - r)}"
                f"{arc}{at(right - r, bottom)}H{at(x + r)}{arc}{at(x, bottom - r)}"
                f"V{at(y + r)}{arc}{at(x + r, y)}Z"
            )
