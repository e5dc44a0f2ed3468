"""Running one of the lecturer's checks on one student's functions."""

import traceback
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

from puzzles_widgets.engine.bots.errors import summary_of
from puzzles_widgets.files.printable import printable
from puzzles_widgets.language import speaking
from puzzles_widgets.search.checks.failure import CheckFailure

from .calls import Callee, RemoteFunction, Stopped
from .faults import Fault

_LONGEST_REASON = 600
_LONGEST_DETAILS = 6_000


@dataclass(frozen=True)
class Check:
    """A function that raises unless it is content with some functions of a student's."""

    function: Callable[..., object]
    names: tuple[str, ...]
    """The names of those, in the order in which it takes them."""
    description: str


class Trial(NamedTuple):
    """A check that is yet to be run on a student, who is the only one of `names`."""

    number: int
    names: tuple[str, ...]
    check: str


@dataclass(frozen=True)
class Verdict:
    """What came of a trial."""

    fixture: Trial
    reason: str = ""
    """Why it failed, or "" if it passed."""
    details: str = ""
    picture: str = ""
    """The failing case as SVG, if there is one."""
    is_doubtful: bool = False
    """Whether the check itself raised something other than an assertion, and so may be broken."""
    guards: tuple[str, ...] = ()

    @property
    def has_passed(self) -> bool:
        return not self.reason

    @property
    def lacks_a_module(self) -> bool:
        return ModuleNotFoundError.__name__ in self.reason


def verdict_on_fault(trial: Trial, fault: Fault) -> Verdict:
    where = f" ({fault._location})" if fault._location else ""
    return Verdict(trial, fault.reason + where, fault.traceback)


@speaking("en")
def run_check(trial: Trial, check: Check, callee: Callee) -> Verdict:
    """Run a check. One that raises before it has called the student's code is itself broken."""
    functions = [RemoteFunction(name, callee) for name in check.names]
    try:
        returned = check.function(*functions)
    except Stopped as stopped:
        return verdict_on_fault(trial, stopped.fault)
    except KeyboardInterrupt:
        raise
    except BaseException as error:  # pytest's failures are no Exception
        if not any(function.was_called for function in functions):
            raise ValueError(f"The check {trial.check} is broken: {summary_of(error)}") from error
        return _verdict_on(trial, error)
    if returned is not None:
        raise ValueError(
            f"The check {trial.check} returned {returned!r:.40}, which would pass everyone. "
            "A check fails by raising, so use assert."
        )
    return Verdict(trial)


def _verdict_on(trial: Trial, error: Any) -> Verdict:
    picture = ""
    details = getattr(error, "students_traceback", "")
    is_doubtful = False
    if isinstance(error, CheckFailure):
        reason = error._finding.verdict
        details = error._finding.details
        picture = error._picture
    elif details:
        reason = f"It raised {summary_of(error)}"
    elif isinstance(error, AssertionError):
        reason = str(error) or f"This does not hold: {_last_line(error)}"
    else:
        reason = f"The check could not go on with its answer: {summary_of(error)}"
        is_doubtful = isinstance(error, Exception)
    reason = printable(reason.strip() or "It failed.")[:_LONGEST_REASON]
    return Verdict(trial, reason, printable(details)[:_LONGEST_DETAILS], picture, is_doubtful)


def _last_line(error: BaseException) -> str:
    return traceback.extract_tb(error.__traceback__)[-1].line or "an assertion"
