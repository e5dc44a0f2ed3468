"""The opponents that can be asked for by name, from the simplest to the expert."""

from collections.abc import Collection
from contextlib import suppress
from functools import partial
from random import Random
from typing import NamedTuple

from puzzles_widgets.engine import Bot, Context, Steps, stepwise

from .board import Board
from .chains import LONG, Layout, Link, handout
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


def easy(board: Board, context: Context) -> Line:
    """A bot that takes every box that it can, and otherwise draws any line at all."""
    layout = board._layout()
    lines = layout.grid.lines
    if offer := layout.offer():
        return lines[offer.take]
    return lines[context.rng.choice(layout.open_lines())]


def medium(board: Board, context: Context) -> Line:
    """A bot that takes every box, plays safe while it can, and then gives the smallest chain."""
    layout = board._layout()
    lines = layout.grid.lines
    if offer := layout.offer():
        return lines[offer.take]
    choices = layout.safe_lines() or _smallest_chain(layout, context.rng)
    return lines[context.rng.choice(choices)]


def hard(board: Board, context: Context) -> Line:
    """A bot like `medium` that also declines boxes to keep control, when that pays."""
    layout = board._layout()
    lines = layout.grid.lines
    if offer := layout.offer():
        if offer.decline is None:
            return lines[offer.take]
        layout.take_all()
        margin = play_out(layout.links().values())
        return lines[offer.decline if margin < -offer.price else offer.take]
    if safe := layout.safe_lines():
        return lines[context.rng.choice(safe)]
    return lines[handout(_smallest_chain(layout, context.rng))]


@stepwise
def expert(board: Board, context: Context) -> Steps[Line]:
    """A bot that searches as many positions as its seconds are worth. It reads no clock."""
    # Out of the memory while in use, so that an abandoned search never shares it with the next.
    player = context.memory.pop(Expert, None) or Expert(Solver())
    budget = Budget(context.seconds, context.should_stop)
    try:
        decision = yield from player.decide(board, budget, context.rng)
        return decision.line
    finally:  # A server drops the steps of a search that is no longer wanted.
        context.memory[Expert] = player


def mixed(weaker: Bot, stronger: Bot, share: float, board: Board, context: Context) -> Line:
    """A bot that plays a share of its moves as the stronger of two would."""
    bot = stronger if context.rng.random() < share else weaker
    return bot(board, context)


@stepwise
def hurried(share: float, board: Board, context: Context) -> Steps[Line]:
    """The expert, with only a share of its time."""
    budget = Budget(share * context.seconds, context.should_stop)
    decision = yield from Expert(Solver()).decide(board, budget, context.rng)
    return decision.line


LEVELS: dict[str, Bot] = {
    "easy": easy,
    "level-2": partial(mixed, easy, medium, 0.4),
    "level-3": partial(mixed, easy, medium, 0.75),
    "medium": medium,
    "level-5": partial(mixed, medium, hard, 0.6),
    "hard": hard,
    **{f"level-{13 - step}": partial(hurried, 4.0**-step) for step in range(6, 0, -1)},
    "expert": expert,
}


def _smallest_chain(layout: Layout, rng: Random) -> list[int]:
    """The lines of one of the chains that give the least away."""
    chains = list(layout.chains())
    rng.shuffle(chains)
    _, _, lines = min(chains, key=lambda chain: layout.gift(chain[0]))
    return lines


class Decision(NamedTuple):
    """The expert's line, and what it proved."""

    line: Line
    margin: int | None = None
    """A final margin that the line is proven to secure for the mover."""
    is_exact: bool = False
    """Whether no line secures more."""


class Expert:
    """A player that ranks the lines by judgement, and proves as much as its budget allows.

    It has no opening book: until a search can say something, it draws safe lines at random.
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
        if len(lines) == 1 or not _is_within_reach(links.values(), budget):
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
        if _is_within_reach(links.values(), budget):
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

    def _estimate(self, links: Collection[Link], budget: Budget) -> Steps[int]:
        """The mover's likely margin: the play-out's, but in favour of whoever wins Nimstring."""
        margin = play_out(links)
        if all(link.length >= LONG for link in links):
            return margin
        winning = yield from self._nimstring.winning_links(links, budget)
        if winning is None:
            return margin
        return abs(margin) if winning else -abs(margin)


def _is_within_reach(links: Collection[Link], budget: Budget) -> bool:
    """Whether the solver might learn anything. If not, it would only keep a person waiting.

    A second is enough for 35 short links, and each further one doubles the work.
    """
    attached = [link for link in links if not link.is_separate]
    short = sum(link.length < LONG for link in attached)
    if len(attached) > 100:
        return False
    seconds_needed = 2.0 ** (short - 35)
    return seconds_needed <= budget.seconds


def _simplification(layout: Layout, link: Link) -> int:
    """A score for doing away with junctions, which leaves less to prove."""
    ends = [box for box in (link.start, link.end) if box != OUTSIDE]
    return len(ends) + sum(layout.missing[box] == 3 for box in ends)
