"""The served page beside stock Voila: time to a playable board, and a class of thirty.

Run: python benchmarks/serving.py
"""

import contextlib
import statistics
import sys
import tempfile
import time
from pathlib import Path

import psutil
from playwright.sync_api import sync_playwright

import puzzles_widgets as pw
from puzzles_widgets.engine.internal import SHARED_SCREEN

sys.path.insert(0, str(Path(__file__).parents[1]))
from tests.app.visitor import kernels_of
from tests.browser import harness
from tests.browser.board import Board

LOADS = 7
VISITORS = 30
MOST_LOAD_RATIO = 0.6
MOST_MEMORY_RATIO = 1.25
PATIENCE_MS = 300_000

CELLS = {"memory": "pw.Memory()", "dots-and-boxes": "pw.DotsAndBoxes()"}
BARE_WIDGET = """
from ipycanvas import Canvas
canvas = Canvas(width=200, height=200)
canvas.on_mouse_down(lambda x, y: canvas.fill_rect(x, y, 10, 10))
canvas
"""
# Timed in the page, from the start of navigation until the board is painted and takes a move.
PLAYABLE = """() => {
    const pad = document.querySelector(".pw-pad[data-mode=play]");
    const canvas = pad?.closest(".pw-board").querySelector("canvas.pw-canvas");
    if (!canvas || !pad.checkVisibility({ opacityProperty: true })) return false;
    if (!pad.clientWidth || canvas.width < pad.clientWidth - 1) return false;
    const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    return data.some((value) => value) && performance.now();
}"""
MAY_MOVE_AFTER = """(said) => document.querySelector(".pw-pad").dataset.mode === "play"
    && document.querySelector(".pw-bar > .pw-unseen").textContent.endsWith(said)"""


@contextlib.contextmanager
def started(server, *arguments):
    with tempfile.TemporaryDirectory() as folder, server(Path(folder), *arguments) as running:
        yield running


def ours(*arguments):
    return started(harness.serving, "puzzles_widgets.app", "serve", "--no-browser", *arguments)


def settle(*servers):
    """Waits until no kernel is starting: neither side should pay for the other's work."""
    pids = [server.process.pid for server in servers]
    while True:
        before = processor_seconds(*pids)
        time.sleep(2.5)
        if abs(processor_seconds(*pids) - before) < 0.25:
            return


def time_to_board(context, url):
    page = context.new_page()  # a new tab is a new visitor, with a kernel that nobody has used
    page.goto(url, wait_until="commit")
    seconds = page.wait_for_function(PLAYABLE, timeout=PATIENCE_MS).json_value() / 1000
    page.close()
    return seconds


def link_to_board(browser):
    print(f"Link to playable board, warm cache, median of {LOADS}")
    holds = True
    for game, cell in CELLS.items():
        with ours() as served, started(harness.voila) as stock, browser.new_context() as context:
            notebook = stock.write_notebook(f"import puzzles_widgets as pw\n{cell}")
            urls = f"{served.url}/?game={game}", f"{stock.url}/voila/render/{notebook}"
            times = {url: [] for url in urls}
            for url in urls * (LOADS + 1):
                settle(served, stock)
                times[url].append(time_to_board(context, url))
        mine, baseline = (statistics.median(times[url][1:]) for url in urls)
        holds &= report(game, mine, baseline, "s", MOST_LOAD_RATIO)
    return holds


class Pupil:
    """Plays a seeded game whose every move is known, so that a lost one cannot go unseen."""

    def __init__(self, context, url, seed, errors):
        if seed % 2:
            query = "game=memory"
            self.match = pw.run_match(pw.MemoryGame(), ["expert"], seed)
        else:
            query = "game=dots-and-boxes"
            self.match = pw.run_match(pw.DotsAndBoxesGame(), [first_line, "medium"], seed)
        self.positions = [self.match.rewind(count) for count in range(len(self.match.moves))]
        self.turns = [match for match in self.positions if match.state.to_move == 0]
        self.page = context.new_page()
        self.page.on("pageerror", errors.append)
        self.page.on("console", lambda line: line.type == "error" and errors.append(line.text))
        self.page.goto(f"{url}/?{query}&seed={seed}", wait_until="commit")

    def move(self):
        match = self.turns.pop(0)
        self.page.wait_for_function(MAY_MOVE_AFTER, arg=announcement(match), polling=50)
        scene = match.game.draw(match.state.view(0), match.players)
        move = self.match.moves[len(match.moves)]
        area = next(target.area for target in scene.targets if target.move == move).bounds
        Board(self.page, scene.width).click(
            (area.left + area.right) / 2, (area.top + area.bottom) / 2
        )

    def has_every_move(self):
        board = Board(self.page, 1)
        board.button("Play Again").wait_for()
        with self.page.expect_download() as saving:
            board.button("Save").click()
        return pw.Match.load(saving.value.path()).moves == self.match.moves


def first_line(board):
    return board.moves()[0]


def announcement(match):
    """What the page says of the last move, as it would with a person in the first seat."""
    if not match.moves:
        return ""
    named = pw.Match(match.game, names=["You", "medium"][: match.game.seats])
    _, ply = match.rewind(len(match.moves) - 1)._play_for_viewers(match.moves[-1])
    return ply.words(SHARED_SCREEN, match.game, named.players)


def megabytes(*processes):
    """Their memory, with a shared page left out, divided among its users, and counted for each."""
    sizes = [process.memory_full_info() for process in processes]
    return {
        "unique": sum(s.uss for s in sizes) / 1e6,
        "proportional": sum(getattr(s, "pss", s.uss) for s in sizes) / 1e6,  # only Linux says
        "resident": sum(s.rss for s in sizes) / 1e6,
    }


def whole_class(browser):
    print(f"{VISITORS} visitors at once, half at each game")
    errors = []
    with (
        ours(f"--max-visitors={VISITORS}") as served,
        started(harness.voila) as stock,
        browser.new_context(reduced_motion="reduce") as context,
    ):
        context.set_default_timeout(PATIENCE_MS)
        for _ in range(3):
            harness.open_notebook(page := context.new_page(), stock, "voila", BARE_WIDGET)
            page.locator("canvas").click()
        settle(served, stock)
        server = psutil.Process(served.process.pid)
        empty, start = megabytes(server), time.perf_counter()
        pupils = [Pupil(context, served.url, seed, errors) for seed in range(VISITORS)]
        for pupil in pupils:
            pupil.page.wait_for_function(PLAYABLE, polling=200)
        print(f"  all had a board after {time.perf_counter() - start:.0f} s")
        clicks, work = sum(len(pupil.turns) for pupil in pupils), -processor_seconds(server.pid)
        while playing := [pupil for pupil in pupils if pupil.turns]:
            for pupil in playing:
                pupil.move()
        complete = sum(pupil.has_every_move() for pupil in pupils)
        work += processor_seconds(server.pid)
        assert len(kernels_of(served)) == VISITORS
        full, kernels = megabytes(*family_of(server.pid)), megabytes(*kernels_of(served))
        bare = megabytes(*psutil.Process(stock.process.pid).children())
        errors += (served.folder / ".server.log").read_text().partition("server.\n")[2].splitlines()
    print(f"  {complete} finished with every move; {len(errors)} errors", *errors[:5], sep="\n    ")
    print(f"  {clicks} clicks, {1000 * work / clicks:.0f} ms of the server's processors each")
    print(f"  the server alone: {empty['resident']:.0f} MB resident")
    print(f"  one more kernel: {kernels['unique'] / VISITORS:.0f} MB that it shares with no other")
    holds = complete == VISITORS and not errors
    # We are charged for our share of what forks have in common, and the baseline for none of its.
    for mine, theirs in ("proportional", "unique"), ("resident", "resident"):
        each = (full[mine] - empty[mine]) / VISITORS  # with the fork server and the server's growth
        holds &= report(f"{mine} memory", each, bare[theirs] / 3, "MB", MOST_MEMORY_RATIO)
    return holds


def family_of(pid):
    return [psutil.Process(pid), *psutil.Process(pid).children(recursive=True)]


def processor_seconds(*pids):
    """What the processes and all their descendants have used, with those that have exited."""
    while True:
        with contextlib.suppress(psutil.NoSuchProcess):
            return sum(sum(process.cpu_times()[:4]) for pid in pids for process in family_of(pid))


def report(name, mine, baseline, unit, most=None):
    holds = most is None or mine / baseline <= most
    target = f", target {most}{'' if holds else '  MISSED'}" if most else ""
    print(
        f"  {name:19} {mine:6.2f} {unit}, baseline {baseline:6.2f} {unit}: "
        f"{mine / baseline:.2f} times{target}"
    )
    return holds


def main():
    with sync_playwright() as playwright:
        browser = harness.launch(playwright)
        results = [measure(browser) for measure in (link_to_board, whole_class)]
    sys.exit(not all(results))


if __name__ == "__main__":
    main()
