"""Text: decoding it, telling its format, and handing it to that format's reader."""

import re
from dataclasses import replace

from puzzles_widgets.decks.problems import DeckError, Problem, Setting
from puzzles_widgets.decks.reading import Options
from puzzles_widgets.decks.table import Reading
from puzzles_widgets.files.text import guess_encoding
from puzzles_widgets.language import translatable

from .anki.export import is_anki, read_anki
from .formats import check_text
from .json_files import JSON, JSON_SUFFIXES, read_json
from .kvtml import KVTML, read_kvtml
from .markdown.reader import (
    MARKDOWN_SUFFIXES,
    is_markdown,
    read_markdown,
)
from .markup.notes import with_markup_read
from .text.delimited import read_delimited

_FENCED = re.compile(r"\s{0,100}```\w*(\n[^`]*)```\s*")  # as a chat gives a list
_NEEDS_NO_WARNING = re.compile("utf|ascii|.*1252", re.IGNORECASE)
_CODE_PAGE = translatable("The file is not Unicode, so check its letters.")


def read_bytes(data: bytes, suffix: str, options: Options) -> list[Reading]:
    encoding = options.encoding or guess_encoding(data)
    try:
        text = data.decode(encoding, errors="replace").rstrip("\0\x1a")
    except (LookupError, TypeError, ValueError):
        raise DeckError(f"{encoding!r} is not an encoding.", "Try 'utf-8' or 'cp1252'.") from None
    if "\0" in text:
        raise DeckError("This is not a text file, or it is damaged.", "Save it as CSV UTF-8.")
    readings = read_text(text, suffix, options)
    if options.encoding or _NEEDS_NO_WARNING.match(encoding):
        return readings
    fix = f"It was read as {encoding}. If they are wrong, {{set}} {{}}."
    note = Problem(_CODE_PAGE, fix, [Setting("encoding")])
    return [replace(reading, notes=[*reading.notes, note]) for reading in readings]


def read_text(text: str, suffix: str, options: Options) -> list[Reading]:
    text = text.lstrip("\ufeff").replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    if fenced := _FENCED.fullmatch(text):
        text = fenced[1]
    if options == Options(options.encoding):
        check_text(text)
    may_be_markdown = suffix not in (".csv", ".tsv") and not options.separator
    is_json = JSON.match(text, 0, 1000) and text.rstrip().endswith(("]", "}", ","))
    if suffix in JSON_SUFFIXES or is_json:
        readings = read_json(text, options)
    elif KVTML.match(text):
        return [read_kvtml(text)]
    elif is_anki(text):
        return [read_anki(text, options)]
    elif suffix in MARKDOWN_SUFFIXES or (may_be_markdown and is_markdown(text)):
        return read_markdown(text, options)
    else:
        readings = read_delimited(text, options, suffix)
    return [with_markup_read(reading) for reading in readings]
