"""Tables: finding the cards in rows of cells, past titles and headings, in the right columns."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise, takewhile

from ._faces import clean_text, reading_of
from ._headings import (
    are_headings,
    is_aside,
    likelier_sides,
    may_be_a_title,
    may_be_headings,
    named_columns,
    same_heading,
)
from ._problems import DeckError, Problem, Setting, listed, quoted
from ._reading import MOST_ROWS, Columns, Options, Reading, Row, check_count

Sides = tuple[int, int]
"""The front's column and the back's."""

_MOST_TITLE_ROWS = 12
_MOST_BARE_TITLES = 2  # with neither headings nor an empty row to set them off


@dataclass
class Grid:
    """The rows that hold cards, and which of their columns are the front and the back."""

    body: Sequence[Row]
    header: Row | None
    tables: Sequence[Sides]
    """More than one where the headings repeat side by side."""
    noun: str
    """What a row is called in messages."""
    warnings: list[Problem]

    def cards(self) -> Iterator[tuple[Row, Sides]]:
        """Where each card is, table by table."""
        for sides in self.tables:
            rows = [row for row in self.body if not self._repeats_headings(row, sides)]
            if len(self.tables) > 1:  # they need not be equally long
                rows = [row for row in rows if not row.cells.keys().isdisjoint(sides)]
            yield from ((row, sides) for row in rows)

    def read(self) -> Reading:
        found = list(self.cards())
        check_count(len(found))
        gaps = [
            f"no {side} in {listed(numbers, self.noun)}"
            for index, side in enumerate(("front", "back"))
            if (numbers := [row.number for row, sides in found if sides[index] not in row.cells])
        ]
        if gaps:
            fix = "Fill in both sides of each card, or remove it."
            raise DeckError(f"There is {', and '.join(gaps)}.", fix)
        cards = []
        for row, sides in found:
            place = f"{self.noun} {row.number}"
            if sides != self.tables[0]:
                place += f" (table {self.tables.index(sides) + 1})"
            front, back = (clean_text(row.cells[column], place) for column in sides)
            cards.append((place, (front, back)))
        return reading_of(cards, self.warnings)

    def _repeats_headings(self, row: Row, sides: Sides) -> bool:
        """Whether a row is the headings again, as on a new page or above a further table."""
        if self.header is None:
            return False
        found, headings = ([line.cells.get(at, "") for at in sides] for line in (row, self.header))
        if row.follows_a_gap or row.is_bold:  # elsewhere "back, front" may well be a card
            found, headings = (sorted(map(str.casefold, texts)) for texts in (found, headings))
        return any(found) and found == headings


def find_grid(rows: Sequence[Row], options: Options, noun: str) -> Grid:
    """The grid of cards in some rows, which messages call by `noun`."""
    if len(rows) >= MOST_ROWS:
        check_count(len(rows))
    wanted = wanted_columns(options.columns)
    header, body, warnings = _split_off_headings(rows, options.header, wanted, noun)
    if not body:
        raise DeckError("There are no cards here.", "Put one on each row: a front, then a back.")
    tables, doubts = _choose_columns(header, body, wanted)
    warnings += doubts
    read = set(chain(*tables))
    blank = [row.number for row in body if read.isdisjoint(row.cells)]
    if 0 < len(blank) < len(body):  # such as numbered rows that were never filled in
        cause = f"Left out {listed(blank, noun)}, with neither a front nor a back."
        warnings.append(Problem(cause))
        body = [row for row in body if not read.isdisjoint(row.cells)]
    _check_for_labels(body, tables[0][0], noun)
    grid = Grid(body, header, tables, noun, warnings)
    if options.header is not False:
        warnings += _further_headings(grid)
    return grid


def _check_for_labels(body: Sequence[Row], front: int, noun: str) -> None:
    """Refuse "Q: ..." and "A: ..." on rows of their own, which would pair each with its label."""
    labels = [row.cells.get(front, "").rstrip("0123456789 ") for row in body]
    alternate = len(labels) > 3 and all(labels) and labels[2:] == labels[:-2]
    if alternate and named_columns(dict(enumerate(labels[:2]))):
        raise DeckError(
            f"The {noun}s start with {quoted(labels[0])} and {quoted(labels[1])} in turn, so each "
            "holds half a card.",
            f"Put both sides on one {noun}, without these labels.",
        )


def _further_headings(grid: Grid) -> list[Problem]:
    """A warning about rows among the cards that seem to start another table."""
    words = set(grid.header.cells.values()) if grid.header else set()
    rows = {row.number: row for row, _ in grid.cards()}.values()
    numbers = [
        row.number
        for index, row in enumerate(rows)
        if index < 4 or row.follows_a_gap or row.is_bold or not words.isdisjoint(row.cells.values())
        if named_columns(row.cells)
    ]
    return [
        Problem(f"{grid.noun.capitalize()} {number} looks like headings, but was read as a card.")
        for number in numbers[:3]
    ]


def header_index(rows: Sequence[Row], wanted: Sequence[int | str] = ()) -> int | None:
    """Where the headings are. Among cards, "front, back" is only one more pair of opposites."""
    headings = [name for name in wanted if isinstance(name, str) and not _is_letter(name)]
    for index, row in enumerate(rows[:_MOST_TITLE_ROWS]):
        if headings and all(_find_heading(name, row) for name in headings):
            return index
        if are_headings(row.cells) and _could_be_titles(rows[:index], row):
            return index
    return None


def _could_be_titles(rows: Sequence[Row], header: Row) -> bool:
    wide = [row for row in rows if len(row.cells) >= len(header.cells)]
    has_capitals = not any(heading[0].islower() for heading in header.cells.values())
    are_phrases = all(any(" " in text for text in row.cells.values()) for row in wide)
    return not wide or (len(wide) < 4 and (header.follows_a_gap or (has_capitals and are_phrases)))


def _split_off_headings(
    rows: Sequence[Row], has_header: bool | None, wanted: Sequence[int | str], noun: str
) -> tuple[Row | None, Sequence[Row], list[Problem]]:
    """The headings, the rows below them, and warnings about any doubtful row left out."""
    index = None if has_header is False else header_index(rows, wanted)
    if index is not None:
        lost = [row for row in rows[:index] if len(row.cells) > 1]
        return rows[index], rows[index + 1 :], [_left_out(row, noun, "a title") for row in lost]
    titles = _count_titles(rows) if len(set(wanted)) != 1 else 0
    body = rows[titles:]
    if body and has_header:
        return body[0], body[1:], []
    if body and has_header is None and _stands_out(body):
        return body[0], body[1:], [guessed_headings(_left_out(body[0], noun, "headings").cause)]
    doubtful = [row for row in rows[:titles] if not body[0].follows_a_gap or not _is_title(row, ())]
    warnings = [_left_out(row, noun, "a title") for row in doubtful]
    return None, body, warnings + (_first_row_warnings(body, has_header, noun) if body else [])


def _first_row_warnings(body: Sequence[Row], has_header: bool | None, noun: str) -> list[Problem]:
    """A warning if the first card may be none."""
    first = f"{noun.capitalize()} {body[0].number}"
    is_set_off = len(body) > 2 and body[1].follows_a_gap
    is_set_off = is_set_off and not any(row.follows_a_gap for row in body[2:])
    if is_set_off or (has_header is None and _only_first(may_be_a_title, body)):
        return [Problem(f"{first} may be a title, but was read as a card.")]
    if has_header is None and (_differs_in_kind(body) or _only_first(may_be_headings, body)):
        fix = "If it holds headings, change them to Front and Back, or {set} {}."
        return [Problem(f"{first} was read as a card.", fix, [Setting("header", True)])]
    return []


def _only_first(looks_odd: Callable[[Mapping[int, str]], bool], rows: Sequence[Row]) -> bool:
    """Whether the first row looks odd, and the next few do not all look the same."""
    first, *rest = (looks_odd(row.cells) for row in rows[:4])
    return first and not all(rest)


def _count_titles(rows: Sequence[Row]) -> int:
    lone = len(list(takewhile(lambda row: len(row.cells) == 1, rows)))
    if lone == len(rows) or lone > _MOST_TITLE_ROWS:
        return 0
    if rows[lone].follows_a_gap:
        return lone
    body = rows[lone:]
    is_brief = lone <= _MOST_BARE_TITLES and lone < len(body)
    return lone if is_brief and all(_is_title(row, body) for row in rows[:lone]) else 0


def _is_title(row: Row, cards: Sequence[Row]) -> bool:
    """Whether a lone cell reads as a title, and not as a card that has lost one side."""
    ((column, text),) = row.cells.items()
    if text[0].islower() or not any(map(str.isalpha, text)):
        return False
    if not cards or row.is_bold:
        return True
    fronts = [next(iter(card.cells.values())) for card in cards]
    is_like_a_front = " " not in text and not any(front[0].islower() for front in fronts)
    is_like_a_front &= all(any(map(str.isalpha, front)) for front in fronts)
    return column <= min(cards[0].cells) and not is_like_a_front


def _differs_in_kind(rows: Sequence[Row]) -> bool:
    """Whether the first row alone has words over numbers, or capitals over small letters."""
    first, *rest = ([text[0] for text in row.cells.values()][:2] for row in rows)
    if len(rest) < 3 or not all(initial.isupper() for initial in first):
        return False
    return all(row[-1].isdigit() for row in rest) or not any(map(str.isupper, chain(*rest)))


def _stands_out(rows: Sequence[Row]) -> bool:
    """Whether the first row looks like headings, although its words are not known as such."""
    first, *rest = rows
    if len(rest) < 2:
        return False
    is_wide = len(first.cells) > 2 and any(map(is_aside, list(first.cells.values())[::2]))
    is_bold = first.is_bold and not any(row.is_bold for row in rest)
    return is_wide or is_bold


def _left_out(row: Row, noun: str, role: str) -> Problem:
    text = quoted(", ".join(row.cells.values()))
    return Problem(f"{noun.capitalize()} {row.number}, {text}, was taken for {role} and left out.")


def guessed_headings(cause: str) -> Problem:
    return Problem(cause, "If not, {set} {}.", [Setting("header", False)])


# Which columns are the front and the back


def _choose_columns(
    header: Row | None, body: Sequence[Row], wanted: Sequence[int | str]
) -> tuple[list[Sides], list[Problem]]:
    """The sides of each table, as several may stand side by side, and any warnings."""
    if wanted:
        sides = wanted_sides(wanted, header)
        are_named = all(isinstance(name, str) and not _is_letter(name) for name in wanted)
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
    """Refuse a heading that may span two columns, such as the articles and their nouns."""
    left, right = sorted(sides)
    unheaded = left in header.cells and left + 1 not in header.cells and left + 1 < right
    if unheaded and all(left + 1 in row.cells for row in body):
        raise DeckError(
            f"Column {left + 1} has no heading, so {quoted(header.cells[left])} may mean it or "
            f"column {left}.",
            "Give it a heading, or {set} {} or {}.",
            [Setting("columns", (left + 1, right)), Setting("columns", (left, right))],
        )


def _first_two_columns(header: Row | None, body: Sequence[Row]) -> Sides:
    used = sorted({column for row in body for column in row.cells})
    headings = header.cells if header else {}
    main = [column for column, heading in headings.items() if not is_aside(heading)]
    used = main if len(main) > 1 else used
    if len(used) == 1:
        raise DeckError(
            "There is only one column, so the cards have no backs.",
            "Put a tab, semicolon or comma between the sides, or {set} {}. "
            "For words that match themselves, {set} {}.",
            [Setting("separator"), Setting("columns", used[0])],
        )
    names = [headings[column] for column in main]
    if len(names) > 2 and (likelier := likelier_sides(names)):
        raise DeckError(
            f"It is unclear which two of {listed(list(map(quoted, names)), 'column')} are the "
            "cards.",
            "Head them Front and Back, or name them, as in {}.",
            [Setting("columns", likelier)],
        )
    check_for_numbering(body, used)
    return used[0], used[1]


def check_for_numbering(body: Sequence[Row], used: Sequence[int]) -> None:
    if len(used) > 2 and _is_numbering(body, used[0]) and all(used[2] in r.cells for r in body):
        raise DeckError(
            "The first column only counts the rows, so it is unclear which are the cards.",
            "Put Front and Back above them, or {set} {} or {}.",
            [Setting("columns", (used[1], used[2])), Setting("columns", (used[0], used[1]))],
        )


def _is_numbering(body: Sequence[Row], column: int) -> bool:
    cells = [row.cells.get(column, "").rstrip(".)") for row in body]
    return len(body) > 1 and any(
        cells == [str(number) for number in range(start, start + len(body))] for start in (0, 1)
    )


def unread_columns(header: Row | None, body: Sequence[Row], read: Collection[int]) -> list[Problem]:
    """A warning about the filled columns that are left out, unless they are notes or numbering."""
    used = sorted({column for row in body for column in row.cells})
    unread = [column for column in used if column not in read]
    if not header:
        # A column that says the same on every card is a tag, and cannot be a side.
        if all(len(body) > 2 and len({row.cells.get(c) for row in body}) == 1 for c in unread):
            return []
        cause = f"Only the first two of {len(unread) + 2} columns were read;"
        return [Problem(cause, "see {}.", [Setting("columns")])]
    unread = [column for column in unread if not is_aside(header.cells.get(column, ""))]
    if unread and unread[0] == used[0] and _is_numbering(body, used[0]):
        del unread[0]
    if not unread:
        return []

    def named(columns: Iterable[int]) -> str:
        names = (quoted(header.cells[c]) if c in header.cells else c for c in columns)
        return listed(list(dict.fromkeys(names)), "column")

    cause = f"Read {named(read)}, and left out {named(unread)}."
    return [Problem(cause, "To choose others, {set} {}.", [Setting("columns")])]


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


def wanted_sides(wanted: Sequence[int | str], header: Row | None) -> Sides:
    return _column_number(wanted[0], header), _column_number(wanted[-1], header)


def _column_number(name: int | str, header: Row | None) -> int:
    if isinstance(name, int):
        return name
    if header and (column := _find_heading(name, header)):
        return column
    if _is_letter(name):
        return letters_to_number(name.upper())
    known = f"The headings are {listed(list(header.cells.values()))}." if header else ""
    raise DeckError(f"No column is headed {name!r}.", known or "Give its number, from 1.")


def letters_to_number(letters: str) -> int:
    return sum((ord(letter) - 64) * 26**power for power, letter in enumerate(reversed(letters)))


def _is_letter(name: str) -> bool:
    return bool(re.fullmatch("[A-Za-z]|A[A-Z]", name))


def _find_heading(name: str, row: Row) -> int | None:
    exact = (column for column, text in row.cells.items() if text == name)
    loose = (column for column, text in row.cells.items() if same_heading(text, name))
    return next(exact, None) or next(loose, None)
