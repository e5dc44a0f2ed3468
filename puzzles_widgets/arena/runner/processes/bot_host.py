"""The program inside a bot's process, which answers the referee's requests."""

import contextlib
import os
import pickle
import queue
import random
import sys
import threading
from collections.abc import Callable, Container, Iterator, Sequence
from typing import IO, Any

from puzzles_widgets.arena.runner.calls import answer_to, offer
from puzzles_widgets.arena.runner.confinement.entering import confine
from puzzles_widgets.arena.runner.faults import Fault, fault_from
from puzzles_widgets.arena.runner.installation import is_installed
from puzzles_widgets.arena.runner.pickling import receive_classes
from puzzles_widgets.arena.runner.programs import (
    Confined,
    Definitions,
    Function,
    InFiles,
    Program,
    Unreadable,
    is_built_in,
)
from puzzles_widgets.engine import BotError, View, random_bot
from puzzles_widgets.engine.bots.calling import SeatedBot

from .forking import Forker
from .protocol import (
    READY,
    Call,
    Called,
    Choose,
    Chosen,
    Confine,
    Define,
    Done,
    Failed,
    ForkForGames,
    Guarded,
    Load,
    Reply,
    Request,
    SetUp,
    Started,
    encode_move,
    encode_reply,
    read_request,
)
from .stopwatch import Timer

_WARM_UP_MOVES = 10


def main(usual_path: Sequence[str]) -> None:
    """Answer requests until the referee goes. `usual_path` is the one that Python began with."""
    requests, replies = _take_over_standard_streams()
    sys.dont_write_bytecode = True  # leave the class's folder as it was
    Timer.handle_time_up_signal()
    host = _ProcessHost(usual_path)
    _write(replies, READY)
    read = _requests_from_a_thread if sys.platform == "win32" else _requests_in
    for request in read(requests):
        _write(replies, encode_reply(host.answer(request)))
        if host.forker:
            break
    assert host.forker
    new_imports = host.forker.fork_for_each_game(replies)
    # Only a game's fork gets this far.
    for request in _requests_in(requests):
        reply = host.answer(request)
        new_imports.report()
        _write(replies, encode_reply(reply))


class Host:
    """The holder of one bot, which loads it for each game and calls it for each move."""

    _name = ""
    _cells: Container[str] = ()
    _program: Program
    _bot: SeatedBot
    copy = ""
    """The folder with the copy of its files, if it is confined."""

    def __init__(self) -> None:
        self._lasting_modules = set(sys.modules)

    def set_program(self, name: str, program: Program) -> None:
        self._name = name
        self._program = program
        self._cells = program.cells if isinstance(program, Function) else ()

    def start_game(self, seat: int, seed: int) -> None:
        program = self._program_in_place()
        assert not isinstance(program, Definitions)
        _seed_generators(seed + seat)
        self._bot = SeatedBot(program.load(), seat=seat, seed=seed, name=self._name)
        _seed_generators(seed + seat)  # the bot may only now have imported numpy

    def start_check(self, names: Sequence[str]) -> None:
        program = self._program_in_place()
        assert isinstance(program, Definitions)
        _seed_generators(0)
        offer(program.load_functions(names))
        _seed_generators(0)

    def _program_in_place(self) -> Function | InFiles | Unreadable:
        program = self._program
        return program.in_copy(self.copy) if isinstance(program, Confined) else program

    def move(self, view: View, number: int, seconds: float, should_stop: Callable[[], bool]) -> Any:
        if is_built_in(self._program):
            return self._bot.choose(view, number, seconds)
        return self._bot.choose(view, number, seconds, should_stop=should_stop)

    def forget_users_modules(self) -> None:
        """Have the next game import the user's own modules afresh. Libraries stay."""
        for name in sorted(sys.modules.keys() - self._lasting_modules):  # a package, then its parts
            filename = getattr(sys.modules[name], "__file__", None) or ""
            is_users = filename.endswith(".py") and not is_installed(filename)
            package = name.rpartition(".")[0]
            # A folder with no __init__.py has no file to go by, and cannot outlive its package.
            has_lost_package = not filename and package != "" and package not in sys.modules
            if is_users or has_lost_package:
                del sys.modules[name]
            else:
                self._lasting_modules.add(name)

    def fault(self, error: BaseException, *, loading: bool) -> Fault:
        return fault_from(error, self._name, self._cells, loading=loading)


class _ProcessHost(Host):
    """A host that has the process to itself, with a method for each request."""

    _first_view: bytes
    forker: Forker | None = None
    """Set once this process is to fork for each game."""

    def __init__(self, usual_path: Sequence[str]) -> None:
        super().__init__()
        self._usual_path = usual_path
        self._confined_environment: dict[str, str] = {}

    def answer(self, pickled_request: bytes) -> Reply:
        loading = False
        try:
            request = pickle.loads(pickled_request)
            loading = not isinstance(request, Choose | Call)
            return self._handle(request)
        except BaseException as error:
            fault = self.fault(error, loading=loading)
            return Failed(fault.kind, fault.reason, fault.traceback, fault._location)

    def _handle(self, request: Request) -> Reply:
        match request:
            case Choose():
                return self._choose(request)
            case SetUp():
                return self._set_up(request)
            case Confine():
                return self._confine(request)
            case ForkForGames():
                return self._prepare_to_fork(request)
            case Load():
                return self._load(request)
            case Define():
                self._forget_the_last_game()
                self.start_check(request.names)
                return Done()
            case Call():
                timer = Timer()
                return Called(answer_to(request.request), timer.read())

    def _set_up(self, request: SetUp) -> Started:
        self.set_program(request.name, request.program)
        self._first_view = request.view
        pickle.loads(request.view)
        if request.memory_mb is not None:
            _limit_memory(request.memory_mb * 2**20)
        return Started(os.getpid())

    def _confine(self, request: Confine) -> Guarded:
        assert isinstance(self._program, Confined)
        self.copy = request.copy
        guards = confine(self._program, self.copy, self._usual_path)
        for name in self._program.clashing_modules:
            sys.modules.pop(name, None)  # the game keeps its own utils.py, and the bot gets its
        self._lasting_modules.update(sys.modules)
        self._confined_environment = dict(os.environ)
        return Guarded(tuple(guards))

    def _prepare_to_fork(self, request: ForkForGames) -> Done:
        assert isinstance(self._program, Confined)
        forker = Forker(request.pid_socket, imports_early=self._program.may_import_early)
        forker.import_libraries(self._program.libraries)
        self._warm_up()
        self.forker = forker
        return Done()

    def _warm_up(self) -> None:
        """Make some moves with a bot of ours, so that no fork has to fill the game's caches."""
        _seed_generators(0)  # which imports numpy.random
        self._bot = SeatedBot(random_bot, seat=0, seed=0)
        with contextlib.suppress(BotError):  # the view is of a seat that has no move yet
            for number in range(_WARM_UP_MOVES):
                encode_reply(self._choose(Choose(self._first_view, number, 1.0)))

    def _forget_the_last_game(self) -> None:
        if not self.forker:  # a fork has nothing left over
            self.forget_users_modules()
            if self.copy:
                os.environ.clear()
                os.environ.update(self._confined_environment)

    def _load(self, request: Load) -> Done:
        self._forget_the_last_game()
        receive_classes(request.classes)  # imports the game's module before the clock runs
        self.start_game(request.seat, request.seed)
        return Done()

    def _choose(self, request: Choose) -> Chosen:
        view = pickle.loads(request.view)
        seconds = request.seconds
        timer = Timer()
        move = self.move(view, request.move_number, seconds, lambda: timer.is_past(seconds))
        timing = timer.read()
        return Chosen(encode_move(view, move), timing)


def _take_over_standard_streams() -> tuple[IO[bytes], IO[bytes]]:
    """Keep the pipes for the referee. The bot's prints go nowhere, and its input is empty."""
    requests = os.fdopen(os.dup(0), "rb")
    replies = os.fdopen(os.dup(1), "wb")
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1, 2):
        os.dup2(nowhere, stream)
    return requests, replies


def _requests_in(pipe: IO[bytes]) -> Iterator[bytes]:
    """Each pickled request. Once the referee has gone, this process ends."""
    while request := read_request(pipe):
        yield request
    os._exit(1)


def _requests_from_a_thread(pipe: IO[bytes]) -> Iterator[bytes]:
    """The same from a thread, which ends even a bot that is busy. Windows has no watchdog."""
    inbox: queue.SimpleQueue[bytes] = queue.SimpleQueue()

    def read_all() -> None:
        for request in _requests_in(pipe):
            inbox.put(request)

    threading.Thread(target=read_all, daemon=True).start()
    while True:
        yield inbox.get()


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
