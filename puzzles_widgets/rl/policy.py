"""A trained policy as a bot."""

from collections.abc import Callable
from typing import Any

from puzzles_widgets.engine import Game, View
from puzzles_widgets.engine.bots.calling import name_of

from .encoding import Encoding, Mask, Observation


class PolicyBot:
    """A bot that shows a policy what an environment would, and plays the action that it picks."""

    def __init__(self, game: Game, policy: Callable[[Observation, Mask], Any]) -> None:
        if not callable(policy):
            raise TypeError(
                "policy must be a function of an observation and an action mask, "
                f"not {type(policy).__name__}."
            )
        self.__name__ = name_of(policy, unnamed="policy")
        self._encoding = Encoding(game)
        self._policy = policy

    def __call__(self, view: View) -> Any:
        encoding = self._encoding
        seat = view.to_move
        if seat is None:
            raise ValueError("The game is over, so there is no action to choose.")
        try:
            seen = encoding.encode(view, seat, encoding.legal(view))
        except ValueError as error:  # as when New Game has changed the board's size
            raise ValueError(f"This policy plays only {encoding.game!r}. {error}") from error
        action = self._policy(seen["observation"], seen["action_mask"])
        return encoding.moves[encoding.checked(action)]

    def __repr__(self) -> str:
        return f"<Bot {self.__name__} for {self._encoding.game!r}>"
