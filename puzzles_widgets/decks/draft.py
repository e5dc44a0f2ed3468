"""A draft: a list as it was read, which a teacher can see and correct before it becomes a deck."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from . import remarks
from .cards.pairs import MOST_CHARACTERS, Sound, face_of, parts_of, text_of
from .corrections import AddedRow, Correction, Corrections, Key, ending_of
from .faces import DeckFace, DeckPair, media_face, normal_form
from .formulas import first_faults
from .judgement.sides import Sides
from .judgement.verdict import Rival, Verdict
from .media.file import File
from .media.photos import UNREADABLE_PICTURES
from .media.sounds import Recording, is_a_sounds_name
from .problems import DeckError, Problem, quoted
from .reading import check_count
from .remarks import Fate, Remark
from .table import Cells, Reading, Row, embedded, files_in, words_in

_ODD_TEXT = re.compile(
    r"(?P<lost>\ufffd|\A\?[?\s]+\Z)"
    r"|(?P<garbled>\A\?\Z|[^\W\d]\?+[^\W\d](?!\w*[=:])|Ã[¡-¿Ÿœ–„‰]|â€|(?:[ÐÑ][^\x00-\x7f]){2})"
    r"|(?P<error>\A#(?:NAME\?|N/A|REF!|VALUE!|DIV/0!|NUM!)\Z)"
    r"|(?P<markup><br ?/?>.|&nbsp;.|</(?:div|span)>|\{\{c\d+::)"
)
_REMARKS_ON_TEXT = {
    "lost": remarks.LOST_LETTERS,
    "garbled": remarks.GARBLED,
    "error": remarks.ERROR_CELL._replace(fate=Fate.ODD),
    "markup": remarks.MARKUP,
}


class Entry(NamedTuple):
    """A row, and the faces that it makes. A side that has nothing to show is None."""

    row: Row
    front: DeckFace | None
    back: DeckFace | None
    remark: Remark | None

    @property
    def is_left_out(self) -> bool:
        return self.remark is not None and self.remark.leaves_out


@dataclass(frozen=True)
class Draft:
    """Every row of a list, with what became of it. A correction gives a new draft."""

    verdict: Verdict
    """The first guess, with the rows as read. Its `reading` has the name, notes and sheets."""
    sides: Sides
    entries: tuple[Entry, ...]
    maker: "_FaceMaker"
    corrections: Corrections = field(default_factory=Corrections)

    @classmethod
    def of(cls, verdict: Verdict) -> "Draft":
        check_count(sum(not row.is_left_out for row in verdict.rows))
        maker = _FaceMaker(verdict.reading.files)
        # The verdict has all the rows, so the reading's copies would only add to a draft's size.
        lean = replace(verdict, reading=replace(verdict.reading, tables=()))
        return cls(lean, verdict.sides, maker.entries(verdict.rows, verdict.sides), maker)

    @classmethod
    def of_pairs(cls, pairs: Sequence[DeckPair], name: str) -> "Draft":
        """The draft of a deck that came from no list."""
        files: dict[str, object] = {}

        def cell(face: DeckFace) -> str:
            parts = parts_of(face)
            own = [part for part in (parts.picture, parts.sound) if part is not None]
            named = {f"{len(files) + at}/{part.name}"[:100]: part for at, part in enumerate(own)}
            files.update(named)
            return "".join(map(embedded, named)) + parts.text

        rows = [
            Row(number, {1: cell(front), 2: cell(back)}, is_checked=True)
            for number, (front, back) in enumerate(pairs, start=1)
        ]
        reading = Reading([], "row", name, files=files)
        verdict = Verdict(reading, rows, {}, Sides((1,), (2,)))
        entries = (Entry(row, *pair, None) for row, pair in zip(rows, pairs, strict=True))
        return cls(verdict, verdict.sides, tuple(entries), _FaceMaker(files))

    @property
    def pairs(self) -> list[Any]:
        return [(entry.front, entry.back) for entry in self.entries if not entry.is_left_out]

    @property
    def columns(self) -> dict[int, str]:
        """The heading of each column that is filled or on a side, or "" if it has none."""
        used = {at for entry in self.entries for at in entry.row.cells}
        numbers = sorted(used.union(*self.sides))
        return {at: self.verdict.headings.get(at, "") for at in numbers}

    @property
    def rivals(self) -> Sequence[Rival]:
        """The answers to a close call, of which the first was taken. Mostly there are none."""
        return self.verdict.rivals

    @property
    def unused_corrections(self) -> int:
        """How many corrections are of rows that only an earlier reading had."""
        keys = self.corrections.rows.keys()
        return len(keys - self._rows_to_correct().keys()) if keys else 0

    def can_keep(self, index: int) -> bool:
        """Whether `kept` would bring a row back, or settle the doubt about it."""
        entry = self.entries[index]
        if entry.remark in (None, remarks.DROPPED):
            return entry.is_left_out
        (kept,) = self.maker.entries([Correction({}).applied_to(entry.row)], self.sides)
        return kept.remark is None or (entry.is_left_out and not kept.is_left_out)

    # Corrections. An index is a place in `entries`.

    def with_sides(self, sides: Sides) -> "Draft":
        ending = ending_of(self._rows_to_correct())
        return self.with_corrections(self.corrections.with_sides(ending, self.verdict.sides, sides))

    def edited(self, index: int, words: Cells) -> "Draft":
        """The draft with other words in some cells of a row, which is then meant to be a card."""
        return self._with_row(index, Correction(words))

    def added(self, words: Cells) -> "Draft":
        """The draft with one more row, at its end."""
        key = AddedRow(ending_of(self._rows_to_correct()), len(self.corrections.rows))
        longer = replace(self, corrections=self.corrections.with_row(key, Correction({})))
        return longer.edited(len(self.entries), words)

    def kept(self, index: int) -> "Draft":
        """The draft with a row taken as it is. One with no back still makes no pair."""
        return self.edited(index, {})

    def dropped(self, index: int) -> "Draft":
        return self._with_row(index, Correction({}, is_dropped=True))

    def with_corrections(self, corrections: Corrections) -> "Draft":
        """The list as it was read, with those of these corrections that fit it."""
        if corrections == self.corrections:
            return self
        as_read = corrections.rows_to_correct(self.verdict.rows)
        sides = corrections.sides_for(as_read, self.verdict.sides)
        rows = [
            corrections.rows[key].applied_to(row) if key in corrections.rows else row
            for key, row in as_read.items()
        ]
        return self._with(sides, self.maker.entries(rows, sides), corrections)

    def _with_row(self, index: int, correction: Correction) -> "Draft":
        key, row = list(self._rows_to_correct().items())[index]
        corrections = self.corrections.with_row(key, correction)
        entry = self.maker.entries([corrections.rows[key].applied_to(row)], self.sides)
        entries = (*self.entries[:index], *entry, *self.entries[index + 1 :])
        return self._with(self.sides, entries, corrections)

    def _with(self, sides: Sides, entries: tuple[Entry, ...], corrections: Corrections) -> "Draft":
        check_count(sum(not entry.row.is_left_out for entry in entries))
        return replace(self, sides=sides, entries=entries, corrections=corrections)

    def _rows_to_correct(self) -> dict[Key, Row]:
        return self.corrections.rows_to_correct(self.verdict.rows)


class _FaceMaker:
    """Makes the faces of rows. It checks each picture and sound once, when it is first used."""

    def __init__(self, files: Mapping[str, object]) -> None:
        self._media = dict(files)

    def entries(self, rows: Sequence[Row], sides: Sides) -> tuple[Entry, ...]:
        entries = [self._entry(row, sides) for row in rows]
        pairs: Any = ((entry.front, entry.back) for entry in entries if not entry.is_left_out)
        if faults := first_faults(pairs):
            for index, entry in enumerate(entries):
                why = faults.get(entry.front or "") or faults.get(entry.back or "")
                if why and not entry.is_left_out:
                    entries[index] = entry._replace(remark=remarks.BAD_MATHS.about(why))
        return tuple(entries)

    def _entry(self, row: Row, sides: Sides) -> Entry:
        found = [row.remark] if row.remark else []
        if row.flaws:
            found += [row.flaws[at] for at in (*sides.front, *sides.back) if at in row.flaws]
        front = self._face(row, sides.front, found, remarks.NO_FRONT)
        is_its_own_match = sides.back == sides.front
        back = front if is_its_own_match else self._face(row, sides.back, found, remarks.NO_BACK)
        if type(front) is not str and text_of(front) == text_of(back) != "" and front != back:
            parts = parts_of(front)  # A picture's caption must not give its answer away.
            front = face_of("", parts.picture, parts.sound) if parts.picture else front
        worst = next((remark for remark in found if remark.leaves_out), None) if found else None
        return Entry(row, front, back, worst or (found[0] if found else None))

    def _face(
        self, row: Row, columns: Sequence[int], found: list[Remark], if_empty: Remark
    ) -> DeckFace | None:
        """The face that some cells make together. Any remarks on it are added to `found`."""
        cell = _joined([row.cells[at] for at in columns if at in row.cells])
        text = normal_form(words_in(cell))
        if len(text) > MOST_CHARACTERS:
            found.append(remarks.TOO_LONG)
            text = text[:MOST_CHARACTERS]
        elif not row.is_checked and (odd := _ODD_TEXT.search(text)):
            found.append(_REMARKS_ON_TEXT[str(odd.lastgroup)])
        if not (names := files_in(cell)):
            found += [] if text else [if_empty]
            return text or None
        parts = [self._part(name) for name in dict.fromkeys(names)]
        faults = [part for part in parts if isinstance(part, Remark)]
        sounds = [part for part in parts if isinstance(part, Sound)]
        pictures = [part for part in parts if not isinstance(part, Remark | Sound)]
        if not (text or sounds or pictures):
            found.append(faults[0]._replace(fate=Fate.PASSED_OVER))
            return None
        found += faults
        if not row.is_checked:
            found += [remarks.MORE_FILES.about(part.name) for part in pictures[1:] + sounds[1:]]
        face: DeckFace = face_of(text, next(iter(pictures), None), next(iter(sounds), None))
        return face

    def _part(self, name: str) -> Any:
        """The picture or the sound of a name, or else a remark that says why there is none."""
        media = self._media.get(name) or remarks.NO_FILE.about(quoted(name))
        if isinstance(media, File):
            media = self._media[name] = _checked(media)
        return media


def _joined(cells: Sequence[str]) -> str:
    """Cells with a space between them, though "l'" and "eau" make "l'eau"."""
    if len(cells) == 1:
        return cells[0]
    return "".join(cell if cell.endswith(("'", "’")) else f"{cell} " for cell in cells)


def _checked(file: File) -> object:
    try:
        if file.suffix in UNREADABLE_PICTURES:
            raise DeckError(f"{file.name} cannot go on a card.", "Save it as JPEG or PNG.")
        return Recording(file) if is_a_sounds_name(file.name) else media_face(file)
    except DeckError as error:
        if isinstance(error.__cause__, ImportError):
            raise
        return remarks.BAD_FILE.about(str(Problem(*error.args)))
