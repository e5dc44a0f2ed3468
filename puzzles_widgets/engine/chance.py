"""Luck in a game: the deal, and chance as a mover with no seat. A match's seed fixes both."""

import enum
import math
import numbers
from collections.abc import Callable, Mapping, MutableSequence, Sequence
from random import Random
from typing import Any, TypeVar

T = TypeVar("T")

_MOST_DRAWS_IN_A_ROW = 20_000


class Chance(enum.Enum):
    """The type of `CHANCE`. An enum's member is still the same object after pickling."""

    CHANCE = "chance"

    def __repr__(self) -> str:
        return "CHANCE"


CHANCE = Chance.CHANCE
"""A state's `to_move` while a die is rolled or a card is drawn."""


def chances_of(state: Any) -> dict[Any, float]:
    """The outcomes that can come, with their probabilities, which have been checked."""
    if not callable(getattr(state, "chances", None)):
        raise TypeError(f"{type(state).__name__} has to_move == CHANCE, so it needs chances().")
    chances = state.chances()
    name = f"{type(state).__name__}.chances()"
    if not isinstance(chances, Mapping):
        raise TypeError(f"{name} must give a dict from outcomes to probabilities, not {chances!r}.")
    for outcome, probability in chances.items():
        if not (isinstance(probability, numbers.Real) and 0 <= float(probability) <= 1):
            raise ValueError(f"{name} gives {outcome!r} the probability {probability!r}.")
    total = math.fsum(chances.values())
    if not math.isclose(total, 1, abs_tol=1e-6):
        raise ValueError(f"The probabilities of {name} must add up to 1, not {total:g}.")
    return {outcome: float(probability) for outcome, probability in chances.items() if probability}


def play_out_chance(state: Any, seed: int, draws: int, play: Callable[[Any], Any]) -> None:
    """Draw outcomes, and `play` each to get the next state, until chance is no longer to move.

    `draws` is how many the game has had. Only draws are counted, and not moves, so that Undo and
    other moves lead to the same rolls.
    """
    for number in range(draws, draws + _MOST_DRAWS_IN_A_ROW):
        state = play(_draw_outcome(state, Random(f"{seed}/chance/{number}")))
        if getattr(state, "to_move", None) is not CHANCE:
            return
    raise ValueError("Chance moves for ever: to_move must go back to a seat, or to None.")


def _draw_outcome(state: Any, rng: Random) -> Any:
    chances = chances_of(state)
    outcomes = sorted(chances, key=repr)  # A dict made from a set has no fixed order.
    remainder = rng.random()
    for outcome in outcomes:
        remainder -= chances[outcome]
        if remainder < 0:
            return outcome
    return outcomes[-1]  # The probabilities add up to a little under 1.


class StableRandom(Random):
    """The random generator of a deal, which gives the same results in every version of Python.

    A saved game holds only its seed. Python promises to keep the results of `random()`, but not
    those of `shuffle` and the rest, so here they are built on `random()` alone.
    """

    def _below(self, limit: int) -> int:
        return int(self.random() * limit)

    def randrange(self, start: int, stop: int | None = None, step: int = 1) -> int:
        if stop is None:
            return self.choice(range(start))
        return self.choice(range(start, stop, step))

    def randint(self, a: int, b: int) -> int:
        return self.randrange(a, b + 1)

    def choice(self, seq: Sequence[T]) -> T:  # type: ignore[override]
        return seq[self._below(len(seq))]

    def shuffle(self, x: MutableSequence[Any]) -> None:
        for last in range(len(x) - 1, 0, -1):
            other = self._below(last + 1)
            x[last], x[other] = x[other], x[last]

    def sample(self, population: Sequence[T], k: int, *, counts: Any = None) -> list[T]:
        repeats = [1] * len(population) if counts is None else counts
        pool: list[T] = []
        for item, count in zip(population, repeats, strict=True):
            pool += [item] * count
        if not 0 <= k <= len(pool):
            raise ValueError(f"Cannot take a sample of {k} from {len(pool)}.")
        self.shuffle(pool)
        return pool[:k]
