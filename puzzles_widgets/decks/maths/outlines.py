"""A line of MathML as SVG pictures: laid out by ziamath, and cut where it may break."""

import re
import threading
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element, tostring

from .mathml import GOOD_BREAK, POOR_BREAK

_EM = 24
_SCALE = 1.15 / _EM  # the words' font runs larger than the formulas'
_INK = "#2b3440"
_MARGIN = 0.04 * _EM
_RULE = 0.05 * _EM
_LONG = 7 * _EM
_SHORT = 1.5 * _EM
_ROWS = ("math", "mrow", "mpadded", "mphantom", "mtd")

_one_at_a_time = threading.Lock()  # the font is read through one shared file position

Piece = tuple[str, float, float, float]
"""An SVG with its width, height and depth, in multiples of the size of the words around it."""


class _Mark(NamedTuple):
    """A drawn element, and the box around its ink."""

    element: Element
    left: float
    top: float
    right: float
    bottom: float


def effort(element: Element) -> int:
    """The work of drawing, where 20,000 is about a second. ziamath lays each row out twice."""
    inside = max(1, len(element.text or "")) + sum(map(effort, element))
    return 2 * inside + len(element) ** 2 // 200 if element.tag in _ROWS else inside


def pieces_of(line: Element) -> list[Piece]:
    """A line whole or, if it is long, in pieces that may each start a line of the card."""
    from ziamath.zmath import Math

    with _one_at_a_time:
        row = Math(line, size=_EM).node
        marks = [list(_marks(node, x, y, None)) for node, x, y in _children(row, 0, 0)]
    edges = [x for x, _ in row.nodexy] + [row.xadvance()]
    cuts = [0, len(marks)]
    for rank in (GOOD_BREAK, POOR_BREAK):
        breaks = [at + 1 for at, part in enumerate(line) if part.get("data-break") == rank]
        stretches = list(pairwise(cuts))
        cuts = [0]
        for start, end in stretches:
            cuts += _cut(start, end, breaks, edges)
    return [
        _piece([mark for part in marks[start:end] for mark in part], edges[start], edges[end])
        for start, end in pairwise(cuts)
    ]


def _cut(start: int, end: int, breaks: Sequence[int], edges: Sequence[float]) -> Iterator[int]:
    """Where each piece of a stretch ends."""
    if edges[end] - edges[start] > _LONG:
        for at in breaks:
            if start < at < end and min(edges[at] - edges[start], edges[end] - edges[at]) > _SHORT:
                yield at
                start = at
    yield end


def _piece(marks: Sequence[_Mark], left: float, right: float) -> Piece:
    # ziamath's own boxes sometimes leave out some ink, which a picture would then cut off.
    left = min([left, *(mark.left for mark in marks)]) - _MARGIN / 2
    right = max([left, right, *(mark.right for mark in marks)]) + _MARGIN / 2
    top = min([0, *(mark.top for mark in marks)]) - _MARGIN
    bottom = max([0, *(mark.bottom for mark in marks)]) + _MARGIN
    box = f"{left:.2f} {top:.2f} {right - left:.2f} {bottom - top:.2f}"
    svg = Element("svg", xmlns="http://www.w3.org/2000/svg", viewBox=box, fill=_INK, color=_INK)
    svg.extend(mark.element for mark in marks)
    width = round((right - left) * _SCALE, 3)
    height = round((bottom - top) * _SCALE, 3)
    depth = round(bottom * _SCALE, 3)
    return tostring(svg, encoding="unicode"), width, height, depth


def _children(node: Any, x: float, y: float) -> Iterator[tuple[Any, float, float]]:
    for child, (right, down) in zip(node.nodes, node.nodexy, strict=True):
        yield child, x + right, y + down


def _box(node: Any, x: float, y: float) -> tuple[float, float, float, float]:
    left, right, low, high = node.bbox
    return x + left, y - max(low, high), x + right, y - min(low, high)


def _marks(node: Any, x: float, y: float, table: Sequence[float] | None) -> Iterator[_Mark]:
    """What one of ziamath's nodes draws. `table` is the box of the table that it is in."""
    if node.mtag == "mspace":
        yield from _filling(node, x, y, table or _box(node, x, y))
    elif node.mtag == "drawable":
        yield from _leaf(node, x, y)
    elif node.mtag != "mphantom":
        for child, child_x, child_y in _children(node, x, y):
            box = _box(node, x, y) if node.mtag == "mtable" else table
            yield from _marks(child, child_x, child_y, box)


def _leaf(node: Any, x: float, y: float) -> Iterator[_Mark]:
    """A glyph or a line."""
    left, top, right, bottom = _box(node, x, y)
    drawn = Element("g")
    if hasattr(node, "glyph"):
        outline = node.glyph.svgpath(x, y, node.size / node.glyph.DFLT_SIZE_PT)
        if outline is not None:
            drawn.append(outline)
    else:
        node.draw(x, y, drawn)
        top -= _RULE
        bottom += _RULE
    for element in drawn.iter():
        if outline := element.get("d"):
            element.set("d", _shortened(outline))
        for paint in ("fill", "stroke"):
            if element.get(paint, "none") != "none":
                element.set(paint, "currentColor")
    for element in drawn:
        yield _Mark(_coloured(element, node), left, top, right, bottom)


def _shortened(outline: str) -> str:
    """An SVG path with two decimals, and no spaces round its commands."""
    outline = re.sub(r"(\.\d\d)\d+", r"\1", outline)
    return re.sub(r" ?([A-Z]) ?", r"\1", outline)


def _filling(node: Any, x: float, y: float, table: Sequence[float]) -> Iterator[_Mark]:
    """The words or the rule that a space keeps room for."""
    left, top, right, bottom = _box(node, x, y)
    if words := node.element.get("data-text"):
        size = {"font-size": f"{0.9 * node.glyphsize:.1f}", "font-family": "system-ui, sans-serif"}
        # The width is a guess, to which the browser is told to keep.
        element = Element(
            "text", size, textLength=f"{right - left:.1f}", x=f"{x:.1f}", y=f"{y:.1f}"
        )
        element.set("lengthAdjust", "spacingAndGlyphs")
        element.set("style", "unicode-bidi:plaintext")
        element.text = words
        yield _Mark(_coloured(element, node), left, top - _RULE * 3, right, bottom + _RULE * 3)
    elif rule := node.element.get("data-rule"):
        table_left, table_top, table_right, table_bottom = table
        if rule == "across":
            left = table_left
            right = table_right
            top = y - _RULE / 2
            bottom = y + _RULE / 2
        elif rule == "down":
            left = x - _RULE / 2
            right = x + _RULE / 2
            top = table_top
            bottom = table_bottom
        path = f"M{left:.2f} {top:.2f}H{right:.2f}V{bottom:.2f}H{left:.2f}Z"
        yield _Mark(_coloured(Element("path", d=path), node), left, top, right, bottom)


def _coloured(element: Element, node: Any) -> Element:
    colour = node.style.mathcolor
    if colour == "black":
        return element
    group = Element("g", fill=colour, color=colour)
    group.append(element)
    return group
