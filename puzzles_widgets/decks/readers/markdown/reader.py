"""The reader of Markdown, which may hold marked cards, tables or a plain list."""

import re
from collections.abc import Iterable, Sequence
from typing import cast

from puzzles_widgets.decks.markup.notes import Note, read_notes
from puzzles_widgets.decks.problems import DeckError, Problem, listed
from puzzles_widgets.decks.readers.text.delimited import read_delimited
from puzzles_widgets.decks.reading import MOST_ROWS, Options, Reading, Row, filled
from puzzles_widgets.decks.tables.grid import find_grid, wanted_columns, wanted_sides

from .cards import MarkedCard, likeliest_cards, plain_cards
from .lines import Line, blocks_of, has_front_matter, lines_of, plain

MARKDOWN_SUFFIXES = (".md", ".markdown")
_SAMPLE = 20_000
_SURE_SIGN = re.compile(r"^#flashcards\b|^<details>\s*<summary", re.MULTILINE)
_TABLE_RULE = re.compile(r"(?=.*\|)[ |:]*-[-|: ]*")
_SEPARATORS = (" - ", " – ", " — ", " = ", " → ", " -> ", ":", "\t", ";", ",", "|", " / ", "：")
_LONGEST_INTRODUCTION = 3


def is_markdown(text: str) -> bool:
    """Whether text with no such file name has marks that no other list has."""
    sample = text[:_SAMPLE]
    if has_front_matter(sample) or _SURE_SIGN.search(sample):
        return True
    lines = lines_of(sample)
    used = _numbers(cards := plain_cards(lines))
    return len(cards) > 1 and len(_left_out(lines, used)) < len(used)


def read_markdown(text: str, options: Options) -> Reading:
    lines = lines_of(text)
    points, cards, guess = likeliest_cards(lines)
    rows = _table_rows(lines)
    if options.separator or (not rows and len(_items(lines)) >= points):
        return _read_list(lines, options)
    if 2 * len(rows) > points:
        reading = find_grid(rows, options, "line").read()
        used = {row.number for row in rows}
        used |= {line.number for line in lines if "|" in line.text}  # with the further headings
    else:
        wanted = wanted_columns(options.columns) or (1, 2)
        sides = wanted_sides(wanted, Row(0, {1: "Front", 2: "Back"}))
        notes = (_note(card, sides) for card in cards)
        reading = read_notes(notes, "line", [Problem(guess)] if guess else [])
        used = _numbers(cards)
    if not (unused := _left_out(lines, used)):
        return reading
    problem = Problem(f"Left out {listed(unused, 'line')}, where no card was found.")
    if len(unused) <= _LONGEST_INTRODUCTION and max(unused) < min(used):
        return reading._replace(notes=[*reading.notes, problem])
    return reading._replace(warnings=[*reading.warnings, problem])


def _note(card: MarkedCard, sides: tuple[int, int]) -> Note:
    texts = dict(enumerate(card.texts, start=1))
    return Note((card.front or card.back)[0].number, *(texts.get(at, "") for at in sides))


def _numbers(cards: Iterable[MarkedCard]) -> set[int]:
    return {line.number for card in cards for side in card for line in side}


def _left_out(lines: Sequence[Line], used: set[int]) -> list[int]:
    """The lines with words that are neither used nor headings."""
    rest = (line for line in lines if line.number not in used and not line.is_break)
    texts = {line.number: re.sub("<summary>.*|<[^<>]*>", "", line.text) for line in rest}
    return [number for number, text in texts.items() if re.search(r"\w", text)]


# Tables and lists, which are judged as any others are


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
    """The lines of text, if nearly all have the same mark between two sides."""
    texts = [line for line in lines if line.text and not line.is_break]
    items = max(([line for line in texts if mark in line.text] for mark in _SEPARATORS), key=len)
    return items if len(items) >= 0.8 * len(texts) else []


def _read_list(lines: Sequence[Line], options: Options) -> Reading:
    has_bullets = any(re.match(r" *[-*+] [^\W\d]", line.text) for line in lines)
    texts = [
        "" if line.is_break else (line.unlisted if has_bullets else line).text for line in lines
    ]
    try:
        reading = read_delimited("\n".join(texts), options)
    except DeckError as error:
        if options.separator or _items(lines):
            raise
        raise DeckError(
            "No cards were found in this Markdown.",
            "Write each as Q: and A: lines, as front::back, or as a row of a table.",
        ) from error
    pairs = cast(Sequence[tuple[str, str]], reading.pairs)
    return reading._replace(pairs=[(plain(a) or a, plain(b) or b) for a, b in pairs])
