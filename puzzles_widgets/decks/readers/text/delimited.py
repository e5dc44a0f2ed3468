"""The reader of CSV, TSV, Quizlet's exports and typed lists."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from statistics import median
from typing import NamedTuple

from puzzles_widgets.decks import remarks
from puzzles_widgets.decks.problems import DeckError, Problem, Setting
from puzzles_widgets.decks.reading import LONG_LIST, MOST_LINES, Options, check_count
from puzzles_widgets.decks.remarks import Remark
from puzzles_widgets.decks.table import Reading, Row, Table, filled
from puzzles_widgets.language import translatable

from .layouts import IN_TURN, Layout, likely_layouts
from .separators import DASH, TABULAR, WEAK, Cut, cuts_in, shielded, strongest
from .typed_lists import with_lines_joined, without_markers, without_wrapping

_DECLARATION = re.compile(r'"?sep=(.)"?[,;\t]*(?=\n)', re.IGNORECASE)
_ALL_QUOTED = re.compile(r'^"[^"]*"\t"', re.MULTILINE)
_RULE = re.compile(r"[\s|:]*[-=_*]{3}[-=_*\s|:]*")
_COMMENT = re.compile(r"\s{0,20}(?:#+(?: +(?![\s,;|]|of )|$)|// )")
_GUESSED = translatable("Where the front ends and the back begins is a guess.")
_LINES_JUDGED = 200
_SAMPLE = 30_000
_MOST_CELLS = 2_000_000
_SURE_SEPARATORS = ("\t", "=", DASH, "→")


class Record(NamedTuple):
    """A card's text, and its cells if some were quoted."""

    number: int
    text: str
    follows_a_gap: bool
    cells: list[str] | None = None


class Split(NamedTuple):
    cells: Sequence[str]
    remark: Remark | None = None


def read_delimited(text: str, options: Options, suffix: str = "") -> list[Reading]:
    """A reading for each likely way to part the text into cards and sides."""
    if declared := _DECLARATION.match(text):
        text = text[declared.end() :]
        options = options.with_settings([Setting("separator", options.separator or declared[1])])
    text, notes = without_markers(text, _sample(text))
    layouts = likely_layouts(_sample(text), options, suffix)
    names_the_ends = any(layout.card_separator != "\n" for layout in layouts)
    readings = []
    for layout, points in layouts.items():
        rows, left_out = without_wrapping(rows_of(text, layout, options), layout.separator)
        settings = [Setting("separator", layout.separator)]
        if names_the_ends or layout.separator == "\n":
            settings.append(Setting("card_separator", layout.card_separator))
        reading = Reading(
            [Table(rows)],
            noun="line" if layout.card_separator == "\n" else "card",
            settings=tuple(settings),
            points=points,
            notes=[*notes, *left_out, *_doubts(layout, points, options)],
        )
        readings.append(reading)
    return readings


def _doubts(layout: Layout, points: float, options: Options) -> list[Problem]:
    if options.separator or layout.separator == "\t" or (points > WEAK and layout != IN_TURN):
        return []
    return [Problem(_GUESSED, "If that is wrong, {set} {}.", [Setting("separator")])]


def _sample(text: str) -> str:
    """The first lines but for comments and rules, with no more than one empty line in a row."""
    lines = []
    for record in islice(_records(text, Layout("\0")), _LINES_JUDGED):
        line = record.text[:_SAMPLE]
        if not (_COMMENT.match(line) or _RULE.fullmatch(line)):
            lines.append(f"\n{line}" if record.follows_a_gap else line)
    return "\n".join(lines)[:_SAMPLE]


def rows_of(text: str, layout: Layout, options: Options, *, is_exported: bool = False) -> list[Row]:
    """A row for each card. If the text `is_exported`, each separator and quote is just that."""
    records = list(islice(_records(text, layout, is_exported), MOST_LINES))
    if len(records) == MOST_LINES:
        check_count(MOST_LINES)
    separator = layout.separator
    splits: Iterable[Split]
    if separator == layout.card_separator:
        splits = [
            Split([line.text for line in records[at : at + 2]]) for at in range(0, len(records), 2)
        ]
        records = records[::2]
    elif separator == "\n":
        splits = (Split(record.text.split("\n", 1)) for record in records)
    elif separator == "\t" and not is_exported and _are_lined_up(records):
        splits = (Split(re.split("\t+", record.text.strip())) for record in records)
    elif separator in TABULAR or is_exported:
        splits = _as_a_table(records, separator, options, is_exported)
    else:
        splits = _as_typed(records, separator)
    rows: list[Row] = []
    follows_a_rule = False
    for record, (cells, remark) in zip(records, splits, strict=True):
        row = Row(record.number, filled(enumerate(cells, start=1)), remark)
        if _RULE.fullmatch(record.text[:_SAMPLE]) or not row.cells:
            if len(row.cells) > 1 and rows:  # a line under headings is a text's bold type
                rows[-1] = rows[-1]._replace(is_bold=True)
            follows_a_rule = True
            continue
        if _COMMENT.match(record.text) and not (is_exported and len(cells) > 1):
            row = row._replace(remark=remarks.LIKELY_TITLE if len(row.cells) > 1 else remarks.TITLE)
        rows.append(row._replace(follows_a_gap=record.follows_a_gap or follows_a_rule))
        follows_a_rule = False
    if is_exported:
        return rows
    alone = {row.number for row in rows if row.cells.keys() == {1}}
    unsplit = {record.number for record in records if separator not in record.text}
    return with_lines_joined(rows, alone & unsplit, separator)


# Cutting a text into cards


def _records(text: str, layout: Layout, is_exported: bool = False) -> Iterator[Record]:
    """The cards that are not empty. A pattern skips the rest, as there may be millions."""
    separator, between = layout
    has_quotes = between == "\n" and (separator in TABULAR or is_exported)
    always_quotes = separator != "\t" or is_exported or bool(_ALL_QUOTED.search(text, 0, _SAMPLE))
    blanks = re.compile(f"[\\s{re.escape(separator + between)}]*")
    number = 1
    done = 0
    total = 0
    while (blank := blanks.match(text, done)) and blank.end() < len(text):
        skipped = text.count(between, done, blank.end())
        start = text.rfind(between, done, blank.end()) + len(between) if skipped else done
        end = found if (found := text.find(between, blank.end())) >= 0 else len(text)
        total += text.count(separator, start, end)
        if total > _MOST_CELLS:
            raise DeckError(f"The table has over {_MOST_CELLS:,} cells.", "Remove some columns.")
        cells = None
        if has_quotes and text.find('"', start, end) >= 0:
            cells, end = _quoted_cells(text, start, separator, always_quotes)
        yield Record(number + skipped, text[start:end].strip("\n"), skipped > 0, cells)
        number += text.count(between, done, end) + 1
        done = end + len(between)


def _quoted_cells(text: str, at: int, separator: str, always: bool) -> tuple[list[str] | None, int]:
    """The cells of a row if any is quoted, and where it ends. A stray quote is a character.

    Quizlet quotes nothing, so between tabs only a cell that needs its quotes loses them.
    """
    mark = re.escape(separator)
    quoted = re.compile(f' *"([^"]*(?:""[^"]*){{0,9999}})" *(?={mark}|\\n|\\Z)')
    bare = re.compile(f"[^{mark}\\n]*")
    cells: list[str] = []
    has_quotes = False
    while len(cells) < _MOST_CELLS:
        cell = quoted.match(text, at)
        if cell and (always or (re.search('["\n,;]|\t', cell[1]) and not _swallows(cell[1]))):
            cells.append(cell[1].replace('""', '"'))
            has_quotes = True
        elif cell := bare.match(text, at):
            cells.append(cell[0])
        at = cell.end() + 1 if cell else len(text)
        if not text.startswith(separator, at - 1):
            break
    return (cells if has_quotes else None), at - 1


def _swallows(cell: str) -> bool:
    """Whether one card opened a quote that a later one happens to close."""
    return "\n" in cell and "\t" in cell and '""' not in cell


# Cutting a card into cells


def _cut(text: str, cuts: Sequence[Cut]) -> list[str]:
    starts = [0, *(cut.end for cut in cuts)]
    ends = [*(cut.start for cut in cuts), len(text)]
    return [text[start:end] for start, end in zip(starts, ends, strict=True)]


def _are_lined_up(records: Sequence[Record]) -> bool:
    """Whether tabs were typed until the backs stood in line."""
    lines = [re.findall("\t+", record.text.strip()) for record in records[:_LINES_JUDGED]]
    runs = {run for line in lines for run in line}
    return (
        len(runs) > 1 and all(len(line) < 2 for line in lines) and not any(r.cells for r in records)
    )


def _as_a_table(
    records: Sequence[Record], separator: str, options: Options, is_exported: bool
) -> Iterator[Split]:
    """The cells between separators. A row with more than the others has some inside its sides."""
    anywhere = re.compile(re.escape(separator))
    bare = re.compile(f"{anywhere.pattern}(?! |$)")  # as a program writes it, unlike prose
    top = [record for record in records[:_LINES_JUDGED] if separator in record.text]
    is_bare = 2 * sum(bool(bare.search(record.text)) for record in top) > len(top)

    def outside_brackets(text: str, pattern: re.Pattern[str]) -> list[str]:
        places = pattern.finditer(shielded(text[:_SAMPLE]))
        return _cut(text, [Cut(*place.span(), 0) for place in places])

    def fewest(record: Record) -> list[str]:
        return record.cells or outside_brackets(record.text, bare if is_bare else anywhere)

    widths = Counter(len(fewest(record)) for record in top)
    width = max(2, min(widths, key=lambda width: (-widths[width], width), default=2))
    is_ragged = widths.total() - widths[width] > max(2, widths.total() / 3)
    for record in records:
        cells = record.cells or record.text.split(separator)
        is_open = not record.cells and record.text.count('"') % 2 and separator != "\t"
        if is_open and any(cell.lstrip().startswith('"') for cell in cells):
            yield Split(cells, remarks.OPEN_QUOTE)
        elif is_exported or separator == "\t" or not "".join(cells[width:]).strip():
            yield Split(cells)
        elif not record.cells and len(whole := outside_brackets(record.text, anywhere)) == width:
            yield Split(whole)
        elif (
            options.columns is not None
            or is_ragged
            or (record is top[0] and fewest(record) == cells)
        ):
            yield Split(fewest(record) if len(fewest(record)) >= width else cells)
        elif len(records) <= LONG_LIST and (cells[1][:1] == " " or len(fewest(record)) > width):
            yield Split(cells, remarks.UNCLEAR_SPLIT)
        elif len(fewest(record)) == width:
            yield Split(fewest(record), remarks.ODD_SPLIT)
        else:
            rest = separator.join(filter(None, cells[width - 1 :]))
            yield Split([*cells[: width - 1], rest], remarks.ODD_SPLIT)


def _as_typed(records: Sequence[Record], separator: str) -> Iterator[Split]:
    """The two sides of each line's strongest separator, or more if all lines have as many."""

    def best_cuts(text: str, separator: str) -> list[Cut]:
        cuts = cuts_in(shielded(text), separator) or cuts_in(text, separator)
        return strongest(cuts)

    texts = [record.text[:_SAMPLE].strip() for record in records]
    top = list(filter(None, (best_cuts(text, separator) for text in texts[:_LINES_JUDGED])))
    usual = median([cuts[0].strength for cuts in top] or [0])
    count, alike = max(Counter(map(len, top)).items(), key=lambda item: item[1], default=(1, 0))
    count = count if alike >= max(3, 0.9 * len(top)) else 1
    for text in texts:
        cuts = best_cuts(text, separator)
        strength = cuts[0].strength if cuts else 0
        is_odd = len(cuts) > count or strength < usual / 2
        if strength < min(WEAK, usual) and top:  # The writer may have changed to another.
            others = [cut for other in _SURE_SEPARATORS for cut in cuts_in(shielded(text), other)]
            cuts = strongest([cut for cut in others if cut.strength > WEAK]) or cuts
        if cuts and cuts[0].strength < min(1, usual):  # a space between two words
            cuts = []
        yield Split(_cut(text, cuts[:count]), remarks.ODD_SPLIT if cuts and is_odd else None)
