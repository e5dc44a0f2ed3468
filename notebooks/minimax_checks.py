"""The checks of minimax-to-alpha-beta.ipynb. Each parameter names a function of the student's."""

import puzzles_widgets as pw
from puzzles_widgets.dots_and_boxes import Board
from puzzles_widgets.testing import check_search


def check_lead(lead):
    """lead(state, seat) is that seat's score less the other's."""
    three_boxes = "a1-b1 a1-a2 a2-b2 b1-b2 b1-c1 b2-c2 c1-c2 c1-d1 c2-d2 d1-d2"
    for moves in three_boxes, f"{three_boxes} a2-a3 d2-d3 a3-b3 b2-b3":
        state = Board.from_moves(moves, rows=2, cols=3)
        for seat in 0, 1:
            right = state.scores[seat] - state.scores[1 - seat]
            given = lead(state, seat)
            assert given == right, f"At {state.scores}, seat {seat} leads by {right}, not {given}."


def check_remembering_minimax(remembering_minimax):
    """remembering_minimax is minimax, and expands no state twice."""
    check_search(remembering_minimax, "minimax")
    board = Board.from_moves("a1-b1 a1-a2 b1-c1", rows=1, cols=2)
    remembering_minimax(board, 3)
    reply = remembering_minimax(Board.from_moves("a1-b1 a1-a2 b1-c1 a2-b2", rows=1, cols=2), 2)
    assert board.name_of(reply) == "b1-b2", (
        "After it has searched for one seat, it misses a box for the other. "
        "Does each search start with a new dict?"
    )
    depth = 4
    level = {Board(2, 2)}
    different = 0
    for _ in range(depth):
        different += len(level)
        level = {board.play(line) for board in level for line in board.moves()}
    expanded = pw.trace(remembering_minimax, Board(2, 2), depth).expanded
    assert expanded <= different, (
        f"On an empty 2×2 board with depth={depth}, it expands {expanded:,} states, "
        f"but only {different} of them are different."
    )
