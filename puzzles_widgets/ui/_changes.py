"""What differs between two long sequences that share most of their objects."""

from collections.abc import Hashable, Sequence
from typing import TypeVar

T = TypeVar("T", bound=Hashable)

_STRIDES = (512, 32, 1)


def changes(old: Sequence[T], new: Sequence[T]) -> tuple[list[T], list[T]]:
    """The items removed and added. What is in neither list kept its order."""
    removed: list[T] = []
    added: list[T] = []
    i = j = 0
    while True:
        # Slices of identical objects compare at the speed of C.
        for stride in _STRIDES:
            while i < len(old) and old[i : i + stride] == new[j : j + stride]:
                i, j = i + stride, j + stride
        if i >= len(old) or j >= len(new):
            return [*removed, *old[i:]], [*added, *new[j:]]
        old_skip, new_skip = _next_agreement(old, new, i, j)
        removed += old[i : i + old_skip]
        added += new[j : j + new_skip]
        i, j = i + old_skip, j + new_skip


def _next_agreement(old: Sequence[T], new: Sequence[T], i: int, j: int) -> tuple[int, int]:
    """How many items to skip in each to reach the nearest one that both have."""
    seen_old: dict[T, int] = {}
    seen_new: dict[T, int] = {}
    for skip in range(max(len(old) - i, len(new) - j)):
        if i + skip < len(old):
            if old[i + skip] in seen_new:
                return skip, seen_new[old[i + skip]]
            seen_old.setdefault(old[i + skip], skip)
        if j + skip < len(new):
            if new[j + skip] in seen_old:
                return seen_old[new[j + skip]], skip
            seen_new.setdefault(new[j + skip], skip)
    return len(old) - i, len(new) - j
