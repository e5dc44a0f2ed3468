"""Seeds, and random deals that a saved game can rely on."""

import numbers
import random
import secrets
from collections.abc import MutableSequence, Sequence
from typing import Any, TypeVar

T = TypeVar("T")


def check_seed(seed: object) -> int:
    """`seed` as an int, or a fresh one for None."""
    if seed is None:
        return secrets.randbits(48)  # small enough for any JSON reader
    if isinstance(seed, numbers.Integral) and not isinstance(seed, bool):
        return int(seed)
    raise TypeError(f"seed must be a whole number or None, not {seed!r}.")


class StableRandom(random.Random):
    """Draws from `random()` alone, the one method whose results Python promises to keep."""

    def _below(self, limit: int) -> int:
        return int(self.random() * limit)

    def randrange(self, start: int, stop: int | None = None, step: int = 1) -> int:
        return self.choice(range(start) if stop is None else range(start, stop, step))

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
        pool = [item for item, n in zip(population, repeats, strict=True) for _ in range(n)]
        if not 0 <= k <= len(pool):
            raise ValueError(f"Cannot take a sample of {k} from {len(pool)}.")
        self.shuffle(pool)
        return pool[:k]
