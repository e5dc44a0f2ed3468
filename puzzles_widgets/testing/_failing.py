"""Turning what goes wrong in a game into an AssertionError that says where."""

import contextlib
from collections.abc import Iterator

from ..engine.internal import summary_of


class Broken(Exception):
    """A game breaks a promise that the engine relies on."""


def require(condition: object, problem: str) -> None:
    if not condition:
        raise Broken(problem)


@contextlib.contextmanager
def calling(what: str, advice: str = "") -> Iterator[None]:
    """Blame any exception on `what`."""
    try:
        yield
    except Broken:
        raise
    except Exception as error:
        raise Broken(f"{what} raised {summary_of(error)}\n{advice}".strip()) from error
