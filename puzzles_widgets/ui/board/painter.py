"""Works out the canvas commands that lead to the newest scene, touching only what changed."""

import math
from collections.abc import Sequence
from itertools import compress

from puzzles_widgets.drawing import LIGHT, Bounds, Scene, Shape, Theme
from puzzles_widgets.drawing.shapes import Painted
from puzzles_widgets.engine import giving_way

from .canvas import GRAIN, Command, FrameCanvas, assign, call, strokes
from .changes import Changes

_MOST_PIXELS = 4096  # a side; phones refuse bigger canvases
_MOST_PATCHES = 12
_MOST_HEIGHT = 2  # in board units, of a shape that is indexed by its row
_TALL = 255  # stands for the row of a taller shape
_BLUR = 1.5  # pixels that smoothing may touch beyond a shape


class Painter:
    """The source of the commands that keep one canvas in step with a series of scenes."""

    def __init__(self, canvas: FrameCanvas) -> None:
        self._canvas = canvas
        self._index = ShapeIndex(())
        self._theme = LIGHT
        self._wanted_scale: float | None = None

    def set_appearance(self, pixels_a_unit: float, theme: Theme) -> bool:
        """Take note of the page's needs, and say whether they changed."""
        has_changed = pixels_a_unit != self._wanted_scale or theme != self._theme
        self._wanted_scale = pixels_a_unit
        self._theme = theme
        return has_changed

    def repaint(self, scene: Scene) -> list[Command]:
        """Size the canvas for a scene, and paint all of it."""
        _, largest_unit = scene.unit_pixels
        scale = self._wanted_scale or largest_unit
        scale = min(scale, _MOST_PIXELS / max(scene.width, scene.height))
        width = max(1, round(scene.width * scale))
        height = max(1, round(scene.height * scale))
        with self._canvas.hold_sync():
            self._canvas.width = width
            self._canvas.height = height
        self._index = ShapeIndex(scene.shapes)
        return self._paint(scene, scene.shapes, [Bounds(0, 0, width, height)])

    def patch(self, scene: Scene, changes: Changes[Shape]) -> list[Command]:
        """Paint again wherever a changed shape lies, or lay."""
        self._index.apply(changes)
        across = self._canvas.width / scene.width
        down = self._canvas.height / scene.height

        def in_pixels(box: Bounds) -> Bounds:
            return Bounds(
                math.floor(box.left * across - _BLUR),
                math.floor(box.top * down - _BLUR),
                math.ceil(box.right * across + _BLUR),
                math.ceil(box.bottom * down + _BLUR),
            )

        def in_units(box: Bounds) -> Bounds:
            return Bounds(
                (box.left - _BLUR) / across,
                (box.top - _BLUR) / down,
                (box.right + _BLUR) / across,
                (box.bottom + _BLUR) / down,
            )

        changed = _on_canvas([*changes.removed, *changes.added])
        if not changed:
            return []
        patches = _merged([in_pixels(shape.bounds) for shape in giving_way(changed)])
        touched = self._index.touching(scene.shapes, [in_units(patch) for patch in patches])
        return self._paint(scene, touched, patches)

    def _paint(
        self, scene: Scene, shapes: Sequence[Shape], patches: Sequence[Bounds]
    ) -> list[Command]:
        """Clear some patches, which are in pixels, and paint the shapes within them."""
        width = self._canvas.width
        height = self._canvas.height
        across = round(width / scene.width / GRAIN, 8)
        down = round(height / scene.height / GRAIN, 8)
        return [
            call("save"),
            call("beginPath"),
            *(call("rect", x1, y1, x2 - x1, y2 - y1) for x1, y1, x2, y2 in patches),
            call("clip"),
            call("clearRect", 0, 0, width, height),
            call("scale", across, down),
            assign("line_cap", "round"),
            assign("line_join", "round"),
            *strokes(giving_way(_on_canvas(shapes)), self._theme),
            call("restore"),
        ]


def _on_canvas(shapes: Sequence[Shape]) -> list[Painted]:
    return [shape for shape in shapes if isinstance(shape, Painted)]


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


class ShapeIndex:
    """An index that finds the shapes in a patch of a big scene without looking at them all.

    It keeps a byte for each shape: the row of board units that its top lies in.
    """

    def __init__(self, shapes: Sequence[Shape]) -> None:
        self._rows = bytearray(map(_row_of, giving_way(shapes)))

    def apply(self, changes: Changes[Shape]) -> None:
        for span, shapes in giving_way(changes.splices):
            self._rows[span] = map(_row_of, shapes)

    def touching(self, shapes: Sequence[Shape], patches: Sequence[Bounds]) -> list[Shape]:
        """The shapes that reach into any patch, from back to front."""
        is_near = bytearray(256)  # by row
        is_near[_TALL] = True
        for patch in patches:
            for row in range(_row(patch.top - _MOST_HEIGHT), _row(patch.bottom) + 1):
                is_near[row] = True
        # `translate` looks up every shape's row at the speed of C.
        near = list(compress(shapes, self._rows.translate(is_near)))
        extents = [shape.bounds for shape in giving_way(near)]
        found = {
            index
            for left, top, right, bottom in patches
            for index, box in enumerate(extents)
            if box[0] < right and box[2] > left and box[1] < bottom and box[3] > top
        }
        return [near[index] for index in sorted(found)]


def _row(y: float) -> int:
    return min(max(math.floor(y), 0), _TALL - 1)


def _row_of(shape: Shape) -> int:
    bounds = shape.bounds
    return _TALL if bounds.bottom - bounds.top > _MOST_HEIGHT else _row(bounds.top)
