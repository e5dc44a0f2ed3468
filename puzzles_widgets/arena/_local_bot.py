"""A bot that plays in the referee's own process, as it must in a browser."""

import contextlib
import io
import os
import random
import sys
from collections.abc import Iterator
from time import monotonic as clock
from typing import Any

from ..engine import View
from ._bot_host import Host
from ._bot_process import IN_A_BOT, Limits, require_outside_a_bot
from ._programs import Program
from ._protocol import EncodedMove, Fault, Forfeit, encode_move


class LocalBot:
    """A stand-in for a bot's process. Nothing can stop the bot, so it is timed once it returns."""

    def __init__(self, name: str, program: Program, limits: Limits) -> None:
        require_outside_a_bot()
        self._name, self._limits = name, limits
        self._host = Host()
        self._host.take(name, program)
        self._surroundings = _Surroundings()

    def load(self, seat: int, seed: int, view: View) -> None:
        self._host.forget_users_modules()
        with self._turn(self._limits.load_time, self._limits.slow_to_load, loading=True):
            self._host.start_game(seat, seed)

    def choose(self, view: View, number: int) -> tuple[Any, EncodedMove]:
        with self._turn(self._limits.longest_move, self._limits.slow_to_move, loading=False):
            move = self._host.move(view, number, self._limits.move_time)
        return move, encode_move(view, move)

    def close(self) -> None:
        self._host.forget_users_modules()

    @contextlib.contextmanager
    def _turn(self, seconds: float, if_late: str, *, loading: bool) -> Iterator[None]:
        callers, start = _Surroundings(), clock()
        self._surroundings.restore()
        os.environ[IN_A_BOT] = "1"
        try:
            with contextlib.redirect_stdout(_Nowhere()), contextlib.redirect_stderr(_Nowhere()):
                yield
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            raise Forfeit(self._host.fault(error, loading=loading)) from None
        finally:
            os.environ.pop(IN_A_BOT, None)
            self._surroundings = _Surroundings()
            callers.restore()
        if (taken := clock() - start) > seconds:
            raise Forfeit(
                Fault(self._name, "time", f"{self._name} {if_late} It took {taken:.2f} s.")
            )


class _Surroundings:
    """What loading a bot changes in a process: the folder, the import path and `random`."""

    def __init__(self) -> None:
        self._folder, self._path, self._random = os.getcwd(), sys.path.copy(), random.getstate()

    def restore(self) -> None:
        if os.getcwd() != self._folder:  # JupyterLite would ask the page
            os.chdir(self._folder)
        sys.path[:] = self._path
        random.setstate(self._random)


class _Nowhere(io.StringIO):
    def write(self, text: str) -> int:
        return len(text)
