"""What a teacher has changed in a list, in a form that outlasts reading the list again.

A correction is filed under its row's contents, and not its place. So it finds that row in any
reading that still has it, and waits unused in one that does not.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from . import remarks
from .judgement.sides import Sides
from .table import Cells, Row, files_in, filled, with_words, words_in

_ROWS_OF_AN_ENDING = 5


class ReadRow(NamedTuple):
    """The key of a row that was read."""

    cells: tuple[tuple[int, str], ...]
    copies_before: int


Ending = frozenset[ReadRow]
"""The last rows of a list. A reading with any of them is taken to be of the same list."""


class AddedRow(NamedTuple):
    """The key of a row that was added."""

    after: Ending
    serial: int


Key = ReadRow | AddedRow


class Correction(NamedTuple):
    """The new words in some of a row's cells. With none, the row is kept as it is."""

    words: Cells
    is_dropped: bool = False

    def applied_to(self, row: Row) -> Row:
        cells = dict(row.cells)
        for at, words in self.words.items():
            cells[at] = with_words(cells.get(at, ""), words)
        remark = remarks.DROPPED if self.is_dropped else None
        return Row(row.number, filled(sorted(cells.items())), remark, is_checked=True)


@dataclass(frozen=True)
class Corrections:
    """All that has been changed so far, in this reading and in earlier ones."""

    rows: Mapping[Key, Correction] = field(default_factory=dict)
    sides: Sequence[tuple[Ending, Sides, Sides]] = ()
    """Each list, the sides that were guessed for it and those that were chosen, latest first."""

    def with_row(self, key: Key, correction: Correction) -> "Corrections":
        earlier = self.rows.get(key, Correction({}))
        both = correction._replace(words={**earlier.words, **correction.words})
        return replace(self, rows={**self.rows, key: both})

    def with_sides(self, ending: Ending, guessed: Sides, chosen: Sides) -> "Corrections":
        others = [each for each in self.sides if each[:2] != (ending, guessed)]
        return replace(self, sides=((ending, guessed, chosen), *others))

    def sides_for(self, rows: Mapping[Key, Row], guessed: Sides) -> Sides:
        for ending, guessed_then, chosen in self.sides:
            if guessed_then == guessed and not rows.keys().isdisjoint(ending):
                return chosen
        return guessed

    def rows_to_correct(self, read: Sequence[Row]) -> dict[Key, Row]:
        """A reading's rows by their keys, and then an empty one for each that was added to it."""
        rows: dict[Key, Row] = {}
        copies: Counter[object] = Counter()
        for row in read:
            cells = tuple((at, _as_written(cell)) for at, cell in row.cells.items())
            rows[ReadRow(cells, copies[cells])] = row
            copies[cells] += 1
        number = max((row.number for row in read), default=0)
        for key in self.rows:
            if isinstance(key, AddedRow) and not rows.keys().isdisjoint(key.after):
                number += 1
                rows[key] = Row(number, {})
        return rows


def ending_of(rows: Mapping[Key, Row]) -> Ending:
    read = [key for key in rows if isinstance(key, ReadRow) and key.cells]
    return frozenset(read[-_ROWS_OF_AN_ENDING:])


def _as_written(cell: str) -> str:
    """A cell in a form that stays the same when the file that it names is uploaded."""
    names = [path.rpartition("/")[2] for path in files_in(cell)]
    return "".join(names) + words_in(cell)
