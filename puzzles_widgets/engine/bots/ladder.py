"""The names of a ladder of levels. One with no name of its own is called by its place: level-5."""

import re
from collections.abc import Iterable
from itertools import groupby

_NUMBERED = re.compile(r"level-([0-9]{1,3})")


def number_in(name: str) -> int | None:
    """The number in a name such as "level-5", or None for any other."""
    numbered = _NUMBERED.fullmatch(name)
    return int(numbered[1]) if numbered else None


def abridged(names: Iterable[str], quote: str = "") -> str:
    """A list of names for a message, with each long run of numbered levels as a range.

    >>> abridged(["easy", "level-2", "hard", "level-4", "level-5", "level-6"])
    'easy, level-2, hard, level-4 to level-6'
    """
    parts = []
    for is_numbered, run in groupby(names, key=lambda name: number_in(name) is not None):
        quoted = [f"{quote}{name}{quote}" for name in run]
        if is_numbered and len(quoted) > 2:
            parts.append(f"{quoted[0]} to {quoted[-1]}")
        else:
            parts += quoted
    return ", ".join(parts)
