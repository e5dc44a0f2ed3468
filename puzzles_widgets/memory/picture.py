"""The picture of the table: a grid of cards, each with its back or its face up."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Protocol

from puzzles_widgets.decks.cards.fronts import loudspeaker, picture_shapes, text_shapes
from puzzles_widgets.decks.cards.pairs import AnyFace, parts_of
from puzzles_widgets.drawing import (
    Audio,
    Circle,
    Polygon,
    Rect,
    Scene,
    Segment,
    Shape,
    Speech,
    Target,
    Text,
)
from puzzles_widgets.engine import Player
from puzzles_widgets.language import current_language, gettext

from .grid import GUTTER, RADIUS, Cell, slots_for, table_size, usual_columns
from .voicing import Voicing

_WORDS_HEIGHT = 0.4  # under a picture
_MARKS_HEIGHT = 0.1  # above a picture, which would cover the marks in the corners
_CARDS_CACHED = 1024  # A server draws the tables of a whole school.
# For a view that is shown without its players.
_USUAL_MARKS = (("O", "first"), ("X", "second"), ("△", "note"), ("□", "accent"))
# The ends of each line of a mark, from its middle.
_STROKES = {
    "X": ((-0.04, -0.04, 0.04, 0.04), (-0.04, 0.04, 0.04, -0.04)),
    "✓": ((-0.05, 0.005, -0.015, 0.04), (-0.015, 0.04, 0.05, -0.04)),
    "=": ((-0.045, -0.025, 0.045, -0.025), (-0.045, 0.025, 0.045, 0.025)),
}
RECORDINGS_ONLY = Voicing()


class Seen(Protocol):
    """What the picture needs of a `MemoryView`, which imports this module to draw itself."""

    @property
    def owners(self) -> tuple[int | None, ...]: ...
    @property
    def flips(self) -> tuple[int, ...]: ...
    @property
    def scores(self) -> tuple[int, ...]: ...
    @property
    def up(self) -> int | None: ...
    def face(self, position: int) -> AnyFace: ...


def draw_table(
    view: Seen,
    players: Sequence[Player],
    *,
    cell: Cell,
    columns: int | None = None,
    missed: Collection[int] = (),
    voicing: Voicing = RECORDINGS_ONLY,
) -> Scene:
    """The table as a scene. `missed` cards lie face up, though the rules have turned them back."""
    cards = len(view.owners)
    columns = columns or usual_columns(cards)
    width, height = table_size(cards, cell, columns)
    slots = slots_for(cards, cell, columns)
    shapes: list[Shape] = []
    targets = []
    turned = []
    for position, slot in enumerate(slots):
        owner = view.owners[position]
        number = position + 1 if cell.gutter else None
        if owner is None and position != view.up and position not in missed:
            back, target = _face_down(position, slot, number, current_language())
            shapes += back
            targets.append(target)
            continue
        face = view.face(position)
        if owner is None:
            label = gettext("Card {number}, {face}")
            shapes += front(slot, face, "accent", voicing, number)
        else:
            mark, colour = _mark_and_colour(players, owner)
            shapes += front(slot, face, colour, voicing, number)
            if len(view.scores) > 1:
                shapes += badge(slot, mark, colour)
            label = gettext("Card {number}, {face}, matched")
        label = label.format(number=position + 1, face=voicing.label(face))
        highlight = ring(slot, "note")
        sound = sound_of(face, slot, cell, voicing)
        targets.append(Target(position, slot, label, highlight, enabled=False, sound=sound))
        turned.append(slot)
    return Scene(
        width,
        height,
        shapes,
        targets,
        focus=_middle(slots[view.flips[-1]]) if view.flips else None,
        turned=turned,
        unit_pixels=cell.unit_pixels,
        preview="flip",
        languages=voicing.languages,
    )


def sound_of(face: AnyFace, slot: Rect, cell: Cell, voicing: Voicing) -> Audio | Speech | None:
    """A card's sound, with the place for its words in a browser that has no voice."""
    sound = voicing.sound(face)
    if not isinstance(sound, Speech):
        return sound
    if cell.gutter:
        slot = _beside_the_number(slot)
        sound = replace(sound, box=Rect(*_inset(slot, 0.07)))
    return replace(sound, box=_under_the_picture(slot)) if parts_of(face).picture else sound


def _mark_and_colour(players: Sequence[Player], seat: int) -> tuple[str, str]:
    return (players[seat].mark, players[seat].colour) if players else _USUAL_MARKS[seat]


def _middle(slot: Rect) -> tuple[float, float]:
    return slot.x + slot.width / 2, slot.y + slot.height / 2


def _inset(slot: Rect, by: float) -> tuple[float, float, float, float]:
    return slot.x + by, slot.y + by, slot.width - 2 * by, slot.height - 2 * by


@lru_cache(maxsize=_CARDS_CACHED)
def ring(slot: Rect, colour: str) -> Rect:
    return Rect(*_inset(slot, -0.015), radius=RADIUS + 0.015, stroke=colour, line_width=0.04)


@lru_cache(maxsize=_CARDS_CACHED)
def _face_down(
    position: int, slot: Rect, number: int | None, language: str
) -> tuple[tuple[Shape, ...], Target]:
    """A face-down card's shapes and target. `language` is only for the cache, as labels differ."""
    label = gettext("Card {number}, face down").format(number=position + 1)
    return _back(slot, number), Target(position, slot, label, ring(slot, "accent"))


def _back(slot: Rect, number: int | None) -> tuple[Shape, ...]:
    x, y = _middle(slot)

    def diamond(reach: float) -> list[tuple[float, float]]:
        return [(x, y - reach), (x + reach, y), (x, y + reach), (x - reach, y)]

    card = Rect(*_inset(slot, 0), radius=RADIUS, fill="card-back")
    border = Rect(*_inset(slot, 0.075), radius=0.045, stroke="card-pattern", line_width=0.014)
    if number:
        digits = Text(str(number), *_inset(slot, 0.1), colour="card", size=0.5, bold=True)
        return card, border, digits
    return (
        card,
        border,
        Polygon(diamond(0.19), stroke="card-pattern", line_width=0.014),
        Polygon(diamond(0.085), fill="card-pattern"),
    )


def front(
    slot: Rect, face: AnyFace, edge: str, voicing: Voicing, number: int | None, fill: str = "card"
) -> tuple[Shape, ...]:
    """A card with its face up, and with its number if it is to have one."""
    card = _blank(slot, edge, fill)
    if number is None:
        return card, *_face(slot, face, voicing)
    tab = Rect(slot.x, slot.y, GUTTER, slot.height, radius=RADIUS, fill="card-back")
    digits = Text(str(number), *_inset(tab, 0.01), colour="card", size=0.26, bold=True)
    return card, tab, digits, *_face(_beside_the_number(slot), face, voicing)


def _beside_the_number(slot: Rect) -> Rect:
    return replace(slot, x=slot.x + GUTTER, width=slot.width - GUTTER)


def _face(slot: Rect, face: AnyFace, voicing: Voicing) -> tuple[Shape, ...]:
    parts = parts_of(face)
    words = "" if voicing.is_only_heard(face) else parts.text
    has_sound = voicing.sound(face) is not None
    corner = loudspeaker(slot.x + 0.06, slot.y + 0.06, 0.1) if has_sound else ()
    if parts.picture is None and has_sound and not words:
        return loudspeaker(*_middle(slot), min(0.29, 0.38 * slot.height))
    if parts.picture is None:
        return *text_shapes(words, *_inset(slot, 0.07)), *corner
    top = _MARKS_HEIGHT if parts.text or has_sound else 0
    bottom = _WORDS_HEIGHT if parts.text else 0
    area = Rect(slot.x, slot.y + top, slot.width, slot.height - top - bottom)
    under = text_shapes(words, *_inset(_under_the_picture(slot), 0)) if words else ()
    return *picture_shapes(parts.picture, area), *under, *corner


def _under_the_picture(slot: Rect) -> Rect:
    """The box for the words of a card that has a picture too."""
    x, y, width, height = _inset(slot, 0.05)
    return Rect(x, y + height - _WORDS_HEIGHT, width, _WORDS_HEIGHT)


@lru_cache(maxsize=_CARDS_CACHED)
def _blank(slot: Rect, edge: str, fill: str) -> Rect:
    return Rect(*_inset(slot, 0.012), radius=RADIUS, fill=fill, stroke=edge, line_width=0.024)


@lru_cache(maxsize=_CARDS_CACHED)
def badge(slot: Rect, mark: str, colour: str) -> tuple[Shape, ...]:
    """A disc with the mark of whoever took the card, so that colour is not the only sign."""
    x = slot.x + slot.width - 0.06
    y = slot.y + 0.06
    disc = Circle(x, y, 0.1, fill=colour)
    if mark == "O":
        return disc, Circle(x, y, 0.046, stroke="surface", line_width=0.024)
    if mark == "△":
        corners = [(x, y - 0.072), (x + 0.064, y + 0.042), (x - 0.064, y + 0.042)]
        return disc, Polygon(corners, fill="surface")
    if mark == "□":
        return disc, Rect(x - 0.05, y - 0.05, 0.1, 0.1, fill="surface")
    if mark in _STROKES:
        return disc, *(
            Segment(x + x1, y + y1, x + x2, y + y2, stroke="surface", line_width=0.024)
            for x1, y1, x2, y2 in _STROKES[mark]
        )
    return disc, Text(mark, x - 0.1, y - 0.1, 0.2, 0.2, colour="surface", size=0.15, bold=True)
