"""Files: telling what kind each is, and handing it to the right reader."""

import os
import re
from collections.abc import Iterable, Mapping
from pathlib import Path, PurePath

from ._anki import is_anki, read_anki
from ._delimited import read_delimited
from ._encodings import decode
from ._faces import Photo
from ._problems import DeckError, Problem, listed, located, quoted
from ._reading import MOST_FILE_BYTES, Options, Reading, check_count, check_size
from ._workbook import read_workbook

_FENCE = re.compile(r"\s*```\w*(?=[\r\n])")
_SAVE_AGAIN = "Save it as .xlsx or CSV UTF-8, or paste the table."
_NOT_A_DECK = "in a format that cannot be read as a deck", _SAVE_AGAIN
_FROM_ANKI = "an Anki package", "In Anki, export the deck as Notes in Plain Text."
_REFUSED_SUFFIXES = {
    **dict.fromkeys([".apkg", ".colpkg", ".anki2"], _FROM_ANKI),
    **dict.fromkeys([".doc", ".docx", ".odt", ".pages", ".htm", ".html", ".xml"], _NOT_A_DECK),
    **dict.fromkeys([".ipynb", ".json", ".yaml", ".numbers", ".ods", ".xlsb"], _NOT_A_DECK),
    ".svg": ("a drawing that cannot go on a card", "Save it as PNG."),
    ".zip": ("an archive", "Unpack it, and use the file or the photos inside."),
}
_REFUSED_SIGNATURES = {
    (b"\xd0\xcf\x11\xe0",): ("an old .xls workbook, or has a password", _SAVE_AGAIN),
    (b"%PDF-",): ("a PDF", _SAVE_AGAIN),
    (b"{\\rtf",): ("rich text", "Save it as plain text."),
    (b"<?xml", b"<!DOCTYPE html", b"<!doctype html", b"<html "): ("a web page", _SAVE_AGAIN),
}
_PHOTOS = {
    *(".jpg", ".jpeg", ".jpe", ".jfif", ".png", ".gif", ".webp", ".avif"),
    *(".heic", ".heif", ".hif", ".tif", ".tiff", ".bmp"),
}
_WORD_LISTS = (".csv", ".tsv", ".xlsx")
_UNREADABLE_PICTURES = (".arw", ".cr2", ".cr3", ".dng", ".jxl", ".nef", ".pdf", ".psd", ".svg")


def read_path(path: Path, options: Options) -> Reading:
    path = Path(os.path.expanduser(path))
    try:
        if path.is_dir():
            files = {entry.name: entry.absolute() for entry in path.iterdir() if entry.is_file()}
            return _read_photos(files, options, path.resolve().name)
        if not path.is_file():  # nor a pipe or a device, which could be read for ever
            raise FileNotFoundError
        check_size(path.stat().st_size, path.name)
        with path.open("rb") as file:
            data = file.read(MOST_FILE_BYTES + 1)
    except OSError as error:
        if any(mark in str(path) for mark in "\n\t"):
            cause = f"{quoted(str(path))} is no path."
            raise DeckError(cause, "Use Deck.parse for text.") from None
        reason = error.strerror or "there is no such file or folder"
        raise DeckError(f"Cannot open {path}: {reason}.") from None
    return _read_file(path.name, data, options)


def read_uploads(uploads: Mapping[str, bytes], options: Options) -> Reading:
    files = {name: bytes(data) for name, data in uploads.items() if not _is_clutter(name)}
    if len(files) == 1:
        return _read_file(*files.popitem(), options)
    if not files:
        raise DeckError("Choose one word list or several photos.")
    if not any(map(_is_photo, files)):
        raise DeckError(
            f"Choose one word list at a time: {listed(list(map(quoted, files)))} cannot be read "
            "together.",
            "To play them as one deck, copy their rows into one file.",
        )
    reading = _read_photos(files, options, "Photos")
    reading.warnings.extend(_left_out(files, _WORD_LISTS, "choose a word list without photos."))
    return reading


def read_pasted(text: str, options: Options) -> Reading:
    if not isinstance(text, str):
        raise DeckError(f"Deck.parse takes text, not {type(text).__name__}.", "Try Deck.load.")
    check_size(len(text), "The text")
    check_size(len(text.encode(errors="replace")), "The text")
    reading = _read_text(text, options)
    return reading._replace(name=reading.name or "Pasted text")


def _read_file(name: str, data: bytes, options: Options) -> Reading:
    check_size(len(data), name)
    path = PurePath(name)
    if _is_photo(name):
        return _read_photos({name: data}, options, path.stem)
    refusals = (why for starts, why in _REFUSED_SIGNATURES.items() if data.startswith(starts))
    if refusal := next(refusals, _REFUSED_SUFFIXES.get(path.suffix.lower())):
        what, fix = refusal
        raise DeckError(f"{name} is {what}.", fix)
    try:
        if data.startswith(b"PK\x03\x04") or path.suffix.lower() in (".xlsx", ".xlsm"):
            reading = read_workbook(data, options)
        else:
            text, doubts = decode(data, options.encoding)
            reading = _read_text(text, options)
            reading.warnings.extend(doubts)
    except DeckError as error:
        raise located(error, name) from error.__cause__
    return reading._replace(name=reading.name or path.stem)


def _read_text(text: str, options: Options) -> Reading:
    text = text.lstrip("\ufeff").rstrip("\x1a")
    if (fence := _FENCE.match(text)) and text.rstrip().endswith("```"):  # copied from Markdown
        text = text[fence.end() :].rstrip().removesuffix("```")
    return read_anki(text, options) if is_anki(text) else read_delimited(text, options)


def _read_photos(files: Mapping[str, Path | bytes], options: Options, title: str) -> Reading:
    names = sorted(sorted(name for name in files if not _is_clutter(name)), key=str.casefold)
    wanted = [name for name in names if _is_photo(name)]
    check_count(len(wanted))
    if not wanted:
        raise DeckError(
            f"There are no photos in {title}.",
            "They must be JPEG, PNG, HEIC, WebP, AVIF, GIF, TIFF or BMP files, and not in a "
            "folder further down.",
        )
    photos = [Photo(_last_part(name), files[name]) for name in wanted]
    pairs = [(photo, photo.label if options.labels else photo) for photo in photos]
    return Reading(pairs, _left_out(names, _UNREADABLE_PICTURES, "save as JPEG or PNG."), title)


def _left_out(names: Iterable[str], suffixes: tuple[str, ...], fix: str) -> list[Problem]:
    unread = [name for name in names if name.lower().endswith(suffixes)]
    return [Problem(f"Left out {listed(unread)}:", fix)] if unread else []


def _last_part(name: str) -> str:
    return name.replace("\\", "/").rpartition("/")[2]


def _is_photo(name: str) -> bool:
    return PurePath(name).suffix.lower() in _PHOTOS


def _is_clutter(name: str) -> bool:
    """Whether a file is one that operating systems leave in folders."""
    name = _last_part(name).lower()
    return name.startswith(".") or name in ("thumbs.db", "desktop.ini")
