"""What a bot shows of its thinking, on its way from `context.show` to the viewers."""

import reprlib
import threading
from collections.abc import Callable, Mapping
from typing import Any

from ._bots import is_number
from ._match import Match
from ._scheduler import Cancel, Scheduler
from ._seats import has_people
from ._state import IllegalMoveError, State, legal_move

Thoughts = tuple[tuple[Any, float], ...]
"""Moves, each with its value."""

_SECONDS_BETWEEN = 0.25


class ThoughtStream:
    """A live game's `context.show`. It gives `publish` the newest thoughts a few times a second.

    No person is shown a level's thoughts, nor any bot's in a game that hides something.
    """

    def __init__(
        self, match: Match, scheduler: Scheduler, publish: Callable[[Thoughts], None]
    ) -> None:
        self.state, self._scheduler, self._publish = match.state, scheduler, publish
        has_rivals = has_people(match.players)
        self.is_wanted = not (has_rivals and match.players[match.state.to_move].level)
        self._is_secret = has_rivals and type(match.state).view is not State.view
        self._lock = threading.Lock()
        self._moves: dict[Any, Any] = {}
        self._newest: Thoughts = ()
        self._published: Thoughts = ()
        self._cancel_rest: Cancel | None = None
        self._has_ended = False

    def __call__(self, values: Mapping[Any, float]) -> None:
        thoughts = self._checked(values)
        if not self._is_secret:
            self._newest = thoughts
            self._pass_on()

    def end(self) -> Thoughts:
        """Publish no more, and return the last thoughts."""
        with self._lock:
            self._has_ended = True
            if self._cancel_rest:
                self._cancel_rest()
        return self._newest

    def _pass_on(self) -> None:
        with self._lock:
            if self._has_ended or self._cancel_rest or self._newest == self._published:
                return
            thoughts = self._published = self._newest
            self._cancel_rest = self._scheduler.call_later(_SECONDS_BETWEEN, self._end_rest)
        self._publish(thoughts)

    def _end_rest(self) -> None:
        with self._lock:
            self._cancel_rest = None
        self._pass_on()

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
        if move not in self._moves:
            try:
                self._moves[move] = legal_move(self.state.view(self.state.to_move), move)
            except IllegalMoveError as error:
                raise ValueError(f"context.show takes the moves open now. {error}") from None
        return self._moves[move]
