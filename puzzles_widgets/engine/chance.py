"""Chance: a mover with no seat, whose outcomes the engine draws."""

import enum
import math
import numbers
from collections.abc import Mapping
from random import Random
from typing import Any


class Chance(enum.Enum):
    CHANCE = "chance"

    def __repr__(self) -> str:
        return "CHANCE"


CHANCE = Chance.CHANCE
"""A state's `to_move` while a die is rolled or a card is drawn."""


def chances_of(state: Any) -> dict[Any, float]:
    """The outcomes that can come, with their probabilities, which have been checked."""
    if not callable(getattr(state, "chances", None)):
        raise TypeError(f"{type(state).__name__} has to_move == CHANCE, so it needs chances().")
    chances, name = state.chances(), f"{type(state).__name__}.chances()"
    if not isinstance(chances, Mapping):
        raise TypeError(f"{name} must give a dict from outcomes to probabilities, not {chances!r}.")
    for outcome, probability in chances.items():
        if not (isinstance(probability, numbers.Real) and 0 <= float(probability) <= 1):
            raise ValueError(f"{name} gives {outcome!r} the probability {probability!r}.")
    if not math.isclose(total := math.fsum(chances.values()), 1, abs_tol=1e-6):
        raise ValueError(f"The probabilities of {name} must add up to 1, not {total:g}.")
    return {outcome: float(probability) for outcome, probability in chances.items() if probability}


def draw_outcome(state: Any, seed: int, number: int) -> Any:
    """The outcome of a match's draw with that number.

    Only draws are counted, and not moves, so Undo and other moves lead to the same rolls.
    """
    left = Random(f"{seed}/chance/{number}").random()
    # A dict that was built from a set has another order in each process.
    outcomes = sorted(chances_of(state).items(), key=lambda item: repr(item[0]))
    return next(
        (outcome for outcome, share in outcomes if (left := left - share) < 0), outcomes[-1][0]
    )
