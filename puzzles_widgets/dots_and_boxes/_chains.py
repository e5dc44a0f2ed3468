"""The chain model: how the lines not yet drawn string the boxes together.

A box with two sides missing passes a capture on to its neighbour, so such boxes form chains and
loops. A box with three or four sides missing is a junction, where chains stop.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import compress
from typing import NamedTuple

from ._grid import OUTSIDE, Grid

LONG = 3
"""From this length on, whoever is handed a chain can always hand its last two boxes back."""
LOOP = -2
"""Stands for both ends of a loop, as `OUTSIDE` does for an end at the border."""


@dataclass(frozen=True)
class Chain:
    """Boxes that fall one after another once any of them is given away."""

    boxes: tuple[tuple[int, int], ...]
    """Each as (row, col), in order along the chain."""
    is_loop: bool

    def __len__(self) -> int:
        return len(self.boxes)


class Link(NamedTuple):
    """A chain, a loop, or a safe line, which is a chain of no boxes. All by the grid's numbers."""

    start: int
    end: int
    """Where it stops: at a junction, at `OUTSIDE`, or at a box of its own that can be taken."""
    boxes: list[int]
    lines: list[int]
    is_loop: bool = False

    @property
    def opening(self) -> int:
        """The line to open it by. In the middle of two boxes, it leaves no way to decline them."""
        return self.lines[len(self.lines) // 2]

    @property
    def is_separate(self) -> bool:
        """Whether it is unopened and touches no junction, so that no other move can change it."""
        return self.is_loop or self.start == self.end == OUTSIDE

    @property
    def kind(self) -> tuple[int, int, int]:
        """Its ends, the lower first, and its length. Links of one kind are interchangeable."""
        if self.is_loop:
            return LOOP, LOOP, len(self.boxes)
        return min(self.start, self.end), max(self.start, self.end), len(self.boxes)


class Offer(NamedTuple):
    """Boxes that are there for the taking."""

    take: int
    """A line that completes a box."""
    decline: int | None = None
    """The line that hands the last boxes back instead. None while taking costs nothing."""
    price: int = 0
    """How many boxes declining gives up: two of a chain, or four of a loop."""


class Layout:
    """A scratch copy of a board's lines, without scores or turns."""

    def __init__(self, grid: Grid, is_open: bytes | bytearray, missing: bytes | bytearray) -> None:
        self.grid = grid
        self.is_open = bytearray(is_open)
        # The extra entry is at index OUTSIDE, which so passes for a junction that never changes.
        self.missing = bytearray(missing) + b"\4"

    def copy(self) -> "Layout":
        return Layout(self.grid, self.is_open, self.missing[:OUTSIDE])

    def draw(self, line: int) -> int:
        """Draw a line, and count the boxes that it completes."""
        self.is_open[line] = 0
        completed = 0
        for box in self.grid.boxes[line]:
            self.missing[box] -= 1
            completed += not self.missing[box]
        return completed

    def erase(self, line: int) -> None:
        self.is_open[line] = 1
        for box in self.grid.boxes[line]:
            self.missing[box] += 1

    def open_lines(self) -> list[int]:
        return list(compress(range(len(self.is_open)), self.is_open))

    def is_safe(self, line: int) -> bool:
        """Whether the line neither takes a box nor gives one away."""
        one, other = self.grid.ends[line]
        return self.missing[one] > 2 and self.missing[other] > 2

    def safe_lines(self) -> list[int]:
        return list(filter(self.is_safe, self.open_lines()))

    def links(self) -> list[Link]:
        """Every open line, grouped into links."""
        ends = self.grid.ends
        return [Link(*ends[line], [], [line]) for line in self.safe_lines()] + self.chains()

    def chains(self) -> list[Link]:
        chains, seen = [], set[int]()
        for box, missing in enumerate(self.missing):
            if 0 < missing <= 2 and box not in seen:
                chains.append(self.chain_through(box))
                seen.update(chains[-1].boxes)
        return chains

    def chain_through(self, box: int) -> Link:
        first, *second = self._open_sides(box)
        end, boxes, lines = self._follow(box, first)
        if not second or end == box:
            return Link(box, end, [box, *boxes], lines, is_loop=end == box)
        start, boxes_before, lines_before = self._follow(box, second[0])
        return Link(start, end, [*boxes_before[::-1], box, *boxes], lines_before[::-1] + lines)

    def gift(self, link: Link) -> int:
        """How many boxes opening a link gives away."""
        if link.start != link.end or self.missing[link.start] != 3:
            return len(link.boxes)
        # Both ends meet at a junction, which falls too, and so does the chain beyond it.
        (stem,) = set(self._open_sides(link.start)) - {link.lines[0], link.lines[-1]}
        return len(link.boxes) + 1 + len(self._follow(link.start, stem)[1])

    def offer(self) -> Offer | None:
        """What to take next. Only the very last boxes on offer are ever worth declining."""
        choices = []
        for box in self._ready_boxes():
            (line,) = self._open_sides(box)
            end, boxes, lines = self._follow(box, line, limit=4)
            price = 4 if self.missing[end] == 1 else 2
            if 1 + len(boxes) != price:
                return Offer(line)
            choices.append(Offer(line, lines[1], price))
            if len(choices) > 2:
                break
        if len({choice.decline for choice in choices}) > 1:
            return Offer(max(choices, key=lambda choice: choice.price).take)
        return choices[0] if choices else None

    def take_all(self) -> tuple[int, int]:
        """Take every box on offer. Returns their number, and the price of declining (0 if none)."""
        taken = price = 0
        while offer := self.offer():
            price = price or offer.price
            taken += self.draw(offer.take)
        return taken, price

    def _ready_boxes(self) -> Iterator[int]:
        box = -1
        while (box := self.missing.find(1, box + 1)) >= 0:
            yield box

    def _open_sides(self, box: int) -> list[int]:
        return [side for side in self.grid.sides[box] if self.is_open[side]]

    def _follow(self, origin: int, line: int, limit: int = -1) -> tuple[int, list[int], list[int]]:
        """Leave a box by one of its lines: where the chain stops, and the boxes and lines met."""
        is_open, missing, ends, sides = self.is_open, self.missing, self.grid.ends, self.grid.sides
        box, lines = origin, [line]
        boxes: list[int] = []
        while True:
            one, other = ends[line]
            box = other if one == box else one
            if missing[box] > 2 or box == origin:
                return box, boxes, lines
            boxes.append(box)
            if missing[box] == 1 or len(boxes) == limit:
                return box, boxes, lines
            for side in sides[box]:
                if is_open[side] and side != line:
                    break
            line = side
            lines.append(line)
