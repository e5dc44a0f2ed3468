"""The scheduler for browsers, under an asyncio loop and a clock that the tests turn."""

import asyncio
import functools
import sys
import threading
from itertools import pairwise
from types import SimpleNamespace

import pytest

import puzzles_widgets as pw
from puzzles_widgets.dots_and_boxes import Board, hint, quick_start, review, solve
from puzzles_widgets.dots_and_boxes.solver import deadline
from puzzles_widgets.engine import should_yield, stepwise
from puzzles_widgets.engine.bots import monte_carlo
from puzzles_widgets.engine.live.live_game import LiveGame
from puzzles_widgets.engine.live.snapshot import Phase
from puzzles_widgets.engine.run import move_on_event_loop
from puzzles_widgets.engine.scheduling.scheduler import (
    EventLoop,
    ManualClock,
    Threads,
    usual_scheduler,
)
from puzzles_widgets.engine.viewers import Viewer

DOTS = pw.DotsAndBoxesGame(3, 3)
TOP = ("h", 0, 0)
MIDGAME = quick_start(Board(3, 4), seed=2)


class Browser:
    """A worker whose clock moves on a little whenever it is read, so that searching takes time."""

    def __init__(self):
        self.now, self.tick = 0.0, 0.001
        self.turns = []
        self._asked = None
        self.scheduler = EventLoop(self.clock, self.sleep)

    def clock(self):
        self.now += self.tick
        return self.now

    def sleep(self, seconds):
        self.now += seconds

    def call_later(self, seconds, turn):
        assert self._asked is None, "A click would have to wait for both turns."
        self._asked = self.now + seconds, turn
        return SimpleNamespace(cancel=lambda: setattr(self, "_asked", None))

    def run(self, seconds=1000):
        end = self.now + seconds
        while self._asked and self.now < end:
            (due, turn), self._asked = self._asked, None
            began = self.now = max(self.now, due)
            turn()
            self.turns.append((began, self.now))

    @property
    def longest_turn(self):
        return max(ended - began for began, ended in self.turns)

    def game_against(self, bot, **keywords):
        live = LiveGame(DOTS, self.scheduler, **keywords)
        live.new_game(1, opponent=bot)
        live.subscribe(Viewer(), lambda snapshot: None)
        live.play(0, TOP)
        return live


@pytest.fixture
def browser(monkeypatch):
    browser = Browser()
    monkeypatch.setattr(asyncio, "get_event_loop", lambda: browser)
    monkeypatch.setattr(deadline, "clock", lambda: browser.now)
    spend = deadline.Budget.spend

    def spend_slowly(budget, positions):
        if browser.tick:
            browser.sleep(3 * positions / deadline.POSITIONS_PER_SECOND)
        spend(budget, positions)

    monkeypatch.setattr(deadline.Budget, "spend", spend_slowly)
    for module in "game_widget", "replay":
        name = f"puzzles_widgets.ui.{module}.usual_scheduler"
        monkeypatch.setattr(name, lambda: browser.scheduler)
    return browser


@pytest.fixture
def keep(browser):
    widgets = []
    yield lambda widget: widgets.append(widget) or widget
    for widget in widgets:
        widget.close()


def test_only_a_browser_goes_without_threads(monkeypatch):
    assert isinstance(usual_scheduler(), Threads)
    monkeypatch.setattr(sys, "platform", "emscripten")
    assert isinstance(usual_scheduler(), EventLoop)
    assert usual_scheduler() is usual_scheduler()


def test_timers_run_in_order_and_outlive_one_that_fails(browser):
    ran, later = [], browser.scheduler.call_later
    later(3, lambda: ran.append("last"))
    later(1, lambda: 1 / 0)
    later(2, lambda: ran.append("first"))
    later(2.5, lambda: ran.append("cancelled"))()
    with pytest.raises(ZeroDivisionError):
        browser.run()
    browser.run()
    assert ran == ["first", "last"]
    assert browser.now == pytest.approx(3, abs=0.1)


def test_wait_does_the_work_itself_and_can_time_out(browser):
    live = browser.game_against(pw.monte_carlo, think_time=0.05)
    with pytest.raises(TimeoutError, match="thinking"):
        live.wait(1)
    live.wait()
    assert (len(live.now.match.moves), browser.turns) == (2, [])
    assert not browser.scheduler.wait(threading.Event(), 1)


@pytest.mark.parametrize("bot", ["expert", pw.alpha_beta, pw.monte_carlo])
def test_a_search_spends_its_whole_budget_in_short_turns(browser, bot):
    whole = LiveGame(DOTS, ManualClock(), think_time=0.1)
    whole.new_game(1, opponent=bot)
    whole.play(0, TOP)
    live = browser.game_against(bot, think_time=0.1)
    browser.run()
    whole.wait()
    assert len(browser.turns) > 4
    assert browser.longest_turn < 0.1
    assert len(live.now.match.moves) == 2
    assert live.now.match.moves == whole.now.match.moves


@pytest.mark.parametrize(
    "bot",
    [
        "expert",
        functools.partial(pw.alpha_beta, depth=3),
        functools.partial(pw.monte_carlo, playouts=40),
    ],
)
def test_a_fixed_effort_gives_the_move_that_a_thread_would(browser, bot):
    browser.tick = 0.004
    sliced = browser.game_against(bot, think_time=3600)
    whole = LiveGame(DOTS, ManualClock(), think_time=3600)
    for live in sliced, whole:
        moves = quick_start(Board(3, 3), seed=1).drawn[:2] if bot == "expert" else ()
        match = pw.Match(DOTS, seed=1, moves=moves)
        live.resume(match, [bot if seat == match.state.to_move else pw.HUMAN for seat in (0, 1)])
    browser.run()
    whole.wait()
    assert len(browser.turns) > 5
    assert sliced.now.match.moves == whole.now.match.moves != match.moves


def test_a_plain_bot_is_called_once_and_given_a_quarter_of_a_second(browser):
    told = []

    def watchful(board, context):
        told.append(context.seconds)
        while not context.should_stop():
            assert solve(Board(1, 2)).value == 0  # A search that it asks for is not broken off.
        return board.moves()[0]

    live = browser.game_against(watchful, think_time=60)
    browser.run()
    assert (told, live.now.phase) == ([0.25], Phase.WAITING)
    assert 0.25 < browser.longest_turn < 0.35


def test_clicks_get_their_turn_between_slow_bots(browser):
    def sleeper(board):
        browser.sleep(0.25)
        return board.moves()[0]

    for _ in range(3):
        browser.game_against(sleeper)
    browser.run()
    (_, ended), (began, _) = browser.turns[:2]
    assert browser.longest_turn < 0.3
    assert began - ended > 0.04


def test_the_loop_rests_after_every_slice(browser):
    browser.tick = 0.0001
    browser.game_against(pw.monte_carlo, think_time=0.05)
    browser.run()
    assert len(browser.turns) > 5
    assert min(began - ended for (_, ended), (began, _) in pairwise(browser.turns)) > 0.003


def test_searches_take_turns(browser):
    thinkers = []

    @stepwise
    def patient(name, board):
        for _ in range(3):
            thinkers.append(name)
            browser.sleep(0.06)
            yield
        return board.moves()[0]

    for name in "ab":
        browser.game_against(functools.partial(patient, name))
    browser.run()
    assert "".join(thinkers) == "ababab"


@pytest.mark.parametrize("interruption", ["undo", "new_game", "close"])
def test_a_search_that_is_not_wanted_ends_without_being_called_abandoned(browser, interruption):
    abandoned = []
    live = browser.game_against(pw.monte_carlo, think_time=3600, on_abandoned=abandoned.append)
    browser.run(1)
    assert not getattr(live, interruption)()
    browser.run()
    assert browser.now < 2
    assert abandoned == []


def test_a_stepwise_bot_may_be_a_method_and_its_errors_are_its_own(browser):
    class Player:
        @stepwise
        def choose(self, board):
            while not should_yield():
                pass
            yield
            raise KeyError("late")

    live = browser.game_against(Player().choose)
    browser.run()
    assert str(live.now.error) == "choose raised KeyError: 'late'"
    assert len(browser.turns) == 2


def test_a_wrapper_of_a_stepwise_bot_is_not_passed_over(browser):
    @functools.wraps(pw.alpha_beta)
    def wrapper(board, context):
        return board.moves()[-1]

    live = browser.game_against(wrapper)
    browser.run()
    assert live.now.match.moves[1] == Board(3, 3).moves()[-1]


def test_stepwise_takes_only_a_generator_function():
    with pytest.raises(TypeError, match="`yield`"):
        stepwise(lambda board: 1)


def test_monte_carlo_keeps_its_tree_small(monkeypatch):
    nodes, make = [], monte_carlo._Node
    monkeypatch.setattr(monte_carlo, "_Node", lambda *given: nodes.append(1) or make(*given))
    monkeypatch.setattr(monte_carlo, "_MOST_NODES", 20)
    pw.monte_carlo(Board(2, 2), pw.Context(), playouts=50)
    assert len(nodes) == 21


def test_a_hint_and_the_analysis_are_those_of_a_thread(browser, keep, drive):
    sliced, whole = (pw.DotsAndBoxes(position=MIDGAME, analysis=True) for _ in range(2))
    driver = drive(whole)
    keep(sliced).hint()
    browser.run()
    browser.tick = 0
    whole.hint()
    driver.settle()
    assert sliced._surface.frame.scene == driver.scene
    assert hint(MIDGAME).reason in driver.scene.caption
    assert "Too early" not in driver.scene.caption
    assert len(browser.turns) > 5
    assert browser.longest_turn < 0.1


@pytest.mark.parametrize("seed", range(3))
def test_a_review_is_that_of_a_thread(browser, keep, seed):
    match = pw.run_match(pw.DotsAndBoxesGame(2, 4), ["medium", "easy"], seed)
    widget = keep(pw.DotsAndBoxes(match=match))
    browser.tick = 0.002
    widget.review()
    browser.run()
    browser.tick = 0
    assert widget._panel._review == list(review(match.state))[-1]
    assert widget._panel._review.exact_from == 0
    assert len(browser.turns) > 5
    assert browser.longest_turn < 0.1


def test_plain_work_in_the_background_is_told_to_stop_and_a_generator_goes_on(browser, keep):
    widget, stopped = keep(pw.DotsAndBoxes(2, 2, pw.HUMAN)), []

    def plain(should_stop):
        while not should_stop():
            pass
        stopped.append("plain")

    def in_steps(should_stop):
        while not should_stop():
            yield
        stopped.append("in steps")

    widget.in_background(plain)
    widget.in_background(in_steps)
    browser.run(5)
    assert stopped == ["plain"]
    widget.play(TOP)
    browser.run()
    assert stopped == ["plain", "in steps"]


def test_one_move_on_the_real_loop():
    match = pw.Match(pw.DotsAndBoxesGame(3, 4), moves=MIDGAME.drawn)
    assert asyncio.run(move_on_event_loop(match, "expert", 600)) in solve(MIDGAME).best
    with pytest.raises(pw.BotError, match="ZeroDivisionError"):
        asyncio.run(move_on_event_loop(match, lambda board: 1 / 0, 1))
