"""What is known of a draft as a whole, without its rows."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from puzzles_widgets.decks.cards.pairs import texts_in
from puzzles_widgets.decks.corrections import Corrections
from puzzles_widgets.decks.deck import deck_as_read
from puzzles_widgets.decks.draft import Draft
from puzzles_widgets.decks.judgement.sides import Sides
from puzzles_widgets.decks.remarks import Fate
from puzzles_widgets.decks.table import words_in
from puzzles_widgets.language import gettext, ngettext, numeral, pgettext

from .rows import as_words

_MOST_COLUMNS = 200  # A list that was split at the wrong mark may have a million.
_EXAMPLES = 3
_LONGEST_EXAMPLE = 60


class ColumnSample(NamedTuple):
    number: int
    heading: str
    examples: Sequence[str]
    has_words: bool


@dataclass(frozen=True)
class Overview:
    """A draft's counts, columns and notes. Its words are in the language that was being spoken."""

    name: str
    rows: int
    pairs: int
    most_pairs: int
    """The most that a game can deal."""
    has_text: bool
    to_check: Sequence[int]
    left_out: Sequence[int]
    """These two are places in the draft's entries. A row may be in both."""
    columns: Sequence[ColumnSample]
    sides: Sides
    notes: Sequence[str]
    corrections: Corrections

    def for_the_page(self) -> dict[str, Any]:
        return {
            "rows": self.rows,
            "pairs": count_of_pairs(self.pairs),
            "toCheck": self.to_check,
            "leftOut": self.left_out,
            "columns": [column._asdict() for column in self.columns],
            "sides": self.sides,
            "sideNames": [pgettext("of a card", "Front"), pgettext("of a card", "Back")],
            "notes": self.notes,
        }


def count_of_pairs(count: int) -> str:
    return ngettext("{count} pair", "{count} pairs", count).format(count=numeral(count, ","))


def overview_of(draft: Draft) -> Overview:
    pairs = draft.pairs
    remarked = {at: entry.remark for at, entry in enumerate(draft.entries) if entry.remark}
    return Overview(
        name=draft.verdict.reading.name,
        rows=len(draft.entries),
        pairs=len(pairs),
        most_pairs=deck_as_read(pairs, "").most_pairs if pairs else 0,
        has_text=any(texts_in(pairs)),
        to_check=[at for at, remark in remarked.items() if remark.fate is not Fate.NO_CARD],
        left_out=[at for at, remark in remarked.items() if remark.leaves_out],
        columns=_samples(draft),
        sides=draft.sides,
        notes=_notes(draft),
        corrections=draft.corrections,
    )


def _samples(draft: Draft) -> list[ColumnSample]:
    headings = draft.columns
    numbers = sorted(set(list(headings)[:_MOST_COLUMNS]).union(*draft.sides))
    examples: dict[int, list[str]] = {at: [] for at in numbers}
    for row in draft.verdict.rows:
        if row.remark and row.remark.fate is Fate.NO_CARD:
            continue
        for at, cell in row.cells.items():
            if at in examples and len(examples[at]) < _EXAMPLES:
                examples[at].append(cell)
    return [_sample(at, headings[at], examples[at]) for at in numbers]


def _sample(number: int, heading: str, cells: Sequence[str]) -> ColumnSample:
    examples = [as_words(cell)[:_LONGEST_EXAMPLE] for cell in cells]
    return ColumnSample(number, as_words(heading), examples, any(map(words_in, cells)))


def _notes(draft: Draft) -> list[str]:
    notes = [gettext(note.cause) for note in draft.verdict.reading.notes]
    if unused := draft.unused_corrections:
        note = ngettext(
            "{count} correction is not used, as its row is gone. It returns with the row.",
            "{count} corrections are not used, as their rows are gone. They return with the rows.",
            unused,
        )
        notes.append(note.format(count=numeral(unused, ",")))
    return list(dict.fromkeys(notes))
