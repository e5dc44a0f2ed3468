"""The checks of a-star-and-heuristics.ipynb. Each parameter names a function of the student's."""

from statistics import mean

from sliding_puzzle import SlidingPuzzle, manhattan

import puzzles_widgets as pw
from puzzles_widgets.testing import check_heuristic

PUZZLE = SlidingPuzzle()
BOARDS = [pw.Match(SlidingPuzzle(scramble=5 + seed), seed=seed).state for seed in range(60)]


def check_misplaced(misplaced):
    """misplaced counts the tiles that are not at home."""
    check_heuristic(misplaced, PUZZLE, states=1_000)
    for board in BOARDS:
        at_home = sum(tile == cell + 1 for cell, tile in enumerate(board.tiles))
        given = misplaced(board)
        assert given == 8 - at_home, f"In {board}, {8 - at_home} are misplaced, and not {given}."


def check_strong_heuristic(strong_heuristic):
    """strong_heuristic is consistent, never below manhattan, and on average half a move above."""
    check_heuristic(strong_heuristic, PUZZLE)
    gains = {board: strong_heuristic(board) - manhattan(board) for board in BOARDS}
    for board, gain in gains.items():
        assert gain >= 0, f"In {board}, it is below manhattan, which gives {manhattan(board)}."
    average = mean(gains.values())
    assert average >= 0.5, f"It is above manhattan by {average:.2f} on average, and 0.5 is needed."
