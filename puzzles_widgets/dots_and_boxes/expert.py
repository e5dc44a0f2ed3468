"""The expert: a theorist with a learned eye for the boards that its network knows.

Games between good players are decided just before they can be solved. There the solver has time
to refute only a few lines, so all depends on which it tries first. Earlier, the network chooses.
"""

from collections.abc import Collection
from contextlib import suppress
from random import Random

from puzzles_widgets.engine import Steps

from .chains import Layout, Link
from .solver.deadline import Budget, SolveTimeout
from .solver.features import MOST_BOXES, MOST_JUNCTIONS
from .solver.lookahead import Lookahead, position_of
from .solver.network import network
from .theorist import Theorist, short_links

# The stages of a game, by its short links. An empty 5x5 board has 60.
_SOLVED_AT_ONCE = 16
_DECISIVE = range(24, 38)
_REACH = 31
"""With more than this, a second of the solver adds little to the network's choice."""

_WIDTHS = (8, 4, 3)
"""How many links it tries at each depth. Only in the decisive stage does it go past the first."""
_SHARE_OF_BUDGET = 0.35
"""The rest is the solver's."""
_MARGIN_OF_APPEAL = 0.25
"""The network's first impression of a link is worth this much beside the margin found for it."""
_VARIETY = 0.05
"""The noise in a margin, so that games differ."""


class Expert(Theorist):
    """A player that ranks the lines by its network where it can, and proves what it can."""

    def _rank(
        self, layout: Layout, links: dict[int, Link], budget: Budget, rng: Random
    ) -> Steps[list[int]]:
        if not _needs_network(links.values()):
            return (yield from super()._rank(layout, links, budget, rng))
        position = position_of(links.values())
        lookahead = Lookahead(budget, _SHARE_OF_BUDGET)
        ranked = lookahead.moves(position)
        appeal = lookahead.judge(position).appeal
        widths = _WIDTHS if short_links(position) in _DECISIVE else _WIDTHS[:1]
        with suppress(SolveTimeout):  # The deepest search that was finished stands.
            for depth in range(1, len(widths) + 1):
                merits = {}
                for link in ranked[: widths[0]]:
                    margin = yield from lookahead.margin_of_opening(position, link, widths[1:depth])
                    merits[link] = rng.gauss(margin + _MARGIN_OF_APPEAL * appeal[link], _VARIETY)
                ranked[: widths[0]] = sorted(merits, key=merits.__getitem__, reverse=True)
        # A proof needs every kind of link, also those that the network was not shown.
        line_of = {link: line for line, link in links.items()}
        return [line_of[link] for link in dict.fromkeys([*ranked, *line_of])]

    def _estimate(self, links: Collection[Link], budget: Budget) -> Steps[float]:
        if not _needs_network(links):
            return (yield from super()._estimate(links, budget))
        return network().judge(position_of(links)).margin

    def _reach(self, links: Collection[Link]) -> int:
        return _REACH if _needs_network(links) else super()._reach(links)


def _needs_network(links: Collection[Link]) -> bool:
    """Whether a position is hard to solve, and of a size that the network was trained on."""
    junctions = len({end for link in links for end in (link.start, link.end) if end >= 0})
    boxes = junctions + sum(link.length for link in links)
    is_known = junctions <= MOST_JUNCTIONS and boxes <= MOST_BOXES
    return is_known and short_links(links) > _SOLVED_AT_ONCE
