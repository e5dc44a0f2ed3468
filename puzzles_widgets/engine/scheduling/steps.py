"""Slow work in steps. A browser has no threads, so there a search must take turns with clicks."""

import functools
import inspect
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, ParamSpec, Protocol, TypeVar, cast

from puzzles_widgets.language import speaking

P = ParamSpec("P")
T = TypeVar("T")
T_co = TypeVar("T_co", covariant=True)

Steps = Generator[None, None, T]
"""The type of slow work: a generator that yields where it can be put aside, and returns a T."""

_is_slice_over: ContextVar[Callable[[], bool] | None] = ContextVar("slice", default=None)


def should_yield() -> bool:
    """Whether a stepwise function has used up its slice of time. On a thread it is never true.

    Ask it where yielding is costly, as it is deep in a recursion.
    """
    is_over = _is_slice_over.get()
    return is_over is not None and is_over()


@contextmanager
def time_slice(is_over: Callable[[], bool] | None) -> Iterator[None]:
    """Have `should_yield` ask `is_over` meanwhile. With None, there is no need to yield."""
    token = _is_slice_over.set(is_over)
    try:
        yield
    finally:
        _is_slice_over.reset(token)


def finish(steps: Steps[T]) -> T:
    """Do all the steps at once."""
    with time_slice(None):
        while True:
            try:
                next(steps)
            except StopIteration as end:
                return cast(T, end.value)


def spoken_in(language: str, steps: Steps[None]) -> Steps[None]:
    """The same steps in a language, which is not left set for the work that runs between them."""
    while True:
        with speaking(language):
            try:
                next(steps)
            except StopIteration:
                return
        yield


class Stepwise(Protocol[P, T_co]):
    """A plain function, with the generator function that it was made from."""

    def __call__(self, *arguments: P.args, **keywords: P.kwargs) -> T_co: ...

    def steps(self, *arguments: P.args, **keywords: P.kwargs) -> Steps[T_co]: ...


def stepwise(steps: Callable[P, Steps[T]]) -> Stepwise[P, T]:
    """A decorator that lets a slow bot share its time, in a browser or on a server.

    Write the bot as a generator that returns its move. It may be put aside at each `yield`, so
    yield at least every tenth of a second. A widget in a browser then answers clicks in between,
    and gives it all of its time, where a plain function gets at most 0.25 seconds.

    To its callers it is a plain function, and `.steps` is the generator function. Calling it takes
    a single step however long, so inside another stepwise bot write `yield from bot.steps(...)`.
    `alpha_beta` and `monte_carlo` are stepwise, and so are `best_move`, `hint` and `solve`.

    >>> @stepwise
    ... def total(numbers):
    ...     so_far = 0
    ...     for number in numbers:
    ...         so_far += number
    ...         yield
    ...     return so_far
    >>> total([1, 2, 3]), len(list(total.steps([1, 2, 3])))
    (6, 3)
    """
    if not inspect.isgeneratorfunction(steps):
        raise TypeError(f"stepwise takes a function with a `yield` in it, not {steps!r}.")

    @functools.wraps(steps)
    def plain(*arguments: P.args, **keywords: P.kwargs) -> Any:
        return finish(steps(*arguments, **keywords))

    # help() should not say that it returns a generator.
    signature = inspect.signature(steps).replace(return_annotation=inspect.Signature.empty)
    vars(plain).update(steps=steps, __signature__=signature)
    return cast(Stepwise[P, T], plain)


def steps_of(function: Callable[..., T]) -> Callable[..., Steps[T]] | None:
    """The generator function behind a stepwise function or a partial of one. Otherwise None."""
    if isinstance(function, functools.partial):
        steps = steps_of(function.func)
        return functools.partial(steps, *function.args, **function.keywords) if steps else None
    if inspect.ismethod(function):
        steps = steps_of(function.__func__)
        return functools.partial(steps, function.__self__) if steps else None
    # Another decorator may have copied `steps` to its wrapper, which must not be passed over.
    steps = getattr(function, "steps", None)
    return steps if steps is getattr(function, "__wrapped__", None) else None
