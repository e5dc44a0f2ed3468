"""A game in progress, and the ways to start one."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from random import Random
from typing import Any

from puzzles_widgets.engine.bots.calling import HUMAN
from puzzles_widgets.engine.game import Game, check_is_game
from puzzles_widgets.engine.match import Match
from puzzles_widgets.engine.options import check_seconds, check_seed
from puzzles_widgets.engine.saving import SaveError
from puzzles_widgets.engine.scheduling.scheduler import Scheduler
from puzzles_widgets.engine.viewers import Pace
from puzzles_widgets.language import speaking

from .machine import StateMachine
from .settings import Settings, arrange, recall
from .void import Void


class LiveGame(StateMachine):
    """A game in progress, shared by its players, bots and timers.

    `own` are settings beside the game's options; `arrange`, `recall` and `pace` are the hooks of
    those names in GameWidget. A bad request to start a game raises before anything has changed.
    """

    def __init__(
        self,
        game: Game,
        scheduler: Scheduler,
        *,
        seed: int | None = None,
        think_time: float = 1.0,
        own: Mapping[str, Any] | None = None,
        arrange: Callable[[Mapping[str, Any], int], Match] | None = None,
        recall: Callable[[Match], Mapping[str, Any]] | None = None,
        pace: Pace = lambda pauses: pauses,
        on_abandoned: Callable[[str], None] = lambda name: None,
    ) -> None:
        settings = Settings.usual(check_is_game(game), think_time).adding(game, own or {})
        super().__init__(game, settings, scheduler, pace, on_abandoned)
        self._arrange, self._recall = arrange or self.arrange, recall or self.recall
        self._seeds = Random(f"{check_seed(seed)}/later games")
        self._seeds_seen: set[int] = set()

    def arrange(self, settings: Mapping[str, Any], seed: int) -> Match:
        return arrange(self.game, settings, seed)

    def recall(self, match: Match) -> dict[str, Any]:
        return recall(match, self.settings.as_dict())

    def new_game(self, seed: int | None = None, **changes: Any) -> None:
        settings = self.settings.changed(self.game, changes)
        seed = self._seeds.getrandbits(48) if seed is None else check_seed(seed)
        match, players = settings.seat(self._arrange(settings.as_dict(), seed))
        self._start(settings, match, players, Void.REPEATED if seed in self._seeds_seen else None)
        self._seeds_seen.add(seed)

    def deal_for_room(self, **changes: Any) -> tuple[Match, dict[str, Any]]:
        """A match between people, with its settings. The game in play goes on."""
        settings = self.settings.changed(self.game, changes)
        nameless = ("",) * len(settings.players)
        settings = replace(settings, players=(HUMAN,) * len(nameless), names=nameless)
        match, _ = settings.seat(self._arrange(settings.as_dict(), check_seed(None)))
        return match, settings.as_dict()

    def resume(
        self,
        match: Match,
        players: Sequence[Any] | None = None,
        names: Sequence[str] | None = None,
    ) -> None:
        """Go on with a match, under the settings that it was saved with."""
        if not isinstance(match, Match):
            raise TypeError(f"match must be a Match, not {type(match).__name__}.")
        if match.game.name != self.game.name:
            raise SaveError(f"This is a game of {match.game.title}, not of {self.game.title}.")
        think_time = match.settings.get("think_time", self.settings.think_time)
        try:
            think_time = check_seconds("think_time", think_time)
        except (TypeError, ValueError) as error:
            raise SaveError(f"The saved game is damaged: {error}") from error
        recalled = self._recall(match)
        settings = replace(self.settings, think_time=think_time).adding(match.game, recalled)
        self._start(*settings.resume(match, players, names))
        self._seeds_seen.add(match.seed)

    def void(self, reason: Void) -> None:
        """Have a game in play count for nothing. Its keeper is told before this returns."""
        with speaking(self._language), self._delivery:
            if self.void_reason is None and not self.now.match.is_over:
                self.void_reason = reason
                self._keep(self.now.match)

    def set_void_reason(self, reason: Void | None) -> None:
        """Say how a resumed game stands. That is for the host that has kept it since its deal."""
        self.void_reason = reason

    def restart_on(self, scheduler: Scheduler) -> None:
        """Go back to where this game was started or resumed, under another scheduler."""
        self.scheduler = scheduler
        self._start(*self._started_with)
