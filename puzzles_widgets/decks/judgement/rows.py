"""Rows that are no cards: titles, further headings, and those that were never filled in."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise, takewhile

from puzzles_widgets.decks import remarks
from puzzles_widgets.decks.heading_words import role_of
from puzzles_widgets.decks.problems import quoted
from puzzles_widgets.decks.remarks import Remark
from puzzles_widgets.decks.table import Cells, Row

from .columns import Column, kind_of
from .headings import names_the_sides
from .sides import Sides

_SECTION = re.compile(r"\W*(\w+) \d+")
_FACT = re.compile("Tit(?:le|el|re|olo)|Título|Tytuł|Aut(?:h?or|eur|ore)|Название|Автор|标题|作者")
_MOST_FACTS = 6


def remarked(row: Row, remark: Remark) -> Row:
    """The row with a remark, which quotes it."""
    return row._replace(remark=remark.about(quoted(", ".join(row.cells.values()))))


def facts_about_the_list(rows: Sequence[Row]) -> list[Row]:
    """The rows at the top such as "Title:, Unit 3" or "Unit 3, Pets", unlike the rows below."""
    below = rows[_MOST_FACTS : 3 * _MOST_FACTS] or rows[-1:]

    def is_labelled(row: Row) -> bool:
        label, *values = row.cells.values()
        section = _SECTION.fullmatch(label[:60])
        if section and len(values) == 1:
            return role_of(section[1]) in ("aside", "detail")
        if label.endswith(":"):
            return not (any(value.endswith(":") for value in values) or names_the_sides(row.cells))
        return bool(_FACT.fullmatch(label)) and not any(role_of(value[:60]) for value in values)

    if any(map(is_labelled, below)):
        return []
    facts = takewhile(lambda row: len(row.cells) == 1 or is_labelled(row), rows[:_MOST_FACTS])
    return [row for row in facts if len(row.cells) > 1]


def without_other_rows(rows: Sequence[Row], headings: Cells, sides: Sides) -> list[Row]:
    """The rows below the headings, with a remark on each that is no card."""
    on_a_side = {*sides.front, *sides.back}
    names = {at: headings[at].casefold() for at in on_a_side if at in headings}
    fronts = Column(sides.front[0], [row for row in rows[:400] if len(row.cells) > 1])
    gaps_tell = 2 * sum(row.follows_a_gap for row in rows) <= len(rows)
    may_have_titles = bool(fronts.cells) and len(on_a_side) > 1

    def echoes(row: Row) -> list[bool]:
        return [row.cells.get(at, "").casefold() == name for at, name in names.items()]

    def repeats_the_headings(row: Row) -> bool:
        return bool(names) and all(echoes(row))

    def remark_on(row: Row, after: Row | None) -> Remark | None:
        if repeats_the_headings(row):
            return remarks.HEADINGS
        if len(row.cells) == 1 and after and may_have_titles:
            stands_alone = row is rows[0] and after.follows_a_gap and gaps_tell
            if repeats_the_headings(after) or stands_alone:
                return remarks.TITLE
            if _is_a_title(row, fronts, gaps_tell):
                return remarks.LIKELY_TITLE
        if on_a_side.isdisjoint(row.cells):
            # A number, or a unit's name, may have been filled down its column.
            words = [at for at, cell in row.cells.items() if kind_of(cell).isupper()]
            is_new = any(row.cells[at] != rows[0].cells.get(at) for at in words)
            return remarks.NOT_A_CARD if is_new else remarks.UNUSED
        stands_out = row.is_bold or (row.follows_a_gap and gaps_tell) or any(echoes(row))
        if names and stands_out and names_the_sides({at: row.cells.get(at, "") for at in names}):
            return remarks.LIKELY_TITLE
        return None

    judged = []
    for row, after in zip(rows, [*rows[1:], None], strict=False):
        remark = None if row.is_left_out else remark_on(row, after)
        judged.append(remarked(row, remark) if remark else row)
    return judged


def _is_a_title(row: Row, fronts: Column, gaps_tell: bool) -> bool:
    """Whether a lone cell reads as a title, and not as one more of the fronts."""
    ((column, text),) = row.cells.items()
    if column > fronts.at or text[0].islower():
        return False
    if row.is_bold or (row.follows_a_gap and gaps_tell):
        return True
    is_unlike = " " in text or text.isupper() or fronts.capitals < 1 or not fronts.has_words
    return is_unlike and any(map(str.isalpha, text)) and not text.endswith("?")


def one_below_another(rows: Sequence[Row], headings: Cells) -> Sequence[Row]:
    """The rows of tables that stand side by side under the same headings, as one table."""
    places = defaultdict(list)
    for at, text in headings.items():
        places[text.casefold().rstrip(" :")].append(at)
    repeated = [same for same in places.values() if len(same) > 1]
    tables = list(zip(*repeated, strict=False))
    if len(repeated) < 2 or any(max(left) > min(right) for left, right in pairwise(tables)):
        return rows
    moves = [dict(zip(table, tables[0], strict=True)) for table in tables]
    moved = {at for table in tables[1:] for at in table}
    moves[0] = {at: at for row in rows for at in row.cells if at not in moved}
    parts = (row.moved(move) for move in moves for row in rows)
    return [row for row in parts if row.cells]
