"""The reader of Anki's plain-text exports, which start with lines such as #separator:tab."""

import re
from collections import defaultdict

from puzzles_widgets.decks.problems import DeckError, Problem, quoted
from puzzles_widgets.decks.readers.markup.notes import (
    READ_AS_HTML,
    as_cards,
    has_html,
    with_clozes_apart,
    with_fields_read,
)
from puzzles_widgets.decks.readers.text.delimited import rows_of
from puzzles_widgets.decks.readers.text.layouts import Layout
from puzzles_widgets.decks.reading import SEPARATORS, Options
from puzzles_widgets.decks.table import Reading, Table, filled
from puzzles_widgets.language import translatable

from .subdecks import common_name, subdecks

_DIRECTIVE = re.compile(
    r"^ *# ?(separator|html|tags|columns|deck|notetype|if matches|"
    r"(?:guid|notetype|deck|tags) column) ?:(.*)",
    re.IGNORECASE | re.MULTILINE,
)
_PREAMBLE = re.compile(r"(?:\s{0,100}#.*){0,100}")
_NO_DECK_NAMES = Problem(
    translatable("The export does not name its decks, so all of them were read."),
    "Export it again with Include deck name.",
)


def is_anki(text: str) -> bool:
    directives = _directives_in(text)
    is_markdown = len(directives) == 1 and directives[0][1].lower() in ("tags", "deck")
    return bool(directives) and not (is_markdown and "\t" not in text)


def read_anki(text: str, options: Options) -> Reading:
    found = _directives_in(text)
    directives = {directive[1].lower(): directive[2] for directive in found}
    end = found[-1].end()
    text = "\n" * text.count("\n", 0, end) + text[end:]  # to keep the lines' numbers
    separator = options.separator or _separator(directives, text)
    if len(separator) != 1 or separator in '"\n':
        raise DeckError(f"An Anki export's separator is one character, not {quoted(separator)}.")
    rows = rows_of(text, Layout(separator), is_exported=True)
    reserved = {key: _column(key, directives[key]) for key in directives if key.endswith(" column")}
    notes = []
    name = directives.get("deck", "").strip()
    homes = [row.cells.get(reserved.get("deck column", 0), "") for row in rows]
    decks = sorted(set(homes) - {""})
    if options.sheet is not None and decks:
        chosen = set(subdecks(decks, options.sheet))
        rows = [row for row, home in zip(rows, homes, strict=True) if home in chosen]
        name = common_name(chosen)
    elif options.sheet is not None:
        notes.append(_NO_DECK_NAMES)
    said = _word(directives.get("html", ""))
    is_html = said == "true" if said else has_html(rows)
    if is_html and not said:
        notes.append(READ_AS_HTML)
    by_type = defaultdict(list)  # Each type of note has its own order of fields.
    for row in rows:
        fields = {at: field for at, field in row.cells.items() if at not in reserved.values()}
        by_type[row.cells.get(reserved.get("notetype column", 0))].append(
            row._replace(cells=fields)
        )
    headings = filled(enumerate(directives.get("columns", "").split(separator), start=1))
    may_be_headed = not headings and not reserved.keys() - {"tags column"}  # as people write them
    tables = []
    for kind in by_type.values():
        cards = as_cards(with_fields_read(kind, is_html=is_html, is_typed=not said))
        tables += with_clozes_apart(Table(cards, None if may_be_headed else headings))
    return Reading(tables, name=name, notes=notes, sheets=decks, is_strict=False)


def _directives_in(text: str) -> list[re.Match[str]]:
    preamble = _PREAMBLE.match(text)
    return list(_DIRECTIVE.finditer(preamble[0] if preamble else ""))


def _word(value: str) -> str:
    return value.strip(" \t,;").lower()  # a spreadsheet pads each line with separators


def _separator(directives: dict[str, str], text: str) -> str:
    if value := directives.get("separator"):
        return SEPARATORS.get(_word(value), _word(value) or value.strip(" ")[:1] or " ")
    first_note = text.lstrip().partition("\n")[0]
    return next((mark for mark in "\t|;," if mark in first_note), "\t")


def _column(key: str, value: str) -> int:
    """The column that a line such as #deck column:3 names."""
    if not re.fullmatch(r"[0-9]{1,5}", _word(value)):
        raise DeckError(f"#{key} must be a column's number, not {quoted(value)}.")
    return int(_word(value))
