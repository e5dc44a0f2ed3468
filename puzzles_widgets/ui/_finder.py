"""Finds the shapes in a patch of a big scene without looking at them all."""

import math
from collections.abc import Iterable, Sequence
from itertools import compress

from ..drawing import Bounds, Shape
from ._changes import Changes

_TALL = 255


class Finder:
    """Keeps a byte for each shape: the row of board units that its top lies in."""

    def __init__(self, shapes: Sequence[Shape]) -> None:
        self._rows = bytearray(map(_row_of, shapes))

    def follow(self, changes: Changes[Shape]) -> None:
        for place, shapes in changes.splices:
            self._rows[place] = map(_row_of, shapes)

    def touching(self, shapes: Sequence[Shape], patches: Iterable[Bounds]) -> list[Shape]:
        """The shapes that reach into any patch, from back to front."""
        patches = list(patches)
        is_near = bytearray(256)
        is_near[_TALL] = True
        for patch in patches:
            for row in range(_row(patch.top - 2), _row(patch.bottom) + 1):
                is_near[row] = True
        near = list(compress(shapes, self._rows.translate(is_near)))
        extents = [shape.bounds for shape in near]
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
