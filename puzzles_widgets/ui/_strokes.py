"""Shapes as canvas commands, in whole thousandths of a board unit."""

import math
from collections.abc import Iterable, Iterator
from typing import Any

from ..drawing import Circle, Path, Polygon, Rect, Segment, Theme
from ..drawing.internal import Painted
from ._canvas import Command, assign, call

GRAIN = 1000
_PATH_METHODS = {
    "M": "moveTo",
    "L": "lineTo",
    "Q": "quadraticCurveTo",
    "C": "bezierCurveTo",
    "Z": "closePath",
}


def strokes(shapes: Iterable[Painted], theme: Theme) -> Iterator[Command]:
    in_force: dict[str, Any] = {}

    def use(**style: Any) -> Iterator[Command]:
        for attribute, value in style.items():
            if in_force.get(attribute) != value:
                in_force[attribute] = value
                yield assign(attribute, value)

    for shape in shapes:
        if shape.fill:
            yield from use(fill_style=theme[shape.fill])
        if shape.stroke:
            width = max(1, round(shape.line_width * GRAIN))
            yield from use(stroke_style=theme[shape.stroke], line_width=width)
        yield from _paint(shape)


def _paint(shape: Painted) -> Iterator[Command]:
    match shape:
        case Segment(x1, y1, x2, y2):
            if shape.stroke:
                yield _measured("strokeLine", x1, y1, x2, y2)
        case Circle(x, y, radius):
            if shape.fill:
                yield _measured("fillCircle", x, y, abs(radius))
            if shape.stroke:
                yield _measured("strokeCircle", x, y, abs(radius))
        case Rect(x, y, width, height) if not shape.radius and shape.fill and not shape.stroke:
            yield _measured("fillRect", x, y, width, height)
        case _:
            yield call("beginPath")
            yield from _outline(shape)
            if shape.fill:
                yield call("fill")
            if shape.stroke:
                yield call("stroke")


def _outline(shape: Rect | Polygon | Path) -> Iterator[Command]:
    match shape:
        case Rect(x, y, width, height):
            radius = max(0, min(shape.radius, width / 2, height / 2))
            corners = [(x + width, y), (x + width, y + height), (x, y + height), (x, y)]
            yield _measured("moveTo", x + radius, y)
            for corner, following in zip(corners, corners[1:] + corners[:1], strict=True):
                yield _measured("arcTo", *corner, *following, math.floor(radius * GRAIN) / GRAIN)
            yield call("closePath")
        case Polygon(points):
            yield from (_measured("lineTo", *point) for point in points)
            yield call("closePath")
        case Path():
            for step, points in shape.steps:
                yield _measured(_PATH_METHODS[step], *(n for point in points for n in point))


def _measured(method: str, *lengths: float) -> Command:
    return call(method, *[round(length * GRAIN) for length in lengths])
