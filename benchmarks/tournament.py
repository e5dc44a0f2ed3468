"""What a process for each bot costs, beside the same games through run_match in one process.

Run: python benchmarks/tournament.py
"""

import sys
import time
from typing import NamedTuple

import puzzles_widgets as pw

GAME = pw.DotsAndBoxesGame(3, 3)
BOTS = {f"bot {number}": pw.random_bot for number in range(30)}
MOST_MS_A_MOVE = 0.5

started = []


class Run(NamedTuple):
    games: int
    moves: int
    processes: int
    seconds: float
    baseline: float


def note_start(event: str, arguments: tuple[object, ...]) -> None:
    if event == "subprocess.Popen" and arguments[0] == sys.executable:  # and not a watchdog
        started.append(event)


def measure(games: int, workers: int | None) -> Run:
    started.clear()
    start = time.perf_counter()
    result = pw.tournament(GAME, BOTS, games=games, seed=1, workers=workers, progress=False)
    seconds = time.perf_counter() - start
    assert not result.faults, result.faults[0]
    matches = [game.match for game in result.games]
    start = time.perf_counter()
    for seed, match in enumerate(matches):
        pw.run_match(GAME, [BOTS[name] for name in match.names], seed)
    baseline = time.perf_counter() - start
    moves = sum(len(match.moves) for match in matches)
    run = Run(len(matches), moves, len(started), seconds, baseline)
    print(
        f"{workers or 'all':>7} {run.games:6,} {run.processes:10} {seconds:10.2f} s "
        f"{baseline:8.2f} s {seconds / baseline:6.1f}"
    )
    return run


def main() -> None:
    sys.addaudithook(note_start)
    print("workers  games  processes   tournament  run_match  ratio")
    # Both sizes start the same processes, so the difference between them holds no start-up.
    small, large = measure(2, workers=1), measure(20, workers=1)
    measure(20, workers=None)
    moves = large.moves - small.moves
    isolated = 1000 * (large.seconds - small.seconds) / moves
    plain = 1000 * (large.baseline - small.baseline) / moves
    start_up = small.seconds - small.moves * isolated / 1000
    print(f"\nA move: {isolated:.3f} ms isolated, {plain:.3f} ms plain ({isolated / plain:.1f}x)")
    # A busy moment in the small run would flatter the difference, but cannot flatter this.
    at_most = 1000 * (large.seconds - large.baseline) / large.moves
    print(f"Isolation: {isolated - plain:.3f} ms a move (target: at most {MOST_MS_A_MOVE})")
    print(f"Isolation with start-up left in: {at_most:.3f} ms a move")
    print(f"Start-up: {1000 * start_up / small.processes:.0f} ms a process")
    print(f"Ten times the games: {large.seconds / small.seconds:.1f} times as long")
    if max(isolated - plain, at_most) > MOST_MS_A_MOVE or large.processes > small.processes:
        sys.exit("A target was missed.")


if __name__ == "__main__":
    main()
