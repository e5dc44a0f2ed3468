"""Office files, which are zips of XML: checking one, and handing it to its format's reader."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from puzzles_widgets.decks.media.file import File
from puzzles_widgets.decks.problems import DeckError, Setting, listed
from puzzles_widgets.decks.reading import Options, name_key
from puzzles_widgets.decks.table import Reading, Row, Table

from .documents import read_document
from .opendocument import OpenDocument
from .word import paragraphs_and_rows
from .workbook import Workbook

OFFICE_SUFFIXES = (".xlsx", ".xlsm", ".ods", ".docx", ".odt")
_MOST_XML_BYTES = 100_000_000


def is_office(files: Mapping[str, File]) -> bool:
    return "[Content_Types].xml" in files or "META-INF/manifest.xml" in files


def read_office(file: File, parts: Mapping[str, File], options: Options) -> list[Reading]:
    """A reading for each sheet of a spreadsheet, or those of a document."""
    _check_parts(parts)
    try:
        if "word/document.xml" in parts:
            readings = read_document(paragraphs_and_rows(file), options)
        elif "content.xml" not in parts:
            book = Workbook(parts)
            readings = _read_sheets(book.sheets, book.rows, options)
        elif (document := OpenDocument(file)).sheets:
            readings = _read_sheets(document.sheets, document.rows, options)
        else:
            readings = read_document(document.paragraphs_and_rows(), options)
    except DeckError:
        raise
    except Exception as error:  # a damaged archive can fail in any layer
        raise DeckError(
            "This is not a spreadsheet or a document that can be read, or it is damaged.",
            "Open it, and save it again as .xlsx, .docx or CSV UTF-8.",
        ) from error
    return [replace(reading, files=_pictures_in(reading, parts)) for reading in readings]


def _check_parts(parts: Mapping[str, File]) -> None:
    texts = [part for path, part in parts.items() if path.endswith((".xml", ".rels"))]
    if sum(part.size for part in texts) > _MOST_XML_BYTES:
        cause = f"The file unpacks to over the limit of {_MOST_XML_BYTES // 10**6} MB."
        raise DeckError(cause, "Copy the cards into a new one.")
    for part in texts:
        if b"<!ENTITY" in part.head(4096):  # a few entities could unpack to far more
            raise DeckError(f"The file is damaged: {part.name} declares entities.")


def _pictures_in(reading: Reading, parts: Mapping[str, File]) -> dict[str, File]:
    return {path: parts[path] for path in reading.names_of_files if path in parts}


def _read_sheets(
    sheets: Mapping[str, bool], rows: Callable[[str], Sequence[Row]], options: Options
) -> list[Reading]:
    """`sheets` says of each name whether it is visible."""
    visible = [name for name in sheets if sheets[name]]
    return [
        Reading(
            [Table(rows(name))],
            "row",
            place=(f"Sheet {name!r}",),
            settings=(Setting("sheet", name),),
            sheets=visible,
        )
        for name in (visible if options.sheet is None else [_named(list(sheets), options.sheet)])
    ]


def _named(names: Sequence[str], wanted: str | int) -> str:
    if type(wanted) is int and 1 <= wanted <= len(names):
        return names[wanted - 1]
    for key in str.casefold, name_key:  # two sheets may differ only by a space
        for name in names:  # a number too, as a sheet may be called 2026
            if key(name) == key(str(wanted)):
                return name
    if isinstance(wanted, str) and wanted.isdecimal():
        return _named(names, int(wanted))
    raise DeckError(f"There is no sheet {wanted!r}, only {listed(list(map(repr, names)))}.")
