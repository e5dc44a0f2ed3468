"""Checked numbers: a game's options, times and seeds.

One declaration of an option drives its spinner, its validation and its saved record.
"""

import dataclasses
import math
import numbers
import reprlib
import secrets
from typing import Any

_KEY = "puzzles_widgets.option"

brief = reprlib.Repr()
"""For a refused value in a message. One that came from a file may be of any size."""
brief.maxother = brief.maxstring = 80


@dataclasses.dataclass(frozen=True)
class Option:
    """A whole number between `low` and `high`, both included."""

    name: str
    label: str
    low: int
    high: int

    def check(self, value: object) -> int:
        is_whole = isinstance(value, numbers.Integral) and not isinstance(value, bool)
        if is_whole and self.low <= (number := int(value)) <= self.high:  # type: ignore[call-overload]
            return int(number)
        given = brief.repr(value)
        raise (ValueError if is_whole else TypeError)(
            f"{self.name} must be a whole number from {self.low} to {self.high}, not {given}."
        )


def option(default: int, low: int, high: int, *, label: str | None = None) -> int:
    """Declare a field of a game as a number that the New Game dialog offers."""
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
    """`value` as a positive, finite time."""
    is_number = isinstance(value, numbers.Real) and not isinstance(value, bool)
    seconds = float(value) if is_number else math.nan  # type: ignore[arg-type]
    if 0 < seconds <= most and math.isfinite(seconds):
        return seconds
    limit = f" and at most {most:g}" if math.isfinite(most) else ""
    raise (ValueError if is_number else TypeError)(
        f"{name} must be a number of seconds above 0{limit}, not {value!r}."
    )


def check_seed(seed: object) -> int:
    """`seed` as an int, or a fresh one for None."""
    if seed is None:
        return secrets.randbits(48)  # small enough for any JSON reader
    if isinstance(seed, numbers.Integral) and not isinstance(seed, bool):
        return int(seed)
    raise TypeError(f"seed must be a whole number or None, not {seed!r}.")
