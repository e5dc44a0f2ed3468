"""Judging lines before the solver's horizon, where nothing can be proven in time."""

import math
from collections.abc import Sequence
from contextlib import suppress
from random import Random

from .._chains import LONG, Layout, Link, Offer
from .._grid import OUTSIDE
from .._playout import play_out
from ._control import Nimstring
from ._deadline import Deadline, SolveTimeout

_PLAYED_OUT = 12
_SHARE_OF_TIME = 0.7


def is_within_reach(links: Sequence[Link], deadline: Deadline) -> bool:
    """Whether the solver might learn anything. If not, it would only keep a person waiting."""
    attached = [link for link in links if not link.is_separate]
    short = sum(len(link.boxes) < LONG for link in attached)
    return len(attached) <= 100 and short <= 35 + math.log2(deadline.seconds)


def rank_openings(
    layout: Layout, links: Sequence[Link], nimstring: Nimstring, deadline: Deadline, rng: Random
) -> list[int]:
    """A line for each kind of link, the most promising first."""
    links = sorted(links, key=lambda _: rng.random())
    if is_within_reach(links, deadline):
        links.sort(key=lambda link: -_simplification(layout, link))
    links.sort(key=layout.gift)
    winning = nimstring.winning_lines(links, deadline)
    if winning:
        worth = abs(play_out(links))
        links.sort(key=lambda link: link.opening not in winning or len(link.boxes) > worth)
    elif links[0].boxes:
        margins = {}
        with suppress(SolveTimeout):
            for index, link in enumerate(links[:_PLAYED_OUT]):
                deadline.check(_SHARE_OF_TIME)
                if layout.gift(link) == len(link.boxes):
                    margins[link.opening] = play_out(links, first=index)
        links.sort(key=lambda link: -margins.get(link.opening, -len(layout.missing)))
    return list({link.kind: link.opening for link in links}.values())


def should_decline(
    offer: Offer, rest: Sequence[Link], nimstring: Nimstring, deadline: Deadline
) -> bool:
    """Whether moving second in the rest of the board seems worth the offer's price."""
    margin = play_out(rest)
    if all(len(link.boxes) >= LONG for link in rest):
        return margin < -offer.price
    winning = nimstring.winning_lines(rest, deadline)
    if winning is not None:
        margin = abs(margin) if winning else -abs(margin)
    return margin < -offer.price


def _simplification(layout: Layout, link: Link) -> int:
    """A line that does away with junctions leaves less to prove, so it is worth trying early."""
    ends = [box for box in (link.start, link.end) if box != OUTSIDE]
    return len(ends) + sum(layout.missing[box] == 3 for box in ends)
