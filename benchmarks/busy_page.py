"""How long a click waits on an exported page while a search runs. The target is half a second.

python -m benchmarks.busy_page --runtime DIR [--clicks N] [--only WORDS] [BROWSER ...]

The clock runs in the page, from a button's click until the page shows Python's answer to it. A
click counts only if the page said, just before it, that the search was running. The first may
also wait for a board that has just opened to be painted, so it is shown apart.
"""

import argparse
import contextlib
import math
import statistics
import tempfile
from pathlib import Path
from random import Random

from playwright.sync_api import sync_playwright

import puzzles_widgets as pw
from benchmarks.watchful_bot import watchful
from puzzles_widgets.dots_and_boxes import Board as Position
from puzzles_widgets.export.destination import Destination
from puzzles_widgets.export.page import Board, write_page
from tests.browser import harness, webdrivers

TIME_CLICKS = """async ({ name, first, busy, count }) => {
    const card = () => document.querySelector("[data-state=playing] .pw-card");
    const button = (label) => [...(card()?.querySelectorAll("button") ?? [])]
        .findLast((b) => b.offsetParent && b.textContent.trim() === label);
    const sleep = (ms) => new Promise((wake) => setTimeout(wake, ms));
    const until = async (holds) => { while (!holds()) await sleep(4); };
    const old = card();
    location.hash = name;
    await until(() => card() && card() !== old && button(first || "Analysis"));
    await sleep(2000);
    if (first) button(first).click();
    const [label, answer] = first === "Review"
        ? ["Back", () => card().querySelector(".widget-readout").textContent]
        : ["Analysis", () => button("Analysis").matches(".pw-on")];
    await until(() => button(label));
    const times = [];
    for (let tries = 0; times.length < count && tries < 3 * count; tries++) {
        await sleep(200 + 400 * Math.random());
        const counts = card().textContent.includes(busy);
        const [before, start] = [answer(), performance.now()];
        button(label).click();
        await until(() => answer() !== before);
        if (counts) times.push(performance.now() - start);
    }
    return times;
}"""


def hard_position():
    """One that is within the solver's reach, but only after minutes."""
    board, context = Position(5, 5), pw.Context(rng=Random(1))
    while len(board.drawn) < 17:
        board = board.play(pw.DotsAndBoxesGame().bots()["medium"](board, context))
    return board


def cases():
    """By name: a widget, the button that starts its search, and what the page says meanwhile."""

    def against(bot, size=5, **keywords):
        widget = pw.DotsAndBoxes(size, size, bot, opponent_starts=True, think_time=600, **keywords)
        return widget, "", "is thinking"

    def reviewing(size):
        match = pw.run_match(pw.DotsAndBoxesGame(size, size), ["medium", "medium"], seed=1)
        return pw.DotsAndBoxes(match=match), "Review", "Analysing"

    def watching(bot):
        widget = pw.DotsAndBoxes(10, 10, think_time=600)
        widget.paused, widget.speed = True, 1000
        widget.new_game(players=[bot, bot])
        widget.paused = False
        return widget, "", "turn"

    hard = hard_position()
    yield "no-search", (pw.DotsAndBoxes(), "", "")
    yield "expert", against("expert", position=hard)
    yield "alpha_beta", against(pw.alpha_beta)
    yield "monte_carlo", against(pw.monte_carlo)
    yield "plain-bots", watching(watchful)
    yield (
        "Hint",
        (
            pw.DotsAndBoxes(position=pw.dots_and_boxes.quick_start(Position(6, 6), seed=1)),
            "Hint",
            "Looking for",
        ),
    )
    yield "Analysis", (pw.DotsAndBoxes(position=hard), "", "Solving")
    yield "Review", reviewing(5)
    yield "no-search-50x50", (pw.DotsAndBoxes(50, 50), "", "")
    yield "monte_carlo-50x50", against(pw.monte_carlo, 50)
    yield "Review-50x50", reviewing(50)


def export(path, runtime, only):
    """Writes one page with every case, and returns what to ask of it for each."""
    asked = []
    boards = {}
    for name, (widget, first, busy) in cases():
        boards[name] = Board(widget, widget.match)
        asked += [{"name": name, "first": first, "busy": busy}] * (only in name)
        widget._live.attend(widget._viewer, is_looking=False)
    write_page(boards, Destination.of(path, None), None, runtime)
    for board in boards.values():
        board.widget.close()
    return asked


@contextlib.contextmanager
def opened(browser, path):
    """Yields a function that runs TIME_CLICKS on the page."""
    if browser == "chromium":
        with sync_playwright() as playwright:
            page = harness.launch(playwright).new_page()
            page.goto(path.as_uri())
            yield lambda case: page.evaluate(TIME_CLICKS, case)
    else:
        with getattr(webdrivers, browser)(path.parent / "downloads") as driver:
            driver.set_script_timeout(110)
            driver.get(path.as_uri())
            script = f"({TIME_CLICKS})(arguments[0]).catch(String).then(arguments[1])"
            yield lambda case: driver.execute_async_script(script, case)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("browsers", nargs="*", default=["chromium", "webkit"])
    parser.add_argument("--runtime")
    parser.add_argument("--clicks", type=int, default=15)
    parser.add_argument("--only", default="")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "busy.html")
        asked = export(path, options.runtime, options.only)
        print("| Browser | Search | Clicks | First, ms | Median | Longest later |")
        print("|---" * 6 + "|")
        for browser in options.browsers:
            with opened(browser, path) as time_clicks:
                for case in asked:
                    times = time_clicks({**case, "count": options.clicks})
                    first, *later = times + [math.nan] * (2 - len(times))
                    middle, longest = statistics.median([first, *later]), max(later)
                    figures = f"{len(times)} | {first:.0f} | {middle:.0f} | {longest:.0f}"
                    print(f"| {browser} | {case['name']} | {figures} |", flush=True)


if __name__ == "__main__":
    main()
