"""Bots that return a list of moves."""

from collections import deque

import pytest

import puzzles_widgets as pw
from puzzles_widgets.engine.bots.calling import SeatedBot
from tests.engine.mazes import Maze
from tests.engine.roads import Roads, Town
from tests.engine.toy_games import Nim

ROUND_TRIP = ["hill", "home", "lake", "goal"]


def answering(*answers):
    """A bot that gives these answers in turn, and fails if it is asked once more."""
    waiting = list(answers)
    return lambda view: waiting.pop(0)


@pytest.mark.parametrize(
    "answers", [[ROUND_TRIP], [["hill", "home"], "lake", ["goal", "too far"]]], ids=repr
)
def test_a_bot_is_asked_again_only_when_its_plan_runs_out(answers):
    assert list(pw.run_match(Roads(), [answering(*answers)]).moves) == ROUND_TRIP


def test_a_plan_needs_no_play_in_the_view():
    match = pw.run_match(pw.MemoryGame(1), [answering([1, 0])])
    assert match.moves == (1, 0)


def test_a_roll_ends_a_plan():
    asked = []

    def hopeful(view):
        asked.append(view)
        return [0] * 30

    match = pw.run_match(Maze(seats=1, length=30), [hopeful], seed=3)
    turns = "".join("c" if mover is pw.CHANCE else "m" for mover in match.movers)
    runs = turns.replace("c", " ").split()
    assert 1 < len(asked) == len(runs) < turns.count("m")


def test_going_back_ends_a_plan():
    bot = SeatedBot(answering(ROUND_TRIP, ["goal"]), seat=0, seed=0)
    assert [bot.choose(Town("home"), 0, 1) for _ in range(2)] == ["hill", "goal"]


@pytest.mark.parametrize(
    ("game", "answer", "message"),
    [
        (Roads(), ["hill", "lake", "goal"], "fails at step 2 of 3. 'lake' is not a legal move"),
        (Roads(), [], "an empty plan"),
        (Roads(), ("hill", "goal"), "If that is a plan, make it a list"),
        (Roads(), deque(["goal"]), "If that is a plan, make it a list"),
        (Nim(), [1, 1], "only a game for one takes a plan"),
    ],
)
def test_a_bad_plan_gets_a_clear_error(game, answer, message):
    with pytest.raises(pw.BotError, match=message):
        pw.run_match(game, [answering(answer)] * game.seats)


def test_a_widget_counts_a_move_and_its_cost_once_it_is_on_the_board(drive):
    driver = drive(pw.GameWidget(Roads(), [answering(ROUND_TRIP)]))
    driver.advance(0.5)  # The second move has been chosen, and its pause is on show.
    assert len(driver.match.moves) == 2
    assert [(chip.name, chip.score) for chip in driver._frame.chips] == [
        ("Moves", "1"),
        ("Cost", "0.1"),
    ]
    driver.settle()
    assert [chip.score for chip in driver._frame.chips] == ["4", "1.4"]


def test_a_widget_shows_a_plan_move_by_move_and_a_new_game_drops_it(drive):
    driver = drive(pw.GameWidget(Roads(), [answering(ROUND_TRIP, ["lake", "goal"])]))
    for count in 1, 2:
        driver.widget.step()
        driver.settle()
        assert list(driver.match.moves) == ROUND_TRIP[:count]
    driver.widget.new_game()
    driver.widget.paused = False
    driver.settle()
    assert driver.match.moves == ("lake", "goal")
