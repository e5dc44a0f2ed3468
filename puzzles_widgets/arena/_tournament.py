"""A tournament: checking what was asked for, and running its games on an executor."""

import contextlib
import math
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass
from tempfile import TemporaryDirectory
from typing import Literal

from ..engine import Game, Option, random_bot
from ..engine.internal import MAX_MOVES, check_is_game, check_seed, is_in_browser, write_atomically
from ._bot_process import LOAD_TIME, MEMORY_MB, Limits, usable_cores
from ._entrants import Bots, Entrants, program_of, read_entrants
from ._protocol import one_line
from ._referee import Contest, Outcome, play_batch, referee_for
from ._reports import as_csv, as_html, as_text
from ._results import PlayedGame, Results
from ._schedule import Fixture, count_games, derive_seed, schedule

MAX_GAMES = 1_000_000
_BATCHES_FOR_AN_EXECUTOR = 64
_SECONDS_TO_STOP = 3
_MOST_PROCESSES = 100
"""Spread over the workers. Each process takes memory and two of macOS's 256 open files."""
_ENDING_SIGNALS = [each for each in signal.Signals if each.name in ("SIGTERM", "SIGHUP")]


@dataclass(frozen=True, repr=False)
class Tournament(Results):
    """The games of a tournament. It shows as tables in a notebook, and prints as text."""

    def to_csv(
        self, path: str | os.PathLike[str], *, table: Literal["standings", "games"] = "standings"
    ) -> None:
        """Write one row for each bot, or for each game, for a spreadsheet."""
        write_atomically(path, as_csv(self, table).encode())

    def __repr__(self) -> str:
        return as_text(self)

    def _repr_html_(self) -> str:
        return as_html(self)


def tournament(
    game: Game,
    bots: Bots,
    *,
    games: int = 10,
    move_time: float = 1.0,
    seed: int | None = None,
    executor: Executor | None = None,
    workers: int | None = None,
    max_moves: int = MAX_MOVES,
    load_time: float = LOAD_TIME,
    memory_mb: int | None = MEMORY_MB,
    progress: bool = True,
) -> Tournament:
    """Play `games` games between each pair of bots, each bot in a process of its own.

    In a game for one, three or four, each bot plays `games` games in each seat.

    `bots` is a dict from names to functions, levels or .py files, or else a folder with one .py
    file for each bot. A bot that fails loses that game, and the rest goes on. This guards against
    accidents. It is not a sandbox: a bot can do whatever you can.

    `workers` games run at once, by default one for each core, or as many as `executor` takes.
    After Ctrl-C, SIGTERM or SIGHUP, the result holds the games that were finished.

    A browser has only one process. There the games are played in turn, and a bot cannot be stopped.
    """
    check_is_game(game)
    if executor is not None and not isinstance(executor, Executor):
        raise TypeError(
            f"executor must be a concurrent.futures.Executor, not a {type(executor).__name__}. "
            "For Dask, pass client.get_executor()."
        )
    if executor is not None and is_in_browser():
        raise ValueError("A browser has only one process, so it cannot use an executor.")
    games, seed = Option("games", "", 1, MAX_GAMES).check(games), check_seed(seed)
    workers = None if workers is None else Option("workers", "", 1, 10_000).check(workers)
    limits = Limits(move_time, max_moves, load_time, memory_mb)
    with read_entrants(game, bots) as entrants:
        _require_enough(game, bots, entrants)
        names = tuple(entrants.programs)
        planned = count_games(game.seats, len(names), games)
        if planned > MAX_GAMES:
            raise ValueError(f"A tournament may have at most {MAX_GAMES:,} games, not {planned:,}.")

        threads = workers or usable_cores()
        contest = Contest(
            game, entrants.programs, limits, max(4, min(12, _MOST_PROCESSES // threads))
        )
        fixtures = in_playing_order(
            schedule(game, names, games, seed), names, contest.max_processes
        )
        if executor is None or workers:
            batches = interleaved_batches(fixtures, threads)
        else:
            batches = consecutive_batches(fixtures, _BATCHES_FOR_AN_EXECUTOR)
        with contextlib.suppress(KeyboardInterrupt), contextlib.ExitStack() as stack:
            show = stack.enter_context(_progress_bar(planned, visible=progress))
            if is_in_browser():
                _run_here(contest, fixtures, show)
            elif executor is None:
                _run(stack.enter_context(ThreadPoolExecutor(threads)), contest, batches, show)
            else:
                contest.stop.path = os.path.join(stack.enter_context(TemporaryDirectory()), "stop")
                _run(executor, contest, batches, show)
    outcomes = (contest.finished[number] for number in sorted(contest.finished))
    played = tuple(PlayedGame(**vars(outcome), _game=game) for outcome in outcomes)
    return Tournament(game, names, played, seed, planned, entrants.skipped, is_in_browser())


def _require_enough(game: Game, bots: Bots, entrants: Entrants) -> None:
    if (count := len(entrants.programs)) >= game.seats:
        return
    found = f"got {count}."
    if isinstance(bots, str | os.PathLike):
        found = one_line(f"{bots} holds {count}. Each is a .py file that defines `bot`.")
    passed_over = [f"\n{name} is {why}." for name, why in entrants.skipped.items()]
    least = f"{game.seats} bot{'s' * (game.seats > 1)}"
    raise ValueError(f"A tournament needs at least {least}, but {found}{''.join(passed_over[:5])}")


def first_failure(
    game: Game, name: str, bot: object, *, games: int, seed: int, move_time: float, max_moves: int
) -> tuple[int, PlayedGame] | None:
    """The first game against random play that is forfeited or capped, with its number."""
    limits = Limits(move_time, max_moves)
    opponents = [f"{name}’s random opponent{n}" for n in ("", " 2", " 3")][: game.seats - 1]
    bots = {name: bot, **dict.fromkeys(opponents, random_bot)}
    programs = {each: program_of(game, each, bots[each]) for each in bots}
    with referee_for(Contest(game, programs, limits, max_processes=game.seats)) as referee:
        for number in range(games):
            seat = number % game.seats
            names = (*opponents[:seat], name, *opponents[seat:])
            seeds = derive_seed(seed, "deal", number), derive_seed(seed, "bots", number)
            outcome = referee.play(Fixture(number, names, *seeds), to_first_fault=True)
            if outcome.faults or outcome.capped:
                return number, PlayedGame(**vars(outcome), _game=game)
    return None


def in_playing_order(fixtures: Sequence[Fixture], names: Sequence[str], most: int) -> list[Fixture]:
    """An order that starts few processes when at `most` so many may be alive at once.

    A group of bots stays loaded while each of the others comes and plays them all.
    """
    index = {name: number for number, name in enumerate(names)}

    def group_and_challenger(fixture: Fixture) -> tuple[int, int]:
        bots = [index[name] for name in fixture.names]
        return max(bots) // (most - 2), min(bots)

    return sorted(fixtures, key=group_and_challenger)


def interleaved_batches(fixtures: Sequence[Fixture], count: int) -> list[Sequence[Fixture]]:
    """Batches that take equally long, because each has its share of the slow bots."""
    return [fixtures[start::count] for start in range(min(count, len(fixtures)))]


def consecutive_batches(fixtures: Sequence[Fixture], count: int) -> list[Sequence[Fixture]]:
    """Batches that need few processes each, for an executor to balance."""
    size = math.ceil(len(fixtures) / count)
    return [fixtures[start : start + size] for start in range(0, len(fixtures), size)]


def _run_here(contest: Contest, fixtures: Sequence[Fixture], show: Callable[[int], object]) -> None:
    with referee_for(contest) as referee:
        for fixture in fixtures:
            contest.finished[fixture.number] = referee.play(fixture)
            show(len(contest.finished))


def _run(
    executor: Executor,
    contest: Contest,
    batches: Sequence[Sequence[Fixture]],
    show: Callable[[int], object],
) -> None:
    """Fill `contest.finished`. However this ends, the referees are told to stop."""
    running: dict[Future[list[Outcome]], Sequence[Fixture]] = {}

    def submit(batch: Sequence[Fixture]) -> None:
        running[executor.submit(play_batch, contest, batch)] = batch

    def collect(future: Future[list[Outcome]]) -> int:
        outcomes = future.result()
        contest.finished.update((outcome._fixture.number, outcome) for outcome in outcomes)
        return len(outcomes)

    with contextlib.ExitStack() as stack:
        try:
            for batch in batches:
                submit(batch)
            # Only now, or the workers that a pool has just forked would keep the handlers.
            stack.enter_context(signals_as_interrupts())
            while running:
                for future in wait(running, timeout=0.1, return_when=FIRST_COMPLETED).done:
                    if rest := running[future][collect(future) :]:
                        submit(rest)
                    del running[future]
                show(len(contest.finished))
        finally:
            contest.stop.set()
            wait(running, timeout=_SECONDS_TO_STOP)  # Dask drops the games of a cancelled task
            for future in [future for future in running if not future.cancel()]:
                if future.exception() is None:  # waits for the referee to end its processes
                    collect(future)


@contextlib.contextmanager
def _progress_bar(total: int, *, visible: bool) -> Iterator[Callable[[int], object]]:
    if not visible:
        yield lambda done: None
        return
    from tqdm import tqdm  # slow to import, and every bot's process imports this module

    # Text even in a notebook, which would go on looking for a closed widget after a reload.
    # There, stderr is painted as an error.
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    stream = sys.stdout if hasattr(shell, "kernel") else sys.stderr
    label = None
    if is_in_browser():
        label, tqdm.monitor_interval = "In one process", 0  # The monitor is a thread.
    bar = tqdm(desc=label, total=total, unit="game", leave=False, file=stream)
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
