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


def _around(points: Sequence[Point], margin: float) -> Bounds:
    xs, ys = zip(*points, strict=True)
    return Bounds(min(xs) - margin, min(ys) - margin, max(xs) + margin, max(ys) + margin)


@dataclass(frozen=True)
class _Painted:
    """A shape that is painted on the canvas. Text and images are elements of the page instead."""

    _: KW_ONLY
    fill: str | None = None
    """The colour of the inside: a role of the `Theme` or a CSS colour. With None it is clear."""
    stroke: str | None = None
    """The colour of the outline. With None there is none."""
    line_width: float = 0.05
    """The width of the outline, in board units."""

    @cached_property
    def bounds(self) -> Bounds:
        """A box that holds all of the shape's paint."""
        margin = self.line_width / 2 if self.stroke else 0
        return _around(self._extremes(), margin)

    def _extremes(self) -> Sequence[Point]:
        """Points whose bounding box holds the shape."""
        raise NotImplementedError


@dataclass(frozen=True)
class Rect(_Painted):
    """A rectangle with its top left corner at (x, y). `radius` rounds its corners.

    It takes the keywords `fill` and `stroke`, which are colours, and `line_width`.
    """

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
    """A circle with its centre at (x, y).

    It takes the keywords `fill` and `stroke`, which are colours, and `line_width`.
    """

    x: float
    y: float
    radius: float

    def _extremes(self) -> Sequence[Point]:
        reach = self.radius
        return (self.x - reach, self.y - reach), (self.x + reach, self.y + reach)


@dataclass(frozen=True)
class Segment(_Painted):
    """A straight line from (x1, y1) to (x2, y2), with round ends.

    It takes the keywords `stroke`, which is its colour and by default "ink", and `line_width`.
    """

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
    """A closed outline through three or more points, each (x, y).

    It takes the keywords `fill` and `stroke`, which are colours, and `line_width`.
    """

    points: Sequence[Point]

    def __post_init__(self) -> None:
        object.__setattr__(self, "points", tuple((x, y) for x, y in self.points))
        if len(self.points) < 3:
            raise ValueError(f"A Polygon needs at least 3 points, not {len(self.points)}.")

    def _extremes(self) -> Sequence[Point]:
        return self.points


_POINTS_TAKEN = {"M": 1, "L": 1, "Q": 2, "C": 3}


@dataclass(frozen=True)
class Path(_Painted):
    """An outline in SVG's commands M, L, Q, C and Z, scaled and then moved to (x, y).

    It takes the keywords `fill` and `stroke`, which are colours, and `line_width`.
    """

    data: str
    x: float = 0
    y: float = 0
    scale: float = 1

    @cached_property
    def steps(self) -> tuple[tuple[str, tuple[Point, ...]], ...]:
        """Each command with its points, in board units."""
        steps: list[tuple[str, tuple[Point, ...]]] = []
        for command, text in re.findall(r"([A-Za-z])([^A-Za-z]*)", self.data):
            lengths = [float(number) * self.scale for number in re.findall(r"-?\d*\.?\d+", text)]
            if command == "Z" and not lengths:
                steps.append(("Z", ()))
                continue
            taken = _POINTS_TAKEN.get(command)
            if taken is None or len(lengths) % (2 * taken) != 0:
                raise ValueError(
                    f"Cannot read {command + text!r}: a Path takes the commands "
                    "M x y, L x y, Q with two points, C with three, and Z."
                )
            pairs = zip(lengths[::2], lengths[1::2], strict=True)
            points = tuple((self.x + x, self.y + y) for x, y in pairs)
            steps.append((command, points[:taken]))
            # As in SVG, more points repeat the command, and those after a move are lines.
            repeated = "L" if command == "M" else command
            for start in range(taken, len(points), taken):
                steps.append((repeated, points[start : start + taken]))
        return tuple(steps)

    def _extremes(self) -> Sequence[Point]:
        return [point for _, points in self.steps for point in points]


class _Boxed:
    """A shape that is laid out inside a box."""

    x: float
    y: float
    width: float
    height: float

    @property
    def bounds(self) -> Bounds:
        """The shape's box."""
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
        """The picture as a `data:` address."""
        return _data_url(self.svg.encode(), "image/svg+xml")


@dataclass(frozen=True)
class Text(_Boxed):
    """Words centred in a box, whose top left corner is at (x, y). They are never read as markup.

    They wrap, and shrink until they fit. Text that is too long to read there is repeated under the
    board, unless it is a label of up to four characters.

    - `colour`: a role of the `Theme`, or a CSS colour.
    - `size`: the font's size before any shrinking, in board units.
    - `bold`: whether the font is bold.
    - `runs`: strings and `Inline` pictures, to show in place of `text`.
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
    """A PNG, JPEG, WebP or SVG file's bytes, fitted in a box whose top left corner is at (x, y).

    `media_type` is such as "image/png", and `label` says in words what it shows. An SVG that has to
    shrink a lot is also shown under the board, as is text that does not fit.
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
        """The picture as a `data:` address."""
        return _data_url(self.data, self.media_type)


Painted = Rect | Circle | Segment | Polygon | Path
Shape = Painted | Text | Image
"""Anything that a `Scene` can show."""
