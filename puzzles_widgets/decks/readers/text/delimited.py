"""The reader of CSV, TSV, Quizlet's exports and typed lists."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, zip_longest
from typing import NamedTuple

from puzzles_widgets.decks import remarks
from puzzles_widgets.decks.problems import DeckError, Problem, Setting
from puzzles_widgets.decks.reading import MOST_LINES, Options, check_count
from puzzles_widgets.decks.table import Reading, Row, Table, filled
from puzzles_widgets.language import translatable

from .cells import Split, as_a_table, as_typed, between_tabs
from .layouts import IN_TURN, Layout, likely_layouts
from .separators import TABULAR, WEAK
from .typed_lists import with_lines_joined, without_markers

_DECLARATION = re.compile(r'"?sep=(.)"?[,;\t]*(?=\n)', re.IGNORECASE)
_LINE_OF_QUIZLET = re.compile(r"^[^;\n]+;$", re.MULTILINE)  # whose cards may end at ";\n"
_ALL_QUOTED = re.compile(r'^"[^"]*"\t"', re.MULTILINE)
# But a line's end and then a tab are two cards: one opens a quote that the other happens to close.
_NEEDS_QUOTES = r'(?=[^"]*(?:[\n\t,;]|""))(?![^"\n]*\n[^"\t]*\t[^"]*"(?!"))'
_RULE = re.compile(r"[\s|:]{0,9}[-=_*]{3}[-=_*\s|:]*")
_COMMENT = re.compile(r"\s{0,20}(?:#+(?: +(?![\s,;|]|of )|$)|// )")
_GUESSED = Problem(
    translatable("Where the front ends and the back begins is a guess."),
    "If that is wrong, {set} {}.",
    [Setting("separator")],
)
_LINES_JUDGED = 200
_SAMPLE = 30_000
_MOST_CELLS = 2_000_000


class _Record(NamedTuple):
    """A card's text, and its cells if some were quoted."""

    number: int
    text: str
    gap: int
    """How many empty lines it follows."""
    quoted: Split | None


def read_delimited(text: str, options: Options, suffix: str = "") -> list[Reading]:
    """A reading for each likely way to part the text into cards and sides."""
    if declared := _DECLARATION.match(text):
        text = text[declared.end() :]
        options = options.with_settings([Setting("separator", options.separator or declared[1])])
    if len(_LINE_OF_QUIZLET.findall(text, 0, _SAMPLE)) >= max(2, text.count("\n", 0, _SAMPLE)):
        text = re.sub(r"(?m);$", "", text)
    text, notes = without_markers(text, _sample(text))
    layouts = likely_layouts(_sample(text), options, suffix)
    are_lines = all(layout.card_separator == "\n" != layout.separator for layout in layouts)
    readings = []
    for layout, points in layouts.items():
        is_weak = layout == IN_TURN or (points < WEAK and layout.separator != "\t")
        settings = tuple(map(Setting, Layout._fields, layout))
        reading = Reading(
            [Table(rows_of(text, layout, keeps_columns=options.columns is not None))],
            noun="line" if layout.card_separator == "\n" else "card",
            settings=settings[:1] if are_lines else settings,
            points=points,
            notes=[*notes, _GUESSED] if is_weak and not options.separator else notes,
        )
        readings.append(reading)
    return readings


def _sample(text: str) -> str:
    """The first lines but for comments and rules, with no more than two empty lines in a row."""
    lines = []
    for record in islice(_records(text, Layout(",;|")), _LINES_JUDGED):  # past lines of only those
        line = record.text[:_SAMPLE]
        if not (_COMMENT.match(line) or _RULE.fullmatch(line)):
            lines.append("\n" * min(record.gap, 2) + line)
    return "\n".join(lines)[:_SAMPLE]


def rows_of(
    text: str, layout: Layout, *, keeps_columns: bool = False, is_exported: bool = False
) -> list[Row]:
    """A row for each card. If the text `is_exported`, each separator and quote is just that."""
    records = list(islice(_records(text, layout, is_exported), MOST_LINES))
    if len(records) == MOST_LINES:
        check_count(MOST_LINES)
    # A quoted cell is one cell, whatever it holds.
    cards = [layout.separator * (len(r.quoted.cells) - 1) if r.quoted else r.text for r in records]
    splits = _splits(cards, layout, keeps_columns or is_exported)
    if layout.separator == layout.card_separator:
        records = records[::2]
    rows: list[Row] = []
    follows_a_rule = False
    for record, split in zip(records, splits, strict=True):
        texts, remark = record.quoted or split
        cells = filled(enumerate(texts, start=1))
        if not cells or _RULE.fullmatch(record.text[:_SAMPLE]):
            if len(cells) > 1 and rows:  # a line under headings is a text's bold type
                rows[-1] = rows[-1]._replace(is_bold=True)
            follows_a_rule = True
            continue
        if _COMMENT.match(record.text) and not (is_exported and len(cells) > 1):
            remark = remarks.LIKELY_TITLE if len(cells) > 1 else remarks.TITLE
        rows.append(Row(record.number, cells, remark, None, record.gap > 0 or follows_a_rule))
        follows_a_rule = False
    unsplit = {record.number for record in records if layout.separator not in record.text}
    return rows if is_exported else with_lines_joined(rows, unsplit, layout.separator)


def _splits(cards: Sequence[str], layout: Layout, is_plain: bool) -> Iterable[Split]:
    separator = layout.separator
    if separator == layout.card_separator:
        return map(Split, zip_longest(cards[::2], cards[1::2], fillvalue=""))
    if separator == "\n":
        return (Split(card.split("\n", 1)) for card in cards)
    if is_plain and separator in TABULAR:
        return (Split(card.split(separator)) for card in cards)
    if separator == "\t":
        return between_tabs(cards)
    if separator in TABULAR:
        return as_a_table(cards, separator)
    return as_typed(cards, separator)


def _records(text: str, layout: Layout, is_exported: bool = False) -> Iterator[_Record]:
    """The cards that are not empty. A pattern skips the rest, as there may be millions."""
    separator, between = layout
    has_quotes = between == "\n" and (separator in TABULAR or is_exported)
    always = separator != "\t" or is_exported or bool(_ALL_QUOTED.search(text, 0, _SAMPLE))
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
        quoted = None
        if has_quotes and text.find('"', start, end) >= 0:
            quoted, end = _quoted_cells(text, start, separator, always)
        yield _Record(number + skipped, text[start:end].strip("\n"), skipped, quoted)
        number += text.count(between, done, end) + 1
        done = end + len(between)


def _quoted_cells(text: str, start: int, separator: str, always: bool) -> tuple[Split | None, int]:
    """The cells of a row if any is quoted, and where it ends. A stray quote is a character.

    Quizlet quotes nothing, so unless they `always` do, only cells that need quotes lose them.
    """
    mark = re.escape(separator)
    inside = ("" if always else _NEEDS_QUOTES) + '([^"]*(?:""[^"]*){0,9999})'
    pattern = re.compile(f' *"{inside}" *(?={mark}|\\n|\\Z)|[^{mark}\\n]*')
    cells: list[str] = []
    remark = None
    has_quotes = False
    while len(cells) < _MOST_CELLS and (cell := pattern.match(text, start)):
        if cell[1] is not None:
            cells.append(cell[1].replace('""', '"'))
            has_quotes = True
        else:
            cells.append(cell[0])
            if always and cell[0].lstrip().startswith('"') and cell[0].count('"') % 2:
                remark = remarks.OPEN_QUOTE
        start = cell.end() + 1
        if not text.startswith(separator, cell.end()):
            break
    return Split(cells, remark) if has_quotes or remark else None, start - 1
