"""Swedish and Icelandic starts, and lists of moves in and out of the widget."""

import html
import re

import pytest

import puzzles_widgets as pw
from puzzles_widgets.dots_and_boxes import Board

WHOLE_GAME = "1. a1-b1 b1-c1 2. a2-b2 b2-c2 3. a1-a2 b1-b2 c1-c2 0-2"


def names(board):
    return set(board.to_moves().split())


def start_from(driver, choice, **fields):
    driver.press("New Game")
    driver.fill("Start from", choice)
    for label, value in fields.items():
        driver.fill(label, value)


def to_copy(panel):
    return [html.unescape(text) for text in re.findall(r"<textarea.*?>([^<]*)", panel.value)]


@pytest.mark.parametrize(
    "text",
    [
        "1. a1-b1 b2-b3 2. c1-c2",
        "1.a1-b1 1...b2-b3 2.c1-c2 *",
        "1) A1\u2013B1\r\n2) B2 \u2014 B3\r\n3) C1-C2\r\n",
        "1\ta1b1\tb2b3\n2\tc1c2\tresigns",
        "a1b1b2b3c1c2",
        "- a1-b1\n- b2-b3\n- c1-c2",
        "['a1-b1', 'b2-b3', 'c1-c2']",
        "1. a1-b1! {not d1-d2 :)} b2-b3?! (1... e1-e2 (1... f1-f2)) 2. c1-c2 $1 \u00bd-\u00bd",
        '[Event "a1-a2 club"]\n[Result "13-12"]\n\n1. a1-b1 b2-b3 2. c1-c2 13-12',
        "1\uff0ea1\uff0db1\uff0c2\uff0eb2-b3 3\u2026 c1-c2.",
    ],
)
def test_lists_are_read_as_they_are_copied(text):
    assert Board.from_moves(text).to_moves() == "a1-b1 b2-b3 c1-c2"


@pytest.mark.parametrize("word", ["b2-b3-b4", "b2-", "{open", "(b2-b3", "Nf3", "<b>"])
def test_what_is_not_understood_is_not_skipped(word):
    with pytest.raises(pw.IllegalMoveError, match="is not two dots"):
        Board.from_moves(f"1. a1-b1 {word} 2. c1-c2")


def test_a_list_may_say_its_size_and_has_a_limit():
    assert Board.from_moves('[Size "2x7"] h1-h2') == Board.from_moves("h1-h2", 2, 7)
    assert Board.from_moves('[BoardSize "3"]') == Board(3, 3)
    with pytest.raises(ValueError, match="at most 200,000 characters"):
        Board.from_moves("a1-b1 " * 40_000)


def test_the_starts_draw_the_border_or_its_left_and_bottom(drive):
    corner = {"a1-a2", "a2-a3", "a1-b1", "b1-c1", "c1-d1"}
    rest = {"d1-d2", "d2-d3", "a3-b3", "b3-c3", "c3-d3"}
    assert names(drive(pw.DotsAndBoxes(2, 3, start="icelandic")).match.state) == corner
    assert names(drive(pw.DotsAndBoxes(2, 3, start="swedish")).match.state) == corner | rest


@pytest.mark.parametrize("size", [(1, 1), (1, 4), (2, 2), (2, 3)])
@pytest.mark.parametrize("opponent_starts", [False, True])
def test_the_starter_moves_first_after_any_number_of_lines(drive, size, opponent_starts):
    match = drive(pw.DotsAndBoxes(*size, start="icelandic", opponent_starts=opponent_starts)).match
    assert match.setup == len(match.moves) == sum(size)
    assert match.players[match.state.to_move].is_person != opponent_starts


def test_a_start_outlasts_resizing_and_saving_but_not_another_game(drive):
    driver = drive(pw.DotsAndBoxes(2, 2))
    plain = driver.match.to_json().encode()
    start_from(driver, "A Swedish board", Rows=1)
    driver.press("New Game")
    assert "at least two rows" in driver.notice
    driver.fill("Rows", 3)
    driver.press("New Game")
    other = drive(pw.DotsAndBoxes(match=pw.Match.from_json(driver.match.to_json())))
    other.widget.new_game(cols=4)
    assert other.match.setup == 14
    other.upload("Open", {"plain.json": plain})
    other.widget.new_game()
    assert other.match.state == Board(2, 2)


def test_one_start_takes_the_place_of_another(drive):
    position = Board.from_moves("b2-b3", 4, 4)
    driver = drive(pw.DotsAndBoxes(position=position))
    driver.widget.new_game(start="swedish")
    assert driver.match.setup == 16
    driver.widget.new_game(position=position)
    assert driver.match.state == position
    for choice, is_quick in ("Quick Start", True), ("An empty board", False):
        start_from(driver, choice)
        driver.press("New Game")
        assert driver.widget.settings["position"] is None
        assert driver.widget.settings["quick_start"] == (driver.match.setup > 0) == is_quick
    with pytest.raises(ValueError, match="not both"):
        pw.DotsAndBoxes(position=position, start="swedish")
    with pytest.raises(ValueError, match="start must be"):
        pw.DotsAndBoxes(start="danish")


def test_a_new_size_clears_a_position_unless_that_was_pasted_with_its_own(drive):
    driver = drive(pw.DotsAndBoxes(2, 2))
    driver.widget.new_game(position=Board.from_moves("a1-b1", 3, 3), rows=4, cols=4)
    assert driver.match.state == Board(4, 4)
    start_from(driver, "A list of moves", Moves='[Size "2x3"] a1-b1')
    driver.press("New Game")
    assert driver.match.state == Board.from_moves("a1-b1", 2, 3)
    driver.widget.new_game(rows=5)
    assert driver.match.state == Board(5, 3)


def test_a_pasted_list_is_played_on_once_it_is_right(drive):
    driver = drive(pw.DotsAndBoxes(2, 2, pw.HUMAN))
    driver.click(("h", 0, 0))
    before = driver.match
    start_from(driver, "A list of moves", Opponent="easy")
    for text, problem in ("", "some moves"), (WHOLE_GAME, "is over"), ("d1-d2", "Move 1, 'd1-d2'"):
        driver.fill("Moves", text)
        driver.press("New Game")
        assert (problem in driver.notice, driver.match) == (True, before)
    driver.fill("Columns", 3)
    driver.press("New Game")
    assert (driver.match.state, driver.status) == (Board.from_moves("d1-d2", 2, 3), "Your turn")


@pytest.mark.parametrize("text", [WHOLE_GAME, '[Size "1x2"] a1-b1 b1-c1 a2-b2 b2-c2 a1-a2'])
def test_a_pasted_list_is_reviewed_over_the_game_in_play(drive, text):
    driver = drive(pw.DotsAndBoxes(opponent=pw.HUMAN))
    driver.click(("h", 0, 0))
    before = driver.match
    start_from(driver, "A list of moves", Moves=text)
    driver.press("Review")
    driver.settle()
    panel = driver.widget._panel
    assert "Move 3 lost the game." in panel._verdict.value
    panel.index = 2
    driver.press("Moves")
    panel._paint()
    assert to_copy(panel._moves) == ['[Size "1x2"]\n1. a1-b1 2. b1-c1']
    driver.press("Close")
    assert driver.match == before


def test_the_list_to_copy_follows_the_game_and_is_read_back(drive):
    driver = drive(pw.DotsAndBoxes(3, 30, pw.HUMAN, quick_start=True, seed=1))
    driver.click(driver.match.state.moves()[0])
    driver.press("Moves")
    driver.widget.undo()
    [text] = to_copy(driver.widget._moves_panel)
    assert Board.from_moves(text).drawn == driver.match.moves
