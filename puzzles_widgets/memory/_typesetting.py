"""LaTeX maths on a card: formulas and the words around them, as one SVG picture."""

import re
import threading
import unicodedata
import warnings
from collections.abc import Iterator, Sequence
from functools import lru_cache
from xml.etree import ElementTree

from ._faces import Picture
from ._formulas import has_maths, runs_of
from ._glyphs import EM, Box, formula_box, word_box

_INK = "#2b3440"
_ASPECT = 1.5
_LEAST_HEIGHT = 2.9 * EM  # so that a lone x is the size of a word on another card
_SPACE = 0.3 * EM
_LEADING = 0.2 * EM
_MARGIN = 0.08 * EM

_Word = list[Box]
"""Boxes with no space between them, such as a formula and its full stop."""

_one_at_a_time = threading.Lock()  # the fonts are read through one shared file position


@lru_cache(maxsize=512)
def typeset(text: str) -> Picture | None:
    """A face that holds maths, as an SVG picture; None for plain text or if it cannot be drawn."""
    try:
        return render(text) if has_maths(text) else None
    except (ImportError, ValueError):
        return None


@lru_cache(maxsize=512)
def render(text: str) -> Picture:
    """Like `typeset`, but raises ValueError with the reason, or ImportError without the extra."""
    with _one_at_a_time, warnings.catch_warnings():
        warnings.simplefilter("ignore")
        paragraphs = _paragraphs(text)
    widest = max(_width(words) for words in paragraphs)
    wrappings = ([*_wrap(paragraphs, widest * 0.9**step)] for step in range(40))
    lines = min(wrappings, key=_frame_height)
    return Picture(text, _svg(lines, _is_right_to_left(text)), "image/svg+xml")


def _paragraphs(text: str) -> list[list[_Word]]:
    paragraphs: list[list[_Word]] = [[[]]]
    for run in runs_of(text):
        if run.is_maths:
            paragraphs[-1][-1].append(formula_box(run.text))
            continue
        # Chinese and Japanese may break after any character.
        for piece in re.findall(r"\s|[^\s\u3000-\u9fff]+|.", run.text.replace("\\$", "$")):
            if piece == "\n":
                paragraphs.append([[]])
            elif piece.isspace():
                paragraphs[-1].append([])
            else:
                paragraphs[-1][-1].append(word_box(piece))
    return [kept for words in paragraphs if (kept := [word for word in words if word])]


def _wrap(paragraphs: Sequence[Sequence[_Word]], room: float) -> Iterator[list[_Word]]:
    for words in paragraphs:
        line: list[_Word] = []
        used = 0.0
        for word in words:
            if line and used + _width([word]) > room + 0.01:
                yield line
                line, used = [], 0.0
            line.append(word)
            used += _width([word]) + _SPACE
        yield line


def _width(line: Sequence[_Word]) -> float:
    return sum(box.width for word in line for box in word) + _SPACE * (len(line) - 1)


def _extent(line: Sequence[_Word]) -> tuple[float, float]:
    """How far a line reaches above its baseline, and below."""
    boxes = [box for word in line for box in word]
    return max(box.above for box in boxes), max(box.below for box in boxes)


def _height(lines: Sequence[Sequence[_Word]]) -> float:
    return sum(sum(_extent(line)) for line in lines) + _LEADING * (len(lines) - 1)


def _frame_height(lines: Sequence[Sequence[_Word]]) -> float:
    """The height of the smallest card-shaped frame around the lines."""
    width = max(map(_width, lines)) + 2 * _MARGIN
    return max(_LEAST_HEIGHT, _height(lines) + 2 * _MARGIN, width / _ASPECT)


def _is_right_to_left(text: str) -> bool:
    words = "".join(run.text for run in runs_of(text) if not run.is_maths)
    directions = (unicodedata.bidirectional(character) for character in words)
    return next((d for d in directions if d in ("L", "R", "AL")), "L") != "L"


def _svg(lines: Sequence[Sequence[_Word]], right_to_left: bool) -> bytes:
    height = _frame_height(lines)
    width = height * _ASPECT
    size = {"width": f"{width:.1f}", "height": f"{height:.1f}"}
    svg = ElementTree.Element("svg", size, xmlns="http://www.w3.org/2000/svg", fill=_INK)
    svg.set("viewBox", f"0 0 {width:.1f} {height:.1f}")
    svg.set("color", _INK)
    y = (height - _height(lines)) / 2
    for line in lines:
        above, below = _extent(line)
        x = (width - _width(line)) / 2
        for word in line:
            for box in word:
                left = width - x - box.width if right_to_left else x
                place = f"translate({left:.1f} {y + above:.1f})"
                ElementTree.SubElement(svg, "g", transform=place).append(box.drawing)
                x += box.width
            x += _SPACE
        y += above + below + _LEADING
    return ElementTree.tostring(svg, encoding="unicode").encode(errors="replace")
