"""The formats that cannot be read as decks, each with its name and what to do about it."""

import re
from collections.abc import Collection

from puzzles_widgets.decks.markup.named_files import UNREADABLE_PICTURES, UNREADABLE_SOUNDS
from puzzles_widgets.decks.media.file import File
from puzzles_widgets.decks.problems import DeckError

from .kvtml import KVTML

_SAVE_AGAIN = "Save it as .xlsx or CSV UTF-8, or paste the table."
_EXPORT = "Export the cards as text or CSV from the program that made it."
_UNPACK = "Unpack it, and use what is inside."

# What each format is, the fix, its suffixes, and a pattern for its first bytes. The first that
# fits is named, so a format comes before the one that it is built on.
_FORMATS: list[tuple[str, str, Collection[str], bytes]] = [
    ("a Word document", _SAVE_AGAIN, [".doc", ".docx"], b""),
    ("a PowerPoint presentation", _SAVE_AGAIN, [".ppt", ".pptx"], b""),
    ("an old .xls workbook or one with a password", _SAVE_AGAIN, [], rb"\xd0\xcf\x11\xe0"),
    ("a binary Excel workbook", _SAVE_AGAIN, [".xlsb"], b""),
    ("an OpenDocument spreadsheet", _SAVE_AGAIN, [".ods", ".fods"], rb"PK.{28}mimetype.{35}spread"),
    ("an OpenDocument file", _SAVE_AGAIN, [".odt", ".odp"], rb"PK.{28}mimetypeapplication/vnd"),
    ("a Numbers spreadsheet", _SAVE_AGAIN, [".numbers"], b""),
    ("a Pages document", _SAVE_AGAIN, [".pages"], b""),
    ("a PDF", _SAVE_AGAIN, [], rb"%PDF-"),
    ("rich text", "Save it as plain text.", [], rb"\{\\rtf"),
    ("a Jupyter notebook", _SAVE_AGAIN, [".ipynb"], b""),
    ("YAML", "Save it as JSON or CSV UTF-8.", [".yaml", ".yml"], b""),
    ("TOML", "Save it as JSON or CSV UTF-8.", [".toml"], b""),
    ("a LaTeX document", _SAVE_AGAIN, [], rb"\\documentclass[\[{]"),
    ("a Mnemosyne file", _EXPORT, [".cards", ".mem"], b""),
    ("a Mochi deck", _EXPORT, [".mochi"], b""),
    ("Anki's own database", "In Anki, export the deck as .apkg.", [".anki2", ".anki21"], b""),
    ("an SQLite database", _EXPORT, [], rb"SQLite format 3\0"),
    ("a picture in an unusual format", "Save it as JPEG or PNG.", UNREADABLE_PICTURES, b""),
    ("a sound in an unusual format", "Save it as MP3.", UNREADABLE_SOUNDS, rb"fLaC\0"),
    ("a video", "Save its sound as MP3.", [".avi", ".mkv", ".mov", ".mp4", ".webm"], b""),
    ("a RAR archive", _UNPACK, [], rb"Rar!\x1a"),
    ("a 7-Zip archive", _UNPACK, [], rb"7z\xbc\xaf"),
    ("a gzip archive", _UNPACK, [], rb"\x1f\x8b"),
    ("a tar archive", _UNPACK, [], rb".{257}ustar[\0 ]"),
    (
        "a web page",
        _SAVE_AGAIN,
        [".htm", ".html", ".xhtml"],
        rb"(?i)(?:<\?xml[^>]*>\s*)?(?:<!doctype html[^>]*>\s*<|<html(?: |>\s*<))",
    ),
    ("XML", _EXPORT, [".xml"], rb"<\?xml "),
]


def check_format(file: File) -> None:
    """Refuse a file that is known not to be a deck."""
    head = file.head(1024).removeprefix(b"\xef\xbb\xbf").lstrip()
    for name, fix, suffixes, start in () if KVTML.match(head.decode("latin-1")) else _FORMATS:
        if file.suffix in suffixes or (start and re.match(start, head, re.DOTALL)):
            raise DeckError(f"{file.name} is {name}, which cannot be read as a deck.", fix)
