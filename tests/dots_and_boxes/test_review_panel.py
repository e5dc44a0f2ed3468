import json
import re
from itertools import count
from xml.etree import ElementTree

import ipywidgets
import pytest
from ipywidgets.widgets.widget import _instances as models

import puzzles_widgets as pw
from puzzles_widgets.dots_and_boxes import Board, solve
from puzzles_widgets.dots_and_boxes.picture import marked
from puzzles_widgets.dots_and_boxes.solver import deadline
from puzzles_widgets.dots_and_boxes.ui.analysis_picture import margin_plot
from puzzles_widgets.dots_and_boxes.ui.review_panel import ReviewPanel


def best(board):
    return solve(board).best[0]


def worst(board):
    values = solve(board).move_values
    return min(values, key=values.get)


def played_out(board, *choosers):
    while board.moves():
        board = board.play(choosers[board.to_move](board))
    return board


def match_of(board, setup=0, names=("You", "hard")):
    game = pw.DotsAndBoxesGame(board.rows, board.cols)
    return pw.Match(game, names=names, moves=board.drawn, setup=setup)


def chains_in_rows(size):
    """A long game that is quick to solve: every line across, and then the rest in order."""
    board = Board(size, size)
    for line in board.moves():
        board = board.play(line)
    return match_of(board)


@pytest.fixture
def open_panel(clock):
    panels = []

    def open_for(match, should_stop=lambda: False):
        panels.append(ReviewPanel(match))
        list(panels[-1].analyse(should_stop))
        clock.advance(5)
        return panels[-1]

    yield open_for
    for panel in panels:
        panel.close()


@pytest.fixture
def sent(monkeypatch):
    """The size of each message to the page."""
    sizes = []

    def send(widget, message, buffers=None):
        sizes.append(len(json.dumps(message)) + sum(map(len, buffers or ())))

    monkeypatch.setattr(ipywidgets.Widget, "_send", send)
    return sizes


@pytest.fixture
def lost_game(drive):
    driver = drive(pw.DotsAndBoxes(2, 2, best))
    while not driver.match.is_over:
        driver.click(worst(driver.match.state))
        driver.settle()
    return driver


def panel_of(driver):
    (panel,) = driver._controls(ReviewPanel)
    return panel


def captions(panel, clock):
    """By the slider's number, wherever there is one."""
    found = {}
    for index in range(len(panel.match.moves) + 1):
        panel.index = index
        clock.advance(1)
        found[index] = panel._surface.frame.scene.caption
    return {index: caption for index, caption in found.items() if caption}


def test_losing_move_shows_the_move_that_the_slider_and_the_words_name(lost_game, clock):
    lost_game.press("Review")
    lost_game.settle()
    lost_game.press("Losing Move")
    clock.advance(1)
    panel, match = panel_of(lost_game), lost_game.match
    (slider,) = lost_game._controls(ipywidgets.IntSlider)
    move, scene = slider.value, panel._surface.frame.scene
    before = match.rewind(move - 1).state
    assert solve(before).value >= 0 > solve(before).move_values[match.moves[move - 1]]
    assert panel._verdict.value.endswith(f"whole game. Move {move} lost the game.")
    assert scene.caption.startswith(f"Move {move}: You drew the amber line.")
    assert set(marked(match.moves[move - 1], "accent")) <= set(scene.shapes)
    assert any(set(marked(line, "note")) <= set(scene.shapes) for line in solve(before).best)


def test_a_second_press_does_no_harm(lost_game, clock):
    before = len(models)
    lost_game.press("Review")
    lost_game.widget.review()
    lost_game.settle()
    lost_game.press("Losing Move")
    panel = panel_of(lost_game)
    move = panel.index
    lost_game.press("Losing Move")
    assert (panel.index, lost_game.notice) == (move, "")
    lost_game.press("Close")
    assert (len(models), clock.pending) == (before, 0)


def test_a_better_line_is_worth_the_boxes_that_it_would_have_won(open_panel, clock):
    match = match_of(played_out(Board(2, 2), worst, worst))
    found = captions(open_panel(match), clock)
    for move, caption in found.items():
        seat = match.movers[move - 1]
        could, did = (played_out(match.rewind(n).state, best, best) for n in (move - 1, move))
        boxes = could.scores[seat] - did.scores[seat]
        assert caption.endswith("one more box." if boxes == 1 else f" {boxes} more boxes.")
    assert {caption.endswith("box.") for caption in found.values()} == {True, False}


def test_the_set_up_is_nobodys_mistake(open_panel, clock):
    board = played_out(Board(2, 2), worst, best)
    blamed = captions(whole := open_panel(match_of(board)), clock)
    setup = whole._review.losing_move.number + 1
    panel = open_panel(match_of(board, setup))
    assert setup in blamed
    assert captions(panel, clock) == {n: words for n, words in blamed.items() if n > setup}
    assert panel._jump.disabled
    assert panel._verdict.value.endswith("The game was lost in its starting position.")


@pytest.mark.parametrize(
    ("seconds", "verdict"),
    [(100, "Nothing could be proven in the time."), (0.05, r"The analysis is exact from move \d")],
)
def test_the_verdict_claims_only_what_was_proven(open_panel, monkeypatch, seconds, verdict):
    match = pw.run_match(pw.DotsAndBoxesGame(), ["hard", "medium"], seed=1)
    readings = count()
    monkeypatch.setattr(deadline, "clock", lambda: next(readings) * seconds)
    assert re.match(verdict, open_panel(match)._verdict.value)


def test_a_long_analysis_sends_a_few_small_messages_a_second(open_panel, clock, sent):
    def takes_a_millisecond():
        if not clock.now:
            sent.clear()  # the board itself
        clock.advance(0.001)
        spent.append(0.001)
        return len(spent) > 1000

    spent = []
    panel = open_panel(chains_in_rows(20), takes_a_millisecond)
    assert len(panel._review.margins) > 100
    assert 10 < len(sent) < 70
    assert max(sent) < 4000


def test_dragging_over_a_huge_game_sends_about_a_megabyte_a_second(open_panel, clock, sent):
    panel = open_panel(chains_in_rows(50), should_stop=lambda: True)
    sent.clear()
    for index in [3000, 5000] * 60:
        panel.index = index
        clock.advance(1 / 60)
    assert sum(sent) < 3_000_000
    clock.advance(2)
    match = panel.match
    assert panel._surface.frame.scene == match.game.draw(match.rewind(5000).state, match.players)


def test_the_plot_of_a_huge_game_is_small_and_keeps_its_words_and_its_spikes():
    match = match_of(chains_in_rows(50).state, setup=100, names=("<Ann>", "hard"))
    margins = dict.fromkeys(range(200, 5101), -1272) | {3001: 636}
    html = margin_plot(match, margins, 3000)
    plot = ElementTree.fromstring(html)
    assert len(html) < 4000
    assert not "".join(plot.find("svg").itertext())
    assert {"+1272", "−1272", "Move 100", "Move 5100", "▲ <Ann>", "not proven"} <= {
        *plot.itertext()
    }
    (rising,) = (path for path in plot.iter("path") if "first" in path.get("style"))
    assert rising.get("d") == "M58.5 0v-22"


def test_a_match_with_a_given_start_is_reviewed_by_its_own_moves(open_panel):
    start = Board.from_moves("a1-b1 a1-a2 b3-c3 c2-c3", 2, 2)
    end = played_out(start, worst, best)
    given = pw.Match(pw.DotsAndBoxesGame(2, 2), start=start, moves=end.drawn[4:])
    whole, own = (open_panel(match)._review for match in (match_of(end, setup=4), given))
    assert whole.mistakes
    assert [each.number + 4 for each in own.mistakes] == [each.number for each in whole.mistakes]
    assert (own.exact_from, own.margins[0]) == (0, whole.margins[4])
