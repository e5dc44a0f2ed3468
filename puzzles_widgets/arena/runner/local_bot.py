"""A bot that plays in the referee's own process, as it must in a browser."""

import contextlib
import functools
import io
import os
import random
import sys
import time
from collections.abc import Callable, Iterator
from time import monotonic as clock
from typing import Any

from puzzles_widgets.engine import View

from .calls import answer_to
from .confinement.access import Access, environment_in, holds_libraries
from .confinement.audit import Hook, hook_for
from .confinement.copy import Copy
from .confinement.guards import HOOKS
from .faults import Fault, Forfeit
from .limits import Limits
from .pickling import classes_in, pack, use_classes
from .processes.bot_host import Host
from .processes.protocol import IN_A_BOT, EncodedMove, encode_move, require_outside_a_bot
from .programs import Confined, Program, is_built_in


class LocalBot:
    """A stand-in for a bot's process. Nothing can stop the bot, so it is timed once it returns."""

    guards: tuple[str, ...] = ()

    def __init__(self, name: str, program: Program, limits: Limits) -> None:
        require_outside_a_bot()
        self.name = name
        self._limits = limits
        self._longest_move = limits.longest_move(is_built_in=is_built_in(program))
        self._seconds_for_check = 0.0
        self._host = Host()
        self._host.set_program(name, program)
        self._surroundings = Surroundings()
        self._environment = os.environ | {IN_A_BOT: "1"}
        self._copy: Copy | None = None
        self._hooks: list[Hook] = []
        if isinstance(program, Confined):
            self._confine(program)

    def load(self, seat: int, seed: int, view: View) -> None:
        with self._loading():
            self._host.start_game(seat, seed)

    def define(self, names: tuple[str, ...]) -> None:
        self._seconds_for_check = self._limits.check_time
        with self._loading():
            self._host.start_check(names)

    def pack(self, request: object) -> bytes:
        """A pickle that keeps the classes as they are, as it is read in this same process."""
        classes = classes_in(request)
        use_classes(classes)
        return pack(request, classes)

    def call(self, request: bytes) -> str:
        start = clock()
        with self._turn(self._seconds_for_check, self._limits.slow_to_check, loading=False):
            answer = answer_to(request)
        self._seconds_for_check -= clock() - start
        return answer

    def choose(self, view: View, number: int) -> tuple[Any, EncodedMove]:
        seconds = self._limits.move_time
        with self._turn(self._longest_move, self._limits.slow_to_move, loading=False):
            move = self._host.move(view, number, seconds, _deadline_in(seconds))
        return move, encode_move(view, move)

    def close(self) -> None:
        self._host.forget_users_modules()
        if self._copy:
            self._copy.close()

    def _loading(self) -> contextlib.AbstractContextManager[None]:
        """A turn in which the bot is loaded afresh."""
        self._host.forget_users_modules()
        self._surroundings.environment = self._environment
        if self._copy:
            self._surroundings.folder = self._copy.folder
            self._copy.refresh()
        return self._turn(self._limits.load_time, self._limits.slow_to_load, loading=True)

    def _confine(self, program: Confined) -> None:
        self._copy = Copy(program.home, program.files)
        self._host.copy = self._copy.folder
        self._environment = environment_in(self._copy.folder) | {IN_A_BOT: "1"}
        libraries = [folder for folder in sys.path if holds_libraries(folder)]
        self._surroundings.path = libraries  # or an import could find a file that it may not read
        game_files = [file for file in program.game_modules.values() if file]
        access = Access.to(self._copy.folder, [*libraries, *game_files, *program.game_data])
        self._hooks = [hook_for(access)]
        self.guards = (HOOKS,)

    @contextlib.contextmanager
    def _turn(self, seconds: float, if_late: str, *, loading: bool) -> Iterator[None]:
        """A block in which the bot runs, in its own surroundings. A fault raises `Forfeit`."""
        referees_surroundings = Surroundings()
        start = clock()
        self._surroundings.restore()
        try:
            with (
                contextlib.redirect_stdout(_Nowhere()),
                contextlib.redirect_stderr(_Nowhere()),
                _audited_by(self._hooks),
            ):
                yield
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            raise Forfeit(self._host.fault(error, loading=loading)) from None
        finally:
            self._surroundings = Surroundings()
            referees_surroundings.restore()
        taken = clock() - start
        if taken > seconds:
            reason = f"{self.name} {if_late} It took {taken:.2f} s."
            raise Forfeit(Fault(self.name, "time", reason))


def _deadline_in(seconds: float) -> Callable[[], bool]:
    """A function that says whether so many seconds have passed."""
    end = time.monotonic() + seconds
    return lambda: time.monotonic() > end


@contextlib.contextmanager
def _audited_by(hooks: list[Hook]) -> Iterator[None]:
    if not hooks:
        yield
        return
    in_force = _hooks_in_force()
    in_force[:] = hooks
    try:
        yield
    finally:
        in_force.clear()


@functools.cache
def _hooks_in_force() -> list[Hook]:
    """A list of hooks that can be emptied again, as Python's own cannot."""
    hooks: list[Hook] = []

    def call_each(event: str, arguments: tuple[Any, ...]) -> None:
        for hook in hooks:
            hook(event, arguments)

    sys.addaudithook(call_each)
    return hooks


class Surroundings:
    """What a bot changes in a process: the folder, the variables, the import path and `random`."""

    def __init__(self) -> None:
        self.folder = os.getcwd()
        self.environment = dict(os.environ)
        self.path = sys.path.copy()
        self._random = random.getstate()

    def restore(self) -> None:
        if os.getcwd() != self.folder:  # JupyterLite would ask the page
            os.chdir(self.folder)
        os.environ.clear()
        os.environ.update(self.environment)
        sys.path[:] = self.path
        random.setstate(self._random)


class _Nowhere(io.StringIO):
    """A stream that discards what is written to it."""

    def write(self, text: str) -> int:
        return len(text)
