"""`check_game` on games for one that random play does not finish."""

import math
from dataclasses import dataclass

import pytest

import puzzles_widgets as pw
from puzzles_widgets.testing import check_game, endings, game_check
from tests.engine.toy_games import row_of_targets

pytestmark = pytest.mark.filterwarnings("error::UserWarning")


@pytest.fixture(autouse=True)
def less_effort(monkeypatch):
    monkeypatch.setattr(game_check, "_QUICK_EFFORT", 3000)
    monkeypatch.setattr(game_check, "_OPENING", 5)
    monkeypatch.setattr(endings, "_MOST_STATES", 100)


@dataclass(frozen=True)
class Rung(pw.State):
    """A ladder on which one wrong step leads back to the ground."""

    left: int
    height: int
    scores = (0,)

    @property
    def to_move(self):
        return 0 if self.left else None

    def moves(self):
        return ("up", "fall") if self.left else ()

    def play(self, move):
        return type(self)(self.left - 1 if move == "up" else self.height, self.height)


def ladder(height, rung=None, **methods):
    state = type("OddRung", (Rung,), rung or {})(height, height)
    methods |= {
        "seats": 1,
        "start": lambda self, rng: state,
        "draw": lambda self, view, players: row_of_targets(view.moves()),
    }
    return dataclass(frozen=True)(type("Ladder", (pw.Game,), methods))()


def climber(self):
    return {"stuck": lambda rung: "fall", "climber": lambda rung: ["up"] * rung.left}


def no_last_words(self, view, players):
    return None if view.to_move is None else "Climbing"


@pytest.mark.parametrize(("height", "levels"), [(50, {}), (150, {"bots": climber})])
def test_a_search_or_a_level_reaches_the_ending_and_it_is_checked(height, levels):
    check_game(ladder(height, **levels), games=1)
    with pytest.raises(AssertionError, match=r"(?s)status\(\) must return text.*'up', 'up'"):
        check_game(ladder(height, status=no_last_words, **levels), games=1)


def test_an_ending_that_is_out_of_reach_gets_only_a_warning():
    with pytest.warns(UserWarning, match="No ending of Ladder was reached"):
        check_game(ladder(150), games=1)


def test_a_puzzle_that_has_no_ending_fails():
    endless = {"play": lambda self, move: Rung.play(self, move if self.left > 1 else "fall")}
    with pytest.raises(AssertionError, match="None in none of the 50 states"):
        check_game(ladder(50, endless), games=1)


@pytest.mark.parametrize("cost", [-1, math.inf, math.nan, None, "1"])
def test_a_cost_is_a_finite_number_and_not_negative(cost):
    with pytest.raises(AssertionError, match=r"OddRung.cost\('\w+'\) must be a finite number"):
        check_game(ladder(2, {"cost": lambda self, move: cost}))


def test_a_field_called_cost_is_named():
    with pytest.raises(AssertionError, match="cost must be a method"):
        check_game(ladder(2, {"cost": 0}))
