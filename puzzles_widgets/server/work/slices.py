"""What runs inside a worker process: one slice of one job at a time."""

import multiprocessing
import os
import pickle
import sys
import threading
import time
import traceback
from collections.abc import Callable, Generator
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

import cloudpickle
import psutil

from puzzles_widgets.engine.bots.errors import summary_of
from puzzles_widgets.engine.scheduling.steps import steps_of, time_slice
from puzzles_widgets.engine.scheduling.workers import timed_by
from puzzles_widgets.language import speaking

_FIRST_SLICE_SECONDS = 0.002  # Most jobs need no more, so a crowd of new ones is soon sorted out.
_SLICE_SECONDS = 0.05
_LONG_SECONDS = 0.1
_MOST_OBJECTS = 8_000_000  # about 1 GB. A hundred experts in mid-search have 5 million.


class JobSpec(NamedTuple):
    """A job, as it is sent to a worker."""

    work: partial[Any]
    language: str
    pinned: object
    """None, or an argument for the work that stays in the worker from one job to the next."""
    pinned_id: int


class Result(NamedTuple):
    """How a job ended: with a value, or with an error and the text of its traceback."""

    value: Any = None
    error: Exception | None = None
    trace: str = ""


class Slice(NamedTuple):
    """What a worker answers after one slice of a job."""

    seconds: float
    progress: bytes | None
    """The last thing that the job yielded, pickled."""
    result: bytes | None
    """The pickled Result, if the job has ended."""
    is_long: bool


class _Job:
    """A generator, with the processor time that it has had."""

    def __init__(self, spec: JobSpec) -> None:
        arguments = [] if spec.pinned is None else [_pinned_copy(spec)]
        start = steps_of(spec.work) or spec.work
        self.steps = start(*arguments)
        self.seconds = 0.0
        self._language = spec.language

    def advance(self) -> tuple[Any, Result | None]:
        """Run one slice. Returns the last thing that it yielded, and its result if it has ended."""
        end = time.perf_counter() + (_SLICE_SECONDS if self.seconds else _FIRST_SLICE_SECONDS)
        time_of_others = time.thread_time() - self.seconds
        newest = None

        def clock() -> float:
            return time.thread_time() - time_of_others

        def is_over() -> bool:
            return time.perf_counter() > end

        with speaking(self._language), time_slice(is_over), timed_by(clock):
            try:
                while True:
                    progress = next(self.steps)
                    if progress is not None:
                        newest = progress
                    if is_over():
                        self.seconds = clock()
                        return newest, None
            except StopIteration as stop:
                return newest, Result(stop.value)


_jobs: dict[int, _Job] = {}
_pinned: dict[int, object] = {}  # the least recently used first


def init_worker() -> None:
    """Lower this process's priority, and have it end with the server, even one that is killed."""

    def end_with_server() -> None:
        multiprocessing.parent_process().join()  # type: ignore[union-attr]
        os._exit(0)

    threading.Thread(target=end_with_server, daemon=True).start()
    if sys.platform == "win32":
        psutil.Process().nice(psutil.BELOW_NORMAL_PRIORITY_CLASS)
    else:
        os.nice(10)


def one_step(function: Callable[..., Any], *arguments: Any) -> Generator[None, None, Any]:
    """A plain call as a generator."""
    yield from ()
    return function(*arguments)


def run_slice(job_id: int, spec: bytes | None) -> Slice:
    """Run one slice of a job. The call for its first slice brings its pickled JobSpec."""
    began = time.perf_counter()
    if spec is None and job_id not in _jobs:
        raise LookupError("The process that had this job has died.")
    progress = None
    try:
        if spec is not None:
            _jobs[job_id] = _Job(pickle.loads(spec))
        newest, ending = _jobs[job_id].advance()
        if newest is not None:
            progress = cloudpickle.dumps(newest)
        result = None if ending is None else cloudpickle.dumps(ending)
    except BaseException as error:
        result = _pickled_failure(error)
    if result:
        drop(job_id)
    is_long = not result and _jobs[job_id].seconds > _LONG_SECONDS
    return Slice(time.perf_counter() - began, progress, result, is_long)


def drop(id: int) -> None:
    """Free a job or a pinned object. No two have the same id."""
    _pinned.pop(id, None)
    if job := _jobs.pop(id, None):
        job.steps.close()


def _pinned_copy(spec: JobSpec) -> object:
    """This worker's copy of a pinned object: the first it was sent, unless memory ran short."""
    pinned = _pinned.pop(spec.pinned_id, spec.pinned)
    while _pinned and sys.getallocatedblocks() > _MOST_OBJECTS:
        drop(next(iter(_pinned)))
    _pinned[spec.pinned_id] = pinned
    return pinned


def _pickled_failure(error: BaseException) -> bytes:
    """The Result for an error.

    SystemExit would stop the server, and not every exception survives pickling. Those become a
    RuntimeError.
    """
    trace = "".join(traceback.format_exception(error))
    if isinstance(error, Exception):
        with suppress(Exception):
            pickled: bytes = cloudpickle.dumps(Result(error=error, trace=trace))
            pickle.loads(pickled)
            return pickled
    return pickle.dumps(Result(error=RuntimeError(summary_of(error)), trace=trace))
