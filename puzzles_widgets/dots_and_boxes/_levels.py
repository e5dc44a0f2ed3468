"""The opponents that can be asked for by name."""

from random import Random

from ..engine import Bot, Context
from ._board import Board
from ._chains import Layout, Link
from ._grid import Line
from ._playout import play_out
from ._search import Deadline, Expert


def easy(board: Board, context: Context) -> Line:
    """Takes every box that it can, and otherwise draws any line at all."""
    layout = board._layout()
    offer = layout.offer()
    return layout.grid.lines[offer.take if offer else context.rng.choice(layout.open_lines())]


def medium(board: Board, context: Context) -> Line:
    """Takes every box, draws safe lines while they last, and then gives the smallest chain."""
    layout, rng = board._layout(), context.rng
    if offer := layout.offer():
        return layout.grid.lines[offer.take]
    return layout.grid.lines[rng.choice(layout.safe_lines() or _smallest_chain(layout, rng).lines)]


def hard(board: Board, context: Context) -> Line:
    """Like `medium`, but declines the end of a chain or a loop to keep control, when that pays."""
    layout, rng = board._layout(), context.rng
    lines = layout.grid.lines
    if offer := layout.offer():
        if offer.decline is None:
            return lines[offer.take]
        layout.take_all()
        return lines[offer.decline if play_out(layout.links()) < -offer.price else offer.take]
    safe = layout.safe_lines()
    return lines[rng.choice(safe) if safe else _smallest_chain(layout, rng).opening]


def expert(board: Board, context: Context) -> Line:
    """Searches for as long as it is allowed."""
    # Out of the memory while in use, so that an abandoned search never shares it with the next.
    player = context.memory.pop(Expert, None) or Expert()
    decision = player.decide(board, Deadline(context.seconds, context.should_stop), context.rng)
    context.memory[Expert] = player
    return decision.line


def _smallest_chain(layout: Layout, rng: Random) -> Link:
    chains = layout.chains()
    rng.shuffle(chains)
    return min(chains, key=layout.gift)


LEVELS: dict[str, Bot] = {"easy": easy, "medium": medium, "hard": hard, "expert": expert}
