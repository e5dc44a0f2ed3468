"""The checks of chance-and-expectimax.ipynb. Each parameter names a function of the student's."""

from math import isclose
from numbers import Number

from pig import Race

from puzzles_widgets.testing import check_search


def number_from(function, stake):
    given = function(stake)
    assert isinstance(given, Number), f"With a stake of {stake} it returns {given!r}, not a number."
    return given


def check_gain_of_a_roll(gain_of_a_roll):
    """gain_of_a_roll is the expected change in the stake from one more roll."""
    for stake in range(40):
        race = Race(goal=100, scores=(0, 0), stake=stake).play("roll")
        changes = [race.play(pips).stake - stake for pips in race.chances()]
        given = number_from(gain_of_a_roll, stake)
        assert isclose(given, sum(changes) / 6, abs_tol=1e-6), (
            f"With a stake of {stake}, the six rolls change it by {changes}. "
            f"Their average is not {given}."
        )


def check_worth_of_a_turn(worth_of_a_turn):
    """worth_of_a_turn is what a turn earns on average, with the best choice at every stake."""
    assert worth_of_a_turn(100) == 100, "With a stake of 100 it is best to hold, which earns 100."
    worth = {stake: number_from(worth_of_a_turn, stake) for stake in range(40)}
    for stake in reversed(range(34)):
        rolling = sum(worth[stake + pips] for pips in range(2, 7)) / 6
        assert isclose(worth[stake], max(stake, rolling), abs_tol=1e-6), (
            f"With a stake of {stake}, holding earns {stake}. By your own values for higher "
            f"stakes, rolling earns {rolling:.3f}. So it is not worth {worth[stake]:.3f}."
        )


def lead(state, seat):
    return state.scores[seat] - state.scores[1 - seat]


def has_won(state, seat):
    return 1 if state.scores[seat] >= state.goal else 0


def check_expectimax_with(expectimax_with):
    """expectimax_with values a state by the utility that it is given."""
    check_search(lambda state, depth: expectimax_with(state, depth, lead), "expectimax")
    for seat, scores in (0, (0, 25)), (1, (25, 0)):
        race = Race(goal=30, scores=scores, to_move=seat, seat=seat, stake=24)
        assert expectimax_with(race, 1, lead) == "hold", f"By the lead, {race} should hold."
        assert expectimax_with(race, 1, has_won) == "roll", (
            f"In {race}, only a roll can win at once, but it holds. "
            "Does it call utility(state, seat), with the searcher's seat?"
        )
