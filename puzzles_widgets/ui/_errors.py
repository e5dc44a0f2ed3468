"""How an error is put to whoever is looking at the widget."""

import re
import sys
import traceback

from ..engine._bots import BotError, describe_error

_NOT_THE_USERS = {"puzzles_widgets", "ipycanvas", "ipywidgets", "traitlets"}
_WORDED_FOR_PEOPLE = (ValueError, RuntimeError, OSError)


def explain(error: BaseException) -> str:
    """An error's message and, if it came from a user's own code, its traceback.

    Folders are left out of the traceback: a served page's visitors are not to see them.
    """
    headline = f"{type(error).__name__}: {error}"
    if isinstance(error, BotError):
        text = describe_error(error) if _is_users(error.__cause__) else str(error)
    elif _is_users(error):
        text = f"{headline}\n\n{describe_error(error)}"
    else:
        text = (isinstance(error, _WORDED_FOR_PEOPLE) and str(error)) or headline
    return re.sub(r'File "[^"\n]*[/\\]', 'File "', text)


def _is_users(error: BaseException | None) -> bool:
    frames = traceback.walk_tb(error.__traceback__ if error else None)
    packages = {frame.f_globals.get("__name__", "").partition(".")[0] for frame, _ in frames}
    return bool(packages - _NOT_THE_USERS - sys.stdlib_module_names)
