"""The picture of a traced state. Only a game can draw one, and a state does not say whose it is."""

import contextlib
import dataclasses
from collections.abc import Sized
from random import Random
from typing import Any

from puzzles_widgets.drawing import Scene, Text
from puzzles_widgets.engine import CHANCE, HUMAN, Game, options_of
from puzzles_widgets.engine.seats import players_in, seats_for

from .recording import subclasses_of

_MOST_VALUES_TRIED = 200


def game_of(state: Any) -> Game | None:
    """The game that starts with this class of state, with the options that suit it best."""
    newest_first = subclasses_of(Game)[::-1]  # A cell that is run again leaves its old class.
    for rules in sorted(newest_first, key=lambda rules: -_nearness(rules, type(state))):
        with contextlib.suppress(Exception):  # Anyone's class may be here, even one half written.
            game = rules()
            if type(game.start(Random(0))) is type(state):
                game = _with_likeliest_options(game, state)
                _picture(game, state)
                return game
    return None


def _nearness(one: type, other: type) -> int:
    """How many packages and modules two classes are both in."""
    names = zip(one.__module__.split("."), other.__module__.split("."), strict=False)
    return sum(mine == its for mine, its in names)


def _with_likeliest_options(game: Game, state: Any) -> Game:
    """The game with each option in turn at the value whose first state is most like this one."""
    for option in options_of(game):
        candidates = [game]  # The default wins a tie.
        for value in range(option.low, option.high + 1)[:_MOST_VALUES_TRIED]:
            with contextlib.suppress(ValueError):
                candidates.append(dataclasses.replace(game, **{option.name: value}))
        game = max(candidates, key=lambda each: _likeness(each.start(Random(0)), state))
    return game


def _likeness(one: Any, other: Any) -> int:
    """How many of two states' fields are the same: in length if they have one, or else in value."""

    def shape(value: object) -> object:
        return len(value) if isinstance(value, Sized) else value

    names = [field.name for field in dataclasses.fields(one)]
    return sum(shape(getattr(one, name)) == shape(getattr(other, name)) for name in names)


def board_of(game: Game | None, state: Any) -> Scene:
    """A state's picture. Without one, it is written out."""
    if game is not None:
        try:
            return _picture(game, state)
        except Exception:
            if state.to_move is not CHANCE:  # A game need not be able to draw a roll.
                raise
    return Scene(6, 4, [Text(f"{state!r:.300}", 0.2, 0.2, 5.6, 3.6, size=0.36)])


def _picture(game: Game, state: Any) -> Scene:
    players = players_in(seats_for([HUMAN] * game.seats))
    seat = state.to_move if isinstance(state.to_move, int) else 0
    return dataclasses.replace(game.draw(state.view(seat), players), caption="")
