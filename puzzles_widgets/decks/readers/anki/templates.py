"""Anki's note types, whose templates say which of a note's many fields each side shows."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from puzzles_widgets.decks import remarks
from puzzles_widgets.decks.problems import DeckError
from puzzles_widgets.decks.readers.markup.notes import MOST_MARKUP, field_text, with_clozes_apart
from puzzles_widgets.decks.reading import MOST_ROWS
from puzzles_widgets.decks.table import Reading, Row, Table, filled

_PLACEHOLDER = re.compile(r"\{\{+([^{}#^/!][^{}]*)\}\}")
_UNSEEN = re.compile(
    r"<(script|style)\b.*?(?:</\1>|$)|<!--.*?(?:-->|$)|\bhref=\"[^\"]*\"", re.DOTALL | re.IGNORECASE
)


@dataclass(frozen=True, eq=False)
class NoteType:
    name: str
    fields: Sequence[str]
    templates: Sequence[tuple[str, str]]
    """The question's and the answer's, for each card that a note makes."""


class AnkiNote(NamedTuple):
    type: NoteType
    fields: Sequence[str]
    template: int = 0
    """That of its first card. The others are mostly the same pair, the other way round."""


def read_anki_notes(notes: Iterable[AnkiNote], name: str) -> Reading:
    """A table for each type of note, with a column for each field."""
    groups: dict[tuple[NoteType, int], list[Row]] = defaultdict(list)
    for number, note in enumerate(notes, start=1):
        cells = filled(enumerate(map(field_text, note.fields), start=1))
        remark = remarks.BAD_CLOZE if "Question Mask" in note.type.fields else None
        template = note.template if 0 <= note.template < len(note.type.templates) else 0
        groups[note.type, template].append(Row(number, cells, remark))
    tables = []
    for (kind, template), rows in groups.items():
        headings = dict(enumerate(kind.fields, start=1))
        tables += with_clozes_apart(Table(rows, headings, *_shown_fields(kind, template, rows)))
    return Reading(tables, "note", name, is_strict=False)


def _shown_fields(
    kind: NoteType, template: int, rows: Sequence[Row]
) -> tuple[list[int], list[int]]:
    """The filled fields in the question, and those that the answer adds, in the order shown."""
    used = {at for row in rows for at in row.cells}
    columns = {name: at for at, name in enumerate(kind.fields, start=1) if at in used}

    def named(html: str, unless: Sequence[str] = ()) -> Iterator[int]:
        html = html[: 5 * MOST_MARKUP]
        for found in _PLACEHOLDER.findall(_UNSEEN.sub("", html)) or _PLACEHOLDER.findall(html):
            *filters, name = (part.strip() for part in found.split(":"))
            if name in columns and set(unless).isdisjoint(filters):
                yield columns[name]

    asked, answered = kind.templates[template] if kind.templates else ("", "")
    question = list(dict.fromkeys(named(asked, ("hint", "type")))) or list(columns.values())
    typed = named(asked, ("hint",))
    answer = [at for at in dict.fromkeys([*typed, *named(answered)]) if at not in question]
    # Scripts may hide an answer that both templates name, so then any later field may be it.
    return question, answer or [at for at in columns.values() if at not in question[:1]]


def note_type(model: dict[str, object]) -> NoteType:
    """A note type from its JSON, as older packages and CrowdAnki have it."""
    fields, templates = (model[key] for key in ("flds", "tmpls"))
    if not isinstance(fields, list) or not isinstance(templates, list):
        raise TypeError("A note type has lists of fields and templates.")
    return NoteType(
        str(model.get("name", "")),
        [str(field["name"]) for field in fields],
        [(str(template["qfmt"]), str(template["afmt"])) for template in templates],
    )


def read_crowd_anki(deck: dict[str, Any]) -> Reading:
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
