"""What a bot shows of its thinking, on its way from `context.show` to the viewers."""

import threading
from collections.abc import Callable, Mapping
from typing import Any

from puzzles_widgets.engine.bots.notepad import Notepad, Thoughts
from puzzles_widgets.engine.match import Match
from puzzles_widgets.engine.scheduling.scheduler import Cancel, Scheduler
from puzzles_widgets.engine.seats import has_people
from puzzles_widgets.engine.state import State

_SECONDS_BETWEEN = 0.25


class ThoughtStream(Notepad):
    """A live game's `context.show`. It gives `publish` the newest thoughts a few times a second.

    No person is shown a level's thoughts, nor any bot's in a game that hides something.
    """

    def __init__(
        self, match: Match, scheduler: Scheduler, publish: Callable[[Thoughts], None]
    ) -> None:
        super().__init__(match.state)
        self._scheduler = scheduler
        self._publish = publish
        has_rivals = has_people(match.players)
        self.is_wanted = not (has_rivals and match.players[match.state.to_move].level)
        self._is_secret = has_rivals and type(match.state).view is not State.view
        self._lock = threading.Lock()
        self._published: Thoughts = ()
        self._cancel_rest: Cancel | None = None
        self._has_ended = False

    def __call__(self, values: Mapping[Any, float]) -> None:
        thoughts = self._checked(values)
        if not self._is_secret:
            self.newest = thoughts
            self._pass_on()

    def end(self) -> Thoughts:
        """Publish no more, and return the last thoughts."""
        with self._lock:
            self._has_ended = True
            if self._cancel_rest:
                self._cancel_rest()
        return self.newest

    def _pass_on(self) -> None:
        with self._lock:
            if self._has_ended or self._cancel_rest or self.newest == self._published:
                return
            thoughts = self._published = self.newest
            self._cancel_rest = self._scheduler.call_later(_SECONDS_BETWEEN, self._end_rest)
        self._publish(thoughts)

    def _end_rest(self) -> None:
        with self._lock:
            self._cancel_rest = None
        self._pass_on()
