"""Excel workbooks: choosing the sheet, and reporting the cells that cannot be trusted."""

import io
import warnings
import zipfile
from typing import TYPE_CHECKING

from ._errors import MOST_UNPACKED_BYTES, DeckError, extra, listed
from ._reading import Options, Reading
from ._rows import find_grid, header_index

if TYPE_CHECKING:
    from ._sheets import Sheet

_EMPTY = "is empty or merged, so its card has no {}. Fill it in, or remove the row."


def read_workbook(data: bytes, options: Options) -> Reading:
    extra("openpyxl", "Reading a workbook")
    from ._sheets import Workbook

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
            "This is not an .xlsx workbook, or it is damaged. Open it in a spreadsheet program, "
            "and save it again as .xlsx or CSV UTF-8."
        ) from error
    try:
        reading = _read_sheet(sheet, options)
    except DeckError as error:
        raise DeckError(f"Sheet {sheet.name!r}: {error}") from None
    reading.warnings += doubts
    return reading


def _check_archive(data: bytes) -> None:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        # zipfile never unpacks more than an entry declares.
        if sum(entry.file_size for entry in archive.infolist()) > MOST_UNPACKED_BYTES:
            raise DeckError(
                f"The workbook unpacks to over the limit of {MOST_UNPACKED_BYTES // 10**6} MB. "
                "Copy the cards into a new one."
            )
        for entry in archive.infolist():
            with archive.open(entry) as part:  # a few entities could unpack to far more
                if entry.filename.endswith((".xml", ".rels")) and b"<!DOCTYPE" in part.read(4096):
                    raise ValueError(f"{entry.filename} declares a document type.")


def _candidates(names: list[str], hidden: set[str], wanted: str | int | None) -> list[str]:
    if wanted is None:
        return [name for name in names if name not in hidden]
    for name in names:
        if name.casefold() == str(wanted).casefold() and isinstance(wanted, str):
            return [name]
    if type(wanted) is int and 1 <= wanted <= len(names):
        return [names[wanted - 1]]
    raise DeckError(f"There is no sheet {wanted!r}, only {listed(list(map(repr, names)))}.")


def _choose(sheets: list["Sheet"]) -> tuple["Sheet", list[str]]:
    """The one sheet with a table on it. The others may be empty, or hold notes."""
    tables = [sheet for sheet in sheets if any(len(row.cells) > 1 for row in sheet.rows)]
    if len(tables) < 2:
        return (tables or sorted(sheets, key=lambda sheet: -len(sheet.rows)))[0], []
    headed = [sheet for sheet in tables if header_index(sheet.rows) is not None]
    names = listed([repr(sheet.name) for sheet in tables], "sheet")
    if len(headed) == 1:
        return headed[0], [f"Of {names}, only {headed[0].name!r} was read; see sheet=."]
    raise DeckError(
        f"There are tables on {names}. Choose one, as in sheet={tables[0].name!r}, or save it "
        "as a file of its own."
    )


def _read_sheet(sheet: "Sheet", options: Options) -> Reading:
    from openpyxl.utils import get_column_letter

    grid = find_grid(sheet.rows, options, "row")
    faults: dict[str, list[str]] = {}
    doubts: dict[str, list[str]] = {}
    for row, sides in grid.cards():
        for column in dict.fromkeys(sides):
            address = f"{get_column_letter(min(column, 18_278))}{row.number}"
            if column not in row.cells:
                side = "front" if column == sides[0] else "back"
                faults.setdefault(_EMPTY.format(side), []).append(address)
            elif flaw := sheet.flaws.get((row.number, column)):
                (faults if flaw.is_fatal else doubts).setdefault(flaw.message, []).append(address)
    if faults:
        raise DeckError(" ".join(_sentences(faults) + _sentences(doubts)))
    reading = grid.read()
    reading.warnings += _sentences(doubts)
    return reading


def _sentences(cells_by_message: dict[str, list[str]]) -> list[str]:
    return [
        f"{'Each of cells' if len(cells) > 1 else 'Cell'} {listed(cells)} {message}"
        for message, cells in cells_by_message.items()
    ]
