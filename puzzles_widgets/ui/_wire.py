"""Targets, text and pictures as the browser layer reads them, in hundredths of a board unit."""

import hashlib
from collections.abc import Sequence
from typing import Any

from ..drawing import LIGHT, Circle, Image, Path, Polygon, Rect, Segment, Shape, Target, Text
from ..drawing.internal import Painted


def hundredths(*lengths: float) -> list[float]:
    rounded = [round(float(length) * 100, 1) for length in lengths]
    return [int(length) if length.is_integer() else length for length in rounded]


def box(shape: Shape) -> list[float]:
    left, top, right, bottom = shape.bounds
    return hundredths(left, top, right - left, bottom - top)


def colour(name: str | None) -> str:
    """A role stays a role, which the page looks up in its theme."""
    return f"--{name}" if name in LIGHT.colours else name or ""


def target_entry(target: Target, move_number: int, routes: Sequence[Sequence[int]]) -> list[Any]:
    """[move, box, outline, label, enabled, highlight, routes], with moves and spots by number."""
    mark = target.highlight
    highlight = mark and [
        _outline(mark),
        colour(mark.fill),
        colour(mark.stroke),
        *hundredths(mark.line_width),
    ]
    label = str(target.label)
    return [move_number, *area_entry(target.area), label, target.enabled, highlight, routes]


def area_entry(area: Painted) -> list[Any]:
    return [box(area), _outline(area)]


def item_entry(shape: Text | Image) -> dict[str, Any]:
    if isinstance(shape, Image):
        return {"box": box(shape), "picture": picture_name(shape), "label": shape.label}
    style = {"colour": colour(shape.colour), "size": hundredths(shape.size)[0], "bold": shape.bold}
    return {"box": box(shape), "text": shape.text, **style}


def picture_name(image: Image) -> str:
    return hashlib.blake2s(image.data, digest_size=8).hexdigest()


def _outline(shape: Painted) -> str:
    """SVG path data."""

    def at(*lengths: float) -> str:
        return " ".join(map(str, hundredths(*lengths)))

    match shape:
        case Segment(x1, y1, x2, y2):
            return f"M{at(x1, y1, x2, y2)}"
        case Polygon(points):
            return f"M{at(*(n for point in points for n in point))}Z"
        case Path():
            return "".join(step + " ".join(at(*p) for p in points) for step, points in shape.steps)
        case Circle(x, y, r):
            half = f"A{at(r, r)} 0 0 1 "
            return f"M{at(x - r, y)}{half}{at(x + r, y)}{half}{at(x - r, y)}Z"
        case Rect(x, y, width, height):
            r = min(shape.radius, width / 2, height / 2)
            arc, right, bottom = f"A{at(r, r)} 0 0 1 ", x + width, y + height
            return (
                f"M{at(x + r, y)}H{at(right - r)}{arc}{at(right, y + r)}V{at(bottom - r)}"
                f"{arc}{at(right - r, bottom)}H{at(x + r)}{arc}{at(x, bottom - r)}"
                f"V{at(y + r)}{arc}{at(x + r, y)}Z"
            )
