"""A match under other names: as one device of a room has it, or as a teacher reads it."""

from collections.abc import Sequence
from dataclasses import replace

from .match import Match
from .seats import Controller, seats_in_room


def looks_of(match: Match) -> list[int]:
    """Each seat's look. A person keeps a look when a rematch changes the seats."""
    return [seat.look for seat in match._seats]


def seen_from(match: Match, look: int | None, names: Sequence[str] = ()) -> Match:
    """A room's match for the person with that look, or for a spectator. `names` go by look."""
    names = [*names, *[""] * match.game.seats]
    return match._seated(seats_in_room(match._seats, names, look), match.settings)


def with_names(match: Match, names: Sequence[str]) -> Match:
    """A match whose people have these names, in order of look, where it would say "You"."""
    looks = sorted(seat.look for seat in match._seats if seat.controller is Controller.PERSON)
    name_of = dict(zip(looks, names, strict=False))
    seats = [
        replace(seat, name=name_of[seat.look], is_named=True) if seat.look in name_of else seat
        for seat in match._seats
    ]
    return match._seated(seats, match.settings)
