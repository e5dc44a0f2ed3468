"""The rules of Memory: the table, which holds the deal, and the players' view of it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from puzzles_widgets.decks.cards.pairs import Face, Kind
from puzzles_widgets.drawing import to_svg
from puzzles_widgets.engine import State, legal_move

from .picture import draw_table


class Sighting(NamedTuple):
    """A card that has been turned up, with its `Kind` renumbered so as to give nothing away."""

    position: int
    face: Face
    key: int
    side: int


@dataclass(frozen=True)
class MemoryView:
    """What everyone at the table has seen. It holds no way back to the deal.

    Cards are named by position, from 0, row by row. A move is the position to flip.
    """

    cards: int
    """How many were dealt."""
    to_move: int | None
    scores: tuple[int, ...]
    flips: tuple[int, ...] = field(repr=False)
    """Every flip so far, two to a turn."""
    owners: tuple[int | None, ...] = field(repr=False)
    """For each position, the seat that matched its card, if any has."""
    _sightings: tuple[Sighting, ...] = field(repr=False)
    _may_move: bool = field(repr=False)

    def moves(self) -> tuple[int, ...]:
        """The face-down cards, for the seat to move."""
        return self.face_down if self._may_move else ()

    @property
    def face_down(self) -> tuple[int, ...]:
        up = self.up
        return tuple(p for p, owner in enumerate(self.owners) if owner is None and p != up)

    @property
    def up(self) -> int | None:
        """This turn's first card, while it waits for a second."""
        return self.flips[-1] if len(self.flips) % 2 else None

    @property
    def turns(self) -> int:
        return len(self.flips) // 2

    @property
    def keys(self) -> Mapping[int, int]:
        """A match key for each unmatched card seen so far, by position. Partners share a key."""
        return {s.position: s.key for s in self._sightings if self.owners[s.position] is None}

    def partners(self, position: int) -> tuple[int, ...]:
        """The unmatched cards known to match this one.

        Unlike comparing keys, it knows that two 6s match 2x3 and 1x6 but not each other.
        """
        card = next((seen for seen in self._sightings if seen.position == position), None)
        return tuple(
            other.position
            for other in self._sightings
            if card is not None
            and other.key == card.key
            and other is not card
            and other.side == -card.side
            and self.owners[other.position] is None
        )

    def face(self, position: int) -> Face:
        """What a card that has been seen shows."""
        for seen in self._sightings:
            if seen.position == position:
                return seen.face
        raise ValueError(f"Card {position!r} has not been turned up yet.")

    def _repr_svg_(self) -> str:
        has_text = any(isinstance(seen.face, str) for seen in self._sightings)
        return to_svg(draw_table(self, (), wide=has_text))


@dataclass(frozen=True)
class Table(State):
    """The deal, and what has been seen of it. A miss is face down again at once."""

    faces: tuple[Face, ...] = field(repr=False)
    kinds: tuple[Kind, ...] = field(repr=False)
    _seen: MemoryView

    @classmethod
    def dealt(cls, faces: tuple[Face, ...], kinds: tuple[Kind, ...], seats: int) -> "Table":
        nothing = MemoryView(len(faces), 0, (0,) * seats, (), (None,) * len(faces), (), True)
        return cls(faces, kinds, nothing)

    @property
    def to_move(self) -> int | None:
        return self._seen.to_move

    @property
    def scores(self) -> tuple[int, ...]:
        return self._seen.scores

    @property
    def turns(self) -> int:
        return self._seen.turns

    def moves(self) -> tuple[int, ...]:
        return self._seen.moves()

    def view(self, seat: int) -> MemoryView:
        return self._seen if seat == self.to_move else replace(self._seen, _may_move=False)

    def play(self, move: int) -> "Table":
        position = legal_move(self, move)
        before, mover = self._seen, self.to_move or 0
        seen = replace(
            before, flips=(*before.flips, position), _sightings=self._sightings_with(position)
        )
        if before.up is not None and before.up in seen.partners(position):
            pair = (before.up, position)
            owners = tuple(mover if p in pair else owner for p, owner in enumerate(seen.owners))
            scores = tuple(score + (seat == mover) for seat, score in enumerate(seen.scores))
            to_move = mover if None in owners else None
            seen = replace(seen, owners=owners, scores=scores, to_move=to_move)
        elif before.up is not None:
            seen = replace(seen, to_move=(mover + 1) % len(seen.scores))
        return Table(self.faces, self.kinds, seen)

    def _sightings_with(self, position: int) -> tuple[Sighting, ...]:
        """The sightings with one more. Keys and sides go by first sight, so they tell nothing."""
        sightings = self._seen._sightings
        if position in self._seen.flips:
            return sightings
        group, side = self.kinds[position]
        relative = next((s for s in sightings if self.kinds[s.position].group == group), None)
        if relative is None:
            key, side = len({s.key for s in sightings}), abs(side)
        else:
            key, side = relative.key, side * self.kinds[relative.position].side
        return (*sightings, Sighting(position, self.faces[position], key, side))

    def _repr_svg_(self) -> str:
        return self._seen._repr_svg_()
