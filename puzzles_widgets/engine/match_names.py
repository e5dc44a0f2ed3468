"""A match under other names: as one device of a room has it, or as a teacher reads it."""

from collections.abc import Sequence
from dataclasses import replace

from .match import Match
from .seats import FRIEND, YOU, Controller, Seat, numbered_name


def player_numbers(match: Match) -> list[int]:
    """Each seat's player number. A person keeps theirs when a rematch changes the seats."""
    return [seat.number for seat in match._seats]


def seen_from(match: Match, number: int | None, names: Sequence[str] = ()) -> Match:
    """A room's match as the player with that number has it, or for None a spectator.

    That player is "You", and all the others are on other devices. `names` go by player number.
    """
    name_of = dict(enumerate(names))
    seats = []
    for other in player_numbers(match):
        if other == number:
            seats.append(Seat(YOU, other, Controller.PERSON, is_named=False))
            continue
        is_only_opponent = number is not None and match.game.seats == 2
        default_name = FRIEND if is_only_opponent else numbered_name(other)
        name = name_of.get(other)
        seats.append(
            Seat(
                name or default_name,
                other,
                Controller.PERSON,
                is_named=bool(name),
                is_elsewhere=True,
            )
        )
    return match._seated(seats, match.settings)


def with_names(match: Match, names: Sequence[str]) -> Match:
    """A match whose people have these names, in order of number, where it would say "You"."""
    numbers = sorted(seat.number for seat in match._seats if seat.controller is Controller.PERSON)
    name_of = dict(zip(numbers, names, strict=False))
    seats = [
        replace(seat, name=name_of[seat.number], is_named=True) if seat.number in name_of else seat
        for seat in match._seats
    ]
    return match._seated(seats, match.settings)
