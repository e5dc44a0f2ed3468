"""The picture of the table: a grid of cards, each with its back or its face up."""

import math
from collections.abc import Collection, Sequence
from functools import lru_cache
from typing import Protocol

from puzzles_widgets.decks.cards.figures import draw_figure
from puzzles_widgets.decks.cards.fronts import text_shapes
from puzzles_widgets.decks.cards.pairs import AnyFace, Figure, Picture, Sound
from puzzles_widgets.drawing import (
    Circle,
    Image,
    Path,
    Polygon,
    Rect,
    Scene,
    Segment,
    Shape,
    Target,
    Text,
)
from puzzles_widgets.engine import Player
from puzzles_widgets.language import current_language, gettext

from .voicing import Voicing

_GAP = 0.1
_MARGIN = 0.18
_RADIUS = 0.1
_WIDE = 1.2
_MOST_COLUMNS = 8
_USUAL_BONUS = 1.2  # Another grid must give cards that are this much bigger.
_GAP_COST = 0.03
_CARDS_CACHED = 1024  # A server draws the tables of a whole school.
# For a view that is shown without its players.
_USUAL_MARKS = (("O", "first"), ("X", "second"), ("△", "note"), ("□", "accent"))
_RECORDINGS_ONLY = Voicing()
# A loudspeaker and its waves, about a unit wide, round the origin.
_SPEAKER = "M-.46 -.14 L-.28 -.14 L-.04 -.35 L-.04 .35 L-.28 .14 L-.46 .14 Z"
_WAVES = "M.14 -.15 Q.26 0 .14 .15 M.3 -.31 Q.56 0 .3 .31"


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
    wide: bool,
    columns: int | None = None,
    missed: Collection[int] = (),
    voicing: Voicing = _RECORDINGS_ONLY,
) -> Scene:
    """The table as a scene. `missed` cards lie face up, though the rules have turned them back."""
    cards = len(view.owners)
    width, height, slots = _layout(cards, wide, columns or _usual_columns(cards))
    shapes: list[Shape] = []
    targets = []
    turned = []
    for position, slot in enumerate(slots):
        owner = view.owners[position]
        if owner is None and position != view.up and position not in missed:
            back, target = _face_down(position, slot, current_language())
            shapes += back
            targets.append(target)
            continue
        face = view.face(position)
        if owner is None:
            label = gettext("Card {number}, {face}")
            shapes += _front(slot, face, "accent", voicing)
        else:
            mark, colour = _mark_and_colour(players, owner)
            shapes += _front(slot, face, colour, voicing)
            if len(view.scores) > 1:
                shapes += _badge(slot, mark, colour)
            label = gettext("Card {number}, {face}, matched")
        label = label.format(number=position + 1, face=voicing.label(face))
        ring = _ring(slot, "note")
        sound = voicing.sound(face)
        targets.append(Target(position, slot, label, ring, enabled=False, sound=sound))
        turned.append(slot)
    return Scene(
        width,
        height,
        shapes,
        targets,
        focus=_middle(slots[view.flips[-1]]) if view.flips else None,
        turned=turned,
        unit_pixels=_unit_pixels(wide),
        preview="flip",
        languages=voicing.languages,
    )


def _usual_columns(cards: int) -> int:
    """A grid close to a square, and with few gaps in its last row."""

    def untidiness(columns: int) -> float:
        rows = math.ceil(cards / columns)
        return rows * columns - cards + 0.45 * (columns - rows)

    return min(range(math.ceil(math.sqrt(cards)), _MOST_COLUMNS + 1), key=untidiness)


def columns_to_fit(cards: int, wide: bool, width: float, height: float) -> int:
    """The tidy grid with the biggest cards in a space. If none fits, it scrolls only downwards."""
    least, most = _unit_pixels(wide)

    def merit(columns: int) -> tuple[bool, bool, float]:
        across, down = _size(cards, wide, columns)
        unit = min(width / across, height / down, most)
        gaps = -cards % columns  # in the last row
        tidiness = _USUAL_BONUS if columns == _usual_columns(cards) else 1 - _GAP_COST * gaps
        fits_across = width / across >= least
        fits_whole = unit >= least
        return fits_across, fits_whole, unit * tidiness

    return max(range(1, cards + 1), key=merit)


def _unit_pixels(wide: bool) -> tuple[int, int]:
    return (44, 128) if wide else (33, 108)


def _size(cards: int, wide: bool, columns: int) -> tuple[float, float]:
    """The table's width and height."""
    border = 2 * _MARGIN - _GAP
    pitch = _WIDE if wide else 1
    rows = math.ceil(cards / columns)
    return columns * pitch + border, rows + border


def _mark_and_colour(players: Sequence[Player], seat: int) -> tuple[str, str]:
    return (players[seat].mark, players[seat].colour) if players else _USUAL_MARKS[seat]


@lru_cache(maxsize=32)
def _layout(cards: int, wide: bool, columns: int) -> tuple[float, float, tuple[Rect, ...]]:
    """The table's width and height, and the place of each card."""
    pitch = _WIDE if wide else 1
    slots = []
    for position in range(cards):
        row, column = divmod(position, columns)
        cards_in_row = min(columns, cards - row * columns)
        indent = (columns - cards_in_row) / 2
        x = _MARGIN + (column + indent) * pitch
        y = _MARGIN + row
        slots.append(Rect(x, y, pitch - _GAP, 1 - _GAP, radius=_RADIUS))
    return *_size(cards, wide, columns), tuple(slots)


def _middle(slot: Rect) -> tuple[float, float]:
    return slot.x + slot.width / 2, slot.y + slot.height / 2


def _inset(slot: Rect, by: float) -> tuple[float, float, float, float]:
    return slot.x + by, slot.y + by, slot.width - 2 * by, slot.height - 2 * by


@lru_cache(maxsize=_CARDS_CACHED)
def _ring(slot: Rect, colour: str) -> Rect:
    return Rect(*_inset(slot, -0.015), radius=_RADIUS + 0.015, stroke=colour, line_width=0.04)


@lru_cache(maxsize=_CARDS_CACHED)
def _face_down(position: int, slot: Rect, language: str) -> tuple[tuple[Shape, ...], Target]:
    """A face-down card's shapes and target. `language` is only for the cache, as labels differ."""
    label = gettext("Card {number}, face down").format(number=position + 1)
    return _back(slot), Target(position, slot, label, _ring(slot, "accent"))


def _back(slot: Rect) -> tuple[Shape, ...]:
    x, y = _middle(slot)

    def diamond(reach: float) -> list[tuple[float, float]]:
        return [(x, y - reach), (x + reach, y), (x, y + reach), (x - reach, y)]

    return (
        Rect(*_inset(slot, 0), radius=_RADIUS, fill="card-back"),
        Rect(*_inset(slot, 0.075), radius=0.045, stroke="card-pattern", line_width=0.014),
        Polygon(diamond(0.19), stroke="card-pattern", line_width=0.014),
        Polygon(diamond(0.085), fill="card-pattern"),
    )


def _front(slot: Rect, face: AnyFace, edge: str, voicing: Voicing) -> tuple[Shape, ...]:
    card = _blank(slot, edge)
    if isinstance(face, Figure):
        size = slot.height * 0.74
        x = slot.x + (slot.width - size) / 2
        y = slot.y + (slot.height - size) / 2
        return card, *draw_figure(face.name, x, y, size)
    if isinstance(face, Picture):
        return card, Image(face.data, face.media_type, *_inset(slot, 0.06), label=face.name)
    if isinstance(face, Sound) or voicing.is_only_heard(face):
        return card, *_loudspeaker(*_middle(slot), 0.29)
    corner = _loudspeaker(slot.x + 0.06, slot.y + 0.06, 0.1) if voicing.sound(face) else ()
    return card, *text_shapes(str(face), *_inset(slot, 0.07)), *corner


@lru_cache(maxsize=_CARDS_CACHED)
def _blank(slot: Rect, edge: str) -> Rect:
    return Rect(*_inset(slot, 0.012), radius=_RADIUS, fill="card", stroke=edge, line_width=0.024)


def _loudspeaker(x: float, y: float, radius: float) -> tuple[Shape, ...]:
    size = 1.2 * radius
    line = 0.11 * radius
    return (
        Circle(x, y, radius, fill="card-back"),
        Path(_SPEAKER, x, y, size, fill="card", stroke="card", line_width=line / 2),
        Path(_WAVES, x, y, size, stroke="card", line_width=line),
    )


@lru_cache(maxsize=_CARDS_CACHED)
def _badge(slot: Rect, mark: str, colour: str) -> tuple[Shape, ...]:
    """A disc with the mark of whoever took the card, so that colour is not the only sign."""
    x = slot.x + slot.width - 0.06
    y = slot.y + 0.06
    reach = 0.04
    disc = Circle(x, y, 0.1, fill=colour)
    if mark == "O":
        return disc, Circle(x, y, reach * 1.15, stroke="surface", line_width=0.024)
    if mark == "△":
        corners = [(x, y - 0.072), (x + 0.064, y + 0.042), (x - 0.064, y + 0.042)]
        return disc, Polygon(corners, fill="surface")
    if mark == "□":
        return disc, Rect(x - 0.05, y - 0.05, 0.1, 0.1, fill="surface")
    if mark == "X":
        falling = Segment(
            x - reach, y - reach, x + reach, y + reach, stroke="surface", line_width=0.024
        )
        rising = Segment(
            x - reach, y + reach, x + reach, y - reach, stroke="surface", line_width=0.024
        )
        return disc, falling, rising
    return disc, Text(mark, x - 0.1, y - 0.1, 0.2, 0.2, colour="surface", size=0.15, bold=True)
