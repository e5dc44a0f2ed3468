"""Who will get control: Nimstring, from Berlekamp's The Dots and Boxes Game.

Forget the score, and say that whoever first has to open a long chain or a loop loses. Long chains
then cut the board into regions that do not affect each other, each worth a heap in Nim. That
reaches far beyond the exact solver on a large board, where control decides the game.
"""

from collections.abc import Iterable, Sequence
from functools import reduce
from itertools import count
from operator import xor

from .._chains import LONG, Link
from .._grid import OUTSIDE
from ._deadline import Deadline, SolveTimeout

Strand = tuple[int, int, int]
"""Two ends, the lower first, and a length."""
Region = tuple[Strand, ...]

_MOST_MOVES = 14
"""In one region. The work doubles with each."""
_MOST_KNOWN = 40_000
_SHARE_OF_TIME = 0.5


class Nimstring:
    """Remembers the regions that it has valued, as most outlast a move."""

    def __init__(self) -> None:
        self._known: dict[Region, int] = {}

    def winning_lines(self, links: Sequence[Link], deadline: Deadline) -> set[int] | None:
        """The openings that win control, or None if that is too hard to tell."""
        openings = {link.opening: _strands(link) for link in links}
        regions = _regions(strand for strands in openings.values() for strand in strands)
        if any(len(_moves(region)) > _MOST_MOVES for region in regions):
            return None
        try:
            total = self._total(regions, deadline)
            winning = {
                region[index]
                for region in regions
                for index in _moves(region)
                if self._total([region, *_after(region, index)], deadline) == total
            }
        except SolveTimeout:
            return None
        return {line for line, strands in openings.items() if winning.intersection(strands)}

    def _total(self, regions: Iterable[Region], deadline: Deadline) -> int:
        return reduce(xor, (self._heap(region, deadline) for region in regions), 0)

    def _heap(self, region: Region, deadline: Deadline) -> int:
        deadline.check(_SHARE_OF_TIME)
        heap = self._known.get(region)
        if heap is None:
            options = {self._total(_after(region, index), deadline) for index in _moves(region)}
            if len(self._known) > _MOST_KNOWN:
                self._known.clear()
            heap = self._known[region] = next(size for size in count() if size not in options)
        return heap


def _strands(link: Link) -> list[Strand]:
    return [] if link.is_loop else _chopped(link.start, link.end, len(link.boxes))


def _chopped(start: int, end: int, length: int) -> list[Strand]:
    """Nobody opens a long chain, so each of its ends may as well lead to the border."""
    if length < LONG:
        return [(min(start, end), max(start, end), length)]
    return [(OUTSIDE, box, LONG) for box in (start, end) if box != OUTSIDE]


def _moves(region: Region) -> list[int]:
    return [index for index, (_, _, length) in enumerate(region) if length < LONG]


def _after(region: Region, index: int) -> list[Region]:
    rest = [*region[:index], *region[index + 1 :]]
    for box in region[index][:2]:
        meeting = [strand for strand in rest if box in strand[:2]] if box != OUTSIDE else []
        if len(meeting) == 2:
            (a, b, first), (c, d, second) = meeting
            rest = [strand for strand in rest if strand not in meeting]
            rest += _chopped(a + b - box, c + d - box, first + 1 + second)
    return _regions(rest)


def _regions(strands: Iterable[Strand]) -> list[Region]:
    regions: list[Region] = []
    meeting: dict[int, list[Strand]] = {}
    for strand in strands:
        start, end, _ = strand
        if end == OUTSIDE:
            regions.append((strand,))
        for box in (start, end):
            meeting.setdefault(box, []).append(strand)
    meeting.pop(OUTSIDE, None)
    while meeting:
        region, frontier = [], [next(iter(meeting))]
        for box in frontier:
            for strand in meeting.pop(box, ()):
                frontier += strand[:2]
                if strand[1] == box:
                    region.append(strand)
        regions.append(tuple(sorted(region)))
    return regions
