"""Tables: finding the cards in rows of cells, past titles and headings, in the right columns."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, combinations, pairwise, takewhile

from puzzles_widgets.decks.cards.pairs import MOST_CHARACTERS
from puzzles_widgets.decks.faces import clean_text, reading_of
from puzzles_widgets.decks.problems import DeckError, Problem, Setting, listed, quoted
from puzzles_widgets.decks.reading import (
    MOST_ROWS,
    Columns,
    Options,
    Reading,
    Row,
    are_few,
    check_count,
)

from .columns import ROWS_JUDGED, Column
from .headings import (
    LIKELY,
    SURE,
    is_section,
    named_columns,
    points_as_headings,
    same_heading,
    understand,
)
from .verdict import Choice, Reader, judge, rivals_among

Sides = tuple[int, int]
"""The front's column and the back's."""

_MOST_TITLE_ROWS = 12
_COLUMNS_JUDGED = 12
_OPTION = re.compile(r"(?:\w+[ _-]|option|choice)?([A-F1-6])", re.IGNORECASE)
_POINTS_AS_A_CARD = 1.1  # what the evidence for headings has to beat
_POINTS_BY_ROLE = {"front": 3, "back": 3, "language": 3, "word class": 1}
_POINTS_BY_ROLE |= {"reading": -2, "detail": -2, "aside": -3}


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
    notes: list[Problem] = field(default_factory=list)

    def cards(self) -> Iterator[tuple[Row, Sides]]:
        """Where each card is, table by table. The tables need not be equally long."""
        for sides in self.tables:
            for row in self.body:
                if len(self.tables) == 1 or not row.cells.keys().isdisjoint(sides):
                    yield row, sides

    def read(self) -> Reading:
        """The pairs. A few rows that make no card are skipped, and more are refused."""
        found = list(self.cards())
        flaws: dict[str, list[int]] = {}
        cards = []
        for row, sides in found:
            place = f"{self.noun} {row.number}"
            if sides != self.tables[0]:
                place += f" (table {self.tables.index(sides) + 1})"
            if not all(column in row.cells for column in sides):
                flaw = "no back" if sides[0] in row.cells else "no front"
                flaws.setdefault(flaw, []).append(row.number)
                continue
            try:
                front, back = (clean_text(row.cells[column], place) for column in sides)
                cards.append((place, (front, back)))
            except DeckError:
                flaw = f"a face that is blank or over {MOST_CHARACTERS:,} characters"
                flaws.setdefault(flaw, []).append(row.number)
                if not are_few(len(flaws[flaw]), len(found)):
                    raise
            check_count(len(cards))
        said = ", and ".join(f"{flaw} in {listed(at, self.noun)}" for flaw, at in flaws.items())
        if flaws and not are_few(len(found) - len(cards), len(found)):
            raise DeckError(f"There is {said}.", "Fill in both sides of each card, or remove it.")
        skipped = [Problem(f"Skipped what makes no card: there is {said}.")] if flaws else []
        return reading_of(cards, self.warnings + skipped)._replace(notes=self.notes)

    def leave_out(self, rows: Sequence[Row], role: str, *, is_sure: bool) -> None:
        """Take rows that are no cards from the body, and say so."""
        if rows:
            numbers = {row.number for row in rows}
            self.body = [row for row in self.body if row.number not in numbers]
            problem = Problem(f"{_subject(rows, self.noun)} taken for {role} and left out.")
            (self.notes if is_sure else self.warnings).append(problem)


def _subject(rows: Sequence[Row], noun: str) -> str:
    where = listed([row.number for row in rows], noun).capitalize()
    text = quoted(", ".join(rows[0].cells.values()))
    return f"{where}, {text}, was" if len(rows) == 1 else f"{where}, such as {text}, were"


def find_grid(rows: Sequence[Row], options: Options, noun: str) -> Grid:
    """The grid of cards in some rows, which messages call by `noun`."""

    def read(options: Options) -> Reading:
        return find_grid(rows[: 2 * ROWS_JUDGED], options, noun).read()

    if len(rows) >= MOST_ROWS:
        check_count(len(rows))
    rows = [row for row in rows if row.cells]
    grid = Grid(rows, None, [], noun, [])
    if rows and options.header is not False:
        options = _take_headings(grid, options, read)
    _check_for_cards(grid)
    if wanted := wanted_columns(options.columns):
        sides = wanted_sides(wanted, grid.header)
        grid.tables = _side_by_side(grid.header, sides) if all(map(_is_name, wanted)) else [sides]
    else:
        ranked = likeliest_sides(grid.header, grid.body)
        grid.tables = _side_by_side(grid.header, ranked[0])
        # However clear the winner, other columns may make a deck as well.
        for doubt in unread_columns(grid.header, grid.body, list(chain(*grid.tables))):
            others = [(Setting("columns", sides),) for sides in ranked if len(grid.tables) == 1]
            grid.warnings.append(doubt._replace(rivals=rivals_among(others, read, options)))
    _leave_out_sections(grid)
    _look_up_answers(grid)
    _check_for_cards(grid)
    odd = [row for row in grid.body[:4] if named_columns(row.cells)]
    if options.header is not False and len(odd) == 1 and len("".join(odd[0].cells.values())) > 4:
        cause = f"{noun.capitalize()} {odd[0].number} looks like headings, but was read as a card."
        grid.warnings.append(Problem(cause))
    return grid


def _check_for_cards(grid: Grid) -> None:
    if not grid.body:
        raise DeckError("There are no cards here.", "Put one on each row: a front, then a back.")


# Titles and headings


def _take_headings(grid: Grid, options: Options, read: Reader) -> Options:
    """Move any headings out of the grid's body. The options returned say whether there were any."""
    rows = grid.body
    index, points = _likeliest_headings(rows, wanted_columns(options.columns))

    def guess(options: Options) -> str:
        taken = "taken for headings and left out" if options.header else "read as a card"
        return f"{_subject([rows[index]], grid.noun)} {taken}."

    if options.header is None:
        choices: dict[Choice, float] = {
            (Setting("header", True),): points if points >= SURE else min(points, LIKELY),
            (Setting("header", False),): _POINTS_AS_A_CARD,
        }
        taken, doubts = judge(choices, read, options, guess)
        grid.warnings += doubts
        if not taken.header:
            return options
        if not doubts:  # even "front, back" may be a card
            rivals = rivals_among(list(choices), read, options)
            grid.notes.append(guessed_headings(guess(taken))._replace(rivals=rivals))
    grid.header = rows[index]
    grid.body = rows[index + 1 :]
    grid.leave_out([row for row in rows[:index] if len(row.cells) == 1], "a title", is_sure=True)
    grid.leave_out([row for row in rows[:index] if len(row.cells) > 1], "a title", is_sure=False)
    return replace(options, header=True)


def header_index(rows: Sequence[Row], wanted: Sequence[int | str] = ()) -> int | None:
    """Where the headings are, if there are likely to be any."""
    index, points = _likeliest_headings(rows, wanted) if rows else (0, 0)
    return index if points >= LIKELY else None


def guessed_headings(cause: str) -> Problem:
    return Problem(cause, "If it is a card, {set} {}.", [Setting("header", False)])


def _likeliest_headings(rows: Sequence[Row], wanted: Sequence[int | str]) -> tuple[int, float]:
    """The row that may hold headings, and its points. Only titles may stand above it."""
    names = [name for name in wanted if isinstance(name, str) and _is_name(name)]
    top = list(enumerate(rows[:_MOST_TITLE_ROWS]))
    for index, row in top:
        if names and all(_find_heading(name, row) for name in names):
            return index, 2 * SURE
    points = {
        index: points_as_headings(row, rows[index + 1 : index + 1 + ROWS_JUDGED])
        for index, row in top
        if len(row.cells) > 1 and _could_be_titles(rows[:index], row)
    }
    first = next(iter(points), 0)
    index = next((index for index in points if points[index] >= SURE), first)
    return index, points.get(index, 0)


def _could_be_titles(rows: Sequence[Row], header: Row) -> bool:
    """Whether rows above headings are no cards. Among cards, "front, back" is one more pair."""
    wide = [row for row in rows if len(row.cells) >= len(header.cells)]
    has_capitals = not any(heading[0].islower() for heading in header.cells.values())
    are_phrases = all(any(" " in text for text in row.cells.values()) for row in wide)
    return not wide or (len(wide) < 4 and (header.follows_a_gap or (has_capitals and are_phrases)))


def _leave_out_sections(grid: Grid) -> None:
    """Take titles, further headings and rows that were never filled in from the grid's body."""
    rows = grid.body
    front, back = grid.tables[0]
    again = [row for row in rows if grid.header and _share(row, grid.header, (front, back))]
    fronts = Column(front, [row for row in rows if len(row.cells) > 1])
    if front != back and fronts.cells:
        top = list(takewhile(lambda row: len(row.cells) == 1, rows[:_MOST_TITLE_ROWS]))
        if 0 < len(top) < len(rows) and rows[len(top)].follows_a_gap:
            grid.leave_out(top, "a title", is_sure=all(_is_title(row, None) for row in top))
        numbers = {row.number for row in again}
        headed = [row for row, after in pairwise(rows) if after.number in numbers]
        grid.leave_out([row for row in headed if len(row.cells) == 1], "a title", is_sure=True)
        titles = [row for row in grid.body[:-1] if _is_title(row, fronts)]
        grid.leave_out(titles if 2 * len(titles) < len(rows) else [], "a title", is_sure=False)
    grid.leave_out(again, "headings", is_sure=True)
    if header := grid.header:
        gaps_tell = 2 * sum(row.follows_a_gap for row in rows) <= len(rows)
        further = [
            row
            for row in grid.body
            if row.is_bold or (row.follows_a_gap and gaps_tell) or _share(row, header, [back])
            if named_columns(row.cells)
        ]
        further += filter(is_section, grid.body if is_section(header) else [])
        grid.leave_out(further, "headings", is_sure=False)
    read = set(chain(*grid.tables))
    blank = [row.number for row in grid.body if read.isdisjoint(row.cells)]
    if 0 < len(blank) < len(grid.body):
        cause = f"Left out {listed(blank, grid.noun)}, with neither a front nor a back."
        grid.warnings.append(Problem(cause))
        grid.body = [row for row in grid.body if not read.isdisjoint(row.cells)]


def _look_up_answers(grid: Grid) -> None:
    """In a quiz whose answers only name one of its columns of options, put that option."""
    back = grid.tables[0][1]
    headings = grid.header.cells if grid.header else {}
    found = ((at, _OPTION.fullmatch(text)) for at, text in headings.items() if at != back)
    options = {heading[1].upper(): at for at, heading in found if heading}
    chosen = [options.get(row.cells.get(back, "").upper()) for row in grid.body]
    if len(options) > 2 and all(at in row.cells for row, at in zip(grid.body, chosen, strict=True)):
        rows = zip(grid.body, filter(None, chosen), strict=True)
        grid.body = [replace(row, cells=row.cells | {back: row.cells[at]}) for row, at in rows]
        grid.warnings.append(Problem("Each answer is the option that its row names."))


def _share(row: Row, header: Row, columns: Sequence[int]) -> bool:
    """Whether a row has the headings' words in these columns."""
    texts, names = ([line.cells.get(at, "").casefold() for at in columns] for line in (row, header))
    return any(texts) and texts == names


def _is_title(row: Row, fronts: Column | None) -> bool:
    """Whether a row is a lone cell that reads as a title, and not as one more of the fronts."""
    (column, text), *more = row.cells.items()
    if more or text[0].islower() or not any(map(str.isalpha, text)):
        return False
    if fronts is None or row.is_bold:
        return True
    is_unlike = " " in text or fronts.capitals < 1 or not fronts.kind.isupper()
    return column <= fronts.at and (is_unlike or row.follows_a_gap)


# Which columns are the front and the back


def likeliest_sides(header: Row | None, body: Sequence[Row]) -> list[Sides]:
    """The ways to take two columns for the sides, the best first."""
    rows = [row for row in body if len(row.cells) > 1][:ROWS_JUDGED] or body
    filled = Counter(chain.from_iterable(row.cells for row in rows))
    headings = header.cells if header else {}
    named = named_columns(headings)
    fullest = sorted(filled, key=lambda at: (-filled[at], at))[:_COLUMNS_JUDGED]
    used = sorted({*fullest, *(named or ())})
    if len(used) < 2:
        raise DeckError(
            "There is only one column, so the cards have no backs.",
            "Put a tab, semicolon or comma between the sides, or {set} {}. "
            "For words that match themselves, {set} {}.",
            [Setting("separator"), Setting("columns", used[0])],
        )
    table = [Column(at, rows) for at in used]
    # A merged heading also stands over the next column, as over articles and their nouns.
    over = {at: at - (at not in headings and at < max(headings, default=0)) for at in used}
    roles = {at: understand(headings.get(over[at], "")).role for at in used}
    merits = {
        column.at: (column.merit(table) if column.cells else -9)
        + _POINTS_BY_ROLE.get(roles[column.at], 0)
        + (1.5 if named and over[column.at] in named else 0)
        - 0.1 * place  # other things being equal, the cards come first
        for place, column in enumerate(table)
    }
    ranked = sorted(combinations(used, 2), key=lambda sides: -sum(merits[at] for at in sides))
    return [(b, a) if (b, a) == named else (a, b) for a, b in ranked]


def _side_by_side(header: Row | None, sides: Sides) -> list[Sides]:
    if not header or not all(column in header.cells for column in sides):
        return [sides]
    names = {column: text.casefold().rstrip(" :") for column, text in header.cells.items()}
    fronts, backs = ([c for c in names if names[c] == names[side]] for side in sides)
    tables = list(zip(fronts, backs, strict=False))
    are_apart = all(max(left) < min(right) for left, right in pairwise(tables))
    return tables if sides in tables and are_apart else [sides]


def unread_columns(header: Row | None, body: Sequence[Row], read: Collection[int]) -> list[Problem]:
    """A warning about the filled columns that are left out, unless they are notes or numbering."""
    headings = header.cells if header else {}

    def is_expected(at: int) -> bool:
        if understand(headings.get(at, "")).role == "aside":
            return True
        column = Column(at, body)
        is_a_tag = not header and len(column.cells) > 2 and len(set(column.cells)) == 1
        return is_a_tag or (header is not None and column.kind == "count")

    def named(columns: Collection[int]) -> str:
        names = (quoted(headings[at]) if at in headings else at for at in columns)
        return listed(list(dict.fromkeys(names)), "column")

    used = sorted({at for row in body for at in row.cells})
    unread = [at for at in used if at not in read]
    unread = [at for place, at in enumerate(unread) if place > 100 or not is_expected(at)]
    if not unread:
        return []
    cause = f"Read {named(read)}, and left out {named(unread)}."
    if not header and list(read) == used[:2]:
        cause = f"Only the first two of {len(used)} columns were read."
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
    if not _is_name(name):
        return letters_to_number(name.upper())
    known = f"The headings are {listed(list(header.cells.values()))}." if header else ""
    raise DeckError(f"No column is headed {name!r}.", known or "Give its number, from 1.")


def letters_to_number(letters: str) -> int:
    return sum((ord(letter) - 64) * 26**power for power, letter in enumerate(reversed(letters)))


def _is_name(column: int | str) -> bool:
    """Whether a column is given by its heading, and not by its number or letter."""
    return isinstance(column, str) and not re.fullmatch("[A-Za-z]|A[A-Z]", column)


def _find_heading(name: str, row: Row) -> int | None:
    exact = (column for column, text in row.cells.items() if text == name)
    loose = (column for column, text in row.cells.items() if same_heading(text, name))
    return next(exact, None) or next(loose, None)
