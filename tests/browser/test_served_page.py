"""The page of `puzzles-widgets serve`, as pupils use it."""

import contextlib
import re
import signal

import psutil
import pytest
from playwright.sync_api import expect

from puzzles_widgets.drawing import DARK
from tests.app.visitor import kernels_of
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
# The widget manager looks for a model every 100 ms. A busy device may next look after its deadline.
LOOKS_TOO_LATE = """{
    const [later, now] = [setTimeout, Date.now];
    let lost = 0;
    Date.now = () => now() + lost;
    function stall(run) {
        if (!window.jupyterapp?.widgetManager.restoredStatus) return later(stall, 20, run);
        lost += 3000;
        run();
    }
    window.setTimeout = (run, ms, ...rest) => (ms === 100 ? stall(run) : later(run, ms, ...rest));
}"""
FIRST_HANDSHAKE_FAILS = """
    window.sockets = [];
    window.WebSocket = class extends WebSocket {
        constructor(url, protocols) {
            super(sockets.length ? url : url.replace("/channels", "/nowhere"), protocols);
            sockets.push(this);
        }
    };"""
NO_ANSWERS_TO_HEARTBEATS = """{
    const send = WebSocket.prototype.send;
    WebSocket.prototype.send = function (frame) {
        const isHeartbeat = new TextDecoder().decode(frame).includes("kernel_info_request");
        if (!(isHeartbeat && window.isCongested)) send.call(this, frame);
    };
}"""
NO_ROOM_FOR_A_MATCH = """{
    const set = Storage.prototype.setItem;
    Storage.prototype.setItem = function (key, value) {
        if (key.includes(":start:")) throw new DOMException("Full");
        set.call(this, key, value);
    };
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
    pages, places = [], set()

    def open_link(query="", *, script="", **options):
        pages.append(page := new_page(**options))
        page.context.on("response", note_place)
        page.add_init_script(script)
        page.goto(f"{server.url}/?token=abc&{query}")
        return page

    def note_place(response):
        if found := re.search(r"/api/kernels/(\w+)", response.url):
            places.add(found[1])

    yield open_link
    for page in pages:
        page.close()
    for place in places:
        pages[0].request.delete(f"{server.url}/visits/{place}")


def playing(page, width=WIDTH):
    expect(page.locator("#page")).to_have_attribute("data-state", "playing", timeout=60_000)
    return Board(page, width).ready()


def offers(page):
    expect(page.get_by_role("heading", name="Choose a game")).to_be_visible()
    page.wait_for_load_state()
    return page.get_by_role("link", name="Continue")


def until_tab_keeps(page, text):
    page.wait_for_function("(t) => Object.values(sessionStorage).join().includes(t)", arg=text)


def kill_kernels(server):
    for kernel in kernels_of(server):
        with contextlib.suppress(psutil.NoSuchProcess):
            kernel.kill()


def with_one_line(page):
    board = playing(page)
    board.click(*TOP)
    board.expect_colour(*TOP, "first")
    until_tab_keeps(page, "Player 1: 0")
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
    board.dialog.get_by_role("button", name="Exit").tap()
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

    other.exit()
    Board(third, WIDTH).ready().expect_colour(*BOTTOM, "grid")


def test_a_lost_connection_is_shown_and_the_match_outlives_its_kernel(visit, server):
    page = visit(TWO_PEOPLE)
    with_one_line(page)
    alert = page.get_by_text("The connection is lost.")

    # As when the network goes: the socket stays open, and nothing answers.
    server.process.send_signal(signal.SIGSTOP)
    try:
        page.evaluate("dispatchEvent(new Event('offline'))")
        expect(alert).to_be_visible()
    finally:
        server.process.send_signal(signal.SIGCONT)
    expect(alert).to_be_hidden()

    kill_kernels(server)
    expect(page.get_by_text("Reload to go on with your game.")).to_be_visible()
    page.get_by_role("button", name="Reload").click()
    playing(page).expect_colour(*TOP, "first")
    expect(page.get_by_text("This is a new game.")).to_be_hidden()


def test_any_message_from_the_kernel_is_a_sign_of_life(visit):
    page = visit(script=NO_ANSWERS_TO_HEARTBEATS)
    page.clock.install()
    page.get_by_role("link", name="Two players").click()
    board, alert = playing(page, 5.9), page.get_by_text("The connection is lost.")
    page.clock.pause_at(page.evaluate("Date.now() / 1000 + 600"))
    expect(alert).to_be_hidden()
    page.evaluate("isCongested = true")
    for row in range(4):
        board.click(TOP[0], TOP[1] + row)
        until_tab_keeps(page, f'["h",{row},0]')
        page.clock.run_for(15_000)
        assert alert.is_hidden()
    page.clock.run_for(20_000)
    expect(alert).to_be_visible()


def test_a_game_plays_after_its_first_handshake_fails(visit):
    page = visit(TWO_PEOPLE, script=FIRST_HANDSHAKE_FAILS)
    board = with_one_line(page)
    assert page.evaluate("sockets.map((socket) => socket.protocol)") == ["", ""]
    with page.expect_download() as saving:
        board.button("Save").click()
    board.click(*BOTTOM)
    board.expect_colour(*BOTTOM, "second")
    with page.expect_file_chooser() as choosing:
        board.button("Open").click()
    choosing.value.set_files(saving.value.path())
    board.expect_colour(*BOTTOM, "grid")


def test_each_link_keeps_its_match_and_only_games_in_play_are_offered(visit, server):
    page = visit(TWO_PEOPLE)
    with_one_line(page)
    page.get_by_role("link", name="All games").click()
    page.get_by_role("link", name="Dots and Boxes", exact=True).click()
    playing(page)
    page.go_back()
    expect(offers(page)).to_have_text([re.compile(r"Dots and Boxes\s+2 × 2\s+Player 1: 0")])

    page.get_by_role("link", name="Tiere").click()
    board = playing(page)
    board.pad.press("Enter")
    until_tab_keeps(page, "pairs found")
    page.go_back()
    expect(offers(page)).to_contain_text(["Tiere", "Dots and Boxes"])

    offers(page).last.click()
    expect(page).to_have_url(re.compile("token=abc"))
    board = playing(page)
    board.expect_colour(*TOP, "first")
    board.exit()
    expect(offers(page)).to_contain_text(["Tiere"])
    expect(offers(page)).to_have_count(1)

    # As when Back shows a page that the browser has kept.
    page.evaluate("sessionStorage.clear()")
    page.evaluate("dispatchEvent(new PageTransitionEvent('pageshow', { persisted: true }))")
    expect(page.get_by_role("link", name="Continue")).to_have_count(0)


def test_what_the_tab_keeps_gives_no_card_away(visit):
    page, frames = visit(), []
    page.on("websocket", lambda socket: socket.on("framereceived", lambda f: frames.append(f)))
    page.get_by_role("link", name="Tiere").click()
    playing(page).pad.press("Enter")
    until_tab_keeps(page, "pairs found")
    known = f"{frames} {page.evaluate('Object.values(sessionStorage)')}"
    assert len(set(re.findall(r'"(dog|Hund|cat|Katze)\\*"', known))) == 1
    assert '"seed' not in known


def test_a_game_opens_on_a_device_that_stalls_as_its_widgets_arrive(visit):
    with_one_line(visit(TWO_PEOPLE, script=LOOKS_TOO_LATE))


def test_a_page_does_without_most_of_jupyterlab(visit):
    page, errors = visit(TWO_PEOPLE), []
    page.on("pageerror", lambda error: errors.append(error.message))
    page.on("console", lambda line: line.type == "error" and errors.append(line.text))
    playing(page)
    page.locator("h1").first.click(button="right")
    page.keyboard.press("Tab")
    page.set_viewport_size({"width": 500, "height": 700})
    sizes = page.evaluate("performance.getEntriesByType('resource').map((r) => r.decodedBodySize)")
    assert 0 < sum(sizes) < 2_500_000  # stock Voila's front end takes 3,900,000 bytes
    assert len(sizes) < 30  # in over 80 files
    assert errors == []


def test_a_laptop_gives_the_board_most_of_its_height(visit):
    page = visit("game=dots-and-boxes", viewport={"width": 1280, "height": 800})
    assert playing(page).pad.bounding_box()["height"] > 570
    assert page.evaluate("document.documentElement.scrollHeight") == 800


def test_a_duplicated_tab_plays_on_by_itself(visit):
    page = visit(TWO_PEOPLE)
    board = with_one_line(page)
    with page.expect_popup() as opening:
        page.evaluate("void open(location.href)")  # which copies sessionStorage, as Duplicate does
    copy = playing(opening.value)
    copy.expect_colour(*TOP, "first")
    copy.exit()
    expect(offers(opening.value)).to_have_count(0)

    board.click(*BOTTOM)
    board.expect_colour(*BOTTOM, "second")
    page.reload()
    playing(page).expect_colour(*BOTTOM, "second")


def test_a_failed_request_does_not_end_the_wait_for_a_place(visit):
    first, _ = playing(visit(TWO_PEOPLE)), playing(visit(TWO_PEOPLE))
    page = visit()
    page.clock.install()
    page.get_by_role("link", name="Two players").click()
    expect(page.get_by_role("heading", name="Every place is taken")).to_be_visible()
    for fail in (lambda route: route.abort(), lambda route: route.fulfill(status=502)):
        page.route("**/visits/*", fail, times=1)
        with page.expect_request("**/visits/*"):
            page.clock.run_for(5000)
        expect(page.get_by_text("Still trying")).to_be_visible()
    first.button("Exit").click()
    playing(page, 5.9)


def test_a_game_that_does_not_open_says_so(visit):
    page = visit()
    page.clock.install()
    page.route("**/api/kernels/*", lambda route: route.fulfill(status=404))
    page.get_by_role("link", name="Two players").click()
    expect(page.get_by_role("heading", name="The game did not start")).to_be_visible()


def test_a_match_that_the_tab_cannot_hold_is_not_promised(visit, server):
    page = visit(TWO_PEOPLE, script=NO_ROOM_FOR_A_MATCH)
    with_one_line(page)
    page.get_by_role("link", name="All games").click()
    expect(offers(page)).to_have_count(0)
    page.go_back()
    playing(page).expect_colour(*TOP, "first")  # its kernel had it

    kill_kernels(server)
    expect(page.get_by_text("you may have to start again")).to_be_visible()
    page.get_by_role("button", name="Reload").click()
    playing(page).expect_colour(*TOP, "grid")
    expect(page.get_by_text("This is a new game.")).to_be_visible()


def test_a_match_outlives_the_server(page, tmp_path, monkeypatch):
    port = harness.free_port()
    monkeypatch.setattr(harness, "free_port", lambda: port)
    command = "puzzles_widgets.app", "serve", "--no-browser", "--max-visitors=1"
    with harness.serving(tmp_path, *command) as server:
        page.goto(f"{server.url}/?{TWO_PEOPLE}")
        with_one_line(page)
    expect(page.get_by_text("The server does not answer.")).to_be_visible()
    page.get_by_role("button", name="Reload").click()  # which must not end on an error page
    with harness.serving(tmp_path, *command):
        board = playing(page)
        board.expect_colour(*TOP, "first")
        board.click(*BOTTOM)
        board.expect_colour(*BOTTOM, "second")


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
    board.dialog.get_by_label("Deck").select_option("Paste a list…")
    board.dialog.locator("textarea").fill(str(path))
    preview = board.dialog.locator(".pw-preview")
    expect(preview).to_contain_text("only one column")
    expect(preview).not_to_contain_text("private")
