"""A bot's answer: one move or, in a game for one, a list of moves that is called a plan."""

import inspect
from collections.abc import Sequence
from typing import Any

from puzzles_widgets.engine.state import IllegalMoveError, View, legal_move

from .errors import BotError


class Planner:
    """Checks the answers of the bot called `name`, and keeps its plan.

    A `number` is how many moves the match has had, chance's included.
    """

    def __init__(self, name: str) -> None:
        self._name = name
        self._plan: Sequence[Any] = ()
        self._steps_taken = 0
        self._next_number = 0

    def has_step_for(self, number: int) -> bool:
        """Whether the plan goes on here. A roll or an undo since its last step ends it."""
        return number == self._next_number and self._steps_taken < len(self._plan)

    def next_step(self, view: View) -> Any:
        """The plan's next move, or a `BotError` if that is not legal."""
        move = self._plan[self._steps_taken]
        self._steps_taken += 1
        self._next_number += 1
        try:
            return legal_move(view, move)
        except IllegalMoveError as error:
            step = f"step {self._steps_taken} of {len(self._plan)}"
            raise BotError(f"{self._name} returned a plan that fails at {step}. {error}") from None

    def first_move(self, answer: Any, view: View, number: int) -> Any:
        """The legal move that an answer is or begins with, or a `BotError`."""
        self._plan = ()
        is_plan = isinstance(answer, list) and answer not in list(view.moves())
        if is_plan and answer and len(view.scores) == 1:
            self._plan = tuple(answer)
            self._steps_taken = 0
            self._next_number = number
            return self.next_step(view)
        try:
            return legal_move(view, answer)
        except IllegalMoveError as error:
            raise BotError(f"{self._name} {_mistake(answer, view)} {error}") from None


def _mistake(answer: object, view: View) -> str:
    """What a bot did wrong, in returning something that is neither a legal move nor a plan."""
    is_alone = len(view.scores) == 1
    if answer is None:
        return "returned None. Does every path through it end in `return`?"
    if inspect.iscoroutine(answer) or inspect.isgenerator(answer):
        answer.close()
        return "must be a plain function that returns a move, without `async` or `yield`."
    if type(answer) is type(view):
        return "returned a position. Return the move that leads to it."
    if isinstance(answer, list):
        if is_alone:
            return "returned an empty plan, but the game is not over."
        return "returned a list. Return one move, as only a game for one takes a plan."
    if is_alone and isinstance(answer, Sequence) and not isinstance(answer, str):
        return "returned an illegal move. If that is a plan, make it a list."
    return "returned an illegal move."
