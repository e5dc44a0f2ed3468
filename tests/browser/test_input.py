"""Mouse, touch, keys and dialogs, in JupyterLab."""

import inspect
import re

import pytest
from playwright.sync_api import expect

import tests.ui.swaps
from tests.browser.board import card, dot, line

TWO_PEOPLE = "pw.DotsAndBoxes(2, 2, pw.HUMAN)"
TOP = ("h", 0, 0)


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def test_hover_marks_the_nearest_line_and_sends_nothing(lab):
    board = lab.show(TWO_PEOPLE)
    lab.run("heard = []; w._surface._layer.on_msg(lambda _, message, __: heard.append(message))")
    lab.page.mouse.move(*board.at(2.3, 2))
    lab.page.mouse.move(*board.at(1, 0.7), steps=20)
    expect(board.pad.locator(".pw-hover")).to_have_attribute("d", "M45 45 145 45")
    assert lab.value("heard") == []


def test_a_press_that_leaves_its_line_is_cancelled_for_good(lab):
    board = lab.show(TWO_PEOPLE)
    board.drag(line(*TOP), line("h", 1, 0))
    board.drag(line(*TOP), line("h", 1, 0), line(*TOP))
    board.drag((0.1, 0.1), line(*TOP))
    lab.page.mouse.click(*board.at(*line(*TOP)), button="middle")
    assert lab.moves() == []
    board.drag(line(*TOP), (0.95, 0.98))  # two pixels over the edge
    board.expect_colour(*line(*TOP), "first")
    assert lab.moves() == [TOP]


def test_cards_forgive_a_wandering_pointer_and_gaps_do_nothing(lab):
    board = lab.show("pw.Memory(seed=1)")
    board.click(1.13, 0.6)
    board.drag(card(0), card(1))
    assert lab.moves() == []
    board.drag(card(5), card(6), card(5))
    board.expect_colour(*card(5), "card")
    assert lab.moves() == [5]


def test_quick_clicks_on_a_busy_kernel_count_for_their_own_game(lab):
    board = lab.show(TWO_PEOPLE)

    def click_while_busy(then):
        with lab.busy(then):
            board.click(*line(*TOP))
            board.click(*line("v", 0, 0))

    click_while_busy(then="w.new_game()")
    assert lab.moves() == []
    click_while_busy(then="pass")
    assert lab.moves() == [TOP, ("v", 0, 0)]


def test_taps_play_a_whole_game(lab):
    board = lab.show("pw.DotsAndBoxes(1, 1, pw.HUMAN)")
    for side in ("h", 0, 0), ("h", 1, 0), ("v", 0, 0), ("v", 0, 1):
        board.tap(*line(*side))
    expect(board.status).to_contain_text("Player 2 wins")
    board.expect_colour(0.6, 0.95, "second-soft")


def test_keys_reach_every_line_and_are_spoken(lab):
    board = lab.show(TWO_PEOPLE)
    board.button("About").focus()
    press(lab.page, "Tab")
    expect(board.pad).to_be_focused()
    expect(board.pad.locator("[aria-live]")).to_have_text("Top side of row 1, column 1")
    for count in 2, 3, 2, 3, 2:
        press(lab.page, "Enter", *["ArrowRight", "Space"] * (count - 1))
        press(lab.page, "ArrowDown", "ArrowLeft", "ArrowLeft")
    expect(board.status).to_contain_text("a box is complete")
    expect(board.button("Play Again")).to_be_visible()
    press(lab.page, "Tab")
    expect(board.button("Play Again")).to_be_focused()
    press(lab.page, "Enter")
    expect(board.pad).to_be_focused()
    assert lab.moves() == []


def test_keys_play_memory(lab):
    board = lab.show("pw.Memory(deck=['sun'])")
    board.pad.focus()
    press(lab.page, "Enter")
    expect(board.pad.locator("[aria-live]")).to_have_text("Card 1, sun")
    press(lab.page, "ArrowRight", "Space")
    expect(board.status).to_contain_text("A pair!")
    expect(board.status).to_contain_text("All pairs found in 1 turn")


def test_no_key_reaches_the_notebook(lab):
    board = lab.show(TWO_PEOPLE)
    for control in board.pad, board.button("Hint"), board.button("About"):
        control.focus()
        press(lab.page, "d", "d", "a", "b", "x", "m", "ArrowUp", "Escape", "d", "d")
        expect(control).to_be_focused()
    board.status.click()
    press(lab.page, "b")
    board.pad.focus()
    press(lab.page, "Shift+Enter")
    expect(lab.page.locator(".jp-CodeCell")).to_have_count(2)


@pytest.mark.parametrize("confirm", ["Enter", "click"])
def test_a_value_just_typed_counts(lab, confirm):
    board = lab.show(TWO_PEOPLE)
    board.button("New Game").click()
    expect(board.dialog.get_by_role("spinbutton", name="Rows")).to_be_focused()
    press(lab.page, "1", "2", "Tab", "3")
    if confirm == "click":
        board.dialog.get_by_role("button", name="New Game").click()
    else:
        press(lab.page, "Enter")
    expect(board.dialog).to_have_count(0)
    expect(board.pad).to_be_focused()
    assert lab.value("(w.match.game.rows, w.match.game.cols)") == (12, 3)


def test_a_bad_value_gets_a_message_and_escape_leaves_the_game(lab):
    board = lab.show(TWO_PEOPLE)
    board.click(*line(*TOP))
    for typed in "51", "0", "2.5", "":
        board.button("New Game").click()
        columns = board.dialog.get_by_role("spinbutton", name="Columns")
        columns.fill("")
        columns.press_sequentially(typed)
        press(lab.page, "Tab", "Enter")
        expect(board.dialog).to_contain_text("Columns must be a whole number from 1 to 50")
        expect(columns).to_have_value(typed)
        press(lab.page, "Escape")
        expect(board.dialog).to_have_count(0)
    assert lab.moves() == [TOP]


def test_the_wheel_scrolls_the_page(lab):
    lab.page.set_viewport_size({"width": 1100, "height": 420})
    board = lab.show("pw.Memory()")
    board.pad.hover()
    before = board.pad.bounding_box()["y"]
    lab.page.mouse.wheel(0, 80)
    lab.page.wait_for_function(
        "([pad, y]) => pad.getBoundingClientRect().y < y", arg=[board.pad.element_handle(), before]
    )
    lab.page.set_viewport_size({"width": 1100, "height": 900})
    assert lab.moves() == []


def test_a_dot_plays_nothing_until_its_neighbour_is_clicked(lab):
    board = lab.show(TWO_PEOPLE)
    for place in (1.55, 1.5), dot(1, 1), dot(0, 0), dot(2, 2):  # picked, dropped, too far apart
        board.click(*place)
    expect(board.pad.locator(".pw-start")).not_to_have_attribute("d", "")
    assert lab.moves() == []
    board.click(*dot(2, 1))
    board.tap(*dot(0, 0))
    board.tap(0.6, 1.7)  # a finger that is a little off
    assert lab.moves() == [("h", 2, 1), ("v", 0, 0)]


def test_a_drag_between_dots_draws_their_line(lab):
    board = lab.show(TWO_PEOPLE)
    board.drag(dot(0, 0), dot(1, 1))
    board.drag(dot(0, 0), dot(0, 1), dot(0, 0))
    assert lab.moves() == []
    board.drag(dot(0, 1), dot(0, 0))
    board.swipe(dot(2, 2), (2.5, 1.2))
    assert lab.moves() == [TOP, ("v", 1, 2)]


def test_enter_on_cancel_cancels(lab):
    board = lab.show(TWO_PEOPLE)
    board.click(*line(*TOP))
    board.button("New Game").click()
    expect(board.dialog.get_by_role("spinbutton", name="Rows")).to_be_focused()
    board.button("Cancel").press("Enter")
    expect(board.dialog).to_have_count(0)
    assert lab.moves() == [TOP]


def test_exit_asks_before_it_ends_a_game_in_play(lab):
    board = lab.show(TWO_PEOPLE)
    board.click(*line(*TOP))
    board.button("Exit").dblclick()
    expect(board.dialog).to_be_focused()
    press(lab.page, "Enter")
    expect(board.dialog).to_have_count(0)
    assert lab.moves() == [TOP]
    board.exit()
    expect(board.card).to_have_count(0)


def test_the_second_half_of_a_double_click_does_nothing(lab):
    board = lab.show("pw.DotsAndBoxes(opponent=pw.HUMAN)")
    board.click(*line(*TOP))
    board.click(*line("h", 1, 0))
    expect(board.button("Undo")).to_be_enabled()
    board.button("Undo").dblclick()
    board.button("About").click()
    board.button("Close").click()
    expect(board.dialog).to_have_count(0)
    lab.page.mouse.move(*board.at(*line("h", 2, 2)))
    lab.page.mouse.down(click_count=2)
    lab.page.mouse.up(click_count=2)
    assert lab.moves() == [TOP]


def test_a_miss_outlasts_the_double_click_that_made_it(lab):
    board = lab.show("pw.Memory(seed=1, flip_back='click')")
    board.click(*card(0))
    for delay in 0, 100:  # The second half comes before the miss is shown, or after.
        lab.page.mouse.dblclick(*board.at(*card(1)), delay=delay)
        assert lab.value("w._surface.frame.status") == "Click to go on"
        expect(board.status).to_contain_text("Click to go on")
        lab.page.mouse.dblclick(*board.at(*card(5)), delay=delay)
        board.ready().click(*card(0))
    assert lab.moves() == [0, 1, 0, 1, 0]


def test_a_click_shows_at_once_and_is_taken_back_if_refused(lab):
    board = lab.show(TWO_PEOPLE)
    with lab.busy(then="w.new_game()"):
        board.click(*line(*TOP))
        expect(board.pad.locator(".pw-preview-mark")).to_have_css("stroke", "rgb(23, 117, 111)")
    expect(board.pad.locator(".pw-preview-mark")).to_have_count(0)

    board = lab.show("pw.Memory(seed=1, flip_back='click')")
    with lab.busy():
        for position in range(3):
            board.click(*card(position))
        expect(board.pad.locator(".pw-flip")).to_have_count(3)
    expect(board.pad.locator(".pw-flip, .pw-preview-mark")).to_have_count(0)
    board.expect_colour(*card(1), "card")
    board.expect_colour(*card(2), "card-back")


def swaps(lab, options=""):
    lab.run(inspect.getsource(tests.ui.swaps))
    return lab.show(f"pw.GameWidget(Swaps({options}))")


def cell(place):
    return place + 0.5, 0.5


def test_a_piece_may_land_on_another_and_near_is_not_enough(lab):
    board = swaps(lab)
    spoken = board.pad.locator("[aria-live]")
    for place in cell(0), (3.1, 0.5), cell(4), cell(1):  # a miss, and then a change of mind
        board.click(*place)
    expect(spoken).to_have_text("Piece picked. Its moves: 1 to 0, 1 to 2, 1 to 3.")
    assert lab.moves() == []
    board.click(*cell(0))
    assert lab.moves() == [(1, 0)]
    board.pad.focus()
    press(lab.page, "Enter", "ArrowRight", "Enter")
    assert lab.moves() == [(1, 0), (0, 1)]


def test_a_pick_or_a_drag_ends_with_its_position(lab):
    board = swaps(lab)
    board.click(*cell(0))
    expect(board.pad.locator(".pw-piece")).to_have_count(1)
    lab.run("w.play((4, 3))")
    expect(board.pad.locator(".pw-piece")).to_have_count(0)
    board.click(*cell(2))
    lab.page.mouse.move(*board.at(*cell(0)))
    lab.page.mouse.down()
    lab.page.mouse.move(*board.at(*cell(2)), steps=3)
    expect(board.pad.locator(".pw-carried")).to_have_attribute("d", re.compile("M"))
    lab.run("w.undo()")
    expect(board.pad.locator(".pw-carried")).to_have_attribute("d", "")
    lab.page.mouse.up()
    assert lab.moves() == []


@pytest.mark.parametrize("options", ["", "pause=0.01"])
def test_each_quick_key_means_what_it_does_after_the_one_before(lab, options):
    board = swaps(lab, options)
    board.pad.focus()
    with lab.busy():
        press(lab.page, "r", "Shift+R", "x", "Control+Alt+r", "r", "r", "r", "r")
    expect(board.button("Play Again")).to_be_visible()
    assert lab.value("w.match.moves") == tuple(("reverse", n) for n in range(6, 0, -1))


def test_a_click_on_undo_leaves_the_keys_with_the_board(lab):
    board = swaps(lab)
    with lab.busy():
        board.click(2.5, 1.5), board.drag(cell(4), cell(3))
    board.button("Undo").click()
    expect(board.pad).to_be_focused()
    assert lab.moves() == [("reverse", 6)]


def test_keys_are_not_kept_for_another_game_or_taken_from_the_notebook(lab):
    board = swaps(lab)
    board.pad.focus()
    with lab.busy(then="w.new_game()"):
        press(lab.page, "r", "r")
    expect(board.pad.locator(".pw-preview-mark")).to_have_count(0)
    editor = lab.page.locator(".cm-content").first
    editor.click()
    press(lab.page, "End", "r")
    expect(editor).to_contain_text("Noner")
    press(lab.page, "Backspace")
    assert lab.moves() == []
