"""Bots for any game of full information, in which a seat may move twice in a row."""

import math
import time
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

from ._bots import Context
from ._options import Option
from ._scheduler import is_in_browser
from ._state import State, View
from ._steps import Steps, should_yield, stepwise

_DEEPEST = 200
_MOST_NODES_IN_A_BROWSER = 100_000  # the page would stall while a larger tree is freed


def random_bot(view: View, context: Context) -> Any:
    """Any legal move."""
    return context.rng.choice(list(view.moves()))


@stepwise
def alpha_beta(state: State, context: Context, *, depth: int | None = None) -> Steps[Any]:
    """Look ever further ahead, until the time is up or `depth` moves are reached."""
    _require_full_information(state)
    clock = _Clock(context, unlimited=depth is not None)
    deepest = _DEEPEST if depth is None else Option("depth", "", 1, _DEEPEST).check(depth)
    looked_short = False

    def value(state: State, depth: int, alpha: float, beta: float) -> Steps[float]:
        nonlocal looked_short
        if clock.is_up():
            raise TimeoutError
        if should_yield():
            yield
        if (mover := state.to_move) is None:
            lead = _lead(state, me)
            return lead * (1000 + depth)  # a win beats any lead, and sooner is better
        if depth == 0:
            looked_short = True
            return _lead(state, me)
        for move in state.moves():
            result = yield from value(state.play(move), depth - 1, alpha, beta)
            if mover == me:  # ask the state: turns need not alternate
                alpha = max(alpha, result)
            else:
                beta = min(beta, result)
            if alpha >= beta:
                break
        return alpha if mover == me else beta

    me = state.to_move or 0
    moves = list(state.moves())
    context.rng.shuffle(moves)
    for reach in range(deepest if len(moves) > 1 else 0):
        looked_short, best = False, -math.inf
        try:
            for move in moves.copy():
                result = yield from value(state.play(move), reach, best, math.inf)
                if result > best:
                    best = result
                    moves.insert(0, moves.pop(moves.index(move)))  # best first, next time too
        except TimeoutError:
            break
        if not looked_short:
            break
    return moves[0]


@dataclass
class _Node:
    """A position in the search tree, with how its random games have gone."""

    state: State
    untried: list[Any]
    children: dict[Any, "_Node"] = field(default_factory=dict)
    visits: int = 0
    wins: float = 0
    """For the seat whose move led here."""


@stepwise
def monte_carlo(state: State, context: Context, *, playouts: int | None = None) -> Steps[Any]:
    """Play random games, more of them after the moves that did well, and pick the most tried."""
    _require_full_information(state)
    clock = _Clock(context, unlimited=playouts is not None)
    most = math.inf if playouts is None else Option("playouts", "", 1, 10**9).check(playouts)
    rng, room = context.rng, _MOST_NODES_IN_A_BROWSER if is_in_browser() else math.inf
    root = _Node(state, list(state.moves()))
    if len(root.untried) == 1:
        return root.untried[0]

    def promise(parent: _Node, child: _Node) -> float:
        return child.wins / child.visits + math.sqrt(2 * math.log(parent.visits) / child.visits)

    while root.visits < most and not clock.is_up():
        path = [root]
        while not (node := path[-1]).untried and node.children:  # select
            path.append(max(node.children.values(), key=lambda child: promise(node, child)))
        if node.untried and root.visits < room:  # expand
            move = node.untried.pop(rng.randrange(len(node.untried)))
            after = node.state.play(move)
            node.children[move] = _Node(after, list(after.moves()))
            path.append(node.children[move])
        end = path[-1].state
        while end.to_move is not None and not clock.is_up():  # play out
            end = end.play(rng.choice(list(end.moves())))
            yield
        root.visits += 1
        for parent, child in pairwise(path):  # back up
            lead = _lead(end, parent.state.to_move or 0)
            child.visits += 1
            child.wins += 1 if lead > 0 else 0.5 if lead == 0 else 0
        yield
    if not root.children:
        return root.untried[0]
    return max(root.children, key=lambda move: root.children[move].visits)


def _lead(state: State, seat: int) -> float:
    """The seat's score less the best of the others'."""
    others = [*state.scores]
    return others.pop(seat) - (max(others) if others else 0)


def _require_full_information(view: object) -> None:
    if not hasattr(view, "play"):
        raise TypeError("This bot looks ahead, so it needs a game that hides nothing.")


class _Clock:
    def __init__(self, context: Context, *, unlimited: bool) -> None:
        self._should_stop = context.should_stop
        self._deadline = math.inf if unlimited else time.monotonic() + 0.8 * context.seconds

    def is_up(self) -> bool:
        return time.monotonic() > self._deadline or self._should_stop()
