"""Folders of files, alike whether they are on the disk, in a zip or in an upload.

A list finds its pictures and sounds by looking among a folder's entries. No name in a list or an
archive is ever handed to the operating system, so none can lead outside.
"""

import io
import os
import zipfile
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import IO, Any
from urllib.parse import unquote

from puzzles_widgets.decks.problems import DeckError
from puzzles_widgets.decks.reading import name_key
from puzzles_widgets.files import zips
from puzzles_widgets.files.zip_names import spellings

from .file import File

MOST_ARCHIVE_BYTES = 1_000_000_000
"""Packed or unpacked. Only the files that are dealt are ever held in memory."""

_MOST_INDEX_BYTES = 8_000_000  # of an archive's list of its files: about 100,000 of them
_MOST_DEPTH = 8
_MOST_SUBFOLDERS = 100


class Folder:
    """Files and further folders, which are listed when they are first needed."""

    def __init__(self, entries: Callable[[], Iterable[tuple[str, "File | Folder"]]]) -> None:
        self._list = entries

    @classmethod
    def on_disk(cls, path: Path) -> "Folder":
        """A folder without the links that lead out of it."""
        root = path.resolve()
        return cls(partial(_entries_on_disk, root, root))

    @classmethod
    def of(cls, files: Mapping[str, File]) -> "Folder":
        """The folder that holds some files, given by their paths."""
        paths = list(files.items())
        paths += [(path, file) for file in files.values() for path in file.other_names]
        split_paths = [(parse_query(path), file) for path, file in paths]
        return _tree([(parts, file) for parts, file in split_paths if parts])

    def find(self, names: Iterable[str], beside: str = "") -> dict[str, File]:
        """The files that a list names, as people write them. `beside` is the list's own path.

        A file is sought at its path, and then with less and less of it, since an upload loses its
        folders and a list may have been written on another machine.
        """
        lists_folder = self._at(parse_query(beside)[:-1])
        places = [self]
        if isinstance(lists_folder, Folder) and lists_folder is not self:
            places.insert(0, lists_folder)
        found = {}
        guessed = {}
        for name in dict.fromkeys(names):
            paths = [parse_query(spelling) for spelling in dict.fromkeys([name, unquote(name)])]
            if file := _first_file(place._at(path) for place in places for path in paths):
                found[name] = file
                continue
            ends = [path[start:] for path in paths for start in range(len(path))]
            if file := _first_file(place._near(end) for end in ends for place in places):
                guessed[name] = file
        # A lone 1.jpg cannot stand for both cats/1.jpg and dogs/1.jpg.
        claims = {
            name_key(name): file for name, file in guessed.items() if len(parse_query(name)) > 1
        }
        claimed = Counter(claims.values())
        return found | {name: file for name, file in guessed.items() if claimed[file] < 2}

    @cached_property
    def entries(self) -> dict[str, "File | Folder"]:
        return {name: entry for name, entry in self._list() if not is_clutter(name)}

    @cached_property
    def _by_key(self) -> dict[str, "File | Folder"]:
        return {name_key(name): entry for name, entry in self.entries.items()}

    @cached_property
    def _subfolders(self) -> list["Folder"]:
        folders = [entry for entry in self.entries.values() if isinstance(entry, Folder)]
        return folders[:_MOST_SUBFOLDERS]

    def _at(self, parts: list[str]) -> "File | Folder | None":
        """What is at a path from here, however its names are spelt."""
        if not parts:
            return self
        entry = self.entries.get(parts[0]) or self._by_key.get(name_key(parts[0]))
        if isinstance(entry, Folder):
            return entry._at(parts[1:])
        return None if parts[1:] else entry

    def _near(self, parts: list[str]) -> "File | Folder | None":
        """What is at a path from here, or from just one of the folders here, such as "media"."""
        if entry := self._at(parts):
            return entry
        below = {folder._at(parts) for folder in self._subfolders} - {None}
        return below.pop() if len(below) == 1 else None


def parse_query(path: str) -> list[str]:
    """The last few names in a path from any system, without the likes of ".."."""
    return zips.path_parts(path)[-_MOST_DEPTH:]


def is_clutter(name: str) -> bool:
    """Whether a file or a folder is one that operating systems and Office leave about."""
    return name.startswith(".") or zips.is_junk(name)


def _first_file(entries: Iterable[File | Folder | None]) -> File | None:
    return next((entry for entry in entries if isinstance(entry, File)), None)


def _entries_on_disk(path: Path, root: Path) -> Iterator[tuple[str, File | Folder]]:
    with suppress(OSError), os.scandir(path) as entries:
        for entry in sorted(entries, key=lambda entry: entry.name):
            with suppress(OSError):
                # Resolving a folder also sees through the junctions of Windows.
                is_plain = entry.is_file(follow_symlinks=False)
                target = Path(entry.path if is_plain else os.path.realpath(entry.path))
                if not is_plain and not target.is_relative_to(root):
                    continue
                if entry.is_dir():
                    yield entry.name, Folder(partial(_entries_on_disk, target, root))
                elif entry.is_file():  # not a pipe or a device, which could be read for ever
                    yield entry.name, File(entry.name, target)


def _tree(files: list[tuple[list[str], File]]) -> Folder:
    """The folder that holds some files, each given after the parts of its path."""

    def entries() -> Iterator[tuple[str, File | Folder]]:
        below = defaultdict(list)
        for (first, *rest), file in reversed(files):  # so that the first of a name stays
            if rest:
                below[first].append((rest, file))
            else:
                yield first, file
        yield from ((name, _tree(inside[::-1])) for name, inside in below.items())

    return Folder(entries)


# Zip archives


@dataclass(frozen=True)
class Archive:
    """A zip file, whose index is read once."""

    file: File

    def files(self) -> dict[str, File]:
        """The files by their paths, once the archive is known to be within the limits."""
        entries = [entry for entry in self.zip.infolist() if entry.filename[-1:] not in "/\\"]
        check_unpacked(sum(entry.file_size for entry in entries))
        if any(map(zips.is_encrypted, entries)):
            raise DeckError("The archive has a password.", "Unpack it, and use what is inside.")
        if any(map(zips.has_unusual_method, entries)):
            cause = "The archive is packed by an unusual method."
            raise DeckError(cause, "Unpack it, and use what is inside.")
        files = {}
        for entry in entries:
            path, *others = spellings(entry)
            if parts := parse_query(path):
                files[path] = File(parts[-1], _Member(self, entry.filename), tuple(others))
        return files

    @cached_property
    def zip(self) -> zipfile.ZipFile:
        self.file.check_size(MOST_ARCHIVE_BYTES)
        try:
            return zips.open_zip(self._stream(), max_index_bytes=_MOST_INDEX_BYTES)
        except zips.TooManyMembers:
            raise DeckError("The archive holds too many files.", "Use a smaller one.") from None
        except zips.DamagedZip as error:
            cause = "The archive is damaged, or was cut short."
            raise DeckError(cause, "Download or export it again.") from error

    def _stream(self) -> IO[bytes]:
        source = self.file.source
        if isinstance(source, Path):
            return io.BufferedReader(_Reopened(source))
        return io.BytesIO(source if isinstance(source, bytes) else self.file.read())

    def __reduce__(self) -> tuple[object, ...]:
        return Archive, (self.file,)  # without the index


class _Reopened(io.RawIOBase):
    """A file that is opened for each read, as a deck lives on and nothing would close it."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._at = 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        if whence == os.SEEK_CUR:
            offset += self._at
        elif whence == os.SEEK_END:
            offset += self._path.stat().st_size
        self._at = offset
        return self._at

    def readinto(self, buffer: Any) -> int:
        with self._path.open("rb") as file:
            file.seek(self._at)
            count = file.readinto(buffer)
        self._at += count
        return count


@dataclass(frozen=True)
class _Member:
    archive: Archive
    path: str

    @property
    def size(self) -> int:
        return self.archive.zip.getinfo(self.path).file_size

    def open(self) -> IO[bytes]:
        return self.archive.zip.open(self.path)


def check_unpacked(size: int) -> None:
    if size > MOST_ARCHIVE_BYTES:
        raise DeckError(
            f"The archive unpacks to over the limit of {MOST_ARCHIVE_BYTES // 10**6:,} MB.",
            "Use a smaller one.",
        )
