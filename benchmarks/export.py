"""An exported page: how soon it shows and plays beside stock Pyodide, its size, and its expert.

Run: python -m benchmarks.export [--runtime DIR] [--visits N] [starting] [strength]
"""

import argparse
import json
import shutil
import statistics
import tempfile
from pathlib import Path
from random import Random

from playwright.sync_api import sync_playwright

import puzzles_widgets as pw
from benchmarks.duels import share
from benchmarks.strength import positions
from puzzles_widgets.cli import main as command
from puzzles_widgets.dots_and_boxes import Line
from puzzles_widgets.export.runtime import HASHES, pyodide_folder
from tests.browser import harness
from tests.browser.exports import hosting

PATIENCE = 600_000
# Pyodide as its own manual starts it in a worker, with nothing else to do.
STOCK_WORKER = """
import { loadPyodide } from "./pyodide.mjs";
postMessage((await loadPyodide()).runPython("1"));
"""
STOCK_PAGE = """<script>
new Worker("worker.js", { type: "module" }).onmessage = () => performance.mark("playable");
</script>"""
# The frame after the first in which the picture and the bar both take up room.
WATCH_FOR_PICTURE = """
(function look() {
  const isShown = (selector) => document.querySelector(selector)?.getBoundingClientRect().width;
  const areShown = isShown("[data-board]:not([hidden]) svg") && isShown("progress");
  requestAnimationFrame(areShown ? () => performance.mark("picture") : look);
})();
"""
# A teacher's file, so it runs in the page's own worker, on its event loop.
THINKER = """
import asyncio, json, sys
import puzzles_widgets as pw
from puzzles_widgets.engine.run import move_on_event_loop

async def think():
    for number, drawn in enumerate({drawn}):
        match = pw.Match(pw.DotsAndBoxesGame(5, 5), seed=number, moves=map(tuple, drawn))
        print("line", json.dumps(await move_on_event_loop(match, "expert", 1)))

if sys.platform == "emscripten":
    task = asyncio.ensure_future(think())

def bot(board):
    return board.moves()[0]
"""


def seconds_to(page, mark):
    found = f"performance.getEntriesByName('{mark}')[0]?.startTime"
    return page.wait_for_function(found, timeout=PATIENCE, polling=200).json_value() / 1000


def visits(playwright, url, is_ours):
    """The times of a first visit and a later one, with the browser closed in between."""
    times = {}
    with tempfile.TemporaryDirectory() as profile:
        for visit in "first", "later":
            context = playwright.chromium.launch_persistent_context(
                profile,
                executable_path=harness.find_chromium(playwright),
                args=harness.CHROMIUM_FLAGS,
            )
            page = context.pages[0]
            if is_ours:
                page.add_init_script(WATCH_FOR_PICTURE)
            page.wait_for_timeout(1500)  # for the browser's own start to die down
            page.goto(url, wait_until="commit")
            times[visit] = seconds_to(page, "playable")
            if is_ours:
                times[f"{visit} picture"] = seconds_to(page, "picture")
            if is_ours and visit == "first":
                seconds_to(page, "snapshot kept")
            context.close()
    return times


def row(measure, figure, ratio, target):
    verdict = "met" if ratio <= target else "MISSED"
    print(f"{measure:58} {figure:>18} {ratio:6.2f}  at most {target}: {verdict}", flush=True)


def starting(playwright, folder, runtime, count):
    command(["export", str(game := folder / "game.html"), f"--runtime={runtime}"])
    for name in HASHES:
        shutil.copy(runtime / name, folder)
    (folder / "worker.js").write_text(STOCK_WORKER)
    (folder / "stock.html").write_text(STOCK_PAGE)
    with hosting(folder) as (host, _):
        urls = {name: f"{game.as_uri()}#{name}" for name in ("memory", "dots-and-boxes")}
        urls = {"stock": f"{host}/stock.html", **urls}
        runs = {name: [] for name in urls}
        for _ in range(count):
            for name, url in urls.items():
                runs[name].append(visits(playwright, url, name != "stock"))
    medians = {
        name: {key: statistics.median(run[key] for run in each) for key in each[0]}
        for name, each in runs.items()
    }
    stock = medians.pop("stock")
    for name, ours in medians.items():
        for visit, target in ("first", 1.5), ("later", 1.0):
            time, picture = ours[visit], ours[f"{visit} picture"]
            figure = f"{time:.2f} / {stock[visit]:.2f} s"
            row(f"{name}, {visit} visit: playable / stock", figure, time / stock[visit], target)
            figure = f"{picture:.2f} / {time:.2f} s"
            row(f"{name}, {visit} visit: picture / playable", figure, picture / time, 0.1)
    size = game.stat().st_size / 1e6
    row("The single file / 15 MB", f"{size:.1f} MB", size / 15, 1)


def strength(playwright, folder, runtime, _):
    midgames = list(positions("midgames"))
    drawn = [[list(line) for line in board.drawn] for board, _, _ in midgames]
    (bot := folder / "thinker.py").write_text(THINKER.format(drawn=drawn))
    flags = "--game=dots-and-boxes", f"--opponent={bot}", f"--runtime={runtime}"
    command(["export", str(game := folder / "thinker.html"), *flags])
    browser, printed = harness.launch(playwright), []
    page = browser.new_page()
    page.on("console", lambda message: printed.append(message.text))
    page.goto(game.as_uri())
    while len(lines := [text[5:] for text in printed if text.startswith("line ")]) < len(midgames):
        page.wait_for_timeout(1000)
        assert not any("Traceback" in text for text in printed), printed
    browser.close()

    def in_cpython(number, board):
        context = pw.Context(rng=Random(f"{number}/{board.to_move}/{len(board.drawn)}"), seconds=1)
        return pw.DotsAndBoxesGame().bots()["expert"](board, context)

    choices = {
        "in the page": [Line(*json.loads(text)) for text in lines],
        "in CPython": [in_cpython(number, board) for number, (board, *_) in enumerate(midgames)],
    }
    for place, chosen in choices.items():
        right = sum(line in best for line, (*_, best) in zip(chosen, midgames, strict=True))
        print(f"expert is optimal in midgames at 1 s, {place}: {share(right, len(midgames))}")


def main():
    parts = {part.__name__: part for part in (starting, strength)}
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("parts", nargs="*", metavar="PART", help=" or ".join(parts))
    parser.add_argument("--runtime", type=Path, metavar="DIR", help="as for the export command")
    parser.add_argument("--visits", type=int, default=5, metavar="N", help="default 5")
    arguments = parser.parse_args()
    runtime = pyodide_folder(arguments.runtime)
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        for name in arguments.parts or parts:
            parts[name](playwright, Path(folder), runtime, arguments.visits)


if __name__ == "__main__":
    main()
