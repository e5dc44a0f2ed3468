"""Two devices in real browsers: how soon a move reaches the friend, and a lesson full of mishaps.

python -m benchmarks.rooms [friend] [lesson] [--clicks N] [--pupils N]

`friend` times each click twice, to the drawn frame on the mover's page and on the friend's, with
records on. In `lesson` a teacher pairs off the class. Sockets are then cut and kernels killed at
random, and halfway through the server is killed and started again.
"""

import argparse
import contextlib
import csv
import io
import json
import re
import sqlite3
import statistics
import sys
import tempfile
import time
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from random import Random

import psutil
from playwright.sync_api import Error, expect, sync_playwright

import puzzles_widgets as pw
from puzzles_widgets.app._kept_games import match_from
from puzzles_widgets.engine.internal import SHARED_SCREEN, looks_of, seen_from
from tests.app.visitor import kernels_of
from tests.browser import harness
from tests.browser.board import Board, card, line

MOST_RATIO = 1.5
MISHAP_CHANCE = 0.08
PATIENCE_SECONDS = 900
TEACHER = "for-the-teacher"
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
# Keeps the socket at hand, and all that the page announces, from one load to the next.
WITNESS = """
    window.WebSocket = class extends WebSocket {
        constructor(...given) {
            super(...given);
            window.socket = this;
        }
    };
    let last = "";
    new MutationObserver(() => {
        const said = document.querySelector(".pw-bar > .pw-unseen")?.textContent;
        if (said && said !== last) sessionStorage.said = `${sessionStorage.said ?? ""} ${said}`;
        last = said;
    }).observe(document, { childList: true, characterData: true, subtree: true });
"""
MODE = """() => document.querySelector("#page").dataset.state === "playing"
    && document.querySelector(".pw-pad").dataset.mode"""


class School:
    """A server with records, which can be killed and started again."""

    def __init__(self, stack, places):
        self._stack, self._port = stack, harness.free_port()
        self.folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        self._flags = [f"--port={self._port}", f"--max-visitors={places}", "--no-browser"]
        self._flags += ["--records=records", f"--teacher-token={TEACHER}"]
        self.start()

    def start(self):
        command = [sys.executable, "-m", "puzzles_widgets.app", "serve", *self._flags]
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

    def room(self, code):
        """A room's match as the records have it, and its players' names and spaces by look."""
        with contextlib.closing(sqlite3.connect(self.folder / "records/records.sqlite")) as db:
            devices, spaces, start, moves = db.execute(
                """SELECT devices, spaces, start, moves FROM rooms JOIN games ON id = rooms.game
                JOIN starts ON id = starts.game WHERE code = ?""",
                [code],
            ).fetchone()
            names = dict(db.execute("SELECT device, name FROM pupils"))
        match = match_from(start, json.loads(moves), pw.MemoryGame)
        return match, {names[d]: json.loads(spaces).get(d) for d in json.loads(devices)}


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


def first_card(boards, match):
    """The second card is a miss, so that the first can be turned again."""
    times = timed_move(boards, card(0))
    faces = match.state.faces
    mover = next(board for board in boards if board.pad.get_attribute("data-mode") == "play")
    mover.click(*card(next(n for n, face in enumerate(faces) if face != faces[0])))
    mover.page.wait_for_timeout(900)
    return times


def friend(browser, stack, arguments):
    school, clicks = School(stack, 4), arguments.clicks
    pages = [school.pupil(browser, name) for name in ("Ann", "Bo")]
    lines = iter([line("h", row, col) for row in range(8) for col in range(7)])
    cases = {
        "memory&flip_back=0.3": (4.26, first_card),
        "dots-and-boxes&rows=7&cols=7": (7.9, lambda boards, _: timed_move(boards, next(lines))),
    }
    print(f"A click to the drawn frame, median of {clicks}")
    holds = True
    for query, (width, move) in cases.items():
        pages[0].goto(f"{school.url}/?opponent=friend&game={query}")
        pages[1].goto(f"{school.url}/?room={(code := code_of(pages[0]))}")
        for page in pages:
            page.wait_for_function(MODE)
        pages[0].wait_for_timeout(6000)  # for the spare kernels to start
        boards, (match, _) = [Board(page, width) for page in pages], school.room(code)
        times = [move(boards, match) for _ in range(clicks)]
        own, other = map(statistics.median, zip(*times, strict=True))
        holds &= other / own <= MOST_RATIO
        print(
            f"  {match.game.title:15} mover {own:.0f} ms, friend {other:.0f} ms: "
            f"{other / own:.2f} times, target {MOST_RATIO}"
        )
    for page in pages:
        page.close()
    return holds


@dataclass
class Pair:
    """Two pupils, and their room."""

    school: School
    code: str
    pages: dict = field(default_factory=dict)

    def move(self):
        """Clicks for whoever is to move, if their page is ready. Returns that page."""
        match, spaces = self.school.room(self.code)
        if match.is_over:
            return None
        name = [*spaces][looks_of(match)[match.state.to_move]]
        if not spaces[name] or (page := self.pages[name]).evaluate(MODE) != "play":
            return None
        box = page.locator(".pw-pad").bounding_box(timeout=1000)
        scene = SHARED_SCREEN.picture(
            match.game.laid_out_for(*spaces[name]), match.state, match.players
        )
        move = rng.choice(match.state.moves())
        if (up := match.state.view(0).up) is not None:
            faces = match.state.faces
            partner = next(n for n in match.state.moves() if faces[n] == faces[up])
            move = partner if rng.random() < 0.6 else move
        area = next(target.area for target in scene.targets if target.move == move).bounds
        middle = (area.left + area.right) / 2, (area.top + area.bottom) / 2
        unit = box["width"] / scene.width
        page.mouse.click(box["x"] + middle[0] * unit, box["y"] + middle[1] * unit)
        return page

    def disagreements(self):
        """What either device says that the records do not."""
        match, names = self.school.room(self.code)
        for look, name in enumerate(names):
            page = self.pages[name]
            saved = saved_match(page)
            if (saved.seed, saved.moves) != (match.seed, match.moves):
                yield f"{name} has other moves than the records"
            unexplained = plain(page.evaluate("sessionStorage.said"))
            for words in announcements(seen_from(match, look, [*names])):
                unexplained = unexplained.removeprefix(plain(words)).lstrip()
            if unexplained:
                yield f"{name} saw a move that the records lack: {unexplained[:60]}"


def saved_match(page, tries=3):
    """The last mishap may have killed this page's kernel, and it then reloads under the click."""
    page.wait_for_function(MODE)
    page.get_by_role("button", name="Play Again").wait_for()
    try:
        with page.expect_download(timeout=10_000) as saving:
            page.get_by_role("button", name="Save").click()
    except Error:
        has_reloaded = page.evaluate("performance.now()") < 15_000
        if tries == 1 or not has_reloaded:
            raise
        return saved_match(page, tries - 1)
    return pw.Match.load(saving.value.path())


def announcements(match):
    for count, move in enumerate(match.moves):
        _, ply = match.rewind(count)._play_for_viewers(move)
        yield ply.words(SHARED_SCREEN, match.game, match.players)


def plain(text):
    return re.sub("[\u2068\u2069]", "", text).strip()


def lesson(browser, stack, arguments):
    count, start = arguments.pupils, time.perf_counter()
    print(f"{count} pupils in {count // 2} rooms, and a teacher")
    school, pairs, mishaps = School(stack, count + 10), {}, Counter()
    pupils = {name: school.pupil(browser, name) for name in map("Pupil {}".format, range(count))}
    teacher = browser.new_page()
    teacher.set_default_timeout(PATIENCE_SECONDS * 1000)
    pair_off(teacher, school, count)
    for name, page in pupils.items():
        code = code_of(page)
        pairs.setdefault(code, Pair(school, code)).pages[name] = page
    for page in pupils.values():
        page.wait_for_function(MODE, polling=500)

    while time.perf_counter() - start < PATIENCE_SECONDS:
        matches = {code: school.room(code)[0] for code in pairs}
        if not (playing := [pairs[code] for code, match in matches.items() if not match.is_over]):
            break
        for pair in playing:
            with contextlib.suppress(Error):  # The page is reloading.
                if page := pair.move():
                    mishaps.update(mishap(school, page, matches, mishaps))
    finished = sum(school.room(code)[0].is_over for code in pairs)
    problems = [f"{len(pairs) - finished} games did not finish"] * (finished < len(pairs))
    if not problems:
        problems = [problem for pair in pairs.values() for problem in pair.disagreements()]
        problems += teachers_disagreements(teacher, school, pairs)
    moves = sum(len(school.room(code)[0].moves) for code in pairs)
    print(f"  {finished} of {len(pairs)} games finished, with {moves} moves")
    print("  " + ", ".join(f"{name}: {times}" for name, times in mishaps.items()))
    print(f"  {len(problems)} disagreements, in {time.perf_counter() - start:.0f} s", *problems[:5])
    return not problems and len(pairs) == count // 2 and mishaps["server killed"] == 1


def mishap(school, page, matches, so_far):
    """Perhaps breaks something just after a click, while its move is on its way."""
    found = sum(sum(match.scores) for match in matches.values())
    if not so_far["server killed"] and found >= sum(m.game.pairs for m in matches.values()) / 2:
        school.server.process.kill()
        school.server.process.wait()
        school.start()
        yield "server killed"
    elif (chance := rng.random()) < MISHAP_CHANCE / 2:
        page.evaluate("socket.close()")
        yield "sockets cut"
    elif chance < MISHAP_CHANCE and (kernels := kernels_of(school.server)):
        with contextlib.suppress(psutil.NoSuchProcess):
            rng.choice(kernels).kill()
            yield "kernels killed"


def pair_off(teacher, school, count):
    teacher.goto(f"{school.url}/teacher?token={TEACHER}")
    teacher.request.put(f"{school.url}/teacher/lessons?game=memory&pairs=6&flip_back=0.3")
    expect(teacher.locator(".boards article")).to_have_count(count)
    teacher.get_by_role("button", name="Pair off the pupils").click()


def teachers_disagreements(teacher, school, pairs):
    """What the teacher's page, open all along, or its results say that the records do not."""
    expect(teacher.locator(".boards article.over")).to_have_count(len(pairs))
    text = teacher.request.get(f"{school.url}/teacher/results.csv").body().decode("utf-8-sig")
    columns = "room", "pupil", "opponent", "score", "opponent_score", "moves"
    rows = [[row[name] for name in columns] for row in csv.DictReader(io.StringIO(text))]
    for code in pairs:
        match, names = school.room(code)
        by_look = sorted(range(2), key=looks_of(match).__getitem__)
        facts = [code, *names, *(match.scores[seat] for seat in by_look), len(match.moves)]
        if [row for row in rows if row[0] == code] != [[*map(str, facts)]]:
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
