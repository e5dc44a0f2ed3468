"""Click to pixels in Chromium, beside a bare ipycanvas that paints one rectangle for a click.

python -m benchmarks.latency [--clicks N] [--still] [lab] [voila] [served] [menu]

The clock runs in the page, from the button's release. It is read twice: when the canvas holds the
new pixel, and when the frame that shows it has been drawn. The baseline and the games take turns,
so that a busy machine slows them alike, each on its own page and connection.

The pointer glides to its target and clicks, as a mouse does. With --still it appears there and
rests before the release, which lets the baseline's mouse messages clear first.
"""

import argparse
import contextlib
import statistics
import tempfile
from collections import defaultdict
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

import puzzles_widgets as pw
from tests.browser import harness
from tests.browser.board import Board, card, line

BASELINE = """
import itertools, ipycanvas
canvas, colours = ipycanvas.Canvas(width=400, height=400), itertools.cycle(["red", "blue"])
def paint(x, y):
    with ipycanvas.hold_canvas():
        canvas.fill_style = next(colours)
        canvas.fill_rect(x - 20, y - 20, 40, 40)
canvas.on_mouse_up(paint)
canvas.add_class("baseline")
"""
NEARLY_FULL = (
    'pw.run_match(pw.DotsAndBoxesGame(50, 50), ["easy", "easy"], seed=1).rewind(5000).state'
)
GAMES = [
    "import puzzles_widgets as pw; pw.Memory(flip_back=0.3, seed=1)",
    "pw.DotsAndBoxes(seed=1)",
    f"pw.DotsAndBoxes(opponent=pw.HUMAN, position={NEARLY_FULL})",
]
EXPERT = """
import puzzles_widgets as pw
pw.DotsAndBoxes(7, 7, "expert", think_time=600, quick_start=True, seed=1)
"""
VIEWPORT = {"width": 1000, "height": 900}
GLIDE_STEPS, REST_MS = 8, 120
is_still = False

READ_CLOCK = """
    const early = performance.now() - start;
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => done([early, performance.now() - start]);
    requestAnimationFrame(() => port2.postMessage("drawn"));
"""
TIME_PIXEL = """([canvas, x, y]) => {
    const { left, top, width } = canvas.getBoundingClientRect();
    const place = [x - left, y - top].map((length) => (length * canvas.width) / width);
    const context = canvas.getContext("2d");
    const pixel = () => String(context.getImageData(...place, 1, 1).data);
    const before = pixel();
    window.timing = new Promise((done, fail) => {
        setTimeout(() => fail(new Error("The click had no effect.")), 20000);
        let start;
        const once = { capture: true, once: true };
        addEventListener("pointerup", () => (start = performance.now()), once);
        context.drawImage = (...args) => {
            CanvasRenderingContext2D.prototype.drawImage.apply(context, args);
            if (!start || pixel() === before) return;
            delete context.drawImage;
            READ_CLOCK
        };
    });
}""".replace("READ_CLOCK", READ_CLOCK)
TIME_DIALOG = """(card) => {
    window.timing = new Promise((done, fail) => {
        setTimeout(() => fail(new Error("The click had no effect.")), 20000);
        let start;
        const once = { capture: true, once: true };
        addEventListener("pointerup", () => (start = performance.now()), once);
        new MutationObserver((_, watcher) => {
            if (!card.querySelector(".pw-dialog p")) return;
            watcher.disconnect();
            READ_CLOCK
        }).observe(card, { childList: true, subtree: true });
    });
}""".replace("READ_CLOCK", READ_CLOCK)


def timed_click(page, x, y):
    if not is_still:
        page.mouse.move(x + 24, y + 12)
        page.mouse.move(x, y, steps=GLIDE_STEPS)
    page.mouse.click(x, y, delay=REST_MS if is_still else 0)
    page.wait_for_timeout(120)  # so that Playwright's own work stays out of the way
    return page.evaluate("timing")


def click_to_pixels(page, canvas, x, y):
    page.evaluate(TIME_PIXEL, [canvas.element_handle(), x, y])
    return timed_click(page, x, y)


def baseline(page):
    canvas = page.locator("canvas.baseline")
    canvas.scroll_into_view_if_needed()
    box = canvas.bounding_box()
    return click_to_pixels(page, canvas, box["x"] + 50, box["y"] + 50)


def move(board, place):
    board.card.scroll_into_view_if_needed()
    board.ready()
    return click_to_pixels(board.page, board.card.locator("canvas.pw-canvas"), *board.at(*place))


def memory(board):
    """The first card of a turn. The second is a miss, so that the first can be turned again."""
    milliseconds = move(board, card(0))
    board.click(*card(1))
    expect(board.pad).to_have_attribute("data-mode", "idle")
    board.ready().page.wait_for_timeout(250)
    return milliseconds


def dots(board, target=("h", 0, 0)):
    milliseconds = move(board, line(*target))
    board.ready().button("Undo").click()
    expect(board.button("Undo")).to_be_disabled()
    return milliseconds


class Traffic:
    """The bytes of each websocket frame that the page receives."""

    def __init__(self, page):
        self.sizes = []
        page.on("websocket", lambda ws: ws.on("framereceived", lambda f: self.sizes.append(len(f))))


def huge(board, target, traffic, sizes):
    """Takes the last of two moves, so that Undo is already on, as it is in a real game."""
    board.card.scroll_into_view_if_needed()
    x, y = line(*target)
    unit = board.pad.bounding_box()["width"] / board.width
    board.card.locator(".pw-stage").evaluate(
        "(e, [x, y]) => e.scrollTo(x, y)", [x * unit - 200, y * unit - 200]
    )
    board.page.wait_for_timeout(200)
    traffic.sizes.clear()
    milliseconds = move(board, (x, y))
    sizes.append(sum(traffic.sizes))
    board.button("Undo").click()
    board.page.wait_for_timeout(300)
    return milliseconds


def report(where, times, targets, base="baseline"):
    medians = {name: [*map(statistics.median, zip(*t, strict=True))] for name, t in times.items()}
    print(
        f"{where}, to the canvas and to the screen: {base}", *(f"{m:.1f} ms" for m in medians[base])
    )
    for name, target in targets.items():
        pairs = zip(medians[name], medians[base], strict=True)
        cells = [f"{ours:6.1f} ms {ours / theirs:5.2f}x" for ours, theirs in pairs]
        print(f"  {name:<20}{' '.join(cells)}  (target {target}x)", flush=True)


def in_notebook(page, server, front_end, clicks):
    traffic, times, sizes = Traffic(page), defaultdict(list), []
    bare = page.context.browser.new_page(viewport=VIEWPORT)
    harness.open_notebook(bare, server, front_end, BASELINE)
    harness.open_notebook(page, server, front_end, *GAMES)
    boards = [Board(page, width, number) for number, width in enumerate((4.26, 5.9, 50.9))]
    position = eval(NEARLY_FULL, {"pw": pw})
    first, second = position.moves()[:2]
    huge(boards[2].ready(), first, traffic, [])
    boards[2].click(*line(*first))
    for _ in range(clicks):
        times["baseline"].append(baseline(bare))
        times["Memory"].append(memory(boards[0]))
        times["Dots and Boxes"].append(dots(boards[1]))
        times["nearly full 50x50"].append(huge(boards[2], second, traffic, sizes))
    bare.close()
    report(front_end, times, {"Memory": 1.25, "Dots and Boxes": 1.25, "nearly full 50x50": 2})
    print(f"  a move on 50x50: {statistics.median(sizes):.0f} bytes in all (at most 4096)")


def on_served_page(new_page, voila, served, clicks):
    stock, times = new_page(), defaultdict(list)
    harness.open_notebook(stock, voila, "voila", BASELINE)
    pages = new_page(), new_page()
    pages[0].goto(f"{served.url}/?game=memory&seed=1&flip_back=0.3")
    pages[1].goto(f"{served.url}/?game=dots-and-boxes")
    for _ in range(clicks):
        times["stock Voila"].append(baseline(stock))
        times["Memory"].append(memory(Board(pages[0], 4.26)))
        times["Dots and Boxes"].append(dots(Board(pages[1], 5.9)))
    report("served page", times, {"Memory": 0.6, "Dots and Boxes": 0.6}, "stock Voila")


def menu_while_thinking(page, server, front_end, clicks):
    def open_about():
        board.button("About").hover()
        box = board.button("About").bounding_box()
        board.card.evaluate(TIME_DIALOG)
        milliseconds = timed_click(page, box["x"] + 9, box["y"] + 9)
        board.button("Close").click()
        expect(board.dialog).to_have_count(0)
        return milliseconds

    harness.open_notebook(page, server, front_end, EXPERT)
    board, times = Board(page, 7.9).ready(), defaultdict(list)
    for _ in range(clicks):
        times["idle"].append(open_about())
        board.pad.press("Enter")
        expect(board.status).to_contain_text("is thinking")
        times["while expert thinks"].append(open_about())
        expect(board.status).to_contain_text("is thinking")
        board.button("Undo").click()
        board.ready()
    report(f"a menu in {front_end}", times, {"while expert thinks": 2}, "idle")


def main():
    global is_still
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["lab", "voila", "served", "menu"])
    parser.add_argument("--clicks", type=int, default=15)
    parser.add_argument("--still", action="store_true")
    arguments = parser.parse_args()
    parts, clicks, is_still = arguments.parts, arguments.clicks, arguments.still
    expect.set_options(timeout=30_000)
    with contextlib.ExitStack() as stack:

        def folder():
            return Path(stack.enter_context(tempfile.TemporaryDirectory()))

        servers = {
            "lab": stack.enter_context(harness.jupyter(folder())),
            "voila": stack.enter_context(harness.voila(folder())),
        }
        browser = harness.launch(stack.enter_context(sync_playwright()))
        for front_end, server in servers.items():
            for part, measure in ((front_end, in_notebook), ("menu", menu_while_thinking)):
                if part in parts:
                    with browser.new_page(viewport=VIEWPORT) as page:
                        measure(page, server, front_end, clicks)
        if "served" in parts:
            command = ("puzzles_widgets.app", "serve", "--no-browser")
            served = stack.enter_context(harness.serving(folder(), *command))
            on_served_page(
                lambda: browser.new_page(viewport=VIEWPORT), servers["voila"], served, clicks
            )


if __name__ == "__main__":
    main()
