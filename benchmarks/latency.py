"""Click to pixels in Chromium, beside a bare ipycanvas that paints one rectangle for a click.

python -m benchmarks.latency [--clicks N] [lab] [voila] [served] [first] [menu]

The clock runs in the page, from the button's release. It is read twice: when the canvas holds the
new pixel, and when the frame that shows it has been drawn. The baseline and the games take turns,
so that a busy machine slows them alike, each on its own page and connection.

Each is timed under two gestures, and the worse ratio counts. A pointer that glides to its target
slows the baseline, which reports every move. One that rests there before the release does not.

`first` times the browser's own answer to a click, with and without a slow network. A line shows
on the press, so its clock runs from there.
"""

import argparse
import contextlib
import itertools
import statistics
import tempfile
from collections import defaultdict
from functools import partial
from pathlib import Path
from random import Random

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
GESTURES = "still", "gliding"
jitter = Random(1)
DELAY_MS = 150
SLOW_NETWORK = f"""
    window.WebSocket = class extends WebSocket {{
        send(data) {{
            setTimeout(() => super.send(data), {DELAY_MS});
        }}
        set onmessage(handle) {{
            super.onmessage = (event) => setTimeout(handle, {DELAY_MS}, event);
        }}
    }};
"""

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
TIME_ELEMENT = """(card, [selector, cause]) => {
    window.timing = new Promise((done, fail) => {
        setTimeout(() => fail(new Error("The click had no effect.")), 20000);
        let start;
        const once = { capture: true, once: true };
        addEventListener(cause, () => (start = performance.now()), once);
        new MutationObserver((_, watcher) => {
            if (!card.querySelector(selector)) return;
            watcher.disconnect();
            READ_CLOCK
        }).observe(card, { childList: true, subtree: true });
    });
}""".replace("READ_CLOCK", READ_CLOCK)


def timed_click(page, x, y, gesture):
    if gesture == "gliding":
        page.mouse.move(x + 24, y + 12)
        page.mouse.move(x, y, steps=GLIDE_STEPS)
    # A rest of a whole number of frames would favour one moment in the frame.
    page.mouse.click(x, y, delay=REST_MS + jitter.uniform(0, 17) if gesture == "still" else 0)
    page.wait_for_timeout(120)  # so that Playwright's own work stays out of the way
    return page.evaluate("timing")


def click_to_pixels(page, canvas, x, y, gesture):
    page.evaluate(TIME_PIXEL, [canvas.element_handle(), x, y])
    return timed_click(page, x, y, gesture)


def baseline(page, gesture):
    canvas = page.locator("canvas.baseline")
    canvas.scroll_into_view_if_needed()
    box = canvas.bounding_box()
    return click_to_pixels(page, canvas, box["x"] + 50, box["y"] + 50, gesture)


def confirmed(board, place, gesture):
    board.card.scroll_into_view_if_needed()
    canvas = board.ready().card.locator("canvas.pw-canvas")
    return click_to_pixels(board.page, canvas, *board.at(*place), gesture)


def previewed(sign, board, place, gesture):
    board.ready().card.evaluate(TIME_ELEMENT, sign)
    milliseconds = timed_click(board.page, *board.at(*place), gesture)
    expect(board.card.locator(".pw-preview-mark")).to_have_count(0)
    return milliseconds


def memory(board, gesture, move=confirmed):
    """The first card of a turn. The second is a miss, so that the first can be turned again."""
    milliseconds = move(board, card(0), gesture)
    pad = board.pad.element_handle()
    board.click(*card(1))
    board.page.wait_for_function("(pad) => pad.dataset.mode === 'idle'", arg=pad)
    board.ready().page.wait_for_timeout(250)
    return milliseconds


def dots(board, gesture, move=confirmed):
    milliseconds = move(board, line("h", 0, 0), gesture)
    board.ready().button("Undo").click()
    expect(board.button("Undo")).to_be_disabled()
    return milliseconds


class Traffic:
    """The bytes of each websocket frame that the page receives."""

    def __init__(self, page):
        self.sizes = []
        page.on("websocket", lambda ws: ws.on("framereceived", lambda f: self.sizes.append(len(f))))


def huge(board, target, traffic, sizes, gesture):
    """Takes the last of two moves, so that Undo is already on, as it is in a real game."""
    board.card.scroll_into_view_if_needed()
    x, y = line(*target)
    unit = board.pad.bounding_box()["width"] / board.width
    board.card.locator(".pw-stage").evaluate(
        "(e, [x, y]) => e.scrollTo(x, y)", [x * unit - 200, y * unit - 200]
    )
    board.page.wait_for_timeout(200)
    traffic.sizes.clear()
    milliseconds = confirmed(board, (x, y), gesture)
    sizes.append(sum(traffic.sizes))
    board.button("Undo").click()
    board.page.wait_for_timeout(300)
    return milliseconds


def compare(where, clicks, base, timers):
    """`base` and each of `timers` take a gesture and time one click. `timers` have a target too."""
    times = defaultdict(list)
    for _, gesture in itertools.product(range(clicks), GESTURES):
        for name, (timer, _) in {"baseline": (base, 1), **timers}.items():
            times[name, gesture].append(timer(gesture))
    medians = {key: [*map(statistics.median, zip(*t, strict=True))] for key, t in times.items()}
    print(f"{where}: ms to the change and to the screen, {' | '.join(GESTURES)}")
    for name, (_, target) in {"baseline": (base, None), **timers}.items():
        ratios = {g: medians[name, g][1] / medians["baseline", g][1] for g in GESTURES}
        cells = ["{:5.1f} {:5.1f} {:5.2f}x".format(*medians[name, g], ratios[g]) for g in GESTURES]
        verdict = f"  worse {max(ratios.values()):.2f}x, target {target}x" if target else ""
        print(f"  {name:<26}{' | '.join(cells)}{verdict}", flush=True)


def in_notebook(page, server, front_end, clicks):
    traffic, sizes = Traffic(page), []
    bare = page.context.browser.new_page(viewport=VIEWPORT)
    harness.open_notebook(bare, server, front_end, BASELINE)
    harness.open_notebook(page, server, front_end, *GAMES)
    boards = [Board(page, width, number) for number, width in enumerate((4.26, 5.9, 50.9))]
    position = eval(NEARLY_FULL, {"pw": pw})
    first, second = position.moves()[:2]
    huge(boards[2].ready(), first, traffic, [], "still")
    boards[2].click(*line(*first))
    timers = {
        "Memory": (partial(memory, boards[0]), 1.25),
        "Dots and Boxes": (partial(dots, boards[1]), 1.25),
        "nearly full 50x50": (partial(huge, boards[2], second, traffic, sizes), 2),
    }
    compare(front_end, clicks, partial(baseline, bare), timers)
    bare.close()
    print(f"  a move on 50x50: {statistics.median(sizes):.0f} bytes in all (at most 4096)")


def served_boards(browser, served, script=""):
    links = {"game=memory&seed=1&flip_back=0.3": 4.26, "game=dots-and-boxes": 5.9}
    for query, width in links.items():
        page = browser.new_page(viewport=VIEWPORT)
        page.add_init_script(script)
        page.goto(f"{served.url}/?{query}")
        yield Board(page, width).ready()


def on_served_page(browser, stock, served, clicks):
    cards, lines = served_boards(browser, served)
    timers = {
        "Memory": (partial(memory, cards), 0.6),
        "Dots and Boxes": (partial(dots, lines), 0.6),
    }
    compare("served page, against stock Voila", clicks, partial(baseline, stock), timers)


def first_answer(browser, stock, served, clicks):
    timers = {}
    flip = partial(previewed, [".pw-flip", "pointerup"])
    stroke = partial(previewed, [".pw-preview-mark", "pointerdown"])
    for delay, script in (0, ""), (DELAY_MS, SLOW_NETWORK):
        cards, lines = served_boards(browser, served, script)
        timers[f"Memory, {delay} ms"] = partial(memory, cards, move=flip), 1.0
        timers[f"Dots and Boxes, {delay} ms"] = partial(dots, lines, move=stroke), 1.0
    compare("first answer, against stock Voila", clicks, partial(baseline, stock), timers)


def menu_while_thinking(page, server, front_end, clicks):
    def open_about(gesture):
        board.button("About").hover()
        box = board.button("About").bounding_box()
        board.card.evaluate(TIME_ELEMENT, [".pw-dialog p", "pointerup"])
        milliseconds = timed_click(page, box["x"] + 9, box["y"] + 9, gesture)
        board.button("Close").click()
        expect(board.dialog).to_have_count(0)
        return milliseconds

    def while_thinking(gesture):
        board.pad.press("Enter")
        expect(board.status).to_contain_text("is thinking")
        milliseconds = open_about(gesture)
        expect(board.status).to_contain_text("is thinking")
        board.button("Undo").click()
        board.ready()
        return milliseconds

    harness.open_notebook(page, server, front_end, EXPERT)
    board = Board(page, 7.9).ready()
    timers = {"while expert thinks": (while_thinking, 2)}
    compare(f"a menu in {front_end}, against idle", clicks, open_about, timers)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["lab", "voila", "served", "first", "menu"])
    parser.add_argument("--clicks", type=int, default=15)
    arguments = parser.parse_args()
    parts, clicks = arguments.parts, arguments.clicks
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
        command = ("puzzles_widgets", "serve", "--no-browser")
        for part, measure in ("served", on_served_page), ("first", first_answer):
            if part in parts:
                with harness.serving(folder(), *command) as served:
                    stock = browser.new_page(viewport=VIEWPORT)
                    harness.open_notebook(stock, servers["voila"], "voila", BASELINE)
                    measure(browser, stock, served, clicks)
                    for context in browser.contexts:
                        context.close()


if __name__ == "__main__":
    main()
