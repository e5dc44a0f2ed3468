"""Keeps a canvas equal to the newest scene, sending only what changed."""

import math
from collections.abc import Sequence

from ..drawing import LIGHT, Bounds, Image, Scene, Shape, Text, Theme
from ._canvas import FrameCanvas, assign, call
from ._strokes import GRAIN, strokes

_MOST_PIXELS = 4096  # a side; phones refuse bigger canvases
_MOST_PATCHES = 12
_BLUR = 1.5  # pixels that smoothing may touch beyond a shape


class Painter:
    def __init__(self) -> None:
        self.canvas = FrameCanvas()
        self._theme = LIGHT
        self._wanted_scale: float | None = None

    def suit(self, pixels_a_unit: float, theme: Theme) -> bool:
        """Take note of the page's needs, and say whether they changed."""
        before = self._wanted_scale, self._theme
        self._wanted_scale, self._theme = pixels_a_unit, theme
        return before != (pixels_a_unit, theme)

    def repaint(self, scene: Scene) -> None:
        scale = self._wanted_scale or scene.unit_pixels[1]
        scale = min(scale, _MOST_PIXELS / max(scene.width, scene.height))
        with self.canvas.hold_sync():
            self.canvas.width = max(1, round(scene.width * scale))
            self.canvas.height = max(1, round(scene.height * scale))
        self._paint(scene, scene.shapes, [Bounds(0, 0, self.canvas.width, self.canvas.height)])

    def patch(self, scene: Scene, changed: Sequence[Shape]) -> None:
        """Paint again wherever a changed shape lies, or lay."""
        across, down = self.canvas.width / scene.width, self.canvas.height / scene.height
        patches = _merged(
            [
                Bounds(
                    math.floor(shape.bounds.left * across - _BLUR),
                    math.floor(shape.bounds.top * down - _BLUR),
                    math.ceil(shape.bounds.right * across + _BLUR),
                    math.ceil(shape.bounds.bottom * down + _BLUR),
                )
                for shape in changed
                if not isinstance(shape, Text | Image)
            ]
        )
        if not patches:
            return
        extents = [shape.bounds for shape in scene.shapes]
        touched: set[int] = set()
        for patch in patches:
            x1, x2 = (patch.left - _BLUR) / across, (patch.right + _BLUR) / across
            y1, y2 = (patch.top - _BLUR) / down, (patch.bottom + _BLUR) / down
            touched.update(
                index
                for index, box in enumerate(extents)
                if box[1] < y2 and box[3] > y1 and box[0] < x2 and box[2] > x1
            )
        self._paint(scene, [scene.shapes[index] for index in sorted(touched)], patches)

    def _paint(self, scene: Scene, shapes: Sequence[Shape], patches: Sequence[Bounds]) -> None:
        width, height = self.canvas.width, self.canvas.height
        painted = (shape for shape in shapes if not isinstance(shape, Text | Image))
        scales = round(width / scene.width / GRAIN, 8), round(height / scene.height / GRAIN, 8)
        self.canvas.paint(
            [
                call("save"),
                call("beginPath"),
                *(call("rect", x1, y1, x2 - x1, y2 - y1) for x1, y1, x2, y2 in patches),
                call("clip"),
                call("clearRect", 0, 0, width, height),
                call("scale", *scales),
                assign("line_cap", "round"),
                assign("line_join", "round"),
                *strokes(painted, self._theme),
                call("restore"),
            ]
        )


def _merged(boxes: Sequence[Bounds]) -> list[Bounds]:
    """A few boxes that cover all of these."""
    merged: list[Bounds] = []
    for box in boxes:
        near = [other for other in merged if _overlap(box, other)]
        merged = [other for other in merged if other not in near] + [_around([box, *near])]
        if len(merged) > _MOST_PATCHES:
            return [_around(boxes)]
    return merged


def _overlap(a: Bounds, b: Bounds) -> bool:
    return a.left <= b.right and b.left <= a.right and a.top <= b.bottom and b.top <= a.bottom


def _around(boxes: Sequence[Bounds]) -> Bounds:
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return Bounds(min(lefts), min(tops), max(rights), max(bottoms))
