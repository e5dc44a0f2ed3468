"""Faults, by which a bot forfeits a game, and how an exception in a bot becomes one."""

import linecache
import os
import traceback
from collections.abc import Container
from dataclasses import dataclass, field
from typing import Literal

from puzzles_widgets.engine import BotError
from puzzles_widgets.engine.bots.errors import describe_error, summary_of
from puzzles_widgets.files.printable import printable

from .installation import is_installed

_LONGEST_REASON = 600
_LONGEST_LOCATION = 200
_LONGEST_TRACEBACK = 4000

FaultKind = Literal["import", "error", "illegal move", "time", "exit", "memory"]


@dataclass(frozen=True)
class Fault:
    """A failure, such as a crash or an illegal move, by which a bot lost a game.

    If neither of two bots can be loaded, both lose. With three or four seats, a tournament's game
    goes on while two bots are left, and the referee moves at random for a bot with a fault. An
    error in the game's own rules is no bot's fault, and is raised.

    The `kind` says what the bot did:

    - `"import"`: it did not compile, raised while loading, or is not a function of one or two
      arguments.
    - `"error"`: it raised an exception, as `input()` does.
    - `"illegal move"`: it returned something that is not in `view.moves()`.
    - `"time"`: it took over 1.25 * `move_time` + 0.1 s for a move, or over `load_time` to load.
      The reason gives the processor time that it used.
    - `"exit"`: it exited or crashed.
    - `"memory"`: it ran out of memory.
    """

    bot: str
    """The bot's name."""
    kind: FaultKind
    """One of the six kinds above."""
    reason: str
    """A sentence or two that name the bot."""
    traceback: str = ""
    """The traceback from the bot's own code onwards, if it raised an exception."""
    _location: str = field(default="", repr=False)
    """The file, number and text of the bot's own line that raised it."""

    def __post_init__(self) -> None:
        for name in ("reason", "traceback", "_location"):
            object.__setattr__(self, name, printable(getattr(self, name)))

    @property
    def _lacks_a_module(self) -> bool:
        return ModuleNotFoundError.__name__ in self.reason

    @property
    def _was_refused(self) -> bool:
        """Whether the bot tried something that its confinement forbids."""
        return PermissionError.__name__ in self.reason


class Forfeit(Exception):
    """The exception that brings a fault to the referee."""

    def __init__(self, fault: Fault) -> None:
        super().__init__(fault)
        self.fault = fault


def fault_from(error: BaseException, name: str, cells: Container[str], *, loading: bool) -> Fault:
    """The fault for an exception that came as the bot `name` was loading, or else moving.

    `cells` holds the file names of the notebook cells that the bot was written in.
    """
    raised: BaseException | None = error
    if isinstance(error, BotError):  # the engine's explanation, with any exception as its cause
        raised = error.__cause__
        summary = str(error)
    else:
        summary = summary_of(error)

    kind: FaultKind
    if isinstance(raised, MemoryError):
        kind = "memory"
        reason = f"{name} ran out of memory."
    elif loading:
        kind = "import"
        reason = f"{name} could not be loaded: {summary}"
    elif isinstance(raised, SystemExit):
        kind = "exit"
        reason = f"{name} called exit() instead of returning a move."
    else:
        kind = "error" if raised else "illegal move"
        reason = summary if isinstance(error, BotError) else f"{name} raised {summary}"
    if isinstance(raised, EOFError):
        reason += ". Nobody can answer input() in a tournament."

    reason = _shortened(reason, _LONGEST_REASON)
    if not raised or kind == "memory":
        return Fault(name, kind, reason)
    details = _shortened(describe_error(raised), _LONGEST_TRACEBACK)
    location = _shortened(_location_of(raised, cells), _LONGEST_LOCATION)
    return Fault(name, kind, reason, details, location)


def _location_of(error: BaseException, cells: Container[str]) -> str:
    """The bot's own line that raised, such as "greedy.py, line 2: return 1 / 0", or else ""."""
    frames = [
        (frame.f_code.co_filename, number, frame.f_code.co_name)
        for frame, number in traceback.walk_tb(error.__traceback__)
    ]
    if isinstance(error, SyntaxError) and error.filename and error.lineno:
        frames.append((error.filename, error.lineno, "<module>"))  # it never got a frame
    location = ""
    bots_folder = None
    for filename, number, function in frames:
        if is_installed(filename):
            continue
        text = linecache.getline(filename, number or 0).strip()
        if not text:
            continue
        folder = os.path.dirname(os.path.abspath(filename))
        if bots_folder is None:
            bots_folder = folder
        if folder == bots_folder:  # the bot or a helper beside it, and not a game kept elsewhere
            # A cell's file name is a number that its author has never seen.
            source = f"{function}() in a cell" if filename in cells else os.path.basename(filename)
            location = f"{source}, line {number}: {text}"
    return location


def _shortened(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[: most // 2]} … {text[-most // 2 :]}"
