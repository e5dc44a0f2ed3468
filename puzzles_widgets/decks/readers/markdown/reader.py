"""The reader of Markdown, which may hold marked cards, tables or a plain list."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from puzzles_widgets.decks import remarks
from puzzles_widgets.decks.problems import DeckError, Problem
from puzzles_widgets.decks.readers.markup.notes import with_clozes_apart
from puzzles_widgets.decks.readers.text.delimited import read_delimited
from puzzles_widgets.decks.reading import MOST_ROWS, Options
from puzzles_widgets.decks.table import Reading, Row, Table, filled

from .cards import MarkedCard, likeliest_cards, plain_cards
from .lines import Line, blocks_of, has_front_matter, lines_of, plain

MARKDOWN_SUFFIXES = (".md", ".markdown")
_SAMPLE = 20_000
_SURE_SIGN = re.compile(r"^#flashcards\b|^<details>\s*<summary", re.MULTILINE)
_TABLE_RULE = re.compile(r"(?=.*\|)[ |:]*-[-|: ]*")
_SEPARATORS = (
    " - ",
    " – ",
    " — ",
    " = ",
    " → ",
    " -> ",
    ":",
    "\t",
    ";",
    ",",
    "|",
    " / ",
    "：",
    "  ",
)
_LONGEST_INTRODUCTION = 3


def is_markdown(text: str) -> bool:
    """Whether text with no such file name has marks that no other list has."""
    sample = text[:_SAMPLE]
    if has_front_matter(sample) or _SURE_SIGN.search(sample):
        return True
    lines = lines_of(sample)
    used = _numbers(cards := plain_cards(lines))
    return len(cards) > 1 and len(_unused(lines, used)) < len(used)


def read_markdown(text: str, options: Options) -> list[Reading]:
    lines = lines_of(text)
    points, cards, guess = likeliest_cards(lines)
    rows = _table_rows(lines)
    items = _items(lines)
    if options.separator or (items and not rows and len(items) >= points):
        return _read_list(lines, options)
    if 2 * len(rows) > points:
        tables = [Table(rows)]
        used = {line.number for line in lines if "|" in line.text}
        guess = ""
    elif points:
        rows = [Row(card.number, filled(enumerate(card.texts, start=1))) for card in cards]
        tables = with_clozes_apart(Table(rows, {1: "Front", 2: "Back"}, (1,), (2,)))
        used = _numbers(cards)
    else:
        raise DeckError(
            "No cards were found in this Markdown.",
            "Write each as Q: and A: lines, as front::back, or as a row of a table.",
        )
    unused = _unused(lines, used)
    is_an_introduction = len(unused) <= _LONGEST_INTRODUCTION
    others = []
    for line in unused[:MOST_ROWS]:
        is_above = is_an_introduction and line.number < min(used)
        remark = remarks.TITLE if is_above else remarks.NOT_A_CARD
        others.append(Row(line.number, {1: line.text}, remark))
    tables[0] = tables[0]._replace(rows=sorted([*tables[0].rows, *others], key=lambda r: r.number))
    return [Reading(tables, notes=[Problem(guess)] if guess else [], is_strict=False)]


def _numbers(cards: Iterable[MarkedCard]) -> set[int]:
    return {line.number for card in cards for side in card for line in side}


def _unused(lines: Sequence[Line], used: set[int]) -> list[Line]:
    """The lines with words that are neither used nor headings."""
    rest = (line for line in lines if line.number not in used and not line.is_break)
    return [
        line for line in rest if re.search(r"\w", re.sub("<summary>.*|<[^<>]*>", "", line.text))
    ]


def _table_rows(lines: Sequence[Line]) -> list[Row]:
    """The rows of every table, under the headings of the first."""
    rows: list[Row] = []
    for block in blocks_of(lines, lambda line: "|" not in line.text or line.is_code):
        if len(block) > 2 and _TABLE_RULE.fullmatch(block[1].text):
            for line in [*block[: not rows], *block[2 : MOST_ROWS - len(rows)]]:
                cells = re.split(r"(?<!\\)\|", line.text.strip().removeprefix("|"))
                if found := filled(enumerate(map(plain, cells), start=1)):
                    rows.append(Row(line.number, found, is_bold=line is block[0]))
    return rows


def _items(lines: Sequence[Line]) -> list[Line]:
    """The lines of text, if most have the same mark between two sides."""
    texts = [line for line in lines if line.text and not line.is_break]
    items = max(([t for t in texts if mark in t.text.strip()] for mark in _SEPARATORS), key=len)
    return items if len(items) >= 0.7 * len(texts) else []


def _read_list(lines: Sequence[Line], options: Options) -> list[Reading]:
    has_bullets = any(re.match(r" *[-*+] \W*[^\W\d]", line.text) for line in lines)
    texts = [
        "" if line.is_break else (line.unlisted if has_bullets else line).text for line in lines
    ]

    def shown(table: Table) -> Table:
        cells = [{at: plain(text) or text for at, text in row.cells.items()} for row in table.rows]
        rows = [row._replace(cells=own) for row, own in zip(table.rows, cells, strict=True)]
        return table._replace(rows=rows)

    readings = read_delimited("\n".join(texts), options)
    return [replace(reading, tables=list(map(shown, reading.tables))) for reading in readings]
