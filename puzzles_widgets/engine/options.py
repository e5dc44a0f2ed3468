"""Checked numbers: a game's options, times and seeds.

One declaration of an option drives its spinner, its validation and its saved record.
"""

import dataclasses
import math
import numbers
import reprlib
import secrets
from typing import Any, TypeGuard

SEED_BITS = 48
"""The size of a random seed. It is small enough for any JSON reader."""

_KEY = "puzzles_widgets.option"

brief = reprlib.Repr()
"""Shortens a refused value for a message. One that came from a file may be of any size."""
brief.maxother = 80
brief.maxstring = 80


@dataclasses.dataclass(frozen=True)
class Option:
    """A setting that is a whole number from `low` to `high`, both included.

    `name` is for error messages, and `label` for the New Game dialog.
    """

    name: str
    label: str
    low: int
    high: int

    def check(self, value: object) -> int:
        """`value` as an int. Raises `TypeError` or `ValueError`, with the name and the range."""
        if _is_whole(value) and self.low <= int(value) <= self.high:
            return int(value)
        error = ValueError if _is_whole(value) else TypeError
        given = brief.repr(value)
        raise error(
            f"{self.name} must be a whole number from {self.low} to {self.high}, not {given}."
        )


def option(default: int, low: int, high: int, *, label: str | None = None) -> int:
    """Declare a field of a `Game` as a whole number from `low` to `high`, both included.

    Write it as the field's default: `stones: int = option(10, 4, 15)`. The value is checked when
    the game is made, and the New Game dialog gets a number box for it. Its `label` is by default
    made from the field's name.

    An option called `seats` is the number of players. In a widget, none may be called `players`,
    `opponent`, `opponent_starts` or `names`.
    """
    return dataclasses.field(default=default, metadata={_KEY: (label, low, high)})


def options_of(game: Any) -> tuple[Option, ...]:
    """The options that a game, or its class, declares."""
    options = []
    for field in dataclasses.fields(game):
        if _KEY in field.metadata:
            label, low, high = field.metadata[_KEY]
            label = label or field.name.replace("_", " ").capitalize()
            options.append(Option(field.name, label, low, high))
    return tuple(options)


def check_seconds(name: str, value: object, *, most: float = math.inf) -> float:
    """`value` as a finite time above 0 and no more than `most`.

    Anything else raises `TypeError` or `ValueError`, whose message calls the value `name`.
    """
    is_number = isinstance(value, numbers.Real) and not isinstance(value, bool)
    seconds = float(value) if is_number else math.nan  # type: ignore[arg-type]
    if 0 < seconds <= most and math.isfinite(seconds):
        return seconds
    limit = f" and at most {most:g}" if math.isfinite(most) else ""
    error = ValueError if is_number else TypeError
    raise error(f"{name} must be a number of seconds above 0{limit}, not {value!r}.")


def check_seed(seed: object) -> int:
    """`seed` as an int, or a fresh one for None."""
    if seed is None:
        return secrets.randbits(SEED_BITS)
    if _is_whole(seed):
        return int(seed)
    raise TypeError(f"seed must be a whole number or None, not {seed!r}.")


def _is_whole(value: object) -> TypeGuard[numbers.Integral]:
    """Whether a value is an integer. NumPy's count, and True and False do not."""
    return isinstance(value, numbers.Integral) and not isinstance(value, bool)
