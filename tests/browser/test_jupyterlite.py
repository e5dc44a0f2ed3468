"""A lesson on a JupyterLite site, where the kernel is Pyodide and has no threads."""

import os

import pytest
from playwright.sync_api import expect

import puzzles_widgets as pw
from tests.browser import harness, lite
from tests.browser.board import Notebook, card, line

WHEEL = f"puzzles_widgets-{pw.__version__}-py3-none-any.whl"
INSTALL = f"%pip install emfs:{WHEEL}\nimport puzzles_widgets as pw\nw = None"
BOT = "def first(board): return board.moves()[0]"


@pytest.fixture(scope="module")
def site(browser, tmp_path_factory):
    if advice := lite.missing():
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"For JupyterLite: {advice}")
    with lite.serving(lite.build(tmp_path_factory.mktemp("lite"), INSTALL, "w", BOT)) as server:
        yield server


@pytest.fixture(scope="module")
def lesson(site, new_lasting_page):
    page, strangers = new_lasting_page(), []
    page.on("request", lambda r: site.url in r.url or r.url[:5] == "data:" or strangers.append(r))
    page.goto(f"{site.url}/lab/index.html?path=lesson.ipynb")
    page.wait_for_function(
        "() => !!window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel",
        timeout=harness.STARTUP_SECONDS * 1000,
    )
    harness.command(page, "notebook:run-all-cells")
    notebook = Notebook(page)
    assert notebook.value("pw.__version__") == pw.__version__
    yield notebook
    assert strangers == []


def test_a_whole_game_against_a_bot_from_a_cell_is_saved_opened_and_reviewed(lesson):
    board = lesson.show("pw.DotsAndBoxes(1, 1, first)")
    board.click(*line("v", 0, 1))
    board.expect_colour(*line("h", 0, 0), "second")
    board.ready().click(*line("v", 0, 0))
    expect(board.card).to_contain_text("first wins")
    with board.page.expect_download() as download:
        board.button("Save").click()
    assert pw.Match.load(download.value.path()).state.scores == (0, 1)

    board.button("Play Again").click()
    board.ready()
    with board.page.expect_file_chooser() as chooser:
        board.button("Open").click()
    chooser.value.set_files(download.value.path())
    board.button("Review").click()
    expect(board.dialog).to_contain_text("The analysis is exact for the whole game.")


def test_a_whole_game_of_memory_with_a_pasted_deck(lesson):
    board = lesson.show("pw.Memory(2, seed=1)")
    board.button("New Game").click()
    board.dialog.get_by_label("Deck", exact=True).select_option("Paste a list…")
    board.dialog.locator("textarea").fill("dog,Hund\ncat,Katze")
    expect(board.dialog).to_contain_text("Katze")
    board.dialog.get_by_role("button", name="New Game").click()
    expect(board.dialog).to_have_count(0)
    board.width = lesson.value("w._surface.frame.scene.width")
    groups = lesson.value("[kind.group for kind in w.match.state.kinds]")
    for position in sorted(range(4), key=groups.__getitem__):
        board.ready().click(*card(position, 2, 1.2))
        board.expect_colour(*card(position, 2, 1.2), "card")
    expect(board.card).to_contain_text("All pairs found in 2 turns")
    assert sorted(board.card.locator(".pw-item").all_inner_texts()) == [
        "Hund",
        "Katze",
        "cat",
        "dog",
    ]


def test_a_click_is_answered_while_a_bot_would_think_for_an_hour(lesson):
    board = lesson.show("pw.DotsAndBoxes(3, 3, pw.monte_carlo, think_time=3600)")
    board.click(*line("h", 0, 0))
    expect(board.card).to_contain_text("is thinking")
    board.button("Undo").click()
    board.ready()
    assert lesson.moves() == []


def test_a_cell_can_wait_for_a_bot(lesson):
    lesson.show("pw.DotsAndBoxes(2, 2, 'expert')")
    lesson.run("w.play(('h', 0, 0)); w.wait()")
    assert len(lesson.moves()) == 2


def test_a_tournament_and_the_checks(lesson):
    printed = lesson.run(
        "from puzzles_widgets.testing import check_bot, check_game\n"
        "game = pw.DotsAndBoxesGame(2, 2)\n"
        "check_game(game, games=1); check_bot(first, game, move_time=60)\n"
        "with open('zoe.py', 'wb') as file: file.write(b'bot = lambda v: v.moves()[0] # Zo\\xeb')\n"
        "check_bot('zoe.py', game, move_time=60)\n"
        "bots = {'first': first, 'house': 'hard', 'broken': lambda board: 1 / 0}\n"
        "print(pw.tournament(game, bots, games=2, seed=1, move_time=60))"
    )
    assert "3 bots, 6 games" in printed
    assert "4 games: broken raised ZeroDivisionError" in printed
    assert "Played in one process" in printed
    assert "Warning" not in printed
