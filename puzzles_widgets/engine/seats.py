"""Who sits at a game: each seat's name, number and controller, and how it appears to the others."""

import enum
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from puzzles_widgets.language import gettext, isolated, translatable

from .bots.calling import HUMAN, name_of

MARKS_AND_COLOURS = (("O", "first"), ("X", "second"), ("△", "note"), ("□", "accent"))
"""By player number."""

# A match keeps these in English, so that a saved game is the same in every language.
YOU = translatable("You")
_FRIEND = translatable("Friend")
_COMPUTER = translatable("Computer")
# Translators: it stands in a player's place, for the moves that made the starting position.
SET_UP = translatable("The set-up")
_USUAL_NAMES = {
    *(YOU, _FRIEND, _COMPUTER, SET_UP),
    # Translators: the computer's levels.
    *(translatable("easy"), translatable("medium"), translatable("hard"), translatable("expert")),
    *(translatable("random"), translatable("alpha-beta"), translatable("monte-carlo")),
    translatable("perfect"),
}


class Controller(enum.Enum):
    """What makes a seat's moves. The values are those of a saved game."""

    PERSON = "person"
    LEVEL = "level"
    FUNCTION = "function"


@dataclass(frozen=True)
class Seat:
    """One side of a game. A bot's seat has the name of its level or its function."""

    name: str
    number: int
    """Its player's, from 0. It gives the mark and the colour, and stays when seats change."""
    controller: Controller
    is_named: bool = True
    """False for a person who gave no name, and so was given "You" or a number."""
    is_elsewhere: bool = False
    """Whether its person plays on another device. A file does not keep this."""


@dataclass(frozen=True)
class Player:
    """A seat as it appears. `colour` is a theme role, and so is `colour + "-soft"`."""

    name: str
    mark: str
    colour: str
    is_person: bool
    level: str = field(default="", kw_only=True)
    """The level that plays the seat, if one does."""
    is_you: bool = field(default=False, kw_only=True, repr=False, compare=False)
    """Whether sentences speak to this player, and not of them."""
    is_elsewhere: bool = field(default=False, kw_only=True, repr=False)
    """Whether this is a person who plays on another device."""
    is_named: bool = field(default=True, kw_only=True, repr=False, compare=False)
    """False if the name is one that we gave, such as "Computer" or "Player 2"."""

    @property
    def shown_name(self) -> str:
        """The name as it goes into a sentence in the current language."""
        if self.is_named:
            return isolated(self.name)
        usual = self.name.removesuffix(f" {self.mark}")
        return translated_name(usual) + self.name.removeprefix(usual)

    def does(self, verb: str) -> str:
        """A subject with its verb, in English: "You win", "Computer wins"."""
        return f"{self.name} {verb}" if self.is_you else f"{self.name} {verb}s"


def translated_name(name: str) -> str:
    """A level, or a name that we gave to a seat, in the current language."""
    if (number := name.removeprefix("Player ")) != name:
        return gettext("Player {number}").format(number=number)
    return gettext(name) if name in _USUAL_NAMES else name


def has_people(players: Iterable[Player]) -> bool:
    return any(player.is_person for player in players)


def is_in_room(players: Iterable[Player]) -> bool:
    """Whether a match is shared with other devices."""
    return any(player.is_elsewhere for player in players)


def seats_in_room(seats: Sequence[Seat], names: Sequence[str], number: int | None) -> list[Seat]:
    """A room's seats for the device of the person with that `number`, or of a spectator.

    `names` go by player number, and may be empty.
    """

    def seat(own: int) -> Seat:
        if own == number:
            return Seat(YOU, own, Controller.PERSON, is_named=False)
        usual = _FRIEND if number is not None and len(seats) == 2 else f"Player {own + 1}"
        return Seat(names[own] or usual, own, Controller.PERSON, bool(names[own]), True)

    return [seat(each.number) for each in seats]


def seats_for(
    players: Sequence[object], names: Sequence[str] = (), order: Sequence[int] = ()
) -> tuple[Seat, ...]:
    """A seat for each HUMAN, level or function. People get the first numbers, by `order` of seat.

    >>> [(seat.name, seat.number) for seat in seats_for(["hard", HUMAN])]
    [('hard', 1), ('You', 0)]
    """
    people = [seat for seat in order or range(len(players)) if players[seat] == HUMAN]
    by_number = people + [seat for seat, player in enumerate(players) if player != HUMAN]

    def seat(player: object, name: str, number: int) -> Seat:
        if player == HUMAN:
            usual = YOU if len(people) == 1 else f"Player {number + 1}"
            return Seat(name or usual, number, Controller.PERSON, is_named=name not in ("", usual))
        controller = Controller.LEVEL if isinstance(player, str) else Controller.FUNCTION
        return Seat(name_of(player), number, controller)

    names = names or [""] * len(players)
    return tuple(seat(player, names[n], by_number.index(n)) for n, player in enumerate(players))


def own_number(seats: Sequence[Seat]) -> int:
    """The number of a person who plays the computer. With any other table it is the first."""
    numbers = [seat.number for seat in seats if seat.controller is Controller.PERSON]
    return numbers[0] if len(numbers) == 1 else 0


def with_own_number(seats: Sequence[Seat], number: int) -> tuple[Seat, ...]:
    """The seats with a person who plays the computer as that number, if the table has it."""
    people = [seat for seat in seats if seat.controller is Controller.PERSON]
    if len(people) != 1 or number >= len(seats):
        return tuple(seats)
    return exchanging_numbers(seats, people[0].number, number)


def exchanging_numbers(seats: Sequence[Seat], one: int, other: int) -> tuple[Seat, ...]:
    exchange = {one: other, other: one}
    return tuple(replace(seat, number=exchange.get(seat.number, seat.number)) for seat in seats)


def players_in(seats: Sequence[Seat]) -> tuple[Player, ...]:
    """How the seats appear. To people a level is the computer, and namesakes get their marks."""
    people = [seat for seat in seats if seat.controller is Controller.PERSON]
    names = [_COMPUTER if people and s.controller is Controller.LEVEL else s.name for s in seats]

    def player(seat: Seat, name: str) -> Player:
        mark, colour = MARKS_AND_COLOURS[seat.number % len(MARKS_AND_COLOURS)]
        is_you = [s for s in people if not s.is_elsewhere] == [seat] and not seat.is_named
        return Player(
            f"{name} {mark}" if names.count(name) > 1 and not is_you else name,
            mark,
            colour,
            is_person=seat in people,
            level=seat.name if seat.controller is Controller.LEVEL else "",
            is_elsewhere=seat.is_elsewhere,
            is_you=is_you,
            is_named=seat.is_named and seat.controller is not Controller.LEVEL,
        )

    return tuple(map(player, seats, names))
