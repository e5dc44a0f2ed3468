"""The words for a move in a game that has no `describe`."""

import pytest

import puzzles_widgets as pw
from notebooks.breakthrough import Breakthrough
from notebooks.four_in_a_row import FourInARow
from puzzles_widgets.engine.game import _still_true


def test_a_move_is_not_named_by_what_it_has_changed(drive):
    driver = drive(pw.GameWidget(FourInARow(), [pw.HUMAN, pw.HUMAN]))
    for player in 1, 2, 1, 2, 1, 2:  # until the column is full
        driver.click(0)
        assert driver.announcement == f"Player {player} plays column 1."


def test_a_move_whose_target_has_gone_keeps_its_label(drive):
    driver = drive(pw.GameWidget(Breakthrough(), [pw.HUMAN, pw.HUMAN]))
    driver.click(((0, 1), (0, 2)))
    assert driver.announcement == "Player 1 plays a2 to a3."


@pytest.mark.parametrize(
    ("before", "after", "name"),
    [
        ("empty, row 1, column 2", "X, row 1, column 2", "row 1, column 2"),
        ("cell (1, 2): free", "cell (1, 2): O", "cell (1, 2)"),
        ("bid 1,000", "bid 1,500", "bid 1,000"),
        ("第1列\uff0c空", "第1列\uff0cO", "第1列"),
    ],
)
def test_labels_of_other_forms(before, after, name):
    assert _still_true(before, after) == name
