"""Finding the cards in rows of cells: past titles and headings, in the right two columns."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice, takewhile

from ._cleaning import clean_text, trimmed
from ._damage import check_for_damage
from ._errors import MOST_PAIRS, DeckError, check_count, listed, quoted
from ._headers import is_aside, named_columns, same_heading
from ._reading import Columns, Options, Reading

_MOST_TITLE_ROWS = 12
_MOST_BARE_TITLES = 2  # with neither headings nor an empty row to set them off
_MOST_CELLS = 100
MOST_ROWS = MOST_PAIRS + 100
"""A reader may stop after this many rows: the deck is too large."""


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


@dataclass
class Grid:
    """The rows that hold cards, and which of their columns are the front and the back."""

    body: Sequence[Row]
    header: Row | None
    front: int
    back: int
    noun: str
    """What a row is called in messages."""
    warnings: list[str] = field(default_factory=list)

    def read(self) -> Reading:
        sides = self.front, self.back
        rows = [row for row in self.body if not self._is_header(row)]
        check_count(len(rows))
        faults = [
            f"no {side} in {listed(numbers, self.noun)}"
            for side, column in zip(("front", "back"), sides, strict=True)
            if (numbers := [row.number for row in rows if column not in row.cells])
        ]
        if faults:
            raise DeckError(
                f"There is {', and '.join(faults)}. Fill in both sides of each card, or remove it."
            )
        cards = {}
        for row in rows:
            where = f"{self.noun} {row.number}"
            front, back = (clean_text(row.cells[column], where) for column in sides)
            cards[where] = front, back
        return Reading(list(cards.values()), self.warnings + check_for_damage(cards))

    def _is_header(self, row: Row) -> bool:
        return self.header is not None and row.cells == self.header.cells  # as on a new page


def find_grid(rows: Sequence[Row], options: Options, noun: str) -> Grid:
    if len(rows) >= MOST_ROWS:
        check_count(len(rows))
    wanted = wanted_columns(options.columns)
    header, body, warnings = _split(rows, options.header, wanted, noun)
    if not body:
        raise DeckError("There are no cards here. Put one on each row: a front, then a back.")
    if wanted:
        front, back = (column_number(name, header) for name in (wanted[0], wanted[-1]))
    elif header and (named := named_columns(header.cells)):
        front, back = named
    else:
        front, back = _first_two_columns(header, body, warnings)
    blank = [row.number for row in body if row.cells.keys().isdisjoint((front, back))]
    if 0 < len(blank) < len(body):  # such as numbered rows that were never filled in
        warnings.append(f"Left out {listed(blank, noun)}, with neither a front nor a back.")
        body = [row for row in body if not row.cells.keys().isdisjoint((front, back))]
    return Grid(body, header, front, back, noun, warnings)


def header_index(rows: Sequence[Row], wanted: Sequence[int | str] = ()) -> int | None:
    """Where the headings are. Among cards, "front, back" is only one more pair of opposites."""
    headings = [name for name in wanted if isinstance(name, str) and not _is_letter(name)]
    for index, row in enumerate(rows[:_MOST_TITLE_ROWS]):
        if headings and all(_find(name, row) for name in headings):
            return index
        if named_columns(row.cells) and _could_be_titles(rows[:index], row):
            return index
    return None


def _could_be_titles(rows: Sequence[Row], header: Row) -> bool:
    wide = [row for row in rows if len(row.cells) >= len(header.cells)]
    has_capitals = not any(heading[0].islower() for heading in header.cells.values())
    are_phrases = all(any(" " in text for text in row.cells.values()) for row in wide)
    return not wide or (len(wide) < 4 and (header.follows_a_gap or (has_capitals and are_phrases)))


def _split(
    rows: Sequence[Row], has_header: bool | None, wanted: Sequence[int | str], noun: str
) -> tuple[Row | None, Sequence[Row], list[str]]:
    """The headings, the rows below them, and warnings about any doubtful row left out."""
    index = None if has_header is False else header_index(rows, wanted)
    if index is not None:
        lost = [row for row in rows[:index] if len(row.cells) > 1]
        return rows[index], rows[index + 1 :], [_left_out(row, noun, "a title") for row in lost]
    titles = _count_titles(rows) if len(set(wanted)) != 1 else 0
    body, warnings = rows[titles:], []
    if body and (has_header or (has_header is None and _stands_out(body))):
        if not has_header:
            warnings.append(f"{_left_out(body[0], noun, 'headings')} If not, pass header=False.")
        return body[0], body[1:], warnings
    doubtful = [row for row in rows[:titles] if not body[0].follows_a_gap or not _is_title(row, ())]
    warnings += [_left_out(row, noun, "a title") for row in doubtful]
    if has_header is None and body and _differs_in_kind(body):
        warnings.append(
            f"{noun.capitalize()} {body[0].number} was read as a card. If it holds headings, "
            "change them to Front and Back, or pass header=True."
        )
    if len(body) > 2 and body[1].follows_a_gap and not any(row.follows_a_gap for row in body[2:]):
        warnings.append(
            f"{noun.capitalize()} {body[0].number} may be a title, but was read as a card."
        )
    if has_header is None:
        warnings += [
            f"{noun.capitalize()} {row.number} looks like headings, but was read as a card."
            for row in body[1:4]
            if named_columns(row.cells)
        ]
    return None, body, warnings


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


def _left_out(row: Row, noun: str, role: str) -> str:
    text = quoted(", ".join(row.cells.values()))
    return f"{noun.capitalize()} {row.number}, {text}, was taken for {role} and left out."


def _first_two_columns(
    header: Row | None, body: Sequence[Row], warnings: list[str]
) -> tuple[int, int]:
    used = sorted({column for row in body for column in row.cells})
    if header:
        main = [column for column, heading in header.cells.items() if not is_aside(heading)]
        used = main if len(main) > 1 else used
    if len(used) == 1:
        raise DeckError(
            "There is only one column, so the cards have no backs. Put a tab, semicolon or comma "
            f"between the sides, or pass separator=. For words that match themselves, pass "
            f"columns={used[0]}."
        )
    if len(used) > 2 and _is_numbering(body, used[0]) and all(used[2] in r.cells for r in body):
        raise DeckError(
            f"The first column only counts the rows, so it is unclear which are the cards. Put "
            f"Front and Back above them, or pass columns=({used[1]}, {used[2]}) or "
            f"columns=({used[0]}, {used[1]})."
        )
    if len(used) > 2 and not header:
        warnings.append(f"Only the first two of {len(used)} columns were read; see columns=.")
    return used[0], used[1]


def _is_numbering(body: Sequence[Row], column: int) -> bool:
    cells = [row.cells.get(column, "").rstrip(".)") for row in body]
    return len(body) > 1 and any(
        cells == [str(number) for number in range(start, start + len(body))] for start in (0, 1)
    )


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
    if header and (column := _find(name, header)):
        return column
    if _is_letter(name):
        return letters_to_number(name.upper())
    known = f"The headings are {listed(list(header.cells.values()))}." if header else ""
    raise DeckError(f"No column is headed {name!r}. {known or 'Give its number, from 1.'}")


def letters_to_number(letters: str) -> int:
    return sum((ord(letter) - 64) * 26**place for place, letter in enumerate(reversed(letters)))


def _is_letter(name: str) -> bool:
    return bool(re.fullmatch("[A-Za-z]|A[A-Z]", name))


def _find(name: str, row: Row) -> int | None:
    exact = (column for column, text in row.cells.items() if text == name)
    loose = (column for column, text in row.cells.items() if same_heading(text, name))
    return next(exact, None) or next(loose, None)
