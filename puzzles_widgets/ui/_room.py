"""What a widget does differently in a room: a match that it shares with other devices."""

from dataclasses import replace
from typing import Protocol

from ..engine import Match
from ..engine.internal import SHARED_SCREEN, has_chance, is_in_room
from ..language import gettext
from ._actions import Action

FRIEND = object()
"""The opponent who plays on another device."""


class Host(Protocol):
    """A widget's way to the server that keeps the rooms. Only a served page has one."""

    def propose(self, match: Match) -> None:
        """Ask for a match to be this room's next, or the first of a new room."""

    def ask_to_undo(self) -> None: ...


def is_playing_in_room(match: Match) -> bool:
    """While this holds, nothing may help one player, or sweep away the other's game."""
    return is_in_room(match.players) and not match.is_over


def may_save(match: Match) -> bool:
    """A file has the seed, which gives away the deal and the rolls to come."""
    game = match.game
    return not (is_playing_in_room(match) and (game.hides_information or has_chance(game)))


def is_seated(match: Match) -> bool:
    return bool(SHARED_SCREEN.own_seats(match.players))


def check_may_start_another(match: Match) -> None:
    is_under_way = len(match.moves) > match.setup and not match.is_over
    if is_in_room(match.players) and (is_under_way or not is_seated(match)):
        raise RuntimeError(gettext("The players can start another game once this one is over."))


def fit_for_rooms(action: Action, *, is_undo: bool, is_new_game: bool) -> Action:
    """In a room Undo is the only action during a game, and the others come once it is over."""

    def shown(match: Match) -> bool:
        is_in_time = match.is_over != is_undo
        is_allowed = is_in_time and (is_seated(match) or not (is_undo or is_new_game))
        return (is_allowed or not is_in_room(match.players)) and action.shown(match)

    return replace(action, shown=shown)
