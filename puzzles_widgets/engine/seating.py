"""A match under other names: as one device of a room has it, or as a teacher reads it."""

from collections.abc import Sequence
from dataclasses import replace

from .match import Match
from .seats import Controller, seats_in_room


def player_numbers(match: Match) -> list[int]:
    """Each seat's player number. A person keeps theirs when a rematch changes the seats."""
    return [seat.number for seat in match._seats]


def seen_from(match: Match, number: int | None, names: Sequence[str] = ()) -> Match:
    """A room's match for the player with that number, or a spectator. `names` go by number."""
    names = [*names, *[""] * match.game.seats]
    return match._seated(seats_in_room(match._seats, names, number), match.settings)


def with_names(match: Match, names: Sequence[str]) -> Match:
    """A match whose people have these names, in order of number, where it would say "You"."""
    numbers = sorted(seat.number for seat in match._seats if seat.controller is Controller.PERSON)
    name_of = dict(zip(numbers, names, strict=False))
    seats = [
        replace(seat, name=name_of[seat.number], is_named=True) if seat.number in name_of else seat
        for seat in match._seats
    ]
    return match._seated(seats, match.settings)
