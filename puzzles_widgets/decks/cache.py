"""A cache that is bounded by the size of what it holds, as one entry may dwarf another."""

import threading
from collections import OrderedDict
from collections.abc import Hashable
from typing import Generic, TypeVar

_Value = TypeVar("_Value")


class LruCache(Generic[_Value]):
    """A cache of the values that were used last, up to `most_bytes` in all.

    >>> recent = LruCache(10)
    >>> for word in ("one", "three", "seven"):
    ...     recent.put(word, word.upper(), len(word))
    >>> recent.get("one"), recent.get("three")
    (None, 'THREE')
    """

    def __init__(self, most_bytes: int) -> None:
        self._free_bytes = most_bytes
        self._entries: OrderedDict[Hashable, tuple[_Value, int]] = OrderedDict()
        self._lock = threading.Lock()

    def get(self, key: Hashable) -> _Value | None:
        with self._lock:
            if key not in self._entries:
                return None
            self._entries.move_to_end(key)
            value, _ = self._entries[key]
            return value

    def put(self, key: Hashable, value: _Value, size: int) -> None:
        with self._lock:
            if key in self._entries:
                _, freed = self._entries.pop(key)
                self._free_bytes += freed
            self._entries[key] = (value, size)
            self._free_bytes -= size
            while self._free_bytes < 0:
                _, (_, freed) = self._entries.popitem(last=False)
                self._free_bytes += freed
