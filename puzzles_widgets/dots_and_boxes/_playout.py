"""A quick estimate of a position: both players always give away as little as they can."""

from collections import defaultdict
from collections.abc import Iterable
from heapq import heapify, heappop, heappush

from ._chains import LONG, Link
from ._grid import OUTSIDE


def play_out(links: Iterable[Link], first: int | None = None) -> int:
    """The mover's margin if links are opened from the shortest up, and declined when that pays.

    `first` is the index of a link to open before all the others.
    """
    strands = {n: (link.start, link.end, len(link.boxes)) for n, link in enumerate(links)}
    meeting = defaultdict(list)
    for number, (start, end, _) in strands.items():
        meeting[start].append(number)
        meeting[end].append(number)
    queue = [(-1 if n == first else length, n, length) for n, (_, _, length) in strands.items()]
    heapify(queue)
    gifts = []
    while queue:
        _, number, length = heappop(queue)
        if number not in strands or strands[number][2] != length:
            continue
        start, end, _ = strands[number]
        is_loop = start == end != OUTSIDE and len(meeting[start]) == 2
        if start == end != OUTSIDE and len(meeting[start]) == 3:
            continue  # it becomes a loop, and is queued again, when its stem goes
        del strands[number]
        gifts.append((length, is_loop))
        for junction in {start, end} - {OUTSIDE}:
            rest = meeting[junction] = [n for n in meeting[junction] if n != number]
            if len(rest) != 2:
                continue
            kept, gone = rest
            if kept == gone:
                strands[kept] = (junction, junction, strands[kept][2] + 1)
            else:
                (a, b, one), (c, d, other) = strands[kept], strands.pop(gone)
                near, far = a + b - junction, c + d - junction
                strands[kept] = (near, far, one + 1 + other)
                if far != OUTSIDE:
                    meeting[far][meeting[far].index(gone)] = kept
            heappush(queue, (strands[kept][2], kept, strands[kept][2]))
    margin = 0
    for length, is_loop in reversed(gifts):
        price = 4 if is_loop else 2 if length >= LONG else 0
        margin = -(length - price + abs(margin + price) if price else length + margin)
    return margin
