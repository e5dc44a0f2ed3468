"""Choosing the columns that hold the fronts and the backs."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, islice, pairwise

from ._cleaning import trimmed
from ._errors import DeckError, listed, quoted
from ._headers import is_aside, is_detail, is_side, named_columns, same_heading
from ._reading import Columns

Sides = tuple[int, int]
"""The front's column and the back's."""

_MOST_CELLS = 100


@dataclass(frozen=True)
class Row:
    number: int
    cells: dict[int, str]
    """The cells that are not empty, by column from 1."""
    width: int = 0
    """How many cells a line of text was split into."""
    follows_a_gap: bool = False
    is_bold: bool = False


def filled(cells: Iterable[tuple[int, str]]) -> dict[int, str]:
    kept = ((column, text) for column, cell in cells if cell and (text := trimmed(cell)))
    return dict(islice(kept, _MOST_CELLS))


def choose_columns(
    header: Row | None, body: Sequence[Row], wanted: Sequence[int | str]
) -> tuple[list[Sides], list[str]]:
    """The sides of each table, as several may stand side by side, and any warnings."""
    if wanted:
        sides = column_number(wanted[0], header), column_number(wanted[-1], header)
        are_named = all(isinstance(name, str) and not is_letter(name) for name in wanted)
        return _side_by_side(header, sides) if are_named else [sides], []
    sides = (header and named_columns(header.cells)) or _first_two_columns(header, body)
    if header:
        _check_for_merged_heading(header, body, sides)
    tables = _side_by_side(header, sides)
    return tables, unread_columns(header, body, list(chain(*tables)))


def _side_by_side(header: Row | None, sides: Sides) -> list[Sides]:
    if not header or not all(column in header.cells for column in sides):
        return [sides]
    names = {column: text.casefold().rstrip(" :") for column, text in header.cells.items()}
    fronts, backs = ([c for c in names if names[c] == names[side]] for side in sides)
    tables = list(zip(fronts, backs, strict=False))
    are_apart = all(max(left) < min(right) for left, right in pairwise(tables))
    return tables if sides in tables and are_apart else [sides]


def _check_for_merged_heading(header: Row, body: Sequence[Row], sides: Sides) -> None:
    """One heading may span two columns, such as the articles and their nouns."""
    left, right = sorted(sides)
    unheaded = left in header.cells and left + 1 not in header.cells and left + 1 < right
    if unheaded and all(left + 1 in row.cells for row in body):
        raise DeckError(
            f"Column {left + 1} has no heading, so {quoted(header.cells[left])} may mean it or "
            f"column {left}. Give it a heading, or pass columns=({left + 1}, {right}) or "
            f"columns=({left}, {right})."
        )


def _first_two_columns(header: Row | None, body: Sequence[Row]) -> Sides:
    used = sorted({column for row in body for column in row.cells})
    headings = header.cells if header else {}
    main = [column for column, heading in headings.items() if not is_aside(heading)]
    used = main if len(main) > 1 else used
    if len(used) == 1:
        raise DeckError(
            "There is only one column, so the cards have no backs. Put a tab, semicolon or comma "
            f"between the sides, or pass separator=. For words that match themselves, pass "
            f"columns={used[0]}."
        )
    if len(main) > 2:
        _check_headings([headings[column] for column in main])
    check_for_numbering(body, used)
    return used[0], used[1]


def _check_headings(headings: Sequence[str]) -> None:
    """Refuse to take the first two columns where the headings speak against them."""
    first, later = headings[:2], headings[2:]
    if any(map(is_detail, first)) or (any(map(is_side, later)) and not any(map(is_side, first))):
        likely = sorted(headings, key=lambda heading: (is_detail(heading), not is_side(heading)))
        example = tuple(sorted(likely[:2], key=headings.index))
        raise DeckError(
            f"It is unclear which two of {listed(list(map(quoted, headings)), 'column')} are the "
            f"cards. Head them Front and Back, or name them, as in columns={example!r}."
        )


def check_for_numbering(body: Sequence[Row], used: Sequence[int]) -> None:
    if len(used) > 2 and _is_numbering(body, used[0]) and all(used[2] in r.cells for r in body):
        raise DeckError(
            f"The first column only counts the rows, so it is unclear which are the cards. Put "
            f"Front and Back above them, or pass columns=({used[1]}, {used[2]}) or "
            f"columns=({used[0]}, {used[1]})."
        )


def _is_numbering(body: Sequence[Row], column: int) -> bool:
    cells = [row.cells.get(column, "").rstrip(".)") for row in body]
    return len(body) > 1 and any(
        cells == [str(number) for number in range(start, start + len(body))] for start in (0, 1)
    )


def _is_one_tag(body: Sequence[Row], column: int) -> bool:
    """A column that says the same on every card cannot be a side."""
    return len(body) > 2 and len({row.cells.get(column) for row in body}) == 1


def unread_columns(header: Row | None, body: Sequence[Row], read: Collection[int]) -> list[str]:
    """A warning about the filled columns that are left out, unless they are notes or numbering."""
    used = sorted({column for row in body for column in row.cells})
    unread = [column for column in used if column not in read]
    if not header:
        if all(_is_one_tag(body, column) for column in unread):
            return []
        return [f"Only the first two of {len(unread) + 2} columns were read; see columns=."]
    unread = [column for column in unread if not is_aside(header.cells.get(column, ""))]
    if unread and unread[0] == used[0] and _is_numbering(body, used[0]):
        del unread[0]
    if not unread:
        return []

    def named(columns: Iterable[int]) -> str:
        names = (quoted(header.cells[c]) if c in header.cells else c for c in columns)
        return listed(list(dict.fromkeys(names)), "column")

    return [f"Read {named(read)}, and left out {named(unread)}. To choose others, pass columns=."]


def wanted_columns(columns: Columns | None) -> Sequence[int | str]:
    if columns is None:
        return ()
    wanted = list(columns) if isinstance(columns, list | tuple) else [columns]
    valid = [c for c in wanted if isinstance(c, str) or (type(c) is int and c >= 1)]
    if len(valid) != len(wanted) or len(wanted) not in (1, 2):
        raise DeckError(
            "columns must be the front's and the back's, each a number from 1, a letter or a "
            f"heading, such as (1, 3), ('A', 'C') or ('Word', 'Meaning'); not {columns!r}."
        )
    return valid


def column_number(name: int | str, header: Row | None) -> int:
    if isinstance(name, int):
        return name
    if header and (column := find_heading(name, header)):
        return column
    if is_letter(name):
        return letters_to_number(name.upper())
    known = f"The headings are {listed(list(header.cells.values()))}." if header else ""
    raise DeckError(f"No column is headed {name!r}. {known or 'Give its number, from 1.'}")


def letters_to_number(letters: str) -> int:
    return sum((ord(letter) - 64) * 26**place for place, letter in enumerate(reversed(letters)))


def is_letter(name: str) -> bool:
    return bool(re.fullmatch("[A-Za-z]|A[A-Z]", name))


def find_heading(name: str, row: Row) -> int | None:
    exact = (column for column, text in row.cells.items() if text == name)
    loose = (column for column, text in row.cells.items() if same_heading(text, name))
    return next(exact, None) or next(loose, None)
