"""A cache that is bounded by the size of what it holds, as one entry may dwarf another."""

import threading
from collections import OrderedDict
from collections.abc import Hashable
from typing import Generic, TypeVar

_Value = TypeVar("_Value")


class Recent(Generic[_Value]):
    """The values that were used last, up to `most_bytes` in all.

    >>> recent = Recent(10)
    >>> for word in ("one", "three", "seven"):
    ...     recent.put(word, word.upper(), len(word))
    >>> recent.get("one"), recent.get("three")
    (None, 'THREE')
    """

    def __init__(self, most_bytes: int) -> None:
        self._room = most_bytes
        self._entries: OrderedDict[Hashable, tuple[_Value, int]] = OrderedDict()
        self._lock = threading.Lock()

    def get(self, key: Hashable) -> _Value | None:
        with self._lock:
            if key not in self._entries:
                return None
            self._entries.move_to_end(key)
            return self._entries[key][0]

    def put(self, key: Hashable, value: _Value, size: int) -> None:
        with self._lock:
            if key in self._entries:
                self._room += self._entries.pop(key)[1]
            self._entries[key] = (value, size)
            self._room -= size
            while self._room < 0:
                _, (_, freed) = self._entries.popitem(last=False)
                self._room += freed
