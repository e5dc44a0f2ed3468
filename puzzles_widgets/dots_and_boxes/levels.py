"""The opponents that can be asked for by name: a ladder from the simplest to the expert."""

from functools import partial
from random import Random
from typing import Any

from puzzles_widgets.engine import Bot, Context, Steps, stepwise

from .board import Board
from .chains import Layout, handout
from .expert import Expert
from .grid import Line
from .solver.control import play_out
from .solver.deadline import POSITIONS_PER_SECOND, Budget
from .solver.search import Solver
from .theorist import Theorist

_STEADINESS_OF_MIXING = 2.5
_STEADINESS_OF_SEARCHING = 16
"""The higher these are, the less a level's form varies from game to game."""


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


def mixed(weaker: Bot, stronger: Bot, skill: float, board: Board, context: Context) -> Any:
    """A bot that plays a share of its moves, its skill, as the stronger of two would."""
    form = _form(skill, _STEADINESS_OF_MIXING, context)
    bot = stronger if context.rng.random() < form else weaker
    return bot(board, context)


@stepwise
def hurried(skill: float, board: Board, context: Context) -> Steps[Line]:
    """A bot between `hard`, at a skill of 0, and `expert`, at 1.

    The positions that it searches grow by a constant factor with its skill. The best of these
    bots also ask the network for most of their moves.
    """
    form = _form(skill, _STEADINESS_OF_SEARCHING, context)
    fewest = board.rows * board.cols
    lines = len(board._grid.lines)
    most = min(POSITIONS_PER_SECOND, 2 ** (lines // 2))  # More would be wasted on a small board.
    share = fewest ** (1 - form) * most**form / POSITIONS_PER_SECOND
    budget = Budget(share * context.seconds, context.should_stop)
    player = Expert if context.rng.random() < form**3 else Theorist
    decision = yield from player(Solver()).decide(board, budget, context.rng)
    return decision.line


LEVELS: dict[str, Bot] = {
    "easy": easy,
    "level-2": partial(mixed, easy, medium, 0.36),
    "level-3": partial(mixed, easy, medium, 0.71),
    "medium": medium,
    "level-5": partial(mixed, medium, hard, 0.66),
    "hard": hard,
    "level-7": partial(hurried, 1 / 7),
    "level-8": partial(hurried, 2 / 7),
    "level-9": partial(hurried, 3 / 7),
    "level-10": partial(hurried, 4 / 7),
    "level-11": partial(hurried, 5 / 7),
    "level-12": partial(hurried, 6 / 7),
    "expert": expert,
}
"""`benchmarks/ladder.py` measures the steps."""


def _form(skill: float, steadiness: float, context: Context) -> float:
    """A bot's skill in this game, from 0 to 1. Like a person, it has good and bad days.

    Without them, luck evens out on a large board, and the better of two levels always wins.
    """
    if _form not in context.memory:
        context.memory[_form] = context.rng.betavariate(
            steadiness * skill, steadiness * (1 - skill)
        )
    return float(context.memory[_form])


def _smallest_chain(layout: Layout, rng: Random) -> list[int]:
    """The lines of one of the chains that give the least away."""
    chains = list(layout.chains())
    rng.shuffle(chains)
    _, _, lines = min(chains, key=lambda chain: layout.gift(chain[0]))
    return lines
