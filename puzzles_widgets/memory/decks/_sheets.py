"""A workbook's cells, as its sheets show them.

openpyxl opens the package and reads its styles. The cells are streamed here, because its own
readers fill in every empty cell, load every string first, and cannot tell an empty cell from a
formula that was never calculated.
"""

import io
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple
from xml.etree.ElementTree import Element, iterparse

from openpyxl.cell.read_only import ReadOnlyCell
from openpyxl.reader.excel import ExcelReader
from openpyxl.styles.stylesheet import apply_stylesheet
from openpyxl.utils.datetime import from_ISO8601, to_excel
from openpyxl.xml.constants import SHARED_STRINGS

from ._columns import Row, filled, letters_to_number
from ._number_formats import format_number, is_day_and_month
from ._rows import MOST_ROWS
from ._scripts import lowered, raised

_ESCAPE = re.compile("_x([0-9A-Fa-f]{4})_")
_SHIFTS = {"superscript": raised, "subscript": lowered}


class Flaw(NamedTuple):
    message: str
    is_fatal: bool = True


_UNCALCULATED = Flaw(
    "is a formula with no stored value. Open the workbook in a spreadsheet program and save it."
)
_ERROR = Flaw("shows an error, or holds a picture. Put text in its place.")
_UNKNOWN_FORMAT = Flaw("has a number format that cannot be reproduced. Type it in as text.")
_MAYBE_A_FRACTION = Flaw(
    "is a date, but may have been typed as a fraction such as 1/2. If so, format the cell as "
    "Text and type it again.",
    is_fatal=False,
)
_STORED_AS_ZERO = Flaw(
    "is a formula stored as 0, as some programs leave it. If that is wrong, open the workbook in "
    "a spreadsheet program and save it.",
    is_fatal=False,
)
_HIDDEN = Flaw("is in a hidden row, and was read all the same.", is_fatal=False)


@dataclass
class Sheet:
    name: str
    rows: list[Row] = field(default_factory=list)
    flaws: dict[tuple[int, int], Flaw] = field(default_factory=dict)
    """By row and column. They matter only if the cell turns out to be a face."""


class _Style(NamedTuple):
    number_format: str
    is_bold: bool


class Workbook:
    def __init__(self, data: bytes) -> None:
        reader = ExcelReader(io.BytesIO(data), read_only=True, keep_links=False)
        reader.read_manifest()
        reader.read_workbook()
        apply_stylesheet(reader.archive, reader.wb)
        found = [
            entry for entry in reader.parser.find_sheets() if "chartsheet" not in entry[1].Type
        ]
        self.sheets: list[str] = [sheet.name for sheet, _ in found]
        self.hidden: set[str] = {sheet.name for sheet, _ in found if sheet.state != "visible"}
        self.parent = reader.wb  # the name by which openpyxl's cells look up their styles
        self._archive = reader.archive
        settings = reader.archive.read(reader.parser.workbook_part_name)
        self._is_calculated = b'fullCalcOnLoad="1"' not in settings
        self._paths = {sheet.name: link.target for sheet, link in found}
        self._styles: dict[int, _Style] = {}
        self._strings: list[str] = []
        part = reader.package.find(SHARED_STRINGS)
        self._more_strings = map(_text, self._elements(part.PartName[1:], "si") if part else ())

    def read(self, name: str) -> Sheet:
        sheet, number = Sheet(name), 0
        for element in self._elements(self._paths[name], "row"):
            number = int(element.get("r", number + 1))
            self._add_row(sheet, number, element)
            if len(sheet.rows) == MOST_ROWS:
                break
        return sheet

    def _elements(self, path: str, name: str) -> Iterator[Element]:
        with self._archive.open(path) as part:
            for _, element in iterparse(part):
                if element.tag.rpartition("}")[2] == name:
                    yield element
                    element.clear()

    def _add_row(self, sheet: Sheet, number: int, row: Element) -> None:
        texts, bold, column = {}, {}, 0
        for cell in row:
            letters = cell.get("r", "").rstrip("0123456789")
            column = letters_to_number(letters[:3]) if letters else column + 1
            if len(cell):
                style = self._style(int(cell.get("s", 0)))
                texts[column], flaw = self._shown(cell, style.number_format)
                bold[column] = style.is_bold
                if flaw := flaw or (_HIDDEN if row.get("hidden") in ("1", "true") else None):
                    sheet.flaws[number, column] = flaw
        if cells := filled(texts.items()):
            gap = bool(sheet.rows) and sheet.rows[-1].number < number - 1
            is_bold = all(bold[column] for column in cells)
            sheet.rows.append(Row(number, cells, follows_a_gap=gap, is_bold=is_bold))

    def _shown(self, cell: Element, number_format: str) -> tuple[str, Flaw | None]:
        parts = _children(cell)
        kind, value = cell.get("t", "n"), parts["v"].text if "v" in parts else None
        if "is" in parts:
            return _text(parts["is"]), None
        if not value:
            is_calculated = "f" not in parts or (kind == "str" and "v" in parts)
            return ("", None) if is_calculated else ("=", _UNCALCULATED)
        match kind:
            case "s":
                return self._string(int(value)), None
            case "b":
                return "TRUE" if value in ("1", "true") else "FALSE", None
            case "e":
                return value, _ERROR
            case "n" | "d":
                epoch = self.parent.epoch
                number = float(value if kind == "n" else to_excel(from_ISO8601(value), epoch))
                try:
                    text = format_number(number, number_format, epoch)
                except (ValueError, ArithmeticError):
                    return value, _UNKNOWN_FORMAT
                if "f" in parts and number == 0 and not self._is_calculated:
                    return text, _STORED_AS_ZERO
                return text, _MAYBE_A_FRACTION if is_day_and_month(number_format) else None
        return _unescaped(value), None

    def _string(self, index: int) -> str:
        while len(self._strings) <= index:
            self._strings.append(next(self._more_strings))
        return self._strings[index]

    def _style(self, index: int) -> _Style:
        if index not in self._styles:
            cell = ReadOnlyCell(self, 1, 1, None, style_id=index)
            self._styles[index] = _Style(cell.number_format, bool(cell.font.b))
        return self._styles[index]


def _children(element: Element) -> dict[str, Element]:
    return {child.tag.rpartition("}")[2]: child for child in element}


def _text(string: Element) -> str:
    """A string's runs, without the pronunciation guides that Japanese Excel keeps beside them."""
    pieces = []
    for child in string:
        if child.tag.endswith("}t"):
            pieces.append(_unescaped(child.text or ""))
        elif child.tag.endswith("}r"):
            align = child.find("{*}rPr/{*}vertAlign")
            shift = _SHIFTS.get("" if align is None else align.get("val", ""), str)
            pieces.append(shift(_unescaped(child.findtext("{*}t", ""))))
    return "".join(pieces)


def _unescaped(text: str) -> str:
    return _ESCAPE.sub(lambda code: chr(int(code[1], 16)), text)
