"""The reader of Excel workbooks. It imports openpyxl, which is optional, only when it runs."""

import io
import re
import warnings
import zipfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import IO, NamedTuple, cast
from xml.etree.ElementTree import Element, XMLPullParser

from puzzles_widgets.decks.faces import subscript, superscript
from puzzles_widgets.decks.problems import DeckError, Problem, Setting, counted, listed, located
from puzzles_widgets.decks.reading import (
    MOST_ROWS,
    Options,
    Reading,
    Row,
    are_few,
    filled,
    import_extra,
    name_key,
)
from puzzles_widgets.decks.tables.grid import (
    Grid,
    Sides,
    find_grid,
    header_index,
    letters_to_number,
)
from puzzles_widgets.files.zips import has_unusual_method

from .cell_formats import EAST_ASIAN_CHARSETS, format_code, format_number, is_day_and_month

_MOST_UNPACKED_BYTES = 100_000_000
_ESCAPE = re.compile("_x([0-9A-Fa-f]{4})_")
_ADDRESS = re.compile(r"\$?([A-Z]{1,3})\$?\d*")
_ROW_START = re.compile(rb"<(?:\w{1,20}:)?row[\s/>]")
_SIGNS_OF_CONTENT = (b"v>", b"is>", b"f>", b"f ", b"sheetData")
_BLOCK_BYTES = 16_384
_SHIFTS = {"superscript": superscript, "subscript": subscript}


class Flaw(NamedTuple):
    """Why a cell cannot be trusted."""

    cause: str
    fix: str = ""
    is_fatal: bool = True

    def at(self, cells: list[str]) -> Problem:
        subject = "Each of cells" if len(cells) > 1 else "Cell"
        return Problem(f"{subject} {listed(cells)} {self.cause}", self.fix)


_FILL_IN = "Fill it in, or remove the row."
_NO_FRONT = Flaw("is empty or merged, so its card has no front.", _FILL_IN)
_NO_BACK = Flaw("is empty or merged, so its card has no back.", _FILL_IN)
_UNCALCULATED = Flaw(
    "is a formula with no stored value.", "Open the workbook in a spreadsheet program and save it."
)
_ERROR = Flaw("shows an error, or holds a picture.", "Put text in its place.")
_UNKNOWN_FORMAT = Flaw("has a number format that cannot be reproduced.", "Type it in as text.")
_MAYBE_A_FRACTION = Flaw(
    "is a date, but may have been typed as a fraction such as 1/2.",
    "If so, format the cell as Text and type it again.",
    is_fatal=False,
)
_STORED_AS_ZERO = Flaw(
    "is a formula stored as 0, as some programs leave it.",
    "If that is wrong, open the workbook in a spreadsheet program and save it.",
    is_fatal=False,
)
_MAYBE_NOT_JAPANESE = Flaw(
    "has an East Asian date format, and was read as it shows in Japan.",
    "If that is wrong, type it in as text.",
    is_fatal=False,
)
_HIDDEN = Flaw("is in a hidden row, and was read all the same.", is_fatal=False)


class Style(NamedTuple):
    number_format: str
    is_bold: bool
    doubt: Flaw | None
    """What may be wrong with any number in this style."""


@dataclass
class Sheet:
    name: str
    rows: list[Row] = field(default_factory=list)
    flaws: dict[tuple[int, int], Flaw] = field(default_factory=dict)
    """By row and column. They matter only if the cell turns out to be a face."""


def read_workbook(data: bytes, options: Options) -> Reading:
    import_extra("openpyxl", "Reading a workbook")
    try:
        _check_archive(data)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # about features that openpyxl could not save again
            book = Workbook(data)
        names = _candidates(book.sheets, book.hidden, options.sheet)
        sheet, doubts = _choose([book.read(name) for name in names])
    except DeckError:
        raise
    except Exception as error:  # a damaged archive can fail in any layer
        raise DeckError(
            "This is not an .xlsx workbook, or it is damaged.",
            "Open it in a spreadsheet program, and save it again as .xlsx or CSV UTF-8.",
        ) from error
    try:
        reading = _read_sheet(sheet, options)
    except DeckError as error:
        raise located(error, f"Sheet {sheet.name!r}") from None
    reading.warnings.extend(doubts)
    return reading


def _check_archive(data: bytes) -> None:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if any(map(has_unusual_method, archive.infolist())):  # No spreadsheet program uses one.
            raise ValueError("it is packed by an unusual method.")
        # With the usual methods, zipfile never unpacks more than an entry declares.
        if sum(entry.file_size for entry in archive.infolist()) > _MOST_UNPACKED_BYTES:
            raise DeckError(
                f"The workbook unpacks to over the limit of {_MOST_UNPACKED_BYTES // 10**6} MB.",
                "Copy the cards into a new one.",
            )
        for entry in archive.infolist():
            with archive.open(entry) as part:  # a few entities could unpack to far more
                if entry.filename.endswith((".xml", ".rels")) and b"<!DOCTYPE" in part.read(4096):
                    raise ValueError(f"{entry.filename} declares a document type.")


def _candidates(names: list[str], hidden: set[str], wanted: str | int | None) -> list[str]:
    if wanted is None:
        return [name for name in names if name not in hidden]
    if type(wanted) is int and 1 <= wanted <= len(names):
        return [names[wanted - 1]]
    for key in str.casefold, name_key:  # two sheets may differ only by a space
        for name in names:  # a number too, as a sheet may be called 2026
            if key(name) == key(str(wanted)):
                return [name]
    if isinstance(wanted, str) and wanted.isdecimal():
        return _candidates(names, hidden, int(wanted))
    raise DeckError(f"There is no sheet {wanted!r}, only {listed(list(map(repr, names)))}.")


def _choose(sheets: list[Sheet]) -> tuple[Sheet, list[Problem]]:
    """The one sheet with a table on it. The others may be empty, or hold notes."""
    tables = [sheet for sheet in sheets if any(len(row.cells) > 1 for row in sheet.rows)]
    if len(tables) < 2:
        return (tables or sorted(sheets, key=lambda sheet: -len(sheet.rows)))[0], []
    headed = [sheet for sheet in tables if header_index(sheet.rows) is not None]
    names = listed([repr(sheet.name) for sheet in tables], "sheet")
    if len(headed) == 1:
        cause = f"Of {names}, only {headed[0].name!r} was read;"
        return headed[0], [Problem(cause, "see {}.", [Setting("sheet")])]
    fix = "Choose one, as in {}, or save it as a file of its own."
    raise DeckError(f"There are tables on {names}.", fix, [Setting("sheet", tables[0].name)])


def _read_sheet(sheet: Sheet, options: Options) -> Reading:
    from openpyxl.utils import get_column_letter

    grid = find_grid(sheet.rows, options, "row")
    cards = list(grid.cards())
    flawed: defaultdict[Flaw, list[str]] = defaultdict(list)
    spoilt: set[tuple[int, Sides]] = set()
    for row, sides in cards:
        for column in dict.fromkeys(sides):
            empty = _NO_FRONT if column == sides[0] else _NO_BACK
            if flaw := sheet.flaws.get((row.number, column)) if column in row.cells else empty:
                flawed[flaw].append(f"{get_column_letter(min(column, 18_278))}{row.number}")
                spoilt |= {(row.number, sides)} if flaw.is_fatal else set()
    errors = " ".join(str(flaw.at(cells)) for flaw, cells in flawed.items() if flaw.is_fatal)
    doubts = [flaw.at(cells) for flaw, cells in flawed.items() if not flaw.is_fatal]
    if spoilt and not are_few(len(spoilt), len(cards)):
        raise DeckError(" ".join([errors, *map(str, doubts)]))
    if spoilt:
        doubts.insert(0, Problem(f"Skipped {counted(len(spoilt))}. {errors}"))
        grid.body = list(_rows_without(spoilt, grid))
    reading = grid.read()
    reading.warnings.extend(doubts)
    return reading


def _rows_without(cards: set[tuple[int, Sides]], grid: Grid) -> Iterator[Row]:
    """The grid's rows without some cards. A row keeps its cards in the tables beside them."""
    for row in grid.body:
        gone = {at for sides in grid.tables if (row.number, sides) in cards for at in sides}
        if not gone or len(grid.tables) > 1:
            yield replace(row, cells={at: row.cells[at] for at in row.cells if at not in gone})


class Workbook:
    """A workbook's cells, as its sheets show them.

    openpyxl opens the package and reads its styles. The cells are streamed here, because its own
    readers fill in every empty cell, load every string first, and cannot tell an empty cell from a
    formula that was never calculated.
    """

    def __init__(self, data: bytes) -> None:
        from openpyxl.reader.excel import ExcelReader
        from openpyxl.styles.stylesheet import apply_stylesheet
        from openpyxl.xml.constants import SHARED_STRINGS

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
        self._styles: dict[int, Style] = {}
        # Only its fonts tell in which East Asian country a workbook was made.
        charsets = (font.charset for font in reader.wb._fonts)
        self._charset = next((known for known in charsets if known in EAST_ASIAN_CHARSETS), None)
        self._strings: list[str] = []
        part = reader.package.find(SHARED_STRINGS)
        self._more_strings = map(_text, self._elements(part.PartName[1:], "si") if part else ())

    def read(self, name: str) -> Sheet:
        sheet = Sheet(name)
        number = 0
        for element in self._elements(self._paths[name], "row"):
            number = int(element.get("r", number + 1))
            self._add_row(sheet, number, element)
            if len(sheet.rows) == MOST_ROWS:
                break
        return sheet

    def _elements(self, path: str, name: str) -> Iterator[Element]:
        parser: XMLPullParser[Element] = XMLPullParser()
        with self._archive.open(path) as part:
            for block in _without_empty_rows(part):
                parser.feed(block)
                for _, element in cast(Iterable[tuple[str, Element]], parser.read_events()):
                    if element.tag.rpartition("}")[2] == name:
                        yield element
                        element.clear()
        parser.close()

    def _add_row(self, sheet: Sheet, number: int, row: Element) -> None:
        texts = {}
        bold = {}
        column = 0
        for cell in row:
            column = _column_of(cell.attrib["r"]) if cell.get("r") else column + 1
            if len(cell):
                style = self._style(int(cell.get("s", 0)))
                texts[column], flaw = self._shown(cell, style)
                bold[column] = style.is_bold
                if flaw := flaw or (_HIDDEN if row.get("hidden") in ("1", "true") else None):
                    sheet.flaws[number, column] = flaw
        if cells := filled(texts.items()):
            gap = bool(sheet.rows) and sheet.rows[-1].number < number - 1
            is_bold = all(bold[column] for column in cells)
            sheet.rows.append(Row(number, cells, follows_a_gap=gap, is_bold=is_bold))

    def _shown(self, cell: Element, style: Style) -> tuple[str, Flaw | None]:
        parts = _children(cell)
        kind = cell.get("t", "n")
        value = parts["v"].text if "v" in parts else None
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
                number = float(value) if kind == "n" else _serial_number(value, epoch)
                try:
                    text = format_number(number, style.number_format, epoch)
                except (ValueError, ArithmeticError):
                    return value, _UNKNOWN_FORMAT
                if "f" in parts and number == 0 and not self._is_calculated:
                    return text, _STORED_AS_ZERO
                return text, style.doubt
        return _unescaped(value), None

    def _string(self, index: int) -> str:
        while len(self._strings) <= index:
            self._strings.append(next(self._more_strings))
        return self._strings[index]

    def _style(self, index: int) -> Style:
        if index not in self._styles:
            from openpyxl.cell.read_only import ReadOnlyCell

            cell = ReadOnlyCell(self, 1, 1, None, style_id=index)
            charsets = [self._charset] if self._charset else EAST_ASIAN_CHARSETS
            number = cell.style_array.numFmtId
            stored = cell.number_format
            codes = [format_code(number, stored, charset) for charset in charsets]
            doubt = _MAYBE_NOT_JAPANESE if len(set(codes)) > 2 else None
            doubt = _MAYBE_A_FRACTION if is_day_and_month(codes[0]) else doubt
            self._styles[index] = Style(codes[0], bool(cell.font.b), doubt)
        return self._styles[index]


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
    return letters_to_number(found[1])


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
