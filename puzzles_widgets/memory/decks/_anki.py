"""The reader of Anki's plain-text exports, with their clozes and their HTML."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from html.parser import HTMLParser

from .._cards.pairs import MOST_CHARACTERS
from ._delimited import split_quoted, unify_line_ends
from ._faces import Card, clean_text, reading_of, subscript, superscript
from ._headings import named_columns
from ._problems import DeckError, Setting, listed, quoted
from ._reading import MOST_ROWS, SEPARATORS, Options, Reading, Row, check_count, filled
from ._tables import (
    Sides,
    check_for_numbering,
    guessed_headings,
    unread_columns,
    wanted_columns,
    wanted_sides,
)

_DIRECTIVE = re.compile(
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
    return bool(preamble and _DIRECTIVE.search(unify_line_ends(preamble[0])))


def read_anki(text: str, options: Options) -> Reading:
    directives, text = _take_directives(unify_line_ends(text))
    separator = options.separator or _separator(directives, text)
    if len(separator) != 1:
        raise DeckError(f"An Anki export's separator is one character, not {quoted(separator)}.")
    rows = split_quoted(text, separator)
    if len(rows) == MOST_ROWS:
        check_count(len(rows))
    rows = [row for row in rows if not _is_comment(row)]
    names = filled(enumerate(directives.get("columns", "").split(separator), start=1))
    header, warnings = Row(0, names) if names else None, []
    # Anki writes no headings, but people do in the files that they write for it.
    may_guess = rows and options.header is None and not _reserved(directives)
    if is_guess := may_guess and named_columns(rows[0].cells):
        cause = f"Line {rows[0].number} was taken for headings and left out."
        warnings.append(guessed_headings(cause))
    if rows and (options.header or is_guess):
        header, rows = header or rows[0], rows[1:]
    if not rows:
        raise DeckError("The export holds no notes.")
    if all(row.width == 1 for row in rows) and not _CLOZE_START.search(text):
        cause = f"No line has the separator {separator!r}."
        raise DeckError(cause, "{Set} the right {}.", [Setting("separator")])
    if wanted := wanted_columns(options.columns):
        columns = wanted_sides(wanted, header)
    else:
        notes = [_fields(row, directives) for row in rows]
        columns = _columns(directives, header, notes)
        warnings += unread_columns(header, notes, columns)
    is_html = _word(directives.get("html", "")) == "true"
    cards: list[Card] = []
    incomplete = []
    for row in rows:
        place = f"line {row.number}"
        front, back = (_shown(row.cells.get(column, ""), is_html, place) for column in columns)
        if _CLOZE_START.search(front):
            cards += _cloze_cards(clean_text(front, place), place)
        elif front and back:
            cards.append((place, (clean_text(front, place), clean_text(back, place))))
        else:
            incomplete.append(row.number)
        check_count(len(cards))
    if incomplete:
        raise DeckError(
            f"There is no text on the front or the back in {listed(incomplete, 'line')}; pictures "
            "and sounds are not in a text export.",
            "Remove those notes, or pick other fields than {}.",
            [Setting("columns", columns)],
        )
    return reading_of(cards, warnings, directives.get("deck", "").strip())


def _take_directives(text: str) -> tuple[dict[str, str], str]:
    """The lines such as #html:true, and the text with them emptied, to keep its line numbers."""
    preamble = _PREAMBLE.match(text)
    found = list(_DIRECTIVE.finditer(preamble[0] if preamble else ""))
    end = found[-1].end()
    directives = {directive[1].lower(): directive[2] for directive in found}
    return directives, "\n" * text.count("\n", 0, end) + text[end:]


def _word(value: str) -> str:
    return value.strip(" \t,;").lower()  # a spreadsheet pads each line with separators


def _separator(directives: dict[str, str], text: str) -> str:
    if value := directives.get("separator"):
        return SEPARATORS.get(_word(value), _word(value) or value.strip(" ")[:1] or " ")
    first_note = text.lstrip().partition("\n")[0]
    return next((mark for mark in "\t|;," if mark in first_note), "\t")


def _is_comment(row: Row) -> bool:
    return len(row.cells) == 1 and row.width == 1 and row.cells[1].startswith("#")


def _columns(directives: dict[str, str], header: Row | None, notes: Sequence[Row]) -> Sides:
    if header and (named := named_columns(_fields(header, directives).cells)):
        return named
    reserved = _reserved(directives)
    free = [column for column in range(1, 8) if column not in reserved]
    check_for_numbering(notes, free)
    return free[0], free[1]


def _fields(row: Row, directives: dict[str, str]) -> Row:
    reserved = _reserved(directives)
    return replace(row, cells={at: text for at, text in row.cells.items() if at not in reserved})


def _reserved(directives: dict[str, str]) -> set[int]:
    """The columns of the guid, the note type, the deck and the tags."""
    reserved = set()
    for key, value in directives.items():
        if key.endswith(" column"):
            if not re.fullmatch(r"[0-9]{1,5}", _word(value)):
                raise DeckError(f"#{key} must be a column's number, not {quoted(value)}.")
            reserved.add(int(_word(value)))
    return reserved


def _shown(field: str, is_html: bool, place: str) -> str:
    if len(field) > _MOST_MARKUP:
        clean_text(field, place)  # refuses it without parsing it
    field = _SOUND.sub("", field)
    for tag, delimiter in _MATHS.items():
        field = field.replace(tag, delimiter)
    return _text_of(field) if is_html else field.strip()


def _cloze_cards(text: str, place: str) -> Iterator[Card]:
    """A card for each numbered gap, as in Anki: the sentence with that gap, and what fills it."""
    gaps = list(_CLOZE.finditer(text))
    if len(gaps) != len(_CLOZE_START.findall(text)):
        raise DeckError(f"A cloze in {place} is inside another, or is not closed.", "Simplify it.")
    for number in sorted({gap[1] for gap in gaps}, key=int):
        answer = ", ".join(gap[2].strip() for gap in gaps if gap[1] == number)
        yield f"{place} (c{number})", (_with_gap(text, number), clean_text(answer, place))


def _with_gap(text: str, number: str) -> str:
    return _CLOZE.sub(lambda gap: f"[{gap[3] or '…'}]" if gap[1] == number else gap[2], text)


# The text that a field of HTML shows

_UNSEEN = re.compile(r"<!--.*?(?:-->|$)|<![^<>]*>", re.DOTALL)  # comments, and Word's <![endif]>
_NOT_A_TAG = re.compile(r"<(?![a-zA-Z/][^<>]*>)")
_BLOCK = re.compile("blockquote|div|h[1-6]|hr|li|ol|p|pre|table|tr|ul")
_ENCLOSURES: dict[str, Callable[[str], str]] = {
    "sup": superscript,
    "sub": subscript,
    "rt": "({})".format,
    "anki-mathjax": r"\({}\)".format,
    **dict.fromkeys(["script", "style", "rp"], lambda text: ""),
}


def _text_of(html: str) -> str:
    parser = _TextParser()
    parser.feed(_NOT_A_TAG.sub("&lt;", _UNSEEN.sub("", html)))
    parser.close()
    lines = (" ".join(line.split()) for line in parser.finish().split("\n"))
    return "\n".join(filter(None, lines))


class _TextParser(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self._open: list[tuple[str, list[str]]] = [("", [])]

    def handle_starttag(self, tag: str, attrs: object) -> None:
        if tag in _ENCLOSURES:
            self._open.append((tag, []))
        elif tag == "br" or _BLOCK.fullmatch(tag):
            self._write("\n")
        elif tag in ("td", "th"):
            self._write(" ")

    def handle_endtag(self, tag: str) -> None:
        if tag == self._open[-1][0]:
            self._close()
        elif _BLOCK.fullmatch(tag):
            self._write("\n")

    def handle_data(self, data: str) -> None:
        self._write(re.sub(r"[^\S\n]+", " ", data))

    def finish(self) -> str:
        while len(self._open) > 1:
            self._close()
        return "".join(self._open[0][1])

    def _write(self, text: str) -> None:
        self._open[-1][1].append(text)

    def _close(self) -> None:
        tag, parts = self._open.pop()
        self._write(_ENCLOSURES[tag]("".join(parts)))
