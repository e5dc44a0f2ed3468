"""The built-in card faces, drawn on a square of 100 by 100."""

from functools import lru_cache

from ..drawing import Circle, Shape

FIGURES = {f"figure {number}": () for number in range(32)}


@lru_cache(maxsize=128)
def draw_figure(name: str, x: float, y: float, size: float) -> tuple[Shape, ...]:
    return (Circle(x + size / 2, y + size / 2, size / 2, fill="first"),)
