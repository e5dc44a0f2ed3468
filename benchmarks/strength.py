"""How strong the Dots and Boxes expert is, beside a greedy player and OpenSpiel's MCTS.

Run: python -m benchmarks.strength             (everything: about 20 minutes)
     python -m benchmarks.strength midgames-0.2 latency --players expert
"""

import argparse
import json
import os
import platform
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from functools import partial
from importlib.util import find_spec
from multiprocessing import get_context
from pathlib import Path
from random import Random

import puzzles_widgets as pw
from puzzles_widgets.dots_and_boxes import Board, Line, SolveTimeout, best_move, quick_start, solve
from puzzles_widgets.dots_and_boxes.analysis import solve_within
from puzzles_widgets.dots_and_boxes.solver import deadline
from puzzles_widgets.dots_and_boxes.solver.search import Proof, Solver, in_slices
from puzzles_widgets.engine import stepwise

from .duels import print_row, share

LEVELS = pw.DotsAndBoxesGame().bots()
greedy = LEVELS["medium"]
HOPELESS = 48
"""With more lines left, the baselines save the time: they never finish a 5x5 board in 0.2 s."""


class Mcts:
    """OpenSpiel's, in C++. It thinks for its full time on every move, so it gets fewer trials."""

    def __init__(self):
        self.stretch = 1  # it only knows the wall clock, so --cpu-time makes up for the waiting

    def __call__(self, board, context):
        import pyspiel

        game = pyspiel.load_game("dots_and_boxes", {"num_rows": board.rows, "num_cols": board.cols})
        state, lines = game.new_initial_state(), Board(board.rows, board.cols).moves()
        for line in board.drawn:
            state.apply_action(lines.index(line))  # OpenSpiel numbers lines in the same order
        seed, seconds = context.rng.randrange(2**31), context.seconds * self.stretch
        rollouts = pyspiel.RandomRolloutEvaluator(1, seed)
        bot = pyspiel.MCTSBot(
            game, rollouts, 2, 10**9, 1000, True, seed, False, max_wall_clock_time=seconds
        )
        wall, start = time.monotonic(), deadline.clock()
        line = lines[bot.step(state)]
        if (used := deadline.clock() - start) > context.seconds / 10:
            self.stretch = (time.monotonic() - wall) / used
        return line


mcts = Mcts()


def solver(board, context):
    """Greedy until `solve` finishes within the budget that the expert has."""
    try:
        if len(board.moves()) <= HOPELESS:
            return stepwise(solve_within)(board, deadline.Budget(context.seconds)).best[0]
    except SolveTimeout:
        pass
    return greedy(board, context)


def prover(board, context):
    """Greedy until it can prove one line best, which it can well before `solve` finishes."""
    layout, search = board._layout(), Solver()
    search.begin(deadline.Budget(context.seconds))
    links = layout.links()
    lines = sorted(links, key=lambda line: layout.gift(links[line]))
    proof = Proof(search, layout, layout.open_lines() if layout.offer() else lines)
    try:
        if len(board.moves()) <= HOPELESS:
            stepwise(in_slices)(proof.run, 1)
            return layout.grid.lines[proof.best.line]
    except SolveTimeout:
        pass
    return greedy(board, context)


PLAYERS = {"expert": LEVELS["expert"], "greedy": greedy, "mcts": mcts}


def positions(name):
    for text in (Path(__file__).parent / "positions" / f"{name}.jsonl").read_text().splitlines():
        record = json.loads(text)
        board = Board(record["rows"], record["cols"])
        for line in record["drawn"]:
            board = board.play(Line(*line))
        yield board, record["value"], {Line(*line) for line in record["best"]}


def optimal(name, seconds, bot, seed):
    found = [
        bot(board, pw.Context(rng=Random(seed + number), seconds=seconds)) in best
        for number, (board, _, best) in enumerate(positions(name))
        if bot is not mcts or number % 5 == 0
    ]
    return share(sum(found), len(found))


def won(size, opponent, games, bot, seed):
    games //= 10 if bot is mcts else 1
    game, wins = pw.DotsAndBoxesGame(size, size), 0
    for number in range(games):
        seat = number % 2
        players = [opponent, bot] if seat else [bot, opponent]
        wins += pw.run_match(game, players, seed=seed + number, move_time=0.2).winner == seat
    return share(wins, games)


CONTESTS = {
    "endgames": ("Optimal in endgames, 1 s", "99%", partial(optimal, "endgames", 1)),
    "midgames-0.2": ("Optimal in midgames, 0.2 s", "65%", partial(optimal, "midgames", 0.2)),
    "midgames-1": ("Optimal in midgames, 1 s", "80%", partial(optimal, "midgames", 1)),
    "hard-5x5": ("5x5 won against `hard`", "95%", partial(won, 5, "hard", 100)),
    "solver-5x5": ("5x5 won against the solver", "75%", partial(won, 5, solver, 100)),
    "prover-5x5": ("5x5 won against the prover", "", partial(won, 5, prover, 100)),
    "hard-10x10": ("10x10 won against `hard`", "85%", partial(won, 10, "hard", 20)),
}


def values(seed):
    agreed = [
        (solution.value, set(solution.best)) == (value, best)
        for board, value, best in positions("endgames")
        for solution in [solve(board)]
    ]
    yield (
        "Endgames where `solve` agrees on value and lines",
        "all",
        f"{sum(agreed)} of {len(agreed)}",
    )


def empty_3x3(seed):
    start = deadline.clock()
    value = solve(Board(3, 3)).value
    yield "Empty 3x3 solved", "10 s", f"{deadline.clock() - start:.1f} s, value {value}"


def stages(seed):
    """Positions from every stage of games on boards from small to the largest."""
    for rows, cols in ((5, 5), (7, 7), (1, 50), (10, 10), (20, 20), (50, 50)):
        board, context = quick_start(Board(rows, cols), seed), pw.Context(rng=Random(seed))
        turns = [Board(rows, cols), board]
        while board.to_move is not None:
            offer = board._layout().offer()
            if not offer or offer.price:
                turns.append(board)
            board = board.play(LEVELS["hard"](board, context))
        yield from turns[:2] + turns[2 :: len(turns) // 12 + 1]


def effort(seed):
    """The expert counts positions. This is what its second comes to on this machine."""
    times = []
    for board in stages(seed):
        start = time.process_time()
        LEVELS["expert"](board, pw.Context(rng=Random(seed), seconds=1))
        times.append(time.process_time() - start)
    yield "Most processor time for a move of `expert`, 1 s", "1.25 s", f"{max(times):.2f} s"


def latency(seed):
    clock, boards = deadline.clock, list(stages(seed))
    for seconds in (0.01, 0.2, 1):
        longest = 0
        for board in boards:
            start = clock()
            best_move(board, seconds)
            longest = max(longest, clock() - start)
        allowed = 1250 * seconds + 50
        yield f"Slowest `best_move`, {seconds} s", f"{allowed:.0f} ms", f"{1000 * longest:.0f} ms"
    rng, longest = Random(seed), 0
    trials = [(board, rng.uniform(0, 0.05)) for board in boards]
    trials += [(quick_start(Board(6, 6), seed), rng.uniform(1, 5)) for _ in range(10)]
    for board, delay in trials:
        told = clock() + delay
        best_move(board, 60, should_stop=lambda told=told: clock() > told)
        longest = max(longest, clock() - told)
    yield "Slowest to stop when told", "50 ms", f"{1000 * longest:.0f} ms"


def peak_megabytes(board, seconds):
    """In a fresh process: the most that a search adds to it, and what is left after."""
    import psutil

    process = psutil.Process()
    before = peak = process.memory_info().rss

    def sample():
        nonlocal peak
        peak = max(peak, process.memory_info().rss)

    with suppress(SolveTimeout):
        solve(board, seconds, should_stop=sample)
    return (peak - before) / 1e6, (process.memory_info().rss - before) / 1e6


def memory(seed):
    for size in (5, 20):
        with ProcessPoolExecutor(1, mp_context=get_context("spawn")) as pool:
            peak, left = pool.submit(peak_megabytes, Board(size, size), 30).result()
        yield f"Memory of a 30 s search, {size}x{size}", "200 MB", f"{peak:.0f} MB, then {left:.0f}"


CHECKS = {check.__name__: check for check in (values, empty_3x3, effort, latency, memory)}


def main():
    names = [*CONTESTS, *CHECKS]
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("rows", nargs="*", help=f"any of: {', '.join(names)}")
    parser.add_argument("--players", nargs="+", choices=PLAYERS, default=list(PLAYERS))
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument(
        "--cpu-time", action="store_true", help="measure times by CPU time, on a busy machine"
    )
    options = parser.parse_args()
    rows = options.rows or names
    if unknown := set(rows) - set(names):
        parser.error(f"no row is called {', '.join(unknown)}. The rows are {', '.join(names)}.")
    if "mcts" in options.players and set(rows) & set(CONTESTS) and not find_spec("pyspiel"):
        parser.error('MCTS needs OpenSpiel: pip install ".[benchmarks]", or choose --players.')
    if options.cpu_time:
        deadline.clock = time.process_time
    timing = "CPU time" if options.cpu_time else "wall clock"
    print(f"Python {platform.python_version()}, {os.cpu_count()} cores, {timing}")
    if contests := [CONTESTS[row] for row in rows if row in CONTESTS]:
        print()
        print_row("Measure", "Target", *options.players)
        print_row(*["---"] * (2 + len(options.players)))
        for title, target, run in contests:
            print_row(
                title, target, *(run(PLAYERS[name], options.seed) for name in options.players)
            )
    if checks := [CHECKS[row] for row in rows if row in CHECKS]:
        print()
        print_row("Measure", "Target", "Result")
        print_row(*["---"] * 3)
        for check in checks:
            for cells in check(options.seed):
                print_row(*cells)


if __name__ == "__main__":
    main()
