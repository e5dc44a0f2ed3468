"""A platform's sheet of marks, with what each part of it means."""

from dataclasses import dataclass

from puzzles_widgets.arena.submissions.platforms.records import Platform

from .tables import Table


@dataclass(frozen=True)
class Row:
    """One student's row."""

    index: int
    """Its place among the table's rows."""
    id: str
    """The number that the platform's download has too."""
    name: str
    known_as: tuple[str, ...]
    """The cells that may say who it is: a name, a login, an email address, a student number."""
    groups: tuple[str, ...] = ()
    """The cells that may name the student's group."""
    why_closed: str = ""
    """Why it takes no mark, if it takes none."""


@dataclass(frozen=True)
class Gradebook:
    platform: Platform
    table: Table
    column: int
    """Where the marks go."""
    maximum: str
    """The number of points for a full mark, as the sheet spells it."""
    rows: list[Row]
