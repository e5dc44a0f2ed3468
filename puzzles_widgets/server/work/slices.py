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

from puzzles_widgets.engine.bots.calling import summary_of
from puzzles_widgets.engine.scheduling.steps import steps_of, time_slice
from puzzles_widgets.engine.scheduling.workers import timed_by
from puzzles_widgets.language import speaking

_FIRST_SLICE_SECONDS = 0.002  # Most jobs need no more, so a crowd of new ones is soon sorted out.
_SLICE_SECONDS = 0.05
_LONG_SECONDS = 0.1
_MOST_OBJECTS = 8_000_000  # about 1 GB. A hundred experts in mid-search have 5 million.


class Order(NamedTuple):
    """A job, as it travels."""

    work: partial[Any]
    language: str
    resident: object
    home: int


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
    is_long: bool


class _Job:
    """A generator, with the processor time that it has had."""

    def __init__(self, order: Order) -> None:
        arguments = [] if order.resident is None else [_resident_of(order)]
        self.steps = (steps_of(order.work) or order.work)(*arguments)
        self.seconds = 0.0
        self._language = order.language

    def advance(self) -> tuple[Any, Result | None]:
        """The newest thing that it yields in one slice, and its result if it ends."""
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
                    if (news := next(self.steps)) is not None:
                        newest = news
                    if is_over():
                        self.seconds = clock()
                        return newest, None
            except StopIteration as stop:
                return newest, Result(stop.value)


_jobs: dict[int, _Job] = {}
_residents: dict[int, object] = {}  # the least recently used first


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
    began = time.perf_counter()
    if order is None and number not in _jobs:
        raise LookupError("The process that had this job has died.")
    news = result = None
    try:
        if order is not None:
            _jobs[number] = _Job(pickle.loads(order))
        newest, ending = _jobs[number].advance()
        news = None if newest is None else cloudpickle.dumps(newest)
        result = None if ending is None else cloudpickle.dumps(ending)
    except BaseException as error:
        result = _pickled_failure(error)
    if result:
        drop(number)
    is_long = not result and _jobs[number].seconds > _LONG_SECONDS
    return Slice(time.perf_counter() - began, news, result, is_long)


def drop(number: int) -> None:
    """Free a job or a resident. No two have the same number."""
    _residents.pop(number, None)
    if job := _jobs.pop(number, None):
        job.steps.close()


def _resident_of(order: Order) -> object:
    """The copy that came first, unless the worker has been too full to keep it."""
    resident = _residents.pop(order.home, order.resident)
    while _residents and sys.getallocatedblocks() > _MOST_OBJECTS:
        drop(next(iter(_residents)))
    _residents[order.home] = resident
    return resident


def _pickled_failure(error: BaseException) -> bytes:
    """SystemExit would stop the server, and not every exception can be pickled and made again."""
    trace = "".join(traceback.format_exception(error))
    if isinstance(error, Exception):
        with suppress(Exception):
            pickled: bytes = cloudpickle.dumps(Result(error=error, trace=trace))
            pickle.loads(pickled)
            return pickled
    return pickle.dumps(Result(error=RuntimeError(summary_of(error)), trace=trace))
