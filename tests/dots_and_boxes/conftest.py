"""What the shortcuts are tested against: positions from random play, and a plain minimax."""

from functools import cache
from random import Random

import pytest

from puzzles_widgets.dots_and_boxes import Board

SHAPES = [(1, 5), (2, 3), (3, 3), (2, 6), (3, 4), (4, 4), (5, 5)]


def _random_position(seed, left, shapes=SHAPES):
    """Mostly careful play, which leaves chains, loops and junctions of every sort."""
    rng = Random(seed)
    board = Board(*rng.choice(shapes))
    care = rng.choice([0.5, 0.9, 1])
    while len(moves := board.moves()) > left:
        sides = {m: [board.sides_drawn(*box) for box in board.boxes_beside(m)] for m in moves}
        takes = [move for move in moves if 3 in sides[move]]
        safe = [move for move in moves if max(sides[move]) < 2]
        board = board.play(rng.choice((rng.random() < care and (takes or safe)) or moves))
    return board


def _minimax(board):
    """The value of every line, from the rules alone."""
    bits = {line: 1 << number for number, line in enumerate(board.moves())}
    sides = {}
    for line, bit in bits.items():
        for box in board.boxes_beside(line):
            sides[box] = sides.get(box, 0) | bit
    beside = {bit: [sides[box] for box in board.boxes_beside(line)] for line, bit in bits.items()}

    def after(left, bit):
        taken = sum(box & left == bit for box in beside[bit])
        return taken + value(left ^ bit) if taken else -value(left ^ bit)

    @cache
    def value(left):
        return max((after(left, bit) for bit in beside if left & bit), default=0)

    return {line: after(sum(beside), bit) for line, bit in bits.items()}


@pytest.fixture(scope="session")
def random_position():
    return cache(_random_position)


@pytest.fixture(scope="session")
def minimax():
    return cache(_minimax)
