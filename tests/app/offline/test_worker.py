"""The page's kernel, run in a Python of its own, as it takes over the widgets' comms."""

import importlib
import json
import subprocess
import sys

import pytest

import puzzles_widgets as pw
from puzzles_widgets.app import main
from tests.app.offline.pages import lesson_text

PLAY = """
import json, sys
from puzzles_widgets.app.offline._worker import Worker, import_widgets

import_widgets()
told = []
worker = Worker(sys.stdin.read(), lambda text, buffers: told.append(json.loads(text)))

def open_board(kept=None):
    (name,) = worker._lesson.boards
    worker.receive(json.dumps({{"kind": "open", "board": name, "kept": kept, "request": 1}}))
    return worker._widget

def reload():
    updates = [message["update"] for message in told if message["kind"] == "match"]
    start = max(n for n, update in enumerate(updates) if "start" in update)
    moves = [move for update in updates[start:] for move in update["moves"]]
    return open_board({{"start": updates[start]["start"], "moves": moves}})

widget = open_board()
{}
print(json.dumps([m for m in told if not m["kind"].startswith("comm")]))
"""
GAME = """
from dataclasses import dataclass
import puzzles_widgets as pw
from puzzles_widgets.drawing import Scene
from puzzles_widgets.testing import check_game

@dataclass(frozen=True)
class Take:
    count: int

@dataclass(frozen=True)
class Pile(pw.State):
    stones: int = 4
    to_move = property(lambda self: 0 if self.stones else None)
    scores = (0,)
    def moves(self): return [Take(1)] * bool(self.stones)
    def play(self, move): return Pile(self.stones - move.count)

@dataclass(frozen=True)
class Stones(pw.Game):
    seats = 1
    def start(self, rng): return Pile()
    def draw(self, view, players): return Scene(1, 1)
"""


def told(page, steps):
    command = [sys.executable, "-X", "utf8", "-c", PLAY.format(steps)]
    return json.loads(subprocess.check_output(command, input=lesson_text(page), encoding="utf-8"))


def test_moves_of_a_games_own_class_outlast_a_reload(own_file, tmp_path):
    own_file("stones.py", GAME)
    main(["export", "page.html", "--game=stones.py"])
    steps = "widget.play(widget.match.state.moves()[0]); assert reload().match.state.stones == 3"
    assert told(tmp_path / "page.html", steps)[-2]["is_resumed"]


def test_a_plain_widget_of_memory_reports_its_result(drive):
    page = pw.export(drive(pw.GameWidget(pw.MemoryGame(1))).widget, "page.html")
    assert told(page, "widget.play(0); widget.play(1)")[-1]["percentage"] == 100


def test_watching_bots_earns_no_score(drive):
    widget = drive(pw.GameWidget(pw.DotsAndBoxesGame(1, 1), ["easy", "easy"])).widget
    widget.speed = 1000
    last = told(pw.export(widget, "page.html"), "widget.wait()")[-1]
    assert (last["kind"], last["percentage"]) == ("finished", None)


def test_missed_pairs_still_count_after_a_new_deal_and_a_reload(drive):
    words = {f"word {n}": f"Wort {n}" for n in range(8)}
    widget = drive(pw.Memory(deck=words)).widget
    widget.new_game(only=widget.match.game.faces[:6])
    steps = "widget.new_game(); widget.play(0); reload()"
    assert told(pw.export(widget, "page.html"), steps)[-1]["counts"]


def test_an_exercise_in_a_teachers_game_keeps_its_answers_and_its_judge(own_file, drive):
    own_file("stones.py", GAME + "def judge(view, move): return True, 'Of course.'")
    stones = importlib.import_module("stones")
    for how, feedback in ("answers", "Right!"), ("judge", "Right! Of course."):
        given = {how: stones.Take(1) if how == "answers" else stones.judge}
        exercise = drive(pw.Exercise(pw.Match(stones.Stones()), "Take one.", **given)).widget
        steps = (
            f"widget.play(widget.match.state.moves()[0]); assert reload().feedback == {feedback!r}"
        )
        news = told(pw.export(exercise, "page.html"), steps)
        assert [m["percentage"] for m in news if m["kind"] == "finished"] == [None]


def test_the_puzzles_are_exported_but_not_as_a_course(tmp_path):
    main(["export", "page.html", "--game=dots-and-boxes", "--puzzle=7"])
    steps = "assert widget.number == 7; widget.number = 9; assert reload().number == 9"
    assert told(tmp_path / "page.html", steps)[-2]["is_resumed"]
    with pytest.raises(SystemExit, match="cannot mark the puzzles"):
        main(["export", "course.zip", "--game=dots-and-boxes", "--puzzle=next"])
