"""The state machine of a live game. Its commands, such as `play` and `undo`, are in live_game.py.

A turn begins in one of four phases, and `_begin_turn` chooses which:

    OVER      The game has ended.
    WAITING   A person is to move.
    THINKING  A bot is to move, and is choosing.
    HELD      A bot is to move, but may not: Pause was pressed, or nobody is looking.

From there:

    WAITING  -- the person moves ---------------> PAUSING     `_commit`
    THINKING -- the bot returns a move ---------> PAUSING     `_commit`
    THINKING -- the same, but it may not play --> HELD        `_commit_or_hold`
    HELD     -- the bot is released ------------> THINKING    `_release`
    HELD     -- the same, with a move ready ----> PAUSING     `_release`
    PAUSING  -- a timer ends, or a click comes -> the next pause, or the next turn    `_end_pause`

A move with no pauses goes straight on to the next turn. In any phase, a new game or Undo begins a
turn, an error leads to FAILED, and closing leads to CLOSED, which is for good.

People, bots and timers act from different threads. Three rules keep them in order:

1. Every change is made in a `_transition`, under one lock. It makes a new `Snapshot`, `now`.
2. The snapshots reach the viewers in order, after the lock is released, so a viewer may make a
   move in reply. Only when all have seen a snapshot does its bot or its timer start.
   Snapshots are numbered, and the number is called the epoch. Each has the `ply`, which is the
   last move with the states on either side of it.
3. A bot or a timer remembers the snapshot that started it. If that is no longer `now` when it
   finishes, `_conclude` drops its result. So cancelling is only tidying.
"""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from puzzles_widgets.engine.bots.calling import SeatedBot
from puzzles_widgets.engine.bots.thoughts import Thoughts
from puzzles_widgets.engine.game import Game
from puzzles_widgets.engine.match import Match
from puzzles_widgets.engine.scheduling.scheduler import Cancel, Scheduler
from puzzles_widgets.engine.scheduling.steps import Steps
from puzzles_widgets.engine.viewers import SHARED_SCREEN, Pace, Ply, Viewer
from puzzles_widgets.language import current_language, speaking

from .adaptive import Rung
from .delivery import Audience, Outbox
from .lineup import seat_bots
from .settings import Settings
from .snapshot import Delay, Phase, Snapshot
from .stopwatch import Stopwatch
from .thinking import RunningBots, decide
from .undo import allows_undo
from .void import Void

_FIRST_MOVE_SECONDS = 0.3


class StateMachine:
    """The phases of a live game, and the transitions between them.

    On every thread, it uses the language that was current when it was made.
    """

    # These are set when a game starts.
    now: Snapshot
    allows_undo: bool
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
        self.game = game
        self.settings = settings
        self.scheduler = scheduler
        self.speed = 1.0  # divides every delay
        self.rung = Rung()  # where the next adaptive game is dealt
        self._pace = pace
        self._language = current_language()
        self._lock = threading.Lock()

        # Who is shown the game, and how large
        self._audience = Audience()
        self._outbox = Outbox(self._lock)
        self._store: Callable[[Match], None] = lambda match: None
        self._space: tuple[float, float] | None = None
        self._awaits_layout = False

        # What goes on by itself
        self._bots: Sequence[SeatedBot | None] = ()  # None for a person
        self._thinking = RunningBots(on_abandoned)
        self._has_shown_thoughts = False
        self._cancel_timer: Cancel | None = None
        self._settled = threading.Event()  # set while no bot or timer is running

        # What keeps it from going on
        self.is_held = False  # Pause was pressed, which stops the bots.
        self._is_suspended = False  # Nobody is looking, which stops the timers too.
        self._stepping_epoch: int | None = None  # when Step was pressed, to let one bot move

    @property
    def has_begun(self) -> bool:
        """Whether its first game has started."""
        return bool(self._bots)

    def seen_by(self, viewer: Viewer, snapshot: Snapshot | None = None) -> Snapshot:
        """A snapshot as one viewer has it, by default the present one."""
        return replace(snapshot or self.now, viewer=viewer)

    def wake(self) -> None:
        """Let suspended timers go on, and the bots too unless they are held."""
        with self._transition():
            self._wake()

    def fail(self, error: BaseException, *, game_id: int | None = None) -> None:
        """Stop the game with an error, unless `game_id` says that it is an earlier game's."""
        with self._transition():
            is_current = game_id in (None, self.now.game_id)
            if is_current and self.now.phase not in (Phase.FAILED, Phase.CLOSED):
                self._enter(Phase.FAILED, error=error)

    def _start(
        self,
        settings: Settings,
        match: Match,
        players: Sequence[Any],
        void_reason: Void | None = Void.OPENED,
    ) -> None:
        """Put a match in play, in place of any other. `players` go by seat."""
        # All that can fail comes first, so that a bad request changes nothing.
        bots = seat_bots(match.game, players, match.seed)
        with speaking(self._language):
            SHARED_SCREEN.picture(match.game, match.state, match.players)
        has_undo = allows_undo(match.game)
        is_unplayed = len(match.moves) == match.setup

        with self._transition():
            is_first_game = not self.has_begun
            if is_first_game:
                self.now = Snapshot(0, 0, Phase.WAITING, match, self._pace)
            self._require_open()
            self._started_with = settings, match, players, void_reason
            self.game = match.game
            self.settings = settings
            self.void_reason = void_reason
            self.allows_undo = has_undo
            self.is_held = self.is_held and all(bots)
            self._bots = bots
            self._has_shown_thoughts = False
            self._stopwatch = Stopwatch(is_timed=is_unplayed)
            self._awaits_layout = True
            # The very first bot waits, as a program may yet hold it, or take over the clock.
            bot_starts = not match.is_over and bots[match.state.to_move] is not None
            self._is_suspended = is_first_game and bot_starts
            self._begin_turn(match, game_id=self.now.game_id + 1, ply=None, announced=None)
            if self._is_suspended:
                self._cancel_timer = self.scheduler.call_later(_FIRST_MOVE_SECONDS, self.wake)

    # The three rules. These take the lock themselves.

    @contextmanager
    def _transition(self) -> Iterator[None]:
        """Hold the lock for a change, and then deliver the snapshots that it made."""
        with speaking(self._language):
            try:
                with self._lock:
                    yield
            finally:
                self._outbox.flush(self._deliver)

    def _deliver(self, snapshot: Snapshot) -> None:
        """Store a snapshot's match, show it to every viewer, and then start its bot or timer."""
        try:
            self._store(snapshot.match)
            for viewer in list(self._audience.callbacks):
                self._show(snapshot, viewer)
        finally:
            with self._lock:
                if snapshot is self.now:
                    self._start_work()

    def _show(self, snapshot: Snapshot, viewer: Viewer) -> None:
        try:
            if show := self._audience.callbacks.get(viewer):  # It may have just left.
                show(self.seen_by(viewer, snapshot))
        except Exception as error:
            self.fail(error, game_id=snapshot.game_id)

    def _conclude(self, began: Snapshot, change: Callable[[], None]) -> None:
        """Make the change that ends a timer or a bot's turn, unless the game has moved on."""
        if self.now is not began:
            return
        with self._transition():
            try:
                if self.now is began:  # It may have moved on while this waited for the lock.
                    change()
            except Exception as error:
                self._enter(Phase.FAILED, error=error)

    def _conclude_with_error(self, began: Snapshot, error: BaseException) -> None:
        self._conclude(began, lambda: self._enter(Phase.FAILED, error=error))

    def _think(self, began: Snapshot, bot: SeatedBot) -> Steps[None]:
        """A bot's whole turn, which the scheduler runs away from the caller."""

        def is_stale() -> bool:
            return self.now is not began

        def publish(thoughts: Thoughts) -> None:
            # `now` stays as it is, or this turn would become stale.
            self._conclude(began, lambda: self._outbox.append(replace(began, thoughts=thoughts)))

        seconds = self.settings.think_time
        decision = yield from decide(bot, began.match, seconds, self.scheduler, is_stale, publish)
        with self._lock:
            self._thinking.remove(began.epoch)
        if decision.error is None:
            self._conclude(began, lambda: self._commit_or_hold(decision.move, decision.thoughts))
        else:
            self._conclude_with_error(began, decision.error)

    # From one phase to the next. All the rest run under the lock.

    def _enter(self, phase: Phase, **changes: Any) -> None:
        """Make the next snapshot, with these changes to its fields, and queue it for delivery."""
        old_epoch = self.now.epoch
        changes = {"delays": (), "chosen": None, "error": None, **changes}
        self.now = replace(self.now, epoch=old_epoch + 1, phase=phase, **changes)
        self._outbox.append(self.now)
        self._settled.clear()
        self._stop_timer()
        self._thinking.start_grace_period(old_epoch, self.scheduler)

    def _begin_turn(self, match: Match, **changes: Any) -> None:
        """Begin the turn that is due in a match."""
        if self._has_ended(match):
            phase = Phase.OVER
            for bot in filter(None, self._bots):
                bot.free_worker_copy()
        elif self._bot_at(match) is None:
            phase = Phase.WAITING
        elif self._is_suspended or (self.is_held and not self._has_shown_thoughts):
            # Where thoughts are shown, a held bot chooses ahead, so that they can be studied.
            phase = Phase.HELD
        else:
            phase = Phase.THINKING
        self._enter(phase, match=self._laid_out(match), thoughts=(), **changes)

    def _commit(self, move: Any) -> None:
        """Play a move, and show its pauses."""
        match, ply = self.now.match._play_for_viewers(move)
        if not match.is_over and not match.state.moves():
            raise ValueError("No move is left, so the state's to_move should be None.")
        players = list(match.players)
        if self._bot_at(self.now.match):  # In an exercise, a bot may take a person's seat.
            mover = ply.before.to_move
            players[mover] = replace(players[mover], is_person=False)
        pauses = ply.pauses(SHARED_SCREEN, match.game, players, self._pace)
        self._stopwatch.note_move(self.scheduler.now)
        self._move_rung(match)
        self._pause(match, ply, tuple(Delay(pause.seconds, pause.shows_move) for pause in pauses))

    def _move_rung(self, match: Match) -> None:
        """Count the game that the rung awaits, if it has ended and was not opened at its end."""
        _, first_match, _, _ = self._started_with
        if match.is_over and not first_match.is_over and self.rung.awaits(match):
            self.rung = self.rung.after(match)

    def _commit_or_hold(self, move: Any, thoughts: Thoughts) -> None:
        """Play the move that a bot has chosen, or keep it until the bot is released."""
        self.now = replace(self.now, thoughts=thoughts)
        if thoughts:
            self._has_shown_thoughts = True
        is_stepping = self._stepping_epoch == self.now.epoch
        if self._is_suspended or (self.is_held and not is_stepping):
            self._enter(Phase.HELD, chosen=(move,))
        else:
            self._commit(move)

    def _pause(self, match: Match, ply: Ply | None, delays: tuple[Delay, ...]) -> None:
        """Show the first of a move's pauses, or if none is left, begin the next turn."""
        if not delays:
            self._begin_turn(match, ply=ply, announced=ply)
            return
        changes: dict[str, Any] = {"match": self._laid_out(match), "ply": ply, "delays": delays}
        if delays[0].shows_move:
            changes.update(announced=ply, thoughts=())
        self._enter(Phase.PAUSING, **changes)

    def _end_pause(self) -> None:
        self._pause(self.now.match, self.now.ply, self.now.delays[1:])

    def _wake(self) -> None:
        was_suspended = self._is_suspended
        self._is_suspended = False
        if was_suspended and self.now.phase is Phase.PAUSING:
            self._start_work()  # The pause begins again, as it may not have been seen.
        elif not self.is_held:
            self._release()

    def _release(self) -> None:
        """Let a held bot play the move that it has chosen, or else begin to think."""
        if self.now.chosen:
            self._commit(self.now.chosen[0])
        elif self.now.phase is Phase.HELD:
            self._enter(Phase.THINKING)

    def _start_work(self) -> None:
        """Start the timer or the bot that will end this phase, if anything but a person does."""
        now = self.now
        if now.is_settled:
            self._settled.set()
        elif now.phase is Phase.PAUSING:
            if not self._is_suspended and self._cancel_timer is None:
                self._cancel_timer = self.scheduler.call_later(
                    (now.delays[0].seconds or 0) / self.speed,
                    lambda: self._conclude(now, self._end_pause),
                )
        elif bot := self._bot_at(now.match):
            self._thinking.add(now.epoch, bot.name)
            # A person should see their own move before a search slows everything down.
            follows_person = now.ply is not None and self._bots[now.ply.before.to_move] is None
            self.scheduler.spawn(self._think(now, bot), after_frame=follows_person)

    def _stop_timer(self) -> None:
        if self._cancel_timer:
            self._cancel_timer()
            self._cancel_timer = None

    def _require_open(self) -> None:
        if self.now.phase is Phase.CLOSED:
            raise RuntimeError("This game is closed. Make a new widget to play again.")

    def _laid_out(self, match: Match) -> Match:
        """The match with a picture that suits the page. That is settled once for each game."""
        if not self._awaits_layout or self._space is None:
            return match
        self._awaits_layout = False
        game = match.game.laid_out_for(*self._space)
        return match if game is match.game else match.with_game(game)

    def _has_ended(self, match: Match) -> bool:
        """Whether play stops here. An exercise may stop before its match is over."""
        return match.is_over

    def _bot_at(self, match: Match) -> SeatedBot | None:
        """The bot that is to move, or None if a person is."""
        seat: int = match.state.to_move
        return self._bots[seat]
