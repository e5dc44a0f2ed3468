"""The exact solver.

A position's value is the mover's margin over the boxes still open. Plain minimax defines it:

>>> from puzzles_widgets.dots_and_boxes import Board, solve
>>> def minimax(board):
...     def value(after):
...         taken = sum(after.scores) - sum(board.scores)
...         return taken + minimax(after) if taken else -minimax(after)
...     return max((value(board.play(line)) for line in board.moves()), default=0)
>>> board = Board.from_moves("a1-b1 b1-c1 a3-b3 b3-c3 a1-a2 c2-c3", rows=2, cols=2)
>>> minimax(board), solve(board).value
(2, 2)

The solver gets the same answer from far fewer positions. It asks only whether the value reaches a
target (null-window alpha-beta), and remembers the bounds that it finds. A move opens a whole link
and includes the reply, so no box is ever on offer. Once no junction is left, a formula takes over.
"""

from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cached_property
from itertools import islice
from typing import NamedTuple, TypeVar

from puzzles_widgets.dots_and_boxes.chains import Layout
from puzzles_widgets.engine import Steps

from .control import endgame_value
from .deadline import Budget, SolveTimeout
from .encoding import TOO_LARGE, Encoding

INFINITY = 10_000
"""More than any margin."""

_UNKNOWN = (-INFINITY, INFINITY)
_CHECK_EVERY = 128  # positions
_SLICE = 1_500
"""The positions after which a search is broken off. That steers it a little, so it is the same
with threads as in a browser."""
_TABLE_BYTES = 120_000_000
_MOST_ENTRIES = 690_000  # a larger dict would pause for too long as it grows, or is freed
_MOST_ENTRIES_AT_REST = 100_000
_COSTLY = 32
"""A result that took this many positions to find outlives the others when the table is full."""
_WIDE = 1_500
"""An encoding with more bits than this is begun afresh for the next board."""

T = TypeVar("T")


class _SliceOver(Exception):
    """The search must give way to the page for a moment."""


def in_slices(search: Callable[..., T], *arguments: int) -> Steps[T]:
    """Run a search that asks a solver, breaking it off after each slice of work.

    It is then begun again, and the solver's table soon leads it back to where it was. Yielding
    from inside the recursion would slow every search, even on a thread.
    """
    while True:
        with suppress(_SliceOver):
            return search(*arguments)
        yield


class Solver:
    """An alpha-beta search, with a table that it keeps between positions. For one thread."""

    def __init__(self) -> None:
        self.encoding = Encoding()
        self.budget = Budget(None)
        self.visited = 0
        """How many positions it has worked out. One that it only passed through is not counted."""
        self._tried = 0  # moves, since the budget was last charged
        self._slice_left = _SLICE
        self._table: dict[int, tuple[int, int]] = {}
        """The transposition table: for each position, a lower and an upper bound on its value."""
        self._costly: dict[int, tuple[int, int]] = {}
        self._pairs: dict[tuple[int, int], tuple[int, int]] = {}  # shared, to save memory

    def begin(self, budget: Budget) -> None:
        """Start on a new board. Positions encoded before this may lose their meaning."""
        self.budget = budget
        if self.encoding.width > _WIDE:  # mostly bits of links that are long gone
            self.close()

    def end(self) -> None:
        """Hold little until the next move, as a server has a solver for each pupil."""
        self.budget = Budget(None)  # Its `should_stop` may hold on to a whole game.
        self._make_room(_MOST_ENTRIES_AT_REST)

    def close(self) -> None:
        """Give the memory back, even if a traceback still holds the solver."""
        self.encoding = Encoding()
        self._table.clear()
        self._costly.clear()

    def bound(self, position: int, target: int) -> int:
        """A lower bound on the value if that reaches `target`, and otherwise an upper bound."""
        # A margin is odd or even as the boxes are. Aiming only at those rules out more moves.
        target += (target - self.encoding.boxes(position)) % 2
        try:
            return self._bound(position, target)
        except RecursionError:
            raise SolveTimeout(TOO_LARGE) from None

    def _bound(self, position: int, target: int) -> int:
        # Nearly all the time goes here, so moves are made inline.
        low, high = self._table.get(position, _UNKNOWN)
        if low >= target:
            return low
        if high < target:
            return high
        started = self.visited
        encoding = self.encoding
        if not position & encoding.attached:
            links = encoding.decode(position)
            self.spend(2 + len(links) // 3)
            best = endgame_value(links)
            self._table[position] = self._pairs.setdefault((best, best), (best, best))
            return best

        best = -INFINITY
        tried = 0
        for tier in encoding.tiers:
            untried = position & tier.bits
            if not untried:
                continue
            length = tier.length
            price = tier.price
            if price and price - length < target:
                # Whoever is handed a long chain chooses who moves next, so loses nothing after it.
                best = max(best, price - length - (length + target) % 2)
                break
            while untried:
                counter = encoding.counter_at[untried.bit_length()]
                untried &= counter.below
                tried += 1
                after = position - counter.unit
                for junction in counter.junctions:
                    sides = after & junction.sides
                    if sides == junction.two:
                        nearby = after & junction.nearby
                        after += junction.joins.get(nearby) or encoding.join(junction, nearby)
                    elif price and sides == junction.one:
                        break  # a loop on a stem: opening the stem is never worse
                else:  # No junction ruled the move out.
                    result = -length - self._bound(after, 2 - target - length)
                    if price and result >= target:
                        declined = 2 * price - length
                        result = min(result, declined + self._bound(after, target - declined))
                    if result > best:
                        best = result
                        if best >= target:
                            break
            if best >= target:
                break

        pair = (best, high) if best >= target else (low, best)
        pair = self._pairs.setdefault(pair, pair)
        self._table[position] = pair
        if self.visited - started > _COSTLY:
            self._costly[position] = pair
        self._tried += tried
        self.visited += 1
        if not self.visited % _CHECK_EVERY:
            self._check_limits()
        return best

    def _check_limits(self) -> None:
        """Keep the table within its memory, and charge the budget for the latest positions."""
        if not self.visited % (8 * _CHECK_EVERY):
            self._make_room(_MOST_ENTRIES)
        # Positions take longer with more moves to try, and with more bits.
        self.spend(_CHECK_EVERY // 2 + self._tried // 4 + self.encoding.width // 40)
        self._tried = 0
        self.check()

    def spend(self, positions: int) -> None:
        self.budget.spend(positions)
        self._slice_left -= positions

    def check(self) -> None:
        """End the search if its budget is spent, or break it off if its slice is."""
        self.budget.check()
        if self._slice_left <= 0:
            self._slice_left = _SLICE
            raise _SliceOver

    def _make_room(self, most_entries: int) -> None:
        """If the table is full, keep only its costly results."""
        bytes_per_entry = 100 + self.encoding.width // 7
        room = min(most_entries, _TABLE_BYTES // bytes_per_entry)
        joins = [junction.joins for junction in self.encoding.junctions.values()]
        if len(self._table) + 2 * sum(map(len, joins)) > room:
            if len(self._costly) > room // 4:  # The oldest of those go too.
                self._costly = dict(islice(self._costly.items(), room // 8, None))
            self._table = self._costly.copy()
            for known in joins:
                known.clear()


class _Outcome(NamedTuple):
    """What a line leads to."""

    completed: int
    """The boxes that it completes."""
    offered: int
    """The boxes that are then on offer."""
    price: int
    """The price of declining the last of those, or 0 if they cannot be declined."""
    rest: int
    """The position that is left once they are all taken."""


class Candidate:
    """A line, and what is proven about its value so far."""

    def __init__(self, solver: Solver, layout: Layout, line: int) -> None:
        self.line = line
        self.low = -INFINITY
        self.high = INFINITY
        self._solver = solver
        self._layout = layout

    @cached_property
    def _outcome(self) -> _Outcome:
        layout = self._layout.copy()
        self._solver.spend(layout.cost)
        completed = layout.draw(self.line)
        offered, price = layout.take_all()
        rest = self._solver.encoding.encode(layout.links().values())
        return _Outcome(completed, offered, price, rest)

    def reaches(self, target: int) -> bool:
        """Whether its value is at least `target`."""
        if self.low < target <= self.high:
            self._solver.check()
            completed = self._outcome.completed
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
        """Its exact value, by MTD(f): the better the guess, the fewer targets are tried."""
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
        gain = offered - 2 * price
        declining = gain - self._solver.bound(rest, 1 + gain - target)
        return max(taking, declining)


class Proof:
    """A search for the best of some lines, with a good one ready whenever it is interrupted."""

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
