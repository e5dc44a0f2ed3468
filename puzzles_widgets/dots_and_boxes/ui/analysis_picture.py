"""Pictures of the analysis: chains and values over the board, and the plot of a reviewed game."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from html import escape
from itertools import pairwise

from puzzles_widgets.dots_and_boxes.analysis import Solution
from puzzles_widgets.dots_and_boxes.board import Board, Chain
from puzzles_widgets.dots_and_boxes.picture import centre_of_box, middle
from puzzles_widgets.drawing import Circle, Scene, Segment, Shape, Text
from puzzles_widgets.engine import Match, Player
from puzzles_widgets.language import gettext, text_direction

_RIBBON_WIDTH = 0.42
_BADGE_RADIUS = 0.19
_MOST_BARS = 100
_TALLEST = 44  # pixels of a bar, up or down
_SHORTEST = 2
_FRAME = (
    "display:grid;grid-template-columns:auto minmax(0,1fr);gap:4px 6px;margin:10px 0;"
    "color:var(--pw-muted);font-size:12px;line-height:1.2"
)
_MARGIN_AXIS = "display:grid;align-content:space-between;text-align:right"
_MOVE_AXIS = "grid-column:2;display:flex;justify-content:space-between"
_KEY = "grid-column:1/3;display:flex;flex-wrap:wrap;gap:2px 12px;overflow-wrap:anywhere"


def with_chains(scene: Scene, board: Board) -> Scene:
    """The scene with a ribbon through each chain and loop, which shows its length."""
    ribbons = [shape for chain in board.chains() for shape in _ribbon(chain)]
    return replace(scene, shapes=(*scene.shapes, *ribbons))


def with_values(scene: Scene, solution: Solution, preface: str) -> Scene:
    """The scene with each line's proven value on a badge. The best lines' badges are filled in."""
    shapes = list(scene.shapes)
    values = solution.move_values
    for line, value in values.items():
        x, y = middle(line)
        is_best = value == solution.value
        shapes.append(Circle(x, y, _BADGE_RADIUS, fill="note" if is_best else "surface"))
        shapes.append(_number(_signed(value), x, y, "surface" if is_best else "muted", size=0.18))
    label = gettext("{line}, value {value}")
    targets = []
    for target in scene.targets:
        if target.move in values:
            signed = _signed(values[target.move])
            target = replace(target, label=label.format(line=target.label, value=signed))
        targets.append(target)
    caption = gettext("Proven: each line shows the mover’s margin over the boxes still open.")
    return replace(scene, shapes=shapes, targets=targets, caption=preface + caption)


def _signed(value: int) -> str:
    return f"{value:+}".replace("-", "−") if value else "0"


def _ribbon(chain: Chain) -> list[Shape]:
    centres = [centre_of_box(row, col) for row, col in chain.boxes]
    colour = "accent-soft" if chain.is_loop else "note-soft"
    route = [*centres, centres[0]] if chain.is_loop else centres
    steps = pairwise(route)
    return [
        Circle(*centres[0], _RIBBON_WIDTH / 2, fill=colour),
        *(Segment(*one, *other, stroke=colour, line_width=_RIBBON_WIDTH) for one, other in steps),
        _number(str(len(chain)), *centres[len(centres) // 2], "ink", size=0.26),
    ]


def _number(text: str, x: float, y: float, colour: str, size: float) -> Text:
    return Text(text, x - 0.3, y - 0.2, 0.6, 0.4, colour=colour, size=size, bold=True)


def margin_plot(match: Match, margins: Mapping[int, int], index: int) -> str:
    """HTML with bars that rise while the O player is proven to be ahead, and fall while X is.

    In a long game a bar stands for several moves, and reaches as far each way as any of them.
    Only the bars are SVG, as text there would shrink on a phone.
    """
    upper, lower = sorted(match.players, key=lambda player: player.mark)
    sign = 1 if upper == match.players[0] else -1
    moves = range(match.setup, len(match.moves) + 1)
    count = min(len(moves), _MOST_BARS)
    edges = [bar * len(moves) // count for bar in range(count + 1)]
    bars = []
    for first, end in pairwise(edges):
        bars.append([sign * margins[move] for move in moves[first:end] if move in margins])
    reach = max([1, *map(abs, margins.values())])

    unproven = bars.count([])  # They all come first.
    drawing = _stroke(f"M0 0H{unproven}", "paper", 2 * _TALLEST)
    drawing += _stroke(f"M0 0H{count}", "grid", 1)
    drawing += _bars(bars, reach, upper, lower, width=0.76 if count == len(moves) else 1)
    if index in moves:
        x = (moves.index(index) + 0.5) * count / len(moves)
        drawing += _stroke(
            f"M{x:.1f} -{_TALLEST}V{_TALLEST}", "accent", 2, "vector-effect:non-scaling-stroke"
        )
    key = _label(gettext("Proven margin:"))
    key += _label(f"▲ {upper.shown_name}", f"color:var(--pw-{upper.colour})")
    key += _label(f"▼ {lower.shown_name}", f"color:var(--pw-{lower.colour})")
    if unproven:
        key += _label(gettext("not proven"), "padding:0 6px;background:var(--pw-paper)")
    name = gettext("The proven margin, move by move")
    ends = (gettext("Move {number}").format(number=moves[end]) for end in (0, -1))
    return (
        f'<div dir="ltr" style="{_FRAME}">'
        f"{_axis(_MARGIN_AXIS, _signed(reach), '0', _signed(-reach))}"
        f'<svg viewBox="0 -{_TALLEST} {count} {2 * _TALLEST}" preserveAspectRatio="none" '
        f'role="img" aria-label="{escape(name)}" '
        f'style="width:100%;height:{2 * _TALLEST}px">{drawing}</svg>'
        f"{_axis(_MOVE_AXIS, *ends)}"
        f'<div dir="{text_direction()}" style="{_KEY}">{key}</div></div>'
    )


def _bars(
    bars: Sequence[Sequence[int]], reach: int, upper: Player, lower: Player, width: float
) -> str:
    def height(margin: int) -> int:
        return max(_SHORTEST, round(abs(margin) / reach * _TALLEST))

    rising = ""
    falling = ""
    level = ""
    for x, margins in enumerate(bars):
        most = max(margins, default=0)
        least = min(margins, default=0)
        if most > 0:
            rising += f"M{x}.5 0v-{height(most)}"
        if least < 0:
            falling += f"M{x}.5 0v{height(least)}"
        if 0 in margins:
            level += f"M{x}.5 -1v2"
    paths = (rising, upper.colour), (falling, lower.colour), (level, "muted")
    return "".join(_stroke(path, colour, width) for path, colour in paths)


def _stroke(path: str, colour: str, width: float, style: str = "") -> str:
    return f'<path d="{path}" style="stroke:var(--pw-{colour});stroke-width:{width};{style}"/>'


def _axis(style: str, *texts: str) -> str:
    return f'<div style="{style}">{"".join(map(_label, texts))}</div>'


def _label(text: str, style: str = "") -> str:
    return f'<span style="{style}">{escape(text)}</span>'
