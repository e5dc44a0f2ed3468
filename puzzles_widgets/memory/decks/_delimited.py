"""The reader of delimited text: CSV, TSV, Quizlet exports and typed lists."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from .._cards.pairs import MOST_CHARACTERS
from ._problems import DeckError, Problem, Setting, listed
from ._reading import MOST_ROWS, SEPARATORS, Options, Reading, Row, filled
from ._tables import Grid, find_grid, header_index

_DASHES = (" - ", " – ", " — ")
_EXPORTED = ("\t", ";", ",", "|")  # where several fit, the earlier wins
_TYPED = (*_DASHES, " = ", " → ", " -> ", ": ", "=", "，", "；", "：")
_DECLARATION = re.compile(r'"?sep=(.)"?[,;\t]*(?=\n)', re.IGNORECASE)
_QUOTED_CELL = re.compile(r'(?<![^\t;,|\n ])"[^"]*(?:""[^"]*)*"(?= *(?:[\t;,|\n]|$))')
_SAMPLE = 200_000


def read_delimited(text: str, options: Options) -> Reading:
    from_windows = "\r\n" in text
    text, separator = unify_line_ends(text), options.separator
    if declared := _DECLARATION.match(text):
        text, separator = text[declared.end() :], separator or declared[1]
    between_cards = options.card_separator
    warnings: list[Problem] = []
    if not between_cards and not declared and (side := _side_between_semicolons(text, separator)):
        separator, between_cards = side, ";"
    if between_cards and between_cards != "\n":
        separator = separator or _choose_separator(text.replace(between_cards, "\n"))
        rows, noun = _split_plainly(text, separator, between_cards), "card"
    else:
        text, warnings = _unlisted(text, separator)
        separator = separator or _choose_separator(text)
        if separator in _DASHES:
            text, doubts = _with_one_dash(text, separator)
            warnings += doubts
        rows, noun = _split_lines(text, separator, from_windows), "line"
    grid = find_grid(rows, options, noun)
    if options.columns is None:
        _check_for_strays(grid, separator, text)
    grid.warnings += warnings
    return grid.read()


def _unlisted(text: str, separator: str | None) -> tuple[str, list[Problem]]:
    """The text without a typed list's numbers or bullets. In a table, "1. FC Köln" is kept."""
    if not (found := _without_markers(text)):
        return text, []
    bare, items, marker = found
    separator = separator or _choose_separator(bare)
    marks = _DASHES if separator in _DASHES else (separator,)
    is_typed = separator not in _EXPORTED or (separator == "," and not _is_bare(",", bare))
    with_sides = sum(any(mark in item for mark in marks) for item in items)
    is_a_column = "\t" in text and with_sides < len(items)  # as in "1.<tab>first"
    if not (is_typed or marker in _BULLETS) or is_a_column or 2 * with_sides <= len(items):
        return text, []
    fix = "To keep them, put a tab between the sides." if is_typed else ""
    cause = f"The list's numbers or bullets, such as {marker!r}, were left out."
    return bare, [Problem(cause, fix)]


def _side_between_semicolons(text: str, separator: str | None) -> str | None:
    """The separator between sides, if semicolons part the cards, as Quizlet can export them."""
    text = text.strip()
    sample = _masked(text[:_SAMPLE])
    cards = [card for card in sample.split(";") if card.strip()]
    side = separator or ("\t" if "\t" in sample else ",")
    if side == ";" or sum(side in card for card in cards) < 2:
        return None
    if "\n" not in text:
        return side
    # Some cards may have several lines, unless the lines themselves make a table.
    lines = [line for line in sample.split("\n") if line]
    semicolons = {line.count(";") for line in lines}
    if text.endswith(";"):
        is_table = side == "," and len(semicolons) == 1 and semicolons != {1}
    else:
        is_table = (semicolons == {1} and side == ",") or all(
            line.count(side) == 1 for line in lines
        )
    whole_cards = cards if len(text) <= _SAMPLE else cards[:-1]
    is_regular = all(card.count(side) == 1 for card in whole_cards)
    return side if is_regular and not is_table and "; " not in sample else None


def _choose_separator(text: str) -> str:
    sample = _masked(text.lstrip()[:_SAMPLE])
    splits = {mark: _split_plainly(sample, mark) for mark in _EXPORTED + _TYPED if mark in sample}
    if dashes := [dash for dash in _DASHES if dash in splits]:  # they count as one separator
        dash = max(dashes, key=lambda mark: _share_split(splits[mark]))
        splits[dash] = _split_plainly(_with_one_dash(sample, dash)[0], dash)
    for mark, rows in splits.items():
        if header_index(rows) is not None:
            return mark
    shares = {mark: _share_split(splits.get(mark, [])) for mark in _EXPORTED + _TYPED}
    # Prose has no tabs, and puts a space after a semicolon: these are separators even where some
    # rows lack them, and such rows are then reported and not split at a comma.
    if shares["\t"] >= 0.5:
        return "\t"
    if shares[";"] > 0.5 and 2 * sample.count("; ") < sample.count(";"):
        return ";"
    if shares["|"] == shares[","] == 1 and not _is_bare(",", sample):
        return "|"
    exported, typed = (max(marks, key=shares.__getitem__) for marks in (_EXPORTED, _TYPED))
    if not shares[typed] or shares[exported] > shares[typed]:
        return exported
    if shares[exported] > 0.5 and _is_bare(exported, sample):
        return exported
    if shares[exported] < shares[typed]:
        return typed
    if not any(map(str.isalpha, sample)):  # sums, such as "5 - 3,2"
        return exported
    raise DeckError(
        f"The sides could be split at {exported!r} or at {typed!r}.",
        "Put a tab between them, or {set} {} or {}.",
        [Setting("separator", typed), Setting("separator", exported)],
    )


def _masked(text: str) -> str:
    """The text with the separators inside quoted cells taken out."""
    return _QUOTED_CELL.sub(
        lambda cell: re.sub(r"[^\w#]", "", cell[0]) or "x" * (cell[0] != '""'), text
    )


def _is_bare(mark: str, text: str) -> bool:
    """Whether a mark is used as programs use it, and not only as in prose or in 0,5."""
    mark = re.escape(mark)
    return bool(re.search(rf"(?<!\d){mark}(?! )|{mark}(?![ \d])", text))


def _share_split(rows: Sequence[Row]) -> float:
    """The share of rows that have two sides, not counting titles that an empty row sets off."""
    start = next((index for index, row in enumerate(rows[:12]) if row.follows_a_gap), 0)
    rows = rows[start:] if 2 * start <= len(rows) else rows
    return sum(len(row.cells) > 1 for row in rows) / max(len(rows), 1)


def _split_lines(text: str, separator: str, from_windows: bool) -> list[Row]:
    """A row for each line. Spreadsheets quote cells, but to Quizlet a quote is just a character."""
    plain = _split_plainly(text, separator)
    cells = [(row, cell) for row in plain for cell in row.cells.values()]
    opened = [(row, cell) for row, cell in cells if cell.startswith('"')]
    if len(separator) > 1 or not opened:
        return plain
    try:
        rows = split_quoted(text, separator)
    except QuotingError:
        looks_quoted = 2 * len(opened) > len(cells) or any('""' in cell for _, cell in opened)
        unclosed = any(cell.count('"') % 2 for _, cell in opened)
        if looks_quoted or (unclosed and separator != "\t"):
            raise
        return plain
    if separator != "\t":
        return rows
    for row in rows:
        if any("\n" in cell and "\t" in cell for cell in row.cells.values()):
            if all(len(line.cells) > 1 for line in plain):
                return plain  # one card opens a quote, and a later one happens to close it
            raise QuotingError(
                f"A quote in line {row.number} is not closed in its cell.", "Close it."
            )
    needed = '["\t\n,;]' if from_windows else '["\t\n]'  # Excel quotes commas too
    was_needed = any(
        cell.count('"') == 1 or not cell.endswith('"') or re.search(needed, cell[1:-1])
        for _, cell in opened
    )
    words = sum(any(map(str.isalpha, cell)) for _, cell in cells)
    return rows if was_needed or len(opened) >= words else plain


def _check_for_strays(grid: Grid, separator: str, text: str) -> None:
    """Refuse rows that a separator inside a side has split wrongly."""
    if separator == "\t":
        return
    last = max(grid.tables[0])
    if grid.header:
        last = max(grid.header.cells)
        if all(row.width == grid.header.width for row in grid.body):
            return
    strays = [row.number for row in grid.body if max(row.cells) > last]
    is_table = not grid.header and len({row.width for row in grid.body}) == 1
    if is_table and separator not in _TYPED and not _is_spaced_unevenly(text, separator):
        return
    if strays:
        names = {mark: f"{name}s" for name, mark in SEPARATORS.items()}
        raise DeckError(
            f"There are extra unquoted {names.get(separator, repr(separator))} in "
            f"{listed(strays, grid.noun)}, so it is unclear where the front ends and the back "
            "begins.",
            "Export again with Tab between the sides, or put such sides in double quotes. "
            "If the extra cells are notes, {set} {}.",
            [Setting("columns", grid.tables[0])],
        )


def _is_spaced_unevenly(text: str, separator: str) -> bool:
    """Whether lines are like "small, little,petit", where only one comma is prose."""
    mark = re.escape(separator)
    lines = _masked(text[:_SAMPLE]).split("\n")
    mixed = [re.search(rf"{mark} \S", line) and re.search(rf"{mark}\w", line) for line in lines]
    return 2 * sum(map(bool, mixed)) > sum(separator in line for line in lines)


# Cutting text into rows of cells, once the separators are known

_Records = Iterable[tuple[int, list[str]]]

_MOST_COLUMNS = 16_384  # as in a spreadsheet
_RULE = re.compile(r":?[-=]{3,}:?")


class QuotingError(DeckError):
    """The text does not follow CSV's rules for quotes."""


def unify_line_ends(text: str) -> str:
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")


def _split_plainly(text: str, separator: str, card_separator: str = "\n") -> list[Row]:
    """The rows of a text with no quoting, as Quizlet exports."""
    lines = enumerate(_pieces(text, card_separator), start=1)
    return _rows((number, line.split(separator, _MOST_COLUMNS)) for number, line in lines)


def split_quoted(text: str, separator: str) -> list[Row]:
    """The rows of a text with CSV's quoting, as spreadsheets and Anki export."""
    try:
        return _rows(_csv_records(text, separator))
    except QuotingError:
        padded = f'" +(?={re.escape(separator)}|$)'  # spaces after a closing quote
        return _rows(_csv_records(re.sub(padded, '"', text, flags=re.MULTILINE), separator))


def _csv_records(text: str, separator: str) -> _Records:
    if separator in ('"', "\n", "\r"):
        cause = f"{separator!r} cannot separate a card's sides here."
        raise DeckError(cause, "{Set} {}.", [Setting("separator")])
    lines = (line + "\n" for line in _pieces(text, "\n"))
    reader = csv.reader(lines, delimiter=separator, strict=True, skipinitialspace=separator != " ")
    number = 1
    try:
        for cells in reader:
            yield number, cells[:_MOST_COLUMNS]
            number = reader.line_num + 1
    except csv.Error as error:
        if "field limit" in str(error):
            raise DeckError(
                f"A cell in line {number} runs far past the limit of {MOST_CHARACTERS:,} "
                "characters.",
                "Shorten it, or close its quote.",
            ) from None
        raise QuotingError(
            f"A quote in line {number} is not closed where its cell ends.",
            'Close it, and write any quote inside a quoted cell twice ("").',
        ) from None


def _pieces(text: str, separator: str) -> Iterator[str]:
    """A lazy `str.split`, so that an overlong text is refused early."""
    start = 0
    while (end := text.find(separator, start)) >= 0:
        yield text[start:end]
        start = end + len(separator)
    yield text[start:]


def _rows(records: _Records) -> list[Row]:
    rows: list[Row] = []
    gap = False
    for number, record in records:
        cells = filled(enumerate(record, start=1)) if any(record) else {}
        is_empty = all(map(_RULE.fullmatch, cells.values()))  # or a line under the headings
        if not is_empty:
            rows.append(Row(number, cells, len(record), gap))
        if len(rows) == MOST_ROWS:
            break
        gap = is_empty
    return rows


# What a word processor adds to a typed list: numbers, bullets and a mixture of dashes

_BULLETS = "•◦▪‣●○■\uf0b7\uf0a7"  # the last two are Word's, in its symbol fonts

_DASH = re.compile("|".join(_DASHES))
_NO_ENDING = re.compile(r", (?=[-–] [-–—] )")  # a plural, as in "der Lehrer, - - teacher"
_MARKER = re.compile(
    rf"[ \t]*(?:\(?(?P<count>[0-9]{{1,5}}|[a-z])[.)](?:\s+|(?<=\d.)(?=[^\W\d]))"
    rf"|(?P<bullet>[{_BULLETS}]\s*|[-–*·]\s+))(?=\S)"
)
_MOST_UNMARKED = 3  # titles and headings above the list
_MOST_LINES = 3 * MOST_ROWS  # with empty ones between the cards


def _without_markers(text: str) -> tuple[str, list[str], str] | None:
    """The bare text, the items and the first marker of a numbered or bulleted list, or None."""
    lines = text.split("\n", _MOST_LINES)
    found = {at: _MARKER.match(line) for at, line in enumerate(lines) if line.strip()}
    markers = {at: marker for at, marker in found.items() if marker}
    unmarked = found.keys() - markers.keys()
    if len(markers) < max(2, len(unmarked)) or len(unmarked) > _MOST_UNMARKED:
        return None
    if max(unmarked, default=-1) > min(markers):
        return None
    for at, marker in markers.items():
        lines[at] = lines[at][marker.end() :]
    items, marks = [lines[at] for at in markers], list(markers.values())
    if _are_bullets(marks, items) or _are_counts(marks, items):
        return "\n".join(lines), items, marks[0][0].strip()
    return None


def _are_bullets(markers: Sequence[re.Match[str]], items: Sequence[str]) -> bool:
    bullets = {(marker["bullet"] or "").strip() for marker in markers}
    if "" in bullets:
        return False
    may_be_signs = any(re.match(r"[\d(.$€£]|\w\b", item) for item in items)  # "- 5", "- x"
    are_words = any(re.match(r"[^\W\d]{2}", item) for item in items)
    return bullets <= set(_BULLETS) or (len(bullets) == 1 and (are_words or not may_be_signs))


def _are_counts(markers: Sequence[re.Match[str]], items: Sequence[str]) -> bool:
    counts = [marker["count"] for marker in markers]
    if not all(counts):
        return False
    numbers = [int(count) if count.isdigit() else ord(count) - ord("a") + 1 for count in counts]
    counts_up = all(
        after == before + 1 or after == 1 < before for before, after in pairwise(numbers)
    )
    # In "1. Person", "2. Person", the number is all that tells the fronts apart.
    fronts = {re.split(r" [-–—=→]|[:=,\t]", item, maxsplit=1)[0] for item in items}
    are_needed = 3 * len(fronts) <= 2 * len(items)
    return counts_up and (numbers[0] == 1 or len(numbers) > 2) and not are_needed


def _with_one_dash(text: str, dash: str) -> tuple[str, list[Problem]]:
    """The text with `dash` between all sides, where autocorrect has changed some, and warnings."""
    text = _NO_ENDING.sub(",\xa0", text)
    lines = text.split("\n", _MOST_LINES)
    dashed = [at for at, line in enumerate(lines) if _DASH.search(line)]
    odd = [at for at in dashed if dash not in lines[at]]
    if not odd:
        return text, []  # any other dashes are inside the sides
    if odd == dashed[:1] != dashed:
        if not lines[odd[0] + 1].strip() and all(lines[at - 1].strip() for at in dashed[2:]):
            return text, []  # a title that an empty line sets off
        cause = f"Line {odd[0] + 1} has another dash than the rest."
        return _DASH.sub(dash, text), [Problem(cause, "If it is a title, remove it.")]
    return _DASH.sub(dash, text), []
