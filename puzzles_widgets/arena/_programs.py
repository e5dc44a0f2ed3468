"""A bot in a form that can travel to its own process and be loaded there afresh."""

import contextlib
import linecache
import os
import pickle
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from types import FunctionType, ModuleType
from typing import Any

from ..engine import BotError


@dataclass(frozen=True)
class Function:
    """A pickled bot, with the text of the notebook cells that it came from."""

    data: bytes
    cells: Mapping[str, str]

    def load(self) -> Any:
        for filename, source in self.cells.items():
            _show_in_tracebacks(filename, source)
        return pickle.loads(self.data)


@dataclass(frozen=True)
class Script:
    """The text of a file that defines `bot`."""

    path: str
    source: str

    def load(self) -> Any:
        folder, filename = os.path.split(self.path)
        if folder not in sys.path:
            sys.path.append(folder)  # last, so that a classmate's random.py hides nothing
        with contextlib.suppress(OSError):  # a cluster's worker may not have the folder
            os.chdir(folder)
        module = sys.modules["__bot__"] = ModuleType("__bot__")
        module.__file__ = self.path
        _show_in_tracebacks(filename, self.source)
        exec(compile(self.source, filename, "exec", dont_inherit=True), vars(module))
        if not callable(bot := vars(module).get("bot")):
            raise BotError(f"{filename} defines no function called `bot`.{_suggestion(module)}")
        return bot


@dataclass(frozen=True)
class Unreadable:
    """A file that was handed in but holds no program."""

    problem: str

    def load(self) -> Any:
        raise BotError(self.problem)


Program = Function | Script | Unreadable


def _suggestion(module: ModuleType) -> str:
    functions = [
        name
        for name, value in vars(module).items()
        if isinstance(value, FunctionType) and value.__module__ == module.__name__
    ]
    return f" If `{functions[-1]}` is the bot, add: bot = {functions[-1]}" if functions else ""


def _show_in_tracebacks(filename: str, source: str) -> None:
    lines = [f"{line}\n" for line in source.split("\n")]
    linecache.cache[filename] = (len(source), None, lines, filename)
