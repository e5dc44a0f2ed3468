"""Shapes as SVG, for pages where no kernel runs."""

import re
import unicodedata
from collections.abc import Sequence
from html import escape

from ._shapes import Circle, Image, Path, Polygon, Rect, Segment, Shape, Text
from ._theme import Theme

_SCALE = 100  # Browsers round tiny font sizes, so one board unit is many SVG units.
_USUAL_PIXELS = 360
_LINE_HEIGHT = 1.2
_SMALLEST_SHARE = 0.4
_JOINER = "\u200d"
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def document(
    width: float, height: float, shapes: Sequence[Shape], most_pixels: float, theme: Theme
) -> str:
    """An SVG document of shapes on paper, where a board unit measures at most `most_pixels`."""
    unit = min(most_pixels, max(16, _USUAL_PIXELS / max(width, height)))
    paper = Rect(0, 0, width, height, fill="paper", radius=12 / unit)
    shapes = sorted(shapes, key=lambda shape: isinstance(shape, Text | Image))
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width * unit:.0f}" '
        f'height="{height * unit:.0f}" viewBox="0 0 {_units(width, height)}" '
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
            box = _attributes(x=x, y=y, width=width, height=height)
            title = f"<title>{_plain(shape.label)}</title>"
            return f'<image {box} href="{_plain(shape.url)}">{title}</image>'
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
    size, lines = _fit(shape.text, shape.width, shape.height, shape.size)
    middle = shape.x + shape.width / 2
    first = shape.y + shape.height / 2 + size * (0.35 - _LINE_HEIGHT * (len(lines) - 1) / 2)
    style = f'font-size="{_units(size)}" fill="{_plain(theme[shape.colour])}"'
    if shape.bold:
        style += ' font-weight="600"'
    return "".join(
        f"<text {_attributes(x=middle, y=first + row * size * _LINE_HEIGHT)} {style} "
        f'style="unicode-bidi:plaintext">{_plain(line)}</text>'
        for row, line in enumerate(lines)
    )


def _fit(text: str, width: float, height: float, size: float) -> tuple[float, list[str]]:
    """The largest font size, up to `size`, at which the text fits the box, and its lines.

    This is an estimate. In a live page the browser measures the text instead.
    """
    smallest = size * _SMALLEST_SHARE
    paragraphs = [[_graphemes(word) for word in line.split()] for line in text.split("\n")]
    longest_word = max((_ems(word) for words in paragraphs for word in words), default=1)
    size = max(min(size, width / longest_word), size * 0.6)
    while True:
        lines = [line for words in paragraphs for line in _wrap(words, width / size + 1e-9)]
        room = max(1, int(height / (size * _LINE_HEIGHT)))
        if len(lines) <= room:
            return size, lines
        if size * 0.9 < smallest:
            return size, [*lines[: room - 1], lines[room - 1] + "…"]
        size *= 0.9


def _wrap(words: list[list[str]], room: float) -> list[str]:
    lines: list[list[str]] = [[]]
    for word in words:
        if lines[-1] and _ems([*lines[-1], " ", *word]) > room:
            lines.append([])
        elif lines[-1]:
            lines[-1].append(" ")
        for grapheme in word:
            if lines[-1] and _ems([*lines[-1], grapheme]) > room:
                lines.append([])
            lines[-1].append(grapheme)
    return ["".join(line) for line in lines]


def _ems(graphemes: list[str]) -> float:
    return sum(1.0 if unicodedata.east_asian_width(g[0]) in "WF" else 0.58 for g in graphemes)


def _graphemes(word: str) -> list[str]:
    graphemes: list[str] = []
    for character in word:
        if graphemes and _continues(graphemes[-1], character):
            graphemes[-1] += character
        else:
            graphemes.append(character)
    return graphemes


def _continues(grapheme: str, character: str) -> bool:
    name = unicodedata.name(character, "")
    is_flag = "REGIONAL INDICATOR" in name and "\U0001f1e6" <= grapheme[0] <= "\U0001f1ff"
    return (
        unicodedata.category(character) in ("Mn", "Mc", "Me", "Cf")
        or name.startswith("EMOJI MODIFIER")
        or name.endswith(("SARA AM", "VOWEL SIGN AM"))
        or grapheme.endswith(_JOINER)
        or unicodedata.combining(grapheme[-1]) == 9  # a virama joins two consonants
        or (is_flag and len(grapheme) == 1)
    )
