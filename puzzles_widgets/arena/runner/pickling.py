"""Pickles of bots, games and views, for a process that never ran the notebook that defines them.

They go only from the referee to a bot. Nothing that a bot sends is ever unpickled.
"""

import functools
import io
import linecache
import marshal
import os
import pickle
import sys
from collections.abc import Callable, Sequence
from types import CodeType, FunctionType
from typing import Any

import cloudpickle

from .installation import is_installed

_CACHED_FUNCTION = type(functools.cache(len))
_CODE = (CodeType, type, FunctionType, _CACHED_FUNCTION)
_classes_received: list[type] = []


def pack(value: object, sent: Sequence[type] = ()) -> bytes:
    """A pickle in which classes already `sent` go by number, saving a millisecond each."""
    return Pickler(value, sent).data


def pack_with_sources(value: object, sent: Sequence[type] = ()) -> tuple[bytes, dict[str, str]]:
    """A pickle, and for tracebacks the text of the cells that its functions come from."""
    pickler = Pickler(value, sent)
    cells = [name for name in pickler.filenames if not os.path.exists(name)]
    return pickler.data, {name: "".join(linecache.getlines(name)) for name in cells}


def unpack(data: bytes, sent: Sequence[type]) -> Any:
    """Read a pickle in the process that made it, which still has the classes."""
    use_classes(sent)
    return pickle.loads(data)


def use_classes(classes: Sequence[type]) -> None:
    """Take these for the classes that the next pickles refer to by number."""
    _classes_received[:] = classes


def classes_in(value: object) -> list[type]:
    """The classes that a pickle of `value` needs. They are sent once, to `receive_classes`."""
    return Pickler(value).classes


def receive_classes(data: bytes) -> None:
    """Unpickle the classes that later pickles will refer to by number."""
    use_classes(pickle.loads(data))


def _received_class(number: int) -> type:
    return _classes_received[number]


class Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    """A pickler of one value. The pickle is `data`, and it notes the classes and files it meets."""

    def __init__(self, value: object, sent: Sequence[type] = ()) -> None:
        self._sent = sent
        self.classes: list[type] = []
        self.filenames: set[str] = set()
        buffer = io.BytesIO()
        super().__init__(buffer)
        self.dump(value)
        self.data = buffer.getvalue()

    def reducer_override(self, value: Any) -> Any:
        if value is _received_class or not isinstance(value, _CODE):
            return NotImplemented  # as cloudpickle would say, but slowly
        if isinstance(value, CodeType):  # cloudpickle would drop the name that tracebacks need
            self.filenames.add(value.co_filename)
            return marshal.loads, (marshal.dumps(value),)
        if isinstance(value, type):
            if value in self._sent:
                return _received_class, (self._sent.index(value),)
            self.classes.append(value)
        if isinstance(value, FunctionType | type | _CACHED_FUNCTION):
            by_value = _travels_by_value(value.__module__) or "<locals>" in value.__qualname__
            # Left alone, a function under @cache is pickled as a name that nobody can look up.
            if by_value and isinstance(value, _CACHED_FUNCTION):
                return _cached, (value.__wrapped__, value.cache_parameters())
        return super().reducer_override(value)


def _cached(function: Callable[..., Any], parameters: dict[str, Any]) -> Any:
    return functools.lru_cache(**parameters)(function)


def _travels_by_value(name: str) -> bool:
    """Whether a module is out of `import`'s reach, as one that an autograder loads by path is.

    If so, cloudpickle is told to copy its code.
    """
    module = sys.modules.get(name)
    if module is None or name == "__main__":
        return True
    filename = getattr(module, "__file__", None)
    if filename is None or is_installed(filename):
        return False
    stem = os.path.splitext(os.path.abspath(filename))[0].removesuffix(os.sep + "__init__")
    if any(stem == os.path.abspath(os.path.join(top, *name.split("."))) for top in sys.path):
        return False
    cloudpickle.register_pickle_by_value(module)
    return True
