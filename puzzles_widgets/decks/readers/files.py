"""Files: finding the list among them, and handing it to the reader of its format."""

import os
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from puzzles_widgets.decks import remarks
from puzzles_widgets.decks.faces import MEDIA_SUFFIXES
from puzzles_widgets.decks.media.file import File
from puzzles_widgets.decks.media.folders import Archive, Folder, is_clutter, parse_query
from puzzles_widgets.decks.media.photos import PHOTO_SUFFIXES, UNREADABLE_PICTURES
from puzzles_widgets.decks.media.sounds import SOUND_SUFFIXES, UNREADABLE_SOUNDS
from puzzles_widgets.decks.problems import DeckError, listed, located, quoted
from puzzles_widgets.decks.reading import Options, check_count, check_size
from puzzles_widgets.decks.table import Reading, Row, Table, embedded

from .anki.package import is_package, read_package
from .formats import check_archive, check_format
from .json_files import JSON_SUFFIXES
from .markdown.reader import MARKDOWN_SUFFIXES
from .named_files import Finder, with_files
from .office.reader import OFFICE_SUFFIXES, is_office, read_office
from .saved import read_saved
from .text_formats import read_bytes, read_text

_TABLES = (".csv", ".tsv", *OFFICE_SUFFIXES)
_LISTS = (*_TABLES, ".txt", ".tab", ".kvtml", ".apkg", *JSON_SUFFIXES, *MARKDOWN_SUFFIXES)
_ARCHIVES = (".zip", ".apkg", ".colpkg", *OFFICE_SUFFIXES)
_WORTH_A_WARNING = (*_TABLES, *MEDIA_SUFFIXES, *UNREADABLE_PICTURES, *UNREADABLE_SOUNDS, ".pdf")
_PAPERWORK = re.compile("read.?me|licen[cs]e|copying|credits|attribution|changelog", re.IGNORECASE)
_MOST_LISTS_TRIED = 5


def read_path(path: Path, options: Options) -> list[Reading]:
    path = Path(os.path.expanduser(path))
    try:
        if path.is_dir():
            return _read_directory(path, options)
        if not path.is_file():  # nor a pipe or a device, which could be read for ever
            raise FileNotFoundError
    except OSError as error:
        if any(mark in str(path) for mark in "\n\t"):
            cause = f"{quoted(str(path))} is no path."
            raise DeckError(cause, "Use Deck.parse for text.") from None
        reason = error.strerror or "there is no such file or folder"
        raise DeckError(f"Cannot open {path}: {reason}.") from None
    return _read_file(File(path.name, path.absolute()), options, Folder.on_disk(path.parent).find)


def read_uploads(uploads: Mapping[str, bytes | File], options: Options) -> list[Reading]:
    def as_file(path: str, data: bytes | File) -> File:
        parts = parse_query(path) or ["The file"]
        return File(parts[-1], data.source if isinstance(data, File) else bytes(data))

    files = _tidied({path: as_file(path, data) for path, data in uploads.items()})
    if not files:
        raise DeckError("Choose one word list, or several photos or sounds.")
    if len(files) == 1:
        return _read_file(files.popitem()[1], options, _nothing)
    return _read_together(files, Folder.of(files), options, "")


def read_pasted(text: str, options: Options) -> list[Reading]:
    if not isinstance(text, str):
        raise DeckError(f"Deck.parse takes text, not {type(text).__name__}.", "Try Deck.load.")
    check_size(len(text), "The text")
    check_size(len(text.encode(errors="replace")), "The text")
    readings = [with_files(reading, _nothing) for reading in read_text(text, "", options)]
    return [replace(reading, name=reading.name or "Pasted text") for reading in readings]


def _nothing(names: Iterable[str]) -> dict[str, File]:
    return {}


# One file


def _read_file(file: File, options: Options, find: Finder) -> list[Reading]:
    if file.suffix in MEDIA_SUFFIXES:
        return [_read_media([file], options, file.stem)]
    check_format(file)
    is_an_archive = file.suffix in _ARCHIVES or file.head(4) == b"PK\x03\x04"
    if not is_an_archive:
        file.check_size()
    try:
        readings = (_read_archive if is_an_archive else _read_list)(file, options, find)
    except DeckError as error:
        raise located(error, file.name) from error.__cause__
    return [
        replace(reading, name=reading.name or file.stem, place=(file.name, *reading.place))
        for reading in readings
    ]


def _read_archive(file: File, options: Options, find: Finder) -> list[Reading]:
    files = Archive(file).files()
    check_archive(files)
    if is_package(files):
        return [read_package(files, options)]
    if is_office(files):
        return [with_files(reading, find) for reading in read_office(file, files, options)]
    if not isinstance(file.source, Path | bytes):  # an archive may even hold itself
        raise DeckError("This is one archive inside another.", "Unpack it first.")
    files = _tidied(files)
    return _read_together(files, Folder.of(files), options, file.stem)


def _read_list(file: File, options: Options, find: Finder) -> list[Reading]:
    data = file.read()
    if options == Options(labels=options.labels) and (saved := read_saved(data, find)):
        return [saved]
    return [with_files(reading, find) for reading in read_bytes(data, file.suffix, options)]


# Several files: a list with its pictures and sounds, or those alone


def _read_directory(path: Path, options: Options) -> list[Reading]:
    folder = Folder.on_disk(path)
    files = {name: entry for name, entry in folder.entries.items() if isinstance(entry, File)}
    # No list names these, so they may be links to photos that are kept elsewhere.
    links = (entry for entry in path.iterdir() if entry.suffix.lower() in PHOTO_SUFFIXES)
    files |= {link.name: File(link.name, link.absolute()) for link in links if link.is_file()}
    return _read_together(_tidied(files), folder, options, path.resolve().name)


def _tidied(files: Mapping[str, File]) -> dict[str, File]:
    """The files in order, without the clutter."""
    paths = sorted(sorted(files), key=str.casefold)
    return {
        path: files[path]
        for path in paths
        if not is_clutter(files[path].name) and "__MACOSX" not in parse_query(path)
    }


def _read_together(
    files: Mapping[str, File], folder: Folder, options: Options, title: str
) -> list[Reading]:
    def read(path: str) -> list[Reading]:
        return _read_file(files[path], options, partial(folder.find, beside=path))

    photos = [file for file in files.values() if file.suffix in PHOTO_SUFFIXES]
    sounds = [file for file in files.values() if file.suffix in SOUND_SUFFIXES]
    lists = [path for path, file in files.items() if file.suffix in _LISTS]
    cards = [path for path in lists if not _PAPERWORK.match(files[path].name)]
    if not photos and not sounds:
        return read(_only(cards or lists or _others(files, title)))
    meant = {}
    for path in cards if len(cards) <= _MOST_LISTS_TRIED and not options.labels else ():
        try:
            readings = read(path)
        except DeckError:
            if files[path].suffix in _TABLES or not photos:
                raise
            continue
        # Beside several photos, a file that names none of them is someone's notes.
        if readings[0].files or (len(photos) < 2 and readings[0].has_pairs):
            meant[path] = readings
    if meant:
        return meant[_only(list(meant))]
    others = [file for file in files.values() if file.suffix in _WORTH_A_WARNING]
    return [
        _read_media(photos or sounds, options, title or ("Photos" if photos else "Sounds"), others)
    ]


def _others(files: Mapping[str, File], title: str) -> list[str]:
    """The file to try when none is a list by its name."""
    if len(files) != 1:
        raise DeckError(
            f"There is no word list in {title or 'these files'}, and no photos or sounds.",
            "Photos must be JPEG, PNG, HEIC, WebP, AVIF, GIF, TIFF or BMP files, and sounds MP3, "
            "M4A, Ogg or WAV. On the disk, they must not be in a folder further down.",
        )
    return list(files)


def _only(lists: Sequence[str]) -> str:
    if len(lists) > 1:
        raise DeckError(
            f"Choose one word list at a time: {listed(list(map(quoted, lists)))} cannot be read "
            "together.",
            "To play them as one deck, copy their rows into one file.",
        )
    return lists[0]


def _read_media(
    media: Sequence[File], options: Options, name: str, beside: Sequence[File] = ()
) -> Reading:
    """Photos or sounds alone, each to match itself or its name."""
    check_count(len(media))
    files = {}
    rows = []
    for number, file in enumerate(media, start=1):
        key = f"{number}/{file.name}"  # Two folders may each have a 1.jpg.
        files[key] = file
        rows.append(Row(number, {1: embedded(key), 2: file.stem}, is_checked=True))
    used = set(map(id, media))
    others = [file.name for file in beside if id(file) not in used]
    for number, other in enumerate(others, start=len(rows) + 1):
        rows.append(Row(number, {2: other}, remarks.OTHER_FILE.about(other)))
    table = Table(rows, {}, (1,), (2,) if options.labels else (1,))
    return Reading([table], "file", name, files=files)
