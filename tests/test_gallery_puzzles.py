"""The sliding puzzle and the maze keep what a course in search needs of them."""

import pytest

import puzzles_widgets as pw
from notebooks.maze import Maze
from notebooks.sliding_puzzle import SlidingPuzzle, Tiles, shortest
from puzzles_widgets.search import breadth_first, uniform_cost


@pytest.mark.parametrize("game", [SlidingPuzzle(), Maze()], ids=repr)
def test_a_position_is_one_state_however_it_was_reached(game):
    start = pw.Match(game, seed=1).state
    after = start.play(start.moves()[0])
    assert start in {after.play(move) for move in after.moves()}
    assert len(repr(start)) < 60
    assert start._repr_svg_().startswith("<svg")
    match = pw.Match(game, start=after)
    assert pw.Match.from_json(match.to_json(), [game]).start == after


@pytest.mark.parametrize("game", [SlidingPuzzle(2, 12), SlidingPuzzle(3, 12), SlidingPuzzle(4, 8)])
def test_shortest_finds_as_few_moves_as_breadth_first(game):
    for seed in range(5):
        match = pw.run_match(game, ["shortest"], seed)
        assert len(match.moves) == len(breadth_first(match.start)) > 0


def test_shortest_is_exact_on_the_hardest_8_puzzle_and_finishes_the_hardest_option():
    assert len(shortest(Tiles((8, 6, 7, 2, 5, 4, 3, 0, 1)))) == 31
    assert pw.run_match(SlidingPuzzle(4, 200), ["shortest"], seed=2).winner == 0


def test_shortest_gives_up_on_tiles_that_have_no_solution():
    swapped = Tiles((*range(1, 14), 15, 14, 0), 4)
    assert shortest(swapped, weight=10, patience=1000) is None


def test_in_a_maze_the_shortest_way_is_usually_not_the_cheapest():
    detours = 0
    for seed in range(20):
        short, cheap = (pw.run_match(Maze(), [level], seed) for level in ("shortest", "cheapest"))
        assert cheap.cost == pw.run_match(Maze(), [uniform_cost], seed).cost
        detours += cheap.cost < short.cost and len(cheap.moves) > len(short.moves)
    assert detours > 12
