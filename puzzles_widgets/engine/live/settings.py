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
from puzzles_widgets.engine.seats import Controller, has_people, own_look, seats_for, with_own_look

LONGEST_NAME = 100


@dataclass(frozen=True)
class Settings:
    """Who plays, and with which options.

    `players` are the player and then the opponents: each HUMAN, a level, a function, or None for
    nobody. They take their seats in that order, beginning with the `starter`.
    """

    players: tuple[Any, ...]
    names: tuple[str, ...]
    """One for each player, of which only a person's counts."""
    own: Mapping[str, Any]
    """The game's options, and whatever its widget adds."""
    starter: int = 0
    think_time: float = 1.0
    functions: tuple[Bot, ...] = ()
    """Every function that has played, and so can be chosen again."""
    has_watched: bool = False
    """Whether a bot has ever been the player."""
    most_seats: int = 2
    look: int = 0
    """The player's, when no other person plays. A resumed match may have made them X."""

    @classmethod
    def usual(cls, game: Game, think_time: float) -> "Settings":
        players = (HUMAN, *([usual_opponent(game)] * (game.seats - 1) or [None]))
        think_time = check_seconds("think_time", think_time)
        names, most = ("",) * len(players), max(seat_counts(game))
        return cls(players, names, option_values(game), think_time=think_time, most_seats=most)

    def as_dict(self) -> dict[str, Any]:
        """As a widget's `settings`, and under the names that `changed` takes."""
        player, opponent, *more = self.players
        starts = self.starter if self.starter > 1 else bool(self.starter)
        seating = {"player": player, "opponent": opponent, "opponent_starts": starts}
        if more or self.most_seats > 2:
            seating["more_players"] = tuple(more)
        return {**self.own, **seating}

    def adding(self, game: Game, settings: Mapping[str, Any]) -> "Settings":
        """Like `changed`, but a name that is not known becomes a setting."""
        return replace(self, own={**settings, **self.own}).changed(game, settings)

    def changed(self, game: Game, changes: Mapping[str, Any]) -> "Settings":
        """It also takes `players` and `names`, unless the game has settings that are so called."""
        own, changes = self.as_dict(), dict(changes)
        is_table = "players" not in own or isinstance(changes.get("players"), list | tuple)
        table = changes.pop("players", None) if is_table else None
        given_names = None if "names" in own else changes.pop("names", None)
        if unknown := changes.keys() - own.keys():
            known = ", ".join([*own, "players", "names", "seed"])
            raise TypeError(f"{game.title} has no setting {min(unknown)!r}, only {known}.")
        own |= changes
        players, more = [own.pop("player"), own.pop("opponent")], own.pop("more_players", ())
        if not isinstance(more, list | tuple):
            raise TypeError(f"more_players must be a list, not {more!r}.")
        if players[1] is not None:
            players += more
        first, starter = 0, own.pop("opponent_starts")
        if table is not None:
            players = _checked_table(game, table)
            # The first person counts as the player, wherever they sit.
            first = players.index(HUMAN) if HUMAN in players else 0
            starter = changes.get("opponent_starts") or -first % len(players)
        elif "more_players" in changes and None not in players:
            _checked_table(game, players)
        if "opponent_starts" in changes:
            _check_starter(changes["opponent_starts"], players)
        starter = int(starter) if starter in range(len(players)) else 1  # Its seat may have gone.
        names = self.names
        if given_names is not None:
            names = tuple(_rotated(_names_for(players, given_names), first))
        return replace(self, own=own)._seating(_rotated(players, first), names, starter)

    def seat(self, match: Match) -> tuple[Match, list[Any]]:
        """A new match with its seats and settings, and who plays each seat."""
        count = match.game.seats
        shift = self.starter - _first_seat(match)
        players, names = (_rotated(each[:count], shift) for each in (self.players, self.names))
        seats = seats_for(players, names, order=_rotated(range(count), -shift))
        return match._seated(with_own_look(seats, self.look), self._saved()), players

    def resume(
        self, match: Match, table: Any, given_names: Any
    ) -> tuple["Settings", Match, list[Any]]:
        """The same for a match that is under way, with the settings for more games like it."""
        old = match._seats
        players = self._players_of(match) if table is None else _checked_table(match.game, table)
        # If nobody but people goes on with a match between bots, they play under the bots' names.
        keeps_names = table is None and all(player is HUMAN for player in players)
        names = [
            seat.name * (seat.is_named and (keeps_names or seat.controller is Controller.PERSON))
            for seat in old
        ]
        order = sorted(range(len(old)), key=lambda seat: old[seat].look)
        if given_names is not None:
            by_look = _names_for([players[seat] for seat in order], given_names)
            names = [by_look[seat.look] for seat in old]
        seats = seats_for(players, names, order)
        first = next(n for n, seat in enumerate(seats) if seat.look == 0)
        starter = (_first_seat(match) - first) % len(seats)
        settings = self._seating(_rotated(players, first), _rotated(names, first), starter)
        settings = replace(settings, look=own_look(old))
        seats = with_own_look(seats, settings.look)
        return settings, match._seated(seats, settings._saved()), players

    def _seating(self, players: Sequence[Any], names: Sequence[str], starter: int) -> "Settings":
        count = max(2, len(players))
        functions = [*self.functions, *filter(callable, players)]
        return replace(
            self,
            players=(*players, None)[:count],
            names=(*names, *[""] * count)[:count],
            starter=starter,
            has_watched=self.has_watched or players[0] is not HUMAN,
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
        is_alone = settings["opponent"] is None
        options["seats"] = 1 if is_alone else 2 + len(settings.get("more_players", ()))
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
        None if player is HUMAN else SeatedBot(player, seat=seat, seed=seed, levels=game.bots())
        for seat, player in enumerate(_checked_table(game, players, [game.seats]))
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


def _checked_table(game: Game, players: object, counts: Sequence[int] = ()) -> list[Any]:
    counts = counts or seat_counts(game)
    if not isinstance(players, list | tuple) or len(players) not in counts:
        count = f"{counts[0]} to {counts[-1]}" if len(counts) > 1 else counts[0]
        raise ValueError(f"players must be a list of {count}, one for each seat, not {players!r}.")
    return list(players)


def _check_starter(starter: object, players: Sequence[Any]) -> None:
    """Alone, it is kept for a later game."""
    is_number = isinstance(starter, int)
    if not (is_number and (starter in range(max(2, len(players))) or None in players)):
        raise (ValueError if is_number else TypeError)(
            f"opponent_starts must be True or False, or an opponent's number, not {starter!r}."
        )


def _names_for(players: Sequence[Any], names: object) -> list[str]:
    """One name for each player. If there are fewer, they go to the people in turn."""
    if not isinstance(names, list | tuple) or not all(isinstance(n, str | None) for n in names):
        raise TypeError(f'names must be a list such as ["Ann", "Bo"], not {names!r}.')
    if len(names) > len(players):
        raise ValueError(f"names has {len(names)} names, but at most {len(players)} can play.")
    tidy = [" ".join((name or "").split()) for name in names]
    if any(len(name) > LONGEST_NAME for name in tidy):
        raise ValueError(f"A name may have at most {LONGEST_NAME} characters.")
    if len(tidy) == len(players):
        return tidy
    return [tidy.pop(0) if player is HUMAN and tidy else "" for player in players]


def _first_seat(match: Match) -> int:
    """Whoever starts takes the seat that is to move once a position has been set up."""
    return match.setup and (match.rewind(match.setup).state.to_move or 0)


def _rotated(items: Sequence[Any], first: int) -> list[Any]:
    return [items[(first + n) % len(items)] for n in range(len(items))]
