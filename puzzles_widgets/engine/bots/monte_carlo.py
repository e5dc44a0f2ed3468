"""Monte Carlo tree search (UCT), for any game of full information."""

import math
from dataclasses import dataclass, field
from itertools import pairwise
from random import Random
from typing import Any

from puzzles_widgets.engine.chance import CHANCE
from puzzles_widgets.engine.options import Option
from puzzles_widgets.engine.scheduling.steps import Steps, should_yield
from puzzles_widgets.engine.state import State, is_lost

from .budget import Budget
from .context import Context, is_watched
from .general import random_choice, require_full_information, search_bot
from .thoughts import Playouts
from .values import lead

_MOST_NODES = 100_000  # a page would stall while a larger tree is freed
_CHILDREN_IN_A_POSITION = 8  # to compare this many counts as one position
_PLAYOUTS_BETWEEN_THOUGHTS = 20


@dataclass
class _Node:
    """A position in the search tree, with how its random games have gone."""

    state: Any
    untried: list[Any]
    """The moves that have no child yet."""
    children: dict[Any, "_Node"] = field(default_factory=dict)
    visits: int = 0
    reward: float = 0
    """The total, for the seat whose move led here."""

    def visits_by_move(self) -> dict[Any, int]:
        return {move: Playouts(child.visits) for move, child in self.children.items()}


@search_bot
def monte_carlo(state: State, context: Context, *, playouts: int | None = None) -> Steps[Any]:
    """A bot that plays random games, by Monte Carlo tree search, in any game that hides nothing.

    It plays more of them after the moves that have done well (UCT), and picks the most tried.
    Given options alone, it returns a bot that has them: `monte_carlo(playouts=500)`.

    - `playouts`: how many random games to play. Without it, `context.seconds` is turned into a
      number of positions. No clock is read, so the same seed gives the same game on any machine.

    It samples chance, and expects each seat to play to win. Alone, it tries first not to lose, and
    then to score. In a widget it shows how many playouts each move got.
    """
    require_full_information(state)
    budget = Budget(state, context, unlimited=playouts is not None)
    most = math.inf if playouts is None else Option("playouts", "", 1, 10**9).check(playouts)
    root = _Node(state, list(state.moves()))
    if len(root.untried) == 1:
        return root.untried[0]
    reward = _SoloReward() if len(state.scores) == 1 else _reward
    rng = context.rng

    while root.visits < most and not budget.is_spent():
        path = _select_and_expand(root, rng, budget)

        # Play the game out at random.
        end = path[-1].state
        while end.to_move is not None and not budget.is_spent():
            end = budget.play(end, random_choice(end, rng, budget))
            if should_yield():
                yield

        # Pass its result back up the tree.
        root.visits += 1
        for parent, child in pairwise(path):
            child.visits += 1
            if parent.state.to_move is not CHANCE:
                child.reward += reward(end, parent.state.to_move)

        if root.visits % _PLAYOUTS_BETWEEN_THOUGHTS == 0 and is_watched(context, state):
            context.show(root.visits_by_move())
        if should_yield():
            yield

    if not root.children:  # It was stopped before its first game.
        return root.untried[0]
    if is_watched(context, state):
        context.show(root.visits_by_move())
    return max(root.children, key=lambda move: root.children[move].visits)


def _select_and_expand(root: _Node, rng: Random, budget: Budget) -> list[_Node]:
    """The path down the tree for the next playout. It ends in a new node, if there is room."""
    has_room = root.visits < _MOST_NODES
    node = root
    path = [root]
    while node.state.to_move is not None and (has_room or not node.untried):
        move = _move_to_try(node, rng, budget)
        if move not in node.children:
            if has_room:
                after = budget.play(node.state, move)
                node.children[move] = _Node(after, budget.moves(after))
                path.append(node.children[move])
            break
        node = node.children[move]
        path.append(node)
    return path


def _move_to_try(node: _Node, rng: Random, budget: Budget) -> Any:
    """An untried move, or else the one whose reward has the highest upper confidence bound."""
    if node.state.to_move is CHANCE:
        return random_choice(node.state, rng, budget)
    if node.untried:
        return node.untried.pop(rng.randrange(len(node.untried)))
    budget.spend(1 + len(node.children) // _CHILDREN_IN_A_POSITION)
    exploration = 2 * _rough_log(node.visits)

    def upper_bound(move: Any) -> float:
        child = node.children[move]
        return child.reward / child.visits + math.sqrt(exploration / child.visits)

    return max(node.children, key=upper_bound)


def _rough_log(number: int) -> float:
    """The natural logarithm, by straight lines between the powers of two.

    The last digit of `math.log` depends on the platform, and could decide between two moves.

    >>> round(_rough_log(1024), 2), round(_rough_log(1500), 2)
    (6.93, 7.25)
    """
    fraction, exponent = math.frexp(number)
    return 0.693 * (exponent + 2 * fraction - 2)


def _reward(end: State, seat: int) -> float:
    """1 for a win, a half for a draw and 0 for a loss."""
    margin = lead(end, seat)
    if margin == 0:
        return 0.5
    return 1 if margin > 0 else 0


class _SoloReward:
    """A reward from 0 to 1 in a game for one.

    Two thirds are for not losing. The rest is for the score, by where it lies among those seen.
    """

    def __init__(self) -> None:
        self._lowest = math.inf
        self._highest = -math.inf

    def __call__(self, end: State, seat: int) -> float:
        score = end.scores[seat]
        self._lowest = min(self._lowest, score)
        self._highest = max(self._highest, score)
        spread = self._highest - self._lowest
        for_score = (score - self._lowest) / spread if spread else 0
        for_not_losing = 0 if is_lost(end) else 2
        return (for_not_losing + for_score) / 3
