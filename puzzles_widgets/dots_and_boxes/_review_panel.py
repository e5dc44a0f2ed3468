"""A finished game to step through, with a plot of the proven margin."""

from collections.abc import Callable
from dataclasses import replace
from html import escape

import ipywidgets

from ..drawing import Scene
from ..engine import Match
from ..ui import Replay
from . import Mistake, Review, review
from ._analysis_picture import signed
from ._picture import spoken, with_marked_line

_WIDTH, _HEIGHT, _LEFT, _EDGE = 480, 96, 30, 9


class ReviewPanel(Replay):
    def __init__(self, match: Match) -> None:
        self._review: Review | None = None
        self._plot = ipywidgets.HTML()
        self._verdict = ipywidgets.HTML("Analysing…")
        self._jump = ipywidgets.Button(description="Losing Move", disabled=True)
        self._jump.on_click(lambda _: self._show_losing_move())
        super().__init__(match)
        self.index = len(match.moves)
        row = ipywidgets.HBox([self._verdict, self._jump], _dom_classes=["pw-beside"])
        self.children = [*self.children, self._plot, row]

    def analyse(self, should_stop: Callable[[], bool]) -> None:
        def is_unwanted() -> bool:
            return should_stop() or self.comm is None

        total = len(self.match.moves)
        for found in review(self.match.state, should_stop=is_unwanted):
            self._review, done = found, total - found.exact_from
            self._verdict.value = f"Analysing… the last {done} of {total} moves are proven."
            self._jump.disabled = found.losing_move is None
            self._draw_plot()
        self._verdict.value = escape(self._conclusion())
        self.refresh()

    def annotate(self, scene: Scene, index: int) -> Scene:
        """Before a mistake, mark the line that was played and a better one."""
        self._draw_plot()
        mistakes = self._review.mistakes if self._review else ()
        mistake = next((m for m in mistakes if m.number == index), None)
        if mistake is None:
            return scene
        scene = with_marked_line(scene, mistake.played, "accent")
        scene = with_marked_line(scene, mistake.better, "note")
        return replace(scene, caption=self._explain(mistake))

    def _show_losing_move(self) -> None:
        if self._review and self._review.losing_move:
            self.index = self._review.losing_move.number

    def _explain(self, mistake: Mistake) -> str:
        board, name = self.match.state, self.match.players[mistake.seat].name
        better = spoken(mistake.better, board.rows, board.cols)
        return (
            f"{name} drew the amber line next, at move {mistake.number + 1}. The violet one, the "
            f"{better}, was better by {mistake.cost} boxes."
        )

    def _conclusion(self) -> str:
        found = self._review
        if found is None:
            return "Nothing could be proven in the time."
        reach = f"The analysis is exact from move {found.exact_from + 1} on."
        if found.losing_move and found.losing_move.number < self.match.setup:
            return f"{reach} The game was lost in its starting position."
        if found.losing_move:
            return f"{reach} Move {found.losing_move.number + 1} lost the game."
        if self.match.winner is None:
            return reach
        return (
            f"{reach} The game was lost {'before that' if found.exact_from else 'from the start'}."
        )

    def _draw_plot(self) -> None:
        self._plot.value = _plot(self.match, self._review, self.index)


def _plot(match: Match, found: Review | None, index: int) -> str:
    """Bars rise while the O player is proven to be ahead, and fall while X is."""
    upper, lower = sorted(match.players, key=lambda player: player.mark)
    sign = 1 if upper == match.players[0] else -1
    margins = {count: sign * margin for count, margin in (found.margins if found else {}).items()}
    reach = max([1, *map(abs, margins.values())])
    pitch, zero = (_WIDTH - _LEFT) / (len(match.moves) + 1), _HEIGHT / 2

    def bar(start: float, count: float, top: float, height: float, colour: str) -> str:
        return (
            f'<rect x="{_LEFT + start * pitch:.1f}" width="{max(1, count * pitch):.1f}" '
            f'y="{top:.1f}" height="{height:.1f}" style="fill:var(--pw-{colour})"/>'
        )

    def label(text: str, x: float, y: float, colour: str = "muted", anchor: str = "start") -> str:
        style = f"fill:var(--pw-{colour});font-size:11px;text-anchor:{anchor}"
        return f'<text x="{x:.1f}" y="{y + 4:.1f}" style="{style}">{escape(text)}</text>'

    parts = [bar(index, 1, 0, _HEIGHT, "accent-soft")]
    parts.append(bar(0, len(match.moves) + 1, zero - 0.5, 1, "grid"))
    for count, margin in margins.items():
        height = max(1.5, abs(margin) / reach * (zero - _EDGE))
        colour = (upper if margin > 0 else lower).colour if margin else "muted"
        parts.append(bar(count + 0.12, 0.76, zero - height * (margin > 0), height, colour))
    for value, y in ((reach, _EDGE), (0, zero), (-reach, _HEIGHT - _EDGE)):
        parts.append(label(signed(value), _LEFT - 6, y, anchor="end"))
    unproven = min(margins, default=len(match.moves)) * pitch
    if unproven > 110:
        parts.append(label(f"{upper.name} ahead", _LEFT + 4, _EDGE, upper.colour))
        parts.append(label(f"{lower.name} ahead", _LEFT + 4, _HEIGHT - _EDGE, lower.colour))
        parts.append(label("not proven", _LEFT + unproven / 2, zero - 9, anchor="middle"))
    return (
        f'<svg viewBox="0 0 {_WIDTH} {_HEIGHT}" role="img" aria-label="The proven margin, move by '
        f'move" style="display:block;width:100%;margin:10px 0">{"".join(parts)}</svg>'
    )
