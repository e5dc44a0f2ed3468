import json
import math
from fractions import Fraction
from pathlib import Path

import pytest

from puzzles_widgets.memory import duel_value, expected_turns, turn_distribution
from puzzles_widgets.memory.exact import _duel_values

EXACT = json.loads((Path(__file__).parent / "exact-values.json").read_text())


def fractions(table):
    return {int(key): Fraction(value) for key, value in table.items()}


@pytest.mark.parametrize(
    ("name", "function"),
    [
        ("expected_turns", expected_turns),
        ("duel_value", duel_value),
        ("duel_value_without_passing", lambda n: duel_value(n, passing=False)),
    ],
)
def test_values_agree_with_the_reference(name, function):
    expected = fractions(EXACT[name])
    assert {n: function(n) for n in expected} == expected


def test_distributions_agree_with_the_reference():
    for n, chances in EXACT["turn_distribution"].items():
        assert turn_distribution(int(n)) == fractions(chances)


def test_every_position_of_the_duel_agrees_with_the_reference():
    for position, entry in EXACT["duel_table"].items():
        pairs, known = map(int, position.split(","))
        assert _duel_values(pairs, True)[pairs, known] == Fraction(entry["value"])


def test_a_hundred_pairs():
    chances = turn_distribution(100)
    assert (sum(chances.values()), min(chances), max(chances)) == (1, 100, 199)
    limit = (3 - 2 * math.log(2)) * 100 + 7 / 8 - 2 * math.log(2)
    assert expected_turns(100) == pytest.approx(limit, abs=0.01)
    assert isinstance(duel_value(100), Fraction)
    assert 0 < abs(duel_value(100)) < 0.01


def test_an_empty_table_takes_no_turns():
    assert (expected_turns(0), turn_distribution(0), duel_value(0)) == (0, {0: 1}, 0)


@pytest.mark.parametrize("function", [expected_turns, turn_distribution, duel_value])
@pytest.mark.parametrize(
    ("n", "error"), [(-1, ValueError), (10**6, ValueError), (2.5, TypeError), (True, TypeError)]
)
def test_a_bad_size_is_refused(function, n, error):
    with pytest.raises(error, match="n must be"):
        function(n)
