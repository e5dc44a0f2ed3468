"""A ladder of many levels, and the opponent that follows the player along it."""

import re

import pytest

import puzzles_widgets as pw
from puzzles_widgets.engine.bots.calling import is_ours
from puzzles_widgets.hosting.games import games_by_name
from puzzles_widgets.hosting.links import LinkError, read_link

LEVELS = list(pw.DotsAndBoxesGame().bots())
TOP = len(LEVELS)


class Browser:
    """Stands for rung.js. On one box the second player wins, and on two it may be a draw."""

    def __init__(self, drive):
        self.drive = drive
        self.stored = None

    def open(self, widget=None, *, reports=True):
        widget = widget or pw.DotsAndBoxes(1, 1, "adaptive")
        driver = self.drive(widget)
        widget._shell.post = self.store
        if reports:
            self.report(driver)
        return driver

    def store(self, message):
        if message["kind"] == "rung":
            self.stored = {"level": message["level"], "games": message["games"]}

    def report(self, driver):
        driver.widget._shell._handle_custom_msg({"kind": "rung", "stored": self.stored}, [])
        driver.settle()


@pytest.fixture
def browser(drive):
    return Browser(drive)


def finish(driver):
    driver.settle()
    while not driver.match.is_over:
        driver.click(driver.match.state.moves()[0])
        driver.settle()


def play(driver, *, wins):
    driver.widget.new_game(opponent_starts=wins)
    finish(driver)


def level(driver):
    return next(player.level for player in driver.match.players if player.level)


def note(driver):
    return re.sub("<.*?>", "", driver.widget._ladder.value)


def test_the_level_goes_up_after_a_win_and_down_after_a_loss(browser):
    driver = browser.open()
    assert (level(driver), note(driver)) == (LEVELS[0], f"This game is at level 1 of {TOP}.")
    play(driver, wins=False)
    assert note(driver) == f"The next game is at level 1 of {TOP} again."
    play(driver, wins=True)
    play(driver, wins=True)
    assert (level(driver), browser.stored) == (LEVELS[1], {"level": LEVELS[2], "games": 3})
    assert note(driver) == f"The next game is harder, at level 3 of {TOP}."
    play(driver, wins=False)
    assert note(driver) == f"The next game is easier, at level 2 of {TOP}."
    driver.press("Play Again")
    assert (level(driver), driver.widget.settings["opponent"]) == (LEVELS[1], "adaptive")


def test_the_top_of_the_ladder_holds(browser):
    browser.stored = {"level": LEVELS[-1], "games": 40}
    play(browser.open(), wins=True)
    assert browser.stored == {"level": LEVELS[-1], "games": 41}


def test_a_draw_stays(browser):
    browser.stored = {"level": "medium", "games": 3}
    drawn = pw.DotsAndBoxes(1, 2, "adaptive", position="b1-b2 a1-a2 a1-b1 b1-c1")
    driver = browser.open(drawn)
    driver.click(driver.match.state.resolve_move("a2-b2"))
    finish(driver)
    assert driver.match.scores == (1, 1)
    assert browser.stored == {"level": "medium", "games": 4}


def test_the_first_game_takes_the_browsers_level_unless_the_person_has_moved(browser):
    browser.stored = {"level": "hard", "games": 7}
    assert level(browser.open()) == "hard"
    hurried = browser.open(reports=False)
    assert note(hurried) == ""
    hurried.click(hurried.match.state.moves()[0])
    browser.report(hurried)
    finish(hurried)
    assert (level(hurried), browser.stored) == (LEVELS[0], {"level": "hard", "games": 7})


def test_a_dialog_is_not_closed_by_a_new_level(browser):
    driver = browser.open()
    driver.press("New Game")
    browser.stored = {"level": "hard", "games": 7}
    browser.report(driver)
    driver.press("Cancel")
    assert level(driver) == "hard"


def test_one_game_moves_the_level_once(browser):
    browser.stored = {"level": "medium", "games": 3}
    driver = browser.open()
    driver.click(driver.match.state.moves()[0])
    half_played = driver.match.to_json()
    finish(driver)
    finished = driver.match.to_json()
    driver.press("Undo")
    finish(driver)
    assert browser.stored["games"] == 4
    play(driver, wins=True)
    assert browser.stored == {"level": "medium", "games": 5}
    for saved in half_played, finished:
        again = browser.open(pw.DotsAndBoxes(match=pw.Match.from_json(saved)))
        finish(again)
        assert (level(again), browser.stored) == ("medium", {"level": "medium", "games": 5})


def test_a_saved_game_counts_when_it_is_finished_but_not_if_it_is_opened_finished(browser):
    driver = browser.open(pw.DotsAndBoxes(1, 1, "adaptive", opponent_starts=True))
    driver.click(driver.match.state.moves()[0])
    half_played = pw.Match.from_json(driver.match.to_json())
    finish(driver)
    assert driver.match.names == (LEVELS[0], "You")
    browser.stored = None
    browser.open(pw.DotsAndBoxes(match=driver.match))
    assert browser.stored is None
    finish(browser.open(pw.DotsAndBoxes(match=half_played)))
    assert browser.stored == {"level": LEVELS[1], "games": 1}


def test_a_game_that_ended_before_the_browser_answered_counts(browser):
    play(driver := browser.open(reports=False), wins=True)
    assert browser.stored is None
    browser.report(driver)
    assert browser.stored == {"level": LEVELS[1], "games": 1}


def test_other_games_and_abandoned_ones_move_nothing(browser):
    driver = browser.open()
    driver.click(driver.match.state.moves()[0])
    driver.widget.new_game(opponent=LEVELS[0])
    play(driver, wins=True)
    assert (browser.stored, note(driver)) == (None, "")


@pytest.mark.parametrize(
    "stored",
    [[], "hard", {"level": "gone", "games": 2}, {"level": 5, "games": 1}, {"level": "hard"}],
)
def test_nonsense_in_the_browser_starts_at_the_bottom_and_is_replaced(browser, stored):
    browser.stored = stored
    play(browser.open(), wins=True)
    assert browser.stored["level"] == LEVELS[1]


def test_without_storage_the_level_lasts_as_long_as_the_widget(browser):
    play(driver := browser.open(), wins=True)
    browser.stored = None
    browser.report(driver)
    driver.press("Play Again")
    assert level(driver) == LEVELS[1]


def test_memory_adapts_with_every_opponent_or_none(browser):
    browser.stored = {"level": "hard", "games": 1}
    driver = browser.open(pw.Memory(2, players=["human", "adaptive", "Adaptive"]))
    assert driver.match.names == ("You", "hard", "hard")
    with pytest.raises(ValueError, match="follows one person"):
        pw.Memory(players=["human", "adaptive", "easy"])


def test_a_level_that_stands_in_for_a_missing_bot_is_the_usual_one(drive):
    match = pw.Match(pw.DotsAndBoxesGame(2, 2), players=["human", lambda board: None])
    assert level(drive(pw.DotsAndBoxes(match=match))) == "medium"


def test_adaptive_is_no_bot():
    with pytest.raises(ValueError, match="not 'adaptive'"):
        pw.run_match(pw.DotsAndBoxesGame(1, 1), ["adaptive", "easy"])


def test_the_dialog_numbers_every_level_in_the_players_language(drive):
    driver = drive(pw.DotsAndBoxes(1, 1, language="de"))
    with driver.widget.speaking():
        (chooser,) = driver.widget.fields()["players"].children
    labels = chooser.dropdown.options[-TOP:]
    assert [label.partition(":")[0] for label in labels] == [f"Stufe {n + 1}" for n in range(TOP)]
    assert labels[0] == "Stufe 1: leicht"


@pytest.mark.parametrize("opponent", [*LEVELS, "adaptive"])
def test_a_link_takes_every_level(drive, opponent):
    games = games_by_name({})
    typed = opponent.title().replace("-", "+")
    link = read_link(f"game=dots-and-boxes&rows=1&cols=1&opponent={typed}", games)
    driver = drive(games[link.game].open(None, **link.options))
    finish(driver)
    saved = pw.Match.from_json(driver.match.to_json())
    assert drive(pw.DotsAndBoxes(match=saved)).widget.settings["opponent"] == opponent


def test_a_bad_link_is_told_the_levels_briefly():
    with pytest.raises(LinkError, match=r"level-\d+ to level-\d+, expert, adaptive, human"):
        read_link("game=dots-and-boxes&opponent=level-99", games_by_name({}))


def test_a_server_knows_every_level_for_its_own():
    assert all(map(is_ours, pw.DotsAndBoxesGame().bots().values()))
