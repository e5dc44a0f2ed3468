"""Whole games in each front end."""

import pytest
from playwright.sync_api import expect

import puzzles_widgets as pw
from tests.browser import harness
from tests.browser.board import Board, card, line

BOTH_GAMES = """
import puzzles_widgets as pw
display(pw.Memory(pairs=2, flip_back=0.1, seed=1), pw.DotsAndBoxes(1, 1, "easy", seed=1))
"""


@pytest.mark.parametrize("front_end", ["lab", "notebook", "voila"])
def test_both_games_play_side_by_side(request, new_page, front_end):
    server = request.getfixturevalue("voila" if front_end == "voila" else "jupyter")
    page = new_page(viewport={"width": 1000, "height": 1100}, has_touch=True)
    harness.open_notebook(page, server, front_end, BOTH_GAMES)
    memory, dots = Board(page, 2.26).ready(), Board(page, 1.9, 1).ready()

    faces = pw.Match(pw.MemoryGame(2), seed=1).state.faces
    first, second, third, fourth = sorted(range(4), key=lambda position: faces[position].name)
    for position in first, third:
        memory.click(*card(position, 2))
    expect(memory.status).to_contain_text("Turns: 1")
    memory.ready().expect_colour(*card(first, 2), "card-back")
    for position in first, second, third, fourth:
        memory.tap(*card(position, 2))
        memory.expect_colour(*card(position, 2), "card")
    expect(memory.status).to_contain_text("All pairs found in 3 turns")

    dots.click(*line("h", 0, 0))
    expect(dots.status).to_contain_text("Computer draws")
    dots.expect_colour(*line("h", 0, 0), "ink")
    dots.pad.focus()
    for key in "ArrowDown", "Enter", "ArrowDown", "Enter":
        page.keyboard.press(key)
    expect(dots.status).to_contain_text("Computer wins")
    dots.expect_colour(0.6, 0.95, "second-soft")

    memory.button("Exit").click()
    expect(page.get_by_text("Memory is closed.")).to_be_visible()
    expect(page.get_by_role("application")).to_have_count(1)
    if front_end != "voila":
        harness.end_kernel(page)


def test_default_boards_fit_a_small_sharp_phone(voila, new_page):
    page = new_page(viewport={"width": 320, "height": 568}, device_scale_factor=3, has_touch=True)
    cell = "import puzzles_widgets as pw; display(pw.Memory(), pw.DotsAndBoxes())"
    harness.open_notebook(page, voila, "voila", cell)
    for number in 0, 1:
        board = Board(page, 1, number).ready()
        box = board.card.bounding_box()
        assert box["x"] + box["width"] <= 320
        assert box["height"] <= 568
        stage = board.card.locator(".pw-stage")
        assert (
            stage.evaluate("e => e.scrollWidth - e.clientWidth + e.scrollHeight - e.clientHeight")
            == 0
        )


def test_a_phone_gets_one_row_of_menus_and_a_grid_that_suits_it(voila, new_page):
    page = new_page(viewport={"width": 390, "height": 720}, has_touch=True)
    cell = "import puzzles_widgets as pw; pw.Memory(16, deck='Capital cities')"
    harness.open_notebook(page, voila, "voila", cell)
    board = Board(page, 1).ready()
    stage = board.card.locator(".pw-stage")
    assert (
        stage.evaluate("e => e.scrollWidth - e.clientWidth + e.scrollHeight - e.clientHeight") == 0
    )
    assert board.button("About").bounding_box()["y"] == board.button("Save").bounding_box()["y"]


def test_errors_and_files_work_in_voila(voila, page, tmp_path):
    cell = "pw.Memory(2, seed=1, opponent=lambda view: 1 / 0, opponent_starts=True)"
    harness.open_notebook(page, voila, "voila", "import puzzles_widgets as pw", cell)
    board = Board(page, 2.66)
    expect(board.card.get_by_role("alert")).to_contain_text("ZeroDivisionError")

    def upload(button, path):
        with page.expect_file_chooser() as chooser:
            board.button(button).click()
        chooser.value.set_files(path)

    # Bigger than the 10 MB that one message may take.
    deck = tmp_path / "words.csv"
    deck.write_text(
        "Front,Back,Notes\n" + "".join(f"q{n},a{n},{'x' * 1500}\n" for n in range(8000))
    )
    board.button("New Game").click()
    board.dialog.get_by_role("combobox", name="Opponent", exact=True).select_option("Nobody")
    board.dialog.get_by_role("combobox", name="Deck").select_option("Upload a list or photos…")
    page.evaluate(
        """() => new MutationObserver(() => {
            const { value, max } = document.querySelector(".pw-dialog progress") ?? {};
            window.wasPartway ||= value > 0 && value < max;
        }).observe(document.body, { subtree: true, attributes: true })"""
    )
    upload("Choose Files", deck)
    expect(board.dialog).to_contain_text("8,000 pairs")
    assert page.evaluate("wasPartway")
    expect(board.dialog.get_by_role("progressbar")).to_have_count(0)
    board.dialog.get_by_role("button", name="New Game").click()
    expect(board.dialog).to_have_count(0)
    board.ready().click(*card(0))
    expect(board.status).to_contain_text("turn up card 1")

    page.evaluate("addEventListener('click', (e) => (window.savedAs ||= e.target.download))")
    with page.expect_download() as download:
        board.button("Save").click()
    assert page.evaluate("savedAs") == "memory.json"  # VS Code listens for the link like this.
    saved = download.value.path()
    assert pw.Match.load(saved).moves == (0,)
    board.click(*card(1, pitch=1.2))
    expect(board.status).to_contain_text("Turns: 1")
    upload("Open", saved)
    expect(board.status).to_contain_text("Turns: 0")
    board.expect_colour(*card(0), "card")
