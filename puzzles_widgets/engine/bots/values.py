"""What a position is worth to a search: a finished game, a heuristic's guess, or an average."""

import math
import reprlib
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from puzzles_widgets.engine.state import State, is_lost

from .calling import name_of, takes_second
from .errors import HeuristicError, summary_of, without_our_frames
from .thoughts import is_number

Heuristic = Callable[..., float]

Value = tuple[float, float, float]
"""The result (1 for a win, -1 for a loss), its margin, and the heuristic's estimate.

They are compared in that order, so no estimate is large enough to outweigh a result.
"""

WORST: Value = (-math.inf, 0, 0)
BEST: Value = (math.inf, 0, 0)

_HUGE = 1e300  # stands for an infinite estimate, which could not be averaged


def lead(state: State, seat: int) -> float:
    """The seat's score less the best of the others'."""
    others = list(state.scores)
    own = others.pop(seat)
    return own - max(others) if others else own


def final_value(state: State, seat: int, depth: int) -> Value:
    """The value of a finished game, which was reached with `depth` moves to spare."""
    margin = lead(state, seat)
    if len(state.scores) == 1:
        result = -1 if is_lost(state) else 1
        return result, margin, 0
    if margin == 0:
        return 0, 0, 0
    result = 1 if margin > 0 else -1
    return result, margin * (1000 + depth), 0  # Of equal wins, the sooner is the better.


def estimator(evaluate: Heuristic | None, seat: int) -> Callable[[State], Value]:
    """A function that values unfinished games for a seat, by a heuristic or else by its lead."""
    if evaluate is None:
        return lambda state: (0, 0, lead(state, seat))
    if not callable(evaluate):
        raise TypeError(f"evaluate must be a function of a state and a seat, not {evaluate!r}.")
    name = name_of(evaluate, unnamed="lambda")
    rule = f"A heuristic takes (state) or (state, seat), but {name}"
    extra = (seat,) if takes_second(evaluate, "seat", rule) else ()

    def estimate(state: State) -> Value:
        try:
            guess = evaluate(state, *extra)
        except Exception as error:
            problem = f"The heuristic {name} raised {summary_of(error)}"
            raise HeuristicError(problem) from without_our_frames(error)
        if not is_number(guess):
            raise TypeError(
                f"The heuristic {name} must return a number, but it returned "
                f"{reprlib.repr(guess)} for {state!r:.200}."
            )
        return 0, 0, max(-_HUGE, min(guess, _HUGE))

    return estimate


def expected_value(outcomes: Sequence[tuple[float, Value]]) -> Value:
    """The mean of values, each with its probability.

    >>> expected_value([(0.5, (1, 4, 0)), (0.5, (0, 0, 7))])
    (0.5, 2.0, 3.5)
    """
    total = math.fsum(probability for probability, _ in outcomes)

    def mean_of(part: int) -> float:
        return math.fsum(probability * value[part] for probability, value in outcomes) / total

    # An error of rounding in one part would outweigh all of the next.
    return round(mean_of(0), 12), round(mean_of(1), 6), mean_of(2)


def as_numbers(values: Mapping[Any, Value]) -> dict[Any, float]:
    """One number for each move: infinite for a sure result, and otherwise the estimate.

    Once chance may end the game, the estimates no longer decide, so the expected results are given.
    """
    if any(_may_end_by_chance(value) for value in values.values()):
        return {move: result for move, (result, _, _) in values.items()}
    return {
        move: result * math.inf if result else estimate
        for move, (result, _, estimate) in values.items()
    }


def _may_end_by_chance(value: Value) -> bool:
    result, margin, _ = value
    return abs(result) < 1 and (result != 0 or margin != 0)
