"""What a student's function returned or raised, as JSON. Reading that runs none of their code."""

import builtins
import re
import reprlib
from collections import deque
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from puzzles_widgets.engine.bots.errors import describe_error
from puzzles_widgets.engine.starts import read_like, write_state

_CONTAINERS: dict[str, Any] = {each.__name__: each for each in (list, tuple, set, frozenset, deque)}
_TAKES_MORE_THAN_A_MESSAGE = re.compile("Syntax|Indentation|Tab|Unicode|Group")
_LONGEST_MESSAGE = 1_000
_LONGEST_TRACEBACK = 4_000


@dataclass(frozen=True, eq=False, repr=False)
class StudentsObject:
    """What stands for a value that is not plain data. It equals nothing, and prints as that did."""

    text: str

    def __repr__(self) -> str:
        return self.text


def write_value(value: Any) -> Any:
    if value is None or type(value) in (bool, int, float, str):
        return value
    if hasattr(value, "tolist"):  # NumPy's numbers and arrays
        return write_value(value.tolist())
    if isinstance(value, Fraction):
        return {"fraction": [value.numerator, value.denominator]}
    if isinstance(value, dict):
        return {"dict": [[write_value(key), write_value(item)] for key, item in value.items()]}
    # The reader takes the first of these forms that it can.
    written: dict[str, Any] = {}
    if type(value) not in _CONTAINERS.values():
        with suppress(TypeError):
            written["state"] = write_state(value)
    for name, kind in _CONTAINERS.items():
        if isinstance(value, kind):
            written["kind"] = name
            written["items"] = list(map(write_value, value))
    written["text"] = reprlib.repr(value)
    return written


def read_value(written: Any, samples: Iterable[Any]) -> Any:
    """A value again. A state or a move is rebuilt only if one of `samples` has its class."""

    def each(items: list[Any]) -> list[Any]:
        return [read_value(item, samples) for item in items]

    match written:
        case None | bool() | int() | float() | str():
            return written
        case {"fraction": [int(numerator), int(denominator)]}:
            return Fraction(numerator, denominator)
        case {"dict": list(pairs)}:
            return dict(map(each, pairs))
    if "state" in written:
        with suppress(ValueError):  # It may be of a class of the student's own.
            return read_like(written["state"], samples)
    if "kind" in written:
        return _CONTAINERS[written["kind"]](each(written["items"]))
    return StudentsObject(str(written["text"]))


def write_error(error: Exception) -> dict[str, Any]:
    built_in = next(kind for kind in type(error).__mro__ if kind.__module__ == "builtins")
    return {
        "name": type(error).__name__,
        "base": built_in.__name__,
        "message": str(error)[:_LONGEST_MESSAGE],
        "traceback": describe_error(error)[-_LONGEST_TRACEBACK:],
    }


def read_error(written: Any) -> Exception:
    """An error of that name, which a check can catch by its built-in class.

    Its `students_traceback` is the text of the one that it had in the student's process.
    """
    base = getattr(builtins, written["base"])
    if not issubclass(base, Exception) or _TAKES_MORE_THAN_A_MESSAGE.search(base.__name__):
        base = Exception
    members = {
        "__module__": "builtins",
        "__str__": Exception.__str__,
        "students_traceback": str(written["traceback"])[-_LONGEST_TRACEBACK:],
    }
    error: Exception = type(written["name"], (base,), members)(
        str(written["message"])[:_LONGEST_MESSAGE]
    )
    return error
