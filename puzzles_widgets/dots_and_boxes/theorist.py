"""The player that the levels above `hard` are made of, and that the expert builds on."""

from collections.abc import Collection, Iterable
from contextlib import suppress
from random import Random
from typing import NamedTuple

from puzzles_widgets.engine import Steps

from .board import Board
from .chains import LONG, Layout, Link
from .grid import OUTSIDE, Line
from .solver.control import Nimstring, play_out
from .solver.deadline import Budget, SolveTimeout
from .solver.search import INFINITY, Proof, Solver, in_slices

_MOST_SAFE_LINES = 64
"""With more than this, nothing tells one safe line from another."""
_MOST_PLAYED_OUT = 12
"""Only this many links, the most promising, are played out to estimate their margins."""
_SHARE_OF_BUDGET = 0.7
"""Once this share is used, no more are played out."""
_REACH = 35
"""With this many short links, a second may be enough to refute a line."""


class Decision(NamedTuple):
    """A player's line, and what it proved."""

    line: Line
    margin: int | None = None
    """A final margin that the line is proven to secure for the mover."""
    is_exact: bool = False
    """Whether no line secures more."""


class Theorist:
    """A player that ranks the lines by theory, and proves as much as its budget allows.

    It has no opening: until a search can say something, it draws safe lines at random.
    It keeps its tables from move to move, and is for one thread at a time.
    """

    def __init__(self, solver: Solver) -> None:
        self._solver = solver
        self._nimstring = Nimstring()

    def decide(self, board: Board, budget: Budget, rng: Random) -> Steps[Decision]:
        if board.to_move is None:
            raise ValueError("The game is over, so there is no line to choose.")
        layout = board._layout()
        line_at = layout.grid.lines
        if offer := layout.offer():
            if offer.decline is None:
                return Decision(line_at[offer.take])
            budget.spend(layout.cost)
            rest = layout.copy()
            rest.take_all()
            links = rest.links()
            lines = [offer.take, offer.decline]
            margin = yield from self._estimate(links.values(), budget)
            if margin < -offer.price:
                lines.reverse()
        else:
            safe = layout.safe_lines()
            if len(safe) > _MOST_SAFE_LINES:
                return Decision(line_at[rng.choice(safe)])
            budget.spend(2 * layout.cost)
            links = layout.links()
            lines = yield from self._rank(layout, links, budget, rng)
        if len(lines) == 1 or not self._is_within_reach(links.values(), budget):
            return Decision(line_at[lines[0]])
        lead = board.scores[board.to_move] - board.scores[1 - board.to_move]
        return (yield from self._prove(layout, lines, lead, budget))

    def _prove(
        self, layout: Layout, lines: list[int], lead: int, budget: Budget
    ) -> Steps[Decision]:
        """The best of the lines that the solver finds in the budget. It looks for a win first."""
        self._solver.begin(budget)
        proof = Proof(self._solver, layout, lines)
        try:
            with suppress(SolveTimeout):
                yield from in_slices(proof.run, 1 - lead)
        finally:
            self._solver.end()
        margin = None if proof.best.low == -INFINITY else lead + proof.best.low
        return Decision(layout.grid.lines[proof.best.line], margin, proof.is_complete)

    def _rank(
        self, layout: Layout, links: dict[int, Link], budget: Budget, rng: Random
    ) -> Steps[list[int]]:
        """A line for each kind of link, the most promising first. Later sorts count for more."""
        lines = sorted(links, key=lambda _: rng.random())
        if self._is_within_reach(links.values(), budget):
            lines.sort(key=lambda line: -_simplification(layout, links[line]))
        lines.sort(key=lambda line: layout.gift(links[line]))
        ranked = [links[line] for line in lines]
        winning = yield from self._nimstring.winning_links(ranked, budget)
        if winning:
            worth = abs(play_out(ranked))
            lines.sort(key=lambda line: links[line] not in winning or links[line].length > worth)
        elif ranked[0].length:  # No line is safe.
            margins = {}
            with suppress(SolveTimeout):
                for index, link in enumerate(ranked[:_MOST_PLAYED_OUT]):
                    budget.check(_SHARE_OF_BUDGET)
                    if layout.gift(link) == link.length:
                        budget.spend(len(ranked))
                        margins[lines[index]] = play_out(ranked, first=index)
                        yield
            lines.sort(key=lambda line: -margins.get(line, -INFINITY))
        one_of_each_kind = {links[line]: line for line in lines}
        return list(one_of_each_kind.values())

    def _estimate(self, links: Collection[Link], budget: Budget) -> Steps[float]:
        """The mover's likely margin: the play-out's, but in favour of whoever wins Nimstring."""
        margin = play_out(links)
        if all(link.length >= LONG for link in links):
            return margin
        winning = yield from self._nimstring.winning_links(links, budget)
        if winning is None:
            return margin
        return abs(margin) if winning else -abs(margin)

    def _is_within_reach(self, links: Collection[Link], budget: Budget) -> bool:
        """Whether the solver might learn anything. If not, it would only keep a person waiting."""
        if sum(not link.is_separate for link in links) > 100:
            return False
        seconds_needed = 2.0 ** (short_links(links) - self._reach(links))
        return seconds_needed <= budget.seconds

    def _reach(self, links: Collection[Link]) -> int:
        """The most short links that are worth a second of the solver."""
        return _REACH


def short_links(links: Iterable[Link]) -> int:
    """The measure of how hard a position is to solve. Each further one doubles the work."""
    return sum(link.length < LONG and not link.is_separate for link in links)


def _simplification(layout: Layout, link: Link) -> int:
    """A score for doing away with junctions, which leaves less to prove."""
    ends = [box for box in (link.start, link.end) if box != OUTSIDE]
    return len(ends) + sum(layout.missing[box] == 3 for box in ends)
