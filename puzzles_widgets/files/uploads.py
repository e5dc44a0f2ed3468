"""Files on their way from a page. On a server, all pages share the space that there is for them."""

import io
import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from weakref import WeakSet

from puzzles_widgets.language import gettext

MAX_UPLOAD_BYTES = 200_000_000
_BYTES_OF_A_FILE = 300  # in memory, beside its name and contents


def unlimited() -> float:
    return math.inf


_free_bytes: ContextVar[Callable[[], float]] = ContextVar("free_bytes", default=unlimited)


def _free_bytes_now() -> float:
    measure = _free_bytes.get()
    return measure()


@contextmanager
def limiting_uploads(free_bytes: Callable[[], float]) -> Iterator[None]:
    """Refuse an upload once all that are under way take more bytes than `free_bytes()`."""
    token = _free_bytes.set(free_bytes)
    try:
        yield
    finally:
        _free_bytes.reset(token)


class ServerFull(ValueError):
    """The error of a server that is too full to take a file."""

    def __str__(self) -> str:
        return gettext("The server has no room for more files or lists.")


_under_way: "WeakSet[Upload]" = WeakSet()


class Upload:
    """The files of one upload, which arrive in pieces."""

    def __init__(self) -> None:
        self._files: dict[str, io.BytesIO] = {}
        self._size = 0
        self._max_bytes_of_all = _free_bytes_now()
        self._refusal = ""
        _under_way.add(self)

    def add(self, name: str, piece: bytes) -> None:
        if self._refusal:
            return
        if name not in self._files:
            self._files[name] = io.BytesIO()
            self._size += len(name) + _BYTES_OF_A_FILE
        self._size += self._files[name].write(piece)
        self._check()

    def files(self) -> dict[str, bytes]:
        """The files by name. Raises ValueError, worded for the player, if they were refused."""
        self._max_bytes_of_all = _free_bytes_now()
        self._check()
        if self._refusal:
            raise ValueError(self._refusal)
        return {name: file.getvalue() for name, file in self._files.items()}  # with no copy

    def _check(self) -> None:
        if self._size > MAX_UPLOAD_BYTES:
            refusal = gettext("An upload may take at most {size} MB in all.")
            self._refusal = refusal.format(size=MAX_UPLOAD_BYTES // 10**6)
        elif self._files and sum(upload._size for upload in _under_way) > self._max_bytes_of_all:
            self._refusal = str(ServerFull())
        if self._refusal:
            self._files = {}
            self._size = 0
