"""A table's task queue: all the work on one game, in order, on the server's event loop.

A task is a message from a page, a timer, or a slice of background work. It runs in a greenlet, so
plain code can wait for a worker while the other tables go on.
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
from .watchdog import Interrupted, Interruptible
from .workers import Affinity, Pools

T = TypeVar("T")

_SLICE_SECONDS = 0.002
_LONG_TASK_SECONDS = 0.005


class _Runner(Interruptible):
    """The greenlet that runs a queue's tasks, for as long as it has any."""

    awaited: asyncio.Future[Any] | None = None

    def resume(self, _: object = None) -> None:
        self.parent = getcurrent()  # That may be the runner of another queue.
        self.switch()


def wait_for(awaitable: Awaitable[T]) -> T:
    """`await`, for plain code in a task. Until it returns, the queue runs no other task."""
    runner = getcurrent()
    if not isinstance(runner, _Runner) or runner.parent is None:
        raise RuntimeError("Only a task can wait. Use `await`, or TaskQueue.run.")
    future = asyncio.ensure_future(awaitable)
    if not future.done():
        future.add_done_callback(runner.resume)
        runner.awaited = future
        runner.running_since = None
        runner.parent.switch()
        runner.awaited = None
        runner.running_since = time.perf_counter()
    return future.result()


class _Task(NamedTuple):
    work: Callable[[], Any]
    context: Context
    result: asyncio.Future[Any] | None = None
    """None for a timer or a slice of background work, which nobody waits for."""


@dataclass(eq=False)
class _Background:
    """Slow work, such as a bot's search. Each slice of its steps is a task."""

    steps: Steps[None]
    context: Context
    is_ready: Callable[[], bool] | None = None
    """Set while it waits for a worker, and says whether it can go on."""


class TaskQueue:
    """Runs one table's tasks in order. It is also that table's Scheduler and its Remote.

    What a timer or background work raises goes to `on_failure`.
    """

    longest_call = math.inf

    def __init__(self, pools: Pools, on_failure: Callable[[Exception], object]) -> None:
        self.is_closed = False
        self._pools = pools
        self._on_failure = on_failure
        self._loop = asyncio.get_running_loop()
        self._queue: deque[_Task] = deque()
        self._runner: _Runner | None = None
        self._timers: set[asyncio.TimerHandle] = set()
        self._stepping: _Background | None = None
        self._parked: list[_Background] = []
        self._jobs: set[asyncio.Future[Any]] = set()
        self._affinities: weakref.WeakKeyDictionary[object, Affinity] = weakref.WeakKeyDictionary()

    def run(self, work: Callable[[], T]) -> asyncio.Future[T]:
        """Run `work()` as a task, at once if the queue is idle. After `close` it is cancelled."""
        result: asyncio.Future[T] = self._loop.create_future()
        self._submit(_Task(work, copy_context(), result))
        return result

    def close(self) -> None:
        """Drop every task, timer, job and pinned object. A waiting task gets CancelledError."""
        self.is_closed = True
        if self._runner is not None and self._runner.awaited:
            self._runner.awaited.cancel()
        for timer in self._timers:
            timer.cancel()
        for job in self._jobs:
            job.cancel()
        for task in self._queue:
            if task.result:
                task.result.cancel()
        for pinned in list(self._affinities):
            self.forget(pinned)
        self._queue.clear()
        self._timers.clear()
        self._parked.clear()

    # As the engine's Scheduler

    @property
    def now(self) -> float:
        return self._loop.time()

    def call_later(self, seconds: float, work: Callable[[], None]) -> Cancel:
        def fire() -> None:
            if timer in self._timers:  # It may have been cancelled while it was in the queue.
                self._timers.remove(timer)
                work()

        def cancel() -> None:
            self._timers.discard(timer)
            timer.cancel()

        timer = self._loop.call_later(seconds, self._submit, _Task(fire, copy_context()))
        self._timers.add(timer)
        return cancel

    def spawn(self, steps: Steps[None], *, after_frame: bool = False) -> None:
        self._step_soon(_Background(steps, copy_context()))

    def wait(self, event: threading.Event, seconds: float | None) -> bool:
        raise RuntimeError("A task cannot wait for the later tasks of its own queue.")

    def wind_down(self, seconds: float) -> bool:
        return True  # Work that is no longer wanted is dropped as this task ends.

    # As the engine's Remote, which is its way to the workers

    def call(self, function: Callable[..., T], *arguments: Any) -> T:
        if steps_of(function):
            job = self._pools.bots.start(partial(function, *arguments), self)
        else:
            job = self._pools.files.start(partial(one_step, function, *arguments), self)
        result: T = wait_for(job)
        return result

    def follow(
        self,
        work: partial[Any],
        should_stop: Callable[[], bool],
        *,
        pinned: object = None,
        is_ours: bool = True,
    ) -> Generator[Any, None, Any]:
        background = self._stepping
        if background is None:
            raise RuntimeError("Only slow work can take steps in a worker. Use in_worker.")
        unread: deque[Any] = deque(maxlen=1)

        def on_progress(progress: Any) -> None:
            unread.append(progress)
            self._wake_parked()

        workers = self._pools.bots if is_ours else self._pools.custom_bots
        job = workers.start(work, self, on_progress, pinned, self._affinity_of(pinned))
        job.add_done_callback(self._jobs.discard)
        job.add_done_callback(lambda _: self._wake_parked())
        self._jobs.add(job)
        try:
            while not should_stop():
                if unread:
                    yield unread.pop()
                elif job.done():
                    return job.result()
                else:
                    background.is_ready = lambda: bool(unread) or job.done() or should_stop()
                    yield None
            return None
        finally:
            job.cancel()

    def forget(self, pinned: object) -> None:
        if affinity := self._affinities.pop(pinned, None):
            affinity.release()

    def giving_way(self, items: Iterable[T]) -> Iterable[T]:
        runner = self._runner
        for item in items:
            since = runner.running_since if runner is getcurrent() else None
            if since and time.perf_counter() - since > _LONG_TASK_SECONDS:
                wait_for(asyncio.sleep(0))
            yield item

    def _affinity_of(self, pinned: object) -> Affinity | None:
        if pinned is None:
            return None
        if pinned not in self._affinities:
            affinity = Affinity()
            self._affinities[pinned] = affinity
            weakref.finalize(pinned, _release_soon, self._loop, affinity)
        return self._affinities[pinned]

    # Running tasks

    def _submit(self, task: _Task) -> None:
        if self.is_closed:
            if task.result:
                task.result.cancel()
            return
        self._queue.append(task)
        if self._runner is None:
            self._runner = _Runner(self._run_all)
            self._runner.resume()

    def _run_all(self) -> None:
        try:
            while self._queue:
                task = self._queue.popleft()
                task.context.run(self._run_one, task)
                self._wake_parked()
        finally:
            self._runner = None

    def _run_one(self, task: _Task) -> None:
        """Run a task, and pass its value or its error to whoever waits for it."""
        result = task.result
        try:
            value = self._call_under_watchdog(task.work)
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

    def _call_under_watchdog(self, work: Callable[[], T]) -> T:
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

    # Background work

    def _step_soon(self, background: _Background) -> None:
        task = _Task(partial(self._step, background), background.context)
        self._loop.call_soon(self._submit, task)

    def _step(self, background: _Background) -> None:
        """Take one slice of its steps. It is parked if it has to wait for a worker."""
        end = time.perf_counter() + _SLICE_SECONDS
        self._stepping = background
        try:
            with time_slice(lambda: time.perf_counter() > end):
                for _ in background.steps:
                    if background.is_ready:
                        self._parked.append(background)
                        return
                    if time.perf_counter() > end:
                        self._step_soon(background)
                        return
        finally:
            self._stepping = None

    def _wake_parked(self) -> None:
        """Go on with the work whose worker has answered, or that is no longer wanted."""
        ready = [each for each in self._parked if each.is_ready and each.is_ready()]
        for background in ready:
            self._parked.remove(background)
            background.is_ready = None
            self._step_soon(background)


def _release_soon(loop: asyncio.AbstractEventLoop, affinity: Affinity) -> None:
    """Free a pinned object's copy. The garbage collector may call this on any thread, or late."""
    if affinity.worker and not loop.is_closed():
        loop.call_soon_threadsafe(affinity.release)
