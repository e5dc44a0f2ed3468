"""A bot's thoughts on the board: a badge with a number for each move, and the best one filled."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import product, starmap
from typing import Any

from puzzles_widgets.drawing import Bounds, Rect, Scene, Segment, Shape, Target, Text
from puzzles_widgets.language import numeral

Point = tuple[float, float]

_MOST_BADGES = 200
_PHONE_PIXELS, _TEXT_PIXELS = 280, 10.5  # a board's width, and the size of a badge's text on it
_LONGEST_LABEL = 12
_TOWARDS_TARGET = 0.6
_NUDGES = sorted(product(range(-8, 9), range(-6, 7)), key=lambda by: math.hypot(2 * by[0], by[1]))
"""Steps across and down from a badge's place, in half badges, the shortest first."""


def with_thoughts(scene: Scene, thoughts: Sequence[tuple[Any, float]]) -> Scene:
    """The scene with each value on its move's target, or as near as it can be read."""
    if not thoughts:
        return scene
    targets = {target.move: target for target in reversed(scene.targets)}
    ranked = sorted(thoughts, key=lambda thought: thought[1], reverse=True)
    shown = [(n, targets[move], value) for n, (move, value) in enumerate(ranked) if move in targets]
    del shown[_MOST_BADGES:]
    crowds = Counter(_place(target) for _, target, _ in shown)
    least, most = scene.unit_pixels
    size = _TEXT_PIXELS / max(least, min(most, _PHONE_PIXELS / max(scene.width, scene.height)))
    # The game's text lies above all that is painted, so a badge cannot cover it.
    taken = [_letters_of(shape) for shape in scene.shapes if isinstance(shape, Text)]
    lines: list[Shape] = []
    badges: list[Shape] = []
    for rank, target, value in shown:
        words, origin = _written(value), target.origin
        if crowds[_place(target)] > 1 and origin is None:  # Only its name tells which move it is.
            words = f"{_shortened(str(target.label))} {words}"
        width, height = size * (0.62 * len(words) + 0.5), size * 1.25
        taken.append(box := _room_for(target, width, height, scene, taken))
        if origin is not None:
            start = _between(_middle(origin.bounds), _middle(box), 0.3)  # clear of the piece's mark
            thickness = size / (8 if rank else 4)
            lines.append(Segment(*start, *_middle(box), stroke="note", line_width=thickness))
        paper, ink = ("surface", "ink") if rank else ("note", "surface")
        frame = box.left, box.top, width, height
        badges += [
            Rect(*frame, radius=height / 2, fill=paper, stroke="note", line_width=size / 10),
            Text(words, *frame, colour=ink, size=size, bold=not rank),
        ]
    return replace(scene, shapes=(*scene.shapes, *lines, *badges))


def _written(value: float) -> str:
    """A number in few characters.

    >>> [_written(value) for value in (3, 0.1234, 12.345, 2048.4, 1.5e9, math.inf)]
    ['3', '0.12', '12.3', '2048', '1.5e9', '∞']
    """
    size = abs(value)
    spec = ".2g" if size < 1 else ".0f" if 100 <= size < 1e6 else ".3g"
    digits = "∞" if size >= 1e300 else numeral(float(size), spec)
    return "−" * int(value < 0) + digits.replace("e+0", "e").replace("e+", "e")


def _shortened(label: str) -> str:
    return label if len(label) <= _LONGEST_LABEL else f"{label[: _LONGEST_LABEL - 1]}…"


def _place(target: Target) -> Point:
    """Where a move's badge belongs: where its result shows, or for a piece, on the way there."""
    if (origin := target.origin) is None:
        return _middle((target.highlight or target.area).bounds)
    return _between(_middle(origin.bounds), _middle(target.area.bounds), _TOWARDS_TARGET)


def _room_for(
    target: Target, width: float, height: float, scene: Scene, taken: Sequence[Bounds]
) -> Bounds:
    """The nearest free box within the target, or else within the scene, or else one not free."""
    (x, y), area, whole = (
        _place(target),
        target.area.bounds,
        Bounds(0, 0, scene.width, scene.height),
    )

    def nudged(room: Bounds, by: tuple[int, int]) -> Bounds:
        left = max(room.left, min(x + (0.53 * by[0] - 0.5) * width, room.right - width))
        top = max(room.top, min(y + (0.53 * by[1] - 0.5) * height, room.bottom - height))
        return Bounds(left, top, left + width, top + height)

    fits = width <= area.right - area.left and height <= area.bottom - area.top
    boxes = starmap(nudged, product([area, whole] if fits else [whole], _NUDGES))
    free = (box for box in boxes if not any(_overlap(box, other) for other in taken))
    return next(free, nudged(whole, (0, 0)))


def _letters_of(text: Text) -> Bounds:
    """About where the letters lie, in a box that may be much larger."""
    (x, y), length = _middle(text.bounds), 0.6 * text.size * len(text.text)
    width = min(text.width, length)
    height = min(text.height, text.size * math.ceil(length / (width or 1)))
    return Bounds(x - width / 2, y - height / 2, x + width / 2, y + height / 2)


def _between(start: Point, end: Point, share: float) -> Point:
    return start[0] + share * (end[0] - start[0]), start[1] + share * (end[1] - start[1])


def _middle(box: Bounds) -> Point:
    return (box.left + box.right) / 2, (box.top + box.bottom) / 2


def _overlap(a: Bounds, b: Bounds) -> bool:
    return a.left < b.right and b.left < a.right and a.top < b.bottom and b.top < a.bottom
