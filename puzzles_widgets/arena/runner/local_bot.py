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

from .bot_host import Host
from .confinement.access import Access, environment_in, holds_libraries
from .confinement.audit import Hook, hook_for
from .confinement.copy import Copy
from .confinement.guards import HOOKS
from .limits import Limits
from .programs import Confined, Program, is_built_in
from .protocol import IN_A_BOT, EncodedMove, Fault, Forfeit, encode_move, require_outside_a_bot


class LocalBot:
    """A stand-in for a bot's process. Nothing can stop the bot, so it is timed once it returns."""

    guards: tuple[str, ...] = ()

    def __init__(self, name: str, program: Program, limits: Limits) -> None:
        require_outside_a_bot()
        self._name = name
        self._limits = limits
        self._longest_move = limits.longest_move(is_built_in=is_built_in(program))
        self._host = Host()
        self._host.take(name, program)
        self._surroundings = _Surroundings()
        self._environment = os.environ | {IN_A_BOT: "1"}
        self._copy: Copy | None = None
        self._hooks: list[Hook] = []
        if isinstance(program, Confined):
            self._confine(program)

    def load(self, seat: int, seed: int, view: View) -> None:
        self._host.forget_users_modules()
        self._surroundings.environment = self._environment
        if self._copy:
            self._surroundings.folder = self._copy.folder
            self._copy.refresh()
        with self._turn(self._limits.load_time, self._limits.slow_to_load, loading=True):
            self._host.start_game(seat, seed)

    def choose(self, view: View, number: int) -> tuple[Any, EncodedMove]:
        seconds = self._limits.move_time
        with self._turn(self._longest_move, self._limits.slow_to_move, loading=False):
            move = self._host.move(view, number, seconds, _after(seconds))
        return move, encode_move(view, move)

    def close(self) -> None:
        self._host.forget_users_modules()
        if self._copy:
            self._copy.close()

    def _confine(self, program: Confined) -> None:
        self._copy = Copy(program.home, program.files)
        self._host.move_to(self._copy.folder)
        self._environment = environment_in(self._copy.folder) | {IN_A_BOT: "1"}
        of_the_game = [*filter(None, program.game_modules.values()), *program.game_data]
        access = Access.to(self._copy.folder, [*filter(holds_libraries, sys.path), *of_the_game])
        self._hooks = [hook_for(access)]
        self.guards = (HOOKS,)

    @contextlib.contextmanager
    def _turn(self, seconds: float, if_late: str, *, loading: bool) -> Iterator[None]:
        callers = _Surroundings()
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
            self._surroundings = _Surroundings()
            callers.restore()
        if (taken := clock() - start) > seconds:
            raise Forfeit(
                Fault(self._name, "time", f"{self._name} {if_late} It took {taken:.2f} s.")
            )


def _after(seconds: float) -> Callable[[], bool]:
    end = time.monotonic() + seconds
    return lambda: time.monotonic() > end


@contextlib.contextmanager
def _audited_by(hooks: list[Hook]) -> Iterator[None]:
    in_force = _hooks_in_force() if hooks else []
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


class _Surroundings:
    """What a bot changes in a process: the folder, the variables, the import path and `random`."""

    def __init__(self) -> None:
        self.folder = os.getcwd()
        self.environment = dict(os.environ)
        self._path = sys.path.copy()
        self._random = random.getstate()

    def restore(self) -> None:
        if os.getcwd() != self.folder:  # JupyterLite would ask the page
            os.chdir(self.folder)
        os.environ.clear()
        os.environ.update(self.environment)
        sys.path[:] = self._path
        random.setstate(self._random)


class _Nowhere(io.StringIO):
    def write(self, text: str) -> int:
        return len(text)
