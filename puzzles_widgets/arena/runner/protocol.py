"""What passes between the referee and a bot's process.

Bots and views go out as pickles. Moves and faults come back as plain data, because nothing that a
bot sends is trusted.
"""

import functools
import io
import linecache
import marshal
import os
import pickle
import re
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from types import CodeType, FunctionType
from typing import Any, Literal

import cloudpickle

from puzzles_widgets.engine import View

READY = b"puzzles_widgets: ready\n"
"""The first line from a process, once Python has started."""
IN_A_BOT = "PUZZLES_WIDGETS_BOT"
STANDARD_LIBRARY = os.path.dirname(os.path.abspath(os.__file__))
THIS_PACKAGE = os.path.abspath(os.path.join(__file__, "..", "..", ".."))
_CACHED_FUNCTION = type(functools.cache(len))
_classes_received: list[type] = []


# Right-to-left keyboards type these marks into honest names, which read the same without them.
_DIRECTION_MARKS = re.compile(r"[\u061c\u200e\u200f]")
_BLANKS = re.compile(r"[\t\v\f\r\x85\u2028\u2029]")
# Not every format character: Persian and emoji need the joiners, and flags need the tags.
_CONTROLS = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u206f]")


FaultKind = Literal["import", "error", "illegal move", "time", "exit", "memory"]
EncodedMove = tuple[int, str]
"""A move's index among the legal moves, and its repr."""


def require_outside_a_bot() -> None:
    if IN_A_BOT in os.environ:  # a script in the bots' folder would start itself without end
        raise RuntimeError(
            "A bot's file cannot run a tournament or check_bot as it loads. Put the call under "
            '`if __name__ == "__main__":`'
        )


def pack(value: object, sent: Sequence[type] = ()) -> bytes:
    """A pickle in which classes already `sent` go by number, saving a millisecond each."""
    return Pickler(value, sent).data


def classes_in(value: object) -> list[type]:
    """The classes that a pickle of `value` needs. They are sent once, to `receive_classes`."""
    return Pickler(value).classes


def receive_classes(data: bytes) -> None:
    _classes_received[:] = pickle.loads(data)


def _received_class(number: int) -> type:
    return _classes_received[number]


def unpack(data: bytes, sent: Sequence[type]) -> Any:
    """Read a pickle in the process that made it, which still has the classes."""
    _classes_received[:] = sent
    return pickle.loads(data)


def pack_with_sources(value: object, sent: Sequence[type] = ()) -> tuple[bytes, dict[str, str]]:
    """A pickle, and for tracebacks the text of the cells that its functions come from."""
    pickler = Pickler(value, sent)
    cells = [name for name in pickler.filenames if not os.path.exists(name)]
    return pickler.data, {name: "".join(linecache.getlines(name)) for name in cells}


def is_installed(filename: str) -> bool:
    """Whether a file belongs to Python or a library, and not to the user."""
    filename = os.path.normpath(filename)  # Python 3.10 keeps a ".." that it was started with
    return filename.startswith((STANDARD_LIBRARY + os.sep, THIS_PACKAGE + os.sep)) or any(
        folder in filename for folder in ("site-packages", "dist-packages")
    )


class Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    """A pickle of what a notebook defines, for a process that never ran the notebook."""

    def __init__(self, value: object, sent: Sequence[type] = ()) -> None:
        self._sent = sent
        self.classes: list[type] = []
        self.filenames: set[str] = set()
        super().__init__(buffer := io.BytesIO())
        self.dump(value)
        self.data = buffer.getvalue()

    def reducer_override(self, value: Any) -> Any:
        if value is _received_class:
            return NotImplemented  # it is in every view, and cloudpickle is slow to say so
        if isinstance(value, CodeType):  # cloudpickle would drop the name that tracebacks need
            self.filenames.add(value.co_filename)
            return marshal.loads, (marshal.dumps(value),)
        if isinstance(value, type):
            if value in self._sent:
                return _received_class, (self._sent.index(value),)
            self.classes.append(value)
        if isinstance(value, FunctionType | type | _CACHED_FUNCTION):
            by_value = _travels_by_value(value.__module__) or "<locals>" in value.__qualname__
            # Left alone, a function under @cache is pickled as a name that nobody can look up.
            if by_value and isinstance(value, _CACHED_FUNCTION):
                return _cached, (value.__wrapped__, value.cache_parameters())
        return super().reducer_override(value)


def _cached(function: Callable[..., Any], parameters: dict[str, Any]) -> Any:
    return functools.lru_cache(**parameters)(function)


def _travels_by_value(name: str) -> bool:
    """Whether a module is out of `import`'s reach, as one that an autograder loads by path is."""
    module = sys.modules.get(name)
    if module is None or name == "__main__":
        return True
    filename = getattr(module, "__file__", None)
    if filename is None or is_installed(filename):
        return False
    stem = os.path.splitext(os.path.abspath(filename))[0].removesuffix(os.sep + "__init__")
    if any(stem == os.path.abspath(os.path.join(top, *name.split("."))) for top in sys.path):
        return False
    cloudpickle.register_pickle_by_value(module)
    return True


def encode_move(view: View, move: Any) -> EncodedMove:
    return tuple(view.moves()).index(move), repr(move)


def decode_move(view: View, encoded: EncodedMove) -> Any:
    """The move itself. The repr settles it when moves come from a set, whose order may differ.

    >>> from types import SimpleNamespace
    >>> decode_move(SimpleNamespace(moves=lambda: ["rock", "paper"]), (0, "'paper'"))
    'paper'
    """
    index, text = encoded
    moves = tuple(view.moves())
    return next((move for move in (moves[index], *moves) if repr(move) == text), moves[index])


@dataclass(frozen=True)
class Fault:
    """Why a bot lost a game without playing it out."""

    bot: str
    kind: FaultKind
    reason: str
    """A sentence or two that name the bot."""
    traceback: str = ""
    """From the bot's own code onwards, if it raised an exception."""
    _location: str = field(default="", repr=False)
    """The file, number and text of the bot's own line that raised it."""

    def __post_init__(self) -> None:
        for words in ("reason", "traceback", "_location"):
            vars(self)[words] = printable(vars(self)[words])

    @property
    def _lacks_a_module(self) -> bool:
        return ModuleNotFoundError.__name__ in self.reason

    @property
    def _was_refused(self) -> bool:
        return PermissionError.__name__ in self.reason


class Forfeit(Exception):
    """A fault on its way from a bot's process to the referee."""

    def __init__(self, fault: Fault) -> None:
        super().__init__(fault)
        self.fault = fault


def printable(text: str) -> str:
    r"""The text with nothing that moves a cursor or reorders letters, apart from its line ends.

    Controls are spelled out, so that a name with one does not pass for the name without.

    >>> print(printable("ada\x1b[2J"))
    ada\x1b[2J
    """
    text = text.encode(errors="replace").decode()  # no file or page can hold a lone surrogate
    text = _BLANKS.sub(" ", _DIRECTION_MARKS.sub("", text))
    return _CONTROLS.sub(lambda control: ascii(control[0])[1:-1], text)


def one_line(text: str) -> str:
    """The printable text, with spaces for its line ends."""
    return printable(text).replace("\n", " ")
