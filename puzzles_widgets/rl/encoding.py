"""A game's views as arrays, and its moves as numbered actions."""

import operator
import reprlib
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from puzzles_widgets.engine import Game, Match, View

Observation = NDArray[np.float32]
Mask = NDArray[np.int8]

_FLOAT = np.dtype(np.float32)
_BYTE = np.dtype(np.int8)


class Encoding:
    """A game's `rl_moves` and `rl_observation`, checked. It gets only views, so cannot leak."""

    def __init__(self, game: Game) -> None:
        first_view = Match(game, seed=0).state.view(0)
        self.game = game
        self.moves = tuple(game.rl_moves())
        self.actions = {move: action for action, move in enumerate(self.moves)}
        if not self.moves or len(self.actions) < len(self.moves):
            raise ValueError(
                f"{type(game).__name__}.rl_moves must list each move once, "
                f"but it gave {reprlib.repr(self.moves)}."
            )
        self.shape = self._array(game.rl_observation(first_view, 0)).shape
        self.quick_legal = _games_own_mask(game) or self.legal
        """The same as `legal`, but only for a view that is sure to be of this game."""

    def encode(self, view: View, seat: int, legal: bytes) -> dict[str, Any]:
        """A new observation and action mask, under PettingZoo's names for them."""
        numbers: Any = self.game.rl_observation(view, seat)
        is_zeros_and_ones = type(numbers) is bytes and not numbers.translate(None, b"\0\1")
        if is_zeros_and_ones:
            array = np.frombuffer(numbers, _BYTE).astype(_FLOAT)  # far quicker than a list
        else:
            array = self._array(numbers)
        if array.shape != self.shape:
            raise ValueError(
                f"An observation of {self.game!r} has the shape {self.shape}, "
                f"but rl_observation gave {array.shape} for {view!r:.200}."
            )
        return {"observation": array, "action_mask": np.frombuffer(bytearray(legal), _BYTE)}

    def checked(self, action: Any) -> int:
        """An action as an int, legal or not."""
        try:
            number = operator.index(action)
            if 0 <= number < len(self.moves):
                return number
        except TypeError:
            pass
        raise ValueError(
            f"An action is a whole number from 0 to {len(self.moves) - 1}, "
            f"not {reprlib.repr(action)}."
        )

    def legal(self, view: View) -> bytes:
        """For the mover's view, a byte for each action: 1 if it is legal."""
        legal = bytearray(len(self.moves))
        for move in view.moves():
            action = self.actions.get(move)
            if action is None:
                raise ValueError(
                    f"{move!r} is a legal move, but is not among the rl_moves of {self.game!r}."
                )
            legal[action] = 1
        return bytes(legal)

    def _array(self, numbers: Any) -> Observation:
        try:
            array = np.array([*numbers], _FLOAT)
            if array.min() >= 0 and array.max() <= 1:
                return array
        except (TypeError, ValueError):
            pass
        raise ValueError(
            f"{type(self.game).__name__}.rl_observation must give a list of numbers from 0 to 1, "
            f"or equal rows of them, but it gave {numbers!r:.300}."
        )


def _games_own_mask(game: Any) -> Callable[[View], bytes] | None:
    """A game's own `_rl_mask`, unless a subclass has other rules or numbers its moves anew."""
    for cls in type(game).__mro__:
        if "start" in vars(cls) or "rl_moves" in vars(cls):
            return game._rl_mask if "_rl_mask" in vars(cls) else None
    return None
