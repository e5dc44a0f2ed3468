import random

import pytest

import puzzles_widgets as pw
from puzzles_widgets.memory import MemoryView
from tests.engine.toy_games import Nim


def unseeded(view):
    return random.choice(view.moves())


def test_a_seed_repeats_a_game_and_leaves_the_callers_randomness_alone():
    game, before = pw.DotsAndBoxesGame(3, 3), random.getstate()
    one, same, other = (pw.run_match(game, [unseeded, pw.random_bot], seed) for seed in (1, 1, 2))
    assert one == same
    assert one.moves != other.moves
    assert (one.is_over, one.names) == (True, ("unseeded", "random_bot"))
    assert random.getstate() == before


def test_bots_get_views_and_not_the_table():
    seen = set()
    pw.run_match(pw.MemoryGame(2), [lambda view: seen.add(type(view)) or unseeded(view)], seed=1)
    assert seen == {MemoryView}


def test_a_game_that_never_ends_is_stopped_and_kept():
    def stuck(view):
        return view.moves()[0]

    with pytest.raises(pw.MoveLimitError, match="Is stuck repeating itself") as caught:
        pw.run_match(pw.MemoryGame(8), [stuck], seed=1, max_moves=50)
    assert len(caught.value.match.moves) == 50


def test_a_game_may_end_on_its_last_allowed_move():
    assert pw.run_match(Nim(1), ["random", "random"], max_moves=1).winner == 0


@pytest.mark.parametrize(
    ("game", "players", "message"),
    [
        (Nim, ["random", "random"], r"write Nim\(\)"),
        (Nim(), ["random"], "a list of 2"),
        (Nim(), unseeded, "a list of 2"),
        (Nim(), ["random", pw.HUMAN], "bots only"),
        (Nim(), ["random", 3], "a bot function, not 3"),
    ],
)
def test_bad_arguments_are_explained(game, players, message):
    with pytest.raises((TypeError, ValueError), match=message):
        pw.run_match(game, players)


def test_a_player_may_be_spelt_as_in_a_link():
    game = pw.DotsAndBoxesGame(2, 2)
    assert pw.run_match(game, ["Easy", "HARD"], 1) == pw.run_match(game, ["easy", "hard"], 1)
    assert pw.Match(game, players=["Human", "Hard"]).names == ("You", "hard")
