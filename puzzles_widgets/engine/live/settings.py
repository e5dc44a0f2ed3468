"""The settings of a live game: who plays, and with which options.

Settings have the point of view of the New Game dialog, which asks one person, "the player", whom
they want to play. So the player is always listed first, whoever starts. A match lists the same
people and bots by seat instead, and lineup.py turns either order into the other.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from puzzles_widgets.engine.bots.calling import HUMAN, Bot, usual_spelling
from puzzles_widgets.engine.game import Game
from puzzles_widgets.engine.match import Match
from puzzles_widgets.engine.options import check_seconds, options_of
from puzzles_widgets.engine.seats import check_players

LONGEST_NAME = 100

SEATING = ("players", "opponent", "opponent_starts", "names")
"""The settings that say who plays. No option of a game may be called one of these."""


@dataclass(frozen=True)
class Settings:
    """Who plays, and with which options."""

    players: tuple[Any, ...]
    """The player and then any opponents: each HUMAN, ADAPTIVE, a level or a function."""
    names: tuple[str, ...]
    """One for each of `players`, or "" for none. Only a person's is used."""
    own: Mapping[str, Any]
    """The game's options, and whatever settings its widget adds."""
    starter: int = 0
    """The index in `players` of whoever moves first. The others follow in order."""
    think_time: float = 1.0
    functions: tuple[Bot, ...] = ()
    """Every function that has played, and so can be chosen again."""
    has_watched: bool = False
    """Whether a bot has ever been in the player's place."""
    player_number: int = 0
    """Gives the player's mark when no other person plays. A resumed match may have made them X."""

    @classmethod
    def default(cls, game: Game, think_time: float) -> "Settings":
        """A person who starts, against the game's default opponent in every other seat."""
        options = _option_values(game)
        if taken := options.keys() & SEATING:
            raise TypeError(
                f"{type(game).__name__} has an option called {min(taken)}, and a widget needs that "
                "name to say who plays. Rename it. The number of players is the option seats."
            )
        opponents = [default_opponent(game)] * (game.seats - 1)
        return cls(
            players=(HUMAN, *opponents),
            names=("",) * game.seats,
            own=options,
            think_time=check_seconds("think_time", think_time),
        )

    def as_dict(self) -> dict[str, Any]:
        """The settings as a widget shows them, under the names that `changed` takes."""
        return {
            **self.own,
            "players": self.players,
            "opponent": _first_opponent(self.players),
            "opponent_starts": self.starter if self.starter > 1 else bool(self.starter),
        }

    def to_save(self) -> dict[str, Any]:
        """The settings that a file can hold. Who plays is left out, as its seats say that."""
        settings = {**self.own, "think_time": self.think_time}
        return {name: value for name, value in settings.items() if _fits_in_a_file(value)}

    def changed(self, game: Game, changes: Mapping[str, Any]) -> "Settings":
        """The settings with new values for any of `as_dict`, or new `names`. They are checked."""
        if unknown := changes.keys() - {*self.own, *SEATING}:
            known = ", ".join([*self.own, *SEATING, "seed"])
            raise TypeError(f"{game.title} has no setting {min(unknown)!r}, only {known}.")
        own = {name: changes.get(name, value) for name, value in self.own.items()}

        if changes.get("players") is None:
            players = self._players_with_opponent(game, changes)
            player_index = 0
            starter = changes.get("opponent_starts", self.starter)
        else:
            # That list is in order of play, and the player may be anywhere in it.
            players = _listed_players(game, changes)
            player_index = first_person(players)
            head_of_list = -player_index % len(players)  # once the player has been put first
            starter = changes.get("opponent_starts") or head_of_list

        if "opponent_starts" in changes:
            _check_starter(changes["opponent_starts"], players)
        if starter >= max(2, len(players)):  # Its seat has gone.
            starter = 1

        names = self.names
        if changes.get("names") is not None:
            names = rotated(names_for(players, changes["names"]), player_index)
        players = rotated(players, player_index)
        return replace(self, own=own).with_players(players, names, int(starter))

    def adding(self, game: Game, settings: Mapping[str, Any]) -> "Settings":
        """The same as `changed`, except that a name which is not known becomes a setting."""
        added = {name: value for name, value in settings.items() if name not in SEATING}
        return replace(self, own={**added, **self.own}).changed(game, settings)

    def with_players(
        self, players: Sequence[Any], names: Sequence[str], starter: int
    ) -> "Settings":
        """The settings with these players, unchecked. `names` are cut or padded to suit them."""
        functions = list(self.functions)
        for player in players:
            if callable(player) and player not in functions:
                functions.append(player)
        padded_names = (*names, *[""] * len(players))
        return replace(
            self,
            players=tuple(players),
            names=padded_names[: len(players)],
            starter=starter,
            has_watched=self.has_watched or players[0] != HUMAN,
            functions=tuple(functions),
        )

    def _players_with_opponent(self, game: Game, changes: Mapping[str, Any]) -> Sequence[Any]:
        """The players after any change of `opponent`: the first one, or None to play alone."""
        if "opponent" not in changes:
            return self.players
        player, *opponents = self.players
        if changes["opponent"] is None:
            players = [player]
        else:
            players = [player, changes["opponent"], *opponents[1:]]
        return check_players(players, seat_counts(game), game.bots())


def _listed_players(game: Game, changes: Mapping[str, Any]) -> Sequence[Any]:
    """The list `players`, checked. If `opponent` is given too, it must say the same."""
    levels = game.bots()
    players = check_players(changes["players"], seat_counts(game), levels)
    opponent = _first_opponent(rotated(players, first_person(players)))
    if usual_spelling(changes.get("opponent", opponent), levels) != opponent:
        raise TypeError("Give either players or an opponent, not both.")
    return players


def _first_opponent(players: Sequence[Any]) -> Any:
    return players[1] if len(players) > 1 else None


def _check_starter(starter: object, players: Sequence[Any]) -> None:
    """Check `opponent_starts`. A player who is alone may set it, for a later game."""
    problem = f"opponent_starts must be True or False, or an opponent's number, not {starter!r}."
    if not isinstance(starter, int):
        raise TypeError(problem)
    if len(players) > 1 and starter not in range(len(players)):
        raise ValueError(problem)


def names_for(players: Sequence[Any], names: object) -> list[str]:
    """A checked name for each player. If there are fewer names, they go to the people in turn."""
    if not isinstance(names, list | tuple) or not all(isinstance(n, str | None) for n in names):
        raise TypeError(f'names must be a list such as ["Ann", "Bo"], not {names!r}.')
    most = max(2, len(players))
    if len(names) > most:
        raise ValueError(f"names has {len(names)} names, but at most {most} can play.")
    tidied = [" ".join((name or "").split()) for name in names]
    if any(len(name) > LONGEST_NAME for name in tidied):
        raise ValueError(f"A name may have at most {LONGEST_NAME} characters.")
    if len(tidied) == len(players):
        return tidied
    unused = iter(tidied)
    return [next(unused, "") if player == HUMAN else "" for player in players]


def _fits_in_a_file(value: Any) -> bool:
    if type(value) is float:
        return math.isfinite(value)
    return type(value) in (bool, int, str)


def with_options(game: Game, settings: Mapping[str, Any]) -> Game:
    """A copy of a game with its options taken from some settings."""
    options = {name: settings[name] for name in _option_values(game)}
    if len(seat_counts(game)) > 1:
        options["seats"] = len(settings["players"])
    return replace(game, **options)


def recalled_settings(match: Match, current: Mapping[str, Any]) -> dict[str, Any]:
    """A match's options and settings. A file may hold anything, so wrong types are left out."""

    def type_of(value: object) -> type:
        return float if type(value) is int else type(value)

    saved = {
        name: value
        for name, value in match.settings.items()
        if type_of(value) is type_of(current.get(name))
    }
    return saved | _option_values(match.game)


def _option_values(game: Game) -> dict[str, Any]:
    """A game's options by name, except `seats`, which the number of players settles."""
    names = [option.name for option in options_of(game) if option.name != "seats"]
    return {name: getattr(game, name) for name in names}


def seat_counts(game: Game) -> Sequence[int]:
    """The numbers of players that a game allows."""
    for option in options_of(game):
        if option.name == "seats":
            return range(option.low, option.high + 1)
    return [game.seats]


def default_opponent(game: Game) -> Any:
    """A game's usual level, or else the middle one, or a person if it has none."""
    if game.usual_level:
        return game.usual_level
    levels = list(game.bots())
    return levels[(len(levels) - 1) // 2] if levels else HUMAN


def first_person(players: Sequence[Any]) -> int:
    """The index of the player in a list of players: the first person's, or else 0."""
    return players.index(HUMAN) if HUMAN in players else 0


def rotated(items: Sequence[Any], first: int) -> tuple[Any, ...]:
    """The items in their circular order, beginning at the index `first`.

    >>> rotated("abc", 1), rotated("abc", -1)
    (('b', 'c', 'a'), ('c', 'a', 'b'))
    """
    return tuple(items[(first + offset) % len(items)] for offset in range(len(items)))
