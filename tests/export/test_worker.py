"""The page's kernel, run in a Python of its own, as it takes over the widgets' comms."""

import importlib
import json
import subprocess
import sys
from functools import partial

import pytest

import puzzles_widgets as pw
from puzzles_widgets.cli import main
from puzzles_widgets.dots_and_boxes import DotsAndBoxesGame
from tests.export.pages import contents_text

ADAPTIVE = ["--game=dots-and-boxes", "--opponent=adaptive"]
PLAY = """
import json, sys
from puzzles_widgets.export.worker import Worker, import_widgets

import_widgets()
told = []
worker = Worker(sys.stdin.read(), lambda text, buffers: told.append(json.loads(text)))

def open_board(stored=None, deals_anew=False, is_homework=False, has_seen_deal=False):
    name, *_ = worker._contents.boards
    order = dict(kind="Open", board=name, stored=stored, request=1, language="en")
    order.update(is_marked=not is_homework, is_homework=is_homework, has_seen_deal=has_seen_deal)
    worker.receive(json.dumps(dict(order, deals_anew=deals_anew)))
    return worker._widget

def play_out(widget):
    widget.speed = 1000
    widget.wait()
    while not widget.match.is_over:
        widget.play(widget.match.state.moves()[0])
        widget.wait()

def reload():
    news = [message for message in told if message["kind"] == "MatchChanged"]
    updates = [message["update"] for message in news]
    start = max(n for n, update in enumerate(updates) if "start" in update)
    moves = [move for update in updates[start:] for move in update["moves"]]
    return open_board(dict(start=updates[start]["start"], moves=moves, void=news[-1]["void"]))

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
    return json.loads(subprocess.check_output(command, input=contents_text(page), encoding="utf-8"))


def results(news):
    return [message["result"]["percentage"] for message in news if message.get("result")]


def test_moves_of_a_games_own_class_outlast_a_reload(own_file, tmp_path):
    own_file("stones.py", GAME)
    main(["export", "page.html", "--game=stones.py"])
    steps = "widget.play(widget.match.state.moves()[0]); assert reload().match.state.stones == 3"
    assert told(tmp_path / "page.html", steps)[-2]["is_resumed"]


def test_a_course_counts_the_start_that_was_set_and_no_files(own_file, drive):
    own_file("stones.py", GAME)
    stones = importlib.import_module("stones")
    steps = """
import stones, puzzles_widgets as pw
widget.play(stones.Take(1))
widget = reload()
assert (widget.match.start.stones, widget.match.state.stones) == ({0}, {0} - 1)
widget.resume(pw.Match(stones.Stones(), start=stones.Pile(1)))
widget = reload()
play_out(widget)
assert not any(message.get("result") for message in told)
widget.new_game()
assert widget.match.start.stones == {0}
play_out(widget)
"""
    for start, count in (stones.Pile(6), 6), (None, 4):
        widget = drive(pw.GameWidget(stones.Stones(), start=start)).widget
        assert len(results(told(pw.export(widget, "page.html"), steps.format(count)))) == 1


def test_memory_suits_the_pupils_screen_and_then_holds_still(drive):
    teachers = drive(pw.Memory(16)).widget
    teachers._on_seen((1200, 400))
    assert teachers.match.game.columns >= 8
    steps = """
widget._on_seen((340, 600))
assert widget.match.game.columns == 4
widget.play(0)
widget = reload()
widget._on_seen((700, 240))
assert (widget.match.game.columns, widget.match.moves) == (4, (0,))
"""
    assert told(pw.export(teachers, "page.html"), steps)


def test_a_plain_widget_of_memory_reports_its_result(drive):
    page = pw.export(drive(pw.GameWidget(pw.MemoryGame(1))).widget, "page.html")
    assert told(page, "widget.play(0); widget.play(1)")[-1]["result"] == {"percentage": 100}


def test_watching_bots_earns_no_score(drive):
    widget = drive(pw.GameWidget(pw.DotsAndBoxesGame(1, 1), ["easy", "easy"])).widget
    widget.speed = 1000
    last = told(pw.export(widget, "page.html"), "widget.wait()")[-1]
    assert last["result"] == {"percentage": None}


def test_missed_pairs_still_count_after_a_new_deal_and_a_reload(drive):
    words = {f"word {n}": f"Wort {n}" for n in range(8)}
    widget = drive(pw.Memory(deck=words)).widget
    widget.new_game(only=widget.match.game.faces[:6])
    steps = "widget.new_game(); widget.play(0); reload()"
    assert told(pw.export(widget, "page.html"), steps)[-1]["void"] is None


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
        assert [m["kind"] for m in news].count("Solved") == 1


def test_the_puzzles_are_exported_but_not_as_a_course(tmp_path):
    main(["export", "page.html", "--game=dots-and-boxes", "--puzzle=7"])
    steps = "assert widget.number == 7; widget.number = 9; assert reload().number == 9"
    assert told(tmp_path / "page.html", steps)[-2]["is_resumed"]
    with pytest.raises(SystemExit, match="cannot mark the puzzles"):
        main(["export", "course.zip", "--game=dots-and-boxes", "--puzzle=next"])


def test_a_result_is_given_once_whatever_follows_it(drive):
    page = pw.export(drive(pw.DotsAndBoxes(1, 1, "easy")).widget, "page.html")
    steps = "play_out(widget); widget = reload(); widget.undo(); play_out(widget); reload()"
    news = told(page, steps)
    assert results(news) == [0]
    assert news[-1]["void"] == "undone"


def test_the_page_hears_that_a_game_is_void_before_it_gets_the_file(drive):
    steps = """
from puzzles_widgets.testing import WidgetDriver
driver = WidgetDriver(widget)
widget._live.set_void_reason(None)
driver.press("Save")
driver.press("Save")
signs = [m.get("void") or "download" in json.dumps(m.get("data", {}).get("content")) for m in told]
assert signs.index("saved") < signs.index(True)
widget = reload()
play_out(widget)
"""
    news = told(pw.export(drive(pw.Memory(1)).widget, "page.html"), steps)
    assert (results(news), news[-1]["void"]) == ([], "saved")


def test_a_game_against_a_bot_with_arguments_counts(drive):
    widget = drive(pw.DotsAndBoxes(1, 1, partial(pw.alpha_beta, depth=1))).widget
    steps = "widget.play(widget.match.state.moves()[0]); play_out(reload())"
    assert results(told(pw.export(widget, "page.html"), steps)) == [0]


@pytest.mark.parametrize(
    ("match", "is_shown_again"),
    [
        (pw.Match(pw.MemoryGame(3), seed=5), False),
        (pw.Match(pw.MemoryGame(3), seed=5, moves=[0]), False),
        (pw.Match(DotsAndBoxesGame(2, 2), seed=5), False),
        (pw.Match(DotsAndBoxesGame(2, 2), seed=5, moves=[("h", 0, 0), ("h", 0, 1)]), True),
    ],
)
def test_a_second_go_has_another_seed_unless_a_position_was_set(drive, match, is_shown_again):
    steps = f"""
assert widget.match.seed == 5
assert (open_board(deals_anew=True).match.seed == 5) is {is_shown_again}
"""
    news = told(pw.export(drive(pw.GameWidget(match)).widget, "page.html"), steps)
    assert {message["void"] for message in news if message["kind"] == "MatchChanged"} == {None}


def test_only_a_persons_move_makes_a_tabs_game_the_latest(drive):
    page = pw.export(drive(pw.DotsAndBoxes(2, 2, "easy")).widget, "page.html")
    news = told(page, "widget.play(('h', 0, 0)); widget.wait(); reload()")
    assert [m["is_played"] for m in news if m["kind"] == "MatchChanged"] == [
        False,
        True,
        False,
        False,
    ]


def works(news):
    return [message["work"] for message in news if message.get("work")]


def test_homework_asks_nothing_but_notes_help_even_if_it_was_left_on(drive):
    steps = """
from puzzles_widgets.testing import WidgetDriver
widget = open_board(is_homework=True)
play_out(widget)
widget.new_game()
driver = WidgetDriver(widget)
driver.press("Analysis")
for _ in range(2):
    play_out(widget)
    widget.new_game()
driver.press("Analysis")
widget.new_game(cols=2)
play_out(widget)
"""
    news = told(pw.export(drive(pw.DotsAndBoxes(1, 1, "easy")).widget, "page.html"), steps)
    assert [work["void"] for work in works(news)] == [None, "helped", "helped", "changed"]


def test_homework_has_no_photos_bytes_and_a_fixed_deal_counts_once(drive):
    photo = pw.memory.Picture("dog", b"bytes" * 10_000, "image/png")
    page = pw.export(
        drive(pw.GameWidget(pw.MemoryGame(1, faces=[("Hund", photo)]))).widget, "a.html"
    )
    steps = "play_out(open_board(is_homework=True, has_seen_deal={}))\n"
    first, second = works(told(page, steps.format(False) + steps.format(True)))
    assert (first["void"], second["void"]) == (None, "repeated")
    assert len(first["match"]) < 600


def test_the_browsers_level_is_no_move_of_the_players(tmp_path):
    """Or opening the page would take the place of a game that another tab has stored."""
    main(["export", str(page := tmp_path / "game.html"), *ADAPTIVE])
    stored = {"kind": "rung", "stored": {"level": "hard", "games": 3}}
    *_, change = told(page, f"widget._shell._handle_custom_msg({stored}, [])")
    assert json.loads(change["update"]["start"])["names"] == ["You", "hard"]
    assert not change["is_played"]
