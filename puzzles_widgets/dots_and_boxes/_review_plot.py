"""The plot of a reviewed game. Only its bars are SVG, as text there would shrink on a phone."""

from collections.abc import Mapping, Sequence
from html import escape
from itertools import pairwise

from ..engine import Match, Player
from ._analysis_picture import signed

_MOST_BARS = 100
_TALLEST, _SHORTEST = 44, 2  # pixels, up or down
_FRAME = (
    "display:grid;grid-template-columns:auto minmax(0,1fr);gap:4px 6px;margin:10px 0;"
    "color:var(--pw-muted);font-size:12px;line-height:1.2"
)
_MARGIN_AXIS = "display:grid;align-content:space-between;text-align:right"
_MOVE_AXIS = "grid-column:2;display:flex;justify-content:space-between"
_KEY = "grid-column:1/3;display:flex;flex-wrap:wrap;gap:2px 12px;overflow-wrap:anywhere"


def margin_plot(match: Match, margins: Mapping[int, int], index: int) -> str:
    """HTML with bars that rise while the O player is proven to be ahead, and fall while X is.

    In a long game a bar stands for several moves, and reaches as far each way as any of them.
    """
    upper, lower = sorted(match.players, key=lambda player: player.mark)
    sign = 1 if upper == match.players[0] else -1
    moves = range(match.setup, len(match.moves) + 1)
    count = min(len(moves), _MOST_BARS)
    edges = [bar * len(moves) // count for bar in range(count + 1)]
    bars = [[sign * margins[n] for n in moves[a:b] if n in margins] for a, b in pairwise(edges)]
    reach = max([1, *map(abs, margins.values())])

    drawing = _stroke(f"M0 0H{bars.count([])}", "paper", 2 * _TALLEST)
    drawing += _stroke(f"M0 0H{count}", "grid", 1)
    drawing += _bars(bars, reach, upper, lower, width=0.76 if count == len(moves) else 1)
    if index in moves:
        x = (moves.index(index) + 0.5) * count / len(moves)
        drawing += _stroke(
            f"M{x:.1f} -{_TALLEST}V{_TALLEST}", "accent", 2, "vector-effect:non-scaling-stroke"
        )
    key = _label("Proven margin:")
    key += _label(f"▲ {upper.name}", f"color:var(--pw-{upper.colour})")
    key += _label(f"▼ {lower.name}", f"color:var(--pw-{lower.colour})")
    if not all(bars):
        key += _label("not proven", "padding:0 6px;background:var(--pw-paper)")
    return (
        f'<div style="{_FRAME}">'
        f"{_axis(_MARGIN_AXIS, signed(reach), '0', signed(-reach))}"
        f'<svg viewBox="0 -{_TALLEST} {count} {2 * _TALLEST}" preserveAspectRatio="none" '
        'role="img" aria-label="The proven margin, move by move" '
        f'style="width:100%;height:{2 * _TALLEST}px">{drawing}</svg>'
        f"{_axis(_MOVE_AXIS, f'Move {moves[0]}', f'Move {moves[-1]}')}"
        f'<div style="{_KEY}">{key}</div></div>'
    )


def _bars(
    bars: Sequence[Sequence[int]], reach: int, upper: Player, lower: Player, width: float
) -> str:
    def height(margin: int) -> int:
        return max(_SHORTEST, round(abs(margin) / reach * _TALLEST))

    rising = falling = level = ""
    for place, margins in enumerate(bars):
        if (most := max(margins, default=0)) > 0:
            rising += f"M{place}.5 0v-{height(most)}"
        if (least := min(margins, default=0)) < 0:
            falling += f"M{place}.5 0v{height(least)}"
        if 0 in margins:
            level += f"M{place}.5 -1v2"
    paths = (rising, upper.colour), (falling, lower.colour), (level, "muted")
    return "".join(_stroke(path, colour, width) for path, colour in paths)


def _stroke(path: str, colour: str, width: float, style: str = "") -> str:
    return f'<path d="{path}" style="stroke:var(--pw-{colour});stroke-width:{width};{style}"/>'


def _axis(style: str, *texts: str) -> str:
    return f'<div style="{style}">{"".join(map(_label, texts))}</div>'


def _label(text: str, style: str = "") -> str:
    return f'<span style="{style}">{escape(text)}</span>'
