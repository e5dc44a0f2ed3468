"""Dead kernels, cut connections, slow devices and old browsers."""

import os
import signal

import psutil
import pytest
from playwright.sync_api import expect

from tests.browser import harness
from tests.browser.board import Board, Notebook, line

GAME = "import puzzles_widgets as pw; w = pw.DotsAndBoxes(2, 2, pw.HUMAN); w"
REPLAY = "pw.Replay(pw.run_match(pw.DotsAndBoxesGame(1, 1), ['easy', 'easy']))"
TWO_BOTS = "GameWidget(pw.DotsAndBoxesGame(30, 30), ['easy', 'easy'])"
TOP = line("h", 0, 0)
SESSION = "jupyterapp.shell.currentWidget.sessionContext"
# As on a device that takes over two seconds to start a widget.
SLOW = """{
    const timeout = AbortSignal.timeout.bind(AbortSignal);
    AbortSignal.timeout = (ms) => {
        if (ms !== 2000) return timeout(ms);
        const late = new AbortController();
        queueMicrotask(() => late.abort());
        return late.signal;
    };
}"""
# What Safari 16.0 lacks.
OLD = """
    delete AbortSignal.any;
    for (const name of ["withResolvers", "try"]) delete Promise[name];
    for (const type of [Object, Map]) delete type.groupBy;
    delete Array.fromAsync;
    delete Element.prototype.checkVisibility;
"""
SOCKETS = """
    window.sockets = [];
    window.WebSocket = class extends WebSocket {
        constructor(url, ...rest) {
            super(window.isCut ? url.replace("/channels", "/nowhere") : url, ...rest);
            if (url.includes("/channels")) sockets.push(this);
        }
    };
"""


@pytest.fixture(scope="module")
def lasting_page(new_lasting_page):
    page = new_lasting_page()
    page.add_init_script(SOCKETS)
    return page


@pytest.fixture
def page(request, new_page):
    """Tests that ask for `lasting_page` share its JupyterLab, but no notebook or kernel."""
    is_shared = "lasting_page" in request.fixturenames
    return request.getfixturevalue("lasting_page") if is_shared else new_page()


in_shared_lab = pytest.mark.usefixtures("lasting_page")


@pytest.fixture
def show(request, page):
    """Runs cells in a front end, and gives the first board."""
    in_lab = []

    def run(front_end, *cells):
        server = request.getfixturevalue("voila" if front_end == "voila" else "jupyter")
        harness.open_notebook(page, server, front_end, *cells)
        in_lab.append(front_end != "voila")
        return Board(page, 2.9)

    yield run
    if any(in_lab):
        harness.end_kernel(page)


@in_shared_lab
@pytest.mark.parametrize("ending", ["restart", "shutdown", "crash", "restart from elsewhere"])
def test_a_board_says_that_its_kernel_has_stopped(show, page, jupyter, ending):
    board = show("lab", GAME, REPLAY).ready()
    expect(page.get_by_role("application")).to_have_count(2)
    if ending == "crash":
        os.kill(Notebook(page).value("__import__('os').getpid()"), signal.SIGKILL)
    elif ending == "restart from elsewhere":
        kernel = page.evaluate(f"{SESSION}.session.kernel.id")
        [xsrf] = [c["value"] for c in page.context.cookies() if c["name"] == "_xsrf"]
        url = f"{jupyter.url}/api/kernels/{kernel}/restart"
        assert page.request.post(url, headers={"X-XSRFToken": xsrf}).ok
    else:
        page.evaluate(f"{SESSION}.{'restartKernel' if ending == 'restart' else ending}()")
    expect(page.get_by_text("The kernel has stopped. Run the cell again.")).to_have_count(2)
    expect(board.card.get_by_text("Player 1’s turn")).to_be_hidden()
    expect(board.card.locator(".pw-body")).to_have_css("opacity", "0.35")
    icons = """(parts) => parts.map((part) => getComputedStyle(part, "::before"))
        .filter(({ content, display }) => content !== "none" && display !== "none").length"""
    assert page.locator(".jupyter-widgets-disconnected").evaluate_all(icons) == 0


def test_a_notebook_on_a_new_kernel_says_to_run_the_cell_again(show, page):
    other_widget = "import ipywidgets; ipywidgets.IntSlider()"
    show("lab", GAME, REPLAY, other_widget).ready()
    notes = page.get_by_text("Run the cell again to see this board.").filter(visible=True)
    errors = page.get_by_text("model not found").filter(visible=True)
    page.wait_for_function("jupyterapp.shell.currentWidget.model.cells.get(2).outputs.length")
    expect(notes).to_have_count(0)
    harness.command(page, "docmanager:save")
    page.wait_for_function("!jupyterapp.shell.currentWidget.model.dirty")
    page.evaluate(f"{SESSION}.restartKernel()")
    page.reload()
    expect(notes).to_have_count(2)
    expect(errors).to_have_count(1)  # That widget is not ours.
    harness.command(page, "notebook:run-all-cells")
    Board(page, 2.9).ready()
    expect(notes).to_have_count(0)


def test_voila_says_to_reload_after_a_crash(show, page):
    show("voila", "import os; print(f'process {os.getpid()}')", GAME).ready()
    psutil.Process(int(page.get_by_text("process ").inner_text().split()[1])).kill()
    expect(page.get_by_text("The kernel has stopped. Reload the page.")).to_be_visible()


@in_shared_lab
def test_a_board_catches_up_after_a_cut_connection(show, page):
    board, alert = show("lab", GAME).ready(), page.get_by_text("connection to the kernel is lost")
    page.evaluate("isCut = true; sockets.forEach((socket) => socket.close())")
    expect(alert).to_be_visible()
    page.evaluate(f"isCut = false; {SESSION}.session.kernel.reconnect()")
    expect(alert).to_have_count(0)
    board.ready().click(*TOP)
    board.expect_colour(*TOP, "first")


@pytest.mark.parametrize("device", [SLOW, OLD], ids=["slow", "old"])
@pytest.mark.parametrize("front_end", ["lab", "voila"])
def test_a_slow_or_old_device_plays_saves_and_exits(show, page, front_end, device):
    page.add_init_script(device)
    board = show(front_end, GAME).ready()
    board.click(*TOP)
    expect(board.status).to_contain_text("Player 2’s turn")
    board.button("Hint").click()
    expect(board.card).to_contain_text("This line is safe")
    with page.expect_download():
        board.button("Save").click()
    expect(board.card.locator(".pw-bar")).to_have_count(1)
    expect(board.card.locator(".jupyter-widgets-error-widget")).to_have_count(0)
    expect(page.get_by_text("may be too old")).to_be_hidden()
    board.exit()
    expect(page.get_by_text("Dots and Boxes is closed.")).to_be_visible()


def test_a_browser_that_is_too_old_is_told_so(show, page):
    page.add_init_script("delete AbortSignal.any; delete AbortSignal.timeout")
    show("voila", GAME)
    expect(page.get_by_text("This browser may be too old")).to_be_visible()


@in_shared_lab
def test_bots_rest_while_no_view_shows_their_game(show, page):
    cell = GAME.replace("DotsAndBoxes(2, 2, pw.HUMAN)", TWO_BOTS)
    board, notebook = show("lab", cell), Notebook(page)
    expect(board.status).to_contain_text("draws")

    def is_resting():
        return notebook.value("w._live._is_suspended")

    harness.command(page, "notebook:clear-all-cell-outputs")
    expect(board.card).to_have_count(0)
    assert is_resting()
    page.evaluate(
        "jupyterapp.shell.currentWidget.content.activeCell.model.sharedModel.setSource('w')"
    )
    harness.command(page, "notebook:run-cell")
    expect(board.status).to_contain_text("draws")
    assert not is_resting()

    # A console on the same kernel outlives the notebook's tab.
    harness.command(page, "docmanager:save")
    page.evaluate("void (window.notebook = jupyterapp.shell.currentWidget)")
    harness.command(page, "notebook:create-console", activate=True)
    page.evaluate("notebook.dispose()")
    page.locator(".jp-CodeConsole-input .cm-content").click()
    assert is_resting()
