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
import traceback
from collections.abc import Callable, Container, Iterator, Sequence
from typing import IO, Any

from puzzles_widgets.engine import BotError, View, random_bot
from puzzles_widgets.engine.bots.calling import SeatedBot, describe_error, summary_of

from .confinement.entering import confine
from .forking import Forks
from .programs import Confined, Function, Program, is_built_in
from .protocol import READY, Fault, FaultKind, encode_move, is_installed, receive_classes
from .stopwatch import Timer

_REHEARSED_MOVES = 10
_LONGEST_REASON = 600
_LONGEST_LOCATION = 200
_LONGEST_TRACEBACK = 4000


def main(usual_path: Sequence[str]) -> None:
    requests, replies = _take_over_standard_streams()
    sys.dont_write_bytecode = True  # leave the class's folder as it was
    Timer.listen()
    host = Host(usual_path)
    _write(replies, READY)
    for request in _listen(requests) if sys.platform == "win32" else _requests_in(requests):
        _write(replies, _line(host.answer(request)))
        if host.forks:
            _serve_in_forks(host, requests, replies)


def _serve_in_forks(host: "Host", requests: IO[bytes], replies: IO[bytes]) -> None:
    assert host.forks
    tell_of_imports = host.forks.start_one_for_each_game(replies)
    for request in _requests_in(requests):
        reply = host.answer(request)
        tell_of_imports()
        _write(replies, _line(reply))


class Host:
    """One bot and its state. The referee's requests are the names of its methods."""

    _name = ""
    _cells: Container[str] = ()
    _program: Program
    _copy = ""
    _first_view: bytes
    _bot: SeatedBot
    forks: Forks | None = None
    """Set once this process is to fork for each game."""

    def __init__(self, usual_path: Sequence[str] = ()) -> None:
        self._usual_path = usual_path
        self._lasting_modules = set(sys.modules)
        self._environment = dict(os.environ)

    def answer(self, request: bytes) -> dict[str, Any]:
        action = "choose"
        try:
            action, *arguments = pickle.loads(request)
            return getattr(self, action)(*arguments) or {}
        except BaseException as error:
            fault = self.fault(error, loading=action != "choose")
            words = {"reason": fault.reason, "traceback": fault.traceback}
            return {"kind": fault.kind, **words, "location": fault._location}

    def set_up(
        self, name: str, program: Program, memory_mb: int | None, view: bytes
    ) -> dict[str, Any]:
        """Take the program. None of its code runs yet, so a failure here is not the bot's."""
        self.take(name, program)
        self._first_view = view
        pickle.loads(view)
        if memory_mb is not None:
            _limit_memory(memory_mb * 2**20)
        return {"pid": os.getpid()}

    def confine(self, copy: str) -> dict[str, Any]:
        assert isinstance(self._program, Confined)
        self.move_to(copy)
        guards = confine(self._program, copy, self._usual_path)
        for name in self._program.clashing_modules:
            sys.modules.pop(name, None)  # the game keeps its own utils.py, and the bot gets its
        self._lasting_modules.update(sys.modules)
        self._environment = dict(os.environ)
        return {"guards": guards}

    def fork_for_games(self, line_for_ids: int) -> None:
        assert isinstance(self._program, Confined)
        forks = Forks(line_for_ids, imports_early=self._program.may_import_early)
        forks.import_libraries(self._program.libraries)
        self._rehearse()
        self.forks = forks

    def load(self, seat: int, seed: int, classes: bytes) -> None:
        """Start a game with nothing left over from the last."""
        if not self.forks:
            self.forget_users_modules()
            self._restore_environment()
        receive_classes(classes)  # imports the game's module before the clock runs
        self.start_game(seat, seed)

    def choose(self, packed_view: bytes, number: int, seconds: float) -> dict[str, Any]:
        view = pickle.loads(packed_view)
        timer = Timer()
        move = self.move(view, number, seconds, lambda: timer.is_past(seconds))
        return {"timing": timer.read(), "move": encode_move(view, move)}

    def take(self, name: str, program: Program) -> None:
        self._name = name
        self._program = program
        self._cells = program.cells if isinstance(program, Function) else ()

    def move_to(self, copy: str) -> None:
        self._copy = copy

    def start_game(self, seat: int, seed: int) -> None:
        program = self._program
        if isinstance(program, Confined):
            program = program.in_copy(self._copy)
        _seed_generators(seed + seat)
        self._bot = SeatedBot(program.load(), seat=seat, seed=seed, name=self._name)
        _seed_generators(seed + seat)  # the bot may only now have imported numpy

    def move(self, view: View, number: int, seconds: float, is_up: Callable[[], bool]) -> Any:
        if is_built_in(self._program):
            return self._bot.choose(view, number, seconds)
        return self._bot.choose(view, number, seconds, should_stop=is_up)

    def forget_users_modules(self) -> None:
        for name in sys.modules.keys() - self._lasting_modules:
            filename = getattr(sys.modules[name], "__file__", None) or ""
            if filename.endswith(".py") and not is_installed(filename):
                del sys.modules[name]
            else:
                self._lasting_modules.add(name)

    def _rehearse(self) -> None:
        """Make some moves with a bot of ours, so that no fork has to fill the game's caches."""
        _seed_generators(0)  # which imports numpy.random
        self._bot = SeatedBot(random_bot, seat=0, seed=0)
        with contextlib.suppress(BotError):  # the view is of a seat that has no move yet
            for number in range(_REHEARSED_MOVES):
                _line(self.choose(self._first_view, number, 1.0))

    def _restore_environment(self) -> None:
        if self._copy:
            os.environ.clear()
            os.environ.update(self._environment)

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


def _requests_in(pipe: IO[bytes]) -> Iterator[bytes]:
    """Each request. Once the referee has gone, this process ends."""
    while size := int.from_bytes(pipe.read(8), "big"):
        yield pipe.read(size)
    os._exit(1)


def _listen(pipe: IO[bytes]) -> Iterator[bytes]:
    """The same from a thread, which ends even a bot that is busy. Windows has no watchdog."""
    inbox: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    threading.Thread(target=lambda: [*map(inbox.put, _requests_in(pipe))], daemon=True).start()
    return iter(inbox.get, None)


def _line(reply: dict[str, Any]) -> bytes:
    return json.dumps(reply).encode() + b"\n"


def _write(pipe: IO[bytes], data: bytes) -> None:
    pipe.write(data)
    pipe.flush()


def _limit_memory(size: int) -> None:
    if sys.platform != "win32":
        import resource

        with contextlib.suppress(ValueError, OSError):  # refused, or already lower
            resource.setrlimit(resource.RLIMIT_DATA, (size, size))


def _seed_generators(seed: int) -> None:
    random.seed(seed)
    if numpy := sys.modules.get("numpy"):
        numpy.random.seed(seed % 2**32)
