"""Who sits where, when a live game starts or is resumed.

Settings list the player first, and a match lists its players by seat. Both keep the order of play,
so each list is a rotation of the other.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from puzzles_widgets.engine.bots.calling import ADAPTIVE, HUMAN, SeatedBot, name_of
from puzzles_widgets.engine.game import Game
from puzzles_widgets.engine.match import Match
from puzzles_widgets.engine.seats import (
    Controller,
    Seat,
    check_players,
    has_people,
    lone_persons_number,
    seats_for,
    with_lone_person_as,
)

from .adaptive import GAME_NUMBER, Rung, is_adaptive, rung_of
from .settings import Settings, default_opponent, names_for, rotated


def seat_new_match(settings: Settings, match: Match, rung: Rung) -> tuple[Match, Sequence[Any]]:
    """A new match with its seats and settings filled in, and who plays each seat."""
    count = match.game.seats
    check_players(settings.players, [count], match.game.bots())
    shift = settings.starter - _starting_seat(match)
    players = rotated(settings.players, shift)
    names = rotated(settings.names, shift)
    players_seat_first = rotated(range(count), -shift)
    seats = seats_for(players, names, order=players_seat_first)
    return _seated(match, seats, players, settings, rung)


def seat_resumed_match(
    settings: Settings,
    match: Match,
    given_players: Sequence[Any] | None,
    given_names: Sequence[str] | None,
    rung: Rung,
) -> tuple[Settings, Match, Sequence[Any]]:
    """The settings for more games like a resumed match, that match, and who plays each seat.

    The players are given by seat, and the names by player number. For None, the match's are used.
    """
    old_seats = match._seats
    if given_players is None:
        rung = rung_of(match) or rung  # An adaptive game goes on at the level that began it.
        players = [_player_for(seat, match, settings) for seat in old_seats]
    else:
        players = check_players(given_players, [match.game.seats], match.game.bots())

    by_number = sorted(range(len(old_seats)), key=lambda index: old_seats[index].number)
    if given_names is None:
        # People who take over a match between bots play under the bots' names.
        keeps_bots_names = given_players is None and all(player == HUMAN for player in players)
        names = [_name_to_keep(seat, keeps_bots_names) for seat in old_seats]
    else:
        names_by_number = names_for([players[index] for index in by_number], given_names)
        names = [names_by_number[seat.number] for seat in old_seats]
    seats = seats_for(players, names, order=by_number)

    players_seat = [seat.number for seat in seats].index(0)
    settings = settings.with_players(
        rotated(players, players_seat),
        rotated(names, players_seat),
        starter=(_starting_seat(match) - players_seat) % len(seats),
    )
    settings = replace(settings, player_number=lone_persons_number(old_seats))
    match, by_seat = _seated(match, seats, players, settings, rung)
    return settings, match, by_seat


def seat_bots(game: Game, players: Sequence[Any], seed: int) -> tuple[SeatedBot | None, ...]:
    """A bot for each seat that has one, and None for each person's."""
    return tuple(
        None if player == HUMAN else SeatedBot(player, seat=seat, seed=seed, levels=game.bots())
        for seat, player in enumerate(players)
    )


def _seated(
    match: Match, seats: Sequence[Seat], players: Sequence[Any], settings: Settings, rung: Rung
) -> tuple[Match, Sequence[Any]]:
    """The match with its seats and settings, and its players. ADAPTIVE becomes the rung's level."""
    saved = settings.to_save()
    if is_adaptive(match.game, players):
        level = rung.level_in(match.game)
        players = [level if player == ADAPTIVE else player for player in players]
        seats = [
            replace(seat, name=level) if seat.controller is Controller.LEVEL else seat
            for seat in seats
        ]
        saved[GAME_NUMBER] = rung.games
    seats = with_lone_person_as(seats, settings.player_number)
    return match._seated(seats, saved), players


def _player_for(seat: Seat, match: Match, settings: Settings) -> Any:
    """Who goes on in a seat of a resumed match, which has only the name of a bot."""
    if seat.controller is Controller.PERSON:
        return HUMAN
    if rung_of(match):
        return ADAPTIVE
    if seat.controller is Controller.LEVEL and seat.name in match.game.bots():
        return seat.name
    if seat.controller is Controller.FUNCTION:
        for function in settings.functions:
            if name_of(function) == seat.name:
                return function
    # That bot is not here, so another takes its place.
    return default_opponent(match.game) if has_people(match.players) else HUMAN


def _name_to_keep(seat: Seat, keeps_bots_names: bool) -> str:
    if seat.is_named and (seat.controller is Controller.PERSON or keeps_bots_names):
        return seat.name
    return ""


def _starting_seat(match: Match) -> int:
    """The seat of whoever starts: the one to move, once any position has been set up."""
    if match.setup == 0 and match._given_start is None:
        return 0
    return match.rewind(match.setup).state.to_move or 0
