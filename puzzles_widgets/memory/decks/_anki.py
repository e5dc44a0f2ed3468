"""Anki's plain-text exports."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from .._faces import MOST_CHARACTERS
from ._cleaning import clean_text
from ._columns import (
    Row,
    Sides,
    check_for_numbering,
    column_number,
    filled,
    unread_columns,
    wanted_columns,
)
from ._damage import check_for_damage
from ._errors import DeckError, check_count, listed, quoted
from ._headers import named_columns
from ._html import text_of
from ._reading import SEPARATORS, Options, Reading
from ._rows import MOST_ROWS
from ._splitting import split_quoted, unify_line_ends

_SETTING = re.compile(
    r"^ *# ?(separator|html|tags|columns|deck|notetype|if matches|"
    r"(?:guid|notetype|deck|tags) column) ?:([^\r\n]*)",
    re.IGNORECASE | re.MULTILINE,
)
_PREAMBLE = re.compile(r"(?:\s{0,100}#[^\r\n]*){1,100}")
_SOUND = re.compile(r"\[sound:[^\[\]]*\]|\[anki:play:[^\[\]]*\]|\[\[type:[^\[\]]*\]\]")
_CLOZE = re.compile(r"\{\{c(\d+)::(.*?)(?:::([^{}]*?))?\}\}(?!\})", re.DOTALL)
_CLOZE_START = re.compile(r"\{\{c\d+::")
_MATHS = {"[$]": r"\(", "[/$]": r"\)", "[$$]": r"\[", "[/$$]": r"\]", "[latex]": "", "[/latex]": ""}
_MOST_MARKUP = 20 * MOST_CHARACTERS


def is_anki(text: str) -> bool:
    preamble = _PREAMBLE.match(text)
    return bool(preamble and _SETTING.search(unify_line_ends(preamble[0])))


def read_anki(text: str, options: Options) -> Reading:
    settings, text = _take_settings(unify_line_ends(text))
    separator = options.separator or _separator(settings, text)
    if len(separator) != 1:
        raise DeckError(f"An Anki export's separator is one character, not {quoted(separator)}.")
    rows = split_quoted(text, separator)
    if len(rows) == MOST_ROWS:
        check_count(len(rows))
    rows = [row for row in rows if not _is_comment(row)]
    names = filled(enumerate(settings.get("columns", "").split(separator), start=1))
    header, warnings = Row(0, names) if names else None, []
    if rows and options.header:
        header, rows = header or rows[0], rows[1:]
    elif rows and options.header is None and _starts_with_headings(rows, settings):
        warnings.append(
            f"Line {rows[0].number} was taken for headings and left out. If not, pass header=False."
        )
        header, rows = header or rows[0], rows[1:]
    if not rows:
        raise DeckError("The export holds no notes.")
    if all(row.width == 1 for row in rows) and not _CLOZE_START.search(text):
        raise DeckError(f"No line has the separator {separator!r}. Pass the right separator=.")
    if wanted := wanted_columns(options.columns):
        columns = column_number(wanted[0], header), column_number(wanted[-1], header)
    else:
        notes = [_fields(row, settings) for row in rows]
        columns = _columns(settings, header, notes)
        warnings += unread_columns(header, notes, columns)
    is_html = _word(settings.get("html", "")) == "true"
    cards: dict[str, tuple[str, str]] = {}
    incomplete = []
    for row in rows:
        where = f"line {row.number}"
        front, back = (_shown(row.cells.get(column, ""), is_html, where) for column in columns)
        if _CLOZE_START.search(front):
            cards |= _cloze_cards(clean_text(front, where), where)
        elif front and back:
            cards[where] = clean_text(front, where), clean_text(back, where)
        else:
            incomplete.append(row.number)
        check_count(len(cards))
    if incomplete:
        raise DeckError(
            f"There is no text on the front or the back in {listed(incomplete, 'line')}; pictures "
            "and sounds are not in a text export. Remove those notes, or pick other fields than "
            f"columns={columns}."
        )
    name = settings.get("deck", "").strip()
    return Reading(list(cards.values()), warnings + check_for_damage(cards), name)


def _take_settings(text: str) -> tuple[dict[str, str], str]:
    """The settings, and the text with empty lines in their place, to keep the lines' numbers."""
    preamble = _PREAMBLE.match(text)
    found = list(_SETTING.finditer(preamble[0] if preamble else ""))
    end = found[-1].end()
    settings = {setting[1].lower(): setting[2] for setting in found}
    return settings, "\n" * text.count("\n", 0, end) + text[end:]


def _word(value: str) -> str:
    return value.strip(" \t,;").lower()  # a spreadsheet pads each line with separators


def _separator(settings: dict[str, str], text: str) -> str:
    if value := settings.get("separator"):
        return SEPARATORS.get(_word(value), _word(value) or value.strip(" ")[:1] or " ")
    first_note = text.lstrip().partition("\n")[0]
    return next((mark for mark in "\t|;," if mark in first_note), "\t")


def _is_comment(row: Row) -> bool:
    return len(row.cells) == 1 and row.width == 1 and row.cells[1].startswith("#")


def _starts_with_headings(rows: Sequence[Row], settings: dict[str, str]) -> bool:
    """Anki writes none, but people do in the files that they write for it."""
    return not _reserved(settings) and named_columns(rows[0].cells) is not None


def _columns(settings: dict[str, str], header: Row | None, notes: Sequence[Row]) -> Sides:
    if header and (named := named_columns(_fields(header, settings).cells)):
        return named
    reserved = _reserved(settings)
    free = [column for column in range(1, 8) if column not in reserved]
    check_for_numbering(notes, free)
    return free[0], free[1]


def _fields(row: Row, settings: dict[str, str]) -> Row:
    reserved = _reserved(settings)
    return replace(row, cells={at: text for at, text in row.cells.items() if at not in reserved})


def _reserved(settings: dict[str, str]) -> set[int]:
    """The columns of the guid, the note type, the deck and the tags."""
    reserved = set()
    for key, value in settings.items():
        if key.endswith(" column"):
            if not re.fullmatch(r"[0-9]{1,5}", _word(value)):
                raise DeckError(f"#{key} must be a column's number, not {quoted(value)}.")
            reserved.add(int(_word(value)))
    return reserved


def _shown(field: str, is_html: bool, where: str) -> str:
    if len(field) > _MOST_MARKUP:
        clean_text(field, where)  # refuses it without parsing it
    field = _SOUND.sub("", field)
    for tag, delimiter in _MATHS.items():
        field = field.replace(tag, delimiter)
    return text_of(field) if is_html else field.strip()


def _cloze_cards(text: str, where: str) -> Iterator[tuple[str, tuple[str, str]]]:
    """As in Anki, each numbered gap makes a card: the sentence with that gap, and what fills it."""
    gaps = list(_CLOZE.finditer(text))
    if len(gaps) != len(_CLOZE_START.findall(text)):
        raise DeckError(f"A cloze in {where} is inside another, or is not closed. Simplify it.")
    for number in sorted({gap[1] for gap in gaps}, key=int):
        answer = ", ".join(gap[2].strip() for gap in gaps if gap[1] == number)
        yield f"{where} (c{number})", (_with_gap(text, number), clean_text(answer, where))


def _with_gap(text: str, number: str) -> str:
    return _CLOZE.sub(lambda gap: f"[{gap[3] or '…'}]" if gap[1] == number else gap[2], text)
