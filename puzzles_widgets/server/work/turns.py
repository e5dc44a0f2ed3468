"""A table's turns: all that touches one game, in order, on the server's event loop.

A turn runs in a greenlet, so plain code can wait for a worker while the other tables go on.
"""

import asyncio
import math
import threading
import time
import weakref
from collections import deque
from collections.abc import Awaitable, Callable, Generator, Iterable
from contextvars import Context, copy_context
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple, TypeVar

from greenlet import getcurrent

from puzzles_widgets.engine import Steps
from puzzles_widgets.engine.scheduling.scheduler import Cancel, scheduled_by
from puzzles_widgets.engine.scheduling.steps import steps_of, time_slice
from puzzles_widgets.engine.scheduling.workers import working_through

from .slices import one_step
from .watchdog import Interrupted, Watched
from .workers import Home, Pools

T = TypeVar("T")

_SLICE_SECONDS = 0.002
_LONG_TURN_SECONDS = 0.005


class _Runner(Watched):
    """The greenlet that takes a table's turns, for as long as it has any."""

    awaited: asyncio.Future[Any] | None = None

    def go_on(self, _: object = None) -> None:
        self.parent = getcurrent()  # That may be a turn of another table.
        self.switch()


def wait_for(awaitable: Awaitable[T]) -> T:
    """`await`, for plain code in a turn. Until it returns, the table takes no other turn."""
    runner = getcurrent()
    if not isinstance(runner, _Runner) or runner.parent is None:
        raise RuntimeError("Only a turn can wait. Use `await`, or Turns.run.")
    future = asyncio.ensure_future(awaitable)
    if not future.done():
        future.add_done_callback(runner.go_on)
        runner.awaited = future
        runner.running_since = None
        runner.parent.switch()
        runner.awaited = None
        runner.running_since = time.perf_counter()
    return future.result()


class _Turn(NamedTuple):
    work: Callable[[], Any]
    context: Context
    result: asyncio.Future[Any] | None
    """None for a timer or a step, which nobody waits for."""


@dataclass(eq=False)
class _Task:
    """Slow work that takes its steps as turns."""

    steps: Steps[None]
    context: Context
    is_due: Callable[[], bool] | None = None
    """While it waits for a worker: whether it has a reason to go on."""


class Turns:
    """The scheduler of one table. What its timers and steps raise goes to `on_failure`."""

    longest_call = math.inf

    def __init__(self, pools: Pools, on_failure: Callable[[Exception], object]) -> None:
        self._pools = pools
        self._on_failure = on_failure
        self._loop = asyncio.get_running_loop()
        self._queue: deque[_Turn] = deque()
        self._runner: _Runner | None = None
        self._timers: set[asyncio.TimerHandle] = set()
        self._stepping: _Task | None = None
        self._parked: list[_Task] = []
        self._jobs: set[asyncio.Future[Any]] = set()
        self._homes: weakref.WeakKeyDictionary[object, Home] = weakref.WeakKeyDictionary()
        self.is_closed = False

    def run(self, work: Callable[[], T]) -> asyncio.Future[T]:
        """Run `work()` as a turn, at once if the table is free. After `close` it is cancelled."""
        result: asyncio.Future[T] = self._loop.create_future()
        self._take(_Turn(work, copy_context(), result))
        return result

    def close(self) -> None:
        """Drop every turn, timer, job and resident. A turn that is waiting gets CancelledError."""
        self.is_closed = True
        awaited = self._runner.awaited if self._runner is not None else None
        for pending in [awaited, *self._timers, *self._jobs, *(t.result for t in self._queue)]:
            if pending is not None:
                pending.cancel()
        for resident in list(self._homes):
            self.forget(resident)
        for collection in self._queue, self._timers, self._parked:
            collection.clear()

    # As a Scheduler

    @property
    def now(self) -> float:
        return self._loop.time()

    def call_later(self, seconds: float, work: Callable[[], None]) -> Cancel:
        def ring() -> None:
            if timer in self._timers:  # It may have been cancelled while it waited for its turn.
                self._timers.remove(timer)
                work()

        def cancel() -> None:
            self._timers.discard(timer)
            timer.cancel()

        timer = self._loop.call_later(seconds, self._take, _Turn(ring, copy_context(), None))
        self._timers.add(timer)
        return cancel

    def spawn(self, steps: Steps[None], *, after_frame: bool = False) -> None:
        self._step_soon(_Task(steps, copy_context()))

    def wait(self, event: threading.Event, seconds: float | None) -> bool:
        raise RuntimeError("A turn cannot wait for its own table's later turns.")

    def wind_down(self, seconds: float) -> bool:
        return True  # Work that is no longer wanted is dropped as this turn ends.

    # As the engine's way to the workers

    def call(self, function: Callable[..., T], *arguments: Any) -> T:
        if steps_of(function):
            job = self._pools.players.start(partial(function, *arguments), self)
        else:
            job = self._pools.files.start(partial(one_step, function, *arguments), self)
        result: T = wait_for(job)
        return result

    def follow(
        self,
        work: partial[Any],
        should_stop: Callable[[], bool],
        *,
        resident: object = None,
        is_ours: bool = True,
    ) -> Generator[Any, None, Any]:
        if (task := self._stepping) is None:
            raise RuntimeError("Only slow work can take steps in a worker. Use in_worker.")
        unread: deque[Any] = deque(maxlen=1)

        def on_news(news: Any) -> None:
            unread.append(news)
            self._wake()

        workers = self._pools.players if is_ours else self._pools.own_games
        job = workers.start(work, self, on_news, resident, self._home_of(resident))
        job.add_done_callback(self._jobs.discard)
        job.add_done_callback(lambda _: self._wake())
        self._jobs.add(job)
        try:
            while not should_stop():
                if unread:
                    yield unread.pop()
                elif job.done():
                    return job.result()
                else:
                    task.is_due = lambda: bool(unread) or job.done() or should_stop()
                    yield None
            return None
        finally:
            job.cancel()

    def forget(self, resident: object) -> None:
        if home := self._homes.pop(resident, None):
            home.forget()

    def giving_way(self, items: Iterable[T]) -> Iterable[T]:
        runner = self._runner
        for item in items:
            since = runner.running_since if runner is getcurrent() else None
            if since and time.perf_counter() - since > _LONG_TURN_SECONDS:
                wait_for(asyncio.sleep(0))
            yield item

    def _home_of(self, resident: object) -> Home | None:
        if resident is None:
            return None
        if resident not in self._homes:
            home = self._homes[resident] = Home()
            weakref.finalize(resident, _forget_soon, self._loop, home)
        return self._homes[resident]

    # Taking turns

    def _take(self, turn: _Turn) -> None:
        if self.is_closed:
            if turn.result:
                turn.result.cancel()
            return
        self._queue.append(turn)
        if self._runner is None:
            self._runner = _Runner(self._take_all)
            self._runner.go_on()

    def _take_all(self) -> None:
        try:
            while self._queue:
                turn = self._queue.popleft()
                turn.context.run(self._perform, turn)
                self._wake()
        finally:
            self._runner = None

    def _perform(self, turn: _Turn) -> None:
        result = turn.result
        try:
            value = self._watched(turn.work)
        except asyncio.CancelledError:
            if result:
                result.cancel()
        except Exception as error:
            if result and not result.done():
                result.set_exception(error)
            else:
                self._loop.call_soon(self._on_failure, error)
        else:
            if result and not result.done():
                result.set_result(value)

    def _watched(self, work: Callable[[], T]) -> T:
        runner = self._runner
        assert runner is not None
        with scheduled_by(self), working_through(self):
            try:
                runner.running_since = time.perf_counter()
                return work()
            except (Interrupted, SystemExit) as error:
                raise RuntimeError(f"The game was stopped: {error}") from error
            finally:
                runner.running_since = None

    def _step_soon(self, task: _Task) -> None:
        self._loop.call_soon(self._take, _Turn(partial(self._step, task), task.context, None))

    def _step(self, task: _Task) -> None:
        """Take one slice of a task's steps."""
        end = time.perf_counter() + _SLICE_SECONDS
        self._stepping = task
        try:
            with time_slice(lambda: time.perf_counter() > end):
                for _ in task.steps:
                    if task.is_due:
                        self._parked.append(task)
                        return
                    if time.perf_counter() > end:
                        self._step_soon(task)
                        return
        finally:
            self._stepping = None

    def _wake(self) -> None:
        """Go on with the tasks that have heard from their worker, or are no longer wanted."""
        for task in [task for task in self._parked if task.is_due and task.is_due()]:
            self._parked.remove(task)
            task.is_due = None
            self._step_soon(task)


def _forget_soon(loop: asyncio.AbstractEventLoop, home: Home) -> None:
    """The garbage collector may call this on any thread, or once the server has stopped."""
    if home.worker and not loop.is_closed():
        loop.call_soon_threadsafe(home.forget)
