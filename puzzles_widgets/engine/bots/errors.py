"""A bot's mistakes, and tracebacks that show a student only their own code."""

import os
import sys
import traceback
from pathlib import Path
from types import FrameType

_PACKAGE = str(Path(__file__).parents[2]) + os.sep
_NOT_THE_USERS = {"puzzles_widgets", "ipycanvas", "ipywidgets", "traitlets"}


class BotError(RuntimeError):
    """A bot raised an exception, or returned something other than a legal move."""


class HeuristicError(BotError):
    """A search's heuristic raised the exception that is this one's cause."""


def summary_of(error: BaseException) -> str:
    """The error's type and message."""
    lines = traceback.format_exception_only(error)
    # A syntax error's source line comes first, indented; notes come last.
    return next(line for line in lines if not line.startswith(" ")).strip()


def describe_error(error: BaseException) -> str:
    """An error's message, then a traceback that starts in the user's own code."""
    if not isinstance(error, BotError):
        return "".join(traceback.format_exception(without_our_frames(error))).strip()
    if error.__cause__ is None:
        return str(error)
    return f"{error}\n\n{describe_error(error.__cause__)}"


def is_from_users_code(error: BaseException | None) -> bool:
    """Whether any of an error's traceback is outside this package and the libraries under it."""
    if error is None:
        return False
    modules = [_module_of(frame) for frame, _ in traceback.walk_tb(error.__traceback__)]
    packages = {module.partition(".")[0] for module in modules}
    return bool(packages - _NOT_THE_USERS - sys.stdlib_module_names)


def without_our_frames(error: BaseException) -> BaseException:
    """The error, with its traceback cut to start in the user's own code, if it gets there."""
    rest = error.__traceback__
    while rest and _is_our_frame(rest.tb_frame):
        rest = rest.tb_next
    # A file that does not compile has no frame of its own, and says where it is wrong.
    if rest or isinstance(error, SyntaxError):
        return error.with_traceback(rest)
    return error


def _is_our_frame(frame: FrameType) -> bool:
    is_in_package = frame.f_code.co_filename.startswith(_PACKAGE)
    return is_in_package or _module_of(frame).startswith(("traitlets", "ipywidgets"))


def _module_of(frame: FrameType) -> str:
    name: str = frame.f_globals.get("__name__", "")
    return name
