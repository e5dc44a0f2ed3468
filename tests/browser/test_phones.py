"""Fingers, and windows of little height, on the served page and in an export."""

import time

import pytest
from playwright.sync_api import expect

import puzzles_widgets as pw
from tests.browser import exports, harness
from tests.browser.board import Board, dot, line
from tests.server.visitor import SERVE

TOUCH = {"has_touch": True, "is_mobile": True}
UPRIGHT, ON_ITS_SIDE = (390, 750), (740, 340)
DOTS = "game=dots-and-boxes&opponent=human"


@pytest.fixture(scope="module")
def server(browser, tmp_path_factory):
    with harness.serving(tmp_path_factory.mktemp("phones"), *SERVE, "--token=abc") as running:
        yield running


@pytest.fixture
def open_page(new_page):
    def open_address(address, window, boxes=5):
        page = new_page(viewport={"width": window[0], "height": window[1]}, **TOUCH)
        page.goto(address)
        expect(page.locator("#page")).to_have_attribute("data-state", "playing", timeout=120_000)
        return Board(page, boxes + 0.9).ready()

    return open_address


@pytest.fixture
def visit(server, open_page):
    return lambda query, *more: open_page(f"{server.url}/?token=abc&{query}", *more)


def moves_in(board):
    with board.page.expect_download() as download:
        board.button("Save").click()
    return [*map(tuple, pw.Match.load(download.value.path()).moves)]


def beside(place, right=0, down=0):
    return place[0] + right, place[1] + down


def expect_whole_in_window(*parts):
    for part in parts:
        expect(part).to_be_in_viewport(ratio=0.99)


def review(board, boxes):
    match = pw.run_match(pw.DotsAndBoxesGame(boxes, boxes), ["easy", "easy"], seed=1)
    board.card.locator(".pw-menu button").first.click()
    board.dialog.locator("select").last.select_option(index=4)
    board.dialog.locator("textarea").fill(match.state.to_moves())
    board.dialog.locator(".pw-submit").click()
    expect(board.dialog.locator(".pw-item")).to_have_count(2 * (boxes + 1))
    board.page.evaluate("scrollTo(0, 0)")
    return board.dialog


def test_a_tap_near_the_end_of_a_line_draws_that_line(visit):
    board = visit(DOTS, UPRIGHT)
    board.tap(*beside(dot(1, 1), right=0.2))
    board.tap(*beside(dot(2, 1), right=-0.15, down=0.05))
    board.tap(*dot(4, 4))  # This picks the dot, and the next tap is on none of its lines.
    board.tap(*beside(dot(4, 3), down=-0.2))
    board.tap(*beside(dot(0, 4), right=0.12, down=0.12))  # Between two lines, it means the dot.
    board.tap(*dot(0, 5))
    board.swipe(beside(dot(3, 0), right=0.2), dot(4, 0))
    assert moves_in(board) == [("h", 1, 1), ("h", 2, 0), ("v", 3, 3), ("h", 0, 4), ("v", 3, 0)]


def test_on_a_board_that_scrolls_every_swipe_scrolls(visit):
    board = visit(f"{DOTS}&rows=30&cols=30", UPRIGHT, 30)
    stage = board.card.locator(".pw-stage")
    for start in dot(5, 5), beside(dot(5, 5), right=0.2), line("h", 5, 5):
        for way, offset in ((-1.2, 0), "scrollLeft"), ((0, -3), "scrollTop"):
            board.swipe(start, beside(start, *way), rests=True)
            expect(stage).not_to_have_js_property(offset, 0)
            stage.evaluate("(stage) => stage.scrollTo(0, 0)")
    assert moves_in(board) == []
    board.tap(*dot(1, 1))
    board.tap(*dot(1, 2))
    assert moves_in(board) == [("h", 1, 1)]


def test_a_touch_that_stops_a_gliding_board_draws_nothing(visit):
    board = visit(f"{DOTS}&rows=50&cols=50", UPRIGHT, 50)
    session = board.page.context.new_cdp_session(board.page)
    began = time.time()

    def touch(kind, seconds, *heights):
        points = [{"x": board.at(*line("h", 0, 4))[0], "y": y} for y in heights]
        event = {"type": kind, "touchPoints": points, "timestamp": began + seconds}
        session.send("Input.dispatchTouchEvent", event)

    touch("touchStart", 0, 600)
    for step in range(1, 6):
        touch("touchMove", step * 0.01, 600 - 30 * step)
    touch("touchEnd", 0.055)
    board.page.wait_for_function("document.querySelector('.pw-stage').scrollTop > 160")
    touch("touchStart", 0.1, 400)
    touch("touchEnd", 0.15)
    assert moves_in(board) == []


@pytest.mark.parametrize(
    "query", [DOTS, "game=memory&seats=4&lang=ar", "game=dots-and-boxes&puzzle=40"]
)
def test_a_phone_on_its_side_shows_the_whole_board(visit, query):
    board = visit(query, ON_ITS_SIDE)
    expect_whole_in_window(board.pad, board.status)


def test_a_phone_that_is_turned_plays_on(visit):
    board = visit(DOTS, UPRIGHT)
    board.page.set_viewport_size({"width": 667, "height": 320})
    expect_whole_in_window(board.pad, board.button("Undo"))
    board.tap(*line("h", 5, 4))
    assert moves_in(board) == [("h", 5, 4)]
    board.button("New Game").tap()
    board.dialog.get_by_role("button", name="New Game").tap()
    expect(board.dialog).to_have_count(0)
    assert moves_in(board) == []


def test_an_export_fits_a_phone_on_its_side_and_its_review_a_frame(open_page, tmp_path):
    address = exports.export(tmp_path / "dots.html", "--game=dots-and-boxes")
    board = open_page(address, ON_ITS_SIDE)
    expect_whole_in_window(board.pad, board.status)
    panel = review(board, 3)
    for width in 700, 560, 360:
        board.page.set_viewport_size({"width": width, "height": 560})
        expect_whole_in_window(panel.get_by_role("application"), panel.get_by_role("img"))


def test_the_review_of_a_big_game_has_no_copies_of_its_labels(visit):
    panel = review(visit(DOTS, UPRIGHT), 14)
    expect(panel.locator(".pw-overflows, .pw-in-full")).to_have_count(0)


def test_in_arabic_the_sliders_handle_is_on_its_track(visit):
    panel = review(visit(f"{DOTS}&lang=ar", (900, 900)), 2)
    handle = panel.get_by_role("slider")
    track = panel.locator(".noUi-base").bounding_box()
    for share, moves in (0, 0), (0.25, 3), (1, 12):
        x = track["x"] + 1 + share * (track["width"] - 2)
        panel.page.mouse.click(x, track["y"] + track["height"] / 2)
        expect(panel.locator(".widget-readout")).to_have_text(str(moves))
        handle.hover()  # which waits until it is still
        box = handle.bounding_box()
        assert box["x"] < x < box["x"] + box["width"]
