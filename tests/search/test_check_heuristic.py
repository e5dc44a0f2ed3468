import math
from xml.etree import ElementTree

import pytest

import puzzles_widgets as pw
from puzzles_widgets.search import uniform_cost
from puzzles_widgets.search.checks import regions
from puzzles_widgets.testing import check_heuristic
from tests.engine.roads import Roads
from tests.search.puzzles import Six, SixPuzzle, manhattan

GAME = SixPuzzle()
START = pw.Match(GAME).state


def failure_of(heuristic, game=GAME, **options):
    with pytest.raises(AssertionError) as raised:
        check_heuristic(heuristic, game, **options)
    ElementTree.fromstring(raised.value._repr_svg_() or "<none/>")
    return raised.value


@pytest.mark.parametrize("game", [GAME, START, pw.Match(GAME)])
@pytest.mark.parametrize("heuristic", [manhattan, lambda six: 0, lambda six: manhattan(six) / 3])
def test_a_consistent_heuristic_passes(heuristic, game):
    assert check_heuristic(heuristic, game) is None


def test_counting_the_gap_is_caught_one_move_from_the_goal():
    failure = failure_of(lambda six: sum(t != (at + 1) % 6 for at, t in enumerate(six.tiles)))
    assert "not admissible" in str(failure)
    assert "guesses 2, but [" in str(failure)
    assert len(uniform_cost(failure.state)) == 1


def test_a_goal_must_be_worth_nothing():
    failure = failure_of(lambda six: manhattan(six) + 1)
    assert failure.state.to_move is None
    assert "must be 0" in str(failure)


def test_one_bad_state_in_the_whole_puzzle_is_found():
    bad = START.play("up").play("right").play("down").play("right")
    true_cost = len(uniform_cost(bad))
    assert failure_of(lambda six: true_cost + 1 if six == bad else 0).state == bad
    assert check_heuristic(lambda six: true_cost * (six == bad), GAME, consistent=False) is None


def test_an_admissible_heuristic_may_be_inconsistent():
    def patchy(six):
        return manhattan(six) if six.tiles[0] else 0

    failure = failure_of(patchy)
    assert "not consistent" in str(failure)
    after = [failure.state.play(move) for move in failure.state.moves()]
    assert patchy(failure.state) > 1 + min(map(patchy, after))
    assert check_heuristic(patchy, GAME, consistent=False) is None


def test_costs_count_and_a_lost_end_does_not():
    exact = {"home": 0.3, "hill": 0.2, "lake": 0.15, "goal": 0, "cliff": 0}
    assert check_heuristic(lambda town: exact[town.name], Roads()) is None
    assert check_heuristic(lambda town: (exact | {"cliff": math.inf})[town.name], Roads()) is None
    assert failure_of(lambda town: 0.5 * (town.name == "home"), Roads()).state.name == "home"


@pytest.mark.parametrize("guess", [None, -1, math.nan, "3"])
def test_a_guess_must_be_a_number_from_zero_up(guess):
    assert "a number from 0 up" in str(failure_of(lambda six: guess))


def test_an_error_points_at_the_students_line():
    assert "six.blank" in str(failure_of(lambda six: six.blank))


def test_without_a_goal_in_reach_it_does_not_pass(monkeypatch):
    with pytest.raises(ValueError, match="No goal"):
        check_heuristic(lambda six: 99, Six((2, 1, 3, 4, 5, 0)))

    class WithALevel(SixPuzzle):
        def bots(self):
            return {"shortest": uniform_cost}

    monkeypatch.setattr(regions, "_MOST_STATES_FOR_A_GOAL", 1)
    assert "not admissible" in str(failure_of(lambda six: 2 * manhattan(six), WithALevel()))


def test_bad_arguments_are_refused():
    with pytest.raises(TypeError, match="function comes first"):
        check_heuristic(GAME, manhattan)
    with pytest.raises(ValueError, match="a game for one"):
        check_heuristic(manhattan, pw.DotsAndBoxesGame())
