"""The level that follows the player, and the puzzles after a loss, served and exported."""

import json

import pytest
from playwright.sync_api import expect

import puzzles_widgets as pw
from puzzles_widgets.dots_and_boxes import solve
from puzzles_widgets.dots_and_boxes.picture import MARGIN
from puzzles_widgets.dots_and_boxes.puzzles import puzzles
from tests.browser import harness
from tests.browser.board import Board, line
from tests.browser.exports import folder_in, hosting
from tests.browser.test_exported_page import board_in
from tests.server.visitor import SERVE

LEVELS = list(pw.DotsAndBoxesGame().bots())
KEY = "puzzles-widgets:level:dots-and-boxes"
VERSION_1 = '{"version":1,"level":"hard","games":12}'
HARD = LEVELS.index("hard") + 1
EASIEST = puzzles()[36].board  # of the double-cross
LOST = puzzles()[37].board
WIDTH = LOST.cols + 2 * MARGIN


def stored(page):
    return json.loads(page.evaluate("(key) => localStorage.getItem(key)", KEY))


def lose(page, board):
    """Takes the two boxes that should be left, and opens the next chain."""
    at = LOST
    while at.to_move == 0:
        taking = (each for each in at.moves() if at.play(each).scores != at.scores)
        move = next(taking, at.moves()[0])
        board.ready().click(*line(*move))
        at = at.play(move)
    expect(page.locator(".pw-ladder")).to_contain_text("The next game")


def lose_and_practise(page, board):
    note = page.locator(".pw-ladder").first
    expect(note).to_contain_text(f"This game is at level {HARD} of")
    lose(page, board)
    expect(note).to_contain_text(f"easier, at level {HARD - 1} of")
    board.button("Practise").click()
    Board(page, WIDTH, 1).ready().click(*line(*solve(EASIEST).best[0]))
    expect(page.locator(".pw-right")).to_be_visible()
    board.button("Close").click()
    expect(board.card).to_contain_text("Puzzles to practise: The double-cross")
    assert stored(page) == {"version": 1, "level": LEVELS[HARD - 2], "games": 13}

    page.reload()
    expect(note).to_contain_text(f"easier, at level {HARD - 1} of", timeout=60_000)
    board.button("Practise").click()
    expect(page.locator(".pw-course option:checked")).to_have_text("38. The double-cross")
    board.button("Close").click()
    board.button("Play Again").click()
    expect(note).to_contain_text(f"This game is at level {HARD - 1} of")
    assert stored(page)["games"] == 13


@pytest.fixture
def errors(returning_page):
    found = []
    returning_page.on("pageerror", lambda error: found.append(error))
    yield
    assert found == []


def seed_storage(page, text):
    page.add_init_script(f"localStorage[{KEY!r}] ??= {text!r}")


def test_on_a_server(new_page, tmp_path):
    page = new_page()
    seed_storage(page, VERSION_1)
    with harness.serving(tmp_path, *SERVE, "--token=abc") as server:
        game = f"{server.url}/?token=abc&game=dots-and-boxes&opponent=adaptive"
        other = page.context.new_page()
        position = LOST.to_moves().replace("-", "").replace(" ", "")
        page.goto(f"{game}&rows={LOST.rows}&cols={LOST.cols}&position={position}")
        board = Board(page, WIDTH).ready()
        other.goto(game)
        expect(other.locator(".pw-ladder")).to_contain_text(f"level {HARD} of")
        page.bring_to_front()
        lose_and_practise(page, board)
        expect(other.locator(".pw-ladder")).to_contain_text(f"level {HARD - 1} of")

        for nonsense in "{", '{"version":2,"level":"hard","games":1}':
            visitor = new_page()
            seed_storage(visitor, nonsense)
            visitor.goto(game)
            expect(visitor.locator(".pw-ladder")).to_contain_text("level 1 of")


def test_in_an_exported_page(returning_page, errors, tmp_path):
    widget = pw.DotsAndBoxes(opponent="adaptive", position=LOST)
    pw.export(widget, tmp_path / "game.html", runtime=folder_in("PUZZLES_WIDGETS_RUNTIME"))
    widget.close()
    seed_storage(returning_page, VERSION_1)
    with hosting(tmp_path) as (url, _):
        returning_page.goto(f"{url}/game.html")
        lose_and_practise(returning_page, board_in(returning_page, WIDTH))
