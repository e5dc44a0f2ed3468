"""What a live game is started with, and how that seats a new match or a resumed one."""

import dataclasses
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from puzzles_widgets.engine.bots.calling import HUMAN, Bot, SeatedBot, name_of
from puzzles_widgets.engine.game import Game
from puzzles_widgets.engine.match import Match
from puzzles_widgets.engine.options import check_seconds, options_of
from puzzles_widgets.engine.seats import (
    Controller,
    has_people,
    own_number,
    seats_for,
    with_own_number,
)

LONGEST_NAME = 100


SEATING = ("players", "opponent", "opponent_starts", "names")
"""The settings that say who plays. No option of a game may be called one of these."""


@dataclass(frozen=True)
class Settings:
    """Who plays, and with which options."""

    players: tuple[Any, ...]
    """The player and then any opponents: each HUMAN, a level or a function."""
    names: tuple[str, ...]
    """One for each player, of which only a person's counts."""
    own: Mapping[str, Any]
    """The game's options, and whatever its widget adds."""
    starter: int = 0
    """The place in `players` of whoever moves first. The others follow in order."""
    think_time: float = 1.0
    functions: tuple[Bot, ...] = ()
    """Every function that has played, and so can be chosen again."""
    has_watched: bool = False
    """Whether a bot has ever been the player."""
    number: int = 0
    """The player's, when no other person plays. A resumed match may have made them X."""

    @classmethod
    def usual(cls, game: Game, think_time: float) -> "Settings":
        options = option_values(game)
        if taken := options.keys() & SEATING:
            raise TypeError(
                f"{type(game).__name__} has an option called {min(taken)}, and a widget needs that "
                "name to say who plays. Rename it. The number of players is the option seats."
            )
        players = (HUMAN, *[usual_opponent(game)] * (game.seats - 1))
        names = ("",) * len(players)
        return cls(players, names, options, think_time=check_seconds("think_time", think_time))

    @property
    def opponent(self) -> Any:
        """The first opponent, or None for a player who is alone."""
        return self.players[1] if len(self.players) > 1 else None

    def as_dict(self) -> dict[str, Any]:
        """As a widget's `settings`, and under the names that `changed` takes."""
        starts = self.starter if self.starter > 1 else bool(self.starter)
        seating = {"players": self.players, "opponent": self.opponent, "opponent_starts": starts}
        return {**self.own, **seating}

    def adding(self, game: Game, settings: Mapping[str, Any]) -> "Settings":
        """Like `changed`, but a name that is not known becomes a setting."""
        new = {name: value for name, value in settings.items() if name not in SEATING}
        return replace(self, own={**new, **self.own}).changed(game, settings)

    def changed(self, game: Game, changes: Mapping[str, Any]) -> "Settings":
        """With new values for any of `as_dict`, or new `names`."""
        if unknown := changes.keys() - {*self.own, *SEATING}:
            known = ", ".join([*self.own, *SEATING, "seed"])
            raise TypeError(f"{game.title} has no setting {min(unknown)!r}, only {known}.")
        own = {name: changes.get(name, value) for name, value in self.own.items()}
        players = self._players_after(game, changes)
        starter = changes.get("opponent_starts", self.starter)
        if "opponent_starts" in changes:
            _check_starter(starter, players)
        first = 0
        if changes.get("players") is not None:
            # They are in order of play. The first person is the player, wherever they sit.
            first = first_person(players)
            starter = changes.get("opponent_starts") or -first % len(players)
        if starter >= max(2, len(players)):  # Its seat has gone.
            starter = 1
        names: Sequence[str] = self.names
        if changes.get("names") is not None:
            names = rotated(_names_for(players, changes["names"]), first)
        return replace(self, own=own)._seating(rotated(players, first), names, int(starter))

    def _players_after(self, game: Game, changes: Mapping[str, Any]) -> list[Any]:
        """`players` fills every seat, and `opponent` only the one after the player's."""
        if changes.get("players") is not None:
            players = _checked_players(game, changes["players"])
            opponent = replace(self, players=rotated(players, first_person(players))).opponent
            if changes.get("opponent", opponent) != opponent:
                raise TypeError("Give either players or an opponent, not both.")
            return players
        player, *opponents = self.players
        if "opponent" not in changes:
            return [player, *opponents]
        if changes["opponent"] is None:
            return _checked_players(game, [player])
        return _checked_players(game, [player, changes["opponent"], *opponents[1:]])

    def seat(self, match: Match) -> tuple[Match, Sequence[Any]]:
        """A new match with its seats and settings, and who plays each seat."""
        count = match.game.seats
        shift = self.starter - _first_seat(match)
        players = rotated(_checked_players(match.game, self.players, [count]), shift)
        seats = seats_for(
            players, rotated(self.names[:count], shift), rotated(range(count), -shift)
        )
        return match._seated(with_own_number(seats, self.number), self._saved()), players

    def resume(
        self, match: Match, given_players: Any, given_names: Any
    ) -> tuple["Settings", Match, list[Any]]:
        """The same for a match that is under way, with the settings for more games like it."""
        old = match._seats
        players = (
            self._players_of(match)
            if given_players is None
            else _checked_players(match.game, given_players)
        )
        # If nobody but people goes on with a match between bots, they play under the bots' names.
        keeps_names = given_players is None and all(player == HUMAN for player in players)
        names = [
            seat.name * (seat.is_named and (keeps_names or seat.controller is Controller.PERSON))
            for seat in old
        ]
        order = sorted(range(len(old)), key=lambda seat: old[seat].number)
        if given_names is not None:
            by_number = _names_for([players[seat] for seat in order], given_names)
            names = [by_number[seat.number] for seat in old]
        seats = seats_for(players, names, order)
        first = next(n for n, seat in enumerate(seats) if seat.number == 0)
        starter = (_first_seat(match) - first) % len(seats)
        settings = self._seating(rotated(players, first), rotated(names, first), starter)
        settings = replace(settings, number=own_number(old))
        seats = with_own_number(seats, settings.number)
        return settings, match._seated(seats, settings._saved()), players

    def _seating(self, players: Sequence[Any], names: Sequence[str], starter: int) -> "Settings":
        functions = [*self.functions, *filter(callable, players)]
        return replace(
            self,
            players=tuple(players),
            names=(*names, *[""] * len(players))[: len(players)],
            starter=starter,
            has_watched=self.has_watched or players[0] != HUMAN,
            functions=tuple(f for n, f in enumerate(functions) if f not in functions[:n]),
        )

    def _players_of(self, match: Match) -> list[Any]:
        """A bot that is not at hand gives way to the usual level, or else to a person."""
        at_hand: dict[Controller, dict[str, Any]] = {
            Controller.LEVEL: {level: level for level in match.game.bots()},
            Controller.FUNCTION: {name_of(each): each for each in reversed(self.functions)},
        }
        stand_in = usual_opponent(match.game) if has_people(match.players) else HUMAN
        return [
            at_hand[seat.controller].get(seat.name, stand_in)
            if seat.controller in at_hand
            else HUMAN
            for seat in match._seats
        ]

    def _saved(self) -> dict[str, Any]:
        """The settings that a file can hold. Its seats say who plays."""
        return {
            name: value
            for name, value in {**self.own, "think_time": self.think_time}.items()
            if type(value) in (bool, int, str) or (type(value) is float and math.isfinite(value))
        }


def arrange(game: Game, settings: Mapping[str, Any], seed: int) -> Match:
    """The match that a new game starts from, unless its widget knows better."""
    options = {name: settings[name] for name in option_values(game)}
    if len(seat_counts(game)) > 1:
        options["seats"] = len(settings["players"])
    return Match(dataclasses.replace(game, **options), seed=seed)


def recall(match: Match, settings: Mapping[str, Any]) -> dict[str, Any]:
    """The settings for more games like a resumed one. A file may hold anything, so types count."""

    def kind(value: object) -> type:
        return float if type(value) is int else type(value)

    saved = {k: v for k, v in match.settings.items() if kind(v) is kind(settings.get(k))}
    return saved | option_values(match.game)


def seat_bots(game: Game, players: Sequence[Any], seed: int) -> tuple[SeatedBot | None, ...]:
    """A bot for each seat that has one, and None for each person's."""
    return tuple(
        None if player == HUMAN else SeatedBot(player, seat=seat, seed=seed, levels=game.bots())
        for seat, player in enumerate(_checked_players(game, players, [game.seats]))
    )


def option_values(game: Game) -> dict[str, Any]:
    """The number of seats is left out: the choice of opponents settles it."""
    return {o.name: getattr(game, o.name) for o in options_of(game) if o.name != "seats"}


def seat_counts(game: Game) -> Sequence[int]:
    option = next((option for option in options_of(game) if option.name == "seats"), None)
    return range(option.low, option.high + 1) if option else [game.seats]


def usual_opponent(game: Game) -> Any:
    levels = list(game.bots())
    return levels[(len(levels) - 1) // 2] if levels else HUMAN


def _checked_players(game: Game, players: object, counts: Sequence[int] = ()) -> list[Any]:
    counts = counts or seat_counts(game)
    if not isinstance(players, list | tuple) or len(players) not in counts:
        count = f"{counts[0]} to {counts[-1]}" if len(counts) > 1 else counts[0]
        raise ValueError(f"players must be a list of {count}, one for each seat, not {players!r}.")
    return list(players)


def _check_starter(starter: object, players: Sequence[Any]) -> None:
    """Alone, it is kept for a later game."""
    is_number = isinstance(starter, int)
    if not (is_number and (starter in range(len(players)) or len(players) == 1)):
        raise (ValueError if is_number else TypeError)(
            f"opponent_starts must be True or False, or an opponent's number, not {starter!r}."
        )


def _names_for(players: Sequence[Any], names: object) -> list[str]:
    """One name for each player. If there are fewer, they go to the people in turn."""
    if not isinstance(names, list | tuple) or not all(isinstance(n, str | None) for n in names):
        raise TypeError(f'names must be a list such as ["Ann", "Bo"], not {names!r}.')
    if len(names) > (most := max(2, len(players))):
        raise ValueError(f"names has {len(names)} names, but at most {most} can play.")
    tidy = [" ".join((name or "").split()) for name in names]
    if any(len(name) > LONGEST_NAME for name in tidy):
        raise ValueError(f"A name may have at most {LONGEST_NAME} characters.")
    if len(tidy) == len(players):
        return tidy
    return [tidy.pop(0) if player == HUMAN and tidy else "" for player in players]


def _first_seat(match: Match) -> int:
    """Whoever starts takes the seat that is to move once a position has been set up."""
    return match.setup and (match.rewind(match.setup).state.to_move or 0)


def first_person(players: Sequence[Any]) -> int:
    """The place of the player in a list of players: the first person's, or else 0."""
    return players.index(HUMAN) if HUMAN in players else 0


def rotated(items: Sequence[Any], first: int) -> tuple[Any, ...]:
    """
    >>> rotated("abc", 1)
    ('b', 'c', 'a')
    """
    return tuple(items[(first + n) % len(items)] for n in range(len(items)))
