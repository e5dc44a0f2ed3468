"""What runs inside a worker process: one slice of one job at a time."""

import multiprocessing
import os
import pickle
import sys
import threading
import time
import traceback
from collections.abc import Callable, Generator
from dataclasses import dataclass
from typing import Any, NamedTuple

import cloudpickle
import psutil

from ...engine.internal import summary_of, time_slice
from ...language import speaking

_FIRST_SLICE_SECONDS = 0.002  # Most jobs need no more, so a crowd of new ones is soon sorted out.
_SLICE_SECONDS = 0.05


class Order(NamedTuple):
    """A job, as it travels. `work` makes its generator, from the memory if it has one."""

    work: Callable[..., Generator[Any, None, Any]]
    language: str
    memory: int | None


class Result(NamedTuple):
    """How a job ended: with a value, or with an error and the text of its traceback."""

    value: Any = None
    error: Exception | None = None
    trace: str = ""


class Slice(NamedTuple):
    """What came of one slice. The newest thing yielded and the Result are pickled, if they came."""

    seconds: float
    news: bytes | None
    result: bytes | None
    has_memory: bool


@dataclass
class _Running:
    order: Order
    steps: Generator[Any, None, Any]
    seconds: float = 0


_jobs: dict[int, _Running] = {}
_memories: dict[int, dict[Any, Any]] = {}


def begin() -> None:
    """Give way to the server, and end with it even if it is killed."""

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


def run_slice(number: int, order: bytes | None) -> Slice:
    """Go on with a job for a moment. Its first slice brings its pickled Order."""
    began = time.thread_time()
    news = result = job = None
    try:
        if order is not None:
            _jobs[number] = _start(pickle.loads(order))
        job = _jobs[number]
        newest, ending = _advance(job)
        news = None if newest is None else cloudpickle.dumps(newest)
        result = None if ending is None else cloudpickle.dumps(ending)
    except Exception as error:
        result = _pickled_failure(error)
    if result:
        drop(number)
    has_memory = job is not None and job.order.memory in _memories
    return Slice(time.thread_time() - began, news, result, has_memory)


def drop(number: int) -> None:
    """Free a job or a memory. No two have the same number."""
    _memories.pop(number, None)
    if job := _jobs.pop(number, None):
        job.steps.close()
        if job.order.memory is not None and not _memories.get(job.order.memory):
            _memories.pop(job.order.memory, None)


def _start(order: Order) -> _Running:
    if order.memory is None:
        return _Running(order, order.work())
    return _Running(order, order.work(_memories.setdefault(order.memory, {})))


def _advance(job: _Running) -> tuple[Any, Result | None]:
    """The newest thing that the job yields in one slice, and its result if it ends."""
    end = time.perf_counter() + (_SLICE_SECONDS if job.seconds else _FIRST_SLICE_SECONDS)
    began = time.thread_time()
    newest = None

    def is_over() -> bool:
        return time.perf_counter() > end

    with speaking(job.order.language), time_slice(is_over):
        try:
            while True:
                if (news := next(job.steps)) is not None:
                    newest = news
                if is_over():
                    job.seconds += time.thread_time() - began
                    return newest, None
        except StopIteration as stop:
            return newest, Result(stop.value)


def _pickled_failure(error: Exception) -> bytes:
    trace = "".join(traceback.format_exception(error))
    try:
        pickled: bytes = cloudpickle.dumps(Result(error=error, trace=trace))
        pickle.loads(pickled)
    except Exception:  # Not every exception can be made again from its arguments.
        return pickle.dumps(Result(error=RuntimeError(summary_of(error)), trace=trace))
    return pickled
