"""Works out the canvas commands that lead to the newest scene, touching only what changed."""

import math
from collections.abc import Iterable, Sequence
from itertools import compress

from puzzles_widgets.drawing import LIGHT, Bounds, Scene, Shape, Theme
from puzzles_widgets.drawing.shapes import Painted
from puzzles_widgets.engine import giving_way

from .canvas import GRAIN, Command, FrameCanvas, assign, call, strokes
from .changes import Changes

_MOST_PIXELS = 4096  # a side; phones refuse bigger canvases
_MOST_PATCHES = 12
_TALL = 255  # stands for the row of a shape that spans many
_BLUR = 1.5  # pixels that smoothing may touch beyond a shape


class Painter:
    """The source of the commands that keep one canvas in step with a series of scenes."""

    def __init__(self, canvas: FrameCanvas) -> None:
        self._canvas = canvas
        self._finder = Finder(())
        self._theme = LIGHT
        self._wanted_scale: float | None = None

    def set_look(self, pixels_a_unit: float, theme: Theme) -> bool:
        """Take note of the page's needs, and say whether they changed."""
        before = self._wanted_scale, self._theme
        self._wanted_scale, self._theme = pixels_a_unit, theme
        return before != (pixels_a_unit, theme)

    def repaint(self, scene: Scene) -> list[Command]:
        scale = self._wanted_scale or scene.unit_pixels[1]
        scale = min(scale, _MOST_PIXELS / max(scene.width, scene.height))
        width, height = (max(1, round(side * scale)) for side in (scene.width, scene.height))
        with self._canvas.hold_sync():
            self._canvas.width, self._canvas.height = width, height
        self._finder = Finder(scene.shapes)
        return self._paint(scene, scene.shapes, [Bounds(0, 0, width, height)])

    def patch(self, scene: Scene, changes: Changes[Shape]) -> list[Command]:
        """Paint again wherever a changed shape lies, or lay."""
        self._finder.follow(changes)
        across, down = self._canvas.width / scene.width, self._canvas.height / scene.height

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
        touched = self._finder.touching(scene.shapes, map(in_units, patches))
        return self._paint(scene, touched, patches)

    def _paint(
        self, scene: Scene, shapes: Sequence[Shape], patches: Sequence[Bounds]
    ) -> list[Command]:
        width, height = self._canvas.width, self._canvas.height
        scales = round(width / scene.width / GRAIN, 8), round(height / scene.height / GRAIN, 8)
        return [
            call("save"),
            call("beginPath"),
            *(call("rect", x1, y1, x2 - x1, y2 - y1) for x1, y1, x2, y2 in patches),
            call("clip"),
            call("clearRect", 0, 0, width, height),
            call("scale", *scales),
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


class Finder:
    """An index that finds the shapes in a patch of a big scene without looking at them all.

    It keeps a byte for each shape: the row of board units that its top lies in.
    """

    def __init__(self, shapes: Sequence[Shape]) -> None:
        self._rows = bytearray(map(_row_of, giving_way(shapes)))

    def follow(self, changes: Changes[Shape]) -> None:
        for span, shapes in giving_way(changes.splices):
            self._rows[span] = map(_row_of, shapes)

    def touching(self, shapes: Sequence[Shape], patches: Iterable[Bounds]) -> list[Shape]:
        """The shapes that reach into any patch, from back to front."""
        patches = list(patches)
        is_near = bytearray(256)
        is_near[_TALL] = True
        for patch in patches:
            for row in range(_row(patch.top - 2), _row(patch.bottom) + 1):
                is_near[row] = True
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
    return _TALL if bounds.bottom - bounds.top > 2 else _row(bounds.top)
