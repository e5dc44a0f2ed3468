"""What the table's script sends to Python. A request's id comes back in its answer."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from puzzles_widgets.decks.draft import Draft
from puzzles_widgets.decks.judgement.sides import Sides
from puzzles_widgets.decks.table import Cells
from puzzles_widgets.ui.messages import Message

from .overview import Overview
from .rows import drawings_at, rows_at, sound_at

_MOST_ROWS = 50


@dataclass(frozen=True)
class TableShown(Message):
    """A page has begun to show the table, and wants the overview."""


@dataclass(frozen=True)
class Request(Message):
    """A request for `function(draft, *arguments)`."""

    id: str
    function: Callable[..., Any]
    arguments: tuple[object, ...]


@dataclass(frozen=True)
class Change(Request):
    """A request whose function gives a corrected draft."""

    reading: int
    """The number of the reading whose rows she was looking at."""


def read_request(data: object, overview: Overview) -> Message | None:
    """A message about a draft, or None for what our script would not have sent."""
    rows = range(overview.rows)  # A page may still ask for the rows of a longer reading.
    columns = {column.number for column in overview.columns}
    match data:
        case {"kind": "table-shown"}:
            return TableShown()
        case {"kind": "rows" | "drawings" as kind, "id": str(id), "indices": list(indices)}:
            known = [index for index in indices[:_MOST_ROWS] if _is_among(index, rows)]
            return Request(id, rows_at if kind == "rows" else drawings_at, (known,))
        case {"kind": "sound", "id": str(id), "index": int(index), "side": int(side)}:
            return Request(id, sound_at, (index, side))
        case {"id": str(id), "reading": int(reading), **change}:
            function, *arguments = _read_change(change, columns) or (None,)
            return function and Change(id, function, tuple(arguments), reading)
    return None


def _read_change(data: object, columns: set[int]) -> tuple[Any, ...] | None:
    """One of a draft's methods, and its arguments."""
    match data:
        case {"kind": "edit", "index": int(index), "words": list(words)} if index >= 0:
            return Draft.edited, index, _cells(words, columns)
        case {"kind": "add", "words": list(words)}:
            return Draft.added, _cells(words, columns)
        case {"kind": "keep", "index": int(index)} if index >= 0:
            return Draft.kept, index
        case {"kind": "drop", "index": int(index)} if index >= 0:
            return Draft.dropped, index
        case {"kind": "sides", "sides": [list(front), list(back)]}:
            return Draft.with_sides, Sides(_side(front, columns), _side(back, columns))
    return None


def _cells(words: Sequence[object], columns: set[int]) -> Cells:
    cells = {}
    for field in words:
        match field:
            case [int(at), str(text)] if at in columns:
                cells[at] = text
    return cells


def _side(numbers: Sequence[Any], columns: set[int]) -> tuple[int, ...]:
    return tuple(dict.fromkeys(at for at in numbers if _is_among(at, columns)))


def _is_among(value: object, numbers: range | set[int]) -> bool:
    return type(value) is int and value in numbers
