"""Which faces match which, when answers repeat."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from typing import NamedTuple, TypeVar

from ._faces import Face, Pair, spoken

_F = TypeVar("_F", bound=Hashable)


class Kind(NamedTuple):
    """Faces match when they share a group and their sides sum to zero."""

    group: int
    side: int
    """1 or -1; or 0 for a face that matches itself."""


def kinds_of(pairs: Sequence[Pair]) -> dict[Face, Kind]:
    """Each face's kind. Raises ValueError if some order of matches would strand the last cards."""
    if risky := _risky_pair(pairs):
        raise ValueError(
            f"These pairs cannot share a board: matching {spoken(risky[0])!r} with "
            f"{spoken(risky[1])!r} could leave cards that match nothing."
        )
    partners = partners_in(pairs)
    kinds: dict[Face, Kind] = {}
    for group, (front, back) in enumerate(pairs):
        if front not in kinds:
            side = 0 if front == back else 1
            kinds |= dict.fromkeys(partners[back], Kind(group, side))
            kinds |= dict.fromkeys(partners[front], Kind(group, -side))
    return kinds


def can_share_a_board(pairs: Sequence[tuple[_F, _F]]) -> bool:
    return _risky_pair(pairs) is None


def partners_in(pairs: Sequence[tuple[_F, _F]]) -> dict[_F, set[_F]]:
    partners: defaultdict[_F, set[_F]] = defaultdict(set)
    for front, back in pairs:
        partners[front].add(back)
        partners[back].add(front)
    return partners


def _risky_pair(pairs: Sequence[tuple[_F, _F]]) -> tuple[_F, _F] | None:
    """Any match is safe when every front of a group goes with every back."""
    partners = partners_in(pairs)
    for front, back in pairs:
        if any(partners[face] != partners[front] for face in partners[back]):
            return front, back
    return None
