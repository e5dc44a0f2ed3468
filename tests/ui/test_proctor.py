"""Which games count, and how a marked widget asks before an act voids one."""

from dataclasses import replace
from random import Random

import pytest

import puzzles_widgets as pw
from puzzles_widgets.engine.live.void import Void
from puzzles_widgets.ui import Action

TOP = ("h", 0, 0)
WORDS = {"dog": "Hund", "cat": "Katze", "owl": "Eule"}


@pytest.fixture
def mark(drive):
    """Drives a widget whose present settings are the ones that were set."""

    def start(widget):
        driver = drive(widget)
        widget._proctor.set_games([widget.settings])
        driver.files = []
        widget._shell.download = lambda name, text: driver.files.append(text)
        return driver

    return start


def reason(driver):
    return driver.widget._proctor.void_reason


def finish(driver):
    driver.settle()
    while not driver.match.is_over:
        driver.click(driver.match.state.moves()[0])
        driver.settle()


def on_show(driver):
    driver.settle()
    return driver.match, driver.scene, len(driver.files)


@pytest.mark.parametrize(
    ("label", "why"),
    [("Hint", Void.HELPED), ("Analysis", Void.HELPED), ("Undo", Void.UNDONE), ("Save", Void.SAVED)],
)
def test_a_pupil_is_asked_first_and_may_decline(mark, label, why):
    driver = mark(pw.DotsAndBoxes(1, 2, "easy"))
    driver.click(TOP)
    before = on_show(driver)
    driver.press(label)
    driver.press("Keep Playing")
    assert on_show(driver) == before
    assert reason(driver) is None

    driver.press(label)
    driver.press(label)
    assert on_show(driver) != before
    assert reason(driver) is why
    driver.press("Hint")
    assert "Keep Playing" not in driver.buttons
    finish(driver)
    assert reason(driver) is why
    driver.press("Play Again")
    assert reason(driver) is None


@pytest.mark.parametrize("label", ["Hint", "Analysis", "Undo", "Save", "Quick Start"])
def test_nothing_asks_in_a_game_that_is_not_marked(drive, label):
    driver = drive(pw.DotsAndBoxes(4, 4, pw.HUMAN))
    if label == "Undo":
        driver.click(TOP)
    driver.press(label)
    assert driver.widget._body.dialog is None


def test_a_save_before_the_first_move_gives_the_deal_away_too(mark):
    driver = mark(pw.Memory(2))
    driver.press("Save")
    assert not driver.files
    driver.press("Save")
    assert (len(driver.files), reason(driver)) == (1, Void.SAVED)


def test_an_opened_game_does_not_count(mark):
    driver = mark(pw.Memory(1))
    mine = driver.match
    classmates = {"memory.json": pw.Match(mine.game, seed=1, moves=[0]).to_json().encode()}
    driver.upload("Open", classmates)
    driver.press("Keep Playing")
    assert (driver.match, reason(driver)) == (mine, None)
    driver.upload("Open", classmates)
    driver.press("Open")
    driver.click(1)
    assert (driver.match.is_over, reason(driver)) == (True, Void.OPENED)


def test_a_file_of_another_game_voids_nothing(mark):
    driver = mark(pw.Memory(1))
    driver.upload("Open", {"a.json": pw.Match(pw.DotsAndBoxesGame()).to_json().encode()})
    driver.press("Open")
    assert "not of Memory" in driver.notice
    assert reason(driver) is None


def test_a_file_cannot_weaken_the_opponent_of_later_games(mark, drive):
    hurried = drive(pw.DotsAndBoxes(1, 2, think_time=0.001)).match
    driver = mark(pw.DotsAndBoxes(1, 2))
    driver.widget.resume(hurried)
    driver.widget.new_game()
    assert reason(driver) is Void.CHANGED


def test_a_finished_game_may_be_saved_and_reviewed_but_not_played_on(mark):
    driver = mark(pw.DotsAndBoxes(1, 2, "easy"))
    finish(driver)
    for label in "Save", "Review", "Close":
        driver.press(label)
    assert (len(driver.files), reason(driver)) == (1, None)
    driver.press("Undo")
    assert reason(driver) is Void.UNDONE


def test_the_moves_may_be_copied_but_their_review_is_help(mark):
    driver = mark(pw.DotsAndBoxes(1, 2, pw.HUMAN))
    driver.click(TOP)
    for label in "Moves", "Close", "New Game":
        driver.press(label)
    driver.fill("Start from", "A list of moves")
    driver.fill("Moves", driver.match.state.to_moves())
    driver.press("Review")
    driver.press("Keep Playing")
    assert (driver.widget._panel, reason(driver)) == (None, None)
    driver.press("Review")
    driver.press("Review")
    assert driver.widget._panel.match.moves == (TOP,)
    assert reason(driver) is Void.HELPED


def test_analysis_that_was_left_on_is_off_in_a_game_that_counts(mark):
    driver = mark(pw.DotsAndBoxes(1, 2, pw.HUMAN, analysis=True))
    [switch] = [b for action, b in driver.widget._actions._buttons if action.label == "Analysis"]
    for _ in "first game", "second game":
        driver.settle()
        assert not driver.scene.caption
        assert "pw-on" not in switch._dom_classes
        driver.press("Analysis")
        driver.press("Analysis")
        driver.settle()
        assert driver.scene.caption
        assert "pw-on" in switch._dom_classes
        driver.widget.new_game()


@pytest.mark.parametrize(
    ("as_set", "changes", "counts"),
    [
        ({}, {"read_aloud": ("en", "de")}, True),
        ({"read_aloud": "de"}, {"read_aloud": None}, True),
        ({}, {"read_aloud": "de", "spoken_only": "back"}, True),
        ({"read_aloud": "de", "spoken_only": "back"}, {"spoken_only": None}, False),
        ({}, {"flip_back": "click"}, True),
        ({"flip_back": 3}, {"flip_back": 1.5}, True),
        ({"flip_back": 0.5}, {"flip_back": 1.5}, False),
        ({"flip_back": 3}, {"flip_back": "click"}, False),
        ({}, {"opponent_starts": True}, True),
        ({"opponent": "hard"}, {"opponent_starts": True}, False),
        ({"opponent": "hard"}, {"opponent": "easy"}, False),
        ({"opponent": pw.HUMAN}, {"names": ["Ann", "Bo"]}, True),
        ({}, {"pairs": 2}, False),
        ({}, {"deck": {"a": "a", "b": "b", "c": "c"}}, False),
    ],
)
def test_only_preferences_may_differ_from_what_was_set(mark, as_set, changes, counts):
    driver = mark(pw.Memory(deck=WORDS, **as_set))
    driver.widget.new_game(**changes)
    assert reason(driver) is (None if counts else Void.CHANGED)


@pytest.mark.parametrize(
    "make",
    [
        lambda: pw.Memory(deck=WORDS, flip_back=0.5, read_aloud="de", spoken_only="back"),
        lambda: pw.Memory(3, players=[pw.HUMAN, "easy", "hard"]),
        lambda: pw.DotsAndBoxes(2, 3, "hard", opponent_starts=True, start="swedish"),
    ],
)
def test_the_dialog_as_it_opens_starts_a_game_that_counts(mark, make):
    driver = mark(make())
    first = driver.match
    driver.press("New Game")
    driver.press("New Game")
    assert driver.match.seed != first.seed
    assert reason(driver) is None


def test_exit_does_not_advise_a_save_that_would_void_the_game(mark):
    driver = mark(pw.Memory(2))
    driver.click(0)
    driver.widget._menus._exit(asks=True)
    assert "so it has no score" in driver.widget._body.dialog.sheet.children[1].value


class Tutor(pw.GameWidget):
    """A teacher's widget, which says nothing of marks but for one button."""

    def actions(self):
        return [
            *super().actions(),
            Action("Advise", lambda: None),
            Action("Same Deal", lambda: self.new_game(seed=self.match.seed)),
            Action("Cheer", lambda: None, is_fair=True),
        ]

    def overlay(self, match, scene, should_stop):
        yield replace(scene, caption="Try the corner.")


def test_a_teachers_actions_and_overlay_are_help_unless_called_fair(mark):
    driver = mark(Tutor(pw.MemoryGame(2)))
    driver.press("Cheer")
    assert (on_show(driver)[1].caption, reason(driver)) == ("", None)
    driver.press("Advise")
    driver.press("Advise")
    assert (on_show(driver)[1].caption, reason(driver)) == ("Try the corner.", Void.HELPED)


def test_a_fair_overlay_shows_in_a_game_that_counts(mark):
    class Cheerful(Tutor):
        has_fair_overlay = True

    driver = mark(Cheerful(pw.MemoryGame(2)))
    assert (on_show(driver)[1].caption, reason(driver)) == ("Try the corner.", None)


def test_a_deal_counts_once(mark):
    driver = mark(Tutor(pw.MemoryGame(1)))
    finish(driver)
    driver.press("Same Deal")
    assert reason(driver) is Void.REPEATED


@pytest.mark.parametrize("level", pw.MemoryGame().bots())
def test_a_reload_does_not_make_the_computer_forget(drive, level):
    def played(is_reloading):
        driver = drive(pw.Memory(6, seed=3, opponent=level))
        choose = Random(1).choice
        while not driver.match.is_over:
            if is_reloading:
                driver.widget.resume(pw.Match.from_json(driver.match.to_json()))
            driver.click(choose(driver.match.state.moves()))
            driver.settle()
        return driver.match.moves

    assert played(is_reloading=True) == played(is_reloading=False)
