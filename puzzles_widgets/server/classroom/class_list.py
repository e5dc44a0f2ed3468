"""A class list, as a teacher pastes it from a spreadsheet or an email."""

import csv
import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from puzzles_widgets.server.records import Pupil

from .names import NameIndex, as_it_looks, clean_name

_ADDRESS = re.compile(r"[^\s,;<(\"]{0,64}@[^\s,;>)\"]+")
_EMPTY_BRACKETS = re.compile(r"<>|\(\)")
_LEAD_IN = re.compile(r"^ *(?:\d+[.)]? +|\d+[.)、]|[-*•–] *|(?:To|Cc|Bcc|An|Para|À) ?: *)")
_SEPARATOR = re.compile(r'[,;，；、،؛](?=(?:[^"]*"[^"]*")*[^"]*$)')  # outside quotation marks
_SEMICOLON = re.compile("[;；؛]")
_GIVEN_NAME = re.compile(r"(first|given|fore) ?name|vorname|nombre|prénom|名|名字|الاسم الأول")
_OTHER_NAME = re.compile(
    r"((last|family|sur|full|student|pupil) ?)?names?|pupils?|students?|(nach|familien)name|namen"
    r"|schüler(in)?|apellidos?|alumn[oa]s?|nom( de famille)?|élèves?|姓|姓名|学生|الاسم|اسم العائلة"
)
_MOST_NAME_COLUMNS = 2
_LONGEST_LINE = 20_000


class Additions(NamedTuple):
    """What a list adds to a class."""

    new_names: list[str]
    known: list[Pupil]


def additions(names: Sequence[str], pupils: Iterable[Pupil]) -> Additions:
    """Match a list to the pupils there are. A name that is listed twice is two pupils."""
    index = NameIndex(pupils)
    listed = set(map(as_it_looks, names))
    known: dict[str, Pupil] = {}
    new_names = []
    for name in names:
        # A pupil who is on the list under their own name is not taken for another.
        others = listed - {as_it_looks(name)}
        free = [pupil for pupil in index.called(name) if pupil.id not in known]
        free = [pupil for pupil in free if as_it_looks(pupil.name) not in others]
        if free:
            known[free[0].id] = free[0]
        else:
            new_names.append(name)
    return Additions(new_names, list(known.values()))


def names_in(text: str) -> list[str]:
    r"""The names in a pasted list, without its headings, numbers and addresses.

    >>> names_in("Surname\tFirst name\tClass\nLee\tAnn\t7b"), names_in("Ann <a@b.org>, Bo Li")
    (['Ann Lee'], ['Ann', 'Bo Li'])
    """
    text = _EMPTY_BRACKETS.sub("", _ADDRESS.sub("", text.lstrip("\ufeff")))
    lines = [_LEAD_IN.sub("", line[:_LONGEST_LINE]) for line in text.splitlines()]
    lines = [line for line in lines if _has_letters(line) and not line.rstrip().endswith(":")]
    if any("\t" in line for line in lines):
        names = _from_table(lines, "\t")
    elif lines and _name_columns(_SEPARATOR.split(lines[0])) and _SEPARATOR.search(lines[0]):
        names = _from_table(lines, ";" if ";" in lines[0] else ",")
    elif _has_a_name_a_line(lines):
        names = _from_table([line.replace(";", "\t") for line in lines], "\t")
    else:
        names = [name for line in lines for name in _split(line)]
    cleaned = (clean_name(name.strip(' ,"')) for name in names)
    return [name for name in cleaned if _has_letters(name)]


def _has_a_name_a_line(lines: Sequence[str]) -> bool:
    """Whether the commas are those of "Lee, Ann", and do not come between pupils."""
    counts = [len(_SEPARATOR.findall(line.strip(" ,;"))) for line in lines]
    return max(counts, default=0) <= (1 if len(lines) > 1 else 0)


def _split(line: str) -> list[str]:
    """The names on a line. Between semicolons, a comma is a part of a name."""
    return (_SEMICOLON if _SEMICOLON.search(line) else _SEPARATOR).split(line)


def _from_table(lines: Sequence[str], delimiter: str) -> list[str]:
    rows = [next(csv.reader([line], delimiter=delimiter)) for line in lines]
    for number, row in enumerate(rows[:5]):  # A title may stand above the headings.
        if columns := _name_columns(row):
            return _joined(rows[number + 1 :], columns)
    width = max(map(len, rows), default=0)
    if width == 1:
        return _joined(rows, [0])
    columns = [column for column in range(width) if _holds_names(rows, column)]
    return _joined(rows, columns[:_MOST_NAME_COLUMNS])


def _name_columns(row: Sequence[str]) -> list[int]:
    """The columns that a row of headings gives to names, with the given name first."""
    headings = [cell.strip(' "').casefold() for cell in row]
    given = [column for column, text in enumerate(headings) if _GIVEN_NAME.fullmatch(text)]
    other = [column for column, text in enumerate(headings) if _OTHER_NAME.fullmatch(text)]
    return other[:1] + given if "姓" in headings else given + other[:1]


def _holds_names(rows: Sequence[Sequence[str]], column: int) -> bool:
    """Whether a column is more than numbers, dates, classes or letters such as F and M."""
    cells = [row[column].strip() for row in rows if column < len(row)]
    words = [cell for cell in cells if not re.fullmatch(r"[A-Za-z]?|.*\d.*", cell)]
    return 2 * len(words) > len(rows)


def _joined(rows: Sequence[Sequence[str]], columns: Sequence[int]) -> list[str]:
    return [" ".join(row[column] for column in columns if column < len(row)) for row in rows]


def _has_letters(text: str) -> bool:
    return any(map(str.isalpha, text))
