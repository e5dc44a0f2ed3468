import gc
import re
import subprocess
import sys
import weakref
from dataclasses import dataclass

import pytest
from ipywidgets import Button
from ipywidgets.widgets.widget import _instances as models

import puzzles_widgets as pw
from puzzles_widgets.dots_and_boxes import Line
from puzzles_widgets.drawing import Rect, Scene, Target
from puzzles_widgets.testing import WidgetDriver
from puzzles_widgets.ui.controls import walk

TOP = Line("h", 0, 0)
MENUS = ["New Game", "Save", "Open", "Exit", "How to Play", "About"]


def first_move(view):
    return view.moves()[0]


def finish(driver):
    driver.settle()
    while not driver.match.is_over:
        driver.click(driver.match.state.moves()[0])
        driver.settle()


def dialog_text(driver):
    return " ".join(str(getattr(w, "value", "")) for w in walk(driver.widget._body.dialog))


@pytest.mark.parametrize("make", [pw.Memory, pw.DotsAndBoxes])
def test_menus_and_help(drive, make):
    driver = drive(make())
    assert driver.buttons[:6] == MENUS
    driver.press("About")
    for fact in ("puzzles_widgets", pw.__version__, "BSD 3-Clause", "Michael Leonhard"):
        assert fact in dialog_text(driver)
    driver.press("How to Play")
    assert "wins" in dialog_text(driver)
    driver.press("Close")
    assert "Close" not in driver.buttons


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: pw.Memory(pairs=33), "pairs must be a whole number from 1 to 32"),
        (lambda: pw.Memory(flip_back=-1), "flip_back must be"),
        (lambda: pw.Memory(flip_back="tap"), 'or "click"'),
        (lambda: pw.Memory(seed="x"), "seed must be"),
        (lambda: pw.Memory(pairs=3, deck={"a": "b"}), "1"),
        (lambda: pw.DotsAndBoxes(rows=0), "rows must be a whole number from 1 to 50"),
        (lambda: pw.DotsAndBoxes(cols=2.5), "cols must be a whole number from 1 to 50"),
        (lambda: pw.DotsAndBoxes(opponent="silly"), "'easy', .*'medium', .*'hard', .*'expert'"),
        (lambda: pw.DotsAndBoxes(think_time=0), "think_time must be"),
        (lambda: pw.DotsAndBoxes(position=3), "position must be a Board"),
        (lambda: pw.DotsAndBoxes(opponent_starts="no"), "True or False"),
        (lambda: pw.DotsAndBoxes(match=pw.Match(pw.MemoryGame())), "a game of Memory"),
        (lambda: pw.GameWidget(pw.MemoryGame), r"MemoryGame\(\)"),
        (lambda: pw.GameWidget(pw.DotsAndBoxesGame(), [pw.HUMAN]), "list of 2"),
        (lambda: pw.Replay("game.json"), "takes a Match"),
    ],
)
def test_a_bad_argument_raises_at_once_and_leaves_no_model(make, message):
    before = len(models)
    with pytest.raises((TypeError, ValueError), match=message):
        make()
    assert len(models) == before


def test_a_bad_new_game_leaves_the_old_one(drive):
    driver = drive(pw.DotsAndBoxes(2, 2, pw.HUMAN))
    driver.click(TOP)
    with pytest.raises(ValueError, match="rows"):
        driver.widget.new_game(rows=51)
    with pytest.raises(TypeError, match="no setting 'row'"):
        driver.widget.new_game(row=3)
    assert driver.match.moves == (TOP,)
    assert driver.widget.settings["rows"] == 2


def test_the_dialog_starts_a_game_or_leaves_it_alone(drive):
    driver = drive(pw.DotsAndBoxes(2, 2, pw.HUMAN))
    driver.click(TOP)
    driver.press("New Game")
    driver.fill("Rows", 3)
    driver.press("Cancel")
    assert driver.match.moves == (TOP,)
    driver.press("New Game")
    driver.fill("Columns", 4)
    driver.fill("Opponent", "hard")
    driver.fill("Who starts", "Opponent")
    driver.press("New Game")
    assert driver.match.game == pw.DotsAndBoxesGame(2, 4)
    assert driver.match.names == ("hard", "You")
    assert "Cancel" not in driver.buttons


def test_play_again_keeps_the_settings(drive):
    driver = drive(pw.DotsAndBoxes(1, 2, "easy", opponent_starts=True))
    assert "Play Again" not in driver.buttons
    finish(driver)
    last = driver.match
    driver.press("Play Again")
    assert (driver.match.game, driver.match.names) == (last.game, last.names)
    assert driver.match.scores == (0, 0)


def test_one_seed_gives_one_series_of_games(drive):
    def deals():
        driver = drive(pw.Memory(seed=7))
        first = driver.match.state.faces
        driver.widget.new_game()
        return first, driver.match.state.faces

    first, second = deals()
    assert deals() == (first, second)
    assert first != second
    assert first == pw.Match(pw.MemoryGame(), seed=7).state.faces


def test_observers_hear_every_move_in_order(drive):
    driver = drive(pw.DotsAndBoxes(2, 2))
    lengths = []
    driver.widget.observe(lambda change: lengths.append(len(change.new.moves)), "match")
    finish(driver)
    assert lengths == list(range(1, 13))


def test_an_observers_error_shows_and_new_game_recovers(drive):
    def fussy(change):
        if len(change.new.moves) == 2:
            raise KeyError("<b>oops</b>")

    driver = drive(pw.DotsAndBoxes(2, 2))
    driver.widget.observe(fussy, "match")
    driver.click(TOP)
    with pytest.raises(KeyError):
        driver.settle()
    assert 'File "test_game_widget.py"' in driver.notice
    assert "&lt;b&gt;oops" in driver.widget._notice.value
    driver.widget.new_game()
    assert driver.notice == ""
    assert driver.click(TOP)


@pytest.mark.parametrize(
    ("bot", "words"),
    [
        (lambda view: None, "`return`"),
        (lambda view: TOP, "legal moves"),
        (lambda v: 1 / 0, "1 / 0"),
    ],
)
def test_a_bots_mistake_is_explained(drive, bot, words):
    driver = drive(pw.DotsAndBoxes(2, 2, bot))
    driver.click(TOP)
    driver.advance(1)
    assert words in driver.notice
    assert "_live.py" not in driver.notice
    assert driver.status == "Stopped by an error"


def test_slips_in_a_games_own_rules_are_named(drive):
    @dataclass(frozen=True)
    class Endless(pw.State):
        left: tuple = ("stop", "forget")
        to_move = 0
        scores = (0,)

        def moves(self):
            return self.left

        def play(self, move):
            return Endless(()) if move == "stop" else None

    class Puzzle(pw.Game):
        seats = 1

        def start(self, rng):
            return Endless()

        def draw(self, view, players):
            return Scene(1, 1, [], [Target(m, Rect(0, 0, 1, 1), m) for m in view.moves()])

    driver = drive(pw.GameWidget(Puzzle()))
    for move, words in ("stop", "to_move should be None"), ("forget", "return the next state"):
        driver.click(move)
        assert words in driver.notice
        driver.press("New Game")  # with nothing to choose, there is no dialog
        assert driver.notice == ""
    Puzzle.draw = lambda *_: None
    with pytest.raises(TypeError, match="must return a Scene"):
        pw.GameWidget(Puzzle())


def test_two_bots_can_be_paused_and_stepped(drive):
    driver = drive(pw.GameWidget(pw.DotsAndBoxesGame(2, 2), [first_move, "hard"]))
    driver.press("Pause")
    driver.press("Step")
    driver.advance(60)
    assert len(driver.match.moves) == 1
    driver.fill("Speed", "4×")
    assert driver.widget.speed == 4
    driver.press("Resume")
    driver.settle()
    assert driver.match.is_over
    assert driver.buttons == [*MENUS, "Play Again"]


def test_save_and_open_carry_a_game_between_widgets(drive):
    source = drive(pw.DotsAndBoxes(2, 3, "hard", opponent_starts=True))
    files = {}
    source.widget._shell.download = lambda name, text: files.update({name: text.encode()})
    source.settle()
    source.press("Save")
    target = drive(pw.DotsAndBoxes())
    target.upload("Open", files)
    assert target.match == source.match
    target.widget.new_game()
    assert (target.match.game, target.match.names) == (source.match.game, ("hard", "You"))


@pytest.mark.parametrize(
    ("content", "words"),
    [(b"{", "damaged"), (pw.Match(pw.MemoryGame()).to_json().encode(), "a game of Memory")],
    ids=["damaged", "another game"],
)
def test_a_wrong_file_gets_a_notice_and_the_game_goes_on(drive, content, words):
    driver = drive(pw.DotsAndBoxes(2, 2, pw.HUMAN))
    driver.click(TOP)
    driver.upload("Open", {"game.json": content})
    assert words in driver.notice
    assert driver.match.moves == (TOP,)


def lost_bot(board):
    return board.moves()[0]


@pytest.mark.parametrize(
    ("players", "expected"),
    [([pw.HUMAN, lost_bot], ("You", "medium")), ([lost_bot, lost_bot], ("lost_bot", "lost_bot"))],
)
def test_a_match_resumes_without_its_bots(drive, players, expected):
    driver = drive(pw.GameWidget(pw.Match(pw.DotsAndBoxesGame(2, 2), players=players)))
    assert driver.match.names == expected
    finish(driver)
    assert driver.match.is_over


@pytest.mark.parametrize("make", [pw.Memory, pw.DotsAndBoxes])
def test_exit_frees_everything(make):
    before = set(models)
    driver = WidgetDriver(make())
    for move in driver.match.state.moves()[:2]:
        driver.click(move)
    for label in "New Game", "About", "Close", "Cancel", "Exit":
        driver.press(label)
    assert driver.widget.closed
    assert set(models) == before
    assert driver._clock.pending == 0
    widget = weakref.ref(driver.widget)
    del driver
    gc.collect()
    assert widget() is None


def ask(driver, label):
    """Presses a button as the page does."""
    [button] = [w for w in walk(driver.widget) if getattr(w, "description", "") == label]
    driver.widget._shell._handle_custom_msg({"kind": "ask", "button": button.model_id}, [])


def test_the_page_asks_before_exit_only_if_a_game_would_be_lost(drive):
    untouched, finished, playing = (drive(pw.DotsAndBoxes(2, 2, quick_start=True)) for _ in "abc")
    finish(finished)
    playing.click(playing.match.state.moves()[0])
    for driver in untouched, finished, playing:
        ask(driver, "Exit")
    assert [d.widget.closed for d in (untouched, finished, playing)] == [True, True, False]
    playing.press("Keep Playing")
    ask(playing, "Exit")
    playing.press("Exit")
    assert playing.widget.closed


def test_a_second_press_of_new_game_keeps_what_was_typed(drive):
    driver = drive(pw.DotsAndBoxes())
    menu_item = driver._control(Button, "New Game")
    menu_item.click()
    driver.fill("Rows", 3)
    menu_item.click()
    driver.press("New Game")
    assert driver.match.game.rows == 3


@pytest.mark.parametrize("label", ["Play Again", "Replay Missed Pairs"])
def test_a_press_that_arrives_after_its_button_has_gone_does_nothing(drive, label):
    match = pw.run_match(pw.MemoryGame(6), [pw.random_bot], seed=1)
    driver = drive(pw.Memory())
    driver.widget.resume(match, [pw.HUMAN])
    button = driver._control(Button, label)
    button.click()
    begun = driver.match
    button.click()
    assert (driver.match, driver.notice) == (begun, "")


def test_the_computer_waits_behind_a_dialog(drive):
    driver = drive(pw.Memory(seed=1, opponent="easy", opponent_starts=True))
    for seconds in 0, 0.3, 1.6:  # before it thinks, before its flip, and during its miss
        driver.advance(seconds)
        driver.press("How to Play")
        seen = driver.scene, driver.announcement
        driver.advance(60)
        assert (driver.scene, driver.announcement) == seen
        driver.press("Close")
    driver.advance(1)
    assert driver.status == "Your turn · Turns: 1"


def test_every_flip_of_the_computer_stays_announced_for_a_while(drive):
    driver = drive(pw.Memory(3, seed=1, opponent="expert", opponent_starts=True))
    heard = {}
    for _ in range(30):
        driver.advance(0.2)
        heard[driver.announcement] = None
    cards = [int(re.search(r"card (\d+)", words)[1]) - 1 for words in heard if words]
    assert tuple(cards) == driver.match.moves != ()


def test_a_widget_carries_an_svg(drive):
    bundle = drive(pw.DotsAndBoxes()).widget._repr_mimebundle_()
    assert bundle["image/svg+xml"].startswith("<svg")
    assert "application/vnd.jupyter.widget-view+json" in bundle


def test_headless_play_imports_no_widget_library():
    program = """if True:
        import sys, puzzles_widgets as pw
        pw.run_match(pw.MemoryGame(), ["expert"])._repr_svg_()
        pw.run_match(pw.DotsAndBoxesGame(2, 2), ["easy", "hard"])._repr_svg_()
        print(sorted({"ipywidgets", "ipycanvas", "anywidget", "numpy"} & set(sys.modules)))"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "[]"
