"""The reader of Anki's plain-text exports, and of other lists that were written for Anki."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import cast

from puzzles_widgets.decks.markup.clozes import CLOZE
from puzzles_widgets.decks.markup.html_text import is_html, with_known_tags
from puzzles_widgets.decks.markup.named_files import without_marks
from puzzles_widgets.decks.markup.notes import Note, field_text, read_notes
from puzzles_widgets.decks.problems import DeckError, Problem, Setting, quoted
from puzzles_widgets.decks.readers.text.delimited import (
    read_delimited,
    split_quoted,
    unify_line_ends,
)
from puzzles_widgets.decks.reading import (
    MOST_ROWS,
    SEPARATORS,
    Options,
    Reading,
    Row,
    check_count,
    filled,
)
from puzzles_widgets.decks.tables.grid import (
    Sides,
    guessed_headings,
    header_index,
    likeliest_sides,
    unread_columns,
    wanted_columns,
    wanted_sides,
)
from puzzles_widgets.decks.tables.headings import named_columns

from .subdecks import common_name, subdecks

_DIRECTIVE = re.compile(
    r"^ *# ?(separator|html|tags|columns|deck|notetype|if matches|"
    r"(?:guid|notetype|deck|tags) column) ?:([^\r\n]*)",
    re.IGNORECASE | re.MULTILINE,
)
_PREAMBLE = re.compile(r"(?:\s{0,100}#[^\r\n]*){1,100}")
_NOTES_JUDGED = 500
_SAMPLE = 200_000
_PICTURE = re.compile(r'(?:^|\t)"?<img src=[^<>]*>"?(?:\t|$)', re.MULTILINE)
_ANSWER_RULE = re.compile(r"""<hr\s[^<>]{0,99}?id=["']?answer\b[^<>]{0,99}>""", re.IGNORECASE)
_GAP = re.compile(r"(?<![\\\u2063])\[[^\[\]]+\]")
_BREAK = re.compile(r"\n|  ")
_READ_AS_HTML = Problem(
    "HTML was read as the text that it shows, as under Anki's #html:true.",
    "To keep it as typed, put the line #html:false at the top.",
)
_NO_DECK_NAMES = Problem(
    "The export does not name its notes' decks, so all of them were read.",
    "Export it again with Include deck name.",
)


def is_anki(text: str) -> bool:
    """Whether a text says that it is an export, or looks like one from before they said so."""
    preamble = _PREAMBLE.match(text)
    if preamble and _DIRECTIVE.search(unify_line_ends(preamble[0])):
        return True
    sample = text[:_SAMPLE].lstrip()
    lines = sample.splitlines()[:20]
    if lines and all(CLOZE.search(line) for line in lines if line):
        return True
    has_tabs = any("\t" in line for line in lines[:2])
    return has_tabs and bool(CLOZE.search(sample) or is_html(sample) or _PICTURE.search(sample))


def read_anki(text: str, options: Options) -> Reading:
    directives, text = _take_directives(unify_line_ends(text))
    separator = options.separator or _separator(directives, text)
    if len(separator) != 1:
        raise DeckError(f"An Anki export's separator is one character, not {quoted(separator)}.")
    try:
        rows = split_quoted(text, separator)
    except DeckError:
        if directives:
            raise
        return with_html_read(read_delimited(text, options))  # so Anki did not write it
    if len(rows) == MOST_ROWS:
        check_count(len(rows))
    rows = [row for row in rows if not _is_comment(row)]
    names = filled(enumerate(directives.get("columns", "").split(separator), start=1))
    header = Row(0, names) if names else None
    warnings: list[Problem] = []
    asides: list[Problem] = []
    is_guess = options.header is None and _starts_with_headings(rows, directives)
    if is_guess:
        cause = f"Line {rows[0].number} was taken for headings and left out."
        problems = warnings if directives else asides
        problems.append(guessed_headings(cause))
    if rows and (options.header or is_guess):
        header = header or rows[0]
        rows = rows[1:]
    if not rows:
        raise DeckError("The export holds no notes.")
    if all(row.width == 1 for row in rows) and not CLOZE.search(text):
        cause = f"No line has the separator {separator!r}."
        raise DeckError(cause, "{Set} the right {}.", [Setting("separator")])
    if "html" not in directives and is_html(text):
        warnings.append(_READ_AS_HTML)
    name = directives.get("deck", "").strip()
    if options.sheet is not None and "deck column" in directives:
        rows, name = _in_subdeck(rows, _column(directives, "deck column"), options.sheet)
    elif options.sheet is not None:
        warnings.append(_NO_DECK_NAMES)
    notes: list[Note] = []
    for kind in _by_note_type(rows, directives, text):
        sides, doubts = _sides(header, kind, options)
        notes += _without_repeated_fronts([_note(row, sides) for row in kind])
        warnings += [doubt for doubt in doubts if doubt not in warnings]
    reading = read_notes(sorted(notes), "line", warnings)
    return reading._replace(name=name, notes=asides)


def with_html_read(reading: Reading) -> Reading:
    """Any other list, with the text that its faces show if they are HTML."""
    pairs = cast(Sequence[tuple[str, str]], reading.pairs)
    if not is_html("\n".join("\t".join(pair).replace("\n", " ") for pair in pairs), 2):
        return reading
    notes = (
        Note(number, *(field_text(with_known_tags(face)) for face in pair))
        for number, pair in enumerate(pairs, start=1)
    )
    kept = [doubt for doubt in reading.warnings if "#html" not in doubt.fix]
    shown = read_notes(notes, "pair", [_READ_AS_HTML])
    return reading._replace(pairs=shown.pairs, warnings=kept + shown.warnings)


def _starts_with_headings(rows: Sequence[Row], directives: dict[str, str]) -> bool:
    """Anki writes no headings, but people do in the files that they write for it."""
    if not rows or _reserved(directives):
        return False
    return bool(named_columns(rows[0].cells)) or (not directives and header_index(rows) == 0)


def _in_subdeck(rows: Sequence[Row], column: int, wanted: str | int) -> tuple[list[Row], str]:
    chosen = set(subdecks(sorted({row.cells.get(column, "") for row in rows}), wanted))
    return [row for row in rows if row.cells.get(column, "") in chosen], common_name(chosen)


def _by_note_type(rows: Sequence[Row], directives: dict[str, str], text: str) -> list[list[Row]]:
    """The rows with what their fields show. Each type of note has its own order of fields."""
    reserved = _reserved(directives)
    types = defaultdict(list)
    said = _word(directives.get("html", ""))
    has_html = said == "true" if said else is_html(text) or bool(_PICTURE.search(text))
    type_column = _column(directives, "notetype column")
    for row in rows:
        fields = {at: field for at, field in row.cells.items() if at not in reserved}
        if has_html:
            fields = {at: _ANSWER_RULE.split(field)[-1] for at, field in fields.items()}
            fields = fields if said else {at: with_known_tags(f) for at, f in fields.items()}
        cells = filled((at, field_text(field, has_html)) for at, field in fields.items())
        types[row.cells.get(type_column)].append(replace(row, cells=cells))
    return list(types.values())


def _sides(
    header: Row | None, rows: Sequence[Row], options: Options
) -> tuple[Sides, list[Problem]]:
    if wanted := wanted_columns(options.columns):
        return wanted_sides(wanted, header), []
    plain = [row for row in rows if not any(map(CLOZE.search, row.cells.values()))]
    if len({at for row in plain for at in row.cells}) < 2:
        return (0, 0), []
    sides = likeliest_sides(header, _without_illustrations(plain[:_NOTES_JUDGED]))[0]
    return sides, unread_columns(header, plain, sides)


def _without_illustrations(rows: Sequence[Row]) -> Sequence[Row]:
    """The rows without their fields of pictures or sounds, if two other fields could be a card."""
    words = defaultdict(set)
    for row in rows:
        for at, text in row.cells.items():
            words[at].add(without_marks(text))
    media = {at for at, texts in words.items() if texts == {""}} - {min(words)}  # not the front
    if sum(2 * len(texts - {""}) > len(rows) for texts in words.values()) < 2:
        return rows
    return [Row(r.number, {at: r.cells[at] for at in r.cells if at not in media}) for r in rows]


def _note(row: Row, sides: Sides) -> Note:
    front, back = (row.cells.get(column, "") for column in sides)
    cloze = next(filter(CLOZE.search, [front, *row.cells.values()]), None)
    return Note(row.number, cloze or front, back)


# "Cards in Plain Text" holds what each side shows, and a back shows its front first.


def _without_repeated_fronts(notes: Sequence[Note]) -> Sequence[Note]:
    """Where no rule marks the answer, the notes without what their backs repeat, if most do."""
    has_gaps = any("[...]" in note.front for note in notes)
    answers = [_new_in(note, has_gaps) for note in notes]
    if not has_gaps and 2 * sum(map(bool, answers)) <= len(notes):
        return notes
    return [n._replace(back=answer or n.back) for n, answer in zip(notes, answers, strict=True)]


def _new_in(note: Note, has_gaps: bool) -> str:
    """What a back adds to its front, or fills in its gaps. Empty if it does not repeat it."""
    first, *pieces = _GAP.split(note.front) if has_gaps else [note.front]
    if not note.back.startswith(first):
        return ""
    rest = note.back.removeprefix(first)
    fillings = []
    for piece in pieces:
        filling, *after = rest.split(piece, 1) if piece else _BREAK.split(rest + "\n", 1)
        if not after:
            return ""
        fillings.append(filling)
        rest = after[0]
    return ", ".join(fillings) or (rest if _BREAK.match(rest) else "")


# The lines at the top


def _take_directives(text: str) -> tuple[dict[str, str], str]:
    """The lines such as #html:true, and the text with them emptied, to keep its line numbers."""
    preamble = _PREAMBLE.match(text)
    found = list(_DIRECTIVE.finditer(preamble[0] if preamble else ""))
    end = found[-1].end() if found else 0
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


def _reserved(directives: dict[str, str]) -> set[int]:
    """The columns of the guid, the note type, the deck and the tags."""
    return {_column(directives, key) for key in directives if key.endswith(" column")}


def _column(directives: dict[str, str], key: str) -> int:
    """The column that a line such as #deck column:3 names, or 0 if there is no such line."""
    value = directives.get(key, "0")
    if not re.fullmatch(r"[0-9]{1,5}", _word(value)):
        raise DeckError(f"#{key} must be a column's number, not {quoted(value)}.")
    return int(_word(value))
