"""Each shortcut of the search, against something plainer."""

from functools import cache
from itertools import combinations_with_replacement
from random import Random

import pytest

from puzzles_widgets.dots_and_boxes import Board, best_move, solve
from puzzles_widgets.dots_and_boxes.chains import LOOP, Link
from puzzles_widgets.dots_and_boxes.grid import OUTSIDE
from puzzles_widgets.dots_and_boxes.solver import search as search_module
from puzzles_widgets.dots_and_boxes.solver.control import Nimstring, endgame_value, play_out
from puzzles_widgets.dots_and_boxes.solver.deadline import Budget
from puzzles_widgets.dots_and_boxes.solver.search import Candidate, Solver, in_slices
from puzzles_widgets.engine import stepwise


@pytest.fixture
def small_positions(random_position):
    return [random_position(seed, 6 + seed % 7) for seed in range(300)]


def test_every_line_has_its_minimax_value(small_positions, minimax):
    for board in small_positions:
        assert solve(board).move_values == minimax(board), board.to_moves()


def test_best_move_is_a_minimax_move(small_positions, minimax):
    for board in small_positions:
        values = minimax(board)
        assert values[best_move(board, 60)] == max(values.values()), board.to_moves()


def test_a_box_is_taken_without_thought_only_if_that_is_best(small_positions, minimax):
    offers = [(board, offer) for board in small_positions if (offer := board._layout().offer())]
    assert {offer.price for _, offer in offers} == {0, 2, 4}
    for board, offer in offers:
        values = {board._number(line): value for line, value in minimax(board).items()}
        assert max(values.values()) in (values[offer.take], values.get(offer.decline))


def test_a_gift_is_what_can_then_be_taken(random_position):
    for seed in range(200):
        layout = random_position(seed, 22)._layout()
        layout.take_all()
        for line, link in layout.links().items():
            after = layout.copy()
            after.draw(line)
            assert layout.gift(link) == after.take_all()[0]


def test_a_play_out_is_exact_once_no_junction_is_left(small_positions, minimax):
    plain = [b for b in small_positions if not {1, 3, 4} & set(b._missing) and len(b.chains()) < 3]
    assert len(plain) > 10
    for board in plain:
        assert play_out(board._layout().links().values()) == max(minimax(board).values())


def test_the_endgame_formula_matches_the_recursion():
    @cache
    def opener(parts):
        def opening(index, length, price):
            rest = opener(parts[:index] + parts[index + 1 :])
            return -max(length + rest, length - 2 * price - rest if price else -1000)

        return max((opening(index, *part) for index, part in enumerate(parts)), default=0)

    kinds = [(1, 0), (2, 0), (3, 2), (4, 2), (5, 2), (8, 2), (4, 4), (6, 4), (8, 4), (10, 4)]
    for count in range(8):
        for parts in combinations_with_replacement(kinds, count):
            chains = [Link(OUTSIDE, OUTSIDE, length) for length, price in parts if price < 4]
            loops = [Link(LOOP, LOOP, length) for length, price in parts if price == 4]
            assert endgame_value(chains + loops) == opener(parts), parts


def nimstring_winners(layout):
    """By the rules of Nimstring: whoever completes the last box cannot move again, and loses."""
    sides = [sum(1 << side for side in box) for box in layout.grid.sides]
    lines = layout.open_lines()

    def wins_by(left, line):
        completes = any(sides[box] & left == 1 << line for box in layout.grid.boxes[line])
        return wins(left ^ 1 << line) == completes

    @cache
    def wins(left):
        return any(wins_by(left, line) for line in lines if left >> line & 1)

    return {line for line in lines if wins_by(sum(1 << each for each in lines), line)}


def test_nimstring_by_regions_matches_playing_it_line_by_line(random_position):
    nimstring, outcomes = Nimstring(), set()
    for seed in range(120):
        layout = random_position(seed, 13)._layout()
        layout.take_all()
        links = layout.links()
        expected = nimstring_winners(layout) & set(links)
        winning = stepwise(nimstring.winning_links)(links.values(), Budget(None))
        assert {line for line, link in links.items() if link in winning} == expected
        outcomes.add(bool(expected))
    assert outcomes == {True, False}


def value_of(candidate):
    return stepwise(in_slices)(candidate.value, 0)


def test_a_full_table_sheds_entries_and_stays_exact(monkeypatch):
    monkeypatch.setattr(search_module, "_MOST_ENTRIES", 10_000)
    board, solver = Board(2, 4), Solver()
    values = [value_of(Candidate(solver, board._layout(), line)) for line in range(22)]
    assert max(values) == 2
    assert solver.visited > 25_000
    assert len(solver._table) < 12_000
    assert solver._costly
    assert solver._costly.keys() <= solver._table.keys()


def test_one_solver_serves_unrelated_positions(random_position, minimax):
    solver, rng = Solver(), Random(1)
    for seed in range(100):
        board = random_position(seed, 6 + seed % 7)
        line = rng.choice(board.moves())
        solver.begin(Budget(None))
        value = value_of(Candidate(solver, board._layout(), board._number(line)))
        assert value == minimax(board)[line]
