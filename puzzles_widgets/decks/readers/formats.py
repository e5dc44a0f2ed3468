"""The formats that cannot be read as decks, each with its name and what to do about it."""

import re
from collections.abc import Collection

from puzzles_widgets.decks.media.file import File
from puzzles_widgets.decks.media.photos import UNREADABLE_PICTURES
from puzzles_widgets.decks.media.sounds import UNREADABLE_SOUNDS
from puzzles_widgets.decks.problems import QUIZ, DeckError

from .kvtml import KVTML

_SAVE_AGAIN = "Save it as .xlsx or CSV UTF-8, or paste the table."
_EXPORT = "Export the cards as text or CSV from the program that made it."
_UNPACK = "Unpack it, and use what is inside."
_H5P = "Copy its words into a list, or unpack it and use its pictures."
_H5P_CONTENT = re.compile(r'"imageAlt"\s*:|"H5P\.|"images\W{1,2}[^"]+",\s*"mime"')
_MULTIPLE_CHOICE = re.compile(
    r"""^.+\n+ [-*+ \t(]{0,9}(?:a[.):]|(?-i:A))\ .*\n+   # a question over options, as in Aiken
          (?:[-*+ \t(]{0,9}(?:[b-f][.):]|(?-i:[B-F]))\ .*(?:\n+|$)){2,5}
      | ^.+\n+ (?:\ *[-*]\ \[[ x]\]\ .*\n){3,6}          # or over boxes to tick
      | ^.+\?\n+ (?:\ *\d[.)]\ .*\n){3,6} \D{0,20}\d$    # or over numbers, and then the right one
      | ^.*\{\s*[=~][^{}]*\}                             # GIFT""",
    re.IGNORECASE | re.MULTILINE | re.VERBOSE,
)
_WRONG_OPTION = re.compile(
    r'(?i)\{\s*"\w+"\s*:\s*"[^"]*",\s*"(?:is_?)?correct"\s*:\s*false'
)  # in JSON
_TYPED_PAIR = re.compile(r"[.)] .+(?: [-–=] |\t)")
_SAMPLE = 20_000

# What each format is, the fix, its suffixes, and a pattern for its first bytes. The first that
# fits is named, so a format comes before the one that it is built on.
_FORMATS: list[tuple[str, str, Collection[str], bytes]] = [
    ("an old Word document", "Save it as .docx.", [".doc"], b""),
    ("an H5P package", _H5P, [".h5p"], b""),
    ("a quiz bank", QUIZ.fix, [".gift"], rb"(?:<[?!][^>]*>\s*)*<(?:quiz|questestinterop)[\s>]"),
    ("a presentation", _SAVE_AGAIN, [".odp", ".ppt", ".pptx"], b""),
    ("an old .xls workbook or one with a password", _SAVE_AGAIN, [], rb"\xd0\xcf\x11\xe0"),
    ("a binary Excel workbook", _SAVE_AGAIN, [".xlsb"], b""),
    ("a flat OpenDocument file", _SAVE_AGAIN, [".fods", ".fodt"], b""),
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


def check_archive(paths: Collection[str]) -> None:
    if "h5p.json" in paths:
        raise DeckError("This is an H5P package, which cannot be read as a deck.", _H5P)


def check_text(text: str) -> None:
    """Refuse a text that would be read as a deck, but make no sense as one."""
    sample = "\n".join(line[:500] for line in text[:_SAMPLE].split("\n"))
    if sample.lstrip().startswith("{") and _H5P_CONTENT.search(text[:_SAMPLE]):
        raise DeckError("This is part of an H5P activity, without its pictures.", _H5P)
    found = _MULTIPLE_CHOICE.findall(sample)
    questions = [each for each in found if len(_TYPED_PAIR.findall(each)) < 3]
    is_mostly_questions = len(questions) > 1 and 3 * sum(map(len, questions)) > len(sample)
    if is_mostly_questions or len(_WRONG_OPTION.findall(sample)) > 2:
        raise DeckError(*QUIZ)
