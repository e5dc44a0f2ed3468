"""Pools of worker processes, shared fairly among the tables.

A job is a generator that stays in one worker, which is asked for one slice of one job at a time.
A job may bring a pinned object, such as a bot with its memory. The worker keeps its copy of that,
and later jobs with the same object go to the same worker.
"""

import asyncio
import contextvars
import copy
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

_MOST_BOT_WORKERS = 4
_ids = itertools.count()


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
            1, initializer=slices.init_worker, context=multiprocessing.get_context("spawn")
        )
        # Start-time fair queueing: the clock counts the seconds that each busy table has had.
        self._clock = 0.0
        self._next_start: WeakKeyDictionary[object, float] = WeakKeyDictionary()

    def start_time(self, job: "Job") -> float:
        """When a job is due, by this worker's clock. The earliest runs next."""
        return max(self._clock, self._next_start.get(job.owner, 0))

    async def start(self) -> None:
        if not self.is_started:
            self.is_started = True
            with suppress(RuntimeError):  # Its first job will fail, and be told why.
                await asyncio.to_thread(lambda: self._pool.active)  # Asking starts the process.

    def run_slice(self, job: "Job") -> asyncio.Future[slices.Slice]:
        spec = None if job.started_in is self else job.spec
        job.started_in = self
        job.affinity.worker = self
        self._clock = self.start_time(job)
        return asyncio.wrap_future(self._pool.schedule(slices.run_slice, (job.id, spec)))

    def charge(self, job: "Job", seconds: float) -> None:
        """Count a slice against its owner's share."""
        self._next_start[job.owner] = self._clock + seconds

    def drop(self, id: int) -> None:
        with suppress(RuntimeError):  # It has died, and holds nothing.
            self._pool.schedule(slices.drop, (id,))

    def kill(self) -> None:
        self.is_dead = True
        self._pool.stop()  # type: ignore[no-untyped-call]
        if self.is_started:
            threading.Thread(target=self._pool.join, daemon=True).start()


@dataclass(eq=False)
class Affinity:
    """Ties jobs to the worker that has their generator or their pinned object, if one has."""

    id: int = field(default_factory=_ids.__next__)
    worker: _Worker | None = None

    def allows(self, worker: _Worker) -> bool:
        return self.worker is None or self.worker is worker or self.worker.is_dead

    def release(self) -> None:
        """Free the worker's copy of the pinned object."""
        if self.worker:
            self.worker.drop(self.id)


@dataclass(eq=False)
class Job:
    """A piece of work in a pool. Cancelling its result drops it."""

    spec: bytes
    """The pickled JobSpec."""
    kind: object
    """The function that it calls."""
    owner: object
    """Whose share of the time it uses. That is usually a table's task queue."""
    affinity: Affinity
    on_progress: Callable[[Any], None]
    result: asyncio.Future[Any]
    id: int = field(default_factory=_ids.__next__)
    started_in: _Worker | None = None
    is_long: bool = False
    has_lost_a_worker: bool = False


class Workers:
    """A pool of up to `size` processes. One that takes `seconds` over a slice has hung."""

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
        owner: object,
        on_progress: Callable[[Any], None] = lambda progress: None,
        pinned: object = None,
        affinity: Affinity | None = None,
    ) -> asyncio.Future[Any]:
        """Start a job that takes the steps of `work()`, or of `work(pinned)`."""
        if self._is_closed:
            raise WorkerFailure("The server is stopping.")
        affinity = affinity or Affinity()
        spec = slices.JobSpec(work, current_language(), pinned, affinity.id)
        result = asyncio.get_running_loop().create_future()
        job = Job(cloudpickle.dumps(spec), work.func, owner, affinity, on_progress, result)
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
            job.started_in.drop(job.id)

    def _wake_for(self, job: Job) -> None:
        """Wake the worker that has been idle longest, which spreads the pinned objects.

        One whose process has yet to start is the last resort.
        """
        able = [worker for worker in self._idle if job.affinity.allows(worker)]
        if able:
            self._wake(max(able, key=lambda worker: worker.is_started))

    def _wake(self, worker: _Worker) -> None:
        self._idle.remove(worker)
        # The context is empty, as the caller's would keep the caller's session alive.
        self._busy[worker] = contextvars.Context().run(asyncio.create_task, self._serve(worker))

    async def _serve(self, worker: _Worker) -> None:
        """Feed a worker slices, until there is no job for it."""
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
        """The job whose owner has had the least time.

        A search takes 100 MB within seconds, so of the long jobs of one kind only the oldest runs.
        """
        ready = []
        long_kinds = set()
        for job in self._jobs:
            if job.result.done() or not job.affinity.allows(worker):
                continue
            if job.is_long and job.started_in is worker:
                if job.kind in long_kinds:
                    continue
                long_kinds.add(job.kind)
            ready.append(job)
        return min(ready, key=worker.start_time, default=None)

    def _report(self, job: Job, done: slices.Slice) -> None:
        """Pass on a slice's progress and result."""
        if job.result.done():
            return
        job.is_long = done.is_long
        try:
            if done.progress:
                job.on_progress(pickle.loads(done.progress))
            if done.result:
                job.result.set_result(_value_of(pickle.loads(done.result)))
        except Exception as error:
            job.result.set_exception(error)

    def _replace(self, worker: _Worker, job: Job, error: Exception) -> None:
        """Replace a worker that has died or hung. Its jobs begin again, but each only once."""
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
        size = min(os.cpu_count() or 1, _MOST_BOT_WORKERS)
        self.bots = Workers(size, seconds=20)
        """For our bots and the solver, in slices."""
        self.custom_bots = Workers(size, seconds=60)
        """For the bots of a teacher's own game, which may think for seconds without yielding."""
        self.files = Workers(2)
        """For long plain calls, such as reading an upload or writing the CSV."""
        self.reports = Workers(1)
        """For the teacher's live page, which keeps a cache in the process."""

    def for_a_class(self) -> "Pools":
        """The same workers, but for the one that keeps a class's reports. Close that with it."""
        pools = copy.copy(self)
        pools.reports = Workers(1)
        return pools

    def warm_up(self) -> None:
        """Start the bots' workers, so that the first bot need not wait for Python to start."""
        self.bots.warm_up()

    def close(self) -> None:
        for workers in self.bots, self.custom_bots, self.files, self.reports:
            workers.close()
