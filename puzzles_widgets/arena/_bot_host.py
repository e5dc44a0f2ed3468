"""The program inside a bot's process. It reads pickled requests and answers in lines of JSON."""

import contextlib
import json
import linecache
import os
import pickle
import queue
import random
import sys
import threading
import time
import traceback
from collections.abc import Container
from typing import IO, Any

from ..engine import BotError, View
from ..engine.internal import SeatedBot, describe_error, summary_of
from ._programs import Function, Program
from ._protocol import READY, Fault, FaultKind, encode_move, is_installed, receive_classes

_LONGEST_REASON = 600
_LONGEST_LOCATION = 200
_LONGEST_TRACEBACK = 4000


def main() -> None:
    requests, replies = _take_over_standard_streams()
    inbox: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(requests, inbox), daemon=True).start()
    sys.dont_write_bytecode = True  # leave the class's folder as it was
    host = Host()
    replies.write(READY)
    while True:
        replies.flush()
        reply = host.answer(inbox.get())
        reply["processor"] = time.process_time() + sum(os.times()[2:4])  # and ended children's
        replies.write(json.dumps(reply).encode() + b"\n")


class Host:
    """One bot and its state. The referee's requests are `set_up`, `load` and `choose`."""

    _name = ""
    _cells: Container[str] = ()
    _program: Program
    _bot: SeatedBot

    def __init__(self) -> None:
        self._lasting_modules = set(sys.modules)

    def answer(self, request: bytes) -> dict[str, Any]:
        action = "choose"
        try:
            action, *arguments = pickle.loads(request)
            return getattr(self, action)(*arguments) or {}
        except BaseException as error:
            fault = self.fault(error, loading=action != "choose")
            words = {"reason": fault.reason, "traceback": fault.traceback}
            return {"kind": fault.kind, **words, "location": fault._location}

    def set_up(self, name: str, program: Program, memory_mb: int | None, view: bytes) -> None:
        """Take the program. None of its code runs yet, so a failure here is not the bot's."""
        self.take(name, program)
        pickle.loads(view)
        if memory_mb is not None:
            _limit_memory(memory_mb * 2**20)

    def load(self, seat: int, seed: int, classes: bytes) -> None:
        """Start a game with nothing left over from the last."""
        self.forget_users_modules()
        receive_classes(classes)  # imports the game's module before the clock runs
        self.start_game(seat, seed)

    def choose(self, packed_view: bytes, number: int, seconds: float) -> dict[str, Any]:
        view = pickle.loads(packed_view)
        start = time.monotonic()
        move = self.move(view, number, seconds)
        return {"seconds": time.monotonic() - start, "move": encode_move(view, move)}

    def take(self, name: str, program: Program) -> None:
        self._name, self._program = name, program
        self._cells = program.cells if isinstance(program, Function) else ()

    def start_game(self, seat: int, seed: int) -> None:
        _seed_generators(seed + seat)
        self._bot = SeatedBot(self._program.load(), seat=seat, seed=seed, name=self._name)
        _seed_generators(seed + seat)  # the bot may only now have imported numpy

    def move(self, view: View, number: int, seconds: float) -> Any:
        end = time.monotonic() + seconds
        return self._bot.choose(view, number, seconds, should_stop=lambda: time.monotonic() > end)

    def forget_users_modules(self) -> None:
        for name in sys.modules.keys() - self._lasting_modules:
            filename = getattr(sys.modules[name], "__file__", None) or ""
            if filename.endswith(".py") and not is_installed(filename):
                del sys.modules[name]
            else:
                self._lasting_modules.add(name)

    def fault(self, error: BaseException, *, loading: bool) -> Fault:
        explained = isinstance(error, BotError)
        raised = error.__cause__ if explained else error
        reason = str(error) if explained else summary_of(error)
        kind: FaultKind = "error" if raised else "illegal move"
        if isinstance(raised, MemoryError):
            kind, reason = "memory", f"{self._name} ran out of memory."
        elif loading:
            kind, reason = "import", f"{self._name} could not be loaded: {reason}"
        elif isinstance(raised, SystemExit):
            kind, reason = "exit", f"{self._name} called exit() instead of returning a move."
        elif not explained:
            reason = f"{self._name} raised {reason}"
        if isinstance(raised, EOFError):
            reason += ". Nobody can answer input() in a tournament."
        details = location = ""
        if raised and kind != "memory":
            details, location = describe_error(raised), _location_of(raised, self._cells)
        return Fault(
            self._name,
            kind,
            _shortened(reason, _LONGEST_REASON),
            _shortened(details, _LONGEST_TRACEBACK),
            _shortened(location, _LONGEST_LOCATION),
        )


def _location_of(error: BaseException, cells: Container[str]) -> str:
    """The bot's own line that raised, such as "greedy.py, line 2: return 1 / 0", or else ""."""
    frames = [
        (frame.f_code.co_filename, number, frame.f_code.co_name)
        for frame, number in traceback.walk_tb(error.__traceback__)
    ]
    if isinstance(error, SyntaxError) and error.filename and error.lineno:
        frames.append((error.filename, error.lineno, "<module>"))  # it never got a frame
    location, home = "", None
    for filename, number, function in frames:
        if is_installed(filename) or not (text := linecache.getline(filename, number or 0).strip()):
            continue
        folder = os.path.dirname(os.path.abspath(filename))
        home = home or folder
        if folder == home:  # the bot or a helper beside it, and not a game kept elsewhere
            # A cell's file name is a number that its author has never seen.
            source = f"{function}() in a cell" if filename in cells else os.path.basename(filename)
            location = f"{source}, line {number}: {text}"
    return location


def _shortened(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[: most // 2]} … {text[-most // 2 :]}"


def _take_over_standard_streams() -> tuple[IO[bytes], IO[bytes]]:
    """Keep the pipes for the referee. The bot's prints go nowhere, and its input is empty."""
    pipes = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1, 2):
        os.dup2(nowhere, stream)
    return pipes


def _listen(requests: IO[bytes], inbox: "queue.SimpleQueue[bytes]") -> None:
    """Pass requests on. If the referee dies, end this process: Windows has no watchdog."""
    while size := int.from_bytes(requests.read(8), "big"):
        inbox.put(requests.read(size))
    os._exit(1)


def _limit_memory(size: int) -> None:
    if sys.platform != "win32":
        import resource

        with contextlib.suppress(ValueError, OSError):  # refused, or already lower
            resource.setrlimit(resource.RLIMIT_DATA, (size, size))


def _seed_generators(seed: int) -> None:
    random.seed(seed)
    if numpy := sys.modules.get("numpy"):
        numpy.random.seed(seed % 2**32)
