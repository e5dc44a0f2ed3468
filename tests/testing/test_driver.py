import pytest

import puzzles_widgets as pw
from puzzles_widgets.testing import WidgetDriver


def test_the_driver_starts_over_on_a_clock_that_stands_still():
    with WidgetDriver(pw.GameWidget(pw.DotsAndBoxesGame(2, 2), ["easy", "hard"], seed=3)) as driver:
        assert driver.match.moves == ()
        driver.settle()
        assert driver.match == pw.run_match(driver.match.game, ["easy", "hard"], seed=3)
    assert driver.widget.closed


def test_the_driver_refuses_what_a_person_could_not_do(drive):
    driver = drive(pw.DotsAndBoxes(2, 2))
    with pytest.raises(ValueError, match="no target"):
        driver.click(("h", 9, 9))
    for label in "Undo", "Play Again":
        with pytest.raises(ValueError, match=f"no '{label}' to use now"):
            driver.press(label)
    driver.press("New Game")
    with pytest.raises(ValueError, match="Rows does not take 51"):
        driver.fill("Rows", 51)
    with pytest.raises(TypeError, match="GameWidget"):
        WidgetDriver(driver.match.game)


def test_a_dropdown_lists_its_choices_when_given_another(drive):
    driver = drive(pw.Memory())
    driver.press("New Game")
    with pytest.raises(ValueError, match="Opponent has no choice True, only Nobody, Another"):
        driver.fill("Opponent", True)
