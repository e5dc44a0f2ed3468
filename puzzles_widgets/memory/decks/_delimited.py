"""CSV, TSV, Quizlet exports and pasted text: working out the separators and the quoting."""

import re
from collections.abc import Sequence

from ._columns import Row
from ._errors import DeckError, listed
from ._reading import SEPARATORS, Options, Reading
from ._rows import Grid, find_grid, header_index
from ._splitting import QuotingError, split_plainly, split_quoted, unify_line_ends
from ._typed_lists import BULLETS, DASHES, with_one_dash, without_markers

_EXPORTED = ("\t", ";", ",", "|")  # where several fit, the earlier wins
_TYPED = (*DASHES, " = ", " → ", " -> ", ": ", "=", "，", "；", "：")
_DECLARATION = re.compile(r'"?sep=(.)"?[,;\t]*(?=\n)', re.IGNORECASE)
_QUOTED_CELL = re.compile(r'(?<![^\t;,|\n ])"[^"]*(?:""[^"]*)*"(?= *(?:[\t;,|\n]|$))')
_SAMPLE = 200_000


def read_delimited(text: str, options: Options) -> Reading:
    from_windows = "\r\n" in text
    text, separator = unify_line_ends(text), options.separator
    if declared := _DECLARATION.match(text):
        text, separator = text[declared.end() :], separator or declared[1]
    between_cards = options.card_separator
    warnings: list[str] = []
    if not between_cards and not declared and (side := _side_between_semicolons(text, separator)):
        separator, between_cards = side, ";"
    if between_cards and between_cards != "\n":
        separator = separator or _choose_separator(text.replace(between_cards, "\n"))
        rows, noun = split_plainly(text, separator, between_cards), "card"
    else:
        text, warnings = _unlisted(text, separator)
        separator = separator or _choose_separator(text)
        if separator in DASHES:
            text, doubts = with_one_dash(text, separator)
            warnings += doubts
        rows, noun = _split_lines(text, separator, from_windows), "line"
    grid = find_grid(rows, options, noun)
    if options.columns is None:
        _check_for_strays(grid, separator, text)
    grid.warnings += warnings
    return grid.read()


def _unlisted(text: str, separator: str | None) -> tuple[str, list[str]]:
    """Without a typed list's numbers or bullets. In a table, "1. FC Köln" is what it says."""
    if not (found := without_markers(text)):
        return text, []
    bare, items, marker = found
    separator = separator or _choose_separator(bare)
    marks = DASHES if separator in DASHES else (separator,)
    is_typed = separator not in _EXPORTED or (separator == "," and not _is_bare(",", bare))
    with_sides = sum(any(mark in item for mark in marks) for item in items)
    is_a_column = "\t" in text and with_sides < len(items)  # as in "1.<tab>first"
    if not (is_typed or marker in BULLETS) or is_a_column or 2 * with_sides <= len(items):
        return text, []
    advice = " To keep them, put a tab between the sides." if is_typed else ""
    return bare, [f"The list's numbers or bullets, such as {marker!r}, were left out.{advice}"]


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
    splits = {mark: split_plainly(sample, mark) for mark in _EXPORTED + _TYPED if mark in sample}
    if dashes := [dash for dash in DASHES if dash in splits]:  # they count as one separator
        dash = max(dashes, key=lambda mark: _share_split(splits[mark]))
        splits[dash] = split_plainly(with_one_dash(sample, dash)[0], dash)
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
        f"The sides could be split at {exported!r} or at {typed!r}. Put a tab between them, or "
        f"pass separator={typed!r} or separator={exported!r}."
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
    """Spreadsheets quote cells, but to Quizlet a quote is a character like any other."""
    plain = split_plainly(text, separator)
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
            raise QuotingError(f"A quote in line {row.number} is not closed in its cell. Close it.")
    needed = '["\t\n,;]' if from_windows else '["\t\n]'  # Excel quotes commas too
    was_needed = any(
        cell.count('"') == 1 or not cell.endswith('"') or re.search(needed, cell[1:-1])
        for _, cell in opened
    )
    words = sum(any(map(str.isalpha, cell)) for _, cell in cells)
    return rows if was_needed or len(opened) >= words else plain


def _check_for_strays(grid: Grid, separator: str, text: str) -> None:
    """Refuse rows that a separator inside a side has split in the wrong place."""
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
            "begins. Export again with Tab between the sides, or put such sides in double quotes. "
            f"If the extra cells are notes, pass columns={grid.tables[0]}."
        )


def _is_spaced_unevenly(text: str, separator: str) -> bool:
    """As in "small, little,petit", where one comma is prose and the other is not."""
    mark = re.escape(separator)
    lines = _masked(text[:_SAMPLE]).split("\n")
    mixed = [re.search(rf"{mark} \S", line) and re.search(rf"{mark}\w", line) for line in lines]
    return 2 * sum(map(bool, mixed)) > sum(separator in line for line in lines)
