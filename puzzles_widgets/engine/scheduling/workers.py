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

    def call(self, function: Callable[..., T], *arguments: Any) -> T: ...

    def follow(
        self,
        work: partial[Any],
        should_stop: Callable[[], bool],
        *,
        resident: object = None,
        is_ours: bool = True,
    ) -> Generator[Any, None, Any]:
        """The steps of `work()`, or of `work(resident)`. A resident's copy stays in its worker.

        Code that is not ours may be slow to yield, so it is kept apart.
        """

    def forget(self, resident: object) -> None:
        """Free a resident's copy. That also happens when the resident itself is gone."""

    def giving_way(self, items: Iterable[T]) -> Iterable[T]: ...


_remote: ContextVar[Remote | None] = ContextVar("remote", default=None)
_clock: ContextVar[Callable[[], float]] = ContextVar("clock", default=time.monotonic)


def current_remote() -> Remote | None:
    return _remote.get()


@contextmanager
def working_through(remote: Remote) -> Iterator[None]:
    token = _remote.set(remote)
    try:
        yield
    finally:
        _remote.reset(token)


def in_worker(function: Callable[..., T], *arguments: Any) -> T:
    """`function(*arguments)`. A server calls it in a worker process, and only this game waits.

    So the function should change nothing, and its arguments and result must be fit to pickle.

    >>> in_worker(sum, [1, 2, 3])
    6
    """
    remote = _remote.get()
    return remote.call(function, *arguments) if remote else function(*arguments)


def steps_in_worker(
    function: Callable[..., Any], *arguments: Any, should_stop: Callable[[], bool]
) -> Generator[Any, None, Any]:
    """The steps of `function(*arguments, should_stop=should_stop)`. A server's worker takes them.

    The function is a generator function, or a stepwise one. On a server the game goes on
    meanwhile, and of all that is yielded in one slice of time, only the newest comes back. Once
    `should_stop()` is true there, the work is dropped and its result is None.
    """
    if remote := _remote.get():
        return remote.follow(partial(function, *arguments, should_stop=never), should_stop)
    return (steps_of(function) or function)(*arguments, should_stop=should_stop)


def giving_way(items: Iterable[T]) -> Iterable[T]:
    """The items of a long loop. Between two of them a server may answer its other games.

    >>> sum(giving_way([1, 2, 3]))
    6
    """
    remote = _remote.get()
    return remote.giving_way(items) if remote else items


def work_clock() -> float:
    """Seconds, for a time limit. In a server's worker they are this work's processor time."""
    return _clock.get()()


@contextmanager
def timed_by(clock: Callable[[], float]) -> Iterator[None]:
    token = _clock.set(clock)
    try:
        yield
    finally:
        _clock.reset(token)


def never() -> bool:
    return False
