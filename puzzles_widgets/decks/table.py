"""The table: what every reader makes of a file, and all that the judgement sees of it."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from .problems import Problem, Setting
from .reading import trimmed
from .remarks import Remark

Cells = Mapping[int, str]
"""The cells that are not empty, by column from 1."""

_EMBEDDED = re.compile("\u2063\\[([^\u2063]*)\\]\u2063")
_LONGEST_NAME = 300


class Row(NamedTuple):
    """A line of text, a row of a sheet or a note."""

    number: int
    cells: Cells
    remark: Remark | None = None
    flaws: Mapping[int, Remark] | None = None
    """What is wrong with single cells, which matters only if they are on a side."""
    follows_a_gap: bool = False
    is_bold: bool = False
    is_checked: bool = False
    """Whether its text is known to be as somebody meant it, however odd it looks."""

    @property
    def is_left_out(self) -> bool:
        return self.remark is not None and self.remark.leaves_out

    def moved(self, places: Mapping[int, int]) -> "Row":
        """The row with only these cells, each in its new column."""
        cells = sorted((places[at], cell) for at, cell in self.cells.items() if at in places)
        flaws = {places[at]: flaw for at, flaw in (self.flaws or {}).items() if at in places}
        return self._replace(cells=dict(cells), flaws=flaws)


class Table(NamedTuple):
    """Rows whose columns mean the same throughout."""

    rows: Sequence[Row]
    headings: Cells | None = None
    """None if the format does not say, so that they may be among the rows."""
    fronts: Sequence[int] = ()
    backs: Sequence[int] = ()
    """The columns that may be on each side, if the format says. The likeliest come first."""


@dataclass(frozen=True)
class Reading:
    """One way to read a file: at one of its separators, say, or one of its sheets."""

    tables: Sequence[Table]
    """Mostly one. Anki has one for each type of note."""
    noun: str = "line"
    """What messages call a row."""
    name: str = ""
    place: tuple[str, ...] = ()
    """The file and the sheet, for messages."""
    settings: tuple[Setting, ...] = ()
    """The options that choose this reading."""
    points: float = 0
    """How likely the reader finds it, beside the file's other readings."""
    is_strict: bool = True
    """Whether broken rows cast doubt on the whole reading, as they do where it is guessed."""
    notes: Sequence[Problem] = ()
    """What was guessed about the whole file. Each cause can be translated."""
    sheets: Sequence[str] = ()
    """All that the option `sheet` may choose."""
    files: Mapping[str, object] = field(default_factory=dict)
    """What the cells embed, by name: files, or pictures and sounds that are ready."""

    @property
    def has_pairs(self) -> bool:
        return sum(len(row.cells) > 1 for table in self.tables for row in table.rows) > 1

    @property
    def names_of_files(self) -> list[str]:
        rows = (row for table in self.tables for row in table.rows)
        return [name for row in rows for cell in row.cells.values() for name in files_in(cell)]


def filled(cells: Iterable[tuple[int, str]]) -> dict[int, str]:
    """The cells that are not empty, trimmed, by column."""
    texts = ((column, trimmed(cell)) for column, cell in cells if cell)
    return {column: text for column, text in texts if text}


# A cell's pictures and sounds stand in its text, so that they stay in place while markup is read.


def embedded(name: str) -> str:
    """What stands for a file in a cell. It shows as [dog.jpg]."""
    return f"\u2063[{name[:_LONGEST_NAME]}]\u2063"


def files_in(cell: str) -> list[str]:
    return _EMBEDDED.findall(cell) if "\u2063" in cell else []


def words_in(cell: str) -> str:
    """A cell without its files."""
    if not files_in(cell):
        return cell
    lines = (" ".join(line.split()) for line in _EMBEDDED.sub("", cell).split("\n"))
    return trimmed("\n".join(filter(None, lines)))


def with_words(cell: str, words: str) -> str:
    """A cell with the same files, and other words."""
    return "".join(map(embedded, files_in(cell))) + words
