"""The rules of Memory."""

from dataclasses import dataclass, field, replace

from ..engine import State, legal_move
from ._faces import Face
from ._matching import Kind
from ._view import MemoryView, Sighting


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
        seen = replace(before, flips=(*before.flips, position), _sightings=self._after(position))
        if before.up is not None and before.up in seen.partners(position):
            pair = (before.up, position)
            owners = tuple(mover if p in pair else owner for p, owner in enumerate(seen.owners))
            scores = tuple(score + (seat == mover) for seat, score in enumerate(seen.scores))
            to_move = mover if None in owners else None
            seen = replace(seen, owners=owners, scores=scores, to_move=to_move)
        elif before.up is not None:
            seen = replace(seen, to_move=(mover + 1) % len(seen.scores))
        return Table(self.faces, self.kinds, seen)

    def _after(self, position: int) -> tuple[Sighting, ...]:
        """The sightings with one more. Keys and sides go by first sight, so they tell nothing."""
        sightings = self._seen._sightings
        if position in self._seen.flips:
            return sightings
        group, side = self.kinds[position]
        kin = next((s for s in sightings if self.kinds[s.position].group == group), None)
        if kin is None:
            key, side = len({s.key for s in sightings}), abs(side)
        else:
            key, side = kin.key, side * self.kinds[kin.position].side
        return (*sightings, Sighting(position, self.faces[position], key, side))

    def _repr_svg_(self) -> str:
        return self._seen._repr_svg_()
