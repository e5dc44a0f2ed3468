"""The page of `puzzles-widgets serve`, as pupils use it."""

import re
import signal

import pytest
from playwright.sync_api import expect

from puzzles_widgets.drawing import DARK
from tests.browser import harness
from tests.browser.board import Board
from tests.server.visitor import SERVE

TWO_PEOPLE = "game=dots-and-boxes&rows=2&cols=2&opponent=human"
WIDTH, TOP, BOTTOM = 2.9, (0.95, 0.45), (0.95, 2.45)
# On a slow device, anywidget's two seconds for starting a widget run out.
IMPATIENT = """{
    const timeout = AbortSignal.timeout.bind(AbortSignal);
    AbortSignal.timeout = (ms) => timeout(ms === 2000 ? 0 : ms);
}"""
WAKES_AFTER_A_MINUTE = """() => {
    const now = Date.now;
    Date.now = () => now() + 60000;
    document.dispatchEvent(new Event("visibilitychange"));
}"""
FIRST_HANDSHAKE_FAILS = """
    let tries = 0;
    window.WebSocket = class extends WebSocket {
        constructor(url) {
            super(tries++ ? url : url.replace("/socket", "/nowhere"));
        }
    };"""


@pytest.fixture(scope="module")
def server(browser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("served")
    (folder / "Tiere.csv").write_text("dog,Hund\ncat,Katze\n")
    (folder / "marks.csv").write_text("private,marks\nkeep,out\n")
    with harness.serving(folder, *SERVE, "--token=abc", "--deck=Tiere.csv") as running:
        yield running


@pytest.fixture
def visit(server, new_page):
    """Opens a link in a new browser."""

    def open_link(query="", *, script="", at=server, **options):
        page = new_page(**options)
        page.add_init_script(script)
        page.goto(f"{at.url}/?token=abc&{query}")
        return page

    return open_link


def playing(page, width=WIDTH):
    expect(page.locator("#page")).to_have_attribute("data-state", "playing", timeout=60_000)
    return Board(page, width).ready()


def offers(page):
    expect(page.get_by_role("heading", name="Choose a game")).to_be_visible()
    page.wait_for_load_state()
    return page.get_by_role("link", name="Continue")


def with_one_line(page):
    board = playing(page)
    board.click(*TOP)
    expect(board.status).to_contain_text("Player 2’s turn")
    return board


def with_one_card(page):
    board = playing(page)
    board.pad.press("Enter")
    expect(board.status).to_contain_text(re.compile("dog|Hund|cat|Katze"))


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
    board.dialog.get_by_role("button", name="Exit").tap()
    expect(offers(page)).to_have_count(0)
    expect(page).to_have_url(f"{server.url}/?token=abc")

    page.get_by_role("link", name="Memory", exact=True).tap()
    board.ready().pad.press("Enter")
    expect(board.status).to_contain_text(re.compile("dog|Hund|cat|Katze"))
    expect(page).to_have_title("Memory · Puzzles")
    assert not errors
    assert all(url.startswith((server.url, "blob:", "data:")) for url in addresses)


def test_at_the_cap_a_reload_resumes_and_a_newcomer_waits(visit, tmp_path):
    with harness.serving(tmp_path, *SERVE, "--token=abc", "--max-visitors=2") as server:
        first, second = visit(TWO_PEOPLE, at=server), visit(TWO_PEOPLE, at=server)
        board, other = with_one_line(first), Board(second, WIDTH).ready()
        other.click(*BOTTOM)
        other.expect_colour(*BOTTOM, "first")
        other.expect_colour(*TOP, "grid")

        third = visit(TWO_PEOPLE, at=server)
        expect(third.get_by_role("heading", name="Every place is taken")).to_be_visible()
        first.add_init_script(IMPATIENT)
        first.reload()
        board.ready().expect_colour(*TOP, "first")
        board.click(*BOTTOM)
        board.expect_colour(*BOTTOM, "second")

        other.exit()
        playing(third).expect_colour(*BOTTOM, "grid")
        expect(third.get_by_text("This is a new game.")).to_be_hidden()


def test_a_silent_server_is_noticed_and_the_game_goes_on_without_a_reload(visit, server):
    page = visit()
    page.clock.install()
    page.goto(f"{server.url}/?token=abc&{TWO_PEOPLE}")
    with_one_line(page)
    page.evaluate("isSamePage = true")
    alert = page.get_by_text("The connection is lost.")

    # As when the network goes: the socket stays open, and nothing answers.
    server.process.send_signal(signal.SIGSTOP)
    try:
        page.clock.run_for(20_000)
        expect(alert).to_be_visible()
    finally:
        server.process.send_signal(signal.SIGCONT)
    board = playing(page)
    expect(page.locator(".pw-card")).to_have_count(1)
    board.expect_colour(*TOP, "first")
    board.click(*BOTTOM)
    board.expect_colour(*BOTTOM, "second")
    assert page.evaluate("isSamePage")
    expect(page.get_by_text("This is a new game.")).to_be_hidden()


def test_a_phone_that_wakes_does_not_trust_its_old_socket(visit):
    page = visit(TWO_PEOPLE)
    with_one_line(page)
    with page.expect_websocket():
        page.evaluate(WAKES_AFTER_A_MINUTE)
    playing(page).expect_colour(*TOP, "first")


def test_a_game_plays_saves_and_opens_after_its_first_handshake_fails(visit):
    page = visit(TWO_PEOPLE, script=FIRST_HANDSHAKE_FAILS)
    board = with_one_line(page)
    with page.expect_download() as saving:
        board.button("Save").click()
    board.click(*BOTTOM)
    board.expect_colour(*BOTTOM, "second")
    with page.expect_file_chooser() as choosing:
        board.button("Open").click()
    choosing.value.set_files(saving.value.path())
    board.expect_colour(*BOTTOM, "grid")


def test_each_link_keeps_its_match_and_only_games_in_play_are_offered(visit):
    page = visit(TWO_PEOPLE)
    with_one_line(page)
    page.get_by_role("link", name="All games").click()
    page.get_by_role("link", name="Dots and Boxes", exact=True).click()
    playing(page)
    page.go_back()
    expect(offers(page)).to_have_text([re.compile(r"Dots and Boxes\s+2 × 2\s+Player 1: 0")])

    page.get_by_role("link", name="Tiere").click()
    with_one_card(page)
    page.go_back()
    expect(offers(page)).to_contain_text(["Tiere", "Dots and Boxes"])

    offers(page).last.click()
    expect(page).to_have_url(re.compile("token=abc"))
    board = playing(page)
    board.expect_colour(*TOP, "first")
    board.exit()
    expect(offers(page)).to_contain_text(["Tiere"])
    expect(offers(page)).to_have_count(1)

    with page.expect_navigation():  # As when Back shows a page that the browser has kept.
        page.evaluate("dispatchEvent(new PageTransitionEvent('pageshow', { persisted: true }))")


def test_a_finished_game_outlasts_a_reload_and_its_link_deals_anew(visit):
    page = visit("game=dots-and-boxes&rows=1&cols=1&opponent=human")
    board = playing(page, 1.9)
    for place in (0.95, 0.45), (0.95, 1.45), (0.45, 0.95), (1.45, 0.95):
        board.click(*place)
    expect(board.status).to_contain_text("wins")
    page.reload()
    expect(board.button("Play Again")).to_be_visible()
    link = page.url
    page.get_by_role("link", name="All games").click()
    page.goto(link)
    playing(page, 1.9).expect_colour(*TOP, "grid")


def test_a_page_learns_no_hidden_card(visit):
    page, frames = visit(), []
    page.on("websocket", lambda socket: socket.on("framereceived", lambda f: frames.append(f)))
    page.get_by_role("link", name="Tiere").click()
    with_one_card(page)
    known = f"{frames} {page.content()}"
    assert len(set(re.findall(r'"(dog|Hund|cat|Katze)\\*"', known))) == 1
    assert '"seed' not in known


def test_a_page_loads_two_scripts(visit):
    page, errors = visit(TWO_PEOPLE), []
    page.on("pageerror", lambda error: errors.append(error.message))
    page.on("console", lambda line: line.type == "error" and errors.append(line.text))
    playing(page)
    page.locator("h1").first.click(button="right")
    page.keyboard.press("Tab")
    page.set_viewport_size({"width": 500, "height": 700})
    loaded = page.evaluate("performance.getEntriesByType('resource').map((r) => r.name)")
    assert sorted(name.rpartition("/")[2] for name in loaded) == ["front-ends.js", "page.js"]
    assert errors == []


def test_a_laptop_gives_the_board_most_of_its_height(visit):
    page = visit("game=dots-and-boxes", viewport={"width": 1280, "height": 800})
    assert playing(page).pad.bounding_box()["height"] > 570
    assert page.evaluate("document.documentElement.scrollHeight") == 800


def test_a_second_tab_shows_the_same_game(visit):
    page = visit(TWO_PEOPLE)
    board = with_one_line(page)
    (second := page.context.new_page()).goto(page.url)
    copy = playing(second)
    copy.expect_colour(*TOP, "first")
    copy.click(*BOTTOM)
    board.expect_colour(*BOTTOM, "second")
    copy.exit()
    expect(offers(second)).to_have_count(1)  # The first tab is still playing it.
    page.reload()
    playing(page).expect_colour(*BOTTOM, "second")


def test_a_game_whose_script_does_not_arrive_says_so(visit):
    page = visit()
    page.route("**/front-ends.js", lambda route: route.abort())
    page.get_by_role("link", name="Two players").click()
    expect(page.get_by_role("heading", name="The game did not start")).to_be_visible()


def test_a_match_outlives_the_server_and_a_new_token_is_explained(page, tmp_path, monkeypatch):
    port = harness.free_port()
    monkeypatch.setattr(harness, "free_port", lambda: port)
    with harness.serving(tmp_path, *SERVE) as server:
        page.goto(f"{server.url}/?{TWO_PEOPLE}")
        with_one_line(page)
        server.process.kill()
    expect(page.get_by_text("The server does not answer.")).to_be_visible()
    page.get_by_role("button", name="Try again").click()  # which must not end on an error page
    with harness.serving(tmp_path, *SERVE):
        board = playing(page)
        board.expect_colour(*TOP, "first")
        board.click(*BOTTOM)
        expect(board.status).to_contain_text("Player 1’s turn")
    with harness.serving(tmp_path, *SERVE, "--token=new"):
        expect(page.get_by_text("This link no longer works.")).to_be_visible()
        page.goto(f"{server.url}/?token=new&{TWO_PEOPLE}")
        playing(page).expect_colour(*BOTTOM, "second")


@pytest.mark.parametrize("query", ["", TWO_PEOPLE])
@pytest.mark.parametrize("script", ["delete AbortSignal.timeout", "CSS.supports = () => false"])
def test_an_old_browser_is_told_so_without_any_of_the_scripts(visit, query, script):
    page = visit(query, script=script)
    expect(page.get_by_role("heading")).to_have_text(["This browser is too old"])
    expect(page.locator("script[src]")).to_have_count(0)


def test_no_path_in_a_link_or_a_paste_is_opened(visit, server):
    path = server.folder / "marks.csv"
    page = visit(f"game=memory&deck={path}")
    expect(page.get_by_role("alert")).to_contain_text("deck must be one of Tiere, Pictures")
    page.get_by_role("link", name="Tiere").click()
    board = Board(page, 1).ready()
    board.button("New Game").click()
    board.dialog.get_by_label("Deck", exact=True).select_option("Paste a list…")
    board.dialog.locator("textarea").fill(str(path))
    table = board.dialog.get_by_role("grid")
    expect(table).to_contain_text("marks.csv")
    expect(table).not_to_contain_text("private")
