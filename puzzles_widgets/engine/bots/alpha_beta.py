"""Alpha-beta search with iterative deepening, for any game of full information."""

import math
from random import Random
from typing import Any

from puzzles_widgets.engine.chance import CHANCE
from puzzles_widgets.engine.options import Option
from puzzles_widgets.engine.scheduling.steps import Steps, should_yield
from puzzles_widgets.engine.state import State

from .budget import Budget
from .context import Context, is_watched
from .general import random_choice, require_full_information, search_bot
from .thoughts import AtMost
from .values import (
    BEST,
    WORST,
    Heuristic,
    Value,
    as_numbers,
    estimator,
    expected_value,
    final_value,
)

_DEEPEST = 200
_MOST_DRAWS_IN_A_ROW = 8  # later ones are sampled, as "roll until it is no six" has no end
_HEURISTIC_COST = 2  # in positions


@search_bot
def alpha_beta(
    state: State, context: Context, *, depth: int | None = None, evaluate: Heuristic | None = None
) -> Steps[Any]:
    """A bot that looks ever further ahead, by alpha-beta search, in any game that hides nothing.

    Given options alone, it returns a bot that has them: `alpha_beta(evaluate=f, depth=3)`.

    - `depth`: how many moves to look ahead, from 1 to 200, not counting chance. Without it,
      `context.seconds` is turned into a number of positions. No clock is read, so the same seed
      gives the same game on any machine.
    - `evaluate`: a heuristic, for the positions at which it stops looking. By default it takes its
      lead in score.

    It takes the expectation over chance, and expects all the other seats to play against it. Alone,
    it tries first not to lose, and then to score.

    A heuristic is `evaluate(state, seat)`, or `evaluate(state)`. It returns a number, which is
    higher if the state is better for `seat`: the one that searches, whoever is to move.

    - It is never given a finished game, or one in which chance is to move.
    - Any scale will do. A win outranks every value, even infinity, and a loss is below them all.
      A draw counts as 0.
    - With chance, the probability of a win less that of a loss decides first, then the expected
      margin, and then the heuristic's expected value.
    - An exception, or a result such as None or NaN, stops the bot with an error that names it.
    - The bot is named after it, as in `alpha_beta(boxes_ahead)`.

    In a widget it shows each move's value, with ∞ for a sure win and -∞ for a sure loss. If chance
    may end the game within its depth, it shows the probability of a win less that of a loss. A move
    that it cut off has only a bound, such as ≤ 3. Being watched changes nothing in its search.
    """
    require_full_information(state)
    budget = Budget(state, context, unlimited=depth is not None)
    deepest = _DEEPEST if depth is None else Option("depth", "", 1, _DEEPEST).check(depth)
    search = _Search(state.to_move or 0, evaluate, budget, context.rng)

    moves = list(state.moves())  # The best so far is always first.
    context.rng.shuffle(moves)
    if len(moves) == 1:
        return moves[0]

    for depth_after_move in range(deepest):
        search.stopped_short = False
        values: dict[Any, Value] = {}
        cut_off = set()
        best = WORST
        favourite = moves[0]
        try:
            for move in moves.copy():
                after = budget.play(state, move)
                values[move] = yield from search.value(after, depth_after_move, best, BEST)
                if values[move] > best:
                    best = values[move]
                    moves.remove(move)
                    moves.insert(0, move)
                elif depth_after_move > 0 and after.to_move not in (None, CHANCE):
                    cut_off.add(move)  # Only a leaf or an average is exact whatever the window.
        except TimeoutError:
            if moves[0] != favourite and is_watched(context, state):
                context.show(_thoughts(moves, values, cut_off))
            break
        if is_watched(context, state):
            context.show(_thoughts(moves, values, cut_off))
        if not search.stopped_short:
            break
    return moves[0]


def _thoughts(moves: list[Any], values: dict[Any, Value], cut_off: set[Any]) -> dict[Any, float]:
    """The numbers to show for those moves that have a value, the best first."""
    numbers = as_numbers({move: values[move] for move in moves if move in values})
    for move in cut_off:
        if numbers[move] > -math.inf:  # Nothing is worse than a sure loss.
            numbers[move] = AtMost(numbers[move])
    return numbers


class _Search:
    """What stays the same throughout the search for one move."""

    def __init__(self, seat: int, evaluate: Heuristic | None, budget: Budget, rng: Random) -> None:
        self._seat = seat
        self._estimate = estimator(evaluate, seat)
        self._has_heuristic = evaluate is not None
        self._budget = budget
        self._rng = rng
        self.stopped_short = False
        """Whether it has had to estimate a position, so that looking further could tell more."""

    def value(
        self, state: Any, depth: int, alpha: Value, beta: Value, draws: int = 0
    ) -> Steps[Value]:
        """A state's value to the searching seat, looking `depth` moves ahead.

        That seat is sure of `alpha` elsewhere, and the others can hold it to `beta`, so a value
        outside these is only a bound. `draws` is how often chance has just moved in a row.
        Raises TimeoutError once the budget is spent.
        """
        budget = self._budget
        if budget.is_spent():
            raise TimeoutError
        if should_yield():
            yield
        while draws == _MOST_DRAWS_IN_A_ROW and state.to_move is CHANCE:
            state = budget.play(state, random_choice(state, self._rng, budget))

        mover = state.to_move
        if mover is None:
            return final_value(state, self._seat, depth)
        if mover is CHANCE:
            outcomes = []
            for outcome, probability in budget.chances(state).items():
                # An average needs exact values, so no bound is passed down.
                after = budget.play(state, outcome)
                value = yield from self.value(after, depth, WORST, BEST, draws + 1)
                outcomes.append((probability, value))
            return expected_value(outcomes)
        if depth == 0:
            self.stopped_short = True
            if self._has_heuristic:
                budget.spend(_HEURISTIC_COST)
            return self._estimate(state)

        is_maximising = mover == self._seat  # Turns need not alternate.
        for move in budget.moves(state):
            value = yield from self.value(budget.play(state, move), depth - 1, alpha, beta)
            if is_maximising:
                alpha = max(alpha, value)
            else:
                beta = min(beta, value)
            if alpha >= beta:
                break
        return alpha if is_maximising else beta
