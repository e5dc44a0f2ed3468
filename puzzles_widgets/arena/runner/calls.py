"""Calling a student's function in its own process, as if it were here.

A check's own code stays with the referee, where the student's can neither read it nor change it.
Arguments go out as a pickle, and only plain data comes back. If the call is being traced, that
includes each move that it played, and those are played again here.
"""

import contextlib
import json
import pickle
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple, Protocol

from puzzles_widgets.engine import IllegalMoveError, State
from puzzles_widgets.engine.state import choices_in
from puzzles_widgets.search.tracing.recording import Log, current_log, recording
from puzzles_widgets.search.tracing.transcript import Transcript, replay

from .answers import read_error, read_value, write_error, write_value
from .faults import Fault, Forfeit
from .limits import LONGEST_ANSWER

_functions_here: dict[str, Any] = {}
"""In a student's process, the functions that the present check has named."""


class _Request(NamedTuple):
    function: Callable[..., Any]
    calls: Sequence[tuple[Any, ...]]
    """The positional arguments of each call."""
    keywords: Mapping[str, Any]
    is_traced: bool


class Callee(Protocol):
    """The process that has a student's functions."""

    name: str

    def pack(self, request: object) -> bytes: ...

    def call(self, request: bytes) -> str: ...


class Stopped(BaseException):
    """The student's process has failed. No check's `except Exception` may pass over that."""

    def __init__(self, fault: Fault) -> None:
        super().__init__(fault)
        self.fault = fault


class RemoteFunction:
    """A stand-in for one of a student's functions. It may be passed to another of them."""

    def __init__(self, name: str, callee: Callee) -> None:
        self.__name__ = name
        self._callee = callee
        self.was_called = False

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        [result] = self._ask([arguments], keywords)
        return result

    def _for_each(self, arguments: Sequence[Any]) -> list[Any]:
        """Its result for each of many arguments, in one journey."""
        return self._ask([(argument,) for argument in arguments], {})

    def _ask(self, calls: Sequence[tuple[Any, ...]], keywords: Mapping[str, Any]) -> list[Any]:
        given = [*calls[0], *keywords.values()]
        start = _first_state(given)
        is_traced = current_log() is not None and start is not None and len(calls) == 1
        request = self._callee.pack(_Request(self, calls, keywords, is_traced))
        for each in (self, *given):
            if isinstance(each, RemoteFunction):
                each.was_called = True
        try:
            answer = json.loads(self._callee.call(request))
            if is_traced:
                _play_again(start, answer["steps"])
            error = read_error(answer["error"]) if "error" in answer else None
            samples = _Samples(given)
            results = [read_value(result, samples) for result in answer.get("results", ())]
            if error is None and len(results) != len(calls):
                raise ValueError("There must be a result for each call.")
        except Forfeit as forfeit:
            raise Stopped(forfeit.fault) from None
        except IllegalMoveError as illegal:
            raise IllegalMoveError(f"It played a move that is not legal. {illegal}") from None
        except Exception:
            reason = f"{self._callee.name} wrote into its line to the referee."
            raise Stopped(Fault(self._callee.name, "error", reason)) from None
        if error:
            raise error
        return results

    def __reduce__(self) -> tuple[Any, ...]:
        return _function_called, (self.__name__,)

    def __repr__(self) -> str:
        return f"<function {self.__name__}>"


class _Samples:
    """The values whose classes a result may have: the arguments, and then any state's moves."""

    def __init__(self, arguments: Sequence[Any]) -> None:
        self._arguments = arguments

    def __iter__(self) -> Iterator[Any]:
        yield from self._arguments
        for argument in self._arguments:
            if isinstance(argument, State):
                yield from choices_in(argument)


def _play_again(start: Any, steps: Sequence[Any]) -> None:
    """Add a transcript to the log that is being kept here."""
    log = current_log()
    assert log is not None
    length = len(log)
    log[length:] = replay(start, steps)  # in place of the same plays without their values


def _first_state(arguments: Sequence[Any]) -> Any:
    return next((each for each in arguments if isinstance(each, State)), None)


# In the student's process


def offer(functions: Mapping[str, Any]) -> None:
    _functions_here.clear()
    _functions_here.update(functions)


def _function_called(name: str) -> Any:
    return _functions_here[name]


def answer_to(data: bytes) -> str:
    """Make the calls in a request, and write what came of them."""
    function, calls, keywords, is_traced = pickle.loads(data)
    start = _first_state([*calls[0], *keywords.values()])
    answer: dict[str, Any] = {}
    untraced: contextlib.nullcontext[Log] = contextlib.nullcontext([])
    with recording(start) if is_traced else untraced as log:
        try:
            results = [function(*arguments, **keywords) for arguments in calls]
            answer["results"] = list(map(write_value, results))
        except MemoryError:
            raise
        except Exception as error:
            answer["error"] = write_error(error)
    if is_traced:
        answer["steps"] = Transcript(start, log).steps
    text = json.dumps(answer, separators=(",", ":"), default=write_value)
    if len(text) > LONGEST_ANSWER:
        problem = f"Its answer, with any moves that it played, is over {LONGEST_ANSWER:,} bytes."
        return json.dumps({"error": write_error(ValueError(problem)), "steps": []})
    return text
