"""Logging every `play` that a search makes, with no help from the search.

While a search is recorded, the `play` of its states' class is wrapped. So the search gets real
states, which compare, hash and unpack as they always do. Other threads' plays are not logged.
"""

import contextlib
import enum
import functools
import gc
import threading
from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any, TypeVar

from puzzles_widgets.engine import State
from puzzles_widgets.engine.bots.thoughts import is_number

T = TypeVar("T")

MOST_STEPS = 3_000_000

Log = list[Any]
"""Three items for each step: a state, a move and the next state, or a state, a `Note` and a number.

It is flat, as a tuple for each step would slow a quick game's search a good deal.
"""
ITEMS_IN_A_STEP = 3


class Note(enum.Enum):
    """What stands in a move's place, in a step that gives a state a number."""

    VALUE = "value"
    HEURISTIC = "heuristic"


class TooLongError(RuntimeError):
    """A search has made more states than a trace can hold."""


class _ThisThread(threading.local):
    log: Log | None = None


_this_thread = _ThisThread()
_lock = threading.Lock()
_users: Counter[type] = Counter()
"""How many recordings need each class that is wrapped."""
_own_methods: dict[type, dict[str, Any]] = {}


def show_value(state: Any, value: T) -> T:
    """Show a number beside a state in the trace, and return the number. Untraced, it only returns.

    Wrap what a search returns, as in `return show_value(state, best)`.
    """
    log = _this_thread.log
    if log is not None:
        if not (hasattr(state, "play") and is_number(value)):
            given = f"{type(state).__name__} and {value!r:.80}"
            raise TypeError(f"show_value takes a state and then a number, not a {given}.")
        log += (state, Note.VALUE, value)
    return value


def steps_in(log: Log) -> Iterator[tuple[Any, Any, Any]]:
    items = iter(log)
    return zip(items, items, items, strict=True)


def current_log() -> Log | None:
    """The log that this thread's plays go to, if they are being recorded."""
    return _this_thread.log


class WatchedFunction:
    """A function that is passed to a search. If it gives a state a number, it is a heuristic."""

    def __init__(self, function: Callable[..., Any], log: Log) -> None:
        self.__wrapped__ = function
        self._log = log

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        log = self._log
        start = len(log)
        answer = self.__wrapped__(*arguments, **keywords)
        is_of_a_state = bool(arguments) and hasattr(arguments[0], "play")
        if is_of_a_state and is_number(answer) and not isinstance(answer, bool):
            log[start:] = (arguments[0], Note.HEURISTIC, answer)  # Its plays are not the search's.
        return answer

    def __getattr__(self, name: str) -> Any:
        return getattr(self.__wrapped__, name)

    def __reduce__(self) -> tuple[Any, ...]:
        return functools.partial, (self.__wrapped__,)  # The log stays in this process.


@contextlib.contextmanager
def recording(state: Any) -> Iterator[Log]:
    """A block in which this thread's plays on states like this one are logged."""
    classes = _classes_with_rules(type(state))
    outer_log = _this_thread.log
    log: Log = []
    with _lock:
        for class_ in classes:
            _wrap(class_)
    _this_thread.log = log
    try:
        with collector_paused():
            yield log
    finally:
        _this_thread.log = outer_log
        with _lock:
            for class_ in classes:
                _unwrap(class_)


@contextlib.contextmanager
def collector_paused() -> Iterator[None]:
    """A block that keeps many objects. Looking for garbage among them would double its time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def _classes_with_rules(state_class: type) -> list[type]:
    """The class, with its bases and any of its file's classes that have a `play` of their own.

    A game may have a class of states for each of its phases.
    """
    relatives = [each for each in subclasses_of(State) if each.__module__ == state_class.__module__]
    bases = {base for each in (state_class, *relatives) for base in each.__mro__}
    return [base for base in bases - {State} if _WRAPPERS.keys() & vars(base).keys()]


def subclasses_of(base: type) -> list[type]:
    """Every subclass, at any depth. Of two with one base, the older is first."""
    children: list[type] = base.__subclasses__()
    found = []
    for subclass in children:
        found += [subclass, *subclasses_of(subclass)]
    return found


def _wrap(class_: type) -> None:
    _users[class_] += 1
    if _users[class_] == 1:
        own = {name: vars(class_)[name] for name in _WRAPPERS if name in vars(class_)}
        _own_methods[class_] = own
        for name, method in own.items():
            setattr(class_, name, functools.wraps(method)(_WRAPPERS[name](method)))


def _unwrap(class_: type) -> None:
    _users[class_] -= 1
    if _users[class_] == 0:
        del _users[class_]
        for name, method in _own_methods.pop(class_).items():
            setattr(class_, name, method)


def _logged(play: Callable[..., Any]) -> Callable[..., Any]:
    most_items = MOST_STEPS * ITEMS_IN_A_STEP

    def logged_play(state: Any, *arguments: Any, **keywords: Any) -> Any:
        log = _this_thread.log
        if log is None:
            return play(state, *arguments, **keywords)
        start = len(log)
        if start >= most_items:
            raise TooLongError(f"A trace holds {MOST_STEPS:,} steps. Does the search ever end?")
        after = play(state, *arguments, **keywords)
        move = arguments[0] if arguments else next(iter(keywords.values()))
        log[start:] = (state, move, after)  # in place of any plays that the rules made
        return after

    return logged_play


def _unlogged(moves: Callable[..., Any]) -> Callable[..., Any]:
    """Rules may try a move to see if it is legal, and that is no part of the search."""

    def unlogged_moves(state: Any, *arguments: Any, **keywords: Any) -> Any:
        log = _this_thread.log
        if log is None:
            return moves(state, *arguments, **keywords)
        start = len(log)
        legal = moves(state, *arguments, **keywords)
        del log[start:]
        return legal

    return unlogged_moves


_WRAPPERS = {"play": _logged, "moves": _unlogged}
