"""Tournaments as a browser has to play them."""

import os
import random
import subprocess
import sys
import threading
from concurrent.futures import Executor
from itertools import count

import pytest
import tqdm

import puzzles_widgets as pw
from puzzles_widgets.arena.runner import local_bot
from puzzles_widgets.testing import check_bot, check_game
from tests.arena import entrants

DOTS = pw.DotsAndBoxesGame(2, 2)


@pytest.fixture
def enter_browser(monkeypatch):
    def refuse(*arguments, **keywords):
        raise RuntimeError("A browser can start no thread and no process.")

    def enter():
        monkeypatch.setattr(sys, "platform", "emscripten")
        monkeypatch.setattr(threading.Thread, "start", refuse)
        monkeypatch.setattr(subprocess, "Popen", refuse)
        monkeypatch.setattr(tqdm.tqdm, "monitor_interval", tqdm.tqdm.monitor_interval)

    return enter


@pytest.fixture
def browser(enter_browser):
    enter_browser()


def play(bots, **options):
    return pw.tournament(DOTS, bots, **{"games": 2, "seed": 1, "progress": False} | options)


def against_first(bot, **options):
    return play({"it": bot, "first": entrants.first}, **options)


def test_the_games_are_those_that_processes_play_and_the_result_says_how(enter_browser):
    seen = []

    def counting(view):
        seen.append(view)
        return view.moves()[len(seen) % len(view.moves())]

    bots = {"a": entrants.unseeded, "b": entrants.unseeded, "c": counting, "d": "hard"}
    apart = play(bots, games=4, move_time=60)
    enter_browser()
    together = play(bots, games=4, move_time=60)
    assert [game.match for game in together.games] == [game.match for game in apart.games]
    assert not together.faults
    assert "one process" not in str(apart)
    for text in str(together), together._repr_html_():
        assert "Played in one process" in text


@pytest.mark.parametrize(
    ("bot", "kind", "words"),
    [
        (entrants.raises, "error", "return view.moves()[1000]"),
        (entrants.illegal, "illegal move", "('h', 9, 9) is not a legal move"),
        (entrants.exits, "exit", "called exit()"),
        (entrants.two_parameters_too_many, "import", "A bot takes (view)"),
    ],
)
def test_a_failing_bot_loses(browser, bot, kind, words):
    result = against_first(bot)
    assert [(fault.bot, fault.kind) for fault in result.faults] == [("it", kind)] * 2
    assert words in str(result)


def test_a_late_move_is_judged_once_it_is_made(browser, monkeypatch):
    monkeypatch.setattr(local_bot, "clock", count(step=2).__next__)
    assert not against_first(entrants.first, move_time=2).faults
    fault = against_first(entrants.first, move_time=1).faults[0]
    assert fault.kind == "time"
    assert fault.reason.endswith("a move may take 1 s. It took 2.00 s.")


def test_a_folder_of_bots_leaves_the_notebook_as_it_was(browser, tmp_path, capsys):
    (tmp_path / "index.txt").write_text("-1")
    (tmp_path / "_shared.py").write_text("def index(): return int(open('index.txt').read())")
    (tmp_path / "ada.py").write_text(
        "import _shared\ndef bot(view):\n print('hm')\n return view.moves()[_shared.index()]"
    )
    (tmp_path / "bo.py").write_text("import random\nbot = lambda view: random.choice(view.moves())")

    def surroundings():
        return os.getcwd(), [*sys.path], random.getstate(), dict(os.environ)

    before = surroundings()
    assert not play(tmp_path, move_time=60, progress=True).faults
    assert surroundings() == before
    assert "_shared" not in sys.modules
    printed = capsys.readouterr()
    assert "hm" not in printed.out
    assert "In one process" in printed.out + printed.err


def test_a_notebooks_class_keeps_its_own_methods(browser):
    class Picker:
        def __call__(self, view):
            return view.moves()[0]

    method = Picker.__call__
    assert not against_first(Picker(), move_time=60).faults
    assert Picker.__call__ is method


def test_a_bots_file_cannot_start_a_tournament(browser, tmp_path):
    (path := tmp_path / "it.py").write_text(
        "import puzzles_widgets as pw, puzzles_widgets.testing as t\n"
        "t.check_bot(__file__, pw.DotsAndBoxesGame(1, 1))"
    )
    assert "cannot run a tournament" in against_first(path).faults[0].reason


def test_an_executor_is_refused(browser):
    with pytest.raises(ValueError, match="only one process"):
        against_first("easy", executor=Executor())


def test_the_checks_work(browser):
    check_game(DOTS, games=1)
    check_bot(entrants.first, DOTS, move_time=60)
    with pytest.raises(AssertionError, match="IndexError"):
        check_bot(entrants.raises, DOTS)
