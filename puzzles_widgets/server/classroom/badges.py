"""The picture and the colour by which a pupil who cannot read finds their name."""

from functools import cache

from markupsafe import Markup

from puzzles_widgets.decks.cards.figures import FIGURES, SIDE, draw_figure
from puzzles_widgets.drawing import Circle, Scene
from puzzles_widgets.hosting.templates import picture

# Pale, so that every figure shows on each. Seven and 32 share no factor, which gives 224 badges.
_COLOURS = ("#bfe0ff", "#ffe9a0", "#c6efbd", "#ffd0e0", "#dcd3ff", "#ffd7b0", "#b5f0ea")
_MARGIN = 16


def badge(look: int) -> Markup:
    """The SVG for a pupil's `look`."""
    return _drawn(list(FIGURES)[look % len(FIGURES)], _COLOURS[look % len(_COLOURS)])


@cache
def _drawn(figure: str, colour: str) -> Markup:
    middle = SIDE / 2
    disc = Circle(middle, middle, middle, fill=colour)
    shapes = draw_figure(figure, _MARGIN, _MARGIN, SIDE - 2 * _MARGIN)
    svg = picture(Scene(SIDE, SIDE, (disc, *shapes)))
    return Markup(f'<span class="badge" aria-hidden="true">{svg}</span>')
