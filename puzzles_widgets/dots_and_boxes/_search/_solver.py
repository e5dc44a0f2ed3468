"""The exact solver: null-window alpha-beta over a network, with a table of bounds.

A position's value is the margin of the player to move over the boxes still open. No box is ever
on offer in one: a move opens a whole strand, and includes the other player's reply to it.
"""

from itertools import islice

from ._deadline import Deadline, SolveTimeout
from ._endgame import endgame_value
from ._network import TOO_LARGE, Network

BEYOND = 10_000
"""More than any margin."""

_UNKNOWN = (-BEYOND, BEYOND)
_CHECK_EVERY = 128
_TABLE_BYTES = 120_000_000
_MOST_ENTRIES = 690_000  # a larger dict would pause for too long as it grows, or is freed
_COSTLY = 32
"""A result that took this many positions to find outlives the others when the table is full."""
_WIDE = 1_500


class Solver:
    """Keeps what it learns from one position for the next. For one thread at a time."""

    def __init__(self) -> None:
        self.network = Network()
        self.deadline = Deadline(None)
        self.visited = 0
        self._table: dict[int, tuple[int, int]] = {}
        self._costly: dict[int, tuple[int, int]] = {}
        self._pairs: dict[tuple[int, int], tuple[int, int]] = {}

    def begin(self, deadline: Deadline) -> None:
        """Start on a new board. Positions encoded before this may lose their meaning."""
        self.deadline = deadline
        if self.network.width > _WIDE:  # mostly bits of strands that are long gone
            self.close()

    def end(self) -> None:
        """Let go of the deadline, whose `should_stop` may hold on to a whole game."""
        self.deadline = Deadline(None)

    def close(self) -> None:
        """Give the memory back, even if a traceback still holds the solver."""
        self.network = Network()
        self._table.clear()
        self._costly.clear()

    def bound(self, position: int, target: int) -> int:
        """A lower bound on the value if that reaches `target`, and otherwise an upper bound."""
        # A margin is odd or even as the boxes are. Aiming only at those rules out more moves.
        target += (target - self.network.boxes(position)) % 2
        try:
            return self._bound(position, target)
        except RecursionError:
            raise SolveTimeout(TOO_LARGE) from None

    def _bound(self, position: int, target: int) -> int:
        # Nearly all the time goes here, so a move is made in place and not by a call.
        low, high = self._table.get(position, _UNKNOWN)
        if low >= target:
            return low
        if high < target:
            return high
        self.visited = started = self.visited + 1
        if not started % _CHECK_EVERY:
            self._check_limits()
        network = self.network
        if not position & network.attached:
            best = endgame_value(*network.separate(position))
            self._table[position] = self._pairs.setdefault((best, best), (best, best))
            return best

        best = -BEYOND
        for tier in network.tiers:
            untried = position & tier.bits
            if not untried:
                continue
            length, price = tier.length, tier.price
            if price and price - length < target:
                # Whoever is handed a long chain chooses who moves next, so loses nothing after it.
                best = max(best, price - length - (length + target) % 2)
                break
            while untried:
                strand = network.strand_at[untried.bit_length()]
                untried &= strand.below
                after = position - strand.unit
                for junction in strand.junctions:
                    sides = after & junction.sides
                    if sides == junction.two:
                        nearby = after & junction.nearby
                        after += junction.merges.get(nearby) or network.merge(junction, nearby)
                    elif price and sides == junction.one:
                        break  # a loop on a stem: opening the stem is never worse
                else:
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
        self._table[position] = pair = self._pairs.setdefault(pair, pair)
        if self.visited - started > _COSTLY:
            self._costly[position] = pair
        return best

    def _check_limits(self) -> None:
        self.deadline.check()
        if self.visited % (8 * _CHECK_EVERY):
            return
        room = min(_MOST_ENTRIES, _TABLE_BYTES // (100 + self.network.width // 7))
        if len(self._table) + 2 * self.network.merges_known() > room:
            if len(self._costly) > room // 4:
                self._costly = dict(islice(self._costly.items(), room // 8, None))
            self._table = self._costly.copy()
            self.network.forget_merges()
