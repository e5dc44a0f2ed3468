"""What a widget does differently when its games are marked, as they are in a course."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from puzzles_widgets.engine.live.live_game import LiveGame
from puzzles_widgets.engine.live.void import Void
from puzzles_widgets.language import gettext, isolated

from .actions import Action
from .dialogs import Body, Question

Run = Callable[[], object]


class Proctor:
    """The keeper of a marked game's rules: it knows if the game counts, and asks before voiding it.

    It asks nothing until a host has said which games are set. `perform` runs what a button does,
    and `refresh` paints the board again. `is_preference` is GameWidget's hook.
    """

    def __init__(
        self,
        live: LiveGame,
        body: Body,
        perform: Callable[[Run], None],
        refresh: Run,
        is_preference: Callable[[str, Any, Any], bool],
    ) -> None:
        self._live = live
        self._body = body
        self._perform = perform
        self._refresh = refresh
        self._is_preference = is_preference
        self._is_as_set: Callable[[], bool] = lambda: False

    def set_games(self, games: Sequence[Mapping[str, Any]]) -> None:
        """Mark the games that have one of these settings, and the bots' present think time."""
        think_time = self._live.settings.think_time
        set_games = [{**settings, "think_time": think_time} for settings in games]
        self.mark(lambda: any(map(self._is_played_as, set_games)))

    def mark(self, is_as_set: Callable[[], bool]) -> None:
        """Mark the game in play for as long as `is_as_set` says that it is one that was set."""
        self._is_as_set = is_as_set
        self._refresh()

    @property
    def void_reason(self) -> Void | None:
        """Why the game does not count, or None if it does."""
        if self._live.void_reason:
            return self._live.void_reason
        return None if self._is_as_set() else Void.CHANGED

    @property
    def is_at_stake(self) -> bool:
        """Whether a game that counts is in play."""
        return self.void_reason is None and not self._live.now.match.is_over

    def ask(self, label: str, warning: str, run: Run) -> None:
        """Run what the button called `label` does. If a result is at stake, ask first."""

        def agree() -> None:
            self._body.go_back()
            self._perform(run)

        if self.is_at_stake:
            title = gettext("Go on without a score?")
            self._body.show(Question(title, warning, label, agree, self._body.go_back))
        else:
            run()

    def ask_to_void(self, label: str, reason: Void, run: Run) -> None:
        """Like `ask`, for a button after which the game does not count."""

        def void_and_run() -> None:
            was_at_stake = self.is_at_stake
            self._live.void(reason)
            run()
            if was_at_stake:
                self._refresh()  # The overlay was held back.

        warning = gettext(
            "After “{button}”, this game will not count. You can always start another that does."
        )
        self.ask(label, warning.format(button=isolated(label)), void_and_run)

    def guard(self, action: Action, reason: Void) -> Action:
        """The action, asking first. A switch that was left on is off while a game counts."""
        if action.is_fair:
            return action

        def was_left_on() -> bool:
            return bool(action.is_on and action.is_on())

        def is_on() -> bool:
            return was_left_on() and not self.is_at_stake

        def run() -> None:
            if was_left_on() and self.is_at_stake:  # It only looks off, so it must not be toggled.
                self.ask_to_void(action.label, reason, self._refresh)
            else:
                self.ask_to_void(action.label, reason, action.run)

        return replace(action, run=run, is_on=is_on if action.is_on else None)

    def _is_played_as(self, as_set: Mapping[str, Any]) -> bool:
        settings = self._live.settings
        chosen = {**settings.as_dict(), "think_time": settings.think_time}
        names = set(as_set)
        if len(settings.players) == 1:
            names.discard("opponent_starts")
        return all(
            _is_same(as_set[name], chosen.get(name))
            or self._is_preference(name, chosen.get(name), as_set[name])
            for name in names
        )


def _is_same(value: Any, other: Any) -> bool:
    """Whether two values of a setting are equal. Pairs of cards are the same in any order."""
    are_pairs = isinstance(value, tuple) and all(isinstance(pair, tuple) for pair in value)
    if are_pairs:
        return set(value) == set(other or ())
    return bool(value == other)
