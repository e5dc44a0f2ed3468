"""Pools of worker processes, shared fairly among the tables.

A job is a generator that stays in one worker, which is asked for one slice of one job at a time.
"""

import asyncio
import contextvars
import itertools
import multiprocessing
import os
import pickle
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

import cloudpickle
import pebble

from puzzles_widgets.language import current_language

from . import slices

T = TypeVar("T")

_MOST_PLAYERS = 4
_numbers = itertools.count()


class WorkerFailure(RuntimeError):
    """A job's worker died or hung, and so did the one that tried it again."""


class _WorkerTraceback(Exception):
    """Where in a worker an error was raised."""


class _Worker:
    """One process, from its start to its death."""

    def __init__(self) -> None:
        self.is_started = False
        self.is_dead = False
        self._pool = pebble.ProcessPool(
            1, initializer=slices.begin, context=multiprocessing.get_context("spawn")
        )
        # Start-time fair queueing: the clock counts the seconds that each busy table has had.
        self._clock = 0.0
        self._next_start: WeakKeyDictionary[object, float] = WeakKeyDictionary()

    def start_time(self, job: "Job") -> float:
        return max(self._clock, self._next_start.get(job.table, 0))

    async def start(self) -> None:
        if not self.is_started:
            self.is_started = True
            with suppress(RuntimeError):  # Its first job will fail, and be told why.
                await asyncio.to_thread(lambda: self._pool.active)  # Asking starts the process.

    def run_slice(self, job: "Job") -> asyncio.Future[slices.Slice]:
        order = None if job.started_in is self else job.order
        job.started_in = self
        job.home.worker = self
        self._clock = self.start_time(job)
        return asyncio.wrap_future(self._pool.schedule(slices.run_slice, (job.number, order)))

    def charge(self, job: "Job", seconds: float) -> None:
        self._next_start[job.table] = self._clock + seconds

    def drop(self, number: int) -> None:
        with suppress(RuntimeError):  # It has died, and holds nothing.
            self._pool.schedule(slices.drop, (number,))

    def kill(self) -> None:
        self.is_dead = True
        self._pool.stop()  # type: ignore[no-untyped-call]
        if self.is_started:
            threading.Thread(target=self._pool.join, daemon=True).start()


@dataclass(eq=False)
class Home:
    """The worker that has a job's generator or a resident, if any has."""

    number: int = field(default_factory=_numbers.__next__)
    worker: _Worker | None = None

    def allows(self, worker: _Worker) -> bool:
        return self.worker is None or self.worker is worker or self.worker.is_dead

    def forget(self) -> None:
        if self.worker:
            self.worker.drop(self.number)


@dataclass(eq=False)
class Job:
    """Work for a table, in the pool. Cancelling its result drops it."""

    order: bytes
    kind: object
    table: object
    home: Home
    on_news: Callable[[Any], None]
    result: asyncio.Future[Any]
    number: int = field(default_factory=_numbers.__next__)
    started_in: _Worker | None = None
    is_long: bool = False
    has_lost_a_worker: bool = False


class Workers:
    """Up to `size` processes. One that takes `seconds` over a slice or a call has hung."""

    def __init__(self, size: int, seconds: float = 120) -> None:
        self._seconds = seconds
        self._idle = [_Worker() for _ in range(size)]
        self._busy: dict[_Worker, asyncio.Task[None]] = {}
        self._jobs: list[Job] = []
        self._is_closed = False

    async def call(self, function: Callable[..., T], *arguments: Any) -> T:
        """`function(*arguments)` in a worker, in the caller's language."""
        result: T = await self.start(partial(slices.one_step, function, *arguments), self)
        return result

    def start(
        self,
        work: partial[Any],
        table: object,
        on_news: Callable[[Any], None] = lambda news: None,
        resident: object = None,
        home: Home | None = None,
    ) -> asyncio.Future[Any]:
        """Take the steps of `work()`, from a table's share of the time.

        With a resident it is `work(resident)`, and its home keeps the first copy that it gets.
        """
        if self._is_closed:
            raise WorkerFailure("The server is stopping.")
        home = home or Home()
        order = slices.Order(work, current_language(), resident, home.number)
        result = asyncio.get_running_loop().create_future()
        job = Job(cloudpickle.dumps(order), work.func, table, home, on_news, result)
        result.add_done_callback(lambda _: self._remove(job))
        self._jobs.append(job)
        self._wake_for(job)
        return result

    def warm_up(self) -> None:
        for worker in list(self._idle):
            self._wake(worker)

    def close(self) -> None:
        self._is_closed = True
        for job in self._jobs:
            job.result.cancel()
        for task in self._busy.values():
            task.cancel()
        for worker in [*self._idle, *self._busy]:
            worker.kill()

    def _remove(self, job: Job) -> None:
        self._jobs.remove(job)
        if job.result.cancelled() and job.started_in:
            job.started_in.drop(job.number)

    def _wake_for(self, job: Job) -> None:
        """Idle workers take turns, which spreads the residents. A new one is the last resort."""
        if able := [worker for worker in self._idle if job.home.allows(worker)]:
            self._wake(max(able, key=lambda worker: worker.is_started))

    def _wake(self, worker: _Worker) -> None:
        self._idle.remove(worker)
        # In no caller's context, which would keep that caller's session alive.
        self._busy[worker] = contextvars.Context().run(asyncio.create_task, self._serve(worker))

    async def _serve(self, worker: _Worker) -> None:
        await worker.start()
        while job := self._next_for(worker):
            try:
                done = await asyncio.wait_for(worker.run_slice(job), self._seconds)
            except Exception as error:
                self._replace(worker, job, error)
                return
            worker.charge(job, done.seconds)
            self._report(job, done)
        del self._busy[worker]
        self._idle.append(worker)

    def _next_for(self, worker: _Worker) -> Job | None:
        """The job whose table has had the least time.

        A search takes 100 MB within seconds, so of the long jobs of one kind only the oldest runs.
        """
        ready = []
        long_kinds = set()
        for job in self._jobs:
            if job.result.done() or not job.home.allows(worker):
                continue
            if job.is_long and job.started_in is worker:
                if job.kind in long_kinds:
                    continue
                long_kinds.add(job.kind)
            ready.append(job)
        return min(ready, key=worker.start_time, default=None)

    def _report(self, job: Job, done: slices.Slice) -> None:
        if job.result.done():
            return
        job.is_long = done.is_long
        try:
            if done.news:
                job.on_news(pickle.loads(done.news))
            if done.result:
                job.result.set_result(_value_of(pickle.loads(done.result)))
        except Exception as error:
            job.result.set_exception(error)

    def _replace(self, worker: _Worker, job: Job, error: Exception) -> None:
        """Its jobs begin again elsewhere, but for one that has now been the end of two workers."""
        worker.kill()
        del self._busy[worker]
        self._idle.append(_Worker())
        if job.has_lost_a_worker and not job.result.done():
            has_hung = isinstance(error, asyncio.TimeoutError)
            what = f"gave no answer in {self._seconds:g} seconds" if has_hung else "died"
            job.result.set_exception(WorkerFailure(f"The server's worker {what}, twice over."))
        job.has_lost_a_worker = True
        for waiting in self._jobs:
            self._wake_for(waiting)


def _value_of(result: slices.Result) -> Any:
    if result.error:
        raise result.error from _WorkerTraceback(result.trace)
    return result.value


class Pools:
    """A server's workers. Each kind of work has its own, so that none waits for another kind."""

    def __init__(self) -> None:
        size = min(os.cpu_count() or 1, _MOST_PLAYERS)
        self.players = Workers(size, seconds=20)
        """For our bots and the solver, in slices."""
        self.own_games = Workers(size, seconds=60)
        """For the bots of a teacher's own game, which may think for seconds without yielding."""
        self.files = Workers(2)
        """For long plain calls, such as reading an upload or writing the CSV."""
        self.boards = Workers(1)
        """For the teacher's live page, which may keep a cache in the process."""

    def warm_up(self) -> None:
        """Start the players' workers, so that the first bot need not wait for Python to start."""
        self.players.warm_up()

    def close(self) -> None:
        for workers in self.players, self.own_games, self.files, self.boards:
            workers.close()
