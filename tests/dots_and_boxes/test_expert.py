"""The expert's network, and what it does with it. Effort is counted, and never timed."""

from collections import Counter
from random import Random
from statistics import mean

import pytest

from puzzles_widgets import Context
from puzzles_widgets.dots_and_boxes import Board, hint, solve
from puzzles_widgets.dots_and_boxes.chains import after_opening
from puzzles_widgets.dots_and_boxes.expert import Expert
from puzzles_widgets.dots_and_boxes.levels import expert, medium
from puzzles_widgets.dots_and_boxes.solver import features
from puzzles_widgets.dots_and_boxes.solver.deadline import Budget
from puzzles_widgets.dots_and_boxes.solver.lookahead import position_of
from puzzles_widgets.dots_and_boxes.solver.network import WEIGHTS, Network, network
from puzzles_widgets.dots_and_boxes.solver.search import Solver
from puzzles_widgets.dots_and_boxes.theorist import Theorist, short_links
from puzzles_widgets.engine import stepwise


def played_safely(seed, short, size=5):
    """A board of random safe lines, with at most so many short links."""
    board = Board(size, size)
    context = Context(rng=Random(seed))
    while short_links(board._layout().links().values()) > short and board._layout().safe_lines():
        board = board.play(medium(board, context))
    return board


@pytest.fixture(scope="module")
def solved():
    boards = [played_safely(seed, short=18) for seed in range(25)]
    return [(board, solve(board)) for board in boards]


def test_the_weights_are_small_and_all_read():
    with WEIGHTS.open("rb") as file:
        Network(file)
        assert file.tell() == WEIGHTS.stat().st_size < 2_000_000


def test_the_network_knows_margins_better_than_any_fixed_guess(solved):
    errors = []
    for board, solution in solved:
        judged = network().judge(position_of(board._layout().links().values()))
        errors.append(abs(judged.margin - solution.value))
    guesses = [mean(abs(guess - each.value) for _, each in solved) for guess in range(-25, 26)]
    assert mean(errors) < 0.7 * min(guesses)


def test_the_network_judges_a_board_and_its_mirror_image_alike():
    board = played_safely(seed=1, short=35)
    mirrored = Board(5, 5)
    for direction, row, col in board.drawn:
        mirrored = mirrored.play(("v" if direction == "h" else "h", col, row))
    judged = [network().judge(position_of(b._layout().links().values())) for b in (board, mirrored)]
    assert judged[0].margin == judged[1].margin
    assert sorted(judged[0].appeal.values()) == sorted(judged[1].appeal.values())


def test_a_link_knows_how_many_squares_it_lies_on():
    kinds = features.graph_of(list(Board(2, 3)._layout().links().values())).kinds
    counts = Counter(kinds.values())
    assert [counts[features.kind(features.BETWEEN + squares, 0)] for squares in range(3)] == [
        0,
        6,
        1,
    ]


def test_opening_a_link_leaves_what_drawing_its_line_does(random_position):
    for seed in range(60):
        layout = random_position(seed, left=22)._layout()
        layout.take_all()
        links = layout.links()
        for line, link in links.items():
            if layout.gift(link) == link.length:
                after = layout.copy()
                after.draw(line)
                after.take_all()
                assert sorted(after_opening(links.values(), link)) == sorted(after.links().values())


def test_the_network_ranks_a_best_line_first_more_often_than_theory_does(solved):
    def hits(player):
        found = 0
        for board, solution in solved:
            layout = board._layout()
            ranked = stepwise(player._rank)(layout, layout.links(), Budget(0.1), Random(0))
            found += layout.grid.lines[ranked[0]] in solution.best
        return found

    assert hits(Expert(Solver())) >= hits(Theorist(Solver())) + 4


def test_a_proof_is_exact_though_the_network_ranked_the_lines(solved):
    for board, solution in solved:
        decision = stepwise(Expert(Solver()).decide)(board, Budget(None), Random(0))
        assert decision.is_exact
        assert decision.margin == solution.value
        assert decision.line in solution.best


def test_the_opening_is_chosen_and_yet_varies():
    board = played_safely(seed=2, short=44)
    chosen = {expert(board, Context(rng=Random(seed))) for seed in range(20)}
    assert len(chosen) <= 8 < len(board._layout().safe_lines())
    assert len({expert(Board(5, 5), Context(rng=Random(seed))) for seed in range(10)}) > 1


def test_a_hint_before_any_proof_comes_from_the_network_and_promises_nothing():
    board = played_safely(seed=2, short=44)
    links = board._layout().links()
    appeal = network().judge(position_of(links.values())).appeal
    line, reason = hint(board, seconds=60)
    assert appeal[links[board._number(line)]] >= sorted(appeal.values())[-8]
    assert "best play" not in reason


@pytest.mark.parametrize("size", [(6, 6), (7, 7), (1, 50)])
def test_the_network_is_not_asked_about_a_board_larger_than_it_knows(monkeypatch, size):
    monkeypatch.setattr(Network, "judge", lambda *_: pytest.fail("asked"))
    board = Board(*size)
    context = Context(rng=Random(1), seconds=0.01)
    for _ in range(12):
        board = board.play(expert(board, context))
    assert len(board.drawn) == 12
