"""What Continue says of a game in play."""

import puzzles_widgets as pw
from notebooks.four_in_a_row import FourInARow
from notebooks.pig import Pig
from puzzles_widgets.hosting.served_game import ServedGame


def test_a_game_without_running_scores_says_whose_turn_it_is():
    match = pw.Match(FourInARow(), moves=[3])
    assert ServedGame(FourInARow).summary(match, "") == ("", "Player 2’s turn")


def test_a_game_with_them_says_them():
    match = pw.Match(Pig(), moves=["roll", 4, "hold"])
    assert ServedGame(Pig).summary(match, "") == ("", "Player 1: 4 · Player 2: 0")
