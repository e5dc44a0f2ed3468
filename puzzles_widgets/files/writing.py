"""Writing a file for the user: whole or not at all, and never over a file that is not ours."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

_OPENING_BYTES = 200_000


@dataclass(frozen=True)
class OutputKind:
    """A kind of file that this package writes, and so may replace."""

    name: str
    """Such as "an exported page"."""
    is_one: Callable[[Path], bool]
    """Whether the file at a path is of this kind."""

    def check(self, path: str | os.PathLike[str], *, force: bool = False) -> Path:
        """The path, if such a file may go there. `force` lets it replace any other."""
        target = _place_for_a_file(path)
        holds_something = target.exists() and target.stat().st_size > 0
        if holds_something and not force and not self.is_one(target):
            raise FileExistsError(
                f"{target} was left alone, as it is not {self.name}. "
                "Choose another name, or replace it with --force (in Python, force=True)."
            )
        return target

    def write(self, path: str | os.PathLike[str], data: bytes, *, force: bool = False) -> None:
        write_whole(self.check(path, force=force), data)


def opening_of(path: Path) -> bytes:
    """Enough of a file to tell its kind."""
    with path.open("rb") as file:
        return file.read(_OPENING_BYTES)


def write_whole(path: str | os.PathLike[str], data: bytes) -> None:
    """Write or replace a file whole, or not at all."""
    target = _place_for_a_file(path).resolve()
    draft = target.with_name(f".{os.urandom(8).hex()}.part")
    try:
        with draft.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if target.is_file():
            draft.chmod(target.stat().st_mode)
        draft.replace(target)
    except OSError as error:  # which would name the draft
        raise type(error)(f"Cannot write {path}: {error.strerror or error}.") from error
    finally:
        draft.unlink(missing_ok=True)


def _place_for_a_file(path: str | os.PathLike[str]) -> Path:
    target = Path(path).expanduser()
    if not target.parent.is_dir():
        raise FileNotFoundError(f"Cannot write {path}: its folder does not exist.")
    if target.is_dir():
        raise IsADirectoryError(f"Cannot write {path}: it is a folder. Add a file name.")
    if target.exists() and not target.is_file():
        raise FileExistsError(f"Cannot write {path}: it is a device or a pipe, and not a file.")
    return target
