"""What the network is worth: the expert against the same player without it.

Run: python -m benchmarks.network
"""

import argparse
from random import Random

import puzzles_widgets as pw
from puzzles_widgets.dots_and_boxes.levels import expert
from puzzles_widgets.dots_and_boxes.solver.deadline import Budget
from puzzles_widgets.dots_and_boxes.solver.search import Solver
from puzzles_widgets.dots_and_boxes.theorist import Theorist
from puzzles_widgets.engine import stepwise

from .duels import duel, print_row, share
from .strength import positions

GAMES = {5: 200, 4: 100, 6: 100}


def theorist(board, context):
    player = context.memory.setdefault(Theorist, Theorist(Solver()))
    return stepwise(player.decide)(board, Budget(context.seconds), context.rng).line


def wrong_moves(bot, seed):
    return sum(
        bot(board, pw.Context(rng=Random(seed + number), seconds=0.2)) not in best
        for number, (board, _, best) in enumerate(positions("midgames"))
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seed", type=int, default=100_000)
    seed = parser.parse_args().seed
    wrong = wrong_moves(expert, seed)
    wrong_without = wrong_moves(theorist, seed)
    print(f"Wrong moves in the midgames at 0.2 s: {wrong} against {wrong_without}\n", flush=True)
    missed = ["the midgames"] if 2 * wrong > wrong_without else []
    print_row("Board", "Won", "Drawn", "Lost", "Processor time a game")
    print_row(*["---"] * 5)
    for size, games in GAMES.items():
        result = duel(size, expert, theorist, games, seed)
        times = f"{result.seconds:.2f} s against {result.opponents_seconds:.2f}"
        won = share(result.wins, games)
        print_row(f"{size}x{size}", won, str(result.draws), str(result.losses), times)
        wins_needed = 0.75 * games if size == 5 else result.losses
        if result.wins < wins_needed or result.seconds > result.opponents_seconds:
            missed.append(f"{size}x{size}")
    if missed:
        raise SystemExit(f"MISSED: {', '.join(missed)}")


if __name__ == "__main__":
    main()
