import math

import numpy
import pytest

import puzzles_widgets as pw
from puzzles_widgets.engine import Option, check_seconds, options_of
from tests.engine.toy_games import ErrandsGame, Nim


def test_one_declaration_gives_the_label_the_limits_and_the_record():
    assert options_of(Nim) == (Option("stones", "Stones", 1, 30),)
    assert options_of(pw.DotsAndBoxesGame)[1].label == "Columns"
    assert Nim(30).to_record() == {"stones": 30}


@pytest.mark.parametrize(
    ("value", "error"),
    [(0, ValueError), (31, ValueError), (2.0, TypeError), ("2", TypeError), (True, TypeError)],
)
def test_a_bad_value_is_refused_with_the_limits(value, error):
    with pytest.raises(error, match="stones must be a whole number from 1 to 30"):
        Nim(value)


def test_numpys_integers_become_plain_ones():
    assert type(Nim(numpy.int64(5)).stones) is int


@pytest.mark.parametrize("value", [0, -1, math.nan, math.inf, "1", None, True])
def test_a_time_must_be_positive_and_finite(value):
    with pytest.raises((TypeError, ValueError), match="delay must be a number of seconds"):
        check_seconds("delay", value)


def test_a_game_is_named_after_its_class():
    assert (ErrandsGame.name, ErrandsGame.title) == ("errands", "Errands")
    assert pw.DotsAndBoxesGame.title == "Dots and Boxes"
    assert Nim.how_to_play.startswith("Take one, two or three")
