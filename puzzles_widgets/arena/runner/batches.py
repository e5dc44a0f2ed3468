"""Running many games or checks on threads or an executor, until done or stopped."""

import contextlib
import math
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from puzzles_widgets.engine import Option
from puzzles_widgets.engine.scheduling.scheduler import is_in_browser

from .referee import Contest, Result, Task, play_batch, referee_for

MAX_GAMES = 1_000_000
_BATCHES_FOR_AN_EXECUTOR = 64
_SECONDS_TO_STOP = 3
_MOST_PROCESSES = 100
"""Spread over the workers. Each process takes memory and two of macOS's 256 open files."""
_ENDING_SIGNALS = [each for each in signal.Signals if each.name in ("SIGTERM", "SIGHUP")]

ShowProgress = Callable[[], object]


@dataclass
class Runner:
    """Where games are played, how many at once, and whether a bar shows how far they have got."""

    executor: Executor | None
    workers: int | None
    progress: bool

    def __post_init__(self) -> None:
        if self.executor is not None and not isinstance(self.executor, Executor):
            raise TypeError(
                "executor must be a concurrent.futures.Executor, not a "
                f"{type(self.executor).__name__}. For Dask, pass client.get_executor()."
            )
        if self.executor is not None and is_in_browser():
            raise ValueError("A browser has only one process, so it cannot use an executor.")
        if self.workers is not None:
            self.workers = Option("workers", "", 1, 10_000).check(self.workers)

    @property
    def max_processes(self) -> int:
        """How many bots' processes each referee may keep alive."""
        return max(4, min(12, _MOST_PROCESSES // self._threads))

    @property
    def _threads(self) -> int:
        return self.workers or usable_cores()

    def play(self, contest: Contest, fixtures: Sequence[Task]) -> dict[int, Any]:
        """The outcomes by number: all of them, or those that came before an interrupt."""
        finished: dict[int, Any] = {}

        def report(outcome: Result) -> None:
            if outcome.fixture.number not in finished:  # a batch also returns what it reported
                contest.report(outcome)
                finished[outcome.fixture.number] = outcome

        unit = "check" if contest.checks else "game"
        bar = _progress_bar(len(fixtures), unit, visible=self.progress)
        with contextlib.suppress(KeyboardInterrupt), bar as show:
            self._play(replace(contest, report=report), fixtures, lambda: show(len(finished)))
        return finished

    def _play(
        self, contest: Contest, fixtures: Sequence[Task], show_progress: ShowProgress
    ) -> None:
        if is_in_browser():
            _run_in_this_thread(contest, fixtures, show_progress)
        elif self.executor is None:
            with ThreadPoolExecutor(self._threads) as threads:
                runs = shared_out(fixtures, self._threads)
                _run_on_executor(threads, contest, runs, show_progress)
        else:
            if self.workers:
                batches = interleaved_batches(fixtures, self.workers)
            else:
                batches = consecutive_batches(fixtures, _BATCHES_FOR_AN_EXECUTOR)
            with TemporaryDirectory() as folder:
                contest.stop.path = os.path.join(folder, "stop")
                _run_on_executor(self.executor, contest, batches, show_progress)


def usable_cores() -> int:
    """How many cores this process can really use."""
    cores = os.cpu_count() or 1
    if hasattr(os, "sched_getaffinity"):
        cores = len(os.sched_getaffinity(0))
    # A container, as on JupyterHub, sees all of the machine's cores but may use only its quota.
    with contextlib.suppress(OSError, ValueError):
        quota, period = map(int, Path("/sys/fs/cgroup/cpu.max").read_text().split())
        cores = min(cores, quota // period)
    return max(1, cores)


def check_total(games: int, what: str) -> None:
    if games > MAX_GAMES:
        raise ValueError(f"{what} may have at most {MAX_GAMES:,} games, not {games:,}.")


def shared_out(fixtures: Sequence[Task], count: int) -> list[Iterator[Task]]:
    """A run of the fixtures for each thread, so that few bots are started twice.

    A thread that has finished takes over the second half of the longest run that is left.
    """
    count = min(count, len(fixtures))
    ends = [len(fixtures) * number // count for number in range(1, count + 1)]
    runs = [deque(fixtures[start:end]) for start, end in pairwise([0, *ends])]
    lock = threading.Lock()

    def take(own: deque[Task]) -> Task | None:
        with lock:
            if not own:
                longest = max(runs, key=len)
                for _ in range(math.ceil(len(longest) / 2)):
                    own.appendleft(longest.pop())
            return own.popleft() if own else None

    return [iter(partial(take, run), None) for run in runs]


def interleaved_batches(fixtures: Sequence[Task], count: int) -> list[Sequence[Task]]:
    """Batches that take equally long, because each has its share of the slow bots."""
    return [fixtures[start::count] for start in range(min(count, len(fixtures)))]


def consecutive_batches(fixtures: Sequence[Task], count: int) -> list[Sequence[Task]]:
    """Batches that need few processes each, for an executor to balance."""
    size = max(1, math.ceil(len(fixtures) / count))
    return [fixtures[start : start + size] for start in range(0, len(fixtures), size)]


def _run_in_this_thread(
    contest: Contest, fixtures: Sequence[Task], show_progress: ShowProgress
) -> None:
    with referee_for(contest) as referee:
        for fixture in fixtures:
            contest.report(referee.carry_out(fixture))
            show_progress()


def _run_on_executor(
    executor: Executor,
    contest: Contest,
    batches: Sequence[Iterable[Task]],
    show_progress: ShowProgress,
) -> None:
    """Play the batches, and report every game. However this ends, the referees are told to stop."""
    running: dict[Future[list[Result]], Sequence[Task]] = {}

    def submit(batch: Iterable[Task]) -> None:
        if not isinstance(batch, Sequence):  # a thread's, which ends only when all are taken
            running[executor.submit(play_batch, contest, batch)] = ()
            return
        # Only its own bots travel with a batch, as a class's may be large.
        programs = {name: contest.programs[name] for fixture in batch for name in fixture.names}
        running[executor.submit(play_batch, replace(contest, programs=programs), batch)] = batch

    def collect(future: Future[list[Result]]) -> int:
        """Report the games of a task that has ended, and return how many there were."""
        outcomes = future.result()
        for outcome in outcomes:
            contest.report(outcome)
        return len(outcomes)

    with contextlib.ExitStack() as stack:
        try:
            for batch in batches:
                submit(batch)
            # Only now, or the workers that a pool has just forked would keep the handlers.
            stack.enter_context(signals_as_interrupts())
            while running:
                ended, _ = wait(running, timeout=0.1, return_when=FIRST_COMPLETED)
                for future in ended:
                    played = collect(future)
                    if unplayed := running[future][played:]:
                        submit(unplayed)
                    del running[future]
                show_progress()
        finally:
            contest.stop.set()
            wait(running, timeout=_SECONDS_TO_STOP)  # Dask drops the games of a cancelled task
            already_started = [future for future in running if not future.cancel()]
            for future in already_started:
                if future.exception() is None:  # waits for the referee to end its processes
                    collect(future)


@contextlib.contextmanager
def _progress_bar(total: int, unit: str, *, visible: bool) -> Iterator[Callable[[int], object]]:
    """A block with a progress bar. It yields a function that takes the number of games done."""
    if not visible:
        yield lambda done: None
        return
    from tqdm import tqdm  # slow to import, and often not needed

    # Text even in a notebook, which would go on looking for a closed widget after a reload.
    # There, stderr is painted as an error.
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    stream = sys.stdout if hasattr(shell, "kernel") else sys.stderr
    label = None
    if is_in_browser():
        label = "In one process"
        tqdm.monitor_interval = 0  # the monitor is a thread
    bar = tqdm(desc=label, total=total, unit=unit, leave=False, file=stream)
    try:
        yield lambda done: bar.update(done - bar.n)
    finally:
        bar.close()


@contextlib.contextmanager
def signals_as_interrupts() -> Iterator[list[int]]:
    """A block that SIGTERM and SIGHUP interrupt as Ctrl-C does. It yields those that came.

    A signal that the program handles itself, or ignores as under nohup, is left alone.
    """
    received: list[int] = []

    def interrupt(number: int, frame: object) -> None:
        received.append(number)
        if len(received) == 1:  # a terminal that closes hangs up twice
            raise KeyboardInterrupt

    with contextlib.ExitStack() as stack:
        if threading.current_thread() is threading.main_thread():
            for number in _ENDING_SIGNALS:
                if signal.getsignal(number) == signal.SIG_DFL:
                    stack.callback(signal.signal, number, signal.SIG_DFL)
                    signal.signal(number, interrupt)
        yield received
