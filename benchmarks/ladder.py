"""The steps between the levels of Dots and Boxes: how often each beats the one below.

Run: python -m benchmarks.ladder
     python -m benchmarks.ladder --sizes 5 --games 20
"""

import argparse
from itertools import pairwise

from puzzles_widgets.dots_and_boxes.levels import LEVELS

from .duels import duel, print_row

USUAL_SIZE = 5
STEP = (60, 80)
"""The target on the usual board."""
CLIFF = 90
"""The most on any other."""
QUICK = list(LEVELS)[: list(LEVELS).index("hard") + 1]
"""These play ten times as many games."""


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--sizes", type=int, nargs="+", default=range(3, 9))
    parser.add_argument("--games", type=int, help="a step; default 200 on 5x5, and else 50")
    parser.add_argument("--seed", type=int, default=100_000)
    options = parser.parse_args()
    print_row("Board", *list(LEVELS)[1:])
    print_row(*["---"] * len(LEVELS))
    missed = []
    for size in options.sizes:
        usual_games = options.games or (200 if size == USUAL_SIZE else 50)
        least, most = STEP if size == USUAL_SIZE else (0, CLIFF)
        scores = []
        for weaker, stronger in pairwise(LEVELS):
            games = 10 * usual_games if stronger in QUICK else usual_games
            score = duel(size, LEVELS[stronger], LEVELS[weaker], games, options.seed).score
            scores.append(f"{score:.0f}")
            if not least <= score <= most:
                missed.append(f"{stronger} on {size}x{size}")
        print_row(f"{size}x{size}", *scores)
    if missed:
        raise SystemExit(f"MISSED: {', '.join(missed)}")


if __name__ == "__main__":
    main()
