"""A game in progress, and all that can be asked of it. Read machine.py for its phases."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from random import Random
from typing import Any

from puzzles_widgets.engine.bots.calling import HUMAN
from puzzles_widgets.engine.game import Game, check_is_game
from puzzles_widgets.engine.match import Match
from puzzles_widgets.engine.options import SEED_BITS, check_seconds, check_seed
from puzzles_widgets.engine.saving import SaveError
from puzzles_widgets.engine.scheduling.scheduler import Scheduler, cut_short
from puzzles_widgets.engine.scheduling.steps import Steps, spoken_in
from puzzles_widgets.engine.state import IllegalMoveError, State
from puzzles_widgets.engine.viewers import SHARED_SCREEN, Pace, Viewer
from puzzles_widgets.language import current_language, speaking

from .adaptive import Rung
from .delivery import Show
from .lineup import seat_new_match, seat_resumed_match
from .machine import StateMachine
from .settings import Settings, recalled_settings, with_options
from .snapshot import Phase
from .thinking import GRACE_SECONDS
from .void import Void

_WHY_NOBODY_MAY_MOVE = {
    Phase.THINKING: "a bot is thinking",
    Phase.PAUSING: "showing a move",
    Phase.HELD: "the bots are held",
    Phase.FAILED: "stopped by an error",
}


class LiveGame(StateMachine):
    """A game in progress, shared by its players, bots and timers.

    `own` are settings beside the game's options. `arrange`, `recall` and `pace` are the hooks of
    those names in GameWidget. `on_abandoned` is given the name of a bot that will not stop.
    A bad request to start a game raises before anything has changed.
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
        check_is_game(game)
        settings = Settings.default(game, think_time).adding(game, own or {})
        super().__init__(game, settings, scheduler, pace, on_abandoned)
        self._arrange = arrange or self.arrange
        self._recall = recall or self.recall
        self._seeds = Random(f"{check_seed(seed)}/later games")
        self._seeds_seen: set[int] = set()
        self._opening: Match | None = None

    # Starting and closing

    def arrange(self, settings: Mapping[str, Any], seed: int) -> Match:
        """The match that a new game starts from, unless a widget has its own hook."""
        game = with_options(self.game, settings)
        return Match(game, seed=seed, start=self._start_of(game))

    def start_games_as(self, match: Match) -> None:
        """Begin each new game that has this match's options from its given start, if it has one.

        A resumed match's start is not kept in this way, or a file could choose a game that counts.
        """
        self._opening = match

    def _start_of(self, game: Game) -> State | None:
        if self._opening and self._opening.game == game:
            return self._opening._given_start
        return None

    def recall(self, match: Match) -> dict[str, Any]:
        """The settings for more games like a resumed one, unless a widget has its own hook."""
        return recalled_settings(match, self.settings.as_dict())

    def new_game(self, seed: int | None = None, **changes: Any) -> None:
        """Deal a new game, with these changes to the settings."""
        settings = self.settings.changed(self.game, changes)
        seed = self._seeds.getrandbits(SEED_BITS) if seed is None else check_seed(seed)
        match = self._arrange(settings.as_dict(), seed)
        match, players = seat_new_match(settings, match, self.rung)
        void_reason = Void.REPEATED if seed in self._seeds_seen else None
        self._start(settings, match, players, void_reason)
        self._seeds_seen.add(seed)

    def deal_for_room(self, **changes: Any) -> tuple[Match, dict[str, Any]]:
        """A new match between people, with its settings. The game in play goes on."""
        settings = self.settings.changed(self.game, changes)
        count = len(settings.players)
        settings = replace(settings, players=(HUMAN,) * count, names=("",) * count)
        match = self._arrange(settings.as_dict(), check_seed(None))
        match, _ = seat_new_match(settings, match, self.rung)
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
        settings, match, players = seat_resumed_match(settings, match, players, names, self.rung)
        self._start(settings, match, players)
        self._seeds_seen.add(match.seed)

    def set_rung(self, rung: Rung) -> None:
        """Take the rung that a browser has kept. The game here may have ended before it came."""
        with self._lock:
            self.rung = rung
            self._move_rung(self.now.match)

    def deal_at_rung(self) -> None:
        """Begin an adaptive game again if the rung has changed, unless the person has moved."""
        match = self.now.match
        if self.rung.would_deal_again(match) and self.now.phase is not Phase.CLOSED:
            match, players = seat_new_match(self.settings, match.rewind(match.setup), self.rung)
            self._start(self.settings, match, players, self.void_reason)

    def restart_on(self, scheduler: Scheduler) -> None:
        """Go back to where this game was started or resumed, under another scheduler."""
        self.scheduler = scheduler
        self._start(*self._started_with)

    def close(self) -> list[str]:
        """Stop for good. Returns the names of the bots that are still running."""
        with self._lock:
            self._enter(Phase.CLOSED)
            self._outbox.clear()
            self._bots = (None,)  # frees what the bots remembered, and `has_begun` stays true
            self._settled.set()
            self._thinking.cancel_grace_periods()
        if self.scheduler.wind_down(GRACE_SECONDS):
            return []
        with self._lock:
            return self._thinking.names()

    # Playing

    def play(self, seat: int | None, move: Any) -> None:
        """Make a person's move for a program, or raise IllegalMoveError."""
        with self._transition():
            self._require_open()
            self._wake()
            if self.now.awaits_click:
                self._end_pause()
            if reason := _WHY_NOBODY_MAY_MOVE.get(self.now.phase):
                advice = "" if self.now.is_settled else " Call wait() first."
                raise IllegalMoveError(f"Nobody may move now: {reason}.{advice}")
            mover = self.now.match.state.to_move
            if mover not in (seat, None):
                raise IllegalMoveError(f"Seat {mover} is to move, not seat {seat}.")
            self._commit(move)

    def click(self, seat: int | None, game_id: int, moves: Sequence[Any]) -> bool:
        """Take a click on the one move in `moves`, or on none. Says whether anything came of it."""
        with self._transition():
            now = self.now
            if game_id != now.game_id:
                return False
            # A spectator, who has no seat, may end a pause only if no person plays here.
            if now.awaits_click and (seat is not None or now.seat is None):
                self._end_pause()
                return True
            if now.phase is not Phase.WAITING or seat != now.match.state.to_move or not moves:
                return False
            try:
                self._commit(moves[0])
            except IllegalMoveError:
                return False
            return True

    def undo(self, viewer: Viewer = SHARED_SCREEN) -> None:
        """Take back the viewer's last move with the replies to it, if there is one."""
        if not self.allows_undo:
            raise RuntimeError(f"{self.game.title} has no Undo: it would be a free peek.")
        with self._transition():
            self._require_open()
            count = self.seen_by(viewer).undo_point
            if count is not None:
                self.void_reason = self.void_reason or Void.UNDONE
                self._begin_turn(self.now.match.rewind(count), ply=None, announced=None)

    def hold(self, is_held: bool) -> None:
        """Keep the bots from moving, or let them go on. One that is thinking may finish."""
        self.is_held = is_held
        self.wake()

    def step(self) -> None:
        """Let a bot make one move, and hold the next."""
        with self._transition():
            self.is_held = True
            self._is_suspended = False
            if self.now.phase is Phase.PAUSING:
                self._pause(self.now.match, self.now.ply, delays=())  # skips them all
            self._release()
            self._stepping_epoch = self.now.epoch

    def wait(self, seconds: float | None = None) -> None:
        """Return once nothing more will happen by itself. Raises what stopped the game."""
        if self._outbox.is_delivering_on_this_thread:
            raise RuntimeError(
                "wait() cannot be called from an observer: it would wait for itself."
            )
        with self._audience.waiting():
            if self._is_suspended:
                self.wake()
            is_settled = self.scheduler.wait(self._settled, seconds)
        if not is_settled:
            reason = _WHY_NOBODY_MAY_MOVE.get(self.now.phase, "busy")
            raise TimeoutError(f"After {seconds} seconds, {reason}.")
        error = self.now.error
        if error is not None:
            raise error

    def in_background(self, work: Callable[[Callable[[], bool]], object]) -> None:
        """Run `work(should_stop)`, which is wanted until the game moves on. It may yield."""
        began = self.now

        def is_stale() -> bool:
            return self.now is not began

        def run() -> Steps[None]:
            try:
                if inspect.isgeneratorfunction(work):
                    yield from work(is_stale)
                else:
                    work(cut_short(self.scheduler, is_stale))
            except Exception as error:
                self._conclude_with_error(began, error)

        if began.phase is not Phase.CLOSED:
            self.scheduler.spawn(spoken_in(current_language(), run()))

    # Viewers

    def subscribe(self, viewer: Viewer, show: Show) -> None:
        """Have `show` called with this viewer's snapshots, beginning with the present one."""
        with speaking(self._language), self._outbox.delivery_lock:
            self._audience.callbacks[viewer] = show
            if self.has_begun:
                self._show(self.now, viewer)

    def unsubscribe(self, viewer: Viewer) -> None:
        self._audience.callbacks.pop(viewer, None)
        self.attend(viewer, is_looking=False)

    def leave(self, viewer: Viewer) -> list[str]:
        """Close the game, as its widget has closed. On a server it goes on for other viewers."""
        return self.close()

    def attend(self, viewer: Viewer, *, is_looking: bool) -> None:
        """Say whether a viewer is looking.

        Bots and pauses stop while none is, until a program plays, steps or waits.
        """
        with self._transition():
            self._audience.set_looking(viewer, is_looking)
            if self._audience.is_attentive:
                self._wake()
            else:
                self._is_suspended = True
                self._stop_timer()

    def lay_out(self, viewer: Viewer, width: float, height: float) -> None:
        """Suit later games to a space in pixels, and this one too if it is the first to be seen."""
        with self._transition():
            self._space = width, height
            now = self.now
            # A new snapshot would restart a search. The transition that ends it will do instead.
            if now.phase in (Phase.THINKING, Phase.CLOSED):
                return
            match = self._laid_out(now.match)
            if match is not now.match:
                self._enter(
                    now.phase, match=match, delays=now.delays, chosen=now.chosen, error=now.error
                )

    # For a host that stores games and marks them

    def keep_layout(self) -> None:
        """Move nothing in a game that has been played, as it is back on the device that had it."""
        match = self.now.match
        self._awaits_layout = len(match.moves) == match.setup

    def store_with(self, store: Callable[[Match], None]) -> None:
        """Have `store` called with the match, now and before the viewers see each change."""
        with self._outbox.delivery_lock:
            self._store = store
            store(self.now.match)

    def void(self, reason: Void) -> None:
        """Have a game in play count for nothing. That is stored before this returns."""
        with speaking(self._language), self._outbox.delivery_lock:
            if self.void_reason is None and not self.now.match.is_over:
                self.void_reason = reason
                self._store(self.now.match)

    def set_void_reason(self, reason: Void | None) -> None:
        """Say whether a resumed game counts. Only a host that stored it from its deal can know."""
        self.void_reason = reason

    def seconds_played(self) -> float | None:
        """The time from the first move to the last, or until now. None if it was not seen here."""
        until = None if self.now.match.is_over else self.scheduler.now
        return self._stopwatch.seconds(until)
