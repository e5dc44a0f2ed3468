"""A class arriving at once: this server beside an earlier commit's, each just started.

Run: python benchmarks/arrival.py [--visitors 30] [--rounds 1] [--only browsers|requests]

It is measured in two ways. Real pages share the machine's cores with the server, each with an
empty cache. Visitors without a browser repeat the requests that a real page made, which is what a
server sees when pupils have their own devices.
"""

import argparse
import asyncio
import compileall
import contextlib
import json
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from urllib.parse import urlsplit

import psutil
from playwright.sync_api import sync_playwright

sys.path.insert(0, str(Path(__file__).parents[1]))
from benchmarks.serving import PATIENCE_MS, PLAYABLE, processor_seconds, report, settle
from tests.app import visitor
from tests.browser import harness

ROOT = Path(__file__).parents[1]
BASELINE = "42bff3c"
MOST_RATIO = 0.5
LINKS = ("/?game=memory", "/?game=dots-and-boxes")
CONNECTIONS = 6  # as a browser has to one host
# The baseline's page takes two minutes to admit to the second, which are not held against it.
HAS_GIVEN_UP = """() => !!document.querySelector("#page[data-state=failed]")
    || !!document.getElementById("game")?.textContent.includes("model not found")"""


@contextlib.contextmanager
def serving(source):
    """The server whose package is in `source`, once its spare kernels are waiting."""
    port = harness.free_port()
    command = [sys.executable, "-m", *visitor.SERVE, f"--port={port}"]
    with tempfile.TemporaryDirectory() as name:
        environment = harness.private_environment(Path(name)) | {"PYTHONPATH": str(source)}
        with harness.running(command, port, Path(name), environment) as server:
            settle(server)
            yield server
            if errors := (server.folder / ".server.log").read_text().partition("server.\n")[2]:
                raise RuntimeError(errors)


@contextlib.contextmanager
def timing(server):
    """The seconds that a block takes, and who had the processors. The visitors are our children."""
    seconds, pids = {}, (server.process.pid, psutil.Process().pid)
    start, before = time.perf_counter(), [processor_seconds(pid) for pid in pids]
    yield seconds
    seconds["last board"] = time.perf_counter() - start
    served, everyone = (processor_seconds(pid) - old for pid, old in zip(pids, before, strict=True))
    seconds.update({"server's work": served, "visitors' work": everyone - served})


@contextlib.contextmanager
def chromium():
    with sync_playwright() as playwright, harness.launch(playwright) as browser:
        yield browser


def with_browsers(source, links):
    with chromium() as browser:
        pages = [browser.new_page() for _ in links]  # each has a context, and so a cache, to itself
        with serving(source) as server, timing(server) as seconds:
            for page, link in zip(pages, links, strict=True):
                page.evaluate("(url) => { setTimeout(() => (location = url)) }", server.url + link)
            while pages := [page for page in pages if not has_board(page)]:
                print(f"    {len(pages)} pages gave up, and were reloaded", flush=True)
                for page in pages:
                    page.reload(wait_until="commit", timeout=PATIENCE_MS)
    return seconds


def has_board(page):
    """Waits for its board, or for it to give up."""
    outcome = f"() => ({PLAYABLE})() || ({HAS_GIVEN_UP})()"
    return (
        page.wait_for_function(outcome, polling=100, timeout=PATIENCE_MS).json_value() is not True
    )


class Recording:
    """What a real page asked of a server, up to its playable board."""

    def __init__(self, browser, server, link):
        self.link, self.files, self.sent, self.received = link, [], [], []
        with browser.new_page() as page:
            page.on("request", self._note_request)
            page.on("websocket", self._note_frames)
            page.goto(server.url + link, wait_until="commit")
            page.wait_for_function(PLAYABLE, timeout=PATIENCE_MS)

    def _note_request(self, request):
        if (path := urlsplit(request.url).path).startswith("/static/"):
            self.files.append(path)

    def _note_frames(self, socket):
        socket.on("framesent", lambda frame: self.sent.append(visitor.message_in(frame)))
        socket.on("framereceived", lambda frame: self.received.append(visitor.message_in(frame)))

    async def repeat(self, server):
        """Asks the same. Like a page, it waits for its place, its files and its kernel in turn."""
        with contextlib.ExitStack() as stack:
            connections = [Connection(server, stack) for _ in range(CONNECTIONS)]
            await connections[0].ask(self.link)
            answer = await connections[0].ask(f"/visits/new{self.link[1:]}", "PUT")
            visit, files = json.loads(answer)["id"], iter(self.files)
            await asyncio.gather(*(connection.fetch(files) for connection in connections))
            await connections[0].ask(f"/api/kernels/{visit}")
        socket = await visitor.connect(server, visit)
        heard, ids = [], {}
        for message in self.sent:
            content = message["content"]
            if content.get("comm_id") in ids:
                content = content | {"comm_id": ids[content["comm_id"]]}
            heard += await answers_to(socket, message | {"content": content})
            if not ids and widgets_in(heard):  # the same widgets, in order, under other ids
                ids = dict(zip(widgets_in(self.received), widgets_in(heard), strict=True))
        assert frames_in(heard) >= frames_in(self.received) > 0, "No board was painted."
        return socket


class Connection:
    """A kept-alive HTTP connection, which takes little of the cores that the server needs."""

    def __init__(self, server, stack):
        self.address, self.stack, self.reader = urlsplit(server.url), stack, None

    async def ask(self, path, method="GET"):
        if self.reader is None or self.reader.at_eof():
            self.reader, self.writer = await asyncio.open_connection("127.0.0.1", self.address.port)
            self.stack.callback(self.writer.close)
        headers = f"Host: {self.address.netloc}\r\nAccept-Encoding: gzip\r\nContent-Length: 0"
        self.writer.write(f"{method} {path} HTTP/1.1\r\n{headers}\r\n\r\n".encode())
        head = (await self.reader.readuntil(b"\r\n\r\n")).decode()
        assert head.startswith("HTTP/1.1 200"), head
        return await self.reader.readexactly(int(head.partition("Content-Length:")[2].split()[0]))

    async def fetch(self, paths):
        for path in paths:
            await self.ask(path)


async def answers_to(socket, message):
    """Sends a page's message, and returns what comes until the kernel is done with it."""
    names = ("header", "parent_header", "metadata", "content")
    parts = [json.dumps(message[name]).encode() for name in names]
    await socket.write_message(visitor.jupyter.serialize_msg_to_ws_v1(parts, "shell"), binary=True)
    heard = []
    while True:
        heard.append(answer := visitor.message_in(await socket.read_message()))
        is_ours = answer["parent_header"].get("msg_id") == message["header"]["msg_id"]
        if is_ours and answer["content"].get("execution_state") == "idle":
            return heard


def widgets_in(messages):
    return [id for m in messages for id in m["content"].get("data", {}).get("states", ())]


def frames_in(messages):
    return sum("rider" in m["content"].get("data", {}).get("content", ()) for m in messages)


def with_requests(source, links):
    async def arrive(server):
        with timing(server) as seconds:
            sockets = await asyncio.gather(*(recordings[link].repeat(server) for link in links))
        for socket in sockets:
            socket.close()
        return seconds

    with serving(source) as server, chromium() as browser:
        recordings = {link: Recording(browser, server, link) for link in LINKS}
    with serving(source) as server:
        return asyncio.run(arrive(server))


def main():
    views = {"browsers": with_browsers, "requests": with_requests}
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--visitors", type=int, default=30)
    parser.add_argument("--rounds", type=int, default=1, help="the figures are their medians")
    parser.add_argument("--only", choices=views)
    options = parser.parse_args()
    links, holds = [LINKS[n % len(LINKS)] for n in range(options.visitors)], True
    with tempfile.TemporaryDirectory() as earlier:
        archive = ["git", "-C", ROOT, "archive", BASELINE, "puzzles_widgets"]
        subprocess.run(["tar", "-xC", earlier], input=subprocess.check_output(archive), check=True)
        for source in (earlier, ROOT):
            compileall.compile_dir(Path(source, "puzzles_widgets"), quiet=1)
        for view in [options.only] if options.only else views:
            print(f"{options.visitors} visitors at once, as {view}, beside {BASELINE}", flush=True)
            runs = []
            for name, source in (("now", ROOT), (BASELINE, earlier)) * options.rounds:
                runs.append(views[view](source, links))
                figures = (f"{part} {seconds:.1f} s" for part, seconds in runs[-1].items())
                print(f"    {name}: {', '.join(figures)}", flush=True)
            for name in runs[0]:
                mine, baseline = (statistics.median(r[name] for r in runs[n::2]) for n in (0, 1))
                most = MOST_RATIO if name == "last board" else None
                holds &= report(name, mine, baseline, "s", most)
    sys.exit(not holds)


if __name__ == "__main__":
    main()
