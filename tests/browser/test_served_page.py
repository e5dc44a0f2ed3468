"""The page of `puzzles-widgets serve`, as pupils use it."""

import contextlib
import re
import signal
from pathlib import Path

import psutil
import pytest
from playwright.sync_api import expect

from puzzles_widgets.drawing import DARK
from tests.browser import harness
from tests.browser.board import Board

TWO_PEOPLE = "game=dots-and-boxes&rows=2&cols=2&opponent=human"
WIDTH, TOP, BOTTOM = 2.9, (0.95, 0.45), (0.95, 2.45)
# When a busy kernel takes over four seconds to list its widgets, the page asks for each in turn.
# On a slow device, anywidget's two seconds for starting a widget run out too.
IMPATIENT = """{
    const later = setTimeout;
    window.setTimeout = (run, ms, ...rest) => later(run, ms === 4000 ? 0 : ms, ...rest);
    const timeout = AbortSignal.timeout.bind(AbortSignal);
    AbortSignal.timeout = (ms) => timeout(ms === 2000 ? 0 : ms);
}"""


@pytest.fixture(scope="module")
def server(browser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("served")
    (folder / "Tiere.csv").write_text("dog,Hund\ncat,Katze\n")
    (folder / "marks.csv").write_text("private,marks\nkeep,out\n")
    options = "--no-browser", "--token=abc", "--deck=Tiere.csv", "--max-visitors=2"
    with harness.serving(folder, "puzzles_widgets.app", "serve", *options) as running:
        yield running


@pytest.fixture
def visit(server, new_page):
    """Opens a link in a new browser. Its place is given back after the test."""
    pages = []

    def open_link(query="", **options):
        pages.append(page := new_page(**options))
        page.goto(f"{server.url}/?token=abc&{query}")
        return page

    yield open_link
    for page in pages:
        page.request.delete(f"{server.url}/visits/{id_of(page)}?game=memory")


def id_of(page):
    return page.evaluate("Object.values(sessionStorage)[0]")


def wait_until(page, condition):
    for _ in range(600):
        if condition():
            return
        page.wait_for_timeout(50)
    pytest.fail("It never happened.")


def with_one_line(page):
    board = Board(page, WIDTH).ready()
    board.click(*TOP)
    board.expect_colour(*TOP, "first")
    return board


def test_choose_play_exit_and_choose_again_on_a_dark_phone(visit, server):
    page = visit(viewport={"width": 320, "height": 640}, has_touch=True, color_scheme="dark")
    errors, addresses = [], []
    page.on("pageerror", lambda error: errors.append(error))
    page.on("console", lambda line: line.type == "error" and errors.append(line.text))
    page.on("request", lambda request: addresses.append(request.url))
    expect(page).to_have_title("Puzzles")
    expect(page.locator(".picture svg")).to_have_count(2)
    assert page.evaluate("document.documentElement.scrollWidth") == 320

    page.get_by_role("link", name="Two players").tap()
    board = Board(page, 5.9).ready()
    board.tap(*TOP)
    board.expect_colour(*TOP, "first", DARK)
    assert page.evaluate("document.documentElement.scrollWidth") == 320
    board.button("Exit").tap()
    expect(page.get_by_text("Dots and Boxes is closed.")).to_be_visible()
    expect(board.card).to_be_hidden()
    expect(page).to_have_url(f"{server.url}/?token=abc")

    page.get_by_role("link", name="Memory", exact=True).tap()
    board.ready().pad.press("Enter")
    expect(board.status).to_contain_text(re.compile("dog|Hund|cat|Katze"))
    expect(page).to_have_title("Memory · Puzzles")
    expect(page.locator(".pw-closed")).to_have_count(0)
    assert not errors
    assert all(url.startswith((server.url, "blob:", "data:")) for url in addresses)


def test_at_the_cap_a_reload_resumes_and_a_newcomer_waits(visit):
    first, second = visit(TWO_PEOPLE), visit(TWO_PEOPLE)
    board, other = with_one_line(first), Board(second, WIDTH).ready()
    other.click(*BOTTOM)
    other.expect_colour(*BOTTOM, "first")
    other.expect_colour(*TOP, "grid")

    third = visit(TWO_PEOPLE)
    expect(third.get_by_role("heading", name="Every place is taken")).to_be_visible()
    first.add_init_script(IMPATIENT)
    first.reload()
    board.ready().expect_colour(*TOP, "first")
    board.click(*BOTTOM)
    board.expect_colour(*BOTTOM, "second")

    other.button("Exit").click()
    Board(third, WIDTH).ready().expect_colour(*BOTTOM, "grid")


def test_a_lost_connection_is_shown_and_the_match_outlives_its_kernel(visit, server):
    page = visit(TWO_PEOPLE)
    board, alert = with_one_line(page), page.get_by_text("The connection is lost.")
    kernels = psutil.Process(server.process.pid).children()

    # As when the network goes: the socket stays open, and nothing answers.
    server.process.send_signal(signal.SIGSTOP)
    try:
        page.evaluate("dispatchEvent(new Event('offline'))")
        expect(alert).to_be_visible()
    finally:
        server.process.send_signal(signal.SIGCONT)
    expect(alert).to_be_hidden()

    saved = Path(kernels[0].cwd()) / f"{id_of(page)}.dots-and-boxes.json"
    wait_until(page, lambda: saved.exists() and '"h' in saved.read_text())  # a line is in it
    for kernel in kernels:
        with contextlib.suppress(psutil.NoSuchProcess):
            kernel.kill()
    expect(alert).to_be_visible()
    page.get_by_role("button", name="Reload").click()
    board.ready().expect_colour(*TOP, "first")


def test_no_path_in_a_link_or_a_paste_is_opened(visit, server):
    path = server.folder / "marks.csv"
    page = visit(f"game=memory&deck={path}")
    expect(page.get_by_role("alert")).to_contain_text("deck must be one of Tiere, Pictures")
    page.get_by_role("link", name="Tiere").click()
    board = Board(page, 1).ready()
    board.button("New Game").click()
    board.dialog.get_by_label("Deck").select_option("Paste a list…")
    board.dialog.locator("textarea").fill(str(path))
    preview = board.dialog.locator(".pw-preview")
    expect(preview).to_contain_text("only one column")
    expect(preview).not_to_contain_text("private")
