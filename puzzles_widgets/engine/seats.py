"""Who sits at a game.

A `Seat` is what a match records of one side, and a `Player` is how that seat is shown.

A seat's index in its match is its place in the order of play. Its player number is another thing:
it gives the mark and the colour, and stays with a person when a rematch changes who starts.
"""

import enum
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from puzzles_widgets.language import gettext, isolated, translatable

from .bots.calling import HUMAN, name_of, usual_spelling
from .bots.ladder import number_in

MARKS_AND_COLOURS = (("O", "first"), ("X", "second"), ("△", "note"), ("□", "accent"))
"""By player number."""

# A match keeps these in English, so that a saved game is the same in every language.
YOU = translatable("You")
FRIEND = translatable("Friend")
_COMPUTER = translatable("Computer")
# Translators: it stands in a player's place, for the moves that made the starting position.
SET_UP = translatable("The set-up")
_LEVEL_NAMES = (
    # Translators: the computer's levels.
    translatable("easy"),
    translatable("medium"),
    translatable("hard"),
    translatable("expert"),
    translatable("random"),
    translatable("alpha-beta"),
    translatable("monte-carlo"),
    translatable("perfect"),
    # Translators: the computer's level that goes up after a win, and down after a loss.
    translatable("adaptive"),
)
_TRANSLATED_NAMES = {YOU, FRIEND, _COMPUTER, SET_UP, *_LEVEL_NAMES}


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
    """The player number, from 0."""
    controller: Controller
    is_named: bool = True
    """False for a person who gave no name, and so was given "You" or a number."""
    is_elsewhere: bool = False
    """Whether its person plays on another device. A file does not keep this."""


@dataclass(frozen=True)
class Player:
    """How a seat is shown. A game's `draw`, `status` and `describe` get one for each seat."""

    name: str
    """In English, such as "You", "Computer" or "Ann". For a sentence, use `shown_name`."""
    mark: str
    """One character that tells it from the others: O, X, △ or □."""
    colour: str
    """A role of the theme, such as "first". So is `colour + "-soft"`."""
    is_person: bool
    """Whether a person plays the seat, and not a bot."""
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
        without_mark = self.name.removesuffix(f" {self.mark}")
        mark = self.name.removeprefix(without_mark)
        return translated_name(without_mark) + mark

    def does(self, verb: str) -> str:
        """A subject with its verb, in English: "You win", "Computer wins"."""
        return f"{self.name} {verb}" if self.is_you else f"{self.name} {verb}s"


def numbered_name(number: int) -> str:
    """What a person with no name is called, among other people."""
    return f"Player {number + 1}"


def translated_name(name: str) -> str:
    """A level, or a name that we gave to a seat, in the current language."""
    if name.startswith("Player "):
        return gettext("Player {number}").format(number=name.removeprefix("Player "))
    if (number := number_in(name)) is not None:
        return gettext("Level {number}").format(number=number)
    return gettext(name) if name in _TRANSLATED_NAMES else name


def has_people(players: Iterable[Player]) -> bool:
    return any(player.is_person for player in players)


def is_in_room(players: Iterable[Player]) -> bool:
    """Whether a match is shared with other devices."""
    return any(player.is_elsewhere for player in players)


def check_players(players: object, counts: Sequence[int], levels: Collection[str]) -> list[Any]:
    """A list of players in their usual spelling. Its length must be one of `counts`."""
    if not isinstance(players, list | tuple) or len(players) not in counts:
        count = f"{counts[0]} to {counts[-1]}" if len(counts) > 1 else counts[0]
        raise ValueError(f"players must be a list of {count}, one for each seat, not {players!r}.")
    return [usual_spelling(player, levels) for player in players]


def seats_for(
    players: Sequence[object], names: Sequence[str] = (), order: Sequence[int] = ()
) -> tuple[Seat, ...]:
    """A seat for each of `players`, who are HUMAN, a level or a function.

    People get the first player numbers. `order` lists the seats in the order in which they do so,
    which by default is the order of play.

    >>> [(seat.name, seat.number) for seat in seats_for(["hard", HUMAN])]
    [('hard', 1), ('You', 0)]
    """
    names = names or [""] * len(players)
    order = order or range(len(players))
    people = [index for index in order if players[index] == HUMAN]
    bots = [index for index, player in enumerate(players) if player != HUMAN]
    by_number = people + bots

    seats = []
    for index, player in enumerate(players):
        number = by_number.index(index)
        if player == HUMAN:
            default_name = YOU if len(people) == 1 else numbered_name(number)
            name = names[index] or default_name
            seats.append(Seat(name, number, Controller.PERSON, is_named=name != default_name))
        elif isinstance(player, str):
            seats.append(Seat(player, number, Controller.LEVEL))
        else:
            seats.append(Seat(name_of(player), number, Controller.FUNCTION))
    return tuple(seats)


def lone_persons_number(seats: Sequence[Seat]) -> int:
    """The player number of the only person at a game. With no people or several, it is 0."""
    people = _people_in(seats)
    return people[0].number if len(people) == 1 else 0


def with_lone_person_as(seats: Sequence[Seat], number: int) -> tuple[Seat, ...]:
    """The seats with their only person given that player number, if there are both."""
    people = _people_in(seats)
    if len(people) != 1 or number >= len(seats):
        return tuple(seats)
    return exchanging_numbers(seats, people[0].number, number)


def exchanging_numbers(seats: Sequence[Seat], one: int, other: int) -> tuple[Seat, ...]:
    """The seats with two player numbers swapped."""
    exchange = {one: other, other: one}
    return tuple(replace(seat, number=exchange.get(seat.number, seat.number)) for seat in seats)


def players_in(seats: Sequence[Seat]) -> tuple[Player, ...]:
    """How the seats are shown. To people a level is "Computer", and namesakes get their marks."""
    people = _people_in(seats)
    people_here = [seat for seat in people if not seat.is_elsewhere]
    names = [
        _COMPUTER if people and seat.controller is Controller.LEVEL else seat.name for seat in seats
    ]

    def player(seat: Seat, name: str) -> Player:
        mark, colour = MARKS_AND_COLOURS[seat.number % len(MARKS_AND_COLOURS)]
        is_level = seat.controller is Controller.LEVEL
        is_you = people_here == [seat] and not seat.is_named
        if names.count(name) > 1 and not is_you:
            name = f"{name} {mark}"
        return Player(
            name,
            mark,
            colour,
            is_person=seat.controller is Controller.PERSON,
            level=seat.name if is_level else "",
            is_elsewhere=seat.is_elsewhere,
            is_you=is_you,
            is_named=seat.is_named and not is_level,
        )

    return tuple(map(player, seats, names))


def _people_in(seats: Sequence[Seat]) -> list[Seat]:
    return [seat for seat in seats if seat.controller is Controller.PERSON]
