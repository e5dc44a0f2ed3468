"""A game in progress: one state machine for people, bots and timers on any thread."""

import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from ._bots import SeatedBot
from ._game import Game, Pause, Step
from ._match import Match, step_between
from ._moment import Moment, Phase
from ._players import Player
from ._scheduler import Cancel, Scheduler
from ._state import IllegalMoveError

GRACE_SECONDS = 0.5
"""How long a bot that is no longer wanted has to return, before it counts as abandoned."""


class Live:
    """Moments reach `show` in order and outside the lock. Only then do bots and timers start."""

    moment: Moment

    def __init__(
        self,
        scheduler: Scheduler,
        *,
        show: Callable[[Moment], None],
        pauses: Callable[[Step, Sequence[Player]], Sequence[Pause]],
        on_abandoned: Callable[[str], None],
        think_time: float,
    ) -> None:
        self.scheduler = scheduler
        self.think_time = think_time
        self.speed = 1.0
        self.is_held = False
        self._is_suspended = False
        self._show, self._pauses, self._on_abandoned = show, pauses, on_abandoned
        self._thinkers: Sequence[SeatedBot | None] = ()
        self._lock = threading.Lock()
        self._outbox: deque[Moment] = deque()
        self._delivery = threading.RLock()
        self._deliverer: int | None = None
        self._settled = threading.Event()
        self._stepping_epoch: int | None = None
        self._cancel_pause: Cancel | None = None
        self._thinking: dict[int, str] = {}  # the bots that have yet to return, by epoch
        self._cancel_grace: dict[int, Cancel] = {}

    def start(self, match: Match, thinkers: Sequence[SeatedBot | None]) -> None:
        """Begin a game in place of the last. A seat without a thinker is a person's."""
        players = tuple(
            replace(player, is_person=thinker is None)
            for player, thinker in zip(match.players, thinkers, strict=True)
        )
        with self._transition():
            if not self._thinkers:
                self.moment = Moment(0, 0, Phase.WAITING, match, players)
            self._require_open()
            self._thinkers, self._is_suspended = thinkers, False
            self._resume(match, game_id=self.moment.game_id + 1, players=players)

    def play(self, move: Any) -> None:
        """A person's move, from a program."""
        with self._transition():
            self._require_open()
            self._wake()
            if self.moment.awaits_click:
                self._end_pause()
            if self.moment.phase not in (Phase.WAITING, Phase.OVER):
                advice = "" if self.moment.is_settled else " Call wait() first."
                raise IllegalMoveError(f"Nobody may move now: {self.moment.phase.value}.{advice}")
            self._commit(self.moment.match.play(move))

    def click(self, game_id: int, moves: Sequence[Any]) -> bool:
        """A click on the one move in `moves`, or on none. Says whether anything came of it."""
        with self._transition():
            if game_id != self.moment.game_id:
                return False
            if self.moment.awaits_click:
                self._end_pause()
                return True
            if self.moment.phase is not Phase.WAITING or not moves:
                return False
            try:
                match = self.moment.match.play(moves[0])
            except IllegalMoveError:
                return False
            self._commit(match)
            return True

    def undo(self) -> bool:
        """Take back a person's last move with the replies to it, if there is one."""
        with self._transition():
            self._require_open()
            if (count := self.moment.undo_point) is not None:
                self._resume(self.moment.match.rewind(count))
            return count is not None

    def hold(self, is_held: bool) -> None:
        """Keep the bots from moving, or let them go on. One that is thinking may finish."""
        with self._transition():
            self.is_held = is_held
            self._wake()

    def suspend(self, is_suspended: bool) -> None:
        """Stop the bots and the pauses while nobody can see the board, or let them go on.

        A program that plays, steps or waits counts as somebody, and so ends a suspension.
        """
        with self._transition():
            if is_suspended:
                self._is_suspended = True
                self._stop_pause_timer()
            else:
                self._wake()

    def lay_out(self, game_id: int, game: Game) -> bool:
        """Go on with the same game, drawn another way. Not now, if that would restart a search."""
        with self._transition():
            now = self.moment
            if game_id != now.game_id or now.phase in (Phase.THINKING, Phase.FAILED, Phase.CLOSED):
                return False
            self.moment = replace(now, match=now.match._with(game=game))
            pauses = self._pauses(now.step, now.players) if now.step and now.pauses else ()
            self._enter(
                now.phase,
                step=now.step,
                pauses=tuple(pauses)[-len(now.pauses) :],
                chosen=now.chosen and now.chosen._with(game=game),
            )
            return True

    def step(self) -> None:
        """Let a bot make one move, and hold the next."""
        with self._transition():
            self.is_held, self._is_suspended = True, False
            if self.moment.phase is Phase.PAUSING:
                self._resume(self.moment.match, step=self.moment.step)
            self._release()
            self._stepping_epoch = self.moment.epoch

    def fail(self, error: BaseException, *, game_id: int | None = None) -> None:
        with self._transition():
            is_current = game_id in (None, self.moment.game_id)
            if is_current and self.moment.phase not in (Phase.FAILED, Phase.CLOSED):
                self._enter(Phase.FAILED, error=error)

    def in_background(self, work: Callable[[Callable[[], bool]], None]) -> None:
        """Run `work(should_stop)`, which is wanted until the game moves on."""
        moment = self.moment

        def run() -> None:
            try:
                work(lambda: self.moment is not moment)
            except Exception as error:
                failure = error
                self._conclude(moment, lambda: self._enter(Phase.FAILED, error=failure))

        if moment.phase is not Phase.CLOSED:
            self.scheduler.spawn(run)

    def close(self) -> list[str]:
        """Stop for good. Returns the names of the bots that are still running."""
        with self._lock:
            self._enter(Phase.CLOSED)
            self._outbox.clear()
            self._thinkers = (None,)  # frees what the bots remembered
            self._settled.set()
            for cancel in self._cancel_grace.values():
                cancel()
        self.scheduler.finish(GRACE_SECONDS)
        with self._lock:
            return sorted(set(self._thinking.values()))

    def wait(self, seconds: float | None = None) -> None:
        if self._deliverer == threading.get_ident():
            raise RuntimeError(
                "wait() cannot be called from an observer: it would wait for itself."
            )
        if self._is_suspended:
            self.suspend(False)
        if not self.scheduler.wait(self._settled, seconds):
            raise TimeoutError(f"After {seconds} seconds, {self.moment.phase.value}.")
        if (error := self.moment.error) is not None:
            raise error

    @contextmanager
    def _transition(self) -> Iterator[None]:
        try:
            with self._lock:
                yield
        finally:
            self._deliver()

    # These run under the lock.

    def _require_open(self) -> None:
        if self.moment.phase is Phase.CLOSED:
            raise RuntimeError("This game is closed. Make a new widget to play again.")

    def _enter(self, phase: Phase, **changes: Any) -> None:
        left = self.moment.epoch
        changes = {"step": None, "pauses": (), "chosen": None, "error": None, **changes}
        self.moment = replace(self.moment, epoch=left + 1, phase=phase, **changes)
        self._outbox.append(self.moment)
        self._settled.clear()
        self._stop_pause_timer()
        if left in self._thinking:
            self._cancel_grace[left] = self.scheduler.call_later(
                GRACE_SECONDS, lambda: self._abandon(left)
            )

    def _resume(self, match: Match, **changes: Any) -> None:
        seat = match.state.to_move
        if seat is None:
            phase = Phase.OVER
        elif self._thinkers[seat] is None:
            phase = Phase.WAITING
        else:
            phase = Phase.HELD if self.is_held or self._is_suspended else Phase.THINKING
        self._enter(phase, match=match, **changes)

    def _commit(self, match: Match) -> None:
        if not match.is_over and not match.state.moves():
            raise ValueError("No move is left, so the state's to_move should be None.")
        step = step_between(self.moment.match, match)
        self._pause_then_resume(match, step, tuple(self._pauses(step, self.moment.players)))

    def _commit_or_hold(self, match: Match) -> None:
        if self._is_suspended or (self.is_held and self._stepping_epoch != self.moment.epoch):
            self._enter(Phase.HELD, chosen=match)
        else:
            self._commit(match)

    def _wake(self) -> None:
        was_suspended, self._is_suspended = self._is_suspended, False
        if was_suspended and self.moment.phase is Phase.PAUSING:
            self._set_going(self.moment)  # from its start, as it may not have been seen
        elif not self.is_held:
            self._release()

    def _stop_pause_timer(self) -> None:
        if self._cancel_pause:
            self._cancel_pause()
            self._cancel_pause = None

    def _release(self) -> None:
        if self.moment.chosen:
            self._commit(self.moment.chosen)
        elif self.moment.phase is Phase.HELD:
            self._enter(Phase.THINKING)

    def _end_pause(self) -> None:
        self._pause_then_resume(self.moment.match, self.moment.step, self.moment.pauses[1:])

    def _pause_then_resume(
        self, match: Match, step: Step | None, pauses: tuple[Pause, ...]
    ) -> None:
        if pauses:
            self._enter(Phase.PAUSING, match=match, step=step, pauses=pauses)
        else:
            self._resume(match, step=step)

    def _set_going(self, moment: Moment) -> None:
        if moment.is_settled:
            self._settled.set()
        elif moment.phase is Phase.PAUSING:
            if not (self._is_suspended or self._cancel_pause):
                seconds = (moment.pauses[0].seconds or 0) / self.speed
                self._cancel_pause = self.scheduler.call_later(
                    seconds, lambda: self._conclude(moment, self._end_pause)
                )
        elif thinker := self._thinkers[moment.match.state.to_move]:
            self._thinking[moment.epoch] = thinker.name
            is_reply = moment.step is not None and moment.players[moment.step.seat].is_person
            self.scheduler.spawn(lambda: self._think(moment, thinker), politely=is_reply)

    # These run outside it.

    def _deliver(self) -> None:
        with self._delivery:
            if self._deliverer is not None:
                return  # An observer made a move: the loop below will come to it.
            self._deliverer = threading.get_ident()
            try:
                while moment := self._next_to_show():
                    try:
                        self._show(moment)
                    except Exception as error:
                        self.fail(error, game_id=moment.game_id)
                    finally:
                        with self._lock:
                            if moment is self.moment:
                                self._set_going(moment)
            finally:
                self._deliverer = None

    def _next_to_show(self) -> Moment | None:
        with self._lock:
            return self._outbox.popleft() if self._outbox else None

    def _think(self, moment: Moment, thinker: SeatedBot) -> None:
        def is_stale() -> bool:
            return self.moment is not moment

        match, failure = moment.match, None
        try:
            if not is_stale():
                view = match.state.view(match.state.to_move)
                match = match.play(
                    thinker.choose(view, len(match.moves), self.think_time, is_stale)
                )
        except BaseException as error:
            failure = error
        with self._lock:
            del self._thinking[moment.epoch]
            if cancel := self._cancel_grace.pop(moment.epoch, None):
                cancel()
        if failure is None:
            self._conclude(moment, lambda: self._commit_or_hold(match))
        else:
            self._conclude(moment, lambda: self._enter(Phase.FAILED, error=failure))

    def _conclude(self, moment: Moment, transition: Callable[[], None]) -> None:
        """End a pause or a search, unless the game has moved on without it."""
        if self.moment is not moment:
            return
        with self._transition():
            try:
                if self.moment is moment:
                    transition()
            except Exception as error:
                self._enter(Phase.FAILED, error=error)

    def _abandon(self, epoch: int) -> None:
        if name := self._thinking.get(epoch):
            self._on_abandoned(name)
