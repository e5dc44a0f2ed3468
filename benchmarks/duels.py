"""Games of Dots and Boxes between two bots, on every core, with the seats alternating."""

import math
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from random import Random
from typing import NamedTuple

import puzzles_widgets as pw
from puzzles_widgets.dots_and_boxes import Board


class Duel(NamedTuple):
    """What some games came to, for the first of the two bots."""

    wins: int
    draws: int
    losses: int
    seconds: float
    opponents_seconds: float
    """The processor time of a game, on average."""

    @property
    def games(self):
        return self.wins + self.draws + self.losses

    @property
    def score(self):
        """The percentage won, with a draw as a half."""
        return 100 * (self.wins + self.draws / 2) / self.games


def duel(size, bot, opponent, games, seed):
    with ProcessPoolExecutor() as pool:
        played = pool.map(partial(play, size, bot, opponent), range(seed, seed + games))
        margins, seconds, opponents_seconds = zip(*played, strict=True)
    wins = sum(margin > 0 for margin in margins)
    draws = margins.count(0)
    losses = games - wins - draws
    return Duel(wins, draws, losses, sum(seconds) / games, sum(opponents_seconds) / games)


def play(size, bot, opponent, seed):
    """The bot's margin, its processor time and its opponent's. Each has a second a move."""
    own = seed % 2
    contexts = [pw.Context(seat=seat, rng=Random(2 * seed + seat)) for seat in (0, 1)]
    seconds = [0, 0]
    board = Board(size, size)
    while (seat := board.to_move) is not None:
        start = time.process_time()
        line = (bot if seat == own else opponent)(board, contexts[seat])
        seconds[seat] += time.process_time() - start
        board = board.play(line)
    return board.scores[own] - board.scores[1 - own], seconds[own], seconds[1 - own]


def share(successes, trials):
    """With its 95% Wilson interval."""
    z = 1.96
    middle = (successes + z * z / 2) / (trials + z * z)
    half = z * math.sqrt(successes * (trials - successes) / trials + z * z / 4) / (trials + z * z)
    low = max(0, 100 * (middle - half))
    high = 100 * (middle + half)
    return f"{100 * successes / trials:.0f}% ({low:.0f}-{high:.0f}) of {trials}"


def print_row(*cells):
    print("|", " | ".join(cells), "|", flush=True)
