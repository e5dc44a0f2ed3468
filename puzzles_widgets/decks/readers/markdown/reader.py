"""The reader of Markdown, which may hold marked cards, tables or a plain list."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

from puzzles_widgets.decks import remarks
from puzzles_widgets.decks.problems import DeckError, Problem
from puzzles_widgets.decks.readers.markup.notes import with_clozes_apart
from puzzles_widgets.decks.readers.text.delimited import read_delimited
from puzzles_widgets.decks.reading import MOST_ROWS, Options
from puzzles_widgets.decks.table import Reading, Row, Table, filled
from puzzles_widgets.language import translatable

from . import styles
from .markup import BREAK, FRONT_MATTER, ITEM, plain, tidied, with_labels_found

MARKDOWN_SUFFIXES = (".md", ".markdown")
_GUESS = translatable("What stands out was taken for a front, and the text under it for its back.")
_SAMPLE = 10_000
_SURE_SIGN = re.compile(r"^#flashcards\b|^<details>\s*<summary", re.MULTILINE)
_TABLE = re.compile(r"^(?=.*\|).*\n(?=.*\|)[ |:]*-[-|: ]*\n(?:(?=.*\|).*\n)+", re.MULTILINE)
_SEPARATOR = re.compile(r" [^\w\s]{1,5} |[:\t;,|：]|  ")
_LONGEST_INTRODUCTION = 3


def is_markdown(text: str) -> bool:
    """Whether text with no such file name has cards that are marked as in no other list."""
    sample = text[:_SAMPLE]
    if FRONT_MATTER.match(sample) or _SURE_SIGN.search(sample):
        return True
    if 2 * sample.count("\t") > sample.count("\n"):
        return False
    lines = _lines_with_words(tidied(sample))
    sample = with_labels_found(tidied(sample))
    _, style = styles.likeliest(sample, styles.UNLIKE_A_LIST)
    cards = [card for card in styles.cards_in(sample, style) if card.back]
    used = sum(number in lines for card in cards for number in card.lines)
    if not style.is_a_guess:
        return len(cards) > 1 and 2 * used > len(lines)
    # Comments or questions may also stand among the lines of a list.
    are_short = len(cards) > 2 and used < 1.5 * len(cards)
    are_prose = all(len(card.lines) < 12 for card in cards) and not _are_items(lines)
    return len(cards) > 1 and used >= 0.9 * len(lines) and (are_prose or are_short)


def read_markdown(text: str, options: Options) -> list[Reading]:
    text = tidied(text)
    lines = _lines_with_words(text)
    labelled = with_labels_found(text)
    points, style = styles.likeliest(labelled, styles.STYLES)
    tables = _tables_in(text)
    rows = sum(len(table.rows) for table in tables)
    notes = []
    if options.separator or (not rows and _are_items(lines) and len(lines) >= points):
        return _read_list(lines, options)
    if 2 * rows > points:
        used = {number for number, line in lines.items() if "|" in line}
    elif points:
        cards = list(islice(styles.cards_in(labelled, style), MOST_ROWS))
        made = [Row(card.lines[0], filled([(1, card.front), (2, card.back)])) for card in cards]
        tables = with_clozes_apart(Table(made, {1: "Front", 2: "Back"}, (1,), (2,)))
        used = {number for card in cards for number in card.lines}
        if style.is_a_guess and 2 * sum(card.asks for card in cards) <= len(cards):
            notes.append(Problem(_GUESS))
    else:
        raise DeckError(
            "No cards were found in this Markdown.",
            "Write each as Q: and A: lines, as front::back, or as a row of a table.",
        )
    unused = sorted(lines.keys() - used)[:MOST_ROWS]
    is_an_introduction = len(unused) <= _LONGEST_INTRODUCTION and max([0, *unused]) < min(used)
    remark = remarks.TITLE if is_an_introduction else remarks.NOT_A_CARD
    others = [Row(number, {1: lines[number]}, remark) for number in unused]
    first = sorted([*tables[0].rows, *others], key=lambda row: row.number)
    return [Reading([tables[0]._replace(rows=first), *tables[1:]], notes=notes, is_strict=False)]


def _lines_with_words(text: str) -> dict[int, str]:
    """The lines that are neither empty nor headings, by their numbers."""
    lines = enumerate(text.split("\n"), start=1)
    texts = ((number, line) for number, line in lines if not re.match(BREAK, line))
    return {at: line for at, line in texts if re.search(r"\w", re.sub("<[^<>]*>", "", line))}


def _tables_in(text: str) -> list[Table]:
    """The tables, with those that have the same headings as one."""
    tables: dict[str, list[Row]] = {}
    number = 1
    done = 0
    for table in islice(_TABLE.finditer(text), MOST_ROWS):
        number += text.count("\n", done, table.start())
        done = table.start()
        headings, _, *body = enumerate(table[0].splitlines(), start=number)
        rows = tables.setdefault("".join(headings[1].split()), [])
        for at, line in body if rows else [headings, *body]:
            cells = re.split(r"(?<!\\)\|", line.strip().removeprefix("|"))
            if found := filled(enumerate(map(plain, cells), start=1)):
                rows.append(Row(at, found, is_bold=at == number))
    return [Table(rows) for rows in tables.values() if rows]


def _are_items(lines: dict[int, str]) -> bool:
    """Whether most lines have the same mark between two sides."""
    counts = Counter(
        mark for line in lines.values() for mark in {*_SEPARATOR.findall(line.strip())}
    )
    return max(counts.values(), default=0) >= max(1, 0.7 * len(lines))


def _read_list(lines: dict[int, str], options: Options) -> list[Reading]:
    texts: Sequence[str] = [lines.get(at, "") for at in range(1, max(lines, default=0) + 1)]
    if any(re.match(r" *[-*+] \W*[^\W\d]", text) for text in texts):
        texts = [re.sub(f"^{ITEM}", "", text) for text in texts]

    def shown(row: Row) -> Row:
        return row._replace(cells={at: plain(text) or text for at, text in row.cells.items()})

    return [
        replace(reading, tables=[Table(list(map(shown, reading.tables[0].rows)))])
        for reading in read_delimited("\n".join(texts), options)
    ]
