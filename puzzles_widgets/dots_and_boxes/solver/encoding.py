"""The solver's positions: each is one whole number, in which a move is a subtraction.

Only the links of a board matter. Each kind of link gets a few bits of the number when it is first
seen, to count how many there are, and each junction gets three, to count its missing sides. Take
the board that is drawn in `chains.py`. From the left, it has one chain of three, two safe lines,
three sides missing at box 0, and no separate chain of two boxes or of one:

>>> safe, chain = Link(OUTSIDE, 0, length=0), Link(OUTSIDE, 0, length=3)
>>> encoding = Encoding()
>>> position = encoding.encode([safe, safe, chain])
>>> position == 0b001_010_011_0_0
True

To draw a safe line, subtract its unit, which is one such line and one side of box 0:

>>> position -= encoding.counter(safe).unit
>>> position == 0b001_001_010_0_0
True

Box 0 is now down to two sides, so its links join. That is an addition, worked out only once:

>>> (junction,) = encoding.counter(safe).junctions
>>> position += encoding.join(junction, position & junction.nearby)
>>> encoding.decode(position) == [Link(OUTSIDE, OUTSIDE, length=4)]
True
"""

from collections.abc import Iterable
from dataclasses import dataclass, field

from puzzles_widgets.dots_and_boxes.chains import LONG, Link
from puzzles_widgets.dots_and_boxes.grid import MAX_SIZE, OUTSIDE

from .deadline import SolveTimeout

_MOST_BITS = 12_000
TOO_LARGE = "This position is too large to solve. Ask best_move for a good line without proof."


@dataclass(slots=True)
class Junction:
    """The bits that count the missing sides of one box."""

    box: int
    sides: int
    one: int
    two: int
    """What those bits hold when one side is missing, and when two are."""
    nearby: int
    """The bits that decide what happens when it is down to two sides."""
    joins: dict[int, int] = field(default_factory=dict)
    """For each pattern of those bits, what to add to the position."""


@dataclass(slots=True)
class Counter:
    """The bits that count the links of one kind."""

    link: Link
    junctions: tuple[Junction, ...]
    unit: int
    """What one more of these links adds to a position."""
    below: int
    """All the bits that are lower than its own."""


@dataclass(slots=True)
class Tier:
    """The bits of all the links that cost the same to open."""

    length: int
    price: int
    bits: int = 0


class Encoding:
    """The meaning of the bits, shared by all the positions of a search."""

    def __init__(self) -> None:
        self.counter_at: dict[int, Counter] = {}
        """By the bit length of a number, the counter that owns its highest bit."""
        self.tiers: list[Tier] = []
        """The tiers, in the order worth trying."""
        self.junctions: dict[int, Junction] = {}
        self.attached = 0
        """The bits of all the links that touch a junction."""
        self.width = 0
        """How many bits have a meaning so far."""
        self._link_bits = 0
        self._counters: dict[Link, Counter] = {}
        self._tier_by_rank: dict[tuple[bool, int, int, bool], Tier] = {}
        # Two separate chains of one box, or of two, cancel: either player can answer one with
        # the other. So one bit counts each.
        single = self.counter(Link(OUTSIDE, OUTSIDE, length=1))
        double = self.counter(Link(OUTSIDE, OUTSIDE, length=2))
        self._cancelling = single.unit + double.unit

    def encode(self, links: Iterable[Link]) -> int:
        """The position made of these links, none of which has been opened."""
        position = 0
        for link in links:
            position += self._adding(link, position)
        return position

    def decode(self, position: int) -> list[Link]:
        """The links of a position, less the pairs of chains that cancelled."""
        links = []
        position &= self._link_bits
        while position:
            counter = self.counter_at[position.bit_length()]
            count = position >> counter.below.bit_length()
            links += [counter.link] * count
            position &= counter.below
        return links

    def boxes(self, position: int) -> int:
        """The number of boxes in those links and their junctions."""
        junctions = sum(bool(position & junction.sides) for junction in self.junctions.values())
        return junctions + sum(link.length for link in self.decode(position))

    def join(self, junction: Junction, nearby: int) -> int:
        """What to add to a position to join the last two links at a junction."""
        links = self.decode(nearby & self.attached)
        change = self._adding(links[0].join(links[-1], junction.box), nearby)
        for link in links:
            change -= self._counters[link].unit
        junction.joins[nearby] = change
        return change

    def counter(self, link: Link) -> Counter:
        """The counter of a link, which gets its bits now if it is new."""
        if known := self._counters.get(link):
            return known
        ends = [self._junction(box) for box in (link.start, link.end) if box >= 0]
        if ends:
            most = 4 if link.start == OUTSIDE else 3
        else:
            most = 1 if link.length < LONG else MAX_SIZE**2 // link.length
        one, bits = self._allot(most)
        unit = one + sum(junction.one for junction in ends)
        junctions = tuple(ends[:1] if link.start == link.end else ends)
        counter = Counter(link, junctions, unit, below=one - 1)
        self._counters[link] = counter
        for bit_length in range(one.bit_length(), self.width + 1):
            self.counter_at[bit_length] = counter
        self._tier(link).bits |= bits
        self._link_bits |= bits
        for junction in junctions:
            junction.nearby |= bits
            self.attached |= bits
        return counter

    def _adding(self, link: Link, position: int) -> int:
        """What one more of a link adds to a position. It may cancel one that is there."""
        unit = self.counter(link).unit
        return -unit if unit & self._cancelling & position else unit

    def _junction(self, box: int) -> Junction:
        if box not in self.junctions:
            one, sides = self._allot(4)
            self.junctions[box] = Junction(box, sides, one, 2 * one, self._cancelling)
        return self.junctions[box]

    def _tier(self, link: Link) -> Tier:
        # Cheapest first, and then links between two junctions, which simplify the position most.
        rank = (link.length >= LONG, link.length - link.price, link.price, link.start < 0)
        if rank not in self._tier_by_rank:
            self._tier_by_rank[rank] = Tier(link.length, link.price)
            self.tiers = [self._tier_by_rank[each] for each in sorted(self._tier_by_rank)]
        return self._tier_by_rank[rank]

    def _allot(self, most: int) -> tuple[int, int]:
        """Bits enough to count up to `most`: the lowest of them, and all of them."""
        if self.width > _MOST_BITS:
            raise SolveTimeout(TOO_LARGE)
        one = 1 << self.width
        self.width += most.bit_length()
        return one, (1 << self.width) - one
