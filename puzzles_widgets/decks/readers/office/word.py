"""Word's .docx, through python-docx."""

import io
from collections.abc import Iterator
from typing import Any

from puzzles_widgets.decks.media.file import File
from puzzles_widgets.decks.readers.markup.scripts import subscript, superscript
from puzzles_widgets.decks.reading import import_extra
from puzzles_widgets.decks.table import embedded

MOST_DOCUMENT_BYTES = 200_000_000


def paragraphs_and_rows(file: File) -> Iterator[str | list[str]]:
    """The text of each paragraph, and the cells of each row of a table, in order."""
    docx = import_extra("docx", "Reading a Word document")
    document = docx.Document(io.BytesIO(file.read(MOST_DOCUMENT_BYTES)))
    for block in document.iter_inner_content():
        if hasattr(block, "rows"):
            yield from map(_cells, block.rows)
        else:
            yield _text(block)


def _cells(row: Any) -> list[str]:
    texts = []
    last = None
    for cell in row.cells:  # A merged cell comes once for each of its columns.
        texts.append("" if cell is last else "\n".join(map(_text, cell.paragraphs)))
        last = cell
    return texts


def _text(paragraph: Any) -> str:
    pieces = []
    for item in paragraph.iter_inner_content():
        for run in getattr(item, "runs", [item]):  # A link has runs of its own.
            shift = (
                superscript if run.font.superscript else subscript if run.font.subscript else str
            )
            pieces.append(shift(run.text))
            for picture in run.element.xpath(".//a:blip/@r:embed"):
                pieces.append(embedded(run.part.related_parts[picture].partname.lstrip("/")))
    return "".join(pieces)
