"""From the lines of a real board to the solver's positions, and back."""

from collections.abc import Iterable
from functools import cached_property

from .._chains import Layout
from ._solver import BEYOND, Solver


class Candidate:
    """A line, and what is proven about its value so far."""

    def __init__(self, solver: Solver, layout: Layout, line: int) -> None:
        self.line = line
        self.low, self.high = -BEYOND, BEYOND
        self._solver, self._layout = solver, layout

    @cached_property
    def _outcome(self) -> tuple[int, int, int, int]:
        """Boxes it completes, boxes then on offer, the price of declining, and what is left."""
        layout = self._layout.copy()
        completed = layout.draw(self.line)
        return completed, *layout.take_all(), self._solver.network.encode(layout.links())

    def reaches(self, target: int) -> bool:
        """Whether its value is at least `target`."""
        if self.low < target <= self.high:
            self._solver.deadline.check()
            completed = self._outcome[0]
            if completed:
                bound = completed + self._taker_bound(target - completed)
            else:
                bound = -self._taker_bound(1 - target)
            if bound >= target:
                self.low = bound
            else:
                self.high = bound
        return self.low >= target

    def value(self, guess: int) -> int:
        while self.low < self.high:
            target = min(max(guess, self.low + 1), self.high)
            guess = self.low if self.reaches(target) else self.high
        return self.low

    def _taker_bound(self, target: int) -> int:
        """`Solver.bound` for whoever moves after the line, and may take or decline."""
        _, offered, price, rest = self._outcome
        if price and offered - price >= target:
            return offered - price
        taking = offered + self._solver.bound(rest, target - offered)
        if not price or taking >= target:
            return taking
        kept = offered - 2 * price
        return max(taking, kept - self._solver.bound(rest, 1 + kept - target))


class Proof:
    """Closes in on the best of some lines, and has a good one ready whenever it is interrupted."""

    def __init__(self, solver: Solver, layout: Layout, lines: Iterable[int]) -> None:
        self._candidates = [Candidate(solver, layout, line) for line in lines]
        self.best = self._candidates[0]

    @property
    def is_complete(self) -> bool:
        return all(candidate.high <= self.best.low for candidate in self._candidates)

    def run(self, target: int) -> None:
        """Lower the target until some line reaches it, and then look for better ones."""
        while not self._find(target):
            target = max(candidate.high for candidate in self._candidates)
        for candidate in (self.best, *self._candidates):
            while candidate.reaches(self.best.low + 1):
                self.best = candidate

    def _find(self, target: int) -> bool:
        # A bad line is refuted much sooner than a good one is proven, so the line under
        # examination when the time runs out is the best guess.
        for candidate in self._candidates:
            self.best = candidate
            if candidate.reaches(target):
                return True
        return False
