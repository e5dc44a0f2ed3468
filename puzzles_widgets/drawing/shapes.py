"""Shapes, measured in board units from the top left. One unit is about one cell of the game."""

import base64
import numbers
import re
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from functools import cached_property
from typing import NamedTuple

Point = tuple[float, float]


class Bounds(NamedTuple):
    """An upright box, by its four edges."""

    left: float
    top: float
    right: float
    bottom: float


def _around(points: Sequence[Point], margin: float = 0) -> Bounds:
    xs, ys = zip(*points, strict=True)
    return Bounds(min(xs) - margin, min(ys) - margin, max(xs) + margin, max(ys) + margin)


@dataclass(frozen=True)
class _Painted:
    _: KW_ONLY
    fill: str | None = None
    stroke: str | None = None
    line_width: float = 0.05

    @cached_property
    def bounds(self) -> Bounds:
        """A box that holds all of the shape's paint."""
        return _around(self._extremes(), self.line_width / 2 if self.stroke else 0)

    def _extremes(self) -> Sequence[Point]:
        raise NotImplementedError


@dataclass(frozen=True)
class Rect(_Painted):
    """A rectangle from its top left corner. `radius` rounds its corners."""

    x: float
    y: float
    width: float
    height: float
    _: KW_ONLY
    radius: float = 0

    def _extremes(self) -> Sequence[Point]:
        return (self.x, self.y), (self.x + self.width, self.y + self.height)


@dataclass(frozen=True)
class Circle(_Painted):
    """A circle round (x, y)."""

    x: float
    y: float
    radius: float

    def _extremes(self) -> Sequence[Point]:
        reach = self.radius
        return (self.x - reach, self.y - reach), (self.x + reach, self.y + reach)


@dataclass(frozen=True)
class Segment(_Painted):
    """A straight line with round ends."""

    x1: float
    y1: float
    x2: float
    y2: float
    _: KW_ONLY
    stroke: str | None = "ink"

    def _extremes(self) -> Sequence[Point]:
        return (self.x1, self.y1), (self.x2, self.y2)


@dataclass(frozen=True)
class Polygon(_Painted):
    """A closed outline through three or more points."""

    points: Sequence[Point]

    def __post_init__(self) -> None:
        object.__setattr__(self, "points", tuple((x, y) for x, y in self.points))
        if len(self.points) < 3:
            raise ValueError(f"A Polygon needs at least 3 points, not {len(self.points)}.")

    def _extremes(self) -> Sequence[Point]:
        return self.points


_POINTS_TAKEN = {"M": 1, "L": 1, "Q": 2, "C": 3, "Z": 0}


@dataclass(frozen=True)
class Path(_Painted):
    """An outline in SVG's commands M, L, Q, C and Z, scaled and then moved to (x, y)."""

    data: str
    x: float = 0
    y: float = 0
    scale: float = 1

    @cached_property
    def steps(self) -> tuple[tuple[str, tuple[Point, ...]], ...]:
        """Each command with its points, in board units."""
        steps: list[tuple[str, tuple[Point, ...]]] = []
        for command, text in re.findall(r"([A-Za-z])([^A-Za-z]*)", self.data):
            numbers = [float(n) * self.scale for n in re.findall(r"-?\d*\.?\d+", text)]
            taken = _POINTS_TAKEN.get(command)
            if taken is None or (len(numbers) % (2 * taken) if taken else numbers):
                raise ValueError(
                    f"Cannot read {command + text!r}: a Path takes the commands "
                    "M x y, L x y, Q with two points, C with three, and Z."
                )
            points = [
                (self.x + x, self.y + y) for x, y in zip(numbers[::2], numbers[1::2], strict=True)
            ]
            for start in range(0, len(points) or 1, taken or 1):
                steps.append((command, tuple(points[start : start + taken])))
                command = "L" if command == "M" else command
        return tuple(steps)

    def _extremes(self) -> Sequence[Point]:
        return [point for _, points in self.steps for point in points]


class _Boxed:
    x: float
    y: float
    width: float
    height: float

    @property
    def bounds(self) -> Bounds:
        return Bounds(self.x, self.y, self.x + self.width, self.y + self.height)


def _data_url(data: bytes, media_type: str) -> str:
    return f"data:{media_type};base64,{base64.b64encode(data).decode()}"


@dataclass(frozen=True)
class Inline:
    """An SVG picture among the words of a `Text`, measured in multiples of the text's size.

    It reaches `depth` below the baseline. Pictures with nothing between them run from left to
    right in any language, and a line may break between them.
    """

    svg: str
    width: float
    height: float
    depth: float = 0

    @property
    def url(self) -> str:
        return _data_url(self.svg.encode(), "image/svg+xml")


@dataclass(frozen=True)
class Text(_Boxed):
    """Words centred in a box. They wrap, and shrink from `size` until they fit.

    If there are `runs`, of words and pictures, they are shown in place of `text`.
    """

    text: str
    x: float
    y: float
    width: float
    height: float
    _: KW_ONLY
    colour: str = "ink"
    size: float = 0.3
    bold: bool = False
    runs: Sequence[str | Inline] = ()

    def __post_init__(self) -> None:
        box = self.x, self.y, self.width, self.height
        if not all(isinstance(length, numbers.Real) for length in box):
            raise TypeError(f"Text takes (text, x, y, width, height), not {(self.text, *box)!r}.")
        object.__setattr__(self, "text", str(self.text))
        object.__setattr__(self, "runs", tuple(self.runs))


@dataclass(frozen=True)
class Image(_Boxed):
    """A PNG, JPEG, WebP or SVG file's bytes, fitted inside a box.

    An SVG that has to shrink a lot is also shown under the board, as is text that does not fit.
    """

    data: bytes
    media_type: str
    x: float
    y: float
    width: float
    height: float
    _: KW_ONLY
    label: str = ""

    @property
    def url(self) -> str:
        return _data_url(self.data, self.media_type)


Painted = Rect | Circle | Segment | Polygon | Path
Shape = Painted | Text | Image
