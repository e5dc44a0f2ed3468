"""Control: what it is worth, and who will get it.

A player who is handed a long chain can take all but two boxes and hand those back, so that the
other has to open the next chain as well. That is keeping control. Of two chains of five, the
player who has to open one gets only those two boxes, and loses by 8 to 2:

>>> endgame_value([Link(OUTSIDE, OUTSIDE, 5)] * 2)
-6
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from heapq import heapify, heappop, heappush
from itertools import count

from puzzles_widgets.dots_and_boxes.chains import LONG, LOOP, Link
from puzzles_widgets.dots_and_boxes.grid import OUTSIDE
from puzzles_widgets.engine import Steps, should_yield

from .deadline import Budget, SolveTimeout

_MOST_MOVES = 14
"""The most moves in one region that Nimstring takes on. The work doubles with each."""
_MOST_KNOWN = 40_000
"""The most regions whose values it remembers."""
_SHARE_OF_BUDGET = 0.5
"""Once this share is used, it gives up."""

Region = tuple[Link, ...]
"""Links that junctions connect, in sorted order."""


def endgame_value(links: Sequence[Link]) -> int:
    """The exact margin of the player who has to open one of these separate chains and loops."""
    chains = [link.length for link in links if link.start == OUTSIDE]
    loops = [link.length for link in links if link.start == LOOP]
    long_chains = [length for length in chains if length >= LONG]
    short_chains = [length for length in chains if length < LONG]
    margin = -_controller_margin(long_chains, loops)
    # Short chains go first, turn about, from the shortest up. So they are undone from the longest.
    for length in sorted(short_chains, reverse=True):
        margin = -(length + margin)
    return margin


def _controller_margin(chains: Sequence[int], loops: Sequence[int]) -> int:
    """The margin of the player in control, given the lengths of the long chains and the loops.

    This is Allcock's formula (arXiv 1811.10747), which builds on Buzzard and Ciere (1305.2156).
    """
    size = sum(chains) + sum(loops)
    if not size:
        return 0
    threes = chains.count(3)
    fours = loops.count(4)
    if not chains:
        last_bonus = 8
    elif loops and threes == len(chains):
        last_bonus = 6
    else:
        last_bonus = 4
    in_control = size - 4 * len(chains) - 8 * len(loops) + last_bonus
    if in_control >= 2:
        return in_control
    if in_control == 0 and fours and (size, threes) != (10, 2):
        return 0
    if threes > 1 or (threes == 1 and size % 4 != 3):
        return 1 if size % 2 else 2
    if in_control + 4 * fours >= 2:
        return min(in_control % 8, -in_control % 8)
    if size % 2:
        return 1 if fours % 2 else 3
    if size % 4 == 2:
        return 2
    return 0 if fours % 2 else 4


def play_out(links: Iterable[Link], first: int | None = None) -> int:
    """An estimate of the mover's margin, if both players always open the shortest link.

    `first` is the index of a link to open before all the others.
    """
    in_order = list(_shortest_first(dict(enumerate(links)), first))
    margin = 0
    for link in reversed(in_order):
        taking = link.length + margin
        if price := link.price:
            declining = link.length - 2 * price - margin
            margin = -max(taking, declining)
        else:
            margin = -taking
    return margin


def _shortest_first(links: dict[int, Link], first: int | None) -> Iterator[Link]:
    """The links in the order that they are opened, joined wherever a junction gives way."""
    meeting = defaultdict(list)  # the numbers of the links at each junction
    for number, link in links.items():
        meeting[link.start].append(number)
        meeting[link.end].append(number)
    queue = []
    for number, link in links.items():
        priority = -1 if number == first else link.length
        queue.append((priority, number, link))
    heapify(queue)
    while queue:
        _, number, link = heappop(queue)
        if links.get(number) is not link:
            continue  # it has since been joined to another
        if link.start == link.end >= 0 and len(meeting[link.start]) == 3:
            continue  # it becomes a loop, and is queued again, when its stem goes
        yield links.pop(number)
        for junction in {link.start, link.end} - {OUTSIDE, LOOP}:
            meeting[junction] = [each for each in meeting[junction] if each != number]
            if len(meeting[junction]) == 2:
                kept, gone = meeting[junction]
                one = links[kept]
                other = links.pop(gone)
                joined = one.join(other, junction)
                links[kept] = joined
                far = other.start + other.end - junction
                if far != OUTSIDE:
                    meeting[far][meeting[far].index(gone)] = kept
                heappush(queue, (joined.length, kept, joined))


class Nimstring:
    """The game of who gets control, from Berlekamp's The Dots and Boxes Game.

    Forget the score, and say that whoever first has to open a long chain or a loop loses. Long
    chains then cut the board into regions that do not affect each other, each worth a heap in Nim.
    That reaches far beyond the exact solver on a large board, where control decides the game.

    Giving away the single box wins, as it leaves the other player only the long chain:

    >>> from puzzles_widgets.engine import stepwise
    >>> single, long = Link(OUTSIDE, OUTSIDE, 1), Link(OUTSIDE, OUTSIDE, 5)
    >>> stepwise(Nimstring().winning_links)([single, long], Budget(None)) == {single}
    True
    """

    def __init__(self) -> None:
        self._known: dict[Region, int] = {}  # most regions outlast a move

    def winning_links(self, links: Collection[Link], budget: Budget) -> Steps[set[Link] | None]:
        """The links that win control for whoever opens one, or None if that is too hard to tell."""
        regions = _regions(piece for link in links for piece in _cut(link))
        budget.spend(len(regions))
        if any(len(_moves(region)) > _MOST_MOVES for region in regions):
            return None
        winning = set()
        try:
            total = yield from self._nim_sum(regions, budget)
            for region in regions:
                for index in _moves(region):
                    change = yield from self._nim_sum([region, *_after(region, index)], budget)
                    if change == total:  # The move leaves a sum of zero.
                        winning.add(region[index])
        except SolveTimeout:
            return None
        return winning

    def _nim_sum(self, regions: Iterable[Region], budget: Budget) -> Steps[int]:
        total = 0
        for region in regions:
            budget.check(_SHARE_OF_BUDGET)
            heap = self._known.get(region)
            if heap is None:
                heap = yield from self._nimber(region, budget)
            total ^= heap
        if should_yield():
            yield
        return total

    def _nimber(self, region: Region, budget: Budget) -> Steps[int]:
        """The size of a region's heap: the least that no move leads to."""
        options = set()
        for index in _moves(region):
            budget.spend(2 + len(region))
            option = yield from self._nim_sum(_after(region, index), budget)
            options.add(option)
        if len(self._known) > _MOST_KNOWN:
            self._known.clear()
        heap = next(size for size in count() if size not in options)
        self._known[region] = heap
        return heap


def _cut(link: Link) -> list[Link]:
    """The pieces of a link. Nobody opens a long one, so each end may as well lead outside."""
    if link.length < LONG:
        return [link]
    return [Link(OUTSIDE, box, LONG) for box in (link.start, link.end) if box >= 0]


def _moves(region: Region) -> list[int]:
    """The indices of the links that can be opened without losing control."""
    return [index for index, link in enumerate(region) if link.length < LONG]


def _after(region: Region, index: int) -> list[Region]:
    """The regions that are left of one when the link at `index` is gone."""
    opened = region[index]
    rest = [*region[:index], *region[index + 1 :]]
    for box in (opened.start, opened.end):
        if box == OUTSIDE:
            continue
        meeting = [link for link in rest if box in (link.start, link.end)]
        if len(meeting) == 2:
            rest = [link for link in rest if link not in meeting]
            rest += _cut(meeting[0].join(meeting[1], box))
    return _regions(rest)


def _regions(links: Iterable[Link]) -> list[Region]:
    """The links, grouped so that no two groups share a junction."""
    regions: list[Region] = []
    meeting: dict[int, list[Link]] = {}
    for link in links:
        if link.end == OUTSIDE:
            regions.append((link,))
        for box in (link.start, link.end):
            meeting.setdefault(box, []).append(link)
    meeting.pop(OUTSIDE, None)
    while meeting:
        region = []
        frontier = [next(iter(meeting))]
        for box in frontier:  # It grows as it is searched.
            for link in meeting.pop(box, ()):
                frontier += (link.start, link.end)
                if link.end == box:
                    region.append(link)
        regions.append(tuple(sorted(region)))
    return regions
