"""A list of moves, from the clipboard to a review, and on to a friend as a link."""

from playwright.sync_api import expect

from tests.browser import harness
from tests.browser.board import Board, line
from tests.server.visitor import SERVE


def playing(page, link):
    page.goto(link)
    expect(page.locator("#page")).to_have_attribute("data-state", "playing", timeout=60_000)
    return Board(page, 2.9).ready()


def test_a_list_is_reviewed_and_a_position_in_it_is_sent_as_a_link(new_page, tmp_path):
    page = new_page(viewport={"width": 320, "height": 640})
    page.add_init_script("delete Navigator.prototype.clipboard")  # as on plain HTTP
    with harness.serving(tmp_path, *SERVE, "--token=abc") as server:
        board = playing(page, f"{server.url}/?token=abc&game=dots-and-boxes&rows=2&cols=2")
        assert len({board.button(name).bounding_box()["y"] for name in ("Save", "About")}) == 1
        board.button("New Game").click()
        dialog = board.dialog
        dialog.get_by_label("Start from").select_option("A list of moves")
        moves = dialog.get_by_label("Moves")
        moves.fill("1. a1-b1 <hr>")
        moves.press("Enter")
        moves.press("Control+Enter")
        expect(dialog.get_by_role("alert")).to_contain_text("Move 2, '<hr>', is not two dots")
        expect(moves).to_have_value("1. a1-b1 <hr>\n")

        moves.fill("1. a1-b1 b1-b2 2. b3-c3 c1-c2")
        dialog.get_by_role("button", name="Review").click()
        dialog.get_by_role("button", name="Back").click()
        dialog.get_by_role("button", name="Moves").click()
        expect(dialog.get_by_label("Moves")).to_have_value(
            '[Size "2x2"]\n1. a1-b1 2. b1-b2 3. b3-c3'
        )
        expect(dialog).to_contain_text("The analysis is exact for the whole game.")
        dialog.get_by_role("button", name="Copy").last.click()
        expect(dialog.get_by_role("button", name="Copied")).to_be_visible()

        dialog.get_by_role("button", name="Close").click()
        expect(moves).to_have_value("1. a1-b1 b1-b2 2. b3-c3 c1-c2")
        moves.press("Control+a")
        moves.press("Control+v")
        link = moves.input_value()
        board = playing(page, link)
        board.expect_colour(*line("h", 2, 0), "ink")
        expect(page.locator(".pw-status")).to_have_text("Your turn")
        assert link.endswith("&rows=2&cols=2&position=O.a1b1b1b2b3c3")

        # A reload keeps the game that was begun. The link itself shows its position again.
        board.click(*line("v", 0, 0))
        expect(board.status).to_contain_text("Computer draws")
        page.reload()
        board.ready().expect_colour(*line("v", 0, 0), "ink")
        board = playing(page, link)
        board.expect_colour(*line("h", 2, 0), "ink")
        board.expect_colour(*line("v", 0, 0), "grid")
        page.get_by_role("link", name="All games").click()
        page.get_by_role("link", name="Continue").click()
        board.ready().expect_colour(*line("v", 0, 0), "ink")
