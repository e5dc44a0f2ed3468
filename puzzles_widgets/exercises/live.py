"""An attempt at a task, as a live game."""

from collections.abc import Callable
from typing import Any

from puzzles_widgets.engine import HUMAN, IllegalMoveError, Match
from puzzles_widgets.engine.bots.calling import SeatedBot
from puzzles_widgets.engine.live.live_game import LiveGame

from .task import Task, is_shown


class LiveExercise(LiveGame):
    """A live game that ends when its task says so. `task_of` gives a match's task.

    After a wrong move, and for Show Me, the judge takes the pupil's seat.
    """

    def __init__(self, *arguments: Any, task_of: Callable[[Match], Task], **keywords: Any) -> None:
        super().__init__(*arguments, **keywords)
        self._task_of = task_of

    def resume(self, match: Match, *_: Any, **__: Any) -> None:
        if not isinstance(match, Match):
            raise TypeError(f"match must be a Match, not {type(match).__name__}.")
        task = self._task_of(match)
        players = [task.opponent or HUMAN] * match.game.seats
        players[task.seat] = HUMAN
        self._start(self.settings, task.attempt(match, is_shown=is_shown(match)), players)

    def play(self, seat: int | None, move: Any) -> None:
        if self._is_out_of_pupils_hands(self.now.match):
            raise IllegalMoveError("This attempt is over. Call try_again() first.")
        super().play(seat, move)

    def _commit(self, move: Any) -> None:
        match = self.now.match.play(move)
        self._task_of(match).mark(match)  # If a judge fails, the move is not made.
        super()._commit(move)

    def _has_ended(self, match: Match) -> bool:
        return self._task_of(match).has_ended(match)

    def _bot_at(self, match: Match) -> SeatedBot | None:
        task = self._task_of(match)
        if task.judge and match.state.to_move == task.seat and self._is_out_of_pupils_hands(match):
            return SeatedBot(task.judge.right_move, seat=task.seat, seed=0, name="Show Me")
        return super()._bot_at(match)

    def _is_out_of_pupils_hands(self, match: Match) -> bool:
        return is_shown(match) or self._task_of(match).mark(match) is not None
