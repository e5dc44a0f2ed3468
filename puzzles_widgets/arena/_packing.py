"""Pickling what a notebook defines, for a process that never ran the notebook."""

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

STANDARD_LIBRARY = os.path.dirname(os.__file__)
_OURS = os.path.dirname(os.path.dirname(__file__))
_CACHED_FUNCTION = type(functools.cache(len))

_classes_received: list[type] = []


def pack(value: object, sent: Sequence[type] = ()) -> bytes:
    """Classes that were `sent` before go by number. Whole, each would cost a millisecond a move."""
    return _Pickler(sent).pack(value)


def pack_with_classes(value: object) -> tuple[bytes, list[type]]:
    """For `receive_classes`. Also returns the classes that need not be sent again."""
    scout = _Pickler()
    scout.pack(value)
    return pack(scout.classes), scout.classes


def receive_classes(data: bytes) -> None:
    _classes_received[:] = pickle.loads(data)


def _received_class(number: int) -> type:
    return _classes_received[number]


def pack_with_sources(value: object) -> tuple[bytes, dict[str, str]]:
    """Also the text of the cells that its functions come from, for tracebacks."""
    pickler = _Pickler()
    data = pickler.pack(value)
    cells = [name for name in pickler.filenames if not os.path.exists(name)]
    return data, {name: "".join(linecache.getlines(name)) for name in cells}


def is_installed(filename: str) -> bool:
    """Whether a file belongs to Python or a library, and not to the user."""
    return filename.startswith((STANDARD_LIBRARY + os.sep, _OURS + os.sep)) or any(
        folder in filename for folder in ("site-packages", "dist-packages")
    )


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    def __init__(self, sent: Sequence[type] = ()) -> None:
        self._sent = sent
        self.classes: list[type] = []
        self._buffer = io.BytesIO()
        self.filenames: set[str] = set()
        super().__init__(self._buffer)

    def pack(self, value: object) -> bytes:
        self.dump(value)
        return self._buffer.getvalue()

    def reducer_override(self, value: Any) -> Any:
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
    """Whether a module is out of `import`'s reach, as one that an autograder loads by path is."""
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
