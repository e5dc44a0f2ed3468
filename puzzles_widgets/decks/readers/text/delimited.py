"""The reader of delimited text: CSV, TSV, Quizlet exports and typed lists."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import islice, pairwise
from typing import NamedTuple

from puzzles_widgets.decks.problems import DeckError, Problem, Setting, listed
from puzzles_widgets.decks.reading import (
    LONG_LIST,
    MOST_LINES,
    MOST_ROWS,
    SEPARATORS,
    Options,
    Reading,
    Row,
    are_few,
    check_count,
    filled,
)
from puzzles_widgets.decks.tables.columns import ROWS_JUDGED
from puzzles_widgets.decks.tables.grid import find_grid, header_index
from puzzles_widgets.decks.tables.verdict import judge

from .lines import alternating_marks, read_in_turn
from .separators import DASHES, ENCLOSED, TABULAR, WEAK, evened_out, separators_in
from .typed_lists import joined_lines, with_other_separators, without_markers, without_wrapping

_DECLARATION = re.compile(r'"?sep=(.)"?[,;\t]*(?=\n)', re.IGNORECASE)
_RULE = re.compile(r":?[-=]{3,}:?")
_COMMENT = re.compile(r"#+(?: +(?![\s,;|]|of )|$)|// ")
_WHOLE = re.compile(rf"{ENCLOSED.pattern} | \d\ [-–:]\ \d", re.VERBOSE)
_SAMPLE = 50_000
_MOST_CELLS = 2_000_000
_SHIELD = "\ufdd0"  # no character, so it can stand in for a separator inside a formula


class _Record(NamedTuple):
    """A card's text, split but not yet trimmed."""

    number: int
    cells: list[str]
    follows_a_gap: bool
    is_broken: bool = False
    """Whether it breaks CSV's rules for quotes, and so was split as it stands."""


def read_delimited(text: str, options: Options) -> Reading:
    from_windows = "\r\n" in text
    text = unify_line_ends(text)
    if declared := _DECLARATION.match(text):
        text = text[declared.end() :]
        options = replace(options, separator=options.separator or declared[1], card_separator="\n")
    has_long_cards = '"' in text or "\n\n" in text or options.card_separator
    if not has_long_cards and any(islice(re.finditer(r"\w.*", text), MOST_LINES, None)):
        check_count(MOST_LINES)  # before any reading is tried
    if options.separator or options.card_separator or options.columns is not None:
        return _read_within_lines(text, options, from_windows)
    sample = _sample(text)
    read = partial(_read, text, from_windows=from_windows)
    if marks := alternating_marks(sample):
        return read(replace(options, separator=marks[0], card_separator=marks[1]))
    try:
        return _read_within_lines(text, options, from_windows)
    except DeckError as error:
        return read_in_turn(sample, read, options, error)


def _read_within_lines(text: str, options: Options, from_windows: bool) -> Reading:
    text, warnings = without_markers(text, _sample(text), options)
    read = partial(_read, text, from_windows=from_windows)

    def guess(options: Options) -> str:
        return f"The sides were split at {options.separator!r}."

    points = separators_in(_sample(text), options)
    if isinstance(options.columns, int):  # one column is wanted, so there need be no separator
        points = {choice: points[choice] for choice in points if points[choice] > WEAK}
    if points:
        taken, doubts = judge(points, read, options, guess)
        if not (doubts or options.separator) and max(points.values()) < WEAK:
            doubts = [Problem(guess(taken), "If that is wrong, {set} {}.", [Setting("separator")])]
        options = taken
        warnings = warnings + doubts
    reading = read(options)
    return reading._replace(warnings=reading.warnings + warnings)


def unify_line_ends(text: str) -> str:
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")


def _sample(text: str) -> str:
    """The first lines but for comments, with no more than one empty line in a row."""
    lines = islice(_records(text, "\n"), ROWS_JUDGED)
    kept = (("\n" if line.follows_a_gap else "") + line.cells[0][:_SAMPLE] for line in lines)
    return "\n".join(line for line in kept if not _COMMENT.match(line.lstrip()))[:_SAMPLE]


def _read(text: str, options: Options, from_windows: bool) -> Reading:
    separator = options.separator or "\t"
    between = options.card_separator or "\n"
    noun = "line" if between == "\n" else "card"
    if separator == between:
        return find_grid(_rows(_in_twos(_records(text, "\0", between))), options, noun).read()
    if options.columns is None or separator in DASHES:
        text = evened_out(text, separator)
    records = list(_records(text, separator, between))
    warnings: list[Problem] = []
    notes: list[Problem] = []
    if between == "\n" and len(separator) == 1:
        records, warnings = _unquoted(text, records, separator, from_windows)
    if len(records) == MOST_LINES:
        check_count(MOST_LINES)
    comments = {r.number for r in records if _COMMENT.match(separator.join(r.cells))}
    if 0 < len(comments) < len(records):
        cause = f"Left out the comments in {listed(sorted(comments), noun)}."
        could_be_cards = any(len(r.cells) > 1 for r in records if r.number in comments)
        problems = warnings if could_be_cards else notes
        problems.append(Problem(cause))
        records = [record for record in records if record.number not in comments]
    if not separator.isspace():
        records, doubts = _rejoined(records, separator, options, noun)
        warnings += doubts
    rows = _rows(records)
    for mend in (
        (with_other_separators, joined_lines, without_wrapping) if options.columns is None else ()
    ):
        rows, doubts = mend(rows, separator)
        warnings += doubts
    grid = find_grid(rows, options, noun)
    grid.warnings += warnings
    grid.notes += notes
    return grid.read()


# Cutting text into cells


def _records(
    text: str, separator: str, between: str = "\n", *, with_quotes: bool = False
) -> Iterator[_Record]:
    """The cards that are not empty. A pattern skips the rest, as there may be millions."""
    if with_quotes and separator in '"\n\r':
        cause = f"{separator!r} cannot separate a card's sides here."
        raise DeckError(cause, "{Set} {}.", [Setting("separator")])
    blanks = re.compile(f"[\\s{re.escape(separator + between)}]*")
    number = 1
    done = 0
    total = 0
    for _ in range(MOST_LINES):
        if not (blank := blanks.match(text, done)) or blank.end() >= len(text):
            return
        skipped = text.count(between, done, blank.end())
        start = text.rfind(between, done, blank.end()) + len(between) if skipped else done
        end = found if (found := text.find(between, blank.end())) >= 0 else len(text)
        if (total := total + text.count(separator, start, end)) > _MOST_CELLS:
            raise DeckError(f"The table has over {_MOST_CELLS:,} cells.", "Remove some columns.")
        cells = _split(text[start:end].strip("\n"), separator)
        is_broken = False
        if with_quotes and any(cell.lstrip(" ").startswith('"') for cell in cells):
            if row := _csv_row(text, start, separator):
                cells, end = row
            else:
                is_broken = True
        yield _Record(number + skipped, cells, skipped > 0, is_broken)
        number += text.count(between, done, end) + 1
        done = end + len(between)


def _in_twos(pieces: Iterator[_Record]) -> Iterator[_Record]:
    """Cards whose sides are parted by the same mark as the cards are."""
    for front in pieces:
        backs = [cell for back in islice(pieces, 1) for cell in back.cells]
        yield _Record(front.number, front.cells + backs, False)


def _split(card: str, separator: str) -> list[str]:
    """A card's cells. A formula, a sum or a remark is not split, if anything else is."""
    if separator != "\t" and len(card) < _SAMPLE and _SHIELD not in card:
        shielded = _WHOLE.sub(lambda found: found[0].replace(separator, _SHIELD), card)
        if shielded != card and separator in shielded:
            return [cell.replace(_SHIELD, separator) for cell in shielded.split(separator)]
    return card.split(separator)


def _csv_row(text: str, start: int, separator: str) -> tuple[list[str], int] | None:
    """The cells of a row with quotes, and where it ends. Unlike `csv`, this allows for padding."""
    mark = re.escape(separator)
    space = "" if separator == " " else " *"
    quoted = f'{space}"([^"]*(?:""[^"]*){{0,9999}})"{space}(?={mark}|\\n|\\Z)'
    pattern = re.compile(f'{quoted}|(?!{space}")[^{mark}\\n]*')
    cells: list[str] = []
    while len(cells) < _MOST_CELLS and (cell := pattern.match(text, start)):
        cells.append(cell[0] if cell[1] is None else cell[1].replace('""', '"').lstrip())
        if not text.startswith(separator, cell.end()):
            return cells, cell.end()
        start = cell.end() + 1
    return None


def split_quoted(text: str, separator: str) -> list[Row]:
    """The rows of a text with CSV's quoting, as spreadsheets and Anki export."""
    records = list(islice(_records(text, separator, with_quotes=True), 2 * MOST_ROWS))
    if broken := [record.number for record in records if record.is_broken]:
        raise _quoting_error(broken)
    return _rows(records)


def _quoting_error(lines: list[int]) -> DeckError:
    return DeckError(
        f"A quote in line {lines[0]} is not closed where its cell ends.",
        'Close it, and write any quote inside a quoted cell twice ("").',
    )


def _unquoted(
    text: str, plain: list[_Record], separator: str, from_windows: bool
) -> tuple[list[_Record], list[Problem]]:
    """The records as CSV or as they stand: spreadsheets quote cells, and Quizlet does not."""
    cells = [cell.strip() for record in plain for cell in record.cells if cell]
    opened = [cell for cell in cells if cell.startswith('"')]
    if not opened:
        return plain, []
    records = list(_records(text, separator, with_quotes=True))
    unclosed = [record for record in records if record.is_broken]
    is_quoted = 2 * len(opened) > len(cells) or any('""' in cell for cell in opened)
    if separator == "\t" and not is_quoted:
        needed = '["\t\n,;]' if from_windows else '["\t\n]'  # Excel quotes commas too
        was_needed = any(c.count('"') == 1 or re.search(needed, c[1:-1]) for c in opened)
        # One card may open a quote that a later one happens to close.
        swallows = any("\n" in c and "\t" in c for record in records for c in record.cells)
        is_table = all(len(record.cells) > 1 for record in plain)
        words = sum(any(map(str.isalpha, cell)) for cell in cells)
        if (swallows and is_table) or not (was_needed or len(opened) >= words):
            return plain, []
        return records if not unclosed or are_few(len(unclosed), len(records)) else plain, []
    # Unless the file quotes its cells, a line like '"hello" (informal)' is right as it stands.
    odd = {r.number for r in unclosed if is_quoted or "".join(r.cells).count('"') % 2}
    if not odd:
        return records, []
    if not are_few(len(odd), len(records)):
        raise _quoting_error(sorted(odd))
    cause = f"Skipped {listed(sorted(odd), 'line')}, where a quote is not closed."
    return [record for record in records if record.number not in odd], [Problem(cause)]


def _rows(records: Iterable[_Record]) -> list[Row]:
    rows: list[Row] = []
    gap = False
    for number, record, follows_a_gap, _ in records:
        cells = filled(enumerate(record, start=1))
        is_empty = all(map(_RULE.fullmatch, cells.values()))
        if not is_empty:
            rows.append(Row(number, cells, len(record), gap or follows_a_gap))
        elif len(cells) > 1 and rows:  # a line under headings is a text's bold type
            rows[-1] = replace(rows[-1], is_bold=True)
        if len(rows) == MOST_ROWS:
            break
        gap = is_empty
    return rows


# Separators inside a side


def _rejoined(
    records: list[_Record], separator: str, options: Options, noun: str
) -> tuple[list[_Record], list[Problem]]:
    """The records, where those with more cells than the table have a side put together again."""
    split = [record.cells for record in records if len(record.cells) > 1][:ROWS_JUDGED]
    # A program puts no space after its separator, so there one with a space is part of a side.
    is_bare = sum(cells[1][:1] != " " for cells in split) >= len(split) / 2
    is_exported = separator in TABULAR and is_bare

    def at_bare_marks(cells: list[str]) -> list[str]:
        cuts = [0, *(at for at in range(1, len(cells)) if cells[at][:1] != " "), len(cells)]
        return [separator.join(cells[start:end]) for start, end in pairwise(cuts)]

    widths = Counter(max(2, len(at_bare_marks(cells) if is_exported else cells)) for cells in split)
    width = min(widths, key=lambda width: (-widths[width], width), default=2)
    if separator not in TABULAR and widths[width] < max(3, 0.9 * len(split)):
        width = 2
    top = _rows(records[:ROWS_JUDGED]) if any(record.cells[width:] for record in records) else []
    if (index := header_index(top)) is not None:
        width = max(width, top[index].width)
    strays = {r.number: r.cells for r in records[index or 0 :] if "".join(r.cells[width:]).strip()}
    if not strays or (options.columns is not None and width == 2):
        return records, []
    is_long = len(records) > LONG_LIST
    mended = {
        number: at_bare_marks(cells)
        for number, cells in strays.items()
        if is_exported and len(at_bare_marks(cells)) == width and (is_long or cells[1][:1] != " ")
    }
    unclear = strays.keys() - mended.keys()
    name = next((f"{name}s" for name in SEPARATORS if SEPARATORS[name] == separator), None)
    extra = f"extra unquoted {name or repr(separator)} in"
    if unclear and not is_long and options.columns is None:
        raise DeckError(
            f"There are {extra} {listed(list(strays), noun)}, so it is unclear where the front "
            "ends and the back begins.",
            "Export again with Tab between the sides, or put such sides in double quotes. "
            "If the extra cells are notes, {set} {}.",
            [Setting("columns", (1, 2))],
        )
    # Where many rows of an export have more cells, these are further columns.
    if options.columns is None and (not is_exported or are_few(len(unclear), len(records))):
        for number in unclear:
            cells = strays[number]
            mended[number] = [*cells[: width - 1], separator.join(filter(None, cells[width - 1 :]))]
    if not mended:
        return records, []
    cause = f"The {extra} {listed(sorted(mended), noun)} were read as part of a side."
    records = [record._replace(cells=mended.get(record.number, record.cells)) for record in records]
    return records, [Problem(cause, "If that is wrong, put a tab between the sides.")]
