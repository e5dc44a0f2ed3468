"""A start that is given, and not dealt: whether it fits its game, and its form in a saved game.

A file only names its classes. They are looked up among the states of the game itself, so nothing
is imported, and no other class can be built.
"""

import base64
import dataclasses
import enum
import math
from collections.abc import Iterable, Iterator
from typing import Any

from .game import Game, random_states
from .options import brief
from .state import State

_STATES_SEARCHED = 200


def checked_start(game: Game, state: object) -> State:
    """`state`, if the game can start from it. Otherwise raises TypeError or ValueError."""
    if not isinstance(state, State):
        raise TypeError(f"start must be a State, such as match.state, not {brief.repr(state)}.")
    # By name, as a notebook makes its classes anew each time that their cell is run.
    names = {_full_name(cls) for cls in type(state).__mro__}
    states = random_states(game, _STATES_SEARCHED)
    if not any(_full_name(type(own)) in names for own in states):
        own_class = type(next(random_states(game, 1)))
        raise TypeError(
            f"start must be a state of {game.title}, which is a {_full_name(own_class)}, "
            f"not a {_full_name(type(state))}."
        )
    if len(state.scores) != game.seats:
        raise ValueError(f"start has scores for {len(state.scores)} seats, not for {game.seats}.")
    game.check_start(state)
    return state


def _full_name(cls: type) -> str:
    return f"{cls.__module__}.{cls.__name__}"


def write_state(value: Any) -> Any:
    """A state, or a part of one, as JSON values. Raises TypeError for a part that is not plain."""
    kind = type(value)
    if kind is float and not math.isfinite(value):
        return {"float": str(value)}
    if value is None or kind in (bool, int, float, str):
        return value
    if kind is bytes:
        return {"bytes": base64.b64encode(value).decode()}
    if kind is tuple:
        return [write_state(item) for item in value]
    if kind is frozenset:
        return {"set": sorted(map(write_state, value), key=repr)}
    if isinstance(value, enum.Enum):
        return {"class": kind.__name__, "member": value.name}
    if _has_fields(kind):
        fields = {name: write_state(getattr(value, name)) for name in _field_names(kind)}
        return {"class": kind.__name__, "fields": fields}
    raise TypeError(
        f"its start holds a {kind.__name__}. A file keeps only numbers, text, bytes, tuples, "
        "frozensets, enums and dataclasses."
    )


def read_state(written: Any, game: Game) -> Any:
    """The state that `write_state` wrote. It is yet to be checked."""
    where = f"no state in the first {_STATES_SEARCHED} moves of a random game of {game.title}"
    return _Reader(random_states(game, _STATES_SEARCHED), where).read(written)


def read_like(written: Any, samples: Iterable[Any]) -> Any:
    """What `write_state` wrote, if it has only classes that some values have, or a ValueError."""
    return _Reader(samples, "no sample").read(written)


class _Reader:
    """Rebuilds values from the classes in some samples, which an error calls `none_of_them`."""

    def __init__(self, samples: Iterable[Any], none_of_them: str) -> None:
        self._none_of_them = none_of_them
        self._samples = iter(samples)
        self._classes: dict[str, Any] = {}
        self._parts_seen: dict[int, object] = {}  # by id, as states share most of their parts

    def read(self, written: Any) -> Any:
        match written:
            case list():
                return tuple(map(self.read, written))
            case {"set": list(items)}:
                return frozenset(map(self.read, items))
            case {"bytes": str(text)}:
                return base64.b64decode(text, validate=True)
            case {"float": str(text)}:
                return float(text)
            case {"class": str(name), "member": str(member)}:
                return self._class_named(name).__members__[member]
            case {"class": str(name), "fields": dict(fields)}:
                return self._build(self._class_named(name), fields)
            case dict():
                raise ValueError(f"its start holds {brief.repr(written)}, which is not a value.")
        return written

    def _build(self, cls: Any, fields: dict[str, Any]) -> Any:
        values = {name: self.read(fields[name]) for name in _field_names(cls)}
        if issubclass(cls, tuple):
            return cls(**values)
        value = object.__new__(cls)  # Its own __init__ may take other arguments.
        for name, part in values.items():
            object.__setattr__(value, name, part)
        if hasattr(value, "__post_init__"):
            value.__post_init__()
        return value

    def _class_named(self, name: str) -> Any:
        while name not in self._classes:
            try:
                sample = next(self._samples)
            except StopIteration:
                raise ValueError(
                    f"its start holds a {name}, and {self._none_of_them} does."
                ) from None
            for cls in self._classes_in(sample):
                self._classes.setdefault(cls.__name__, cls)
        return self._classes[name]

    def _classes_in(self, value: Any) -> Iterator[type]:
        if id(value) in self._parts_seen:
            return
        self._parts_seen[id(value)] = value
        kind = type(value)
        if isinstance(value, enum.Enum):
            yield kind
        elif _has_fields(kind):
            yield kind
            for name in _field_names(kind):
                yield from self._classes_in(getattr(value, name))
        elif kind in (tuple, frozenset):
            for item in value:
                yield from self._classes_in(item)


def _has_fields(cls: type) -> bool:
    """Whether a class is a dataclass or a named tuple."""
    return dataclasses.is_dataclass(cls) or (issubclass(cls, tuple) and hasattr(cls, "_fields"))


def _field_names(cls: Any) -> list[str]:
    if dataclasses.is_dataclass(cls):
        return [field.name for field in dataclasses.fields(cls)]
    return list(cls._fields)
