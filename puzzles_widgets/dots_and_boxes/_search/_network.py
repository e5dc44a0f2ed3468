"""A position as one whole number, in which a move is a subtraction.

Only this much of a board matters: which junctions its chains join, and how long they are. Every
such kind of chain, a strand, gets a few bits of the number the first time it is seen, to count
how many there are. Every junction gets three, to count its missing sides.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from operator import attrgetter

from .._chains import LONG, LOOP, Link
from .._grid import MAX_SIZE, OUTSIDE
from ._deadline import SolveTimeout

_MOST_BITS = 12_000
TOO_LARGE = "This position is too large to solve. Ask best_move for a good line without proof."


@dataclass(slots=True)
class Junction:
    box: int
    sides: int
    """The bits that count its missing sides."""
    one: int
    two: int
    """What those bits hold when one side is missing, and when two are."""
    nearby: int
    """The bits that decide what happens when it is down to two sides."""
    merges: dict[int, int] = field(default_factory=dict)
    """For each pattern of those bits, what to add to the position."""


@dataclass(slots=True)
class Strand:
    start: int
    end: int
    length: int
    junctions: tuple[Junction, ...]
    unit: int
    """What one more of these adds to a position."""
    bits: int
    below: int
    """All the bits that are lower than its own."""

    def count(self, position: int) -> int:
        return (position & self.bits) >> self.below.bit_length()


@dataclass(slots=True)
class Tier:
    """Strands that cost the same to open."""

    rank: tuple[bool, int, int, bool]
    length: int
    price: int
    """What declining one costs whoever is handed it, or 0 if it cannot be declined."""
    bits: int = 0


class Network:
    """The meaning of the bits, shared by all the positions of a search."""

    def __init__(self) -> None:
        self.strand_at: dict[int, Strand] = {}
        """By the bit length of a number, the strand that owns its highest bit."""
        self.tiers: tuple[Tier, ...] = ()
        """In the order worth trying."""
        self.attached = 0
        """The bits of all strands that touch a junction."""
        self.width = 0
        self._counting = 0
        self._strands: dict[tuple[int, int, int], Strand] = {}
        self._junctions: dict[int, Junction] = {}
        # Two separate chains of one box, or of two, cancel: either player can answer one with
        # the other. So one bit counts each.
        self._cancelling = self._strand(OUTSIDE, OUTSIDE, 1).bits
        self._cancelling |= self._strand(OUTSIDE, OUTSIDE, 2).bits

    def encode(self, links: Iterable[Link]) -> int:
        """The position made of these links, none of which has been opened."""
        position = 0
        for link in links:
            position += self._adding(self._strand(*link.kind), position)
        return position

    def boxes(self, position: int) -> int:
        """How many boxes it has, leaving out the pairs of chains that cancelled."""
        junctions = sum(bool(position & junction.sides) for junction in self._junctions.values())
        return junctions + sum(s.length * s.count(position) for s in self._present(position))

    def separate(self, position: int) -> tuple[list[int], list[int]]:
        """The lengths of the chains and of the loops, in a position without junctions."""
        lengths: dict[int, list[int]] = {OUTSIDE: [], LOOP: []}
        for strand in self._present(position):
            lengths[strand.start] += [strand.length] * strand.count(position)
        return lengths[OUTSIDE], lengths[LOOP]

    def merge(self, junction: Junction, nearby: int) -> int:
        """What to add to a position when a junction becomes part of a chain, joining two."""
        strands = list(self._present(nearby & self.attached))
        one, other = strands[0], strands[-1]
        if one.start == one.end:
            change = self._strand(LOOP, LOOP, one.length + 1).unit - one.unit
        else:
            start, end = (strand.start + strand.end - junction.box for strand in (one, other))
            joined = self._strand(start, end, one.length + 1 + other.length)
            change = self._adding(joined, nearby) - one.unit - other.unit
        junction.merges[nearby] = change
        return change

    def merges_known(self) -> int:
        return sum(len(junction.merges) for junction in self._junctions.values())

    def forget_merges(self) -> None:
        for junction in self._junctions.values():
            junction.merges.clear()

    def _present(self, position: int) -> Iterator[Strand]:
        position &= self._counting
        while position:
            yield (strand := self.strand_at[position.bit_length()])
            position &= strand.below

    def _adding(self, strand: Strand, position: int) -> int:
        cancels = strand.bits & position and strand.end == OUTSIDE and strand.length < LONG
        return -strand.unit if cancels else strand.unit

    def _strand(self, start: int, end: int, length: int) -> Strand:
        start, end = sorted((start, end))
        if known := self._strands.get((start, end, length)):
            return known
        ends = [self._junction(box) for box in (start, end) if box >= 0]
        if ends:
            most = 4 if start == OUTSIDE else 3
        else:
            most = 1 if length < LONG else MAX_SIZE**2 // length
        first = self.width + 1
        one, bits = self._allot(most)
        unit = one + sum(junction.one for junction in ends)
        junctions = tuple(ends[:1] if start == end else ends)
        strand = Strand(start, end, length, junctions, unit, bits, below=one - 1)
        self._strands[start, end, length] = strand
        self.strand_at.update(dict.fromkeys(range(first, self.width + 1), strand))
        self._tier(strand).bits |= bits
        self._counting |= bits
        for junction in junctions:
            junction.nearby |= bits
            self.attached |= bits
        return strand

    def _junction(self, box: int) -> Junction:
        if box not in self._junctions:
            one, sides = self._allot(4)
            self._junctions[box] = Junction(box, sides, one, 2 * one, self._cancelling)
        return self._junctions[box]

    def _tier(self, strand: Strand) -> Tier:
        length = strand.length
        price = 4 if strand.start == LOOP else 2 if length >= LONG else 0
        # Cheapest first, and then strands between two junctions, which simplify the position most.
        rank = (length >= LONG, length - price, price, strand.start < 0)
        for tier in self.tiers:
            if tier.rank == rank:
                return tier
        tier = Tier(rank, length, price)
        self.tiers = tuple(sorted((*self.tiers, tier), key=attrgetter("rank")))
        return tier

    def _allot(self, most: int) -> tuple[int, int]:
        """Bits enough to count up to `most`: the lowest of them, and all of them."""
        if self.width > _MOST_BITS:
            raise SolveTimeout(TOO_LARGE)
        one = 1 << self.width
        self.width += most.bit_length()
        return one, (1 << self.width) - one
