"""Who plays in a widget, under which names, and what a saved game keeps of that."""

import threading
from dataclasses import dataclass, replace

import ipywidgets
import pytest
import traitlets

import puzzles_widgets as pw
from puzzles_widgets.engine import Pause
from puzzles_widgets.testing import check_game
from puzzles_widgets.ui import Action
from tests.engine.toy_games import FourSeats, Nim, RockPaperScissors

TOP = ("h", 0, 0)


def chips(driver):
    return [(chip.name, chip.mark, chip.level) for chip in driver._frame.chips]


def saved(driver):
    return pw.Match.from_json(driver.match.to_json(), [driver.match.game])


@pytest.mark.parametrize("name", ["Ann", "hard", "You", "Player 2", "<b>"])
def test_any_name_is_a_persons_even_after_saving(drive, name):
    driver = drive(pw.DotsAndBoxes(2, 2, "hard", names=[name]))
    for each in driver, drive(pw.DotsAndBoxes(match=saved(driver))):
        assert chips(each) == [(name, "O", ""), ("Computer", "X", "hard")]
        assert each.status == ("Your turn" if name == "You" else f"{name}’s turn")
        assert each.click(TOP)
        each.settle()
        assert len(each.match.moves) == 2


def test_a_function_is_not_taken_for_its_namesake(drive):
    def hard(board):
        return board.moves()[-1]

    driver = drive(pw.DotsAndBoxes(2, 2, hard))
    driver.widget.resume(saved(driver))
    assert driver.widget.settings["opponent"] is hard
    hard.__name__ = "You"
    assert not pw.run_match(driver.match.game, [hard, "easy"]).players[0].is_person


def test_the_dialog_names_two_people_and_either_may_start(drive):
    driver = drive(pw.Memory())
    driver.press("New Game")
    with pytest.raises(ValueError, match="no 'Your name'"):
        driver.fill("Your name", "Ann")
    driver.fill("Opponent", "Another person")
    driver.fill("Your name", " Ann ")
    driver.fill("Who starts", "Opponent")
    driver.press("New Game")
    assert chips(driver) == [("Player 2", "X", ""), ("Ann", "O", "")]
    assert driver.status.startswith("Player 2’s turn")

    reopened = drive(pw.Memory(match=saved(driver)))
    reopened.widget.new_game()
    assert chips(reopened) == chips(driver)
    reopened.widget.new_game(opponent="easy", opponent_starts=False)
    assert reopened.match.names == ("Ann", "easy")


def test_quick_start_goes_with_the_first_move_of_either_person(drive):
    driver = drive(pw.DotsAndBoxes(opponent=pw.HUMAN, opponent_starts=True))
    assert "Quick Start" in driver.buttons
    driver.click(TOP)
    assert "Quick Start" not in driver.buttons


def test_names_go_to_the_people_wherever_they_sit(drive):
    assert drive(pw.GameWidget(Nim(), ["random", pw.HUMAN], names=["Bo"])).match.names[1] == "Bo"
    match = pw.Match(Nim(), moves=[1])
    assert drive(pw.GameWidget(match, names=["Ann", "Bo"])).match.names == ("Ann", "Bo")


@pytest.mark.parametrize("names", ["Ann", [1], ["a", "b", "c"], ["a" * 101]])
def test_bad_names_are_refused(names):
    with pytest.raises((TypeError, ValueError), match="name"):
        pw.DotsAndBoxes(names=names)


def test_a_match_with_one_name_given_shows_the_movers_view(drive):
    driver = drive(pw.GameWidget(pw.Match(RockPaperScissors(), names=["Ann", "Player 2"])))
    assert driver.click("rock")
    assert driver.scene.caption == "hidden"
    driver = drive(pw.Memory(match=pw.Match(pw.MemoryGame(2, 2), names=["Ann", "Player 2"])))
    assert driver._frame.mode == "play"
    assert all(player.is_person for player in driver.match.players)


def test_a_saved_game_brings_its_settings_unless_others_are_asked_for(drive):
    match = saved(drive(pw.Memory(flip_back="click")))
    driver = drive(pw.Memory(flip_back=3))
    driver.widget.resume(match)
    widgets = (
        driver.widget,
        *(drive(pw.Memory(match=match, **o)).widget for o in ({}, {"flip_back": 2})),
    )
    assert [widget.settings["flip_back"] for widget in widgets] == ["click", "click", 2]

    match = saved(drive(pw.DotsAndBoxes(think_time=0.5, quick_start=True)))
    settings = drive(pw.DotsAndBoxes(match=match)).match.settings
    assert (settings["think_time"], settings["quick_start"]) == (0.5, True)


def test_a_saved_replay_of_missed_pairs_leads_back_to_its_deck(drive):
    driver = drive(pw.Memory(6, deck="Times tables"))
    driver.widget.new_game(only=driver.match.game.faces[:2])
    reopened = drive(pw.Memory(deck="Times tables", match=saved(driver)))
    reopened.press("Whole Deck")
    assert reopened.match.game.pairs == 6


def test_four_seats_play_and_save(drive):
    check_game(FourSeats())
    driver = drive(pw.GameWidget(FourSeats(), ["random", pw.HUMAN, "alpha-beta", pw.HUMAN]))
    for _ in range(2):
        driver.settle()
        assert driver.click(1)
    assert driver.match.scores[1:] == (1, 3, 1)
    assert len({(player.mark, player.colour) for player in saved(driver).players}) == 4


def test_a_driver_runs_a_starting_bot_once_and_on_its_own_thread(drive):
    threads = []

    def bot(board):
        threads.append(threading.current_thread())
        return board.moves()[0]

    widget = pw.DotsAndBoxes(opponent=bot, opponent_starts=True)
    assert not widget._live._thinking
    drive(widget).settle()
    assert threads == [threading.current_thread()]


def test_a_subclass_may_set_its_attributes_last(drive):
    class Late(pw.GameWidget):
        def __init__(self):
            super().__init__(Nim())
            self.label = "Help Me"
            self.stones = 5

        def actions(self):
            return [Action(self.label, print)]

        def arrange(self, settings, seed):
            return pw.Match(Nim(self.stones), seed=seed)

    driver = drive(Late())
    assert (driver.buttons[-1], driver.match.game) == ("Help Me", Nim(5))


def test_a_subclass_may_use_its_game_at_once(drive):
    class Eager(pw.GameWidget):
        def __init__(self):
            self.heard = []
            super().__init__(Nim(), [pw.HUMAN] * 2)
            self.observe(lambda change: self.heard.append(change.new.moves), "match")
            self.stones = self.match.state.stones
            self.play(2)

    widget = Eager()
    assert (widget.stones, widget.heard, widget.match.moves) == (10, [(), (2,)], (2,))
    widget.close()


def test_subclasses_can_be_mixed_and_pass_their_arguments_on(drive):
    class Mixin(pw.GameWidget):
        @traitlets.observe("match")
        def _note(self, change):
            heard.append(len(change.new.moves))

    class Passing(pw.Memory):
        def __init__(self, *arguments, **keywords):
            super().__init__(*arguments, **keywords)

    class Both(Mixin, Passing):
        pass

    heard = []
    match = saved(drive(pw.Memory(flip_back="click")))
    widgets = [drive(Both(match=match, **given)).widget for given in ({}, {"flip_back": 1.0})]
    assert [widget.settings["flip_back"] for widget in widgets] == ["click", 1.0]
    assert heard == [0, 0]


def test_a_bad_opponent_raises_inside_a_subclasss_init(drive):
    class Forgiving(pw.DotsAndBoxes):
        def __init__(self, level):
            try:
                super().__init__(opponent=level)
            except ValueError:
                super().__init__(opponent="easy")

    assert drive(Forgiving("silly")).match.names == ("You", "easy")


def test_an_option_may_not_have_the_name_of_the_seats():
    @dataclass(frozen=True)
    class Team(Nim):
        players: int = pw.option(2, 1, 5)

    with pytest.raises(TypeError, match="an option called players"):
        pw.GameWidget(Team())


def test_the_players_settle_an_option_of_several_seats(drive):
    @dataclass(frozen=True)
    class Party(FourSeats):
        seats: int = pw.option(3, 2, 4)

    widget = drive(pw.GameWidget(Party())).widget
    for count in 4, 2, 3:
        widget.new_game(players=[pw.HUMAN] * count)
        assert len(widget.match.players) == count


def test_waiting_outlasts_a_dialog_that_opens_meanwhile(drive):
    widget = drive(pw.GameWidget(Nim(), ["random", "random"])).widget
    widget.observe(lambda _: widget.show_dialog("Note", ipywidgets.Label()), "match")
    widget.wait()
    assert widget.match.is_over


def test_pace_is_asked_once_for_a_move(drive):
    class Tipping(pw.GameWidget):
        def pace(self, pauses):
            return [Pause(1, replace(driver.scene, caption=tips.pop()))] if tips else pauses

    tips = ["Take one."]
    driver = drive(Tipping(Nim()))
    driver.click(1)
    assert driver.scene.caption == "Take one."


@pytest.mark.parametrize("setting", ["flip_back", "think_time"])
def test_a_damaged_setting_is_named(drive, setting):
    driver = drive(pw.Memory())
    text = driver.match.to_json().replace(f'"{setting}": 1.0', f'"{setting}": "x"')
    with pytest.raises(pw.SaveError, match=f"damaged: {setting} must be"):
        driver.widget.resume(pw.Match.from_json(text))
