"""The reader of JSON: it finds the table in a document, wherever that is kept."""

import ast
import json
import re
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

from puzzles_widgets.decks.heading_words import role_of
from puzzles_widgets.decks.problems import DeckError, Problem, listed, quoted
from puzzles_widgets.decks.reading import MOST_ROWS, Options
from puzzles_widgets.decks.table import Reading, Row, Table, filled
from puzzles_widgets.language import translatable

from .anki.templates import AnkiNote, note_type, read_anki_notes
from .text.delimited import read_delimited

JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
_START = re.compile(r'\s*(?:\[\s*)*\{\s*"[^"\n]*"\s*:|\s*\[\s*\[\s*["\d]|\s*\[\s*"')
# A list or a dict as a program has it, perhaps after "words = ".
_LITERAL = re.compile(r"""\s{0,1000}(?:(?:\w+ )?\w+ ?= ?)?(?=[\[{][\s\[{(]{0,1000}['"])""")
_MOST_LITERAL = 1_000_000  # characters, as Python's parser is slow
_OTHER_LISTS = translatable("Other lists in the file were left out.")
_BETWEEN = re.compile(r"[\s,]*")
_MOST_BRACKETS = 500_000
_MOST_DEPTH = 8
_MOST_TABLES = 50
_MOST_FIELDS = 100
_SIDES = ("fields", "sides")  # as in "fields": ["dog", "Hund"]
_WRAPPERS = ("text", "value", "content", "html")  # as in "front": {"text": "dog"}


class _Object(dict[str, Any]):
    """An object that also keeps its repeated keys, as a word may have two translations."""

    def __init__(self, pairs: list[tuple[str, Any]]) -> None:
        super().__init__(pairs)
        self.pairs = pairs


@dataclass
class _Table:
    records: list[dict[str, str]]
    has_keys: bool
    """Whether the records' keys are the document's own, and so are headings."""
    path: tuple[str, ...]
    """The keys that lead to it."""
    nesting: int
    """How many tables it is inside."""

    def __post_init__(self) -> None:
        counts = Counter(key for record in self.records[:200] for key in record)
        self.keys = [key for key in counts if 2 * counts[key] > len(self.records[:200])]

    @property
    def points(self) -> float:
        """The cards are the longest table, unless it only holds each card's examples."""
        weight = 1 if len(self.keys) > 1 else 0.01
        if self.has_keys and _name_the_sides(self.keys):
            weight = 5
        weight *= 4 if any("card" in key.lower() for key in self.path[-1:]) else 1
        return len(self.records) * weight / 3.0**self.nesting

    def is_like(self, other: "_Table") -> bool:
        shared = len(set(self.keys) & set(other.keys))
        is_level = (self.has_keys, self.nesting) == (other.has_keys, other.nesting)
        is_level &= self.has_keys or len(self.path) == len(other.path)
        return is_level and 2 * shared > max(len(self.keys), len(other.keys))


def is_json(text: str) -> bool:
    """Whether text with no file name is JSON. A list may start with a bracket too."""
    if not (start := _START.match(text[:1000])):
        return _literal(text) is not None
    try:
        return start[0].endswith(":") or bool(_parsed(text))
    except DeckError:
        return False


def read_json(text: str, options: Options) -> list[Reading]:
    document = _parsed(text)
    if isinstance(document, dict) and "note_models" in document:
        return [_read_crowd_anki(document)]
    tables: list[_Table] = []
    for table in _tables(document, (), 0):
        if same := next(filter(table.is_like, tables), None):
            same.records += table.records
        else:
            tables = sorted([*tables, table], key=lambda kept: -len(kept.records))[:_MOST_TABLES]
    if not tables:
        example = '[{"front": "dog", "back": "Hund"}]'
        raise DeckError("There are no cards in this JSON.", f"Write them as in {example}.")
    best = max(tables, key=lambda table: table.points)
    if best.keys == ["1"] and options.columns is None:  # each card is one string
        return read_delimited("\n".join(record.get("1", "") for record in best.records), options)
    others = [table for table in tables if table is not best and table.nesting == best.nesting]
    others = [table for table in others if table.path != best.path[: len(table.path)]]
    names = [quoted(".".join(t.path)) for t in others if t.path and 50 * t.points > best.points]
    notes = [Problem(_OTHER_LISTS, f"They are under {listed(names)}.")] if names else []
    return [Reading([_as_a_table(best)], "item", notes=notes)]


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
        if (literal := _literal(text)) is not None:
            return decoder.decode(literal)
        cause = f"The JSON is broken in line {error.lineno}, column {error.colno}: {error.msg}."
        raise DeckError(cause) from None
    except RecursionError:
        raise DeckError("The JSON is nested too deeply.") from None
    return documents[0] if len(documents) == 1 else documents


def _literal(text: str) -> str | None:
    """As JSON, a Python literal: single quotes, tuples and trailing commas. Nothing is run."""
    if len(text) > _MOST_LITERAL or not (start := _LITERAL.match(text)):
        return None
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # about escapes such as "\\d"
            values = ast.literal_eval(f"[{text[start.end() :].rstrip().rstrip(';')}\n]")
        return json.dumps(values[0] if len(values) == 1 else values)
    except (MemoryError, RecursionError, SyntaxError, TypeError, ValueError):
        return None


def _as_a_table(table: _Table) -> Table:
    records = table.records[:MOST_ROWS]
    keys = list(dict.fromkeys(key for record in records for key in record))
    if len(keys) > _MOST_FIELDS:  # then most are not fields
        keys = table.keys
    rows = [
        Row(number, cells)
        for number, record in enumerate(records, start=1)
        if (cells := filled((at, record.get(key, "")) for at, key in enumerate(keys, start=1)))
    ]
    headings = filled(enumerate((key or "key" for key in keys), start=1))
    return Table(rows, headings if table.has_keys else None)


def _name_the_sides(keys: Iterable[str]) -> bool:
    return {"front", "back"} <= {role_of(key[:60]) for key in keys}


def _tables(value: Any, path: tuple[str, ...], nesting: int) -> Iterator[_Table]:
    """Each part of a document that could be the cards."""
    if not isinstance(value, list | _Object) or not value or len(path) > _MOST_DEPTH:
        return
    entries = value.pairs if isinstance(value, _Object) else [("", item) for item in value]
    entries = entries[:MOST_ROWS]
    objects = [(key, item) for key, item in entries if isinstance(item, _Object)]
    plain = [(key, item) for key, item in entries if _is_plain(item)]
    if 2 * len(objects) > len(entries) and _are_records(objects, isinstance(value, list)):
        records = [({"": key} if key else {}) | _flattened(item) for key, item in objects]
        yield _Table(records, True, path, nesting)
        inner = [(key, item) for _, record in objects for key, item in record.items()]
        for key, item in inner:
            if not _is_plain(item) and key not in _SIDES:
                yield from _tables(item, (*path, key), nesting + 1)
        return
    if isinstance(value, list) and plain:
        rows = [item if isinstance(item, list) else [item] for _, item in plain]
        yield _Table([_numbered(row) for row in rows], False, path, nesting)
    elif len(plain) == 2 and _name_the_sides(key for key, _ in plain):  # columns, or one card
        sides = [item if isinstance(item, list) else [item] for _, item in plain]
        records = [
            {plain[0][0]: _text(a), plain[1][0]: _text(b)} for a, b in zip(*sides, strict=False)
        ]
        yield _Table(records, True, path, nesting)
    elif 2 * len(plain) > len(entries):
        yield _Table([_numbered(pair) for pair in plain], False, path, nesting)
    for key, item in entries:
        if not _is_plain(item):
            yield from _tables(item, (*path, key), nesting)


def _are_records(objects: Sequence[tuple[str, _Object]], is_in_a_list: bool) -> bool:
    """Whether objects have the same keys, unlike {"dog": "Hund"} and {"cat": "Katze"}."""
    counts = Counter(key for _, item in objects[:200] for key in item)
    if len(objects) == 1:
        return is_in_a_list and len(counts) > 1
    return max(counts.values(), default=0) > max(1, len(objects[:200]) / 2)


def _is_plain(value: Any) -> bool:
    """Whether a value can be one cell: text, or a list of texts."""
    items = value if isinstance(value, list) else [value]
    return not any(isinstance(item, list | dict) for item in items)


def _text(value: Any) -> str:
    """A value as one cell. In a list, an object stands for its first text."""
    if isinstance(value, _Object):
        texts = (item for key, item in value.pairs if key != "id" and isinstance(item, str))
        return next(texts, "")
    if isinstance(value, list):
        return ", ".join(
            filter(None, (_text(item) for item in value if not isinstance(item, list)))
        )
    if value is None:
        return ""
    return json.dumps(value) if isinstance(value, bool) else str(value)


def _numbered(values: Iterable[Any]) -> dict[str, str]:
    return {str(at): _text(value) for at, value in enumerate(islice(values, _MOST_FIELDS), start=1)}


def _flattened(record: _Object, parent: str = "", depth: int = 0) -> dict[str, str]:
    """A record's texts by their keys, with those of the objects inside it."""
    cells: dict[str, str] = {}
    for key, value in islice(record.items(), _MOST_FIELDS):
        name = parent if parent and key in _WRAPPERS else key
        if key in _SIDES and isinstance(value, list):
            cells |= dict(zip(("front", "back"), map(_text, value), strict=False))
        elif not isinstance(value, _Object):
            cells.setdefault(name, _text(value))
        elif depth < 2:
            for inner, text in _flattened(value, name, depth + 1).items():
                cells[f"{name} {inner}" if inner in cells else inner] = text
    return cells


def _read_crowd_anki(deck: dict[str, Any]) -> Reading:
    """An Anki deck as CrowdAnki keeps it, with its subdecks."""
    try:
        decks = [deck]
        for parent in decks:
            decks += parent.get("children", ())
        models = (model for each in decks for model in each.get("note_models", ()))
        types = {model["crowdanki_uuid"]: note_type(model) for model in models}
        notes = [
            AnkiNote(types[note["note_model_uuid"]], list(map(str, note["fields"])))
            for each in decks
            for note in each.get("notes", ())
        ]
    except (AttributeError, LookupError, TypeError) as error:
        raise DeckError("The CrowdAnki deck is damaged.", "Export it again.") from error
    return read_anki_notes(notes[:MOST_ROWS], str(deck.get("name", "")))
