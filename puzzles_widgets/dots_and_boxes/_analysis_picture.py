"""What Analysis lays over the board."""

from dataclasses import replace
from itertools import pairwise

from ..drawing import Circle, Scene, Segment, Shape, Text
from . import Board, Chain, Solution
from ._picture import MARGIN, middle

_RIBBON = 0.42
_BADGE = 0.19


def with_chains(scene: Scene, board: Board) -> Scene:
    """A ribbon through each chain and loop, with its length."""
    ribbons = [shape for chain in board.chains() for shape in _ribbon(chain)]
    return replace(scene, shapes=(*scene.shapes, *ribbons))


def with_values(scene: Scene, solution: Solution, preface: str) -> Scene:
    """Each line's proven value, with the best lines filled in."""
    shapes, values = list(scene.shapes), solution.move_values
    for line, value in values.items():
        x, y = middle(line)
        ground, ink = ("note", "surface") if value == solution.value else ("surface", "muted")
        shapes.append(Circle(x, y, _BADGE, fill=ground))
        shapes.append(_number(signed(value), x, y, ink, size=0.18))
    targets = [
        replace(target, label=f"{target.label}, value {signed(values[target.move])}")
        if target.move in values
        else target
        for target in scene.targets
    ]
    caption = f"{preface}Proven: each line shows the mover’s margin over the boxes still open."
    return replace(scene, shapes=shapes, targets=targets, caption=caption)


def signed(value: int) -> str:
    return f"{value:+}".replace("-", "−") if value else "0"


def _ribbon(chain: Chain) -> list[Shape]:
    centres = [(col + MARGIN + 0.5, row + MARGIN + 0.5) for row, col in chain.boxes]
    colour = "accent-soft" if chain.is_loop else "note-soft"
    route = [*centres, centres[0]] if chain.is_loop else centres
    return [
        Circle(*centres[0], _RIBBON / 2, fill=colour),
        *(Segment(*a, *b, stroke=colour, line_width=_RIBBON) for a, b in pairwise(route)),
        _number(str(len(chain)), *centres[len(centres) // 2], "ink", size=0.26),
    ]


def _number(text: str, x: float, y: float, colour: str, size: float) -> Text:
    return Text(text, x - 0.3, y - 0.2, 0.6, 0.4, colour=colour, size=size, bold=True)
