from itertools import pairwise
from random import Random

import pytest

from puzzles_widgets import Context, DotsAndBoxesGame, run_match
from puzzles_widgets.dots_and_boxes import Board, solve

LEVELS = DotsAndBoxesGame().bots()


def choices(level, board):
    moves = (LEVELS[level](board, Context(rng=Random(seed))) for seed in range(30))
    return set(map(board.name_of, moves))


def corridors(rows, cols):
    """Each row of boxes is one chain."""
    board = Board(rows, cols)
    for line in board.moves()[: (rows + 1) * cols]:
        board = board.play(line)
    return board.to_moves()


def wins(better, worse, games, size=5):
    won = 0
    for seed in range(games):
        players = [worse, better] if seed % 2 else [better, worse]
        won += run_match(DotsAndBoxesGame(size, size), players, seed=seed).winner == seed % 2
    return won


@pytest.mark.parametrize(("worse", "better"), list(pairwise(LEVELS))[:6])
def test_each_quick_level_beats_the_one_below_but_not_always(worse, better):
    assert 60 <= wins(better, worse, games=100) <= 85


def test_a_large_board_makes_no_cliff():
    assert 30 <= wins("level-2", "easy", games=60, size=9) <= 51


def test_a_numbered_level_has_the_number_of_its_place():
    places = {name: f"level-{place}" for place, name in enumerate(LEVELS, start=1)}
    assert [name for name in LEVELS if name != places[name]] == ["easy", "medium", "hard", "expert"]


@pytest.mark.parametrize("level", list(LEVELS)[:6])
def test_no_quick_level_overlooks_a_box(level):
    assert choices(level, Board.from_moves("a1-b1 a1-a2 a2-b2", 3, 3)) == {"b1-b2"}


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize("size", [(1, 1), (1, 7), (6, 2)])
def test_every_level_finishes_a_game(level, size):
    assert run_match(DotsAndBoxesGame(*size), [level, level], seed=1, move_time=0.01).is_over


def test_only_easy_gives_boxes_away_needlessly():
    board, gifts = Board.from_moves("a1-b1 a1-a2", 1, 3), {"a2-b2", "b1-b2"}
    assert choices("easy", board) & gifts
    assert not (choices("medium", board) | choices("hard", board)) & gifts


def test_hard_declines_two_boxes_to_keep_control():
    board = Board.from_moves(corridors(2, 4) + " a1-a2 b1-b2 c1-c2", 2, 4)
    assert choices("hard", board) == {"e1-e2"}
    assert choices("medium", board) == choices("easy", board) == {"d1-d2"}


def test_hard_takes_the_last_chain_whole():
    assert choices("hard", Board.from_moves(corridors(1, 3) + " a1-a2 b1-b2", 1, 3)) == {"c1-c2"}


def test_hard_declines_four_boxes_of_a_loop():
    board = Board(2, 12)
    inside_loops = ["a2-b2", "b2-c2", "b1-b2", "b2-b3", "c2-d2", "l2-m2"]
    inside_loops += [f"{letter}{n}-{letter}{n + 1}" for letter in "defghijkl" for n in (1, 2)]
    walls = [name for name in map(board.name_of, board.moves()) if name not in inside_loops]
    assert choices("hard", Board.from_moves(" ".join([*walls, "a2-b2"]), 2, 12)) == {"b2-c2"}


def test_hard_takes_everything_when_control_is_worth_less_than_its_price():
    board = Board.from_moves(
        "f1-f2 b4-c4 e1-e2 a1-a2 b2-c2 d2-e2 c2-d2 b1-b2 d2-d3 a2-a3 d4-e4 d3-d4 b3-b4 f2-f3 "
        "f3-f4 e4-f4 a3-a4 c1-d1 c4-d4 b2-b3 e2-f2 e1-f1 c1-c2 b1-c1 d1-e1 d1-d2 e2-e3",
        3,
        5,
    )
    assert choices("hard", board) <= set(map(board.name_of, solve(board).best))


def test_the_smallest_chain_is_the_one_that_gives_the_least():
    moves = "a1-a2 b2-c2 a1-b1 c4-d4 b3-b4 b2-b3 b4-c4 c1-d1 b1-c1 d1-d2 d3-d4 a3-a4 a2-a3 d2-d3"
    board = Board.from_moves(moves, 3, 3)  # its shortest chain is a loop on a stem
    assert choices("hard", board) <= set(map(board.name_of, solve(board).best))


def test_hard_opens_two_boxes_in_the_middle():
    assert choices("hard", Board.from_moves(corridors(1, 2), 1, 2)) == {"b1-b2"}
