"""Two devices in real browsers: how soon a move reaches the friend, and a lesson full of mishaps.

python -m benchmarks.rooms [friend] [lesson] [--clicks N] [--pupils N]

`friend` times each click twice, to the drawn frame on the mover's page and on the friend's, with
records on. In `lesson` a teacher pairs off the class. Sockets are then cut and pages reloaded at
random, and halfway through the server is killed and started again.
"""

import argparse
import contextlib
import csv
import io
import json
import re
import statistics
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path
from random import Random

from playwright.sync_api import Error, expect, sync_playwright

import puzzles_widgets as pw
from benchmarks.measuring import TEACHER, from_records, report, stop
from benchmarks.pupils import Recall
from puzzles_widgets.engine.match_names import player_numbers, seen_from
from puzzles_widgets.engine.viewers import SHARED_SCREEN
from puzzles_widgets.hosting.stored_games import match_from
from tests.browser import harness
from tests.browser.board import Board, card, line
from tests.server.visitor import SERVE, Visitor, messages_in

MOST_RATIO = 1.5
MISHAP_CHANCE = 0.08
MISHAPS = {"sockets cut": "socket.close()", "pages reloaded": "location.reload()"}
PATIENCE_SECONDS = 600
PAIRS = 6
GAMES_IN_ROOMS = """SELECT code, games.devices, start, moves
    FROM rooms JOIN games ON id = rooms.game JOIN starts ON id = starts.game"""
VIEWPORT = {"width": 800, "height": 700}
rng = Random(1)

# Both pages read one clock: the time since 1970.
WHEN_PIXEL_IS_DRAWN = """([x, y]) => {
    const now = () => performance.timeOrigin + performance.now();
    const canvas = document.querySelector("canvas.pw-canvas");
    const { left, top, width } = canvas.getBoundingClientRect();
    const place = [x - left, y - top].map((length) => (length * canvas.width) / width);
    const context = canvas.getContext("2d");
    const pixel = () => String(context.getImageData(...place, 1, 1).data);
    const before = pixel();
    addEventListener("pointerup", () => (window.released = now()), { capture: true, once: true });
    window.drawn = new Promise((done) => {
        context.drawImage = (...args) => {
            CanvasRenderingContext2D.prototype.drawImage.apply(context, args);
            if (pixel() === before) return;
            delete context.drawImage;
            const { port1, port2 } = new MessageChannel();
            port1.onmessage = () => done(now());
            requestAnimationFrame(() => port2.postMessage("drawn"));
        };
    });
}"""
# Keeps the socket at hand, and all that the page announces. After a reload it repeats the last.
WITNESS = """
    window.WebSocket = class extends WebSocket {
        constructor(...given) {
            super(...given);
            window.socket = this;
        }
    };
    sessionStorage.said ??= "";
    new MutationObserver(() => {
        const said = document.querySelector(".pw-bar > .pw-unseen")?.textContent;
        if (said && !sessionStorage.said.endsWith(said)) sessionStorage.said += ` ${said}`;
    }).observe(document, { childList: true, characterData: true, subtree: true });
"""
MODE = """() => document.querySelector("#page").dataset.state === "playing"
    && document.querySelector(".pw-pad").dataset.mode"""


class School:
    """A server with records, which can be killed and started again."""

    def __init__(self, stack, places):
        self._stack, self._port = stack, harness.free_port()
        self.folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        self._flags = [f"--port={self._port}", f"--max-visitors={places}"]
        self._flags += ["--records=records", f"--teacher-token={TEACHER}"]
        self.start()

    def start(self):
        command = [sys.executable, "-m", *SERVE, *self._flags]
        environment = harness.private_environment(self.folder)
        running = harness.running(command, self._port, self.folder, environment)
        self.server = self._stack.enter_context(running)
        self.url = self.server.url

    def pupil(self, browser, name):
        page = browser.new_page(viewport=VIEWPORT, reduced_motion="reduce")
        page.set_default_timeout(PATIENCE_SECONDS * 1000)
        page.add_init_script(WITNESS)
        page.goto(self.url)
        page.get_by_label("Your name").fill(name)
        page.get_by_label("Your name").press("Enter")
        expect(page.get_by_role("heading", name="Choose a game")).to_be_visible()
        return page

    def kill(self):
        self.server.process.kill()
        self.server.process.wait()

    def rooms(self):
        """Stops the server, which locks its records. By code, each match and its names."""
        faults = stop(self.server)
        assert not faults, faults
        names = dict(from_records(self.server, "SELECT device, name FROM pupils"))
        rows = from_records(self.server, GAMES_IN_ROOMS)
        return {
            code: (
                match_from(start, json.loads(moves), pw.MemoryGame),
                [names[device] for device in devices.split(",")],
            )
            for code, devices, start, moves in rows
        }


def code_of(page):
    page.wait_for_url(re.compile("room="), wait_until="commit")
    return page.url.partition("room=")[2]


def timed_move(boards, place):
    """The milliseconds until the mover and the friend see it."""
    mover, friend = sorted(boards, key=lambda board: board.pad.get_attribute("data-mode") != "play")
    for board in boards:
        board.page.evaluate(WHEN_PIXEL_IS_DRAWN, board.at(*place))
    mover.page.mouse.click(*mover.at(*place), delay=120 + rng.uniform(0, 17))
    mover.page.wait_for_timeout(200)  # so that Playwright's own work stays out of the way
    released = mover.page.evaluate("released")
    return [board.page.evaluate("drawn") - released for board in (mover, friend)]


def first_card(boards):
    """The second card is a miss, so that the first can be turned again."""
    times = timed_move(boards, card(0))
    mover = next(board for board in boards if board.pad.get_attribute("data-mode") == "play")
    mover.click(*card(1))
    mover.page.wait_for_timeout(900)
    return times


def friend(browser, stack, arguments):
    school, clicks = School(stack, 4), arguments.clicks
    pages = [school.pupil(browser, name) for name in ("Ann", "Bo")]
    lines = iter([line("h", row, col) for row in range(8) for col in range(7)])
    cases = {
        "memory&flip_back=0.3&seed=1": (4.26, first_card),
        "dots-and-boxes&rows=7&cols=7": (7.9, lambda boards: timed_move(boards, next(lines))),
    }
    print(f"A click to the drawn frame, median of {clicks}")
    holds = True
    for query, (width, move) in cases.items():
        pages[0].goto(f"{school.url}/?opponent=friend&game={query}")
        pages[1].goto(f"{school.url}/?room={code_of(pages[0])}")
        for page in pages:
            page.wait_for_function(MODE)
        boards = [Board(page, width) for page in pages]
        times = [move(boards) for _ in range(clicks)]
        own, other = map(statistics.median, zip(*times, strict=True))
        holds &= report(f"{query.partition('&')[0]}, for the friend", other, own, "ms", MOST_RATIO)
    for page in pages:
        page.close()
    return holds


class Pupil(Visitor):
    """A real page at Memory. The script knows its board by listening to its websockets."""

    def __init__(self, page):
        super().__init__(None)
        self.page = page
        self._recall = Recall(rng)
        page.on("websocket", lambda socket: socket.on("framereceived", self._overhear))

    @property
    def found(self):
        return sum(map(int, self.board["scores"]))

    def send(self, message):
        """The page answers for itself."""

    def move(self):
        """Clicks if it is the pupil's turn, and the page is ready. Returns whether it did."""
        if self.page.evaluate(MODE) != "play":
            return False
        pad = self.page.locator(".pw-pad").bounding_box(timeout=1000)
        if not self.moves:
            return False
        move = self._recall.choose(self)
        x, y, width, height = next(box for n, box, *_ in self.targets.values() if n == move)
        unit = pad["width"] / self.board["size"][0]
        self.page.mouse.click(pad["x"] + (x + width / 2) * unit, pad["y"] + (y + height / 2) * unit)
        return True

    def testimony(self):
        """The match that its page saves, and all that the page has announced."""
        self.page.wait_for_function(MODE)
        self.page.get_by_role("button", name="Play Again").wait_for()
        with self.page.expect_download() as saving:
            self.page.get_by_role("button", name="Save").click()
        return pw.Match.load(saving.value.path()), self.page.evaluate("sessionStorage.said")

    def _overhear(self, frame):
        for message in messages_in(frame):
            self._handle(message)
        self._recall.look_at(self)


def pupils_disagreements(testimonies, match, names):
    """What either device says that the records do not."""
    for number, name in enumerate(names):
        saved, said = testimonies[name]
        if (saved.seed, saved.moves) != (match.seed, match.moves):
            yield f"{name} has other moves than the records"
        unexplained = plain(said)
        for words in announcements(seen_from(match, number, names)):
            unexplained = unexplained.removeprefix(plain(words)).lstrip()
        if unexplained:
            yield f"{name} saw a move that the records lack: {unexplained[:60]}"


def announcements(match):
    for count, move in enumerate(match.moves):
        _, ply = match.rewind(count)._play_for_viewers(move)
        yield ply.words(SHARED_SCREEN, match.game, match.players)


def plain(text):
    return re.sub("[\u2068\u2069]", "", text).strip()


def lesson(browser, stack, arguments):
    count = arguments.pupils
    print(f"{count} pupils in {count // 2} rooms, and a teacher")
    school = School(stack, count + 10)
    names = [f"Pupil {number}" for number in range(count)]
    pupils = {name: Pupil(school.pupil(browser, name)) for name in names}
    teacher = browser.new_page()
    pair_off(teacher, school, count)
    for pupil in pupils.values():
        code_of(pupil.page)
        pupil.page.wait_for_function(MODE, polling=500)
    mishaps = play_with_mishaps(school, [*pupils.values()])

    testimonies = {name: pupil.testimony() for name, pupil in pupils.items()}
    expect(teacher.locator(".boards article.over")).to_have_count(count // 2)
    text = teacher.request.get(f"{school.url}/teacher/results.csv").body().decode("utf-8-sig")
    results = [*csv.DictReader(io.StringIO(text))]
    rooms = school.rooms()
    problems = []
    for code, room in rooms.items():
        problems += pupils_disagreements(testimonies, *room)
        problems += teachers_disagreements(results, code, *room)
    finished = sum(match.is_over for match, _ in rooms.values())
    moves = sum(len(match.moves) for match, _ in rooms.values())
    print(f"  {finished} of {count // 2} games finished, with {moves} moves")
    print("  " + ", ".join(f"{name}: {times}" for name, times in mishaps.items()))
    print(f"  {len(problems)} disagreements", *problems[:5], sep="\n    ")
    return not problems and finished == count // 2 and mishaps["server killed"] == 1


def play_with_mishaps(school, pupils):
    """A mishap comes just after a click, while its move is on its way."""
    mishaps = Counter()
    deadline = time.monotonic() + PATIENCE_SECONDS
    while playing := [pupil for pupil in pupils if pupil.found < PAIRS]:
        assert time.monotonic() < deadline, f"{len(playing)} pupils did not finish."
        for pupil in playing:
            with contextlib.suppress(Error):  # The page is reloading.
                if not pupil.move():
                    continue
                is_halfway = statistics.mean(each.found for each in pupils) >= PAIRS / 2
                if is_halfway and not mishaps["server killed"]:
                    school.kill()
                    school.start()
                    mishaps["server killed"] += 1
                elif rng.random() < MISHAP_CHANCE:
                    name = rng.choice([*MISHAPS])
                    mishaps[name] += 1
                    pupil.page.evaluate(MISHAPS[name])
    return mishaps


def pair_off(teacher, school, count):
    teacher.goto(f"{school.url}/teacher?token={TEACHER}")
    teacher.request.put(f"{school.url}/teacher/lessons?game=memory&pairs={PAIRS}&flip_back=0.3")
    expect(teacher.locator(".boards article")).to_have_count(count)
    teacher.get_by_role("button", name="Pair off the pupils").click()


def teachers_disagreements(results, code, match, names):
    columns = "pupil", "opponent", "score", "opponent_score", "moves"
    rows = [[row[name] for name in columns] for row in results if row["room"] == code]
    by_number = sorted(range(2), key=player_numbers(match).__getitem__)
    facts = [*names, *(match.scores[seat] for seat in by_number), len(match.moves)]
    if rows != [[*map(str, facts)]]:
        yield f"results.csv is wrong about {code}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["friend", "lesson"])
    parser.add_argument("--clicks", type=int, default=30)
    parser.add_argument("--pupils", type=int, default=30)
    arguments = parser.parse_args()
    expect.set_options(timeout=120_000)
    results = []
    with sync_playwright() as playwright:
        browser = harness.launch(playwright)
        for part in arguments.parts:
            with contextlib.ExitStack() as stack:
                results.append(
                    {"friend": friend, "lesson": lesson}[part](browser, stack, arguments)
                )
    sys.exit(not all(results))


if __name__ == "__main__":
    main()
