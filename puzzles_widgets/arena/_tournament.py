"""Running a round robin on an executor."""

import contextlib
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ThreadPoolExecutor, wait
from tempfile import TemporaryDirectory

from ..engine import Game, Option, check_seconds
from ..engine.internal import MAX_MOVES, check_is_game, check_max_moves, check_seed
from ._entrants import Bots, entrants
from ._process import LOAD_TIME, MEMORY_MB, Limits
from ._referee import Contest, Outcome, play_batch
from ._result import Tournament
from ._schedule import Fixture, cut_up, dealt_out, in_playing_order, round_robin, usable_cores
from ._standings import PlayedGame
from ._stopping import signals_as_interrupts

MAX_GAMES = 1_000_000
_BATCHES_FOR_AN_EXECUTOR = 64
_SECONDS_TO_STOP = 3
_MOST_PROCESSES = 100
"""Spread over the workers. Each process takes memory and two of macOS's 256 open files."""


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

    `bots` is a dict from names to functions, levels or .py files, or else a folder with one .py
    file for each bot. A bot that fails loses that game, and the rest goes on. This guards against
    accidents. It is not a sandbox: a bot can do whatever you can.

    `workers` games run at once, by default one for each core, or as many as `executor` takes.
    After Ctrl-C, SIGTERM or SIGHUP, the result holds the games that were finished.
    """
    if check_is_game(game).seats != 2:
        raise ValueError(
            f"A tournament needs a game for two, and this {game.title} has {game.seats} seat. "
            "If it has the option, pass seats=2 to the game."
        )
    if executor is not None and not isinstance(executor, Executor):
        raise TypeError(
            f"executor must be a concurrent.futures.Executor, not a {type(executor).__name__}. "
            "For Dask, pass client.get_executor()."
        )
    games, seed = _count("games", games, MAX_GAMES), check_seed(seed)
    workers = None if workers is None else _count("workers", workers, 10_000)
    limits = Limits(
        check_seconds("move_time", move_time),
        check_seconds("load_time", load_time),
        None if memory_mb is None else Option("memory_mb", "", 100, 2**24).check(memory_mb),
        check_max_moves(max_moves),
    )
    programs, skipped = entrants(game, bots)
    names = tuple(programs)
    planned = games * len(names) * (len(names) - 1) // 2
    if planned > MAX_GAMES:
        raise ValueError(f"A tournament may have at most {MAX_GAMES:,} games, not {planned:,}.")

    threads = workers or usable_cores()
    contest = Contest(game, programs, limits, room=max(4, min(12, _MOST_PROCESSES // threads)))
    fixtures = in_playing_order(round_robin(names, games, seed), names, contest.room)
    if executor is None or workers:
        batches = dealt_out(fixtures, threads)
    else:
        batches = cut_up(fixtures, _BATCHES_FOR_AN_EXECUTOR)
    with contextlib.suppress(KeyboardInterrupt), contextlib.ExitStack() as stack:
        show = stack.enter_context(_progress_bar(planned, visible=progress))
        if executor is None:
            executor = stack.enter_context(ThreadPoolExecutor(threads))
        else:
            contest.stop.path = os.path.join(stack.enter_context(TemporaryDirectory()), "stop")
        _run(executor, contest, batches, show)
    played = tuple(PlayedGame(game, outcome) for outcome in sorted(contest.finished.values()))
    return Tournament(game, names, played, seed, planned, skipped)


def _count(name: str, value: object, most: int) -> int:
    return Option(name, "", 1, most).check(value)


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
        contest.finished.update((outcome.fixture.number, outcome) for outcome in outcomes)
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
    bar = tqdm(total=total, unit="game", leave=False, file=stream)
    try:
        yield lambda done: bar.update(done - bar.n)
    finally:
        bar.close()
