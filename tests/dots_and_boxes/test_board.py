import pickle
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from puzzles_widgets import IllegalMoveError
from puzzles_widgets.dots_and_boxes import Board, Line

quick = settings(max_examples=40, derandomize=True, deadline=None)


@st.composite
def games(draw):
    """Every position of one game."""
    boards = [Board(draw(st.integers(1, 4)), draw(st.integers(1, 4)))]
    for line in draw(st.permutations(boards[0].moves())):
        boards.append(boards[-1].play(line))
    return boards


def boxes_of(board):
    return [(row, col) for row in range(board.rows) for col in range(board.cols)]


def sides_of(row, col):
    return {("h", row, col), ("h", row + 1, col), ("v", row, col), ("v", row, col + 1)}


@quick
@given(games())
def test_a_fourth_side_scores_and_keeps_the_turn(game):
    for before, after in pairwise(game):
        mover, line, drawn = before.to_move, after.last_line, set(after.drawn)
        beside = [box for box in boxes_of(after) if line in sides_of(*box)]
        completed = [box for box in beside if sides_of(*box) <= drawn]
        assert list(after.boxes_beside(line)) == beside
        assert after.scores[mover] == before.scores[mover] + len(completed)
        assert after.scores[1 - mover] == before.scores[1 - mover]
        assert set(before.moves()) - set(after.moves()) == {line}
        assert after.to_move == ((mover if completed else 1 - mover) if after.moves() else None)
        for box in boxes_of(after):
            assert after.sides_drawn(*box) == len(sides_of(*box) & drawn)
            assert after.owner(*box) == (mover if box in completed else before.owner(*box))
    assert sum(game[-1].scores) == game[0].rows * game[0].cols


@quick
@given(games())
def test_move_lists_and_pickles_give_the_same_board(game):
    for board in (game[0], game[len(game) // 2], game[-1]):
        read = Board.from_moves(board.to_moves(), board.rows, board.cols)
        for copy in (read, pickle.loads(pickle.dumps(board))):
            assert (copy, hash(copy), copy.drawn) == (board, hash(board), board.drawn)


@quick
@given(games())
def test_chains_hold_each_box_with_two_or_three_sides_once_and_in_order(game):
    for board in game:
        chains, moves = board.chains(), set(board.moves())
        chain_of = {box: chain for chain in chains for box in chain.boxes}
        expected = [box for box in boxes_of(board) if board.sides_drawn(*box) in (2, 3)]
        assert sorted(box for chain in chains for box in chain.boxes) == expected
        inner = [board.boxes_beside(line) for line in moves]
        inner = [pair for pair in inner if len(pair) == 2 and set(pair) <= set(chain_of)]
        assert all(chain_of[one] == chain_of[other] for one, other in inner)
        assert len(inner) == sum(len(chain) - (not chain.is_loop) for chain in chains)
        for chain in chains:
            path = chain.boxes + chain.boxes[:1] * chain.is_loop
            assert all(sides_of(*one) & sides_of(*other) & moves for one, other in pairwise(path))


def test_a_ring_of_boxes_is_a_loop():
    (loop,) = Board.from_moves("a1-b1 b1-c1 c1-c2 c2-c3 c3-b3 b3-a3 a3-a2 a2-a1", 2, 2).chains()
    assert (len(loop), loop.is_loop) == (4, True)


def test_boards_are_equal_whatever_order_led_to_them():
    assert Board.from_moves("a1-b1 c3-c4") == Board.from_moves("c3-c4 a1-b1")
    assert Board.from_moves("a1-b1 c3-c4") != Board.from_moves("a1-b1 c4-c5")


@pytest.mark.parametrize("line", [Line("h", 0, 0), Line("h", 0, 2), ("x", 0, 0), [], None])
def test_only_open_lines_can_be_played(line):
    with pytest.raises(IllegalMoveError, match=r"already drawn|not a line of a 2x2 board"):
        Board(2, 2).play(Line("h", 0, 0)).play(line)


@pytest.mark.parametrize("size", [0, 51, 2.5, "3", True])
def test_sizes_are_checked(size):
    with pytest.raises((TypeError, ValueError), match="cols must be a whole number from 1 to 50"):
        Board(3, size)


def test_dots_are_named_from_the_bottom_left():
    board = Board(2, 50)
    assert board.name_of(Line("h", 2, 0)) == "a1-b1"
    assert board.name_of(Line("v", 0, 1)) == "b2-b3"
    assert board.name_of(Line("h", 0, 25)) == "z3-aa3"
    assert Board.from_moves("AY1-ay2", 2, 50).drawn == (Line("v", 1, 50),)


@pytest.mark.parametrize(
    "text", ["B1-A1,b2-b1", "\ufeffa1-b1,\r\n\tb1-b2,\n", "a1 \u2013 b1;\u00a0b1 - b2"]
)
def test_move_lists_are_read_as_people_write_them(text):
    assert Board.from_moves(text).to_moves() == "a1-b1 b1-b2"


@pytest.mark.parametrize(
    ("move", "problem"),
    [
        ("b1-a1", "was already drawn by move 1"),
        ("a1-b2", "does not join two dots that are next to each other"),
        ("a1-a1", "does not join"),
        ("a1-c1", "does not join"),
        ("f6-g6", "is off the board: 5x5 boxes have the dots a1 to f6, and no g6"),
        ("a0-a1", "is off the board.* no a0"),
        ("a1", "is not two dots joined by a hyphen"),
    ],
)
def test_a_bad_list_names_the_move_and_the_problem(move, problem):
    with pytest.raises(ValueError, match=f"Move 2, '{move}', {problem}"):
        Board.from_moves(f"a1-b1 {move} c1-c2")


def test_a_move_list_is_text():
    with pytest.raises(TypeError, match="must be text"):
        Board.from_moves(["a1-b1"])


def test_a_board_shows_itself_as_svg():
    picture = Board.from_moves("a1-b1")._repr_svg_()
    assert picture.startswith("<svg")
    assert picture != Board()._repr_svg_()
