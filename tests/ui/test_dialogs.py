"""What an open dialog keeps from the game, and what a form keeps while it waits."""

import pytest
from ipywidgets import Button, Dropdown
from ipywidgets.widgets.widget import _instances as models

import puzzles_widgets as pw
from puzzles_widgets.ui import UploadButton

TOP = ("h", 0, 0)
HELP = ["How to Play", "About"]


@pytest.mark.parametrize(
    ("opener", "own"),
    [("New Game", ["Cancel", "New Game"]), ("About", ["Close"]), ("Moves", ["Close"])],
)
def test_only_help_can_be_pressed_outside_a_dialog(drive, opener, own):
    driver = drive(pw.DotsAndBoxes(2, 2, pw.HUMAN))
    driver.click(TOP)
    before = driver.buttons
    driver.press(opener)
    assert driver.buttons == HELP + own
    driver.press(own[0])
    assert driver.buttons == before


def test_undo_is_still_disabled_after_a_dialog(drive):
    driver = drive(pw.DotsAndBoxes(2, 2))
    driver.press("About")
    driver.press("Close")
    assert "Undo" not in driver.buttons
    assert "Hint" in driver.buttons


def test_what_was_on_its_way_when_a_dialog_opened_does_nothing(drive):
    driver = drive(pw.DotsAndBoxes(2, 2, pw.HUMAN))
    file = {"game.json": driver.match.to_json().encode()}
    driver.click(TOP)
    buttons = [driver._control(Button, label) for label in ("Undo", "Exit")]
    opener = driver._control(UploadButton, "Open")
    driver.press("New Game")
    for button in buttons:
        button.click()
    opener.on_files(file)
    assert not driver.click(("h", 1, 0))
    assert driver.match.moves == (TOP,)
    assert not driver.widget.closed


def test_bots_cannot_be_stepped_under_a_dialog(drive):
    driver = drive(pw.GameWidget(pw.DotsAndBoxesGame(2, 2), ["easy", "easy"]))
    assert "Step" in driver.buttons
    driver.press("About")
    assert driver.buttons == [*HELP, "Close"]


def test_no_other_puzzle_can_be_picked_under_a_dialog(drive):
    driver = drive(pw.Puzzles(1))
    driver.press("How to Play")
    assert driver._controls(Dropdown)[0].disabled
    assert driver.buttons == ["How to Play", "Close"]
    driver.press("Close")
    assert not driver._controls(Dropdown)[0].disabled


@pytest.mark.parametrize("labels", [["Review"], ["How to Play", "About"]])
def test_the_form_comes_back_as_it_was_left(drive, labels):
    driver = drive(pw.DotsAndBoxes())
    driver.press("New Game")
    typed = {"Rows": 2, "Columns": 3, "Opponent": "easy"}
    typed |= {"Start from": "A list of moves", "Moves": "a1-b1 c1-d1"}
    for label, value in typed.items():
        driver.fill(label, value)
    for label in *labels, "Close", "New Game":
        driver.press(label)
    assert driver.match.game == pw.DotsAndBoxesGame(2, 3)
    assert (driver.match.setup, driver.widget.settings["opponent"]) == (2, "easy")


def test_a_form_that_waits_is_freed_by_a_new_game(drive):
    driver = drive(pw.DotsAndBoxes())
    before = set(models)
    driver.press("New Game")
    driver.press("About")
    driver.widget.new_game()
    assert set(models) == before


def test_closing_the_widget_frees_a_form_that_waits(drive):
    before = set(models)
    driver = drive(pw.DotsAndBoxes())
    driver.press("New Game")
    driver.press("About")
    driver.widget.close()
    assert set(models) == before
