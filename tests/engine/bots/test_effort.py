"""The levels count positions, so a seed gives the same game whatever the machine does."""

import json
import os
import subprocess
import sys
import time
from itertools import count
from pathlib import Path
from random import Random

import pytest

import puzzles_widgets as pw
from notebooks.breakthrough import Breakthrough
from notebooks.four_in_a_row import FourInARow
from notebooks.game_2048 import Game2048
from notebooks.pig import Pig
from puzzles_widgets.dots_and_boxes import Board, hint, levels, quick_start, solve
from puzzles_widgets.dots_and_boxes.solver import deadline
from puzzles_widgets.engine.bots import budget, time_limit
from puzzles_widgets.engine.scheduling.steps import finish, time_slice
from tests.engine.seeded_games import GAMES, digest
from tests.engine.toy_games import Pile

# A change to a search or to its rate changes these, and with them the marks that a seed gives.
DIGESTS = {
    "dots 5x5": [120, 1913591697],
    "dots 9x9": [360, 1871916310],
    "dots 3x3": [48, 2331079546],
    "four in a row": [62, 49064286],
    "dice": [215, 1309945659],
}
SEARCHES = [levels.expert, pw.alpha_beta, pw.monte_carlo]


@pytest.mark.parametrize("pace", [0, 1000], ids=["stalled", "racing"])
@pytest.mark.parametrize("name", GAMES)
def test_no_clock_changes_a_game(monkeypatch, name, pace):
    readings = count(0, pace)
    with monkeypatch.context() as patch:
        for clock in "monotonic", "time", "perf_counter", "process_time", "thread_time":
            patch.setattr(time, clock, lambda: next(readings))
        patch.setattr(deadline, "clock", lambda: next(readings))
        assert digest(name) == DIGESTS[name]


@pytest.mark.parametrize("seed", ["1", "2"])
def test_nor_does_the_order_of_a_set(seed):
    printed = subprocess.check_output(
        [sys.executable, "-m", "tests.engine.seeded_games"],
        cwd=Path(__file__).parents[3],
        env=os.environ | {"PYTHONHASHSEED": seed},
    )
    assert json.loads(printed) == DIGESTS


@pytest.mark.parametrize("bot", SEARCHES)
def test_nor_do_slices_or_earlier_searches(bot):
    for seed in range(4):
        board = quick_start(Board(4, 4), seed)
        work = [count(), count()]
        whole, sliced = (
            pw.Context(rng=Random(1), seconds=0.02, should_stop=never(polls)) for polls in work
        )
        line = bot(board, whole)
        hint(board, 0.01)
        solve(Board(2, 2))
        assert in_the_shortest_slices(bot.steps(board, sliced)) == line
        assert next(work[0]) == next(work[1]) > 10


def in_the_shortest_slices(steps):
    with time_slice(lambda: True):
        while True:
            try:
                next(steps)
            except StopIteration as end:
                return end.value


def never(polls):
    return lambda: next(polls) < 0


@pytest.mark.parametrize("bot", [pw.alpha_beta, pw.monte_carlo])
@pytest.mark.parametrize(
    "game", [FourInARow(12, 12), Breakthrough(8), Game2048(), Pig(), pw.DotsAndBoxesGame(50, 50)]
)
def test_the_count_alone_ends_a_general_search(monkeypatch, bot, game):
    state = pw.Match(game, seed=1).state
    while len(state.moves()) == 1:
        state = state.play("roll").play(2)
    played = count()
    play = type(state).play
    monkeypatch.setattr(type(state), "play", lambda *given: (next(played), play(*given))[1])
    assert bot(state, pw.Context(seconds=0.02)) in state.moves()
    most = 0.02 * getattr(state, "positions_per_second", budget.POSITIONS_PER_SECOND)
    assert most / 100 < next(played) <= most + 1


@pytest.mark.parametrize("size", [(5, 5), (1, 50), (12, 12), (50, 50)])
def test_the_count_alone_ends_the_experts_search(size):
    board = quick_start(Board(*size), seed=1)
    context = pw.Context(rng=Random(1))
    turns = []
    while board.to_move is not None:
        turns += [] if board._layout().offer() else [board]
        board = board.play(levels.hard(board, context))
    for board in turns[:: len(turns) // 8 + 1]:
        solver = levels.Solver()
        finish(levels.Expert(solver).decide(board, deadline.Budget(0.03), Random(1)))
        assert solver.visited < 2 * 0.03 * deadline.POSITIONS_PER_SECOND


def test_a_game_may_give_its_own_rate():
    def polls_at(rate):
        polls = count()
        slow = type("Slow", (Pile,), {"positions_per_second": rate})
        pw.monte_carlo(slow(20), pw.Context(should_stop=never(polls)))
        return next(polls)

    assert polls_at(100) < 100 < polls_at(1000) < 1000
    with pytest.raises(ValueError, match="positions_per_second must be a whole number from 1"):
        polls_at(0)


def test_a_slow_heuristic_is_not_called_again_once_the_search_is_told_to_stop():
    asked = []
    bot = pw.alpha_beta(evaluate=lambda board: asked.append(board) or 0)
    assert bot(Board(), pw.Context(seconds=600, should_stop=lambda: len(asked) == 7))
    assert len(asked) == 7


def test_a_widgets_patience_is_spent_only_by_the_bots_own_work(monkeypatch):
    now = [0]
    monkeypatch.setattr(time_limit, "clock", lambda: now[0])
    patience = time_limit.TimeLimit(think_time=2)

    def work():
        while not patience.has_run_out():
            now[0] += 1
            yield

    steps = 0
    for _ in patience.charged_for(work()):
        steps += 1
        now[0] += 1000
    assert steps == 11
