"""Each idea of the theorist, on a position that needs it. Effort is counted, and never timed."""

import weakref
from itertools import count
from random import Random
from unittest.mock import Mock

import pytest

from puzzles_widgets import Context
from puzzles_widgets.dots_and_boxes import Board, SolveTimeout, quick_start, solve
from puzzles_widgets.dots_and_boxes.analysis import _equivalent_lines
from puzzles_widgets.dots_and_boxes.chains import Layout, Link
from puzzles_widgets.dots_and_boxes.grid import OUTSIDE
from puzzles_widgets.dots_and_boxes.levels import expert
from puzzles_widgets.dots_and_boxes.solver import control
from puzzles_widgets.dots_and_boxes.solver.control import Nimstring, play_out
from puzzles_widgets.dots_and_boxes.solver.deadline import Budget
from puzzles_widgets.dots_and_boxes.solver.search import Proof, Solver
from puzzles_widgets.dots_and_boxes.theorist import Theorist
from puzzles_widgets.engine import stepwise

NEEDS_JUDGEMENT = {
    "nimstring finds the sacrifice": "3x3 b2-b3 c3-d3 c1-c2 c3-c4 a2-b2 b1-b2 c2-d2 a3-a4 a4-b4",
    "nimstring says to take": (
        "3x4 b3-c3 c1-d1 d2-e2 d3-e3 b2-c2 e3-e4 b3-b4 a4-b4 d1-e1 b1-b2 a2-b2 a2-a3 b2-b3 c2-c3"
    ),
    "control can cost too much": (
        "3x4 b4-c4 c3-c4 d3-d4 a3-a4 a2-a3 d1-e1 a2-b2 d1-d2 c1-c2 c2-c3 b1-c1 e2-e3 d2-d3 a4-b4 "
        "a1-b1"
    ),
    "simplifying lines come first": (
        "3x4 a1-a2 d1-d2 d3-e3 e2-e3 b1-c1 b1-b2 c2-c3 e3-e4 b4-c4 a3-a4 d1-e1 b3-b4"
    ),
    "small gifts come first": "3x3 a3-b3 c2-c3 b4-c4 b1-c1 c4-d4 b1-b2 c3-c4 a2-a3 a1-b1",
    "a play-out picks the chain": (
        "3x3 c1-d1 c1-c2 a1-b1 b4-c4 a2-b2 a2-a3 c3-c4 d2-d3 b1-c1 a4-b4 a3-a4 c2-c3 c4-d4 b1-b2 "
        "a1-a2 b2-c2"
    ),
    "a play-out says to decline": (
        "3x3 b2-c2 b1-c1 d2-d3 b2-b3 c3-d3 a2-a3 a3-a4 c3-c4 c1-d1 a4-b4 d1-d2 c2-d2 c2-c3 b3-c3"
    ),
    "a play-out joins chains": "3x3 b2-c2 b3-b4 c1-c2 c2-c3 a4-b4 a1-b1 c2-d2 a2-b2 d3-d4 b4-c4",
    "a play-out opens a stem before its loop": (
        "4x4 d3-e3 c4-d4 e4-e5 d4-d5 c1-d1 b1-b2 e1-e2 b5-c5 b3-b4 e2-e3 d1-e1 d3-d4 b2-c2 a2-b2 "
        "c2-d2 b2-b3 a4-b4 b4-c4"
    ),
}
# Each budget of positions lies between what the proof takes with the idea and without it.
NEEDS_A_SHORTCUT = {
    "a win is looked for first": (190, "3x3 d1-d2 a2-a3 b3-b4 c1-d1 b1-c1 b2-c2 b2-b3 d2-d3"),
    "targets have the boxes' parity": (170, "3x3 a1-a2 a2-a3 c4-d4 c2-c3 c1-d1 c3-d3 a2-b2 b3-c3"),
    "junctions go first": (490, "3x4 c2-d2 a2-b2 b1-b2 d3-d4 a3-a4 c2-c3 a3-b3 d3-e3 c3-c4"),
    "long chains are skipped": (
        270,
        "3x4 b1-c1 c1-d1 a2-a3 b2-c2 c4-d4 a1-b1 c3-c4 a2-b2 b3-b4 b4-c4 b3-c3 c2-d2",
    ),
    "a loop on a stem is skipped": (
        125,
        "4x4 a2-a3 d2-d3 d5-e5 c5-d5 b3-c3 d1-e1 c4-c5 b2-c2 a3-a4 e4-e5 b1-b2 b4-c4 a2-b2 d3-d4 "
        "a4-b4 c2-d2 e2-e3 e1-e2",
    ),
}
TWO_CORRIDORS = "2x3 a1-b1 b1-c1 c1-d1 a2-b2 b2-c2 c2-d2 a3-b3 b3-c3 c3-d3"


def position(text):
    size, moves = text.split(" ", 1)
    return Board.from_moves(moves, *map(int, size.split("x")))


def decide(board, solver, seed=0, should_stop=None):
    return stepwise(Theorist(solver).decide)(board, Budget(None, should_stop), Random(seed))


class Hopeless(Solver):
    """A solver that proves nothing, as on a large board, which leaves the expert its judgement."""

    def bound(self, position, target):
        raise SolveTimeout


def test_nimstring_remembers_regions_but_not_without_end(monkeypatch):
    links, nimstring, polls = Board(1, 3)._layout().links().values(), Nimstring(), count()
    budget = Budget(None, should_stop=lambda: next(polls) > 1000)
    winning = stepwise(nimstring.winning_links)(links, budget)
    assert winning is not None
    assert len(nimstring._known) > 11
    monkeypatch.setattr(control, "_MOST_KNOWN", 10)
    forgetful = Nimstring()
    assert stepwise(forgetful.winning_links)(links, Budget(None)) == winning
    assert len(forgetful._known) <= 11


def test_nimstring_does_not_start_on_a_large_region():
    links = Board(3, 3)._layout().links().values()
    assert (
        stepwise(Nimstring().winning_links)(links, Budget(None, lambda: pytest.fail("tried")))
        is None
    )


def test_nimstring_is_not_asked_when_every_link_is_long():
    links, budget = [Link(OUTSIDE, 0, 5)] * 3, Budget(None, lambda: pytest.fail("asked"))
    assert stepwise(Theorist(Solver())._estimate)(links, budget) == play_out(links) < 0


@pytest.mark.parametrize("idea", NEEDS_JUDGEMENT)
def test_judgement_alone_finds_a_best_line(idea):
    board = position(NEEDS_JUDGEMENT[idea])
    assert {decide(board, Hopeless(), seed).line for seed in range(10)} <= set(solve(board).best)


@pytest.mark.parametrize("idea", NEEDS_A_SHORTCUT)
def test_a_proof_keeps_to_its_budget(idea):
    budget, text = NEEDS_A_SHORTCUT[idea]
    board, solver = position(text), Solver()
    decision = decide(board, solver, should_stop=lambda: solver.visited > budget)
    assert decision.is_exact
    assert solver.visited <= budget
    assert decision.line in solve(board).best


def test_nimstring_overrules_a_play_out_either_way(random_position):
    overruled = set()
    for seed in range(120):
        layout = random_position(seed, 13)._layout()
        layout.take_all()
        links = layout.links().values()
        wins = bool(stepwise(Nimstring().winning_links)(links, Budget(None)))
        estimate = stepwise(Theorist(Solver())._estimate)(links, Budget(None))
        assert estimate >= 0 if wins else estimate <= 0
        if estimate != play_out(links):
            overruled.add(wins)
    assert overruled == {True, False}


def test_lines_that_look_as_good_are_picked_at_random():
    assert len({decide(Board(3, 3), Hopeless(), seed).line for seed in range(10)}) > 1


def test_an_interrupted_proof_has_the_line_that_it_could_not_refute():
    board = position(TWO_CORRIDORS + " a1-a2 b1-b2")
    take, decline, _ = board._layout().offer()
    solver = Solver()
    solver.begin(Budget(None, should_stop=Mock(side_effect=[False, True])))
    proof = Proof(solver, board._layout(), [take, decline])
    with pytest.raises(SolveTimeout):
        proof.run(target=1)
    assert proof.best.line == decline


def test_no_search_is_made_where_it_cannot_help():
    for board in (position(TWO_CORRIDORS), quick_start(Board(20, 20), seed=1)):
        solver = Mock(begin=lambda budget: pytest.fail("searched"))
        assert decide(board, solver).line in board.moves()


def test_a_young_game_is_not_even_judged(monkeypatch):
    monkeypatch.setattr(Layout, "links", lambda layout: pytest.fail("judged"))
    assert decide(Board(6, 6), Solver()).line in Board(6, 6).moves()


def test_lines_that_must_have_one_value_are_solved_once():
    assert list(map(len, _equivalent_lines(position(TWO_CORRIDORS)._layout()))) == [8]


def test_the_expert_remembers_its_last_search():
    memory, polls = {}, [Mock(return_value=False), Mock(return_value=False)]
    for poll in polls:
        expert(Board(2, 3), Context(memory=memory, seconds=600, should_stop=poll))
    assert polls[1].call_count < polls[0].call_count


def test_the_expert_lets_go_of_should_stop():
    def never():
        return False

    solver, reference = Solver(), weakref.ref(never)
    decide(Board(2, 2), solver, should_stop=never)
    del never
    assert reference() is None


def test_most_joins_are_worked_out_only_once():
    solver = Solver()
    solver.encoding.join = Mock(wraps=solver.encoding.join)
    decide(Board(2, 3), solver)
    assert 0 < solver.encoding.join.call_count < solver.visited


def test_a_solver_drops_the_bits_of_a_much_larger_board():
    solver = Solver()
    solver.encoding.encode(Board(20, 20)._layout().links().values())
    assert decide(Board(2, 2), solver).margin == 2
    assert solver.encoding.width < 200
