"""The picture of a round: the cards that are left, and the pair that was taken last."""

import math
from dataclasses import replace
from typing import Protocol

from puzzles_widgets.drawing import Rect, Scene, Shape, Target
from puzzles_widgets.language import gettext
from puzzles_widgets.memory.grid import RADIUS, Cell, slots_for, table_size, usual_columns
from puzzles_widgets.memory.picture import RECORDINGS_ONLY, Seen, badge, front, ring, sound_of
from puzzles_widgets.memory.voicing import Voicing


class Round(Seen, Protocol):
    """What the picture needs of a `FaceUpView`, which imports this module to draw itself."""

    @property
    def sides(self) -> tuple[int, ...]: ...
    @property
    def corrected(self) -> tuple[int, ...]: ...


def draw_round(
    view: Round,
    *,
    cell: Cell,
    places: int,
    columns: int | None = None,
    wrong: int | None = None,
    voicing: Voicing = RECORDINGS_ONLY,
) -> Scene:
    """A round as a scene that has room for `places` cards. `wrong` was just picked in error."""
    columns = columns or usual_columns(places)
    width, height = table_size(places, cell, columns)
    settled = view.flips if view.up is None else view.flips[:-1]
    latest = settled[-2:]
    is_cleared = None not in view.owners
    shapes: list[Shape] = []
    targets = []
    for card, slot in enumerate(_slots(len(view.owners), places, cell, columns)):
        face = view.face(card)
        is_left = view.owners[card] is None
        if is_left or is_cleared or card in latest:
            edge, sign = _edge_and_sign(view, card, wrong)
            fill = "card-tint" if view.sides[card] < 0 else "card"
            shapes += front(slot, face, edge, voicing, card + 1 if cell.gutter else None, fill)
            if card in (view.up, wrong, *latest):
                shapes.append(ring(slot, edge))
            if sign and (card == wrong or card in latest):
                shapes += badge(slot, sign, edge)
        else:
            shapes.append(Rect(slot.x, slot.y, slot.width, slot.height, radius=RADIUS, fill="grid"))
        # A sound plays when its target gains it, so only a card that is picked has one.
        is_heard = card == view.up or card in latest
        sound = sound_of(face, slot, cell, voicing) if is_heard else None
        label = _label(view, card).format(number=card + 1, face=voicing.label(face))
        highlight = ring(slot, "accent" if is_left else "note")
        targets.append(Target(card, slot, label, highlight, enabled=is_left, sound=sound))
    return Scene(
        width, height, shapes, targets, unit_pixels=cell.unit_pixels, languages=voicing.languages
    )


def _slots(cards: int, places: int, cell: Cell, columns: int) -> tuple[Rect, ...]:
    """The place of each card. The backs begin a row of their own, if there is room."""
    rows = math.ceil(cards / 2 / columns)
    if 2 * rows > math.ceil(places / columns):
        return slots_for(cards, cell, columns)
    fronts = slots_for(cards // 2, cell, columns)
    return *fronts, *(replace(slot, y=slot.y + rows * cell.height) for slot in fronts)


def _edge_and_sign(view: Round, card: int, wrong: int | None) -> tuple[str, str]:
    if card == wrong:
        return "second", "X"
    if card in view.corrected:
        return "note", "="
    if view.owners[card] is not None:
        return "first", "✓"
    return "accent" if card == view.up else "card-pattern", ""


def _label(view: Round, card: int) -> str:
    if view.owners[card] is not None:
        return gettext("Card {number}, {face}, matched")
    if card == view.up:
        return gettext("Card {number}, {face}, picked")
    return gettext("Card {number}, {face}")
