"""An Excel workbook's cells, as its sheets show them.

The cells are streamed here, because openpyxl's readers fill in every empty cell, load every string
first, drop the pictures, and cannot tell an empty cell from a formula that was never calculated.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from datetime import datetime
from typing import IO, NamedTuple, cast
from xml.etree.ElementTree import Element, XMLPullParser

from puzzles_widgets.decks import remarks
from puzzles_widgets.decks.media.file import File
from puzzles_widgets.decks.readers.markup.scripts import subscript, superscript
from puzzles_widgets.decks.reading import MOST_ROWS, column_number, import_extra
from puzzles_widgets.decks.remarks import Remark
from puzzles_widgets.decks.table import Row, embedded, filled

from .cell_formats import BUILT_IN, format_number, is_day_and_month
from .parts import Parts, link_in, members
from .pictures import pictures_in_cells, pictures_over_cells

_ESCAPE = re.compile("_x([0-9A-Fa-f]{4})_")
_ADDRESS = re.compile(r"\$?([A-Z]{1,3})\$?\d*")
_ROW_START = re.compile(rb"<(?:\w{1,20}:)?row[\s/>]")
_WPS_PICTURE = re.compile(r'=DISPIMG\("([^"]+)"')
_SIGNS_OF_CONTENT = (b"v>", b"is>", b"f>", b"f ", b"sheetData")
_BLOCK_BYTES = 16_384
_SHIFTS = {"superscript": superscript, "subscript": subscript}
_TRUE = ("1", "true")


class _Style(NamedTuple):
    number_format: str = "General"
    is_bold: bool = False
    doubt: Remark | None = None
    """What may be wrong with any number in this style."""


class Workbook:
    def __init__(self, files: Mapping[str, File]) -> None:
        import_extra("openpyxl", "Reading a workbook")
        self._parts = Parts(files)
        path = self._parts.link("", "officeDocument")
        book = self._parts.xml(path)
        links = self._parts.links(path, "worksheet")
        sheets = {s.attrib["name"]: s for s in book.findall("{*}sheets/*") if link_in(s) in links}
        if not sheets:
            raise ValueError("There is no sheet.")
        self.sheets = {name: sheets[name].get("state", "visible") == "visible" for name in sheets}
        """Whether each is visible."""
        self._paths = {name: links[link_in(sheet)] for name, sheet in sheets.items()}
        settings = {key: value for part in book for key, value in part.items()}
        self._epoch = (
            datetime(1904, 1, 1) if settings.get("date1904") in _TRUE else datetime(1899, 12, 30)
        )
        self._is_calculated = settings.get("fullCalcOnLoad") not in _TRUE
        self._styles = _styles_in(self._parts.xml(self._parts.link(path, "styles")))
        self._pictures = pictures_in_cells(self._parts)
        self._strings: list[str] = []
        strings = self._parts.link(path, "sharedStrings")
        self._more_strings = map(_text, self._elements(strings, "si") if strings in files else ())

    def rows(self, name: str) -> list[Row]:
        rows: dict[int, Row] = {}
        heights = {}
        number = 0
        for element in self._elements(self._paths[name], "row"):
            number = int(element.get("r", number + 1))
            row = self._row(number, element)
            if row.cells:
                rows[number] = row
            if height := element.get("ht"):
                heights[number] = float(height)
            if len(rows) == MOST_ROWS:
                break
        for number, columns, path in pictures_over_cells(self._parts, self._paths[name], heights):
            row = rows.get(number, Row(number, {}))
            column = next((at for at in columns[:2] if at not in row.cells), columns.start)
            cell = row.cells.get(column, "") + embedded(path)
            rows[number] = row._replace(cells=dict(sorted({**row.cells, column: cell}.items())))
        first = min(rows, default=0)
        return [
            rows[at]._replace(follows_a_gap=at > first and at - 1 not in rows)
            for at in sorted(rows)
        ]

    def _elements(self, path: str, name: str) -> Iterator[Element]:
        parser: XMLPullParser[Element] = XMLPullParser()
        with self._parts.files[path].open() as part:
            for block in _without_empty_rows(part):
                parser.feed(block)
                for _, element in cast(Iterable[tuple[str, Element]], parser.read_events()):
                    if element.tag.rpartition("}")[2] == name:
                        yield element
                        element.clear()
        parser.close()

    def _row(self, number: int, row: Element) -> Row:
        texts = {}
        flaws = {}
        bold = {}
        column = 0
        for cell in row:
            column = _column_of(cell.attrib["r"]) if cell.get("r") else column + 1
            if len(cell):
                style = self._styles.get(int(cell.get("s", 0)), _Style())
                texts[column], flaw = self._shown(cell, style)
                bold[column] = style.is_bold
                if flaw:
                    flaws[column] = flaw.about(cell.get("r", ""))
        cells = filled(texts.items())
        remark = remarks.HIDDEN if row.get("hidden") in _TRUE else None
        return Row(number, cells, remark, flaws, is_bold=all(bold[column] for column in cells))

    def _shown(self, cell: Element, style: _Style) -> tuple[str, Remark | None]:
        parts = _children(cell)
        kind = cell.get("t", "n")
        value = (parts["v"].text if "v" in parts else None) or ""
        named = _WPS_PICTURE.match(value)
        if picture := self._pictures.get(named[1] if named else cell.attrib.get("vm", "none")):
            return embedded(picture), None
        if "is" in parts:
            return _text(parts["is"]), None
        if not value:
            is_calculated = "f" not in parts or (kind == "str" and "v" in parts)
            return ("", None) if is_calculated else ("=", remarks.UNCALCULATED)
        match kind:
            case "s":
                return self._string(int(value)), None
            case "b":
                return "TRUE" if value in _TRUE else "FALSE", None
            case "e":
                return value, remarks.ERROR_CELL
            case "n" | "d":
                number = float(value) if kind == "n" else _serial_number(value, self._epoch)
                try:
                    text = format_number(number, style.number_format, self._epoch)
                except (ValueError, ArithmeticError):
                    return value, remarks.UNKNOWN_FORMAT
                if "f" in parts and number == 0 and not self._is_calculated:
                    return text, remarks.STORED_AS_ZERO
                return text, style.doubt
        return _unescaped(value), None

    def _string(self, index: int) -> str:
        while len(self._strings) <= index:
            self._strings.append(next(self._more_strings))
        return self._strings[index]


def _styles_in(sheet: Element) -> dict[int, _Style]:
    from openpyxl.styles.numbers import BUILTIN_FORMATS

    codes = BUILTIN_FORMATS | BUILT_IN
    for own in sheet.findall("{*}numFmts/*"):
        codes[int(own.attrib["numFmtId"])] = own.get("formatCode", "")
    weights = [font.find("{*}b") for font in members(sheet.find("{*}fonts"), "font")]
    bold = {at for at, b in enumerate(weights) if b is not None and b.get("val", "1") in _TRUE}
    styles = {}
    for index, style in enumerate(members(sheet.find("{*}cellXfs"), "xf")):
        code = codes.get(int(style.get("numFmtId", 0)), "General")
        doubt = remarks.MAYBE_A_FRACTION if is_day_and_month(code) else None
        styles[index] = _Style(code, int(style.get("fontId", 0)) in bold, doubt)
    return styles


def _without_empty_rows(part: IO[bytes]) -> Iterator[bytes]:
    """A part's XML in blocks, where only the first is kept of any run of blocks of empty rows.

    Formatting whole columns can leave a million such rows, which are slow to parse.
    """
    rest = b""
    was_empty = False
    while more := part.read(_BLOCK_BYTES):
        row = _ROW_START.search(more)
        cut = row.start() if row else len(more)
        block = rest + more[:cut]
        rest = more[cut:]
        are_rows = row and _ROW_START.match(block)
        is_empty = bool(are_rows) and not any(sign in block for sign in _SIGNS_OF_CONTENT)
        if not (is_empty and was_empty):
            yield block
        was_empty = is_empty
    yield rest


def _column_of(address: str) -> int:
    if not (found := _ADDRESS.fullmatch(address.upper())):
        raise ValueError(f"{address!r} is no cell's address.")
    return column_number(found[1])


def _serial_number(date: str, epoch: datetime) -> float:
    from openpyxl.utils.datetime import from_ISO8601, to_excel

    return float(to_excel(from_ISO8601(date), epoch))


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
