"""Pig for three and four, and Four in a Row, from their files."""

import time
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser import harness
from tests.browser.board import Board
from tests.server.visitor import SERVE

GALLERY = Path(__file__).parents[2] / "notebooks"
PHONE = {"viewport": {"width": 320, "height": 640}, "has_touch": True}
ROLL, HOLD = (3.3, 0.85), (3.3, 1.95)


@pytest.fixture(scope="module")
def server(browser, tmp_path_factory):
    games = (f"--game={GALLERY / name}" for name in ("pig.py", "four_in_a_row.py"))
    with harness.serving(tmp_path_factory.mktemp("served"), *SERVE, *games) as running:
        yield running


def playing(page, width):
    expect(page.locator("#page")).to_have_attribute("data-state", "playing", timeout=60_000)
    return Board(page, width).ready()


def test_four_play_pig_on_a_phone(server, new_page):
    page = new_page(**PHONE)
    page.goto(f"{server.url}/?game=pig&goal=10")
    board = playing(page, 6.2)
    board.button("New Game").tap()
    for seat, player in ("Opponent", "Another person"), ("Second opponent", "hard"):
        board.dialog.get_by_label(seat, exact=True).select_option(player)
    board.dialog.get_by_label("Third opponent", exact=True).select_option("easy")
    board.dialog.get_by_label("Opponent’s name", exact=True).fill("Bo")
    board.dialog.get_by_label("Who starts").select_option("Opponent")
    board.dialog.get_by_role("button", name="New Game").tap()

    table = ["Bo", "Computer △", "Computer □", "Player 1"]
    names = board.card.locator(".pw-chip bdi")
    expect(names).to_have_text(table)
    assert names.evaluate_all("(all) => all.every((n) => n.scrollWidth <= n.clientWidth)")
    assert page.evaluate("document.documentElement.scrollWidth") == 320

    board.ready().expect_colour(*ROLL, "second")
    board.tap(*ROLL)
    expect(board.status).to_contain_text("Bo rolls a")
    deadline = time.monotonic() + 60
    while "wins" not in board.status.text_content():  # A server's later deals have no seed.
        assert time.monotonic() < deadline
        for place in HOLD, ROLL:
            board.tap(*place)
            page.wait_for_timeout(100)
    page.reload()
    board.button("Play Again").tap()
    expect(board.status).to_contain_text("Bo’s turn")
    expect(names).to_have_text(table)


def test_four_in_a_row_needs_no_widget_code(server, new_page):
    page = new_page(has_touch=True)
    page.goto(f"{server.url}/?game=four-in-a-row&opponent=human")
    board = playing(page, 7.4)
    board.click(0.7, 3)
    board.tap(1.7, 3)
    board.expect_colour(1.7, 5.7, "second")
    board.button("Undo").click()
    board.expect_colour(1.7, 5.7, "grid")
    board.pad.focus()
    for key in ["Enter", "ArrowLeft", "Enter", "ArrowRight"] * 3:
        page.keyboard.press(key)
    expect(board.status).to_contain_text("Player 1 wins")
    board.button("New Game").click()
    expect(board.dialog.get_by_role("spinbutton", name="Columns")).to_have_value("7")
