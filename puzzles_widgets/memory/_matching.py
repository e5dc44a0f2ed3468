"""Which faces match which, when answers repeat."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from ._faces import Face, Pair, spoken


class Kind(NamedTuple):
    """Faces match when they share a group and their sides sum to zero."""

    group: int
    side: int
    """1 or -1; or 0 for a face that matches itself."""


def kinds_of(pairs: Sequence[Pair]) -> dict[Face, Kind]:
    """Each face's kind. Raises ValueError if some order of matches would strand the last cards."""
    partners: defaultdict[Face, set[Face]] = defaultdict(set)
    for front, back in pairs:
        partners[front].add(back)
        partners[back].add(front)
    kinds: dict[Face, Kind] = {}
    for group, (front, back) in enumerate(pairs):
        fronts, backs = partners[back], partners[front]
        # Any match is safe exactly when every front of a group goes with every back.
        if any(partners[face] != backs for face in fronts):
            raise ValueError(
                f"These pairs cannot share a board: matching {spoken(front)!r} with "
                f"{spoken(back)!r} could leave cards that match nothing."
            )
        if front not in kinds:
            side = 0 if front == back else 1
            kinds |= dict.fromkeys(fronts, Kind(group, side))
            kinds |= dict.fromkeys(backs, Kind(group, -side))
    return kinds
