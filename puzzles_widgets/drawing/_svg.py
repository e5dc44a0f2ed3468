"""Scenes as SVG, for places where no kernel runs."""

import re
from html import escape

from ._scene import Scene
from ._shapes import Circle, Image, Path, Polygon, Rect, Segment, Shape, Text
from ._theme import LIGHT, Theme
from ._wrapping import LINE_HEIGHT, fit

_SCALE = 100  # Browsers round tiny font sizes, so one board unit is many SVG units.
_USUAL_PIXELS = 360
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def to_svg(scene: Scene, theme: Theme = LIGHT) -> str:
    """The scene as a self-contained SVG document."""
    unit = min(scene.unit_pixels[1], max(16, _USUAL_PIXELS / max(scene.width, scene.height)))
    paper = Rect(0, 0, scene.width, scene.height, fill="paper", radius=12 / unit)
    shapes = sorted(scene.shapes, key=lambda shape: isinstance(shape, Text | Image))
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{scene.width * unit:.0f}" '
        f'height="{scene.height * unit:.0f}" viewBox="0 0 {_units(scene.width, scene.height)}" '
        'stroke-linecap="round" stroke-linejoin="round" font-family="system-ui, sans-serif" '
        f'text-anchor="middle">{"".join(_element(s, theme) for s in (paper, *shapes))}</svg>'
    )


def _units(*lengths: float) -> str:
    return " ".join(f"{round(length * _SCALE, 1):g}" for length in lengths)


def _plain(text: str) -> str:
    return escape(_NOT_XML.sub("\ufffd", text))


def _attributes(**lengths: float) -> str:
    return " ".join(f'{name}="{_units(length)}"' for name, length in lengths.items())


def _element(shape: Shape, theme: Theme) -> str:
    match shape:
        case Text():
            return _text(shape, theme)
        case Image(_, _, x, y, width, height):
            place = _attributes(x=x, y=y, width=width, height=height)
            title = f"<title>{_plain(shape.label)}</title>"
            return f'<image {place} href="{_plain(shape.url)}">{title}</image>'
        case Rect(x, y, width, height):
            tag = f"rect {_attributes(x=x, y=y, width=width, height=height, rx=shape.radius)}"
        case Circle(x, y, radius):
            tag = f"circle {_attributes(cx=x, cy=y, r=radius)}"
        case Segment(x1, y1, x2, y2):
            tag = f"line {_attributes(x1=x1, y1=y1, x2=x2, y2=y2)}"
        case Polygon(points):
            tag = f'polygon points="{" ".join(_units(*point) for point in points)}"'
        case Path():
            steps = (step + " ".join(_units(*p) for p in points) for step, points in shape.steps)
            tag = f'path d="{"".join(steps)}"'
        case _:
            raise TypeError(f"A Scene holds shapes, and {shape!r} is not one.")
    paint = f'fill="{_plain(theme[shape.fill or "none"])}"'
    if shape.stroke:
        paint += f' stroke="{_plain(theme[shape.stroke])}"'
        paint += f' stroke-width="{_units(shape.line_width)}"'
    return f"<{tag} {paint}/>"


def _text(shape: Text, theme: Theme) -> str:
    size, lines = fit(shape.text, shape.width, shape.height, shape.size)
    middle = shape.x + shape.width / 2
    first = shape.y + shape.height / 2 + size * (0.35 - LINE_HEIGHT * (len(lines) - 1) / 2)
    style = f'font-size="{_units(size)}" fill="{_plain(theme[shape.colour])}"'
    if shape.bold:
        style += ' font-weight="600"'
    return "".join(
        f"<text {_attributes(x=middle, y=first + row * size * LINE_HEIGHT)} {style} "
        f'style="unicode-bidi:plaintext">{_plain(line)}</text>'
        for row, line in enumerate(lines)
    )
