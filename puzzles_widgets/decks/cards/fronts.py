"""The parts of a face as shapes: its words, its picture, and the sign of its sound."""

from collections.abc import Sequence

from puzzles_widgets.decks.maths.typesetting import typeset
from puzzles_widgets.drawing import (
    LIGHT,
    Circle,
    Image,
    Path,
    Rect,
    Scene,
    Shape,
    Text,
    Theme,
    to_svg,
)

from .figures import draw_figure
from .pairs import Figure, Picture

_RIM = 0.06
_NO_PAPER = Theme("no paper", {**LIGHT.colours, "paper": "none"})
# A loudspeaker and its waves, about a unit wide, round the origin.
_SPEAKER = "M-.46 -.14 L-.28 -.14 L-.04 -.35 L-.04 .35 L-.28 .14 L-.46 .14 Z"
_WAVES = "M.14 -.15 Q.26 0 .14 .15 M.3 -.31 Q.56 0 .3 .31"


def text_shapes(text: str, x: float, y: float, width: float, height: float) -> tuple[Shape, ...]:
    """The shapes that show a text, and any maths in it, inside a box."""
    return (Text(text, x, y, width, height, colour="card-ink", size=0.21, runs=typeset(text)),)


def picture_shapes(picture: Figure | Picture, area: Rect) -> tuple[Shape, ...]:
    """The shapes that show a picture in the middle of an area, with a rim round it."""
    if isinstance(picture, Figure):
        size = min(area.width, area.height) * 0.74
        x = area.x + (area.width - size) / 2
        y = area.y + (area.height - size) / 2
        return draw_figure(picture.name, x, y, size)
    box = area.x + _RIM, area.y + _RIM, area.width - 2 * _RIM, area.height - 2 * _RIM
    return (Image(picture.data, picture.media_type, *box, label=picture.name),)


def loudspeaker(x: float, y: float, radius: float) -> tuple[Shape, ...]:
    size = 1.2 * radius
    line = 0.11 * radius
    return (
        Circle(x, y, radius, fill="card-back"),
        Path(_SPEAKER, x, y, size, fill="card", stroke="card", line_width=line / 2),
        Path(_WAVES, x, y, size, stroke="card", line_width=line),
    )


def square_svg(shapes: Sequence[Shape]) -> str:
    """The SVG of shapes in a square of one unit, with nothing behind them."""
    return to_svg(Scene(1, 1, shapes), _NO_PAPER)
