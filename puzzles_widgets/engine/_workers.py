"""Slow work in another process. A server has one event loop for all its games, and workers."""

from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import partial
from typing import Any, Protocol, TypeVar

T = TypeVar("T")
News = TypeVar("News")


class Remote(Protocol):
    """A server's workers, as one game sees them."""

    def call(self, function: Callable[..., T], *arguments: Any) -> T: ...

    def follow(
        self,
        work: Callable[..., Generator[News, None, T]],
        should_stop: Callable[[], bool],
        *,
        keeper: object = None,
        is_ours: bool = True,
    ) -> Generator[News | None, None, T | None]:
        """The steps of `work()`. With a keeper it is `work(memory)`, a dict that stays in a worker.

        Code that is not ours may be slow to yield, so it is kept apart.
        """

    def forget(self, keeper: object) -> None:
        """Free a keeper's memory. That also happens when the keeper is gone."""


_remote: ContextVar[Remote | None] = ContextVar("remote", default=None)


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
    steps: Callable[..., Generator[News, None, T]], *arguments: Any, should_stop: Callable[[], bool]
) -> Generator[News | None, None, T | None]:
    """The generator `steps(*arguments, should_stop=should_stop)`. A server runs it in a worker.

    There the game goes on meanwhile. Of what it yields, only the newest of each slice of time
    comes back. Once `should_stop()` is true it is dropped, and its result is None.
    """
    if remote := _remote.get():
        return remote.follow(partial(steps, *arguments, should_stop=never), should_stop)
    return steps(*arguments, should_stop=should_stop)


def never() -> bool:
    return False
