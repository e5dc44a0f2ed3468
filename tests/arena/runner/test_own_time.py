"""A bot is timed by what it does, and not by how busy the machine is."""

import contextlib
import functools
import os
import re
import subprocess
import sys
import time

import pytest

import puzzles_widgets as pw
from puzzles_widgets.arena.entrants import read_entrants, read_opponents
from puzzles_widgets.arena.runner.processes import stopwatch as stopwatch_module
from puzzles_widgets.arena.runner.processes.stopwatch import Stopwatch, Timing, _Sample
from tests.arena.helpers import against_first


@contextlib.contextmanager
def a_busy_core():
    core = min(os.sched_getaffinity(0))
    spin = f"import os\nos.sched_setaffinity(0, [{core}])\nprint(flush=True)\nwhile True: pass"
    with contextlib.ExitStack() as hogs:
        for _ in range(4):  # each in a session, as Linux may share a core out by sessions
            command = [sys.executable, "-c", spin]
            hog = subprocess.Popen(command, stdout=subprocess.PIPE, start_new_session=True)
            hogs.enter_context(hog)
            hogs.callback(hog.kill)
            hog.stdout.readline()
        yield core


def thinks_behind_others(core, view, context):
    """Shares a core with so many that its first move takes several times the limit."""
    if len(view.moves()) == 4:
        os.sched_setaffinity(0, [core])
        started, computed = time.monotonic(), time.process_time()
        while not context.should_stop():
            pass
        assert time.process_time() - computed > 0.9 * context.seconds, "It was hurried."
        assert time.monotonic() - started > 1.25 * context.seconds + 0.1, "It did not wait."
    return view.moves()[0]


@pytest.mark.skipif(sys.platform != "linux", reason="shares one core")
def test_a_bot_that_waits_for_a_core_is_neither_late_nor_hurried():
    with a_busy_core() as core:
        bot = functools.partial(thinks_behind_others, core)
        result = against_first(bot, games=2, move_time=0.15)
    assert result.faults == ()


def test_a_time_fault_gives_the_processor_time_of_that_move_alone(tmp_path):
    (tmp_path / "it.py").write_text(
        "import time\nwhile time.process_time() < 0.6: pass\nbot = lambda view: time.sleep(600)"
    )
    (fault,) = against_first(tmp_path / "it.py", games=1, move_time=0.1, load_time=120).faults
    used, seconds = re.search(r"used (\S+) s of processor time in (\S+) s", fault.reason).groups()
    assert 0 <= float(used) < 0.5 < float(seconds)


@pytest.mark.parametrize(
    ("computing", "is_asleep", "seconds"),
    [
        (1, False, 2),
        (0.1, False, 0.2),
        (0, False, 0),
        (0, True, 2),
        (0.3, None, 0.6),
        (0, None, 0.2),
    ],
    ids=["computing", "crowded", "starved", "asleep", "crowded on Windows", "idle on Windows"],
)
def test_what_two_seconds_count_for(computing, is_asleep, seconds, monkeypatch):
    samples = (_Sample(n / 20, computing * n / 20, is_asleep) for n in range(41))
    monkeypatch.setattr(stopwatch_module, "_sample", lambda pid: next(samples))
    stopwatch = Stopwatch(0)
    for _ in range(41):
        stopwatch.tick()
    assert stopwatch.seconds == pytest.approx(seconds)


def test_a_bot_does_not_pay_for_a_referee_that_is_slow_to_hear_it(monkeypatch):
    samples = (_Sample(n / 20, 0, True) for n in range(41))
    monkeypatch.setattr(stopwatch_module, "_sample", lambda pid: next(samples))
    stopwatch = Stopwatch(0)
    for _ in range(41):
        stopwatch.tick()
    assert stopwatch.final_seconds(Timing(wall=5, computing=0.1, has_slept=False)) == 0.1


def lead(board, seat):
    return board.scores[seat]


@pytest.mark.parametrize(
    ("bot", "as_opponent", "as_student"),
    [
        ("expert", True, True),
        (pw.monte_carlo(playouts=50), True, False),
        (pw.alpha_beta(evaluate=lead), False, False),
        (lambda view: view.moves()[0], False, False),
    ],
)
def test_only_our_own_opponents_go_untimed(bot, as_opponent, as_student):
    game = pw.DotsAndBoxesGame()
    assert read_opponents(game, {"it": bot}).programs["it"].is_built_in == as_opponent
    with read_entrants(game, {"it": bot}) as students:
        assert students.programs["it"].is_built_in == as_student
