"""Our server beside Solara and stock Voila, each serving the same widgets to Chromium.

python -m benchmarks.serving [--pupils N] [--loads N]

First the three take turns to open a link, with a warm cache. Then each is started afresh, alone,
and pupils come one by one with empty caches, play some moves, and stay. It needs Linux.
"""

import argparse
import contextlib
import importlib.util
import math
import statistics
import sys
from collections import defaultdict
from dataclasses import dataclass, field

import psutil
from playwright.sync_api import expect, sync_playwright

import puzzles_widgets as pw
from benchmarks.measuring import megabytes, ours, processor_seconds, report, settle, started
from tests.browser import harness
from tests.browser.board import Board, card, line

MOST_MEMORY_RATIO = 0.5  # of Solara's
MOST_ARRIVAL_RATIO = 0.1  # of Solara's
MOST_LOAD_RATIO = 0.2  # of stock Voila's
GAMES = "memory", "dots-and-boxes"
MOVES = 4
GROUP = 4  # pupils who play at once. The first group only warms the server up.
VIEWPORT = {"width": 1000, "height": 900}
PATIENCE_MS = 120_000

OPENING = """
import urllib.parse
import puzzles_widgets as pw

def widget_for(query):
    asked = dict(urllib.parse.parse_qsl(query))
    widget = pw.Memory if asked["game"] == "memory" else pw.DotsAndBoxes
    return widget(seed=int(asked["seed"]))
"""
IN_VOILA = """
import os
widget_for(os.environ["QUERY_STRING"])
"""
IN_SOLARA = """
import ipywidgets, solara

@solara.component
def Page():
    query = solara.use_router().search
    widget = solara.use_memo(lambda: query and widget_for(query), [query])
    return ipywidgets.Box.element(children=[widget] if widget else [])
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


# Each of these yields a server, and the address that takes a query.


@contextlib.contextmanager
def here():
    with ours() as server:
        yield server, f"{server.url}/"


@contextlib.contextmanager
def voila():
    with started(harness.voila) as server:
        yield server, f"{server.url}/voila/render/{server.write_notebook(OPENING + IN_VOILA)}"


@contextlib.contextmanager
def solara():
    with started(_solara_in) as server:
        yield server, f"{server.url}/"


def _solara_in(folder):
    """As it is deployed, but with its front end from solara-assets, and calling no other host."""
    (folder / "games.py").write_text(OPENING + IN_SOLARA)
    port = harness.free_port()
    command = [sys.executable, "-m", "solara", "run", "games.py", "--production", "--no-open"]
    command += ["--no-check-version", "--host=127.0.0.1", f"--port={port}"]
    environment = harness.private_environment(folder) | {
        "SOLARA_HOME": str(folder / ".solara"),
        "SOLARA_TELEMETRY_MIXPANEL_ENABLE": "false",
        "SOLARA_ASSETS_CDN": "not-installed/",  # no address, so a missing file is an error
    }
    return harness.running(command, port, folder, environment)


HOSTS = {"ours": here, "Solara": solara, "Voila": voila}


def seconds_to_board(page, address, game, seed):
    page.goto(f"{address}?game={game}&seed={seed}", wait_until="commit")
    return page.wait_for_function(PLAYABLE, timeout=PATIENCE_MS).json_value() / 1000


def warm_loads(browser, loads):
    """The median seconds, by host and game. Each load is a new tab with a new game."""
    times = defaultdict(list)
    with contextlib.ExitStack() as stack:
        hosts = {name: stack.enter_context(host()) for name, host in HOSTS.items()}
        context = stack.enter_context(browser.new_context(viewport=VIEWPORT))
        for seed in range(loads + 1):
            for game in GAMES:
                for name, (_, address) in hosts.items():
                    with context.new_page() as page:
                        times[name, game].append(seconds_to_board(page, address, game, seed))
                    while psutil.cpu_percent(0.5) > 5:  # The browser has a tab to clear away too.
                        pass
    return {key: statistics.median(seconds[1:]) for key, seconds in times.items()}


class Pupil:
    """A browser of its own, whose seed says which cards or lines will be free."""

    def __init__(self, browser, seed):
        self.seed = seed
        self.game = GAMES[seed % 2]
        self.page = browser.new_page(viewport=VIEWPORT)
        if self.game == "memory":
            self._board = Board(self.page, 4.26)
            self._places = map(card, range(MOVES))
        else:
            match = pw.run_match(pw.DotsAndBoxesGame(), [_first_line, "medium"], seed)
            own = (move for move, seat in zip(match.moves, match.movers, strict=True) if seat == 0)
            self._board = Board(self.page, 5.9)
            self._places = (line(*move) for move in own)

    def move(self):
        announcement = self._board.ready().card.locator(".pw-bar > .pw-unseen")
        before = announcement.text_content()
        self._board.click(*next(self._places))
        expect(announcement).not_to_have_text(before)


def _first_line(board):
    return board.moves()[0]


@dataclass
class Crowd:
    """What a server's pupils cost it."""

    arrivals: list[float] = field(default_factory=list)
    """The milliseconds of processor time for each."""
    loads: dict[str, list[float]] = field(default_factory=lambda: defaultdict(list))
    sizes: list[float] = field(default_factory=list)
    """Its megabytes after each group."""

    def megabytes_each(self):
        """The slope of the best line through the sizes, and its standard error."""
        counts = [GROUP * number for number in range(len(self.sizes))]
        slope, start = statistics.linear_regression(counts, self.sizes)
        misses = [size - start - slope * n for n, size in zip(counts, self.sizes, strict=True)]
        variance = sum(miss**2 for miss in misses) / (len(counts) - 2)
        return slope, math.sqrt(variance / (len(counts) * statistics.pvariance(counts)))


def crowd_at(host, browser, pupils):
    crowd = Crowd()
    with host() as (server, address):
        for first in range(0, GROUP + max(pupils, 2 * GROUP), GROUP):
            group = [Pupil(browser, seed) for seed in range(first, first + GROUP)]
            settle(server)
            before = processor_seconds(server)
            loads = [seconds_to_board(each.page, address, each.game, each.seed) for each in group]
            settle(server)
            if first:
                crowd.arrivals.append(1000 * (processor_seconds(server) - before) / GROUP)
                for pupil, seconds in zip(group, loads, strict=True):
                    crowd.loads[pupil.game].append(seconds)
            for pupil in group * MOVES:
                pupil.move()
            crowd.sizes.append(megabytes(server))
        for context in browser.contexts:
            expect(context.pages[0].locator(".pw-pad")).to_have_attribute("data-mode", "play")
            context.close()
    return crowd


def report_all(warm, crowds):
    def compare(figures, unit, rival, most):
        """Prints ours against each of the others. Only one of those has the target."""
        others = {name: most if name == rival else None for name in HOSTS if name != "ours"}
        holds = [report(n, figures["ours"], figures[n], unit, m) for n, m in others.items()]
        return all(holds)

    slopes = {name: crowd.megabytes_each() for name, crowd in crowds.items()}
    errors = ", ".join(f"{name} {error:.2f}" for name, (_, error) in slopes.items())
    print(f"Memory for each pupil, with standard errors of: {errors}")
    sizes = {name: slope for name, (slope, _) in slopes.items()}
    holds = compare(sizes, "MB", "Solara", MOST_MEMORY_RATIO) and sizes["ours"] > 0
    print("Processor time for an arrival")
    arrivals = {name: statistics.mean(crowd.arrivals) for name, crowd in crowds.items()}
    holds &= compare(arrivals, "ms", "Solara", MOST_ARRIVAL_RATIO)
    for game in GAMES:
        print(f"From link to playable: {game}, warm cache")
        holds &= compare({name: warm[name, game] for name in HOSTS}, "s", "Voila", MOST_LOAD_RATIO)
        print(f"From link to playable: {game}, cold cache")
        cold = {name: statistics.median(crowd.loads[game]) for name, crowd in crowds.items()}
        compare(cold, "s", None, None)
    return holds


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pupils", type=int, default=32, help="Voila gets a quarter of them")
    parser.add_argument("--loads", type=int, default=9, help="of each game, with a warm cache")
    options = parser.parse_args()
    if not importlib.util.find_spec("solara"):
        parser.error('This needs Solara: pip install ".[benchmarks]"')
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        browser = harness.launch(playwright)
        warm = warm_loads(browser, options.loads)
        crowds = {}
        for name, host in HOSTS.items():
            # A kernel for each pupil stands far above the noise, and is slow to start.
            pupils = options.pupils // 4 if host is voila else options.pupils
            crowds[name] = crowd_at(host, browser, pupils)
            print(f"{name}, MB:", *(f"{size:.1f}" for size in crowds[name].sizes), flush=True)
    sys.exit(not report_all(warm, crowds))


if __name__ == "__main__":
    main()
