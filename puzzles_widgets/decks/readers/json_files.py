"""The reader of JSON: it finds the table in a document, wherever that is kept."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple

from puzzles_widgets.decks.problems import DeckError, Problem, listed, quoted
from puzzles_widgets.decks.reading import MOST_ROWS, Options
from puzzles_widgets.decks.table import Reading, Row, Table, filled
from puzzles_widgets.language import translatable

from .anki.templates import read_crowd_anki
from .text.delimited import read_delimited

JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
JSON = re.compile(r'\s*(?:\[\s*)*\{\s*"[^"\n]*"\s*:|\s*\[\s*\[\s*["\d]|\s*\[\s*"[^"\n]*"\s*,')
_OTHER_LISTS = translatable("Other lists in the file were left out.")
_BETWEEN = re.compile(r"[\s,]*")
_MOST_BRACKETS = 500_000
_MOST_DEPTH = 8
_MOST_LISTS = 50
_MOST_FIELDS = 100

_Record = dict[str | int, str]
"""A row's texts, by their keys or else by their places."""


class _Object(dict[str, Any]):
    """An object that also keeps its repeated keys, as a word may have two translations."""

    def __init__(self, pairs: list[tuple[str, Any]]) -> None:
        super().__init__(pairs)
        self.pairs = pairs


class _List(NamedTuple):
    """A part of a document that could be the cards."""

    records: list[_Record]
    keys: set[str | int]
    """Those that most records have."""
    path: tuple[str, ...]

    @property
    def points(self) -> float:
        """The cards are the longest list, unless it only holds each card's examples."""
        is_minor = len(self.keys) < 2 or any("exam" in key.lower() for key in self.path)
        return len(self.records) * (0.01 if is_minor else 1 if 1 in self.keys else 3)

    def is_like(self, other: "_List") -> bool:
        shares_keys = 2 * len(self.keys & other.keys) > max(len(self.keys), len(other.keys))
        return shares_keys and len(self.path) == len(other.path)


def read_json(text: str, options: Options) -> list[Reading]:
    document = _parsed(text)
    if isinstance(document, dict) and "note_models" in document:
        return [read_crowd_anki(document)]
    lists: list[_List] = []
    for records, path in _lists_in(document, ()):
        found = _List(records, _usual_keys(records), path)
        if same := next(filter(found.is_like, lists), None):
            same.records.extend(records)
        else:
            lists = sorted([*lists, found], key=lambda kept: -kept.points)[:_MOST_LISTS]
    if not lists:
        example = '[{"front": "dog", "back": "Hund"}]'
        raise DeckError("There are no cards in this JSON.", f"Write them as in {example}.")
    best = max(lists, key=lambda found: found.points)
    if best.keys == {1}:  # each card is one string
        return read_delimited("\n".join(record.get(1, "") for record in best.records), options)
    beside = [found for found in lists if found.path[: len(best.path)] != best.path]
    beside = [found for found in beside if best.path[: len(found.path)] != found.path]
    names = [quoted(".".join(found.path)) for found in beside if 4 * found.points > best.points]
    notes = [Problem(_OTHER_LISTS, f"They are under {listed(names)}.")] if names else []
    return [Reading([_as_a_table(best.records[:MOST_ROWS])], "item", notes=notes)]


def _parsed(text: str) -> Any:
    """The document, or the list of them in JSON Lines. Numbers stay as they were written."""
    if text.count("{") + text.count("[") > _MOST_BRACKETS:
        raise DeckError(f"JSON may hold at most {_MOST_BRACKETS:,} lists and objects.")
    decoder = json.JSONDecoder(
        object_pairs_hook=_Object, parse_float=str, parse_int=str, parse_constant=str, strict=False
    )
    documents: list[Any] = []
    at = len(text) - len(text.lstrip())
    try:
        while at < len(text) and len(documents) < MOST_ROWS:
            document, at = decoder.raw_decode(text, at)
            documents.append(document)
            at = between.end() if (between := _BETWEEN.match(text, at)) else at
    except json.JSONDecodeError as error:
        cause = f"The JSON is broken in line {error.lineno}, column {error.colno}: {error.msg}."
        raise DeckError(cause) from None
    except RecursionError:
        raise DeckError("The JSON is nested too deeply.") from None
    return documents[0] if len(documents) == 1 else documents


def _lists_in(value: Any, path: tuple[str, ...]) -> Iterator[tuple[list[_Record], tuple[str, ...]]]:
    if not isinstance(value, list | _Object) or len(path) > _MOST_DEPTH:
        return
    is_a_list = isinstance(value, list)
    entries = value.pairs if isinstance(value, _Object) else [("", item) for item in value]
    entries = entries[:MOST_ROWS]
    objects = [(key, item) for key, item in entries if isinstance(item, _Object)]
    plain = [(key, item) for key, item in entries if _is_plain(item)]
    records = [_flattened(item) for _, item in objects]
    if 2 * len(objects) > len(entries) and _usual_keys(records) and (is_a_list or objects[1:]):
        named = zip(objects, records, strict=True)
        yield records if is_a_list else [{"key": key, **record} for (key, _), record in named], path
        entries = [entry for _, item in objects for entry in item.items()]
        entries = [(key, item) for key, item in entries if not isinstance(item, _Object)]
    elif isinstance(value, _Object) and _are_columns([item for _, item in entries]):
        columns = zip(*value.values(), strict=True)
        yield [dict(zip(value, map(_text, row), strict=True)) for row in columns], path
    elif 2 * len(plain) > len(entries):
        rows = (item if is_a_list else [key, item] for key, item in plain)
        yield [_numbered(row if isinstance(row, list) else [row]) for row in rows], path
    for key, item in entries:
        if not _is_plain(item):
            yield from _lists_in(item, (*path, key))


def _usual_keys(records: Sequence[_Record]) -> set[str | int]:
    """The keys that most records share, as {"dog": "Hund"} and {"cat": "Katze"} do none."""
    counts = Counter(key for record in records[:200] for key in record)
    return {key for key, count in counts.items() if 2 * count > len(records[:200])}


def _are_columns(values: Sequence[Any]) -> bool:
    """Whether these are a few equally long lists, as in {"front": […], "back": […]}."""
    lengths = {len(value) if type(value) is list and _is_plain(value) else 0 for value in values}
    return len(lengths) == 1 and lengths.pop() > len(values) > 1


def _is_plain(value: Any) -> bool:
    """Whether a value can be one cell: text, or a list of texts."""
    items = value if isinstance(value, list) else [value]
    return not any(isinstance(item, list | dict) for item in items)


def _text(value: Any) -> str:
    """A value as one cell. In a list, an object stands for its first text."""
    if isinstance(value, _Object):
        return next((item for key, item in value.pairs if key != "id" and type(item) is str), "")
    if isinstance(value, list):
        return ", ".join(filter(None, (_text(item) for item in value if type(item) is not list)))
    return json.dumps(value) if isinstance(value, bool) else value or ""


def _numbered(values: Sequence[Any]) -> _Record:
    return dict(enumerate(map(_text, values[:_MOST_FIELDS]), start=1))


def _flattened(item: _Object) -> _Record:
    """A record's texts by their keys, with those of the objects inside it."""
    record: _Record = {}
    for key, value in islice(item.items(), _MOST_FIELDS):
        if key in ("fields", "sides") and isinstance(value, list):
            record |= dict(zip(("front", "back"), map(_text, value), strict=False))
        elif isinstance(value, _Object):
            record |= {f"{key} {inner}": _text(text) for inner, text in value.items()}
        else:
            record[key] = _text(value)
    return record


def _as_a_table(records: Sequence[_Record]) -> Table:
    keys = list(dict.fromkeys(key for record in records for key in record))[:_MOST_FIELDS]
    rows = [
        Row(number, cells)
        for number, record in enumerate(records, start=1)
        if (cells := filled((at, record.get(key, "")) for at, key in enumerate(keys, start=1)))
    ]
    return Table(rows, None if 1 in keys else filled(enumerate(map(str, keys), start=1)))
