"""The chain model: how the lines not yet drawn string the boxes together.

A box with two sides missing passes a capture on to its neighbour, so such boxes form chains and
loops. A box with three or four sides missing is a junction, where chains stop. Here box 0 is a
junction, with two safe lines and a chain of three that all lead outside:

    +   +---+---+---+
    | 0   1   2   3
    +   +---+---+---+

>>> safe, chain = Link(OUTSIDE, 0, length=0), Link(OUTSIDE, 0, length=3)

Once one safe line is drawn, box 0 is no junction any more, but joins the other to the chain:

>>> safe.join(chain, junction=0) == Link(OUTSIDE, OUTSIDE, length=4)
True
"""

from collections.abc import Iterable, Iterator
from itertools import compress
from typing import NamedTuple

from .grid import OUTSIDE, Grid

LONG = 3
"""From this length on, whoever is handed a chain can always hand its last two boxes back."""
LOOP = -2
"""Stands for both ends of a loop, as `OUTSIDE` does for an end at the border."""


class Link(NamedTuple):
    """A chain, a loop or a safe line (a chain of no boxes), whatever its shape on the board."""

    start: int
    end: int
    """Where it stops, the lower first: a junction, `OUTSIDE`, or a box that can be taken."""
    length: int

    @property
    def is_separate(self) -> bool:
        """Whether it is unopened and touches no junction, so that no other move can change it."""
        return self.end in (OUTSIDE, LOOP)

    @property
    def price(self) -> int:
        """The boxes that its taker hands back to keep control, or 0 if it is too short for that."""
        if self.start == LOOP:
            return 4
        return 2 if self.length >= LONG else 0

    def join(self, other: "Link", junction: int) -> "Link":
        """The link that the last two at a junction become. Joined to itself, one makes a loop."""
        if self.start == self.end:
            return Link(LOOP, LOOP, self.length + 1)
        # The sum of a link's ends, less one of them, is the other.
        near = self.start + self.end - junction
        far = other.start + other.end - junction
        return Link(min(near, far), max(near, far), self.length + 1 + other.length)


class Offer(NamedTuple):
    """Boxes that are there for the taking."""

    take: int
    """A line that completes a box."""
    decline: int | None = None
    """The double-dealing line, which hands the last boxes back. None while taking is free."""
    price: int = 0
    """How many boxes declining gives up: two of a chain, or four of a loop."""


class Layout:
    """A board's lines as a scratch copy that can be changed, without scores or turns."""

    def __init__(self, grid: Grid, is_open: bytes | bytearray, missing: bytes | bytearray) -> None:
        self.grid = grid
        self.is_open = bytearray(is_open)
        # As indices, LOOP and OUTSIDE reach the two extra entries, and so pass for junctions.
        self.missing = bytearray(missing) + b"\4\4"

    @property
    def cost(self) -> int:
        """The work of following all its chains, in the solver's positions."""
        return len(self.missing) * 2 // 3

    def copy(self) -> "Layout":
        return Layout(self.grid, self.is_open, self.missing[:-2])

    def draw(self, line: int) -> int:
        """Draw a line, and count the boxes that it completes."""
        self.is_open[line] = 0
        completed = 0
        for box in self.grid.boxes[line]:
            self.missing[box] -= 1
            if not self.missing[box]:
                completed += 1
        return completed

    def erase(self, line: int) -> int:
        """Take a line back, and count the boxes that it had completed."""
        self.is_open[line] = 1
        for box in self.grid.boxes[line]:
            self.missing[box] += 1
        return sum(self.missing[box] == 1 for box in self.grid.boxes[line])

    def open_lines(self) -> list[int]:
        return list(compress(range(len(self.is_open)), self.is_open))

    def is_safe(self, line: int) -> bool:
        """Whether the line neither takes a box nor gives one away."""
        one, other = self.grid.ends[line]
        return self.missing[one] > 2 and self.missing[other] > 2

    def safe_lines(self) -> list[int]:
        return list(filter(self.is_safe, self.open_lines()))

    def links(self) -> dict[int, Link]:
        """Every safe line, chain and loop, by the line to open it with."""
        ends = self.grid.ends
        safe = {line: Link(ends[line][0], ends[line][1], 0) for line in self.safe_lines()}
        return safe | {handout(lines): link for link, _, lines in self.chains()}

    def chains(self) -> Iterator[tuple[Link, list[int], list[int]]]:
        """Every chain and loop, with its boxes and its lines in order."""
        seen: set[int] = set()
        for box, missing in enumerate(self.missing):
            if 0 < missing <= 2 and box not in seen:
                ahead, *behind = self._open_sides(box)
                end, boxes, lines = self._follow(box, ahead)
                start = box
                boxes = [box, *boxes]
                if end == box:
                    start = LOOP
                    end = LOOP
                elif behind:
                    start, more_boxes, more_lines = self._follow(box, behind[0])
                    boxes = more_boxes[::-1] + boxes
                    lines = more_lines[::-1] + lines
                seen.update(boxes)
                yield Link(min(start, end), max(start, end), len(boxes)), boxes, lines

    def gift(self, link: Link) -> int:
        """The number of boxes that are given away by opening a link."""
        if link.start != link.end or self.missing[link.start] != 3:
            return link.length
        # Both ends meet at a junction, which falls too, and so does the stem that leads from it.
        ways = (self._follow(link.start, side) for side in self._open_sides(link.start))
        stem = next(boxes for end, boxes, _ in ways if end != link.start)
        return link.length + 1 + len(stem)

    def offer(self) -> Offer | None:
        """What to take next. Only the very last boxes on offer are ever worth declining."""
        choices = []
        for box in self._ready_boxes():
            (line,) = self._open_sides(box)
            end, boxes, lines = self._follow(box, line, limit=4)
            is_opened_loop = self.missing[end] == 1
            price = 4 if is_opened_loop else 2
            if 1 + len(boxes) != price:
                return Offer(line)
            choices.append(Offer(line, lines[1], price))
            if len(choices) > 2:
                break
        if len({choice.decline for choice in choices}) > 1:
            # Several could be declined, so take the dearest and keep the choice for the cheapest.
            dearest = max(choices, key=lambda choice: choice.price)
            return Offer(dearest.take)
        return choices[0] if choices else None

    def take_all(self) -> tuple[int, int]:
        """Take every box on offer. Returns their number, and the price of declining (0 if none)."""
        taken = 0
        price = 0
        while offer := self.offer():
            price = price or offer.price
            taken += self.draw(offer.take)
        return taken, price

    def _ready_boxes(self) -> Iterator[int]:
        """The boxes that lack only one side."""
        box = self.missing.find(1)
        while box >= 0:
            yield box
            box = self.missing.find(1, box + 1)

    def _open_sides(self, box: int) -> list[int]:
        return [side for side in self.grid.sides[box] if self.is_open[side]]

    def _follow(self, origin: int, line: int, limit: int = -1) -> tuple[int, list[int], list[int]]:
        """Leave a box by one of its lines: where the chain stops, and the boxes and lines met."""
        is_open = self.is_open
        missing = self.missing
        ends = self.grid.ends
        sides = self.grid.sides
        box = origin
        lines = [line]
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


def handout(lines: list[int]) -> int:
    """The line to open a chain with: the middle one, as two boxes then cannot be declined."""
    return lines[len(lines) // 2]


def after_opening(links: Iterable[Link], opened: Link) -> list[Link]:
    """The links that are left once one of them is opened and taken. It is no loop on a stem."""
    rest = list(links)
    rest.remove(opened)
    for box in {opened.start, opened.end} - {OUTSIDE, LOOP}:
        ends = [link for link in rest for end in link[:2] if end == box]
        if len(ends) == 2:
            rest = [link for link in rest if link not in ends]
            rest.append(ends[0].join(ends[1], box))
    return rest
