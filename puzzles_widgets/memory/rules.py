"""The rules of Memory: the table, which holds the deal, and the players' view of it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from puzzles_widgets.decks.cards.pairs import AnyFace, Kind
from puzzles_widgets.drawing import to_svg
from puzzles_widgets.engine import State, legal_move

from .grid import cell_for
from .picture import draw_table


class Sighting(NamedTuple):
    """A card that has been turned up, with its `Kind` renumbered so as to give nothing away.

    Two cards match if they have the same `key`, and their sides sum to zero.
    """

    position: int
    face: AnyFace
    key: int
    side: int


@dataclass(frozen=True)
class MemoryView:
    """What a Memory bot gets: all that everyone at the table has seen, and nothing of the deal.

    Cards are named by position, from 0, row by row. A move is the position to flip.
    """

    cards: int
    """How many cards were dealt."""
    to_move: int | None
    """The seat whose turn it is, or None once the game is over."""
    scores: tuple[int, ...]
    """Each seat's pairs."""
    flips: tuple[int, ...] = field(repr=False)
    """The position of every flip so far, two to a turn."""
    owners: tuple[int | None, ...] = field(repr=False)
    """For each position, the seat that took its card, or None."""
    _sightings: tuple[Sighting, ...] = field(repr=False)
    _may_move: bool = field(repr=False)

    def moves(self) -> tuple[int, ...]:
        """The face-down cards, if it is this seat's turn."""
        return self.face_down if self._may_move else ()

    @property
    def face_down(self) -> tuple[int, ...]:
        """The face-down cards, in anyone's turn."""
        up = self.up
        return tuple(card for card, owner in enumerate(self.owners) if owner is None and card != up)

    @property
    def up(self) -> int | None:
        """This turn's first card while it waits for a second, or else None."""
        return self.flips[-1] if len(self.flips) % 2 else None

    @property
    def turns(self) -> int:
        """How many turns have been played."""
        return len(self.flips) // 2

    @property
    def keys(self) -> Mapping[int, int]:
        """A number for each unmatched card seen so far, by position. Partners have the same one."""
        return {
            seen.position: seen.key
            for seen in self._sightings
            if self.owners[seen.position] is None
        }

    def partners(self, position: int) -> tuple[int, ...]:
        """The unmatched cards known to match this one.

        Prefer it to `keys` if answers may repeat: two 6s have the same key, and match 2x3 and 1x6,
        but not each other.
        """
        card = next((seen for seen in self._sightings if seen.position == position), None)
        if card is None:
            return ()
        return tuple(
            other.position
            for other in self._sightings
            if other.key == card.key
            and other is not card
            and other.side == -card.side
            and self.owners[other.position] is None
        )

    def face(self, position: int) -> AnyFace:
        """What a card that has been seen shows. Any other card raises ValueError."""
        for seen in self._sightings:
            if seen.position == position:
                return seen.face
        raise ValueError(f"Card {position!r} has not been turned up yet.")

    def _repr_svg_(self) -> str:
        cell = cell_for(seen.face for seen in self._sightings)
        return to_svg(draw_table(self, (), cell=cell))


@dataclass(frozen=True)
class Table(State):
    """A state of Memory: the deal, and what has been seen of it. A miss is face down at once."""

    faces: tuple[AnyFace, ...] = field(repr=False)
    kinds: tuple[Kind, ...] = field(repr=False)
    _seen: MemoryView

    @classmethod
    def dealt(cls, faces: tuple[AnyFace, ...], kinds: tuple[Kind, ...], seats: int) -> "Table":
        nothing_seen = MemoryView(
            cards=len(faces),
            to_move=0,
            scores=(0,) * seats,
            flips=(),
            owners=(None,) * len(faces),
            _sightings=(),
            _may_move=True,
        )
        return cls(faces, kinds, nothing_seen)

    @classmethod
    def face_up(cls, faces: tuple[AnyFace, ...], kinds: tuple[Kind, ...]) -> "Table":
        """A table for one, on which every card has been seen."""
        sightings = tuple(Sighting(card, faces[card], *kinds[card]) for card in range(len(faces)))
        seen = replace(cls.dealt(faces, kinds, 1)._seen, _sightings=sightings)
        return cls(faces, kinds, seen)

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
        first = self._seen.up
        flips = (*self._seen.flips, position)
        seen = replace(self._seen, flips=flips, _sightings=self._sightings_with(position))
        if first is not None:
            seen = _after_turn(seen, first, position)
        return Table(self.faces, self.kinds, seen)

    def put_back(self) -> "Table":
        """The table before this turn's first card was picked. Only a face-up game allows that."""
        if self._seen.up is None:
            return self
        return replace(self, _seen=replace(self._seen, flips=self._seen.flips[:-1]))

    def _sightings_with(self, position: int) -> tuple[Sighting, ...]:
        """The sightings with one more. Keys and sides go by first sight, so they tell nothing."""
        sightings = self._seen._sightings
        if any(seen.position == position for seen in sightings):
            return sightings
        group, side = self.kinds[position]
        relatives = (seen for seen in sightings if self.kinds[seen.position].group == group)
        relative = next(relatives, None)
        if relative is None:
            key = len({seen.key for seen in sightings})
            side = abs(side)
        else:
            key = relative.key
            side *= self.kinds[relative.position].side
        return (*sightings, Sighting(position, self.faces[position], key, side))

    def _repr_svg_(self) -> str:
        return self._seen._repr_svg_()


def _after_turn(seen: MemoryView, first: int, second: int) -> MemoryView:
    """The view once a turn's cards are settled: a pair scores, and a miss passes the turn on."""
    mover = seen.to_move or 0
    if first not in seen.partners(second):
        return replace(seen, to_move=(mover + 1) % len(seen.scores))
    owners = list(seen.owners)
    owners[first] = mover
    owners[second] = mover
    scores = list(seen.scores)
    scores[mover] += 1
    to_move = mover if None in owners else None
    return replace(seen, owners=tuple(owners), scores=tuple(scores), to_move=to_move)
