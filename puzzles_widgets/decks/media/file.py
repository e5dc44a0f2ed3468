"""A file of a deck, whether it is on the disk, in an archive or in an upload."""

import io
import os
import posixpath
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import IO, Protocol

from puzzles_widgets.decks.problems import DeckError
from puzzles_widgets.decks.reading import MOST_FILE_BYTES


class Packed(Protocol):
    """The contents of a file in an archive."""

    @property
    def size(self) -> int: ...

    def open(self) -> IO[bytes]: ...


@dataclass(frozen=True)
class File:
    """A file that is read only when it is needed."""

    name: str
    source: Path | bytes | Packed = field(repr=False)
    other_names: tuple[str, ...] = field(default=(), repr=False)
    """What its path may be instead, where an archive leaves the encoding open."""

    def __post_init__(self) -> None:
        name = self.name.encode(errors="replace").decode()  # a file's name may be any bytes
        object.__setattr__(self, "name", name)

    @property
    def suffix(self) -> str:
        return posixpath.splitext(self.name)[1].lower()

    @property
    def stem(self) -> str:
        return PurePosixPath(self.name).stem

    @property
    def size(self) -> int:
        if isinstance(self.source, Path):
            with self.opened() as stream:
                return stream.seek(0, os.SEEK_END)
        return len(self.source) if isinstance(self.source, bytes) else self.source.size

    def check_size(self, most: int = MOST_FILE_BYTES) -> None:
        if self.size > most:
            cause = f"{self.name} is over the limit of {most // 10**6:,} MB."
            raise DeckError(cause, "Use a smaller one.")

    def head(self, count: int) -> bytes:
        """The first bytes."""
        with self.opened() as stream:
            return stream.read(count)

    def read(self, most: int = MOST_FILE_BYTES) -> bytes:
        self.check_size(most)
        return self.head(self.size)

    @contextmanager
    def opened(self) -> Iterator[IO[bytes]]:
        """The open file. Any error in opening or reading it becomes a DeckError."""
        try:
            with self.open() as stream:
                yield stream
        except DeckError:
            raise
        except Exception as error:  # a damaged archive can fail in any layer
            reason = getattr(error, "strerror", None) or "it is damaged"
            raise DeckError(f"{self.name} cannot be opened: {reason}.") from error

    def open(self) -> IO[bytes]:
        if isinstance(self.source, Path):
            return self.source.open("rb")
        return io.BytesIO(self.source) if isinstance(self.source, bytes) else self.source.open()
