"""Trees as a still picture, for where no kernel runs."""

from collections.abc import Sequence
from itertools import accumulate

from puzzles_widgets.drawing import Image, Rect, Scene, Segment, Shape, Text, to_svg
from puzzles_widgets.drawing.lines import ems

from .branches import Branch, Mark, Place, lay_out

_UNIT_PIXELS = 16
_TEXT_SIZE = 0.78
_ROW = 1.75
_CHIP_HEIGHT = 1.4
_GAP = 1.2
_MARGIN = 0.8
_TITLE_HEIGHT = 2.0
_BOARD_SIZE = 12
_PAINTS = {
    # mark: (fill, outline, ink). A branch takes the first that it has.
    Mark.WRONG: ("second-soft", "second", "ink"),
    Mark.RESULT: ("first-soft", "first", "ink"),
    Mark.FRONTIER: ("accent-soft", "accent", "ink"),
    Mark.CUT_OFF: ("paper", "grid", "muted"),
    Mark.MORE: ("paper", "paper", "muted"),
    Mark.REPEAT: ("note-soft", "note", "ink"),
}
_PLAIN_PAINT = ("surface", "muted", "ink")


def picture_of(trees: Sequence[tuple[str, Branch]], board: Scene | None = None) -> str:
    """Trees side by side as SVG, each under its title, and all under a board."""
    shapes: list[Shape] = []
    top = _MARGIN
    if board:
        scale = _BOARD_SIZE / max(board.width, board.height)
        box = _MARGIN, top, board.width * scale, board.height * scale
        shapes.append(Image(to_svg(board).encode(), "image/svg+xml", *box))
        top += board.height * scale + _MARGIN
    left = _MARGIN
    for title, root in trees:
        shapes.append(_text(title, left, top, _width_of(title), bold=True))
        shapes += _tree(lay_out(root), left, top + _TITLE_HEIGHT)
        left = max(shape.bounds.right for shape in shapes) + 2 * _GAP
    width = max(shape.bounds.right for shape in shapes) + _MARGIN
    height = max(shape.bounds.bottom for shape in shapes) + _MARGIN
    return to_svg(Scene(width, height, shapes, unit_pixels=(_UNIT_PIXELS, _UNIT_PIXELS)))


def _tree(places: Sequence[Place], left: float, top: float) -> list[Shape]:
    widths = [0.0] * (1 + max(place.column for place in places))
    for place in places:
        widths[place.column] = max(widths[place.column], _width_of(place.branch.text))
    lefts = list(accumulate((width + _GAP for width in widths), initial=left))

    shapes: list[Shape] = []
    for place in places:
        x = lefts[place.column]
        width = widths[place.column]
        y = top + _middle_of(place.row)
        if place.column > 0:
            shapes.append(_line(x - _GAP / 2, y, x, y))
        if place.branch.children:
            fork = x + width + _GAP / 2
            shapes.append(_line(x + width, y, fork, y))
            shapes.append(_line(fork, y, fork, top + _middle_of(place.last_childs_row)))
        shapes += _chip(place.branch, x, y - _CHIP_HEIGHT / 2, width)
    return shapes


def _chip(branch: Branch, x: float, y: float, width: float) -> list[Shape]:
    paints = (paint for mark, paint in _PAINTS.items() if mark in branch.marks)
    fill, outline, ink = next(paints, _PLAIN_PAINT)
    frame = Rect(x, y, width, _CHIP_HEIGHT, radius=0.4, fill=fill, stroke=outline, line_width=0.07)
    is_bold = not branch.marks.isdisjoint([Mark.WRONG, Mark.RESULT])
    return [frame, _text(branch.text, x, y, width, ink, bold=is_bold)]


def _text(text: str, x: float, y: float, width: float, ink: str = "ink", *, bold: bool) -> Text:
    return Text(text, x, y, width, _CHIP_HEIGHT, colour=ink, size=_TEXT_SIZE, bold=bold)


def _line(x1: float, y1: float, x2: float, y2: float) -> Segment:
    return Segment(x1, y1, x2, y2, stroke="muted", line_width=0.06)


def _middle_of(row: int) -> float:
    return row * _ROW + _CHIP_HEIGHT / 2


def _width_of(text: str) -> float:
    return 1.1 * _TEXT_SIZE * ems([text]) + 0.9
