"""What everyone at the table has seen. It holds no way back to the deal."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from ._faces import Face


class Sighting(NamedTuple):
    position: int
    face: Face
    key: int
    side: int


@dataclass(frozen=True)
class MemoryView:
    """Cards are named by position, from 0, row by row. A move is the position to flip."""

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
        from ._picture import table_svg

        return table_svg(self)
