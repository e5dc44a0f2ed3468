"""Bots for any game of full information. It may have chance, and a seat may move twice in a row."""

import functools
import inspect
import math
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import pairwise
from random import Random
from typing import Any

from ._bots import Context, is_watched, name_of
from ._chance import CHANCE, chances_of
from ._options import Option
from ._scheduler import is_in_browser
from ._state import State, View, is_lost
from ._steps import Steps, should_yield, stepwise
from ._values import BEST, WORST, Heuristic, Value, as_numbers, expected, final, judge, lead

_DEEPEST = 200
_MOST_DRAWS_IN_A_ROW = 8  # later ones are sampled, as "roll until it is no six" has no end
_MOST_NODES_IN_A_BROWSER = 100_000  # the page would stall while a larger tree is freed
_PLAYOUTS_BETWEEN_THOUGHTS = 20


def random_bot(view: View, context: Context) -> Any:
    """Any legal move."""
    return context.rng.choice(list(view.moves()))


def _search(steps: Callable[..., Steps[Any]]) -> Callable[..., Any]:
    """A stepwise bot that, when it is given options alone, returns a bot with those options."""
    move = stepwise(steps)

    @functools.wraps(move)
    def search(*arguments: Any, **options: Any) -> Any:
        if arguments and callable(arguments[0]) and not isinstance(arguments[0], State):
            raise TypeError("A heuristic is passed by name, as in alpha_beta(evaluate=f).")
        if arguments or "state" in options:
            return move(*arguments, **options)
        inspect.signature(steps).bind_partial(**options)
        bot = functools.partial(search, **options)
        if (evaluate := options.get("evaluate")) is not None:
            judge(evaluate, 0)  # refuses now what could never work
            vars(bot)["__name__"] = f"{steps.__name__}({name_of(evaluate, unnamed='lambda')})"
        return bot

    vars(search).update(vars(move))
    return search


@_search
def alpha_beta(
    state: State, context: Context, *, depth: int | None = None, evaluate: Heuristic | None = None
) -> Steps[Any]:
    """Look ever further ahead, until the time is up or `depth` moves are reached.

    `evaluate(state, seat)` says how good an unfinished position is for the seat that searches. By
    default it is the lead in score. `alpha_beta(evaluate=f, depth=3)` returns such a bot.

    It takes the expectation over chance, and expects all the other seats to play against it.
    """
    _require_full_information(state)
    clock = _Clock(context, unlimited=depth is not None)
    deepest = _DEEPEST if depth is None else Option("depth", "", 1, _DEEPEST).check(depth)
    me = state.to_move or 0
    estimate, looked_short = judge(evaluate, me), False

    def value(state: Any, depth: int, alpha: Value, beta: Value, draws: int = 0) -> Steps[Value]:
        nonlocal looked_short
        if clock.is_up():
            raise TimeoutError
        if should_yield():
            yield
        while draws == _MOST_DRAWS_IN_A_ROW and state.to_move is CHANCE:
            state = state.play(_any_choice(state, context.rng))
        if (mover := state.to_move) is None:
            return final(state, me, depth)
        if mover is CHANCE:
            outcomes = []
            for outcome, probability in chances_of(state).items():
                # An average needs exact values, so no bound is passed down.
                result = yield from value(state.play(outcome), depth, WORST, BEST, draws + 1)
                outcomes.append((probability, result))
            return expected(outcomes)
        if depth == 0:
            looked_short = True
            return estimate(state)
        for move in state.moves():
            result = yield from value(state.play(move), depth - 1, alpha, beta)
            if mover == me:  # ask the state: turns need not alternate
                alpha = max(alpha, result)
            else:
                beta = min(beta, result)
            if alpha >= beta:
                break
        return alpha if mover == me else beta

    moves = list(state.moves())
    context.rng.shuffle(moves)
    values: dict[Any, Value] = {}
    for reach in range(deepest if len(moves) > 1 else 0):
        looked_short, best = False, WORST
        try:
            for move in moves.copy():
                # Pruning leaves only a bound for a worse move, which would mislead a watcher.
                alpha = WORST if is_watched(context, state) else best
                values[move] = yield from value(state.play(move), reach, alpha, BEST)
                if values[move] > best:
                    best = values[move]
                    moves.insert(0, moves.pop(moves.index(move)))  # best first, next time too
        except TimeoutError:
            break
        if is_watched(context, state):
            context.show(as_numbers({move: values[move] for move in moves}))
        if not looked_short:
            break
    return moves[0]


@dataclass
class _Node:
    """A position in the search tree, with how its random games have gone."""

    state: Any
    untried: list[Any]
    children: dict[Any, "_Node"] = field(default_factory=dict)
    visits: int = 0
    reward: float = 0
    """The total, for the seat whose move led here."""


@_search
def monte_carlo(state: State, context: Context, *, playouts: int | None = None) -> Steps[Any]:
    """Play random games, more of them after the moves that did well, and pick the most tried.

    It samples chance, and expects each seat to play for itself.
    """
    _require_full_information(state)
    clock = _Clock(context, unlimited=playouts is not None)
    most = math.inf if playouts is None else Option("playouts", "", 1, 10**9).check(playouts)
    rng, room = context.rng, _MOST_NODES_IN_A_BROWSER if is_in_browser() else math.inf
    root = _Node(state, list(state.moves()))
    if len(root.untried) == 1:
        return root.untried[0]
    reward = _SoloReward() if len(state.scores) == 1 else _reward

    def promise(parent: _Node, child: _Node) -> float:
        return child.reward / child.visits + math.sqrt(2 * math.log(parent.visits) / child.visits)

    def choice(node: _Node) -> Any:
        if node.state.to_move is CHANCE:
            return _any_choice(node.state, rng)
        if node.untried:
            return node.untried.pop(rng.randrange(len(node.untried)))
        return max(node.children, key=lambda move: promise(node, node.children[move]))

    def visits() -> dict[Any, int]:
        return {move: child.visits for move, child in root.children.items()}

    while root.visits < most and not clock.is_up():
        path, may_grow = [root], root.visits < room
        while (node := path[-1]).state.to_move is not None and (may_grow or not node.untried):
            if (move := choice(node)) in node.children:  # select
                path.append(node.children[move])
                continue
            if may_grow:  # expand
                after = node.state.play(move)
                node.children[move] = _Node(after, list(after.moves()))
                path.append(node.children[move])
            break
        end = path[-1].state
        while end.to_move is not None and not clock.is_up():  # play out
            end = end.play(_any_choice(end, rng))
            yield
        root.visits += 1
        for parent, child in pairwise(path):  # back up
            child.visits += 1
            if parent.state.to_move is not CHANCE:
                child.reward += reward(end, parent.state.to_move)
        if root.visits % _PLAYOUTS_BETWEEN_THOUGHTS == 0 and is_watched(context, state):
            context.show(visits())
        yield
    if not root.children:
        return root.untried[0]
    if is_watched(context, state):
        context.show(visits())
    return max(root.children, key=lambda move: root.children[move].visits)


def _reward(end: State, seat: int) -> float:
    ahead = lead(end, seat)
    return 1 if ahead > 0 else 0.5 if ahead == 0 else 0


class _SoloReward:
    """A reward from 0 to 1: mostly for not losing, and the rest for a score among those seen."""

    _low, _high = math.inf, -math.inf

    def __call__(self, end: State, seat: int) -> float:
        score = end.scores[seat]
        self._low, self._high = min(self._low, score), max(self._high, score)
        share = (score - self._low) / (self._high - self._low or 1)
        return (2 * (not is_lost(end)) + share) / 3


def _any_choice(state: Any, rng: Random) -> Any:
    """A move at random, or an outcome of chance by its probability."""
    if state.to_move is CHANCE:
        chances = chances_of(state)
        return rng.choices(list(chances), list(chances.values()))[0]
    return rng.choice(list(state.moves()))


def _require_full_information(view: object) -> None:
    if not hasattr(view, "play"):
        raise TypeError("This bot looks ahead, so it needs a game that hides nothing.")


class _Clock:
    def __init__(self, context: Context, *, unlimited: bool) -> None:
        self._should_stop = context.should_stop
        self._deadline = math.inf if unlimited else time.monotonic() + 0.8 * context.seconds

    def is_up(self) -> bool:
        return time.monotonic() > self._deadline or self._should_stop()
