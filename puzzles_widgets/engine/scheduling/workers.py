"""Slow work in another process. A server has one event loop for all its games, and workers."""

import time
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import partial
from typing import Any, Protocol, TypeVar

from .steps import steps_of

T = TypeVar("T")


class Remote(Protocol):
    """A server's workers, as one game sees them."""

    def call(self, function: Callable[..., T], *arguments: Any) -> T:
        """Call a function in a worker, and wait for its result."""

    def follow(
        self,
        work: partial[Any],
        should_stop: Callable[[], bool],
        *,
        pinned: object = None,
        is_ours: bool = True,
    ) -> Generator[Any, None, Any]:
        """Run the steps of `work()` in a worker, and yield what they yield.

        With `pinned`, they are those of `work(pinned)`. That object is copied to the worker once,
        and stays there for later calls. Code that is not ours may be slow to yield, so it has
        workers of its own.
        """

    def forget(self, pinned: object) -> None:
        """Free a pinned object's copy. That also happens when the object itself is gone."""

    def giving_way(self, items: Iterable[T]) -> Iterable[T]:
        """The same items, with a chance for other games to run between two of them."""


_remote: ContextVar[Remote | None] = ContextVar("remote", default=None)
_clock: ContextVar[Callable[[], float]] = ContextVar("clock", default=time.monotonic)


def current_remote() -> Remote | None:
    """The server's workers, or None if this is not a server."""
    return _remote.get()


@contextmanager
def working_through(remote: Remote) -> Iterator[None]:
    """Send slow work to these workers meanwhile."""
    token = _remote.set(remote)
    try:
        yield
    finally:
        _remote.reset(token)


def in_worker(function: Callable[..., T], *arguments: Any) -> T:
    """Call `function(*arguments)`: on a server in a worker process, and elsewhere directly.

    Only this game waits for it. The function should change nothing, and its arguments and result
    must be fit to pickle.

    >>> in_worker(sum, [1, 2, 3])
    6
    """
    remote = _remote.get()
    return remote.call(function, *arguments) if remote else function(*arguments)


def steps_in_worker(
    function: Callable[..., Any], *arguments: Any, should_stop: Callable[[], bool]
) -> Generator[Any, None, Any]:
    """The steps of `function(*arguments, should_stop=should_stop)`, on a server in a worker.

    Use it in a widget's `overlay` or `in_background`. The function is a generator function, or a
    stepwise one. On a server the game goes on meanwhile, and of all that is yielded in one slice of
    time, only the newest comes back. Once `should_stop()` is true there, the work is dropped and
    its result is None.
    """
    if remote := _remote.get():
        return remote.follow(partial(function, *arguments, should_stop=never), should_stop)
    steps = steps_of(function) or function
    return steps(*arguments, should_stop=should_stop)


def giving_way(items: Iterable[T]) -> Iterable[T]:
    """The items of a long loop. Between two of them a server may answer its other games.

    >>> sum(giving_way([1, 2, 3]))
    6
    """
    remote = _remote.get()
    return remote.giving_way(items) if remote else items


def work_clock() -> float:
    """A clock in seconds, for a time limit.

    In a server's worker it counts only this work's processor time. Elsewhere it is
    `time.monotonic`.
    """
    clock = _clock.get()
    return clock()


@contextmanager
def timed_by(clock: Callable[[], float]) -> Iterator[None]:
    """Have `work_clock` read this clock meanwhile."""
    token = _clock.set(clock)
    try:
        yield
    finally:
        _clock.reset(token)


def never() -> bool:
    """The `should_stop` of work that is always wanted."""
    return False
