"""Seeded games between the levels that search. Run as a module, it prints their digests."""

import json
import zlib
from dataclasses import dataclass

import puzzles_widgets as pw
from notebooks.four_in_a_row import FourInARow
from tests.engine.dice import Totals, Twelve


@dataclass(frozen=True)
class Shuffled(Totals):
    """A state whose chances come in the order of a set of strings."""

    def chances(self):
        return {int(face): 0.25 for face in {"1", "2", "3", "6"}}


@dataclass(frozen=True)
class ShuffledTwelve(Twelve):
    def start(self, rng):
        return Shuffled((0,) * self.seats)


GAMES = {
    "dots 5x5": (pw.DotsAndBoxesGame(5, 5), ["expert", "expert"], 0.03),
    "dots 9x9": (pw.DotsAndBoxesGame(9, 9), ["hard", "expert"], 0.01),
    "dots 3x3": (pw.DotsAndBoxesGame(3, 3), [pw.alpha_beta, pw.monte_carlo], 0.01),
    "four in a row": (FourInARow(), ["monte-carlo", "alpha-beta"], 0.01),
    "dice": (ShuffledTwelve(2), ["monte-carlo", "alpha-beta"], 0.0005),
}


def digest(name):
    """The number of moves and a checksum of them, over some seeds."""
    game, players, seconds = GAMES[name]
    seeds = range(20 if name == "dice" else 2)
    moves = [
        move
        for seed in seeds
        for move in pw.run_match(game, players, seed, move_time=seconds).moves
    ]
    return [len(moves), zlib.crc32(repr(moves).encode())]


if __name__ == "__main__":
    print(json.dumps({name: digest(name) for name in GAMES}))
