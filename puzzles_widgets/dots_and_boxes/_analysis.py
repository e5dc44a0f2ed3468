"""Asking the expert about a position."""

from collections import defaultdict
from contextlib import closing
from dataclasses import dataclass
from random import Random

from ..engine import check_seconds
from ._board import Board, check_board
from ._chains import Layout
from ._grid import Line
from ._search import Candidate, Deadline, Decision, Expert, ShouldStop, Solver


@dataclass(frozen=True)
class Solution:
    """Values are the mover's margin over the boxes still open, under perfect play."""

    value: int
    best: tuple[Line, ...]
    """Every line that reaches the value."""
    move_values: dict[Line, int]


def best_move(board: Board, seconds: float = 1.0, *, should_stop: ShouldStop = None) -> Line:
    """The best line found in the time, or by when `should_stop()` turns true."""
    return decide(board, seconds, should_stop).line


def solve(
    board: Board, seconds: float | None = None, *, should_stop: ShouldStop = None
) -> Solution:
    """The exact value of every line. Raises `SolveTimeout` rather than guess."""
    deadline, layout = Deadline(seconds, should_stop), check_board(board)._layout()
    values: dict[int, int] = {}
    with closing(Solver()) as solver:
        solver.begin(deadline)
        guess = 0
        for lines in _equivalent_lines(layout):
            guess = Candidate(solver, layout, lines[0]).value(guess)
            values.update(dict.fromkeys(lines, guess))
    move_values = {layout.grid.lines[line]: values[line] for line in sorted(values)}
    value = max(values.values(), default=0)
    return Solution(value, tuple(m for m, v in move_values.items() if v == value), move_values)


def decide(board: Board, seconds: float, should_stop: ShouldStop) -> Decision:
    deadline = Deadline(check_seconds("seconds", seconds), should_stop)
    with closing(Expert()) as expert:
        return expert.decide(check_board(board), deadline, Random(board._open))


def _equivalent_lines(layout: Layout) -> list[list[int]]:
    """Where a chain is opened matters only if it has two boxes, or captures may yet reach it."""
    groups: dict[object, list[int]] = defaultdict(list)
    is_quiet = not layout.offer()
    for link in sorted(layout.links(), key=lambda link: len(link.boxes)):
        for line in link.lines:
            is_at_end_of_two = len(link.boxes) == 2 and line != link.opening
            is_settled = is_quiet or link.is_separate
            groups[(link.kind, is_at_end_of_two) if is_settled else line].append(line)
    return list(groups.values())
