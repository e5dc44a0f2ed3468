"""What several of the arena's test files need."""

import multiprocessing
import sys
import time
from concurrent.futures import ProcessPoolExecutor

import psutil
import pytest

import puzzles_widgets as pw
from puzzles_widgets.arena.runner import batches, referee
from tests.arena import entrants

ONE_BOX = pw.DotsAndBoxesGame(1, 1)
BOT = "\ndef bot(view):\n    return view.moves()[0]\n"
OPTIONS = {"games": 2, "seed": 1, "workers": 1, "move_time": 30, "progress": False}

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs signals and process groups")


def against_first(bot, **options):
    return pw.tournament(ONE_BOX, {"it": bot, "first": entrants.first}, **OPTIONS | options)


def faults_of(bots, game=ONE_BOX, **options):
    grades = pw.grade(game, bots, against="easy", **OPTIONS | options)
    return {name: grade.faults[0].reason for name, grade in grades.items() if grade.faults}


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    return folder


def play_in_this_process(monkeypatch):
    """Has the bots play as in a browser, which spares each the start of a Python."""
    monkeypatch.setattr(batches, "referee_for", referee._LocalReferee)
    monkeypatch.setattr(batches, "is_in_browser", lambda: True)


def spawned_pool():
    return ProcessPoolExecutor(1, multiprocessing.get_context("spawn"))


def eventually(condition):
    """Another process cannot set an event here, so look until it is so."""
    for _ in range(6000):
        if condition():
            return True
        time.sleep(0.01)
    return False


def has_ended(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
