"""What the judgement gives: one table with a front and a back, and any rivals to it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from puzzles_widgets.decks.problems import Problem, Setting
from puzzles_widgets.decks.table import Cells, Reading, Row

from .sides import Sides

Settings = tuple[Setting, ...]


class Rival(NamedTuple):
    """One answer to a close call: the options that give it, and its first pairs that differ."""

    settings: Settings
    pairs: Sequence[tuple[str, str]]


@dataclass(frozen=True)
class Verdict:
    """One table, in which each row that is no card has a remark."""

    reading: Reading
    rows: Sequence[Row]
    headings: Cells
    sides: Sides
    points: float = 0
    unread: Sequence[Problem] = ()
    """What Python is told of the columns and sheets that were passed over."""
    doubt: Sequence[Settings] = ()
    """The answers to a close call within this reading, the one that was taken first."""
    rivals: Sequence[Rival] = ()
    """None, unless it is a close call. Then this verdict is the first."""
