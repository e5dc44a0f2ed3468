"""The state machine of a live game, for people, bots and timers on any thread."""

import inspect
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from puzzles_widgets.engine.bots.calling import SeatedBot
from puzzles_widgets.engine.bots.notepad import Thoughts
from puzzles_widgets.engine.bots.patience import Patience
from puzzles_widgets.engine.game import Game
from puzzles_widgets.engine.match import Match
from puzzles_widgets.engine.scheduling.scheduler import Cancel, Scheduler, cut_short
from puzzles_widgets.engine.scheduling.steps import Steps, spoken_in
from puzzles_widgets.engine.state import IllegalMoveError
from puzzles_widgets.engine.viewers import SHARED_SCREEN, Pace, Ply, Viewer
from puzzles_widgets.language import current_language, speaking

from .settings import Settings, seat_bots
from .snapshot import Delay, Phase, Snapshot
from .stopwatch import Stopwatch
from .thoughts import ThoughtStream
from .undo import allows_undo
from .void import Void

GRACE_SECONDS = 0.5
"""How long a bot that is no longer wanted has to return, before it counts as abandoned."""

_FIRST_MOVE_SECONDS = 0.3
_DOING = {
    Phase.THINKING: "a bot is thinking",
    Phase.PAUSING: "showing a move",
    Phase.HELD: "the bots are held",
    Phase.FAILED: "stopped by an error",
}


class StateMachine:
    """The phases of a live game, and all that leads from one to the next.

    Viewers hear of each change in order, outside the lock, so they may make a move in reply. Only
    then do bots and timers start. On every thread, it speaks the language that it was made in.
    """

    now: Snapshot
    void_reason: Void | None
    """Why this game does not count, or None while it was dealt here and is played unaided."""

    def __init__(
        self,
        game: Game,
        settings: Settings,
        scheduler: Scheduler,
        pace: Pace,
        on_abandoned: Callable[[str], None],
    ) -> None:
        self.game, self.settings, self.scheduler, self.speed = game, settings, scheduler, 1.0
        self._language = current_language()
        self.is_held = self._is_suspended = self._has_thoughts = False
        self._pace, self._on_abandoned = pace, on_abandoned
        self._bots: Sequence[SeatedBot | None] = ()
        self._keep: Callable[[Match], None] = lambda match: None
        self._viewers: dict[Viewer, Callable[[Snapshot], None]] = {}
        self._looking_away: set[Viewer] = set()
        self._waiting: set[int] = set()  # the threads that are in wait()
        self.space: tuple[float, float] | None = None
        self._awaits_layout = False
        self._lock = threading.Lock()
        self._outbox: deque[Snapshot] = deque()
        self._delivery = threading.RLock()
        self._deliverer: int | None = None
        self._settled = threading.Event()
        self._stepping_epoch: int | None = None
        self._cancel_timer: Cancel | None = None
        self._thinking: dict[int, str] = {}  # the bots that have yet to return, by epoch
        self._cancel_grace: dict[int, Cancel] = {}

    def _start(
        self,
        settings: Settings,
        match: Match,
        players: Sequence[Any],
        void_reason: Void | None = Void.OPENED,
    ) -> None:
        bots = seat_bots(match.game, players, match.seed)
        with speaking(self._language):
            SHARED_SCREEN.picture(match.game, match.state, match.players)
        has_undo = allows_undo(match.game)
        with self._transition():
            if is_first := not self.has_begun:
                self.now = Snapshot(0, 0, Phase.WAITING, match, self._pace)
            self._require_open()
            self._started_with = settings, match, players, void_reason
            self._has_thoughts = False
            self._stopwatch = Stopwatch(is_timed=len(match.moves) == match.setup)
            self.void_reason = void_reason
            self.game, self.settings, self._bots = match.game, settings, bots
            self.allows_undo, self.is_held = has_undo, self.is_held and all(bots)
            # A saved game keeps its cards where they were.
            self._awaits_layout = len(match.moves) == match.setup
            # A program may yet want to hold the first bot, or to take over the clock.
            self._is_suspended = is_first and not match.is_over and bool(bots[match.state.to_move])
            self._go_on(match, game_id=self.now.game_id + 1, ply=None, announced=None)
            if self._is_suspended:
                self._cancel_timer = self.scheduler.call_later(_FIRST_MOVE_SECONDS, self.wake)

    @property
    def has_begun(self) -> bool:
        """Whether it has had a match."""
        return bool(self._bots)

    def seconds_played(self) -> float | None:
        """The time from the first move to the last, or until now. None if it was not seen here."""
        return self._stopwatch.seconds(None if self.now.match.is_over else self.scheduler.now)

    # Viewers

    def seen_by(self, viewer: Viewer, snapshot: Snapshot | None = None) -> Snapshot:
        """A snapshot as one viewer has it, by default the present one."""
        return replace(snapshot or self.now, viewer=viewer)

    def subscribe(self, viewer: Viewer, show: Callable[[Snapshot], None]) -> None:
        """Have `show` called with this viewer's snapshots, beginning with the present one."""
        with speaking(self._language), self._delivery:
            self._viewers[viewer] = show
            if self.has_begun:
                self._show(self.now, viewer)

    def keep_with(self, keep: Callable[[Match], None]) -> None:
        """Have `keep` called with the match, now and before the viewers see each change."""
        with self._delivery:
            self._keep = keep
            keep(self.now.match)

    def unsubscribe(self, viewer: Viewer) -> None:
        self._viewers.pop(viewer, None)
        self.attend(viewer, is_looking=False)

    def leave(self, viewer: Viewer) -> list[str]:
        """A widget has closed, and its game does too. Returns what `close` does."""
        return self.close()

    def attend(self, viewer: Viewer, *, is_looking: bool) -> None:
        """Bots and pauses stop while no viewer looks, until a program plays, steps or waits."""
        with self._transition():
            (self._looking_away.discard if is_looking else self._looking_away.add)(viewer)
            self._looking_away &= self._viewers.keys()
            if self._waiting or self._viewers.keys() - self._looking_away:
                self._wake()
            else:
                self._is_suspended = True
                self._stop_timer()

    def lay_out(self, viewer: Viewer, width: float, height: float) -> None:
        """Suit later games to a space, and this one too if it is the first to be seen."""
        with self._transition():
            self.space, now = (width, height), self.now
            # A search would have to start again. The transition that ends it will do instead.
            is_due = self._awaits_layout and now.phase not in (Phase.THINKING, Phase.CLOSED)
            if is_due and (match := self._laid_out(now.match)) is not now.match:
                self._amend(match)

    # Playing

    def play(self, seat: int | None, move: Any) -> None:
        """A person's move, from a program."""
        with self._transition():
            self._require_open()
            self._wake()
            if self.now.awaits_click:
                self._end_pause()
            if doing := _DOING.get(self.now.phase):
                advice = "" if self.now.is_settled else " Call wait() first."
                raise IllegalMoveError(f"Nobody may move now: {doing}.{advice}")
            if (mover := self.now.match.state.to_move) not in (seat, None):
                raise IllegalMoveError(f"Seat {mover} is to move, not seat {seat}.")
            self._commit(move)

    def click(self, seat: int | None, game_id: int, moves: Sequence[Any]) -> bool:
        """A click on the one move in `moves`, or on none. Says whether anything came of it."""
        with self._transition():
            now = self.now
            if game_id != now.game_id:
                return False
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
            if (count := self.seen_by(viewer).undo_point) is not None:
                self.void_reason = self.void_reason or Void.UNDONE
                self._go_on(self.now.match.rewind(count), ply=None, announced=None)

    def hold(self, is_held: bool) -> None:
        """Keep the bots from moving, or let them go on. One that is thinking may finish."""
        self.is_held = is_held
        self.wake()

    def wake(self) -> None:
        with self._transition():
            self._wake()

    def step(self) -> None:
        """Let a bot make one move, and hold the next."""
        with self._transition():
            self.is_held, self._is_suspended = True, False
            if self.now.phase is Phase.PAUSING:
                self._pause(self.now.match, self.now.ply, ())
            self._release()
            self._stepping_epoch = self.now.epoch

    def wait(self, seconds: float | None = None) -> None:
        """Return once nothing more will happen by itself. Raises what stopped the game."""
        if self._deliverer == threading.get_ident():
            raise RuntimeError(
                "wait() cannot be called from an observer: it would wait for itself."
            )
        self._waiting.add(threading.get_ident())
        try:
            if self._is_suspended:
                self.wake()
            is_settled = self.scheduler.wait(self._settled, seconds)
        finally:
            self._waiting.discard(threading.get_ident())
        if not is_settled:
            raise TimeoutError(f"After {seconds} seconds, {_DOING.get(self.now.phase, 'busy')}.")
        if (error := self.now.error) is not None:
            raise error

    def fail(self, error: BaseException, *, game_id: int | None = None) -> None:
        with self._transition():
            is_current = game_id in (None, self.now.game_id)
            if is_current and self.now.phase not in (Phase.FAILED, Phase.CLOSED):
                self._enter(Phase.FAILED, error=error)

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
                failure = error
                self._conclude(began, lambda: self._enter(Phase.FAILED, error=failure))

        if began.phase is not Phase.CLOSED:
            self.scheduler.spawn(spoken_in(current_language(), run()))

    def close(self) -> list[str]:
        """Stop for good. Returns the names of the bots that are still running."""
        with self._lock:
            self._enter(Phase.CLOSED)
            self._outbox.clear()
            self._bots = (None,)  # frees what the bots remembered
            self._settled.set()
            for cancel in self._cancel_grace.values():
                cancel()
        if self.scheduler.wind_down(GRACE_SECONDS):
            return []
        with self._lock:
            return sorted(set(self._thinking.values()))

    @contextmanager
    def _transition(self) -> Iterator[None]:
        with speaking(self._language):
            try:
                with self._lock:
                    yield
            finally:
                self._deliver()

    # These run under the lock.

    def _require_open(self) -> None:
        if self.now.phase is Phase.CLOSED:
            raise RuntimeError("This game is closed. Make a new widget to play again.")

    def _enter(self, phase: Phase, **changes: Any) -> None:
        left = self.now.epoch
        changes = {"delays": (), "chosen": None, "error": None, **changes}
        self.now = replace(self.now, epoch=left + 1, phase=phase, **changes)
        self._outbox.append(self.now)
        self._settled.clear()
        self._stop_timer()
        if left in self._thinking:
            self._cancel_grace[left] = self.scheduler.call_later(
                GRACE_SECONDS, lambda: self._abandon(left)
            )

    def _amend(self, match: Match) -> None:
        """Change how the match looks, and nothing else."""
        now = self.now
        self._enter(now.phase, match=match, delays=now.delays, chosen=now.chosen, error=now.error)

    def _laid_out(self, match: Match) -> Match:
        if not (self._awaits_layout and self.space):
            return match
        self._awaits_layout = False
        game = match.game.laid_out_for(*self.space)
        return match if game is match.game else match.with_game(game)

    def _has_ended(self, match: Match) -> bool:
        return match.is_over

    def _bot_at(self, match: Match) -> SeatedBot | None:
        """The bot that is to move, unless a person is."""
        bot: SeatedBot | None = self._bots[match.state.to_move]
        return bot

    def _go_on(self, match: Match, **changes: Any) -> None:
        if self._has_ended(match):
            phase = Phase.OVER
            for bot in filter(None, self._bots):
                bot.rest()
        elif self._bot_at(match) is None:
            phase = Phase.WAITING
        else:
            # Where thoughts are shown, a held bot chooses ahead, so that they can be studied.
            must_wait = self._is_suspended or (self.is_held and not self._has_thoughts)
            phase = Phase.HELD if must_wait else Phase.THINKING
        self._enter(phase, match=self._laid_out(match), thoughts=(), **changes)

    def _commit(self, move: Any) -> None:
        match, ply = self.now.match._play_for_viewers(move)
        if not match.is_over and not match.state.moves():
            raise ValueError("No move is left, so the state's to_move should be None.")
        players, seat = [*match.players], ply.before.to_move
        if self._bot_at(self.now.match):  # It may have taken a person's seat.
            players[seat] = replace(players[seat], is_person=False)
        pauses = ply.pauses(SHARED_SCREEN, match.game, players, self._pace)
        self._stopwatch.note_move(self.scheduler.now)
        self._pause(match, ply, tuple(Delay(each.seconds, each.shows_move) for each in pauses))

    def _commit_or_hold(self, move: Any, thoughts: Thoughts) -> None:
        self.now = replace(self.now, thoughts=thoughts)
        self._has_thoughts |= bool(thoughts)
        if self._is_suspended or (self.is_held and self._stepping_epoch != self.now.epoch):
            self._enter(Phase.HELD, chosen=(move,))
        else:
            self._commit(move)

    def _pause(self, match: Match, ply: Ply | None, delays: tuple[Delay, ...]) -> None:
        """Show the first of a move's pauses, or if none is left, go on."""
        news: dict[str, Any] = {"ply": ply, "announced": ply}
        if not delays:
            self._go_on(match, **news)
            return
        if delays[0].shows_move:
            news["thoughts"] = ()
        else:
            del news["announced"]
        self._enter(Phase.PAUSING, match=self._laid_out(match), delays=delays, **news)

    def _end_pause(self) -> None:
        self._pause(self.now.match, self.now.ply, self.now.delays[1:])

    def _wake(self) -> None:
        was_suspended, self._is_suspended = self._is_suspended, False
        if was_suspended and self.now.phase is Phase.PAUSING:
            self._set_going(self.now)  # from its start, as it may not have been seen
        elif not self.is_held:
            self._release()

    def _release(self) -> None:
        if self.now.chosen:
            self._commit(*self.now.chosen)
        elif self.now.phase is Phase.HELD:
            self._enter(Phase.THINKING)

    def _stop_timer(self) -> None:
        if self._cancel_timer:
            self._cancel_timer()
            self._cancel_timer = None

    def _set_going(self, now: Snapshot) -> None:
        if now.is_settled:
            self._settled.set()
        elif now.phase is Phase.PAUSING:
            if not (self._is_suspended or self._cancel_timer):
                self._cancel_timer = self.scheduler.call_later(
                    (now.delays[0].seconds or 0) / self.speed,
                    lambda: self._conclude(now, self._end_pause),
                )
        elif bot := self._bot_at(now.match):
            self._thinking[now.epoch] = bot.name
            is_reply = now.ply is not None and self._bots[now.ply.before.to_move] is None
            self.scheduler.spawn(self._think(now, bot), after_frame=is_reply)

    # These run outside it.

    def _deliver(self) -> None:
        with self._delivery:
            if self._deliverer is not None:
                return  # An observer made a move: the loop below will come to it.
            self._deliverer = threading.get_ident()
            try:
                while snapshot := self._next_to_show():
                    try:
                        self._keep(snapshot.match)
                        for viewer in list(self._viewers):
                            self._show(snapshot, viewer)
                    finally:
                        with self._lock:
                            if snapshot is self.now:
                                self._set_going(snapshot)
            finally:
                self._deliverer = None

    def _show(self, snapshot: Snapshot, viewer: Viewer) -> None:
        try:
            if show := self._viewers.get(viewer):
                show(self.seen_by(viewer, snapshot))
        except Exception as error:
            self.fail(error, game_id=snapshot.game_id)

    def _next_to_show(self) -> Snapshot | None:
        with self._lock:
            return self._outbox.popleft() if self._outbox else None

    def _think(self, began: Snapshot, bot: SeatedBot) -> Steps[None]:
        def is_stale() -> bool:
            return self.now is not began

        def publish(thoughts: Thoughts) -> None:
            self._conclude(began, lambda: self._outbox.append(replace(began, thoughts=thoughts)))

        stream = ThoughtStream(began.match, self.scheduler, publish)
        state, move, failure = began.match.state, None, None
        seconds = self.settings.think_time
        patience = Patience(seconds)

        def is_unwanted() -> bool:
            return is_stale() or patience.has_run_out()

        should_stop: Callable[[], bool] = is_unwanted
        if not bot.is_stepwise:
            seconds = min(seconds, self.scheduler.longest_call)
            should_stop = cut_short(self.scheduler, is_unwanted)
        try:
            if not is_stale():
                view, number = state.view(state.to_move), len(began.match.moves)
                show = stream if stream.is_wanted else None
                steps = bot.think(view, number, seconds, should_stop, show)
                move = yield from patience.waiting_for(steps)
        except GeneratorExit:
            raise  # A table that closes drops its steps, and that is no fault of the bot's.
        except BaseException as error:
            failure = error
        thoughts = stream.end()
        with self._lock:
            del self._thinking[began.epoch]
            if cancel := self._cancel_grace.pop(began.epoch, None):
                cancel()
        if failure is None:
            self._conclude(began, lambda: self._commit_or_hold(move, thoughts))
        else:
            self._conclude(began, lambda: self._enter(Phase.FAILED, error=failure))

    def _conclude(self, began: Snapshot, transition: Callable[[], None]) -> None:
        """End a pause or a search, unless the game has moved on without it."""
        if self.now is not began:
            return
        with self._transition():
            try:
                if self.now is began:
                    transition()
            except Exception as error:
                self._enter(Phase.FAILED, error=error)

    def _abandon(self, epoch: int) -> None:
        if name := self._thinking.get(epoch):
            self._on_abandoned(name)
