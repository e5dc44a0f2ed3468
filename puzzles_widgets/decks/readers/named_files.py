"""The pictures and sounds that a list names.

In Anki's fields and in Markdown a name is surely a file's, so those readers embed it. In any other
list it is only text, unless a file of its column is there.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace

from puzzles_widgets.decks import remarks
from puzzles_widgets.decks.media.file import File
from puzzles_widgets.decks.media.photos import PHOTO_SUFFIXES, UNREADABLE_PICTURES
from puzzles_widgets.decks.media.sounds import ALL_SOUND_SUFFIXES
from puzzles_widgets.decks.table import Reading, Row, embedded, files_in, with_words, words_in

from .markup.embeds import with_files_embedded

Finder = Callable[[Iterable[str]], Mapping[str, File]]
"""Gives the files that there are, out of some names."""

_SUFFIXES = (*PHOTO_SUFFIXES, *UNREADABLE_PICTURES, *ALL_SOUND_SUFFIXES)
_MAY_NAME_A_FILE = re.compile(r"\.\w{3,4}[\"']?$|[\u2063<]|!\[|\[sound:")

_Places = dict[int, str]
"""A column's cells that name files, with those embedded, by the row's place in the table."""


def with_files(reading: Reading, find: Finder) -> Reading:
    """The reading with the files that its cells name."""
    files = dict(reading.files)
    tables = []
    for table in reading.tables:
        rows = list(table.rows)
        for column, cells in _named_in(rows).items():
            names = [name for cell in cells.values() for name in files_in(cell)]
            files |= find(name for name in names if name not in files)
            if any(name in files for name in names):
                _put(rows, column, _without_prompts(cells))
            else:
                _leave_as_text(rows, column, cells)
        tables.append(table._replace(rows=rows))
    return replace(reading, tables=tables, files=files)


def _named_in(rows: Sequence[Row]) -> dict[int, _Places]:
    columns: dict[int, _Places] = defaultdict(dict)
    for place, row in enumerate(rows):
        for column, text in row.cells.items():
            if _MAY_NAME_A_FILE.search(text):
                cell = with_files_embedded(text)
                name = text.strip("\"'")  # as Windows copies a path
                if files_in(cell):
                    columns[column][place] = cell
                elif name.lower().endswith(_SUFFIXES) and re.fullmatch(r"[^\n]+\.\w+", name):
                    columns[column][place] = embedded(name)
    return columns


def _put(rows: list[Row], column: int, cells: _Places) -> None:
    for place, cell in cells.items():
        rows[place] = rows[place]._replace(cells={**rows[place].cells, column: cell})


def _leave_as_text(rows: list[Row], column: int, cells: _Places) -> None:
    """Names whose files are all missing may be words, as in a list of file types."""
    sounds = {at: cell for at, cell in cells.items() if "[sound:" in rows[at].cells[column]}
    _put(rows, column, sounds)
    if len(cells) >= len(rows) - 1:  # all, but perhaps a heading
        for place, cell in cells.items():
            flaw = remarks.NO_FILE.about(files_in(cell)[0])
            rows[place] = rows[place]._replace(flaws={**(rows[place].flaws or {}), column: flaw})


def _without_prompts(cells: _Places) -> _Places:
    """Drop words such as "Which bird is this?", where only the files tell the cards apart."""
    files_by_words = defaultdict(set)
    for cell in cells.values():
        files_by_words[words_in(cell)].add(tuple(files_in(cell)))
    enough = 2 if len(files_by_words) == 1 else 3  # a word may well have two recordings
    prompts = {words for words, files in files_by_words.items() if len(files) >= enough}
    return {at: with_words(c, "") if words_in(c) in prompts else c for at, c in cells.items()}
