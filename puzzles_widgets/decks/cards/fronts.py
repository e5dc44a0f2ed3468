"""A text face as shapes."""

from puzzles_widgets.decks.maths.typesetting import typeset
from puzzles_widgets.drawing import Shape, Text


def text_shapes(text: str, x: float, y: float, width: float, height: float) -> tuple[Shape, ...]:
    """The shapes that show a text, and any maths in it, inside a box."""
    return (Text(text, x, y, width, height, colour="card-ink", size=0.21, runs=typeset(text)),)
