"""What a widget does differently in a room: a match that it shares with other devices."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from puzzles_widgets.engine import CHANCE, Match
from puzzles_widgets.engine.game import has_chance
from puzzles_widgets.engine.seats import is_in_room
from puzzles_widgets.engine.viewers import SHARED_SCREEN
from puzzles_widgets.language import gettext

from .actions import Action

FRIEND = object()
"""The opponent who plays on another device."""


def invites_friends(changes: Mapping[str, Any]) -> bool:
    """Whether a new game's opponents are on other devices. A room has no bot or shared screen."""
    opponents = (changes.get("players") or ())[1:]
    are_friends = [opponent is FRIEND for opponent in opponents]
    if any(are_friends) and not all(are_friends):
        raise ValueError(
            gettext("Choose a friend on another device for every opponent, or for none.")
        )
    return any(are_friends)


def is_playing_in_room(match: Match) -> bool:
    """Whether a game with another device is in play, so that nothing may help one player."""
    return is_in_room(match.players) and not match.is_over


def may_save(match: Match) -> bool:
    """Whether Save is allowed. A file has the seed, which gives away the deal and later rolls."""
    game = match.game
    has_secrets = CHANCE in match.movers or game.hides_information or has_chance(game)
    return not (is_playing_in_room(match) and has_secrets)


def is_seated(match: Match) -> bool:
    """Whether this device has a seat, and is not only watching."""
    return bool(SHARED_SCREEN.own_seats(match.players))


def check_may_start_another(match: Match) -> None:
    is_under_way = len(match.moves) > match.setup and not match.is_over
    if is_in_room(match.players) and (is_under_way or not is_seated(match)):
        raise RuntimeError(gettext("The players can start another game once this one is over."))


def fit_for_rooms(action: Action, *, is_undo: bool, is_new_game: bool) -> Action:
    """The action, hidden where a room forbids it.

    There, Undo is the only action during a game, and the others come once it is over. A spectator
    can neither undo nor start a game.
    """

    def is_allowed_in_room(match: Match) -> bool:
        if is_undo:
            return not match.is_over and is_seated(match)
        if is_new_game:
            return match.is_over and is_seated(match)
        return match.is_over

    def shown(match: Match) -> bool:
        if is_in_room(match.players) and not is_allowed_in_room(match):
            return False
        return action.shown(match)

    return replace(action, shown=shown)
