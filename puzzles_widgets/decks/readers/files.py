"""Files: finding the list among them, telling its format, and handing it to the right reader."""

import os
import re
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path

from puzzles_widgets.decks.cards.pairs import Voiced
from puzzles_widgets.decks.faces import MEDIA_SUFFIXES, media_face
from puzzles_widgets.decks.markup.named_files import (
    UNREADABLE_PICTURES,
    UNREADABLE_SOUNDS,
    Finder,
    with_media,
)
from puzzles_widgets.decks.media.file import File
from puzzles_widgets.decks.media.folders import Archive, Folder, is_clutter, parse_query
from puzzles_widgets.decks.media.photos import PHOTO_SUFFIXES
from puzzles_widgets.decks.media.sounds import SOUND_SUFFIXES
from puzzles_widgets.decks.problems import DeckError, Problem, listed, located, quoted
from puzzles_widgets.decks.reading import Options, Reading, check_count, check_size
from puzzles_widgets.decks.writing.files import read_saved

from .anki.export import is_anki, read_anki, with_html_read
from .anki.package import is_package, read_package
from .formats import check_format
from .json_files import JSON_SUFFIXES, is_json, read_json
from .kvtml import KVTML, read_kvtml
from .markdown.reader import MARKDOWN_SUFFIXES, is_markdown, read_markdown
from .text.delimited import read_delimited
from .text.encodings import decode
from .workbook.sheets import read_workbook

_FENCE = re.compile(r"\s{0,1000}```\w*(?=[\r\n])")
_WORKBOOKS = (".xlsx", ".xlsm")
_TABLES = (".csv", ".tsv", *_WORKBOOKS)
_LISTS = (*_TABLES, ".txt", ".tab", ".kvtml", ".apkg", *JSON_SUFFIXES, *MARKDOWN_SUFFIXES)
_PAPERWORK = re.compile("read.?me|licen[cs]e|copying|credits|attribution|changelog", re.IGNORECASE)
_MOST_LISTS_TRIED = 5
_MOST_LINES_AFTER_A_BLOCK = 2


def read_path(path: Path, options: Options) -> Reading:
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


def read_uploads(uploads: Mapping[str, bytes | File], options: Options) -> Reading:
    def as_file(path: str, data: bytes | File) -> File:
        parts = parse_query(path) or ["The file"]
        return File(parts[-1], data.source if isinstance(data, File) else bytes(data))

    files = _tidied({path: as_file(path, data) for path, data in uploads.items()})
    if not files:
        raise DeckError("Choose one word list, or several photos or sounds.")
    if len(files) == 1:
        return _read_file(files.popitem()[1], options, _nothing)
    return _read_together(files, Folder.of(files), options, "")


def read_pasted(text: str, options: Options) -> Reading:
    if not isinstance(text, str):
        raise DeckError(f"Deck.parse takes text, not {type(text).__name__}.", "Try Deck.load.")
    check_size(len(text), "The text")
    check_size(len(text.encode(errors="replace")), "The text")
    reading = with_media(_read_text(text, "", options), _nothing)
    return reading._replace(name=reading.name or "Pasted text")


def _nothing(names: Iterable[str]) -> dict[str, File]:
    return {}


# One file


def _read_file(file: File, options: Options, find: Finder) -> Reading:
    if file.suffix in MEDIA_SUFFIXES:
        return _read_media([file], options)._replace(name=file.stem)
    check_format(file)
    is_zip = file.suffix in (".zip", ".apkg", ".colpkg") or file.head(4) == b"PK\x03\x04"
    if not is_zip or file.suffix in _WORKBOOKS:
        file.check_size()
    try:
        if is_zip and file.suffix not in _WORKBOOKS:
            reading = _read_archive(file, options, find)
        else:
            reading = _read_list(file, options, find)
    except DeckError as error:
        raise located(error, file.name) from error.__cause__
    return reading._replace(name=reading.name or file.stem)


def _read_archive(file: File, options: Options, find: Finder) -> Reading:
    files = Archive(file).files()
    if is_package(files):
        return read_package(files, options)
    if "[Content_Types].xml" in files:  # a workbook under another name
        return with_media(read_workbook(file.read(), options), find)
    if not isinstance(file.source, Path | bytes):  # an archive may even hold itself
        raise DeckError("This is one archive inside another.", "Unpack it first.")
    files = _tidied(files)
    return _read_together(files, Folder.of(files), options, file.stem)


def _read_list(file: File, options: Options, find: Finder) -> Reading:
    data = file.read()
    if file.suffix in _WORKBOOKS:
        return with_media(read_workbook(data, options), find)
    if options == Options(labels=options.labels) and (saved := read_saved(data, find)):
        return saved
    text, doubts = decode(data, options.encoding)
    reading = _read_text(text, file.suffix, options)
    reading.warnings.extend(doubts)
    return with_media(reading, find)


def _read_text(text: str, suffix: str, options: Options) -> Reading:
    text = text.lstrip("\ufeff").rstrip("\x1a")
    if not (fence := _FENCE.match(text)) or text.count("```") != 2:
        return _read_by_format(text, suffix, options)
    block, _, after = text[fence.end() :].partition("```")  # copied from Markdown or a chat
    if after.strip().count("\n") > _MOST_LINES_AFTER_A_BLOCK:
        return _read_by_format(text, suffix, options)
    reading = _read_by_format(block.rstrip(), suffix, options)
    if after.strip():
        reading.warnings.append(Problem(f"Left out {quoted(after.strip())}, after the block."))
    return reading


def _read_by_format(text: str, suffix: str, options: Options) -> Reading:
    if suffix in JSON_SUFFIXES or is_json(text):
        return with_html_read(read_json(text, options))
    if KVTML.match(text):
        return read_kvtml(text, options)
    may_be_anki = suffix not in MARKDOWN_SUFFIXES and not options.card_separator
    if text.startswith(("#separator:", "#html:")) or (may_be_anki and is_anki(text)):
        return read_anki(text, options)
    may_be_markdown = suffix not in _TABLES and not options.separator and not options.card_separator
    if suffix in MARKDOWN_SUFFIXES or (may_be_markdown and is_markdown(text)):
        return read_markdown(text, options)
    return with_html_read(read_delimited(text, options))


# Several files: a list with its pictures and sounds, or those alone


def _read_directory(path: Path, options: Options) -> Reading:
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
) -> Reading:
    def read(path: str) -> Reading:
        return _read_file(files[path], options, partial(folder.find, beside=path))

    photos, sounds = (_with_suffix(files, kind) for kind in (PHOTO_SUFFIXES, SOUND_SUFFIXES))
    lists = [path for path, file in files.items() if file.suffix in _LISTS]
    cards = [path for path in lists if not _PAPERWORK.match(files[path].name)]
    if not photos and not sounds:
        return read(_only(cards or lists or _others(files, title)))
    readings = {}
    for path in cards if len(cards) <= _MOST_LISTS_TRIED and not options.labels else ():
        # Beside photos, a file that names none of them is someone's notes.
        is_meant = (len(cards) == 1 and not photos) or _mentions(files[path], photos + sounds)
        try:
            reading = read(path)
        except DeckError:
            if is_meant and (files[path].suffix in (*_TABLES, ".txt") or not photos):
                raise
        else:
            if is_meant or _has_media(reading) or len(photos) == 1 < len(reading.pairs):
                readings[path] = reading
    if readings:
        return readings[_only(list(readings))]
    reading = _read_media(photos or sounds, options)
    for suffixes, fix in [
        ((*UNREADABLE_PICTURES, ".pdf"), "save as JPEG or PNG."),
        (UNREADABLE_SOUNDS, "save as MP3."),
        (SOUND_SUFFIXES if photos else (), "to play sounds with photos, name them in a list."),
        (_TABLES, "choose a word list without photos, or name them in it."),
    ]:
        if unread := [file.name for file in _with_suffix(files, suffixes)]:
            reading.warnings.append(Problem(f"Left out {listed(unread)}:", fix))
    return reading._replace(name=title or ("Photos" if photos else "Sounds"))


def _with_suffix(files: Mapping[str, File], suffixes: Sequence[str]) -> list[File]:
    return [file for file in files.values() if file.suffix in suffixes]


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


def _mentions(file: File, media: Sequence[File]) -> bool:
    start = file.head(100_000).lower()
    return any(other.name.encode().lower() in start for other in media[:1000])


def _has_media(reading: Reading) -> bool:
    faces = (face for pair in reading.pairs if isinstance(pair, tuple) for face in pair)
    return any(isinstance(face, Voiced) or not isinstance(face, str) for face in faces)


def _read_media(files: Sequence[File], options: Options) -> Reading:
    """Photos or sounds alone, each to match itself or its name."""
    check_count(len(files))
    pairs = []
    faults: list[tuple[str, Problem]] = []
    for file in files:
        try:
            face = media_face(file)
            pairs.append((face, file.stem if options.labels else face))
        except DeckError as error:
            if file.suffix in PHOTO_SUFFIXES or len(faults) + 1 == len(files):
                raise
            faults.append((file.name, Problem(*error.args)))
    if not faults:
        return Reading(pairs, [])
    first = faults[0][1]
    cause = f"Left out {listed([name for name, _ in faults])}. {first.cause}"
    return Reading(pairs, [Problem(cause, first.fix)])
