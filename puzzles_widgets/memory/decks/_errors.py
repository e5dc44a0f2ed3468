"""What a deck may not be, and how to say so."""

import importlib
from collections.abc import Sequence
from typing import Any

MOST_PAIRS = 10_000
MOST_FILE_BYTES = 20_000_000
MOST_UNPACKED_BYTES = 100_000_000
MOST_PIXELS = 100_000_000

_MOST_LISTED = 5


class DeckError(ValueError):
    """A deck cannot be read or dealt. The message names the cause, the place and the fix."""


def check_count(pairs: int) -> None:
    if pairs > MOST_PAIRS:
        raise DeckError(f"A deck may hold at most {MOST_PAIRS:,} pairs. Split this one up.")


def check_size(size: int, what: str) -> None:
    if size > MOST_FILE_BYTES:
        raise DeckError(
            f"{what} is over the limit of {MOST_FILE_BYTES // 10**6} MB. Use a smaller one."
        )


def extra(module: str, purpose: str) -> Any:
    """A module of the `decks` extra."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise DeckError(
            f"{purpose} needs the decks extra. In the puzzles_widgets checkout, run: "
            'pip install ".[decks]"'
        ) from error


def listed(items: Sequence[object], noun: str = "") -> str:
    """Such as "lines 2, 3 and 5", cut short if there are many."""
    words = [str(item) for item in items[:_MOST_LISTED]]
    if len(items) > _MOST_LISTED:
        words.append(f"{len(items) - _MOST_LISTED:,} more")
    joined = " and ".join(filter(None, [", ".join(words[:-1]), words[-1]]))
    return f"{noun}{'s' * (len(items) > 1)} {joined}" if noun else joined


def quoted(text: str) -> str:
    return repr(text if len(text) <= 40 else text[:39] + "…")
