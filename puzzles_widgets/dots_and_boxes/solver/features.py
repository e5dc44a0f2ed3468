"""A position as the network sees it: a graph of junctions, in which each link is of some kind.

Nothing in it says where a box lies, so one network serves for boards of any shape. The two safe
lines in a corner are of one kind, and the line to the next box is of another:

>>> links = [Link(OUTSIDE, 0, 0), Link(OUTSIDE, 0, 0), Link(0, 1, 0), *[Link(OUTSIDE, 1, 1)] * 2]
>>> graph = graph_of(links)
>>> graph.kinds[links[0]] == kind(TO_BORDER, 0), graph.kinds[links[2]] == kind(BETWEEN, 0)
(True, True)
>>> graph.boxes
4
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from puzzles_widgets.dots_and_boxes.chains import LOOP, Link
from puzzles_widgets.dots_and_boxes.grid import OUTSIDE

MOST_BOXES = 36
MOST_JUNCTIONS = 25
"""The network has seen no position with more of either."""
LONGEST = 12
"""Longer links are of the same kind as those of this length."""
SQUARE = 4
"""The boxes in the shortest loop."""

# The shapes of links. One between two junctions counts up by the squares that it lies on.
SEPARATE_CHAIN, SEPARATE_LOOP, TO_BORDER, RETURNING, BETWEEN = range(5)
KINDS = (BETWEEN + 3) * (LONGEST + 1)

# Facts about the whole position are numbered after the kinds, which stand for separate links.
FIRST_PARITY = KINDS
FIRST_SIZE = FIRST_PARITY + 2
FACTS = FIRST_SIZE + MOST_BOXES + 1


class Graph(NamedTuple):
    meeting: dict[int, list[Link]]
    """The links at each junction. One that returns to it is there twice."""
    kinds: dict[Link, int]
    facts: list[int]
    boxes: int


def kind(shape: int, length: int) -> int:
    return shape * (LONGEST + 1) + min(length, LONGEST)


def graph_of(links: Sequence[Link]) -> Graph:
    meeting = defaultdict(list)
    for link in links:
        for end in (link.start, link.end):
            if end >= 0:
                meeting[end].append(link)
    kinds = {link: kind(_shape(link, meeting), link.length) for link in links}
    boxes = len(meeting) + sum(link.length for link in links)
    # This parity decides whether the mover wants an odd or an even number of long chains.
    loops = sum(link.start == LOOP for link in links)
    parity = (len(links) - loops + len(meeting)) % 2
    facts = [kinds[link] for link in links if link.is_separate]
    facts += [FIRST_PARITY + parity, FIRST_SIZE + boxes]
    return Graph(meeting, kinds, facts, boxes)


def _shape(link: Link, meeting: dict[int, list[Link]]) -> int:
    if link.start == LOOP:
        return SEPARATE_LOOP
    if link.end == OUTSIDE:
        return SEPARATE_CHAIN
    if link.start == OUTSIDE:
        return TO_BORDER
    if link.start == link.end:
        return RETURNING
    # A network that only passes messages between neighbours cannot see a ring by itself.
    steps = SQUARE - link.length - 1
    return BETWEEN + _ways(meeting, link, link.end, link.start, steps)


def _ways(meeting: dict[int, list[Link]], came_by: Link, here: int, goal: int, steps: int) -> int:
    """How many paths lead to the goal in exactly so many steps from box to box."""
    if steps <= 0:
        return int(steps == 0 and here == goal)
    onward = meeting[here].copy()
    onward.remove(came_by)
    ways = 0
    for link in onward:
        if link.start != OUTSIDE:
            there = link.start + link.end - here
            ways += _ways(meeting, link, there, goal, steps - link.length - 1)
    return ways
