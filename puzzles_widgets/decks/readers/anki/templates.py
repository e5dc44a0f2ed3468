"""Anki's note types: finding the question and the answer among a note's many fields.

A card's templates say which fields it shows on each side. Where a side shows several, the
judgement that chooses a table's columns chooses among them.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from puzzles_widgets.decks.markup.clozes import CLOZE
from puzzles_widgets.decks.markup.named_files import has_pictures, without_marks
from puzzles_widgets.decks.markup.notes import MOST_MARKUP, Note, field_text, read_notes
from puzzles_widgets.decks.problems import DeckError, Problem, Setting, listed, quoted
from puzzles_widgets.decks.reading import Options, Reading, Row, filled
from puzzles_widgets.decks.tables.grid import (
    Sides,
    likeliest_sides,
    unread_columns,
    wanted_columns,
    wanted_sides,
)

_PLACEHOLDER = re.compile(r"\{\{+([^{}#^/!][^{}]*)\}\}")
_OF_AN_EXAMPLE = re.compile("sentence|example", re.IGNORECASE)  # whose recording is not the word's
_A_MEANING = re.compile("meaning|definition|gloss|english", re.IGNORECASE)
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


def read_anki_notes(notes: Iterable[AnkiNote], options: Options) -> Reading:
    groups: dict[tuple[NoteType, int], list[Row]] = defaultdict(list)
    for number, note in enumerate(notes, start=1):
        cells = filled(enumerate(map(field_text, note.fields), start=1))
        template = note.template if 0 <= note.template < len(note.type.templates) else 0
        groups[note.type, template].append(Row(number, cells))
    wanted = wanted_columns(options.columns)
    found: list[Note] = []
    warnings: list[Problem] = []
    errors = []
    for (kind, template), rows in groups.items():
        header = Row(0, dict(enumerate(kind.fields, start=1)))
        try:
            if wanted:
                front, back = wanted_sides(wanted, header)
                found += [
                    Note(r.number, r.cells.get(front, ""), r.cells.get(back, "")) for r in rows
                ]
            else:
                found += _notes(kind, template, header, rows, warnings)
        except DeckError as error:
            errors.append(error)
            where = listed([row.number for row in rows], "note")
            warnings.append(Problem(f"Left out {where}, of the type {quoted(kind.name)}. {error}"))
    if errors and not found:
        raise errors[0]
    return read_notes(sorted(found), "note", warnings)


def _notes(
    kind: NoteType, template: int, header: Row, rows: Sequence[Row], warnings: list[Problem]
) -> list[Note]:
    """The front and the back of each note whose first card has this template."""
    if "Question Mask" in kind.fields:
        raise DeckError("Image occlusions make no cards here.")
    question, answer = _shown_fields(kind, template, rows)
    clozes = [next(filter(CLOZE.search, _cells(row, question)), "") for row in rows]
    if 2 * sum(map(bool, clozes)) > len(rows):
        return [Note(row.number, cloze, "") for row, cloze in zip(rows, clozes, strict=True)]
    fronts = _likely(question, rows)
    backs = _likely(answer, rows)
    if not fronts or not backs:
        fix = "{Set} {} to choose the fields."
        raise DeckError(
            "Its cards show no field as a question or an answer.", fix, [Setting("columns")]
        )
    front, back = _best(header, rows, fronts, backs)
    shown = [Row(row.number, _only(row, [*fronts, *backs])) for row in rows]
    warnings += [w for w in unread_columns(header, shown, (front, back)) if w not in warnings]
    examples = {at for at, name in header.cells.items() if _OF_AN_EXAMPLE.search(name)}
    asked, added = ([at for at in side if at not in examples] for side in (question, answer))
    # A picture may be the question, but only illustrates an answer.
    added = [at for at in added if not any(has_pictures(row.cells.get(at, "")) for row in rows)]
    if _A_MEANING.search(header.cells.get(back, "")):  # so a recording is of the word that is asked
        asked = asked + [at for at in added if at != back]
        added = []
    return [Note(row.number, _side(row, front, asked), _side(row, back, added)) for row in rows]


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
    question = dict.fromkeys(named(asked, ("hint", "type"))) or dict.fromkeys(columns.values())
    typed = [at for at in named(asked, ("hint",)) if at not in question]
    answer = [at for at in dict.fromkeys([*typed, *named(answered)]) if at not in question]
    # Scripts may hide an answer that both templates name, so then any later field may be it.
    return list(question), answer or [at for at in columns.values() if at != next(iter(question))]


def _likely(columns: Sequence[int], rows: Sequence[Row]) -> list[int]:
    """The fields that could be a side: those with words, or else pictures, or else sounds."""
    for has_it in (without_marks, has_pictures, bool):
        holds = {at: sum(bool(has_it(row.cells.get(at, ""))) for row in rows) for at in columns}
        if 2 * max(holds.values(), default=0) >= len(rows) or has_it is bool:
            return [at for at in columns if holds[at]]
    return []


def _best(header: Row, rows: Sequence[Row], fronts: list[int], backs: list[int]) -> Sides:
    """The likeliest question and answer, judged as a table in the order that the card shows."""
    order = list(dict.fromkeys([*fronts, *backs]))

    def in_order(row: Row) -> Row:
        cells = (without_marks(text) or text for text in (row.cells.get(at, "") for at in order))
        return Row(row.number, filled(enumerate(cells, start=1)))

    if len(order) > 2:
        for places in likeliest_sides(in_order(header), [in_order(row) for row in rows[:500]]):
            front, back = (order[place - 1] for place in sorted(places))
            if front in fronts and back in backs:
                return front, back
    return fronts[0], next((at for at in backs if at != fronts[0]), 0)


def _side(row: Row, main: int, shown: Sequence[int]) -> str:
    """A side's own field, with the sounds and the pictures that have fields to themselves."""
    text = row.cells.get(main, "")
    media = [f for f in _cells(row, shown) if f != text and not without_marks(f)]
    return " ".join([text, *media])


def _cells(row: Row, columns: Sequence[int]) -> list[str]:
    return list(_only(row, columns).values())


def _only(row: Row, columns: Sequence[int]) -> dict[int, str]:
    return {at: row.cells[at] for at in columns if at in row.cells}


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
