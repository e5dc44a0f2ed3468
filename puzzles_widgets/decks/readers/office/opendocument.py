"""LibreOffice's .ods and .odt, through odfdo. A cell stores the text that it shows."""

import io
from collections.abc import Iterator
from typing import Any

from puzzles_widgets.decks import remarks
from puzzles_widgets.decks.media.file import File
from puzzles_widgets.decks.readers.markup.scripts import subscript, superscript
from puzzles_widgets.decks.reading import MOST_ROWS, import_extra
from puzzles_widgets.decks.table import Row, embedded, filled

from .word import MOST_DOCUMENT_BYTES

_MOST_REPEATS = 100  # of a filled cell along its row
_ROWS = (
    "(. | table:table-header-rows | table:table-rows | .//table:table-row-group)/table:table-row"
)
_TYPE = "calcext:value-type"
_UNITS_IN_AN_INCH = {"in": 1, "cm": 2.54, "mm": 25.4, "pt": 72, "pc": 6, "px": 96}
_SPACES = {"text:s": " ", "text:tab": "\t", "text:line-break": "\n"}
_UNSEEN = ("office:annotation", "text:note", "svg:title", "svg:desc", "text:tracked-changes")


class OpenDocument:
    def __init__(self, file: File) -> None:
        odfdo = import_extra("odfdo", "Reading an OpenDocument file")
        self._document = odfdo.Document(io.BytesIO(file.read(MOST_DOCUMENT_BYTES)))
        self._body = self._document.body
        is_a_spreadsheet = self._body.tag == "office:spreadsheet"
        self._tables = {table.name: table for table in self._body.tables if is_a_spreadsheet}
        self.sheets = {name: self._document.get_table_displayed(name) for name in self._tables}
        """Whether each is visible. A text has none."""
        self._has_pictures = self._body.get_element(".//draw:frame") is not None
        sized = self._body.get_elements("//style:table-row-properties[@style:row-height]")
        self._heights = {
            size.parent.name: _inches(size.get_attribute("style:row-height")) for size in sized
        }
        self._bold = self._styles_with("@fo:font-weight = 'bold'")
        position = "@style:text-position"  # "super", "sub", or a percentage
        self._lowered = self._styles_with(
            f"contains({position}, 'sub') or contains({position}, '-')"
        )
        self._raised = self._styles_with(f"{position} and not(starts-with({position}, '0'))")

    def rows(self, name: str) -> list[Row]:
        rows: list[Row] = []
        number = 1
        from_above: dict[int, str] = {}
        for row in self._tables[name].get_elements(_ROWS):
            cells = self._cells(row)
            hanging = self._take_hanging_pictures(row, cells)
            own = {at: self._text(cell) for at, cell in cells.items()}
            columns = sorted({*own, *from_above})
            texts = filled((at, own.get(at, "") + from_above.get(at, "")) for at in columns)
            from_above = hanging
            errors = [at for at in cells if cells[at].get_attribute(_TYPE) == "error"]
            is_hidden = row.get_attribute("table:visibility") in ("collapse", "filter")
            found = Row(
                number,
                texts,
                remark=remarks.HIDDEN if is_hidden else None,
                flaws=dict.fromkeys(errors, remarks.ERROR_CELL),
                follows_a_gap=bool(rows) and rows[-1].number < number - 1,
                is_bold=all(cells[at].style in self._bold for at in cells),
            )
            repeats = row.repeated or 1
            count = min(repeats, MOST_ROWS - len(rows)) if texts else 0
            rows += [found._replace(number=number + more) for more in range(count)]
            number += repeats
            if len(rows) == MOST_ROWS:
                break
        for frame in self._tables[name].get_elements("table:shapes/draw:frame[draw:image]"):
            rows.append(Row(number, {1: self._text(frame)}, remarks.NOT_A_CARD))  # in no cell
        return rows

    def paragraphs_and_rows(self) -> Iterator[str | list[str]]:
        """The text of each paragraph, and the cells of each row of a table, in order."""
        outside = "not(ancestor::table:table or ancestor::text:p or ancestor::text:tracked-changes)"
        for block in self._body.get_elements(
            f"(.//text:p | .//text:h | .//table:table)[{outside}]"
        ):
            if block.tag == "table:table":
                yield from ([*map(self._text, row.children)] for row in block.get_elements(_ROWS))
            else:
                yield self._text(block).removesuffix("\n")

    def _styles_with(self, condition: str) -> set[str]:
        query = f"//style:style[style:text-properties[{condition}]]/@style:name"
        return set(map(str, self._body.xpath(query)))

    def _take_hanging_pictures(self, row: Any, cells: dict[int, Any]) -> dict[int, str]:
        """Remove the pictures that lie mostly in the next row, and return them by column."""
        hanging = {}
        for at, cell in cells.items() if self._has_pictures else ():
            for frame in cell.get_elements("draw:frame[@svg:y]"):
                top = _inches(frame.get_attribute("svg:y"))
                middle = top + _inches(frame.get_attribute("svg:height")) / 2
                if middle > self._heights.get(row.style, middle):
                    hanging[at] = self._text(frame)
                    frame.delete()
        return hanging

    def _cells(self, row: Any) -> dict[int, Any]:
        """The cells that hold anything. A file writes a run of equal cells once."""
        cells: dict[int, Any] = {}
        column = 1
        for cell in row.children:
            repeats = int(cell.get_attribute("table:number-columns-repeated") or 1)
            if cell.children and cell.tag == "table:table-cell":
                cells |= dict.fromkeys(range(column, column + min(repeats, _MOST_REPEATS)), cell)
            column += repeats
        return cells

    def _text(self, element: Any) -> str:
        tag = element.tag
        if tag == "draw:image":
            return embedded(element.get_attribute("xlink:href") or "")
        if tag in _SPACES or tag in _UNSEEN:
            return _SPACES.get(tag, "")
        children = element.children[:1] if tag == "draw:frame" else element.children
        text = element.text + "".join(self._text(child) + (child.tail or "") for child in children)
        if tag != "text:span":
            return f"{text}\n" if tag in ("text:p", "text:h") else text
        if element.style in self._lowered:
            return subscript(text)
        return superscript(text) if element.style in self._raised else text


def _inches(length: str) -> float:
    return float(length[:-2]) / _UNITS_IN_AN_INCH[length[-2:]]
