"""Minimax over the few links that appeal most to the network, which also judges where it stops."""

from collections import Counter
from collections.abc import Iterable, Sequence

from puzzles_widgets.dots_and_boxes.chains import LONG, Link, after_opening
from puzzles_widgets.dots_and_boxes.grid import OUTSIDE
from puzzles_widgets.engine import Steps

from .control import endgame_value
from .deadline import Budget
from .network import Judgement, network

_OWN_SHARE = 0.3
"""How much a position's own judgement counts beside its best move's, which is often too hopeful."""

Position = tuple[Link, ...]


def position_of(links: Iterable[Link]) -> Position:
    """The links in order, less the pairs of separate short chains, which cancel."""
    counts = Counter(links)
    for length in range(1, LONG):
        counts[Link(OUTSIDE, OUTSIDE, length)] %= 2
    return tuple(sorted(counts.elements()))


class Lookahead:
    """The search for one move. It raises `SolveTimeout` once its share of the budget is used.

    `widths` are how many links it tries at each depth.
    """

    def __init__(self, budget: Budget, share: float) -> None:
        self._budget = budget
        self._share = share
        self._judged: dict[Position, Judgement] = {}

    def judge(self, position: Position) -> Judgement:
        if position not in self._judged:
            self._budget.spend(300 + 20 * len(position))
            self._judged[position] = network().judge(position)
        return self._judged[position]

    def moves(self, position: Position) -> list[Link]:
        """The links to open, the most appealing first. A loop on a stem is never one."""
        sides = Counter(end for link in position for end in (link.start, link.end))
        appeal = self.judge(position).appeal
        links = [link for link in appeal if not link.start == link.end >= 0 or sides[link.end] > 3]
        return sorted(links, key=lambda link: -appeal[link])

    def margin_of_opening(
        self, position: Position, link: Link, widths: Sequence[int]
    ) -> Steps[float]:
        """The opener's likely margin, if the other player takes or declines as is best."""
        rest = yield from self._margin(position_of(after_opening(position, link)), widths)
        if_taken = -link.length - rest
        if not link.price:
            return if_taken
        return min(if_taken, 2 * link.price - link.length + rest)

    def _margin(self, position: Position, widths: Sequence[int]) -> Steps[float]:
        if all(link.is_separate for link in position):
            return endgame_value(position)
        yield
        self._budget.check(self._share)
        own = self.judge(position).margin
        if not widths:
            return own
        margins = []
        for link in self.moves(position)[: widths[0]]:
            margin = yield from self.margin_of_opening(position, link, widths[1:])
            margins.append(margin)
        return _OWN_SHARE * own + (1 - _OWN_SHARE) * max(margins)
