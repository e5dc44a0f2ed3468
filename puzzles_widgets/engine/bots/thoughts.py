"""A bot's thoughts: the value of each move, as it hands them to `context.show`."""

import numbers
import reprlib
from collections.abc import Mapping
from typing import Any

from puzzles_widgets.engine.state import IllegalMoveError, State, legal_move

Thoughts = tuple[tuple[Any, float], ...]
"""Moves, each with its value."""


class AtMost(float):
    """A bound on a move's value, which is all that a search knows of a move that it cut off."""


class Playouts(int):
    """A value that counts the random games that were played after a move."""


def is_number(value: object) -> bool:
    """Whether a value is a real number, which NaN is not."""
    return isinstance(value, (int, float, numbers.Real)) and value == value


class ThoughtRecorder:
    """A `context.show` that checks the thoughts on a state, and only keeps the newest."""

    def __init__(self, state: State) -> None:
        self.state = state
        self.newest: Thoughts = ()
        self._taken: Thoughts = ()
        self._legal_moves: dict[Any, Any] = {}

    def __call__(self, values: Mapping[Any, float]) -> None:
        self.newest = self._checked(values)

    def take_new(self) -> Thoughts | None:
        """The newest thoughts, or None if they have been taken already."""
        if self.newest is self._taken:
            return None
        self._taken = self.newest
        return self.newest

    def _checked(self, values: object) -> Thoughts:
        if not isinstance(values, Mapping):
            raise TypeError(
                f"context.show takes a dict from moves to numbers, not {reprlib.repr(values)}."
            )
        for move, value in values.items():
            if not is_number(value):
                raise TypeError(
                    f"context.show needs a number for {move!r}, not {reprlib.repr(value)}."
                )
        return tuple((self._legal(move), value) for move, value in values.items())

    def _legal(self, move: Any) -> Any:
        if move not in self._legal_moves:
            view = self.state.view(self.state.to_move or 0)
            try:
                self._legal_moves[move] = legal_move(view, move)
            except IllegalMoveError as error:
                raise ValueError(f"context.show takes the moves open now. {error}") from None
        return self._legal_moves[move]
