"""A pupil's click with the teacher's page open, beside the same click with it closed.

python -m benchmarks.teacher [--seconds N]

Thirty pupils with real kernels and no browser each turn a card every two seconds throughout. One
more plays in Chromium, timed as in latency.py, from the release to the confirmed frame on screen.
The teacher has a second Chromium on the same computer. Open and closed take turns.
"""

import argparse
import asyncio
import contextlib
import itertools
import json
import secrets
import statistics
import sys
import tempfile
import threading
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from random import Random
from urllib.parse import urlencode

from playwright.sync_api import expect, sync_playwright
from tornado.httpclient import AsyncHTTPClient

import puzzles_widgets as pw
from benchmarks.latency import VIEWPORT, confirmed, dots
from puzzles_widgets.app._protocol import GAME_BOX_ID
from tests.app import visitor
from tests.browser import harness
from tests.browser.board import Board, card

PUPILS = 30
SECONDS_A_MOVE = 2
CLICKS_A_TURN = 4
MOST_RATIO = 1.1
TEACHER = "staff-room"
LINK = "game=memory&deck=Capital+cities&flip_back=0.3&pairs=8"
COUNT_BOARDS = """new MutationObserver((changes) => {
    window.boards += changes.filter((change) => change.addedNodes.length).length;
}).observe(document.querySelector(".boards"), { childList: true }), (window.boards = 0)"""


def to_widget(model_id, content):
    data = {"method": "custom", "content": content}
    return visitor.frame_of("comm_msg", {"comm_id": model_id, "data": data})


async def layer_of(socket):
    """The id of the widget that takes clicks."""
    heard = await visitor.exchange(socket)
    models = next(content["comms"] for _, content, _ in heard if "comms" in content)
    requests = ({"comm_id": model, "data": {"method": "request_state"}} for model in models)
    heard = await visitor.exchange(socket, *(visitor.frame_of("comm_msg", r) for r in requests))
    return next(
        c["comm_id"] for _, c, _ in heard if "channel" in c.get("data", {}).get("state", ())
    )


class Pupil:
    """Does what a pupil's page does: gives a name, asks for news, and clicks on cards."""

    def __init__(self, server, name, seconds_a_move=SECONDS_A_MOVE):
        self.server, self.name, self.pace, self.visit = server, name, seconds_a_move, "new"
        self.headers = visitor.KEY | {
            "Cookie": f"puzzles-widgets-device={secrets.token_hex(16)}",
            "Content-Type": "application/x-www-form-urlencoded",
        }
        self.rng, self.moves_made = Random(name), 0

    async def ask(self, path, method="GET", form=None):
        url, body = self.server.url + path, None if method == "GET" else urlencode(form or {})
        answer = await AsyncHTTPClient().fetch(url, method=method, headers=self.headers, body=body)
        return json.loads(answer.body)

    async def attend(self):
        await self.ask("/name", "PUT", {"name": self.name})
        await asyncio.gather(self.keep_asking(), self.keep_playing())

    async def keep_asking(self):
        while True:
            await asyncio.sleep(3)
            await self.ask("/name")

    async def keep_playing(self):
        while True:
            await self.play(self.rng.randrange(10**6))

    async def play(self, seed):
        self.visit = (await self.ask(f"/visits/{self.visit}?{LINK}&seed={seed}", "PUT"))["id"]
        socket = await visitor.connect(self.server, self.visit, headers=self.headers)
        with contextlib.closing(socket):
            await visitor.exchange(socket, to_widget(GAME_BOX_ID, {}))
            layer = await layer_of(socket)
            alike = pw.MemoryGame(8, faces=[(f"{n}?", f"{n}!") for n in range(8)])
            for move in pw.run_match(alike, ["medium"], seed).moves:
                await asyncio.sleep(self.pace * self.rng.uniform(0.5, 1.5))
                click = to_widget(layer, {"kind": "click", "game": 1, "move": move})
                await visitor.exchange(socket, click)
                self.moves_made += 1


@contextlib.contextmanager
def attending(pupils):
    """Has the pupils play on a thread, until the block ends. It fails if one of them does."""
    is_over = threading.Event()

    async def lesson():
        tasks = [asyncio.create_task(pupil.attend()) for pupil in pupils]
        await asyncio.to_thread(is_over.wait)
        for task in filter(asyncio.Task.done, tasks):
            task.result()

    with ThreadPoolExecutor(1) as thread:
        playing = thread.submit(asyncio.run, lesson())
        try:
            yield
        finally:
            is_over.set()
        playing.result()


def memory(board, gesture):
    """The first card of a turn. The second is a miss, so that the first can be turned again."""
    milliseconds = confirmed(board, card(0), gesture)
    board.click(*card(1))
    expect(board.card.locator(".pw-bar > .pw-unseen")).to_contain_text("No match")
    board.ready().page.wait_for_timeout(400)  # for the cards to turn back
    return milliseconds


GAMES = {
    "Memory": ("game=memory&seed=1&flip_back=0.3", 4.26, memory),
    "Dots and Boxes": ("game=dots-and-boxes", 5.9, dots),
}


def boards_of(browser, server):
    """One pupil's boards. Each has a window, as a tab behind another gets few frames."""
    context = browser.new_context()
    context.request.put(f"{server.url}/name?token={visitor.TOKEN}", form={"name": "Timed"})
    for name, (query, width, click) in GAMES.items():
        page = browser.new_page(viewport=VIEWPORT, storage_state=context.storage_state())
        page.goto(f"{server.url}/?{query}")
        yield name, Board(page, width).ready(), click


def measure(server, boards, teacher, pupils, seconds):
    teacher.goto(f"{server.url}/teacher?token={TEACHER}")
    expect(teacher.locator(".boards .picture svg")).to_have_count(PUPILS + 1)
    teacher.wait_for_timeout(2000 * SECONDS_A_MOVE)
    times, redrawn, start = defaultdict(list), 0, time.monotonic()
    moves_before = sum(pupil.moves_made for pupil in pupils)
    # In the order ABBA, so that a drift favours neither.
    for is_open in itertools.cycle([True, False, False, True]):
        if time.monotonic() - start > seconds:
            break
        teacher.goto(f"{server.url}/teacher?token={TEACHER}" if is_open else "about:blank")
        if is_open:
            expect(teacher.locator(".boards .picture svg")).to_have_count(PUPILS + 1)
            teacher.evaluate(COUNT_BOARDS)
        teacher.wait_for_timeout(500)
        for _, (name, board, click) in itertools.product(range(CLICKS_A_TURN), boards):
            times[name, is_open].append(click(board, "still")[1])
        redrawn += teacher.evaluate("boards") if is_open else 0
    moves = sum(pupil.moves_made for pupil in pupils) - moves_before
    print(f"The class made {moves} moves, and the teacher's page redrew {redrawn} boards.")
    assert redrawn > moves / 10, "The teacher's page was not live."
    return times


def report(times):
    ratios = []
    print("ms to the confirmed frame: median, and ninth decile")
    for name in GAMES:
        both = [times[name, is_open] for is_open in (False, True)]
        closed, opened = map(statistics.median, both)
        late = [statistics.quantiles(each, n=10)[-1] for each in both]
        ratios.append(opened / closed)
        print(
            f"  {name:<15} closed {closed:5.1f} {late[0]:5.1f}   open {opened:5.1f} {late[1]:5.1f}"
            f"   {ratios[-1]:.2f}x, target {MOST_RATIO}x ({len(both[0])} and {len(both[1])} clicks)"
        )
    return max(ratios) <= MOST_RATIO


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=160)
    seconds = parser.parse_args().seconds
    expect.set_options(timeout=60_000)
    flags = f"--token={visitor.TOKEN}", "--records=records", f"--teacher-token={TEACHER}"
    with (
        tempfile.TemporaryDirectory() as folder,
        harness.serving(Path(folder), *visitor.SERVE, *flags) as server,
        sync_playwright() as playwright,
    ):
        visitor.ask(server, f"/teacher/lessons?{LINK}&token={TEACHER}", "PUT")
        pupils = [Pupil(server, f"Pupil {number + 1}") for number in range(PUPILS)]
        boards = [*boards_of(harness.launch(playwright), server)]
        teacher = harness.launch(playwright).new_page(viewport={"width": 1600, "height": 1300})
        with attending(pupils):
            times = measure(server, boards, teacher, pupils, seconds)
    sys.exit(not report(times))


if __name__ == "__main__":
    main()
