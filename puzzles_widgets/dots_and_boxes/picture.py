"""The picture of a board. Shapes are cached by row, so a move on a huge board builds few."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from puzzles_widgets.drawing import Circle, Polygon, Rect, Scene, Segment, Shape, Target, Text
from puzzles_widgets.engine import Player, giving_way
from puzzles_widgets.language import current_language, gettext

from .grid import LETTERS, MAX_SIZE, NOBODY, Grid, Line

MARGIN = 0.45
LINE_WIDTH = 0.085
_DOT_RADIUS = 0.08
_DOT_REACH = 0.26  # how near to a dot a click is one on the dot
_MARK_RADIUS = 0.17
_ROWS_CACHED = 2048  # A server draws the boards of a whole school.
_SIZES_CACHED = 16

_Style = tuple[str, str]
"""A player's mark and colour."""


def draw_grid(
    grid: Grid,
    is_open: bytes,
    owners: bytes,
    last: Line | None,
    last_mover: int | None,
    players: Sequence[Player],
    coordinates: bool,
) -> Scene:
    """The scene of a board, with a target for each line. A box is one unit wide."""
    rows = grid.rows
    cols = grid.cols
    styles = tuple((player.mark, player.colour) for player in players)
    shapes: list[Shape] = [*_guides(rows, cols)]
    targets: list[Target] = []
    for row in giving_way(range(rows)):
        shapes += _boxes(row, owners[row * cols : (row + 1) * cols], styles)
    language = current_language()  # It is part of the caches' keys, as labels are cached too.
    start = 0
    for direction, count, length in (("h", rows + 1, cols), ("v", rows, cols + 1)):
        for row in giving_way(range(count)):
            still_open = is_open[start : start + length]
            lines, row_targets = _lines(direction, row, still_open, rows, cols, language)
            shapes += lines
            targets += row_targets
            start += length
    focus = None
    if last is not None and last_mover is not None:
        shapes.append(segment(last, players[last_mover].colour, LINE_WIDTH * 1.15))
        focus = middle(last)
    shapes += _dots(rows, cols)
    if coordinates:
        shapes += _coordinates(rows, cols)
    return Scene(
        cols + 2 * MARGIN,
        rows + 2 * MARGIN,
        shapes,
        targets,
        focus=focus,
        unit_pixels=(40, 80),
        leaving_cancels=True,
        preview="line",
    )


def with_marked_line(scene: Scene, line: Line, colour: str = "accent") -> Scene:
    """The scene with one line standing out, and in view."""
    return replace(scene, shapes=(*scene.shapes, *marked(line, colour)), focus=middle(line))


def marked(line: Line, colour: str) -> tuple[Shape, ...]:
    return segment(line, f"{colour}-soft", 0.26), segment(line, colour, 0.13)


def segment(line: Line, colour: str, width: float) -> Segment:
    x = line.col + MARGIN
    y = line.row + MARGIN
    end = (line.col + 1 + MARGIN, y) if line.direction == "h" else (x, line.row + 1 + MARGIN)
    return Segment(x, y, *end, stroke=colour, line_width=width)


def middle(line: Line) -> tuple[float, float]:
    x = line.col + MARGIN
    y = line.row + MARGIN
    return (x + 0.5, y) if line.direction == "h" else (x, y + 0.5)


def centre_of_box(row: int, col: int) -> tuple[float, float]:
    return col + MARGIN + 0.5, row + MARGIN + 0.5


def spoken(line: Line, rows: int, cols: int) -> str:
    """A line in words, as the side of a box."""
    if line.direction == "h" and line.row == rows:
        name = gettext("bottom side of row {row}, column {column}")
    elif line.direction == "h":
        name = gettext("top side of row {row}, column {column}")
    elif line.col == cols:
        name = gettext("right side of row {row}, column {column}")
    else:
        name = gettext("left side of row {row}, column {column}")
    return name.format(row=min(line.row + 1, rows), column=min(line.col + 1, cols))


@lru_cache(maxsize=_SIZES_CACHED)
def _guides(rows: int, cols: int) -> tuple[Shape, ...]:
    right = cols + MARGIN
    bottom = rows + MARGIN
    ends = [(MARGIN, row + MARGIN, right, row + MARGIN) for row in range(rows + 1)]
    ends += [(col + MARGIN, MARGIN, col + MARGIN, bottom) for col in range(cols + 1)]
    return tuple(Segment(*end, stroke="grid", line_width=0.025) for end in ends)


@lru_cache(maxsize=_SIZES_CACHED)
def _dots(rows: int, cols: int) -> tuple[Shape, ...]:
    return tuple(
        Circle(col + MARGIN, row + MARGIN, _DOT_RADIUS, fill="ink")
        for row in range(rows + 1)
        for col in range(cols + 1)
    )


@lru_cache(maxsize=_SIZES_CACHED)
def _coordinates(rows: int, cols: int) -> tuple[Shape, ...]:
    def name(text: str, x: float, y: float) -> Text:
        return Text(text, x - 0.2, y - 0.2, 0.4, 0.4, colour="muted", size=0.2)

    return (
        *(name(LETTERS[col], col + MARGIN, rows + 2 * MARGIN - 0.2) for col in range(cols + 1)),
        *(name(str(rows + 1 - row), 0.2, row + MARGIN) for row in range(rows + 1)),
    )


@lru_cache(maxsize=_ROWS_CACHED)
def _boxes(row: int, owners: bytes, styles: tuple[_Style, ...]) -> tuple[Shape, ...]:
    shapes: list[Shape] = []
    for col, owner in enumerate(owners):
        if owner != NOBODY:
            mark, colour = styles[owner]
            shapes += _box(row, col, mark, colour)
    return tuple(shapes)


@lru_cache(maxsize=MAX_SIZE**2)
def _box(row: int, col: int, mark: str, colour: str) -> tuple[Shape, ...]:
    x, y = centre_of_box(row, col)
    ground = Rect(x - 0.5, y - 0.5, 1, 1, fill=f"{colour}-soft")
    if mark == "O":
        return ground, Circle(x, y, _MARK_RADIUS, stroke=colour, line_width=0.07)
    arm = _MARK_RADIUS * 0.9
    return (
        ground,
        Segment(x - arm, y - arm, x + arm, y + arm, stroke=colour, line_width=0.07),
        Segment(x - arm, y + arm, x + arm, y - arm, stroke=colour, line_width=0.07),
    )


@lru_cache(maxsize=_ROWS_CACHED)
def _lines(
    direction: str, row: int, still_open: bytes, rows: int, cols: int, language: str
) -> tuple[tuple[Shape, ...], tuple[Target, ...]]:
    parts = [
        _line(Line(direction, row, col), bool(is_open), rows, cols, language)
        for col, is_open in enumerate(still_open)
    ]
    return tuple(ink for ink, _ in parts if ink), tuple(target for _, target in parts)


@lru_cache(maxsize=3 * MAX_SIZE**2)
def _line(
    line: Line, is_open: bool, rows: int, cols: int, language: str
) -> tuple[Shape | None, Target]:
    """A line's ink, if it is drawn, and its target."""
    area = _nearest_area(line, rows, cols)
    name = spoken(line, rows, cols)
    label = name[0].upper() + name[1:]
    if is_open:
        mark = segment(line, "accent", LINE_WIDTH * 1.3)
        ends = Circle(mark.x1, mark.y1, _DOT_REACH), Circle(mark.x2, mark.y2, _DOT_REACH)
        return None, Target(line, area, label, mark, routes=(ends, ends[::-1]))
    mark = segment(line, "note", LINE_WIDTH * 1.3)
    label = gettext("{line}, drawn").format(line=label)
    return segment(line, "ink", LINE_WIDTH), Target(line, area, label, mark, enabled=False)


def _nearest_area(line: Line, rows: int, cols: int) -> Polygon:
    """The points nearer to this line than to any other: a diamond, or more at the border."""
    x, y = middle(line)
    is_across = line.direction == "h"
    index = line.row if is_across else line.col
    last = rows if is_across else cols
    before = [(-0.5, -MARGIN), (0.5, -MARGIN)] if index == 0 else [(0, -0.5)]
    after = [(0.5, MARGIN), (-0.5, MARGIN)] if index == last else [(0, 0.5)]
    outline = [(-0.5, 0), *before, (0.5, 0), *after]
    if not is_across:
        outline = [(dy, dx) for dx, dy in outline]
    return Polygon([(x + dx, y + dy) for dx, dy in outline])
