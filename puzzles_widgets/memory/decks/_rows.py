"""Finding the cards in rows of cells: past titles and headings, in the right two columns."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain, takewhile

from ._cleaning import clean_text
from ._columns import Row, Sides, choose_columns, find_heading, is_letter, wanted_columns
from ._damage import check_for_damage
from ._errors import MOST_PAIRS, DeckError, check_count, listed, quoted
from ._headers import are_headings, is_aside, may_be_a_title, may_be_headings, named_columns
from ._reading import Options, Reading

_MOST_TITLE_ROWS = 12
_MOST_BARE_TITLES = 2  # with neither headings nor an empty row to set them off
MOST_ROWS = MOST_PAIRS + 100
"""A reader may stop after this many rows: the deck is too large."""


@dataclass
class Grid:
    """The rows that hold cards, and which of their columns are the front and the back."""

    body: Sequence[Row]
    header: Row | None
    tables: Sequence[Sides]
    """More than one where the headings repeat side by side."""
    noun: str
    """What a row is called in messages."""
    warnings: list[str] = field(default_factory=list)

    def cards(self) -> Iterator[tuple[Row, Sides]]:
        """Where each card is, table by table."""
        for sides in self.tables:
            rows = [row for row in self.body if not self._repeats_headings(row, sides)]
            if len(self.tables) > 1:  # they need not be equally long
                rows = [row for row in rows if not row.cells.keys().isdisjoint(sides)]
            yield from ((row, sides) for row in rows)

    def read(self) -> Reading:
        places = list(self.cards())
        check_count(len(places))
        faults = [
            f"no {side} in {listed(numbers, self.noun)}"
            for index, side in enumerate(("front", "back"))
            if (numbers := [row.number for row, sides in places if sides[index] not in row.cells])
        ]
        if faults:
            raise DeckError(
                f"There is {', and '.join(faults)}. Fill in both sides of each card, or remove it."
            )
        cards = {}
        for row, sides in places:
            where = f"{self.noun} {row.number}"
            if sides != self.tables[0]:
                where += f" (table {self.tables.index(sides) + 1})"
            front, back = (clean_text(row.cells[column], where) for column in sides)
            cards[where] = front, back
        return Reading(list(cards.values()), self.warnings + check_for_damage(cards))

    def _repeats_headings(self, row: Row, sides: Sides) -> bool:
        """As on a new page, or above a further table."""
        if self.header is None:
            return False
        found, headings = ([line.cells.get(at, "") for at in sides] for line in (row, self.header))
        if row.follows_a_gap or row.is_bold:  # elsewhere "back, front" may well be a card
            found, headings = (sorted(map(str.casefold, texts)) for texts in (found, headings))
        return any(found) and found == headings


def find_grid(rows: Sequence[Row], options: Options, noun: str) -> Grid:
    if len(rows) >= MOST_ROWS:
        check_count(len(rows))
    wanted = wanted_columns(options.columns)
    header, body, warnings = _split(rows, options.header, wanted, noun)
    if not body:
        raise DeckError("There are no cards here. Put one on each row: a front, then a back.")
    tables, doubts = choose_columns(header, body, wanted)
    warnings += doubts
    read = set(chain(*tables))
    blank = [row.number for row in body if read.isdisjoint(row.cells)]
    if 0 < len(blank) < len(body):  # such as numbered rows that were never filled in
        warnings.append(f"Left out {listed(blank, noun)}, with neither a front nor a back.")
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
            f"holds half a card. Put both sides on one {noun}, without these labels."
        )


def _further_headings(grid: Grid) -> list[str]:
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
        f"{grid.noun.capitalize()} {number} looks like headings, but was read as a card."
        for number in numbers[:3]
    ]


def header_index(rows: Sequence[Row], wanted: Sequence[int | str] = ()) -> int | None:
    """Where the headings are. Among cards, "front, back" is only one more pair of opposites."""
    headings = [name for name in wanted if isinstance(name, str) and not is_letter(name)]
    for index, row in enumerate(rows[:_MOST_TITLE_ROWS]):
        if headings and all(find_heading(name, row) for name in headings):
            return index
        if are_headings(row.cells) and _could_be_titles(rows[:index], row):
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
    return None, body, warnings + (_doubts(body, has_header, noun) if body else [])


def _doubts(body: Sequence[Row], has_header: bool | None, noun: str) -> list[str]:
    """A warning if the first card may be none."""
    first = f"{noun.capitalize()} {body[0].number}"
    is_set_off = len(body) > 2 and body[1].follows_a_gap
    is_set_off = is_set_off and not any(row.follows_a_gap for row in body[2:])
    if is_set_off or (has_header is None and _alone(may_be_a_title, body)):
        return [f"{first} may be a title, but was read as a card."]
    if has_header is None and (_differs_in_kind(body) or _alone(may_be_headings, body)):
        return [
            f"{first} was read as a card. If it holds headings, change them to Front and Back, "
            "or pass header=True."
        ]
    return []


def _alone(looks_odd: Callable[[Mapping[int, str]], bool], rows: Sequence[Row]) -> bool:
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


def _left_out(row: Row, noun: str, role: str) -> str:
    text = quoted(", ".join(row.cells.values()))
    return f"{noun.capitalize()} {row.number}, {text}, was taken for {role} and left out."
