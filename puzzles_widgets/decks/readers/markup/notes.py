"""Notes, as Anki has them: fields of HTML, which may hold clozes or repeat the question."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from puzzles_widgets.decks import remarks
from puzzles_widgets.decks.cards.pairs import MOST_CHARACTERS
from puzzles_widgets.decks.problems import Problem
from puzzles_widgets.decks.reading import check_count
from puzzles_widgets.decks.table import Reading, Row, Table, filled, words_in
from puzzles_widgets.language import translatable

from .clozes import CLOZE, cloze_cards
from .embeds import with_files_embedded
from .html_text import is_html, text_of, with_known_tags
from .latex import without_latex_tags

MOST_MARKUP = 20 * MOST_CHARACTERS
"""The length past which a field is not parsed, as it could not shrink to a face."""

READ_AS_HTML = Problem(
    translatable("HTML was read as the text that it shows."),
    "To keep it as typed, put the line #html:false at the top.",
)
_UNSHOWN = re.compile(
    r"\[anki:play:[^\[\]]*\]|\[\[type:[^\[\]]*\]\]|\[/?anki:tts[^\[\]]*\]"
    r"""|<(\w+) (?:class|id)=["']?(?:tags?|deck)["']?>.{0,500}?</\1>"""
)
_ANSWER_RULE = re.compile(r"""<hr\s[^<>]{0,99}?id=["']?answer\b[^<>]{0,99}>""", re.IGNORECASE)
_GAP = re.compile(r"(?<![\\\u2063])\[[^\[\]]+\]")
_BREAK = re.compile(r"\n|  ")
_TAGS = re.compile(r"\S+::\S+(?: \S+::\S+)*")
_BOLD = re.compile(r"(?<![\w*])\*\*(?=\S)([^*\n]{1,500})(?<=\S)\*\*(?![\w*])")  # Markdown's
_ROWS_JUDGED = 500


def field_text(field: str, is_html: bool = True) -> str:
    """What one of Anki's fields shows. A card's back shows what is below its rule."""
    if len(field) > MOST_MARKUP:
        return field
    field = _UNSHOWN.sub("", field)
    if is_html:
        field = text_of(with_files_embedded(_ANSWER_RULE.split(field)[-1]))
    return without_latex_tags(field).strip()


def has_html(rows: Sequence[Row]) -> bool:
    """Whether rows that do not say so are written in HTML."""
    lines = ("\t".join(row.cells.values()).replace("\n", " ") for row in rows[:_ROWS_JUDGED])
    return is_html("\n".join(lines))


def with_fields_read(rows: Sequence[Row], *, is_html: bool, is_typed: bool) -> list[Row]:
    """The rows with what their cells show. Whoever types HTML may also type vector<int>."""

    def shown(field: str) -> str:
        return field_text(with_known_tags(field) if is_html and is_typed else field, is_html)

    return [_changed(row, shown) for row in rows]


def with_markup_read(reading: Reading) -> Reading:
    """Any other list, read as notes if it was written for Anki or a web page."""
    if reading.noun == "note":
        return reading
    (table,) = reading.tables
    if has_html(table.rows):
        rows = as_cards(with_fields_read(table.rows, is_html=True, is_typed=True))
        reading = replace(reading, notes=[*reading.notes, READ_AS_HTML])
        table = table._replace(rows=rows)
    if sum(bool(_BOLD.search("\t".join(row.cells.values()))) for row in table.rows[:50]) > 1:
        table = table._replace(rows=[_changed(row, _without_bold) for row in table.rows])
    return replace(reading, tables=with_clozes_apart(table))


def _without_bold(text: str) -> str:
    return _BOLD.sub(r"\1", text)


def _changed(row: Row, change: Callable[[str], str]) -> Row:
    return row._replace(cells=filled((at, change(text)) for at, text in row.cells.items()))


def with_clozes_apart(table: Table) -> list[Table]:
    """A table of the notes that have no cloze, and one of the cards that the others make."""
    plain = []
    clozes: list[Row] = []
    for row in table.rows:
        cloze = next(filter(CLOZE.search, row.cells.values()), None)
        if cloze and not row.is_left_out:
            clozes += _cloze_rows(row.number, cloze)
            check_count(len(clozes))
        else:
            plain.append(row)
    if not clozes:
        return [table]
    if plain and plain[0].number > clozes[0].number:  # so it holds no headings
        table = table._replace(headings=table.headings or {})
    return [table._replace(rows=plain), Table(clozes, {}, (1,), (2,))]


def _cloze_rows(number: int, text: str) -> list[Row]:
    is_readable = "::image-occlusion:" not in text and len(text) <= 2 * MOST_CHARACTERS
    cards = cloze_cards(text).values() if is_readable else ()
    rows = [Row(number, filled(enumerate(card, 1))) for card in cards if words_in(card[0]) != "[…]"]
    return rows or [Row(number, {1: text}, remarks.BAD_CLOZE)]


# "Cards in Plain Text" holds all that each side shows.


def as_cards(rows: Sequence[Row]) -> list[Row]:
    """The rows without what a template adds: the front on the back, tags, and reversed cards."""
    has_gaps = any("[...]" in cell for row in rows for cell in row.cells.values())
    on_most = Counter(key for row in rows for key in set(_line_keys(row)))
    seen = set()
    cards = []
    for row in rows:
        if len(row.cells) > 1 and not row.is_left_out:
            first, second, *_ = row.cells
            back = _new_in(row.cells[second], row.cells[first], has_gaps) or row.cells[second]
            lines = zip(_BREAK.split(row.cells[first]), _line_keys(row), strict=False)
            added = [line for line, key in lines if on_most[key] > max(2, len(rows) / 2)]
            front = row.cells[first]
            for line in added:
                front = front.replace(line, "", 1).strip() or front
            is_reversed = front != back and (words_in(back), words_in(front)) in seen
            row = row._replace(cells={**row.cells, first: front, second: back})
            row = row._replace(remark=remarks.REVERSED) if is_reversed else row
            seen |= {(words_in(front) or None, words_in(back) or None)}
        cards.append(row)
    return cards


def _line_keys(row: Row) -> Iterator[str]:
    """The lines of a front that has several, with all lines of tags alike."""
    lines = _BREAK.split(next(iter(row.cells.values()), ""))
    return ("::" if _TAGS.fullmatch(line) else line for line in lines if lines[1:])


def _new_in(back: str, front: str, has_gaps: bool) -> str:
    """What a back adds to its front, or fills in its gaps. Empty if it does not repeat it."""
    first, *pieces = _GAP.split(front) if has_gaps else [front]
    if not back.startswith(first):
        return ""
    rest = back.removeprefix(first)
    fillings = []
    for piece in pieces:
        filling, *after = rest.split(piece, 1) if piece else _BREAK.split(rest + "\n", 1)
        if not after:
            return ""
        fillings.append(filling)
        rest = after[0]
    return ", ".join(fillings) or (rest.strip() if _BREAK.match(rest) else "")
