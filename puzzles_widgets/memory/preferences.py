"""Which of Memory's settings a player may change in a game that counts."""

import math
from typing import Any

from .game import MISS_SECONDS


def is_preference(name: str, chosen: Any, as_set: Any) -> bool:
    """Whether a marked game still counts with a setting changed from `as_set` to `chosen`.

    A side to listen to, or the time for which a miss shows, is part of the task once it is set.
    """
    if name == "flip_back":
        return _seconds_of(as_set) == MISS_SECONDS or _seconds_of(chosen) <= _seconds_of(as_set)
    if name == "spoken_only":
        return as_set is None
    return name in ("read_aloud", "numbers")


def _seconds_of(flip_back: Any) -> float:
    return math.inf if flip_back == "click" else float(flip_back)
