"""Bots for any game of full information. It may have chance, and a seat may move twice in a row."""

import functools
import inspect
import math
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import pairwise
from random import Random
from typing import Any

from puzzles_widgets.engine.chance import CHANCE
from puzzles_widgets.engine.options import Option
from puzzles_widgets.engine.scheduling.steps import Steps, should_yield, stepwise
from puzzles_widgets.engine.state import State, View, is_lost

from .budget import Budget
from .calling import Context, is_watched, name_of
from .values import BEST, WORST, Heuristic, Value, as_numbers, expected, final, judge, lead

_DEEPEST = 200
_MOST_DRAWS_IN_A_ROW = 8  # later ones are sampled, as "roll until it is no six" has no end
_MOST_NODES = 100_000  # a page would stall while a larger tree is freed
_HEURISTIC_COST = 2  # in positions
_CHILDREN_IN_A_POSITION = 8  # to compare this many counts as one position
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
    """Look ever further ahead, until its budget is spent or `depth` moves are reached.

    `evaluate(state, seat)` says how good an unfinished position is for the seat that searches. By
    default it is the lead in score. `alpha_beta(evaluate=f, depth=3)` returns such a bot.

    It takes the expectation over chance, and expects all the other seats to play against it.
    """
    _require_full_information(state)
    budget = Budget(state, context, unlimited=depth is not None)
    deepest = _DEEPEST if depth is None else Option("depth", "", 1, _DEEPEST).check(depth)
    me = state.to_move or 0
    estimate, looked_short = judge(evaluate, me), False

    def value(state: Any, depth: int, alpha: Value, beta: Value, draws: int = 0) -> Steps[Value]:
        nonlocal looked_short
        if budget.is_spent():
            raise TimeoutError
        if should_yield():
            yield
        while draws == _MOST_DRAWS_IN_A_ROW and state.to_move is CHANCE:
            state = budget.play(state, _any_choice(state, context.rng, budget))
        if (mover := state.to_move) is None:
            return final(state, me, depth)
        if mover is CHANCE:
            outcomes = []
            for outcome, probability in budget.chances(state).items():
                # An average needs exact values, so no bound is passed down.
                after = budget.play(state, outcome)
                result = yield from value(after, depth, WORST, BEST, draws + 1)
                outcomes.append((probability, result))
            return expected(outcomes)
        if depth == 0:
            looked_short = True
            if evaluate is not None:
                budget.spend(_HEURISTIC_COST)
            return estimate(state)
        for move in budget.moves(state):
            result = yield from value(budget.play(state, move), depth - 1, alpha, beta)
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
                values[move] = yield from value(budget.play(state, move), reach, alpha, BEST)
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
    budget = Budget(state, context, unlimited=playouts is not None)
    most = math.inf if playouts is None else Option("playouts", "", 1, 10**9).check(playouts)
    rng = context.rng
    root = _Node(state, list(state.moves()))
    if len(root.untried) == 1:
        return root.untried[0]
    reward = _SoloReward() if len(state.scores) == 1 else _reward

    def promise(child: _Node, curiosity: float) -> float:
        return child.reward / child.visits + math.sqrt(curiosity / child.visits)

    def choice(node: _Node) -> Any:
        if node.state.to_move is CHANCE:
            return _any_choice(node.state, rng, budget)
        if node.untried:
            return node.untried.pop(rng.randrange(len(node.untried)))
        budget.spend(1 + len(node.children) // _CHILDREN_IN_A_POSITION)
        curiosity = 2 * _rough_log(node.visits)
        return max(node.children, key=lambda move: promise(node.children[move], curiosity))

    def visits() -> dict[Any, int]:
        return {move: child.visits for move, child in root.children.items()}

    while root.visits < most and not budget.is_spent():
        path = [root]
        may_grow = root.visits < _MOST_NODES
        while (node := path[-1]).state.to_move is not None and (may_grow or not node.untried):
            if (move := choice(node)) in node.children:  # select
                path.append(node.children[move])
                continue
            if may_grow:  # expand
                after = budget.play(node.state, move)
                node.children[move] = _Node(after, budget.moves(after))
                path.append(node.children[move])
            break
        end = path[-1].state
        while end.to_move is not None and not budget.is_spent():  # play out
            end = budget.play(end, _any_choice(end, rng, budget))
            if should_yield():
                yield
        root.visits += 1
        for parent, child in pairwise(path):  # back up
            child.visits += 1
            if parent.state.to_move is not CHANCE:
                child.reward += reward(end, parent.state.to_move)
        if root.visits % _PLAYOUTS_BETWEEN_THOUGHTS == 0 and is_watched(context, state):
            context.show(visits())
        if should_yield():
            yield
    if not root.children:
        return root.untried[0]
    if is_watched(context, state):
        context.show(visits())
    return max(root.children, key=lambda move: root.children[move].visits)


def _rough_log(number: int) -> float:
    """The natural logarithm, by straight lines between the powers of two.

    The last digit of `math.log` depends on the platform, and could decide between two moves.

    >>> round(_rough_log(1024), 2), round(_rough_log(1500), 2)
    (6.93, 7.25)
    """
    fraction, exponent = math.frexp(number)
    return 0.693 * (exponent + 2 * fraction - 2)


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


def _any_choice(state: Any, rng: Random, budget: Budget) -> Any:
    """A move at random, or an outcome of chance by its probability."""
    if state.to_move is CHANCE:
        chances = budget.chances(state)
        return rng.choices(list(chances), list(chances.values()))[0]
    return rng.choice(budget.moves(state))


def _require_full_information(view: object) -> None:
    if not hasattr(view, "play"):
        raise TypeError("This bot looks ahead, so it needs a game that hides nothing.")
