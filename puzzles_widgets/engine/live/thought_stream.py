"""What a bot shows of its thinking, on its way from `context.show` to the viewers."""

import threading
from collections.abc import Callable, Mapping
from typing import Any

from puzzles_widgets.engine.bots.thoughts import ThoughtRecorder, Thoughts
from puzzles_widgets.engine.match import Match
from puzzles_widgets.engine.scheduling.scheduler import Cancel, Scheduler
from puzzles_widgets.engine.seats import has_people
from puzzles_widgets.engine.state import State

_SECONDS_BETWEEN = 0.25


class ThoughtStream(ThoughtRecorder):
    """A live game's `context.show`. It gives `publish` the newest thoughts a few times a second.

    No person is shown a level's thoughts, nor any bot's in a game that hides something.
    """

    def __init__(
        self, match: Match, scheduler: Scheduler, publish: Callable[[Thoughts], None]
    ) -> None:
        super().__init__(match.state)
        self._scheduler = scheduler
        self._publish = publish
        people_play = has_people(match.players)
        is_level = bool(match.players[match.state.to_move].level)
        self.is_wanted = not (people_play and is_level)
        self._is_secret = people_play and type(match.state).view is not State.view
        self._lock = threading.Lock()
        self._published: Thoughts = ()
        self._cancel_timer: Cancel | None = None  # set while it is too soon to publish again
        self._has_ended = False

    def __call__(self, values: Mapping[Any, float]) -> None:
        thoughts = self._checked(values)
        if not self._is_secret:
            self.newest = thoughts
            self._publish_if_due()

    def end(self) -> Thoughts:
        """Publish no more, and return the last thoughts."""
        with self._lock:
            self._has_ended = True
            if self._cancel_timer:
                self._cancel_timer()
        return self.newest

    def _publish_if_due(self) -> None:
        with self._lock:
            if self._has_ended or self._cancel_timer or self.newest == self._published:
                return
            thoughts = self.newest
            self._published = thoughts
            self._cancel_timer = self._scheduler.call_later(_SECONDS_BETWEEN, self._end_interval)
        self._publish(thoughts)

    def _end_interval(self) -> None:
        with self._lock:
            self._cancel_timer = None
        self._publish_if_due()
