"""words.csv: the grid, with a row for each word and a column for each pupil."""

from functools import cache

from puzzles_widgets.files.spreadsheets import csv_text, text_cell
from puzzles_widgets.language import speaking

from .faces import plain_text
from .grid import Cell, Grid
from .pages import Asked


def grid_csv(grid: Grid, asked: Asked) -> bytes:
    devices = asked.columns(grid)
    names = [text_cell(asked.names[device]) for device in devices]
    totals = [grid.total_of_pupil(device) for device in devices]
    rows: list[list[object]] = [
        ["front", "back", "known", "tested", *names],
        ["", "known", "", "", *(total.known for total in totals)],
        ["", "tested", "", "", *(total.tested for total in totals)],
    ]
    with speaking("en"):
        for word, cells in grid.cells(asked.rows(grid)).items():
            faces = [text_cell(plain_text(face)) for face in grid.history.faces[word]]
            marks = [_in_words(cells.get(device)) for device in devices]
            rows.append([*faces, *grid.total_of_word(word), *marks])
    return csv_text(rows, quoting="text").encode(errors="replace")


@cache
def _in_words(cell: Cell | None) -> str:
    """A cell as text.

    >>> _in_words(Cell(is_known=False, is_finished=False, right=1, tries=3))
    'wrong, 1 of 3 right, unfinished'
    """
    if cell is None:
        return ""
    parts = ["right" if cell.is_known else "wrong"]
    if cell.tries > 1:
        parts.append(f"{cell.right} of {cell.tries} right")
    if not cell.is_finished:
        parts.append("unfinished")
    return ", ".join(parts)
