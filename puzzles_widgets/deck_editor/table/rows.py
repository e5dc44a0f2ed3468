"""A draft's rows as the page is sent them: first the words, and then what is slow to draw."""

import time
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from puzzles_widgets.decks import remarks
from puzzles_widgets.decks.cards.figures import draw_figure
from puzzles_widgets.decks.cards.fronts import square_svg
from puzzles_widgets.decks.cards.pairs import Figure, Picture, parts_of, shown_name_of
from puzzles_widgets.decks.draft import Draft, Entry
from puzzles_widgets.decks.faces import DeckFace
from puzzles_widgets.decks.formulas import first_faults
from puzzles_widgets.decks.maths.typesetting import has_maths, typeset
from puzzles_widgets.decks.media.photos import Photo
from puzzles_widgets.decks.media.sounds import untagged
from puzzles_widgets.decks.problems import DeckError
from puzzles_widgets.decks.remarks import Fate, Remark
from puzzles_widgets.decks.table import Row, files_in, words_in
from puzzles_widgets.drawing import Image, Inline
from puzzles_widgets.language import current_language, gettext, isolated

_SECONDS_OF_DRAWING = 0.1  # at a time, as an edit or a scroll waits for it
_LONGEST_ASIDE = 300
_WITH_AN_ENGLISH_DETAIL = (remarks.BAD_MATHS.text, remarks.BAD_FILE.text)


class Drawing(NamedTuple):
    """The slow parts of a face."""

    picture: str
    """Its `data:` address, or "" if it has none that can be shown."""
    runs: Sequence[str | Inline]
    """Its words and formulas, if it has any formulas."""


def rows_at(draft: Draft, indices: Iterable[int]) -> list[dict[str, Any]]:
    return [_row(draft, index) for index in indices]


def drawings_at(draft: Draft, indices: Iterable[int]) -> list[list[dict[str, Any]]]:
    """The drawings of as many of these rows as a moment allows, and of at least one."""
    end = time.monotonic() + _SECONDS_OF_DRAWING
    drawn = []
    for index in indices:
        entry = draft.entries[index]
        drawn.append([_for_the_page(each) for each in drawings_of(entry.front, entry.back)])
        if time.monotonic() > end:
            break
    return drawn


def sound_at(draft: Draft, index: int, side: int) -> str:
    """The `data:` address of a side's sound, or "" if it has none."""
    entry = draft.entries[index]
    sound = parts_of((entry.front, entry.back)[side]).sound
    return _address(untagged(sound)) if sound else ""


def drawings_of(front: DeckFace | None, back: DeckFace | None) -> tuple[Drawing, Drawing]:
    first = _drawing(front)
    return first, first if back == front else _drawing(back)


def as_words(cell: str) -> str:
    """A cell with the names of its files."""
    names = [f"[{path.rpartition('/')[2]}]" for path in files_in(cell)]
    return " ".join([*names, words_in(cell)]).strip()


def _row(draft: Draft, index: int) -> dict[str, Any]:
    entry = draft.entries[index]
    row = entry.row
    faces = zip((entry.front, entry.back), draft.sides, strict=True)
    shown = {
        "index": index,
        "number": row.number,
        "faces": [_face(face, row, columns) for face, columns in faces],
    }
    if remark := entry.remark or _late_remark(entry):
        shown["remark"] = {
            "text": gettext(remark.text),
            "detail": _detail(remark, row, (*draft.sides.front, *draft.sides.back)),
            "isLeftOut": remark.leaves_out,
            "isQuiet": remark.fate is Fate.NO_CARD,
            "canKeep": draft.can_keep(index),
        }
    return shown


def _late_remark(entry: Entry) -> Remark | None:
    """Reading checks only a big deck's first formulas. A deal passes over any later bad one."""
    pair: Any = entry.front, entry.back
    faults = first_faults([pair])
    return remarks.BAD_MATHS.about(" ".join(faults.values())) if faults else None


def _detail(remark: Remark, row: Row, on_a_side: Sequence[int]) -> str:
    """What a remark is about. For a row that is left out, that may be in its other cells."""
    is_foreign = remark.text in _WITH_AN_ENGLISH_DETAIL and current_language() != "en"
    if is_foreign or remark.fate is Fate.NO_CARD:
        return ""
    others = [as_words(cell) for at, cell in row.cells.items() if at not in on_a_side]
    if remark.detail or not (remark.leaves_out and others):
        return remark.detail
    cells = " | ".join(map(isolated, others))[:_LONGEST_ASIDE]
    return gettext("Also in this row: {cells}").format(cells=cells)


def _face(face: DeckFace | None, row: Row, columns: Sequence[int]) -> dict[str, Any]:
    """A face's parts, and the `fields` in which it is edited: each a column and its words."""
    cells = {at: row.cells[at] for at in columns if at in row.cells}
    parts = parts_of(face or " ".join(map(as_words, cells.values())))
    fields = [(at, words_in(cell)) for at, cell in cells.items() if words_in(cell)]
    return {
        "text": parts.text,
        "hasMaths": has_maths(parts.text),
        "picture": shown_name_of(parts.picture) if parts.picture else None,
        "sound": parts.sound.name if parts.sound else None,
        "fields": fields or [(at, "") for at in columns[:1]],
    }


def _drawing(face: DeckFace | None) -> Drawing:
    parts = parts_of(face or "")
    return Drawing(_picture(parts.picture) if parts.picture else "", typeset(parts.text))


def _picture(picture: Figure | Picture | Photo) -> str:
    if isinstance(picture, Figure):
        svg = square_svg(draw_figure(picture.name, 0.1, 0.1, 0.8))
        return _address(Picture(picture.name, svg.encode(), "image/svg+xml"))
    try:
        return _address(picture.scaled() if isinstance(picture, Photo) else picture)
    except DeckError:  # Reading looked only at the start of its file.
        return ""


def _address(media: Any) -> str:
    return Image(media.data, media.media_type, 0, 0, 1, 1).url


def _for_the_page(drawing: Drawing) -> dict[str, Any]:
    runs = [
        run if isinstance(run, str) else [run.url, run.width, run.height, run.depth]
        for run in drawing.runs
    ]
    return {"picture": drawing.picture, "runs": runs}
