"""A bot's thoughts on the board: a thought bubble for each move, and a caption that explains."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import product
from typing import Any, NamedTuple

from puzzles_widgets.drawing import Bounds, Circle, Path, Scene, Segment, Shape, Target, Text
from puzzles_widgets.engine.bots.thoughts import AtMost, Playouts
from puzzles_widgets.language import gettext, numeral

Point = tuple[float, float]

_MOST_BADGES = 200
_PHONE_PIXELS = 280  # a board's width on a phone
_TEXT_PIXELS = 10.5  # the size of a badge's text there
_LONGEST_LABEL = 12
_TOWARDS_TARGET = 0.6
_INFINITE = 1e300
_NUDGES = sorted(product(range(-8, 9), range(-6, 7)), key=lambda by: math.hypot(2 * by[0], by[1]))
"""Steps across and down from a badge's place, in half badges, the shortest first."""


class _Thought(NamedTuple):
    """A move's value, with the target that it is shown on."""

    target: Target
    value: float
    is_best: bool


def with_thoughts(scene: Scene, thoughts: Sequence[tuple[Any, float]], name: str) -> Scene:
    """The scene with each value that the bot called `name` has shown, as near its move as fits."""
    shown = _best_first(scene, thoughts)[:_MOST_BADGES]
    badges_at = Counter(_place(thought.target) for thought in shown)
    size = _text_size(scene)
    # The game's text lies above all that is painted, so a badge cannot cover it.
    taken = [_letters_of(shape) for shape in scene.shapes if isinstance(shape, Text)]
    lines: list[Shape] = []
    badges: list[Shape] = []
    for target, value, is_best in shown:
        words = _written(value)
        if badges_at[_place(target)] > 1 and target.origin is None:
            words = f"{_shortened(str(target.label))} {words}"  # to tell which move it is
        width = size * (0.7 * len(words.replace(" ", "")) + 1.5)
        height = size * 1.9
        box = _free_box(target, width, height, scene, taken)
        taken.append(box)
        if target.origin is not None:
            lines.append(_line_from_piece(target.origin.bounds, box, size, is_best))
        else:
            lines += _trail(box, size)
        paper = "note" if is_best else "surface"
        ink = "surface" if is_best else "ink"
        frame = (box.left, box.top, width, height)
        badges += [
            Path(_cloud(box), fill=paper, stroke="note", line_width=size / 10),
            Text(words, *frame, colour=ink, size=size, bold=is_best),
        ]
    legend = _legend([thought.value for thought in shown], name)
    caption = f"{legend}\n{scene.caption}".strip()
    return replace(scene, shapes=(*scene.shapes, *lines, *badges), caption=caption)


def _legend(values: Sequence[float], name: str) -> str:
    if any(isinstance(value, Playouts) for value in values):
        sentences = [gettext("Bubbles: how many random games {name} has tried after each move.")]
    else:
        sentences = [gettext("Bubbles: how {name} rates each move. The filled one is the highest.")]
    if any(isinstance(value, AtMost) for value in values):
        sentences.append(gettext("≤ means “at most”: the search cut that move off."))
    if any(abs(value) >= _INFINITE for value in values):
        sentences.append(gettext("∞ is a sure win, and −∞ a sure loss."))
    return "\n".join(sentences).format(name=name)


def _cloud(box: Bounds) -> str:
    """The path of a cloud that fills a box: an oval with a bump between each two of its points."""
    x, y = _middle(box)
    radius = (box.bottom - box.top) / 2
    stretch = (box.right - box.left) / 2 - radius
    bumps = 2 * round(3.5 + stretch / radius)

    def point(step: float, reach: float) -> str:
        angle = math.tau * step / bumps
        across = (stretch + reach * radius) * math.cos(angle)
        down = reach * radius * math.sin(angle)
        return f"{x + across:.4f} {y + down:.4f}"

    curves = [f"Q {point(bump + 0.5, 1.25)} {point(bump + 1, 0.72)}" for bump in range(bumps)]
    return f"M {point(0, 0.72)} {' '.join(curves)} Z"


def _trail(cloud: Bounds, text_size: float) -> list[Circle]:
    """The two dots that make a cloud a thought bubble."""
    x = cloud.left + text_size / 3
    return [
        Circle(x, cloud.bottom, text_size / 5, fill="note"),
        Circle(x - text_size / 3, cloud.bottom + text_size / 3, text_size / 8, fill="note"),
    ]


def _best_first(scene: Scene, thoughts: Sequence[tuple[Any, float]]) -> list[_Thought]:
    """The thoughts whose moves have a target. Of several targets, a move takes the first."""
    targets = {target.move: target for target in reversed(scene.targets)}
    ranked = sorted(thoughts, key=lambda thought: thought[1], reverse=True)
    return [
        _Thought(targets[move], value, is_best=rank == 0)
        for rank, (move, value) in enumerate(ranked)
        if move in targets
    ]


def _text_size(scene: Scene) -> float:
    """The size of a badge's text, in board units, at which it can be read on a phone."""
    least, most = scene.unit_pixels
    unit_on_a_phone = _PHONE_PIXELS / max(scene.width, scene.height)
    return _TEXT_PIXELS / max(least, min(most, unit_on_a_phone))


def _line_from_piece(piece: Bounds, badge: Bounds, text_size: float, is_best: bool) -> Segment:
    start = _between(_middle(piece), _middle(badge), 0.3)  # clear of the piece's mark
    thickness = text_size / (4 if is_best else 8)
    return Segment(*start, *_middle(badge), stroke="note", line_width=thickness)


def _written(value: float) -> str:
    """A number in few characters.

    >>> [_written(value) for value in (3, 0.1234, 12.345, 2048.4, 1.5e9, math.inf)]
    ['3', '0.12', '12.3', '2048', '1.5e9', '∞']
    >>> _written(AtMost(3))
    '≤ 3'
    """
    size = abs(value)
    if size >= _INFINITE:
        digits = "∞"
    elif size < 1:
        digits = numeral(float(size), ".2g")
    elif 100 <= size < 1e6:
        digits = numeral(float(size), ".0f")
    else:
        digits = numeral(float(size), ".3g")
    sign = "−" if value < 0 else ""
    bound = "≤ " if isinstance(value, AtMost) else ""
    return bound + sign + digits.replace("e+0", "e").replace("e+", "e")


def _shortened(label: str) -> str:
    return label if len(label) <= _LONGEST_LABEL else f"{label[: _LONGEST_LABEL - 1]}…"


def _place(target: Target) -> Point:
    """Where a move's badge belongs: where its result shows, or for a piece, on the way there."""
    if target.origin is None:
        return _middle((target.highlight or target.area).bounds)
    return _between(_middle(target.origin.bounds), _middle(target.area.bounds), _TOWARDS_TARGET)


def _free_box(
    target: Target, width: float, height: float, scene: Scene, taken: Sequence[Bounds]
) -> Bounds:
    """The nearest free box within the target, or else within the scene, or else one not free."""
    x, y = _place(target)
    area = target.area.bounds
    whole = Bounds(0, 0, scene.width, scene.height)

    def nudged(limits: Bounds, across: int, down: int) -> Bounds:
        left = max(limits.left, min(x + (0.53 * across - 0.5) * width, limits.right - width))
        top = max(limits.top, min(y + (0.53 * down - 0.5) * height, limits.bottom - height))
        return Bounds(left, top, left + width, top + height)

    fits_in_target = width <= area.right - area.left and height <= area.bottom - area.top
    limits_to_try = [area, whole] if fits_in_target else [whole]
    for limits in limits_to_try:
        for across, down in _NUDGES:
            box = nudged(limits, across, down)
            if not any(_overlap(box, other) for other in taken):
                return box
    return nudged(whole, 0, 0)


def _letters_of(text: Text) -> Bounds:
    """About where the letters lie, in a box that may be much larger."""
    x, y = _middle(text.bounds)
    length = 0.6 * text.size * len(text.text)
    width = min(text.width, length)
    height = min(text.height, text.size * math.ceil(length / (width or 1)))
    return Bounds(x - width / 2, y - height / 2, x + width / 2, y + height / 2)


def _between(start: Point, end: Point, share: float) -> Point:
    return start[0] + share * (end[0] - start[0]), start[1] + share * (end[1] - start[1])


def _middle(box: Bounds) -> Point:
    return (box.left + box.right) / 2, (box.top + box.bottom) / 2


def _overlap(a: Bounds, b: Bounds) -> bool:
    return a.left < b.right and b.left < a.right and a.top < b.bottom and b.top < a.bottom
