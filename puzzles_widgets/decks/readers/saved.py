"""The reader of the CSV that `Deck.save` writes, in which nothing is guessed."""

import csv
import io
import re
from dataclasses import replace
from itertools import islice

from puzzles_widgets.decks.cards.figures import FIGURES
from puzzles_widgets.decks.cards.pairs import Figure
from puzzles_widgets.decks.media.photos import PHOTO_SUFFIXES
from puzzles_widgets.decks.reading import MOST_ROWS
from puzzles_widgets.decks.table import Reading, Row, Table, embedded, filled
from puzzles_widgets.decks.writing.files import GUARD, START, as_csv

from .named_files import Finder

_PARTS = re.compile(
    r'(?:<img src="([^"]+)">|\[(figure:[^\]]+)\])?(?:\[sound:([^\]]+)\])? ?(.*)', re.DOTALL
)
_FIGURES = {f"figure:{name}": Figure(name) for name in FIGURES}


def read_saved(data: bytes, find: Finder) -> Reading | None:
    """The reading of a file that is just as it was written; for any other, nothing."""
    if not data.startswith(START.encode()):
        return None
    text = data.decode(errors="replace")
    try:
        lines = list(islice(csv.reader(io.StringIO(text[len(START) :], newline="")), MOST_ROWS))
    except csv.Error:
        return None
    if as_csv(lines) != text or any(len(line) != 2 for line in lines):
        return None
    rows = [
        Row(number, filled(enumerate(map(_cell, line), start=1)), is_checked=True)
        for number, line in enumerate(lines, start=2)
    ]
    reading = Reading([Table(rows, {1: "Front", 2: "Back"}, (1,), (2,))])
    return replace(reading, files={**_FIGURES, **find(reading.names_of_files)})


def _cell(text: str) -> str:
    parts = _PARTS.fullmatch(text)
    if text.startswith(GUARD) or not parts:
        return text
    *names, words = parts.groups()
    if any(names):
        return "".join(map(embedded, filter(None, names))) + words
    return embedded(text) if text.lower().endswith(PHOTO_SUFFIXES) else text
