"""Headings: what their words say, and how far a row stands out from the rows below it."""

import re
from collections.abc import Sequence
from itertools import combinations, islice
from typing import NamedTuple

from puzzles_widgets.decks.heading_words import plain, role_of
from puzzles_widgets.decks.table import Cells, Row

from .columns import ROWS_JUDGED, Column, kind_of
from .languages import languages_named

# The evidence that a row holds headings, in points
SURE = 3
LIKELY = 1.5
EVEN = 0.75

MINOR_ROLES = ("aside", "detail", "reading")
_COUPLES = """q/a country/capital country/capitalcity state/capital element/symbol name/symbol
    key/value function/derivative event/date event/year singular/plural land/hauptstadt
    name/value text/translation input/output foreign/native fremdsprache/muttersprache
    pays/capitale pais/capital paese/capitale"""
_COUPLED = {frozenset(couple.split("/")) for couple in _COUPLES.split()}
_REMARK = re.compile(r"(?<=\w)\s*[(\[].*")
_BETWEEN_WORDS = re.compile(r"(?<=[a-z])(?=[A-Z])|[\s_/-]+")
_NUMBERED = re.compile(r"([^\W\d]+)1 \1[2]\b|(\w{4,})a \2b\b")  # "L1, L2", or "Lato A, Lato B"
_LONGEST = 60
_MOST_HEADINGS = 50  # that are looked at
_MOST_TITLES = 12


class Heading(NamedTuple):
    """What a heading says: any role of `heading_words`, and the codes of any language."""

    name: str
    role: str = ""
    languages: frozenset[str] = frozenset()

    @property
    def is_of_a_side(self) -> bool:
        return self.role in ("front", "back") or bool(self.languages)


def understand(text: str, *, loosely: bool = False) -> Heading:
    """The sense of "Term", and also of "Key term", "Word in Spanish" or "example_sentence".

    `loosely`, a language's name may be inflected, as in "po angielsku".
    """
    remark = _REMARK.search(text[:_LONGEST])
    text = _REMARK.sub("", text[:_LONGEST])
    name = plain(text)
    if role := ("aside" if text in ("#", "№") else role_of(name)):
        is_qualified = remark and role not in MINOR_ROLES  # "Word (EN)"
        return Heading(
            name, role, languages_named(plain(remark[0]) if remark and is_qualified else "")
        )
    if re.fullmatch("..[-_][A-Z]{2}", text):  # en-GB
        name = name[:2]
    could_be_a_code = text.isascii() and not text.istitle() and len(text.split()) == 1
    if languages_named(name) and (could_be_a_code or len(name.encode()) > 2):
        return Heading(name, "", languages_named(name))
    words = [plain(word) for word in _BETWEEN_WORDS.split(text)]
    if "_" not in text:  # "en" and "de" are words, as they are not in "word_en"
        words = [word for word in words if len(word) > 2 or role_of(word)]
    roles = [role for word in words if (role := role_of(word))]
    named = [languages_named(word, loosely=loosely) for word in words if not role_of(word)]
    if named.count(frozenset()) > 1 or text.endswith(("?", ".", "!")):
        return Heading(name)
    if minor := next((role for role in MINOR_ROLES if role in roles), None):
        return Heading(name, minor)
    return Heading(name, roles[-1] if roles else "", next(filter(None, named), frozenset()))


def are_two_sides(one: Heading, other: Heading) -> bool:
    """Whether two headings name a front and a back. "Deutsch, German" is a card."""
    roles = {one.role, other.role}
    if roles == {"front", "back"} or frozenset([one.name, other.name]) in _COUPLED:
        return True
    if one.languages and other.languages:
        are_alike = (len(one.name.encode()) == 2) == (len(other.name.encode()) == 2)  # as codes
        return are_alike and one.languages.isdisjoint(other.languages)
    if one.languages or other.languages:
        rest = other if one.languages else one
        return rest.role in ("front", "back", "word class")
    return roles == {"word class", "back"}


def names_the_sides(cells: Cells, *, loosely: bool = False) -> bool:
    texts = islice(cells.values(), _MOST_HEADINGS)
    headings = [understand(text, loosely=loosely) for text in texts]
    return any(are_two_sides(*two) for two in combinations(headings, 2))


def columns_headed(name: str, headings: Cells) -> list[int]:
    """The columns with a heading, whatever its case, accents and remarks in brackets."""

    def key(text: str) -> str:
        return plain(_REMARK.sub("", text[:_LONGEST])) or text

    exact = [at for at, text in headings.items() if text == name]
    return exact or [at for at, text in headings.items() if key(text) == key(name)]


def likeliest_headings(rows: Sequence[Row], names: Sequence[str]) -> tuple[Row, float]:
    """The row that may hold headings, and its points. `names` are headings that were asked for."""
    top = rows[:_MOST_TITLES]
    for row in top:
        if names and all(columns_headed(name, row.cells) for name in names):
            return row, SURE
    candidates = [
        (row, _points(row, rows[index + 1 : index + 1 + ROWS_JUDGED]))
        for index, row in enumerate(top)
        if len(row.cells) > 1 and _could_be_titles(top[:index], row)
    ]
    sure = [(row, points) for row, points in candidates if points >= SURE]
    return (sure or candidates or [(rows[0], 0)])[0]


def _could_be_titles(rows: Sequence[Row], header: Row) -> bool:
    """Whether rows above headings are no cards. Among cards, "front, back" is one more pair."""
    wide = [row for row in rows if len(row.cells) >= len(header.cells)]
    are_phrases = all(any(" " in text for text in row.cells.values()) for row in wide)
    stands_out = header.follows_a_gap or (_has_capitals(header.cells) and are_phrases)
    return not wide or (len(wide) < 4 and stands_out)


def _has_capitals(cells: Cells) -> bool:
    return not any(text[0].islower() for text in cells.values())


def _points(row: Row, below: Sequence[Row]) -> float:
    cells = dict(islice(row.cells.items(), _MOST_HEADINGS))
    cards = [other for other in below if other.cells != row.cells]
    columns = [Column(at, cards) for at in cells]
    are_codes = all(len(text) == 2 for text in cells.values()) and "en" not in cells.values()
    if are_codes and cards and all(column.length < 4 for column in columns):
        return 0  # "it, es" among other short words
    for_words = _points_for_words(cells)
    if len(below) < 2:
        return for_words if for_words >= LIKELY else 0
    # A translator's export starts every card with its languages.
    if for_words == SURE and not any(column.has_often(cells[column.at]) for column in columns):
        return SURE
    points = for_words + sum(_contrast(cells[column.at], column) for column in columns)
    if 1 not in cells and Column(1, below).kind == "count":  # a data frame's index
        points += SURE
    if row.is_bold and not below[0].is_bold:
        points += LIKELY
    if below[0].follows_a_gap and not any(other.follows_a_gap for other in below[1:]):
        points += EVEN
    if _has_capitals(cells) and len(cards) > 2 and all(c.capitals < 0.1 for c in columns[:2]):
        points += LIKELY
    return points


def _points_for_words(cells: Cells) -> float:
    if names_the_sides(cells):
        return SURE
    headings = [understand(text) for text in cells.values()]
    are_numbered = _NUMBERED.match(" ".join(heading.name for heading in headings))
    if are_numbered or names_the_sides(cells, loosely=True):
        return LIKELY
    # These roles are listed mostly in English, so two of their words cannot be translations.
    senses = [
        each.name if each.role in ("subject", "reading") else each.role or bool(each.languages)
        for each in headings
    ]
    if len(cells) < 4 and senses[0] and senses[0] == senses[1]:
        return -LIKELY  # a word and its translation
    known = len(set(filter(None, senses)))
    languages = [each.name for each in headings if each.languages and not each.role]
    if any(len(name) > 3 or name == "en" for name in languages):  # beside a name that is unknown
        return max(LIKELY, EVEN * known)
    return EVEN * known if _has_capitals(cells) or known > 1 or len(cells) > 2 else 0


def _contrast(text: str, column: Column) -> float:
    """The points for a cell that is unlike its column, or against one that is just like it."""
    kind = kind_of(text)
    if len(text) > _LONGEST or text.count(" ") > 4 or text.endswith(("?", "!", "。")):
        return -1
    if not kind.isupper():  # it is not made of words
        return -LIKELY if column.kind in (kind, "count") else 0
    if column.kind in ("count", "picture", "sound"):
        return SURE
    if column.has_often(text):
        return -LIKELY
    if len(column.cells) < 3:
        return 0
    if column.kind and kind not in column.kinds:
        return LIKELY
    is_brief = len(text.split()) < 3 and min(map(len, column.cells)) > 2 * len(text)
    return 0.5 if column.repeats > 0.6 or (is_brief and text[0].isupper()) else 0
