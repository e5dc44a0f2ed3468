"""LaTeX maths on a card: formulas and the words around them, as one SVG picture."""

import re
import threading
import unicodedata
import warnings
from collections.abc import Iterator, Sequence
from copy import deepcopy
from functools import lru_cache
from xml.etree.ElementTree import Element, SubElement, tostring

from ._faces import Picture
from ._formulas import has_maths, runs_of
from ._glyphs import EM, Box, check_effort, formula_box, parse_formula, word_box

_INK = "#2b3440"
_ASPECT = 1.5
_LEAST_HEIGHT = 2.9 * EM  # so that a lone x is the size of a word on another card
_SPACE = 0.3 * EM
_LEADING = 0.2 * EM
_BREAK_COST = 1.08  # a further line must make the letters this much larger
_LONG_FORMULA = 7 * EM
_BREAKS = frozenset("=+−<>≤≥≈≠→⇒⇔")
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
    wrappings = [list(_wrap(paragraphs, widest * 0.9**step)) for step in range(40)]
    lines = min(
        wrappings, key=lambda lines: _frame_height(lines) * _BREAK_COST ** min(len(lines), 4)
    )
    return Picture(text, _svg(lines, _is_right_to_left(text)), "image/svg+xml")


def _paragraphs(text: str) -> list[list[_Word]]:
    paragraphs: list[list[_Word]] = [[[]]]
    runs = runs_of(text)
    formulas = {run: parse_formula(run.text) for run in runs if run.is_maths}
    check_effort(formulas[run] for run in runs if run.is_maths)
    for run in runs:
        if run.is_maths:
            first, *rest = _breakable(formulas[run])
            paragraphs[-1][-1].append(first)
            paragraphs[-1] += [[box] for box in rest]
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


def _breakable(formula: Element) -> list[Box]:
    """A formula whole or, if it is long, in parts that may each start a line."""
    whole = formula_box(deepcopy(formula))
    terms = list(formula[0]) if len(formula) == 1 and formula[0].tag == "mrow" else []
    if whole.width < _LONG_FORMULA or any(term.get("linebreak") for term in terms):
        return [whole]
    parts: list[Element] = []
    depth, before = 0, "="
    for term in deepcopy(terms):
        symbol = (term.text or "") if term.tag in ("mo", "mi") else ""
        is_break = symbol in _BREAKS and before not in _BREAKS and depth == 0
        # A short start, such as the x of "x = ...", stays with what follows.
        is_break &= len(parts) > 1 or sum(len("".join(part.itertext())) for part in parts) > 4
        if is_break or not parts:
            parts.append(Element(formula.tag, formula.attrib))
        if is_break:
            term.attrib.update(form="infix", lspace="0")
        parts[-1].append(term)
        brackets = "".join(term.itertext())
        depth += sum(map(brackets.count, "([{")) - sum(map(brackets.count, ")]}"))
        before = symbol
    return [formula_box(part) for part in parts] if len(parts) > 1 else [whole]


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
    svg = Element("svg", size, xmlns="http://www.w3.org/2000/svg", fill=_INK)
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
                SubElement(svg, "g", transform=place).append(box.drawing)
                x += box.width
            x += _SPACE
        y += above + below + _LEADING
    return tostring(svg, encoding="unicode").encode(errors="replace")
