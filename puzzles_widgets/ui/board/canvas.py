"""The canvas, and shapes as its commands. No other module uses ipycanvas's private names.

Stock canvases share one unlocked manager, which mixes up threads and dies after a page reload.
"""

import json
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import chain
from typing import Any

from ipycanvas import Canvas
from ipycanvas.canvas import COMMANDS, _CanvasManager

from puzzles_widgets.drawing import Circle, Path, Polygon, Rect, Segment, Theme
from puzzles_widgets.drawing.shapes import Painted

Command = str
"""One command or several, as JSON with commas between. A shape's text is written only once."""

SHAPES_CACHED = 8192


def call(method: str, *numbers: float) -> Command:
    """A call of one of the 2D context's methods."""
    return f"[{COMMANDS[method]},[{','.join(map(str, numbers))}]]"


@lru_cache(maxsize=1024)
def assign(attribute: str, value: str | int) -> Command:
    """An assignment to one of the 2D context's attributes."""
    return f"[{COMMANDS['set']},[{Canvas.ATTRS[attribute]},{json.dumps(value)}]]"


class FrameCanvas(Canvas):
    """A canvas with a manager of its own, painted one whole frame at a time."""

    def __init__(self) -> None:
        super().__init__(_canvas_manager=_CanvasManager(), width=1, height=1)

    @property
    def channel(self) -> str:
        """The id of the model that receives the frames."""
        return str(self._canvas_manager.model_id)

    def paint(self, commands: Sequence[Command], rider: Mapping[str, Any] | None = None) -> None:
        """Send one message. `rider` is the layer's update, which ipycanvas ignores."""
        # A reloaded page has forgotten which canvas is current, so every frame says.
        switch = f'[{COMMANDS["switchCanvas"]},["IPY_MODEL_{self.model_id}"]]'
        data = f"[{','.join([switch, *commands])}]".encode()
        self._canvas_manager.send({"dtype": "uint8", "rider": rider}, buffers=[data])

    def close(self) -> None:
        super().close()
        self._canvas_manager.close()


GRAIN = 1000
"""Lengths go to the canvas in whole thousandths of a board unit."""
_PATH_METHODS = {
    "M": "moveTo",
    "L": "lineTo",
    "Q": "quadraticCurveTo",
    "C": "bezierCurveTo",
    "Z": "closePath",
}


def strokes(shapes: Iterable[Painted], theme: Theme) -> Iterator[Command]:
    """The commands that paint some shapes. A style is set only where it differs from the last."""
    fill = None
    stroke = None
    width = None
    for shape in shapes:
        if shape.fill and shape.fill != fill:
            fill = shape.fill
            yield assign("fill_style", theme[fill])
        if shape.stroke and shape.stroke != stroke:
            stroke = shape.stroke
            yield assign("stroke_style", theme[stroke])
        if shape.stroke and shape.line_width != width:
            width = shape.line_width
            yield assign("line_width", max(1, round(width * GRAIN)))
        if commands := _commands_for(shape):
            yield commands


@lru_cache(maxsize=SHAPES_CACHED)
def _commands_for(shape: Painted) -> Command:
    return ",".join(_paint(shape))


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
            rounded_down = math.floor(radius * GRAIN) / GRAIN
            for corner, following in zip(corners, corners[1:] + corners[:1], strict=True):
                yield _measured("arcTo", *corner, *following, rounded_down)
            yield call("closePath")
        case Polygon(points):
            yield from (_measured("lineTo", *point) for point in points)
            yield call("closePath")
        case Path():
            for step, points in shape.steps:
                yield _measured(_PATH_METHODS[step], *chain.from_iterable(points))


def _measured(method: str, *lengths: float) -> Command:
    """A call whose arguments are lengths in board units."""
    return call(method, *[round(length * GRAIN) for length in lengths])
