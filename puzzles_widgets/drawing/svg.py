"""Shapes as SVG, for pages where no kernel runs."""

import re
from collections.abc import Sequence
from html import escape

from .lines import Line, ems, extent, fit, is_right_to_left, line_height, stretches
from .shapes import Circle, Image, Inline, Path, Point, Polygon, Rect, Segment, Shape, Text
from .theme import Theme

_SCALE = 100  # Browsers round tiny font sizes, so one board unit is many SVG units.
_USUAL_PIXELS = 360  # for the board's longer side
_LEAST_UNIT_PIXELS = 16
_CORNER_PIXELS = 12
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def document(
    width: float, height: float, shapes: Sequence[Shape], most_pixels: float, theme: Theme
) -> str:
    """An SVG document of shapes on paper, where a board unit measures at most `most_pixels`."""
    unit = min(most_pixels, max(_LEAST_UNIT_PIXELS, _USUAL_PIXELS / max(width, height)))
    paper = Rect(0, 0, width, height, fill="paper", radius=_CORNER_PIXELS / unit)
    shapes = sorted(shapes, key=lambda shape: isinstance(shape, Text | Image))  # those go on top
    elements = "".join(_element(shape, theme) for shape in (paper, *shapes))
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width * unit:.0f}" '
        f'height="{height * unit:.0f}" viewBox="0 0 {_units(width, height)}" '
        'stroke-linecap="round" stroke-linejoin="round" font-family="system-ui, sans-serif" '
        f'text-anchor="middle">{elements}</svg>'
    )


def _units(*lengths: float) -> str:
    """Lengths in board units, written in SVG's."""
    return " ".join(f"{round(length * _SCALE, 1):g}" for length in lengths)


def _points(points: Sequence[Point]) -> str:
    return " ".join(_units(x, y) for x, y in points)


def _escaped(text: str) -> str:
    return escape(_NOT_XML.sub("\ufffd", text))


def _attributes(**lengths: float) -> str:
    return " ".join(f'{name}="{_units(length)}"' for name, length in lengths.items())


def _element(shape: Shape, theme: Theme) -> str:
    match shape:
        case Text():
            return _text(shape, theme)
        case Image(_, _, x, y, width, height):
            box = _attributes(x=x, y=y, width=width, height=height)
            title = f"<title>{_escaped(shape.label)}</title>"
            return f'<image {box} href="{_escaped(shape.url)}">{title}</image>'
        case Rect(x, y, width, height):
            tag = f"rect {_attributes(x=x, y=y, width=width, height=height, rx=shape.radius)}"
        case Circle(x, y, radius):
            tag = f"circle {_attributes(cx=x, cy=y, r=radius)}"
        case Segment(x1, y1, x2, y2):
            tag = f"line {_attributes(x1=x1, y1=y1, x2=x2, y2=y2)}"
        case Polygon(points):
            tag = f'polygon points="{_points(points)}"'
        case Path():
            data = "".join(command + _points(points) for command, points in shape.steps)
            tag = f'path d="{data}"'
        case _:
            raise TypeError(f"A Scene holds shapes, and {shape!r} is not one.")
    paint = f'fill="{_escaped(theme[shape.fill or "none"])}"'
    if shape.stroke:
        paint += f' stroke="{_escaped(theme[shape.stroke])}"'
        paint += f' stroke-width="{_units(shape.line_width)}"'
    return f"<{tag} {paint}/>"


def _text(shape: Text, theme: Theme) -> str:
    size, lines = fit(shape)
    style = f'font-size="{_units(size)}" fill="{_escaped(theme[shape.colour])}"'
    if shape.bold:
        style += ' font-weight="600"'
    style += ' style="unicode-bidi:plaintext"'
    middle = shape.x + shape.width / 2
    height = size * sum(line_height(line) for line in lines)
    y = shape.y + (shape.height - height) / 2
    elements = []
    for line in lines:
        above, below = extent(line)
        y += above * size
        elements.append(_line(line, middle, y, size, style, is_right_to_left(shape)))
        y += below * size
    drawn = "".join(elements)
    return f"<g><title>{_escaped(shape.text)}</title>{drawn}</g>" if shape.runs else drawn


def _line(line: Line, middle: float, y: float, size: float, style: str, backwards: bool) -> str:
    """A line of text that is centred on `middle`, with its baseline at `y`."""
    parts = stretches(line)
    x = middle - size * ems(line) / 2
    elements = []
    for part in reversed(parts) if backwards else parts:
        for run in part:
            width = size * ems([run])
            if isinstance(run, Inline):
                top = y - size * (run.height - run.depth)
                box = _attributes(x=x, y=top, width=width, height=size * run.height)
                elements.append(f'<image {box} href="{run.url}"/>')
            elif not run.isspace():
                place = _attributes(x=x + width / 2, y=y)
                # The width is a guess, and the words must not cover a picture.
                if len(parts) > 1 and any(map(str.isalnum, run)):
                    place += f' textLength="{_units(width)}" lengthAdjust="spacingAndGlyphs"'
                elements.append(f"<text {place} {style}>{_escaped(run)}</text>")
            x += width
    return "".join(elements)
