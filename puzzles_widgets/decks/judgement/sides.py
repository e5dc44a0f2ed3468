"""Sides: the columns that make the front and the back."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import chain, combinations, product
from typing import NamedTuple

from puzzles_widgets.decks.problems import DeckError, listed
from puzzles_widgets.decks.reading import Column as ColumnName
from puzzles_widgets.decks.reading import column_number
from puzzles_widgets.decks.table import Cells, Row, Table

from .columns import MEDIA, ROWS_JUDGED, Column
from .headings import Heading, are_two_sides, columns_headed, understand

_COLUMNS_JUDGED = 16
_POINTS_BY_ROLE = {"word class": 1, "reading": -2, "detail": -2, "aside": -3}
_POINTS_FOR_A_SIDE = 3
_POINTS_FOR_TWO_SIDES = 1.5
_POINTS_FOR_A_PLACE = 0.25  # other things being equal, the cards come first
_LETTERS = re.compile("[A-Za-z]|A[A-Z]")
_OF_AN_EXAMPLE = re.compile("sentence|example", re.IGNORECASE)
_A_MEANING = re.compile("meaning|definition|gloss|english", re.IGNORECASE)


class Sides(NamedTuple):
    """The columns of each side. Where a side has several, their cells are joined."""

    front: tuple[int, ...]
    back: tuple[int, ...]

    @property
    def as_option(self) -> tuple[ColumnName, ...]:
        """
        >>> Sides((1, 2), (4,)).as_option
        ('1+2', 4)
        """
        return tuple("+".join(map(str, side)) if side[1:] else side[0] for side in self)


def headings_among(wanted: Sequence[ColumnName]) -> list[str]:
    """The columns that are asked for by a heading, and not by a number or a letter."""
    parts = [part.strip() for side in wanted for part in str(side).split("+")]
    return [part for part in parts if part and not (part.isdecimal() or _LETTERS.fullmatch(part))]


def wanted_sides(wanted: Sequence[ColumnName], headings: Cells) -> Sides:
    """The sides that the option `columns` asks for."""

    def numbers(name: ColumnName) -> tuple[int, ...]:
        if isinstance(name, int):
            return (name,)
        if "+" in name and name not in headings.values():
            return tuple(chain.from_iterable(numbers(part.strip()) for part in name.split("+")))
        if found := columns_headed(name, headings):
            return (found[0],)
        if name.isdecimal():
            return (int(name),)
        if _LETTERS.fullmatch(name):
            return (column_number(name),)
        known = f"The headings are {listed(list(headings.values()))}." if headings else ""
        raise DeckError(f"No column is headed {name!r}.", known or "Give its number, from 1.")

    return Sides(numbers(wanted[0]), numbers(wanted[-1]))


def likeliest_sides(
    table: Table, headings: Cells, body: Sequence[Row]
) -> list[tuple[float, Sides]]:
    """The two best choices of sides, each after its points. With one column, there is no back."""
    if len(table.fronts) == len(table.backs) == 1:
        return [(0, Sides(tuple(table.fronts), tuple(table.backs)))]
    rows = [row for row in body if len(row.cells) > 1][:ROWS_JUDGED] or body[:ROWS_JUDGED]
    counts = Counter(chain.from_iterable(row.cells for row in rows))
    fullest = sorted(counts, key=lambda at: (-counts[at], at))[:_COLUMNS_JUDGED]
    order = [at for at in (*table.fronts, *table.backs) if at in counts] or sorted(fullest)
    columns = {at: Column(at, rows) for at in order}
    senses = {at: understand(_heading_over(at, headings), loosely=True) for at in columns}
    merits = _merits(list(columns.values()), senses)
    couples = list(combinations(columns, 2))
    if table.fronts:
        couples = [two for two in product(table.fronts, table.backs) if two in couples]
    if not couples:
        return [(0, Sides(tuple(order[:1]), ()))]

    def points(couple: tuple[int, int]) -> float:
        front, back = couple
        are_named = are_two_sides(senses[front], senses[back])
        return merits[front] + merits[back] + (_POINTS_FOR_TWO_SIDES if are_named else 0)

    def sides(front: int, back: int) -> Sides:
        if (senses[front].role, senses[back].role) == ("back", "front") and not table.fronts:
            front, back = back, front
        return _with_media(columns[front], columns[back], list(columns.values()), table, headings)

    return [(points(two), sides(*two)) for two in sorted(couples, key=points, reverse=True)[:2]]


def _heading_over(at: int, headings: Cells) -> str:
    """A merged heading also stands over the next column, as over articles and their nouns."""
    is_inside = at < max(headings, default=0)
    return headings.get(at) or (headings.get(at - 1, "") if is_inside else "")


def _merits(columns: Sequence[Column], senses: dict[int, Heading]) -> dict[int, float]:
    merits: dict[int, float] = {}
    for column in columns:
        sense = senses[column.at]
        merit = column.merit(columns)
        if sense.is_of_a_side:
            merit += _POINTS_FOR_A_SIDE
        elif column.kind not in MEDIA:
            merit += _POINTS_BY_ROLE.get(sense.role, 0)
        rivals_before = sum(earlier > merit - 1 for earlier in merits.values())
        merits[column.at] = merit - _POINTS_FOR_A_PLACE * min(rivals_before, 3)
    return merits


def _with_media(
    front: Column, back: Column, columns: Sequence[Column], table: Table, headings: Cells
) -> Sides:
    """Two sides, with the columns of pictures and sounds. Each side takes one of each kind."""

    def belongs_to_the_back(media: Column) -> bool:
        if table.fronts:  # A recording that comes with a meaning is of the word that was asked.
            is_of_the_word = media.kind == "sound" and _A_MEANING.search(headings.get(back.at, ""))
            return media.at in table.backs and not is_of_the_word
        if media.kind == "picture":
            return media.at > back.at
        if front.kind in MEDIA or back.kind in MEDIA:  # A recording goes with the words.
            return front.kind in MEDIA
        return media.echoes_of(back) > media.echoes_of(front)

    fronts = [front]
    backs = [back]
    for column in columns:
        is_spare = column.kind in MEDIA and column not in (front, back)
        if is_spare and not _OF_AN_EXAMPLE.search(headings.get(column.at, "")):
            for side in (backs, fronts) if belongs_to_the_back(column) else (fronts, backs):
                if column.kind not in [other.kind for other in side]:
                    side.append(column)
                    break
    return Sides(tuple(column.at for column in fronts), tuple(column.at for column in backs))
