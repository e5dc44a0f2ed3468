"""What differs between two long sequences that share most of their objects."""

from collections.abc import Hashable, Sequence
from typing import Generic, TypeVar

from puzzles_widgets.engine import giving_way

T = TypeVar("T", bound=Hashable)

_STRIDES = (512, 32, 1)


class Changes(Generic[T]):
    """The difference between two sequences: the items `removed` and `added`.

    What is in neither list kept its order.
    """

    def __init__(self, old: Sequence[T], new: Sequence[T]) -> None:
        self.removed: list[T] = []
        self.added: list[T] = []
        self.splices: list[tuple[slice, Sequence[T]]] = []
        """Assigned in turn, they make the old sequence into the new."""
        i = 0  # how far `old` has been read
        j = 0  # and how far `new`
        while True:
            # Slices of identical objects compare at the speed of C.
            for stride in _STRIDES:
                while i < len(old) and old[i : i + stride] == new[j : j + stride]:
                    i = min(i + stride, len(old))
                    j = min(j + stride, len(new))
            if i == len(old) and j == len(new):
                return
            gone, come = _next_agreement(old, new, i, j)
            self.removed += old[i : i + gone]
            self.added += new[j : j + come]
            self.splices.append((slice(j, j + gone), new[j : j + come]))
            i += gone
            j += come


def _next_agreement(old: Sequence[T], new: Sequence[T], i: int, j: int) -> tuple[int, int]:
    """How many items to skip in each to reach the nearest one that both have."""
    seen_old: dict[T, int] = {}
    seen_new: dict[T, int] = {}
    for skip in giving_way(range(max(len(old) - i, len(new) - j))):
        if i + skip < len(old):
            if old[i + skip] in seen_new:
                return skip, seen_new[old[i + skip]]
            seen_old.setdefault(old[i + skip], skip)
        if j + skip < len(new):
            if new[j + skip] in seen_old:
                return seen_old[new[j + skip]], skip
            seen_new.setdefault(new[j + skip], skip)
    return len(old) - i, len(new) - j
