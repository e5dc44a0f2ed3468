"""The built-in card faces, placed on the board."""

from dataclasses import replace
from functools import lru_cache

from ..drawing import Circle, Shape
from ._artwork import FIGURES, SIDE, Part

__all__ = ["FIGURES", "draw_figure"]


@lru_cache(maxsize=128)
def draw_figure(name: str, x: float, y: float, size: float) -> tuple[Shape, ...]:
    """The figure's shapes, back to front, in a square of `size` whose top left is (x, y)."""
    return tuple(_placed(part, x, y, size / SIDE) for part in FIGURES[name])


def _placed(part: Part, x: float, y: float, scale: float) -> Part:
    part = replace(part, line_width=part.line_width * scale)
    if isinstance(part, Circle):
        return replace(part, x=x + part.x * scale, y=y + part.y * scale, radius=part.radius * scale)
    return replace(part, x=x, y=y, scale=scale)
