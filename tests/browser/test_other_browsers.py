"""Whole games in Firefox and WebKit, served and from file://, with Save and Open."""

import os
from urllib.parse import urlencode

import pytest
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.wait import WebDriverWait

import puzzles_widgets as pw
from tests.browser import exports, harness, webdrivers
from tests.browser.board import card, dot, line

PATIENCE = 120
DECK = "dog,Hund\ncat,Katze\n"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("served")
    (folder / "Tiere.csv").write_text(DECK)
    options = "--no-browser", "--deck=Tiere.csv"
    with harness.serving(folder, "puzzles_widgets", "serve", *options) as running:
        yield running


@pytest.fixture(params=["served", "exported"])
def link_to(request, tmp_path, tmp_path_factory):
    """Gives the address of a game with some options."""
    # At one address, only a browser's first page has to compile Python.
    page = tmp_path_factory.getbasetemp() / "game.html"

    def served(**options):
        return f"{request.getfixturevalue('server').url}/?{urlencode(options)}"

    def exported(**options):
        (tmp_path / "Tiere.csv").write_text(DECK)
        flags = [f"--{name.replace('_', '-')}={value}" for name, value in options.items()]
        flags += [f"--deck={tmp_path / 'Tiere.csv'}"] * (options["game"] == "memory")
        return exports.export(page, *flags)

    return served if request.param == "served" else exported


@pytest.fixture(scope="module", params=["firefox", "webkit"])
def tab(request, tmp_path_factory):
    if not webdrivers.programs(request.param):
        (pytest.fail if os.environ.get("CI") else pytest.skip)(webdrivers.ADVICE[request.param])
    (downloads := tmp_path_factory.mktemp(request.param) / "downloads").mkdir()
    with getattr(webdrivers, request.param)(downloads) as driver:
        driver.set_window_size(1000, 950)
        yield Tab(driver, downloads)


class Tab:
    def __init__(self, driver, downloads):
        self.driver, self.downloads = driver, downloads

    def visit(self, url, width):
        self.width = width
        self.driver.get(url)
        self.ready()

    def until(self, script, *arguments):
        def holds(driver):
            return driver.execute_script(f"return {script}", *arguments)

        return WebDriverWait(self.driver, PATIENCE, 0.05).until(holds, f"{script} {arguments}")

    def ready(self):
        return self.until(
            """!document.getAnimations().length && !document.querySelector(".pw-preview-mark")
                && document.querySelector("[data-state=playing] .pw-pad[data-mode=play]")"""
        )

    def expect_status(self, words):
        self.until("document.querySelector('.pw-bar').textContent.includes(arguments[0])", words)

    def expect_colour(self, x, y, role):
        self.until(
            """((canvas, x, y) => "#" + [...canvas.getContext("2d")
                .getImageData(x * canvas.width, y * canvas.width, 1, 1).data.slice(0, 3)]
                .map((n) => n.toString(16).padStart(2, "0")).join("")
            )(document.querySelector("canvas.pw-canvas"), ...arguments) === arguments[2]""",
            x / self.width,
            y / self.width,
            pw.drawing.LIGHT[role],
        )

    def drag(self, start, end):
        box = self.ready().rect
        actions = ActionChains(self.driver, duration=0)
        pointer, unit = actions.w3c_actions.pointer_action, box["width"] / self.width
        for (x, y), act in (start, pointer.pointer_down), (end, pointer.pointer_up):
            pointer.move_to_location(round(box["x"] + x * unit), round(box["y"] + y * unit))
            act()
        actions.perform()

    def click(self, *place):
        self.drag(place, place)

    def press(self, label):
        self.until(
            """[...document.querySelectorAll("button")]
                .findLast((b) => b.offsetParent && b.textContent.trim() === arguments[0])""",
            label,
        ).click()

    def save(self, name):
        (path := self.downloads / name).unlink(missing_ok=True)
        self.press("Save")
        wait = WebDriverWait(self.driver, PATIENCE, 0.05, [FileNotFoundError, pw.SaveError])
        return path, wait.until(lambda _: pw.Match.load(path))

    def open(self, path):
        self.press("Open")
        self.until("document.querySelector('input[type=file]')").send_keys(str(path))


def test_a_whole_game_of_memory(tab, link_to):
    tab.visit(link_to(game="memory", seed=1, flip_back=0.1), 2.66)
    tab.click(*card(0, 2, 1.2))
    tab.expect_colour(*card(0, 2, 1.2), "card")
    path, match = tab.save("memory.json")
    assert match.moves == (0,)
    tab.press("New Game")
    tab.until(
        "document.activeElement.matches('.pw-form input') && document.activeElement"
    ).send_keys(Keys.ENTER)
    tab.expect_colour(*card(0, 2, 1.2), "card-back")
    tab.open(path)
    tab.expect_colour(*card(0, 2, 1.2), "card")

    groups = [kind.group for kind in match.state.kinds]
    for position in sorted(range(1, 4), key=lambda position: groups[position] != groups[0]):
        tab.click(*card(position, 2, 1.2))
        tab.expect_colour(*card(position, 2, 1.2), "card")
    tab.expect_status("All pairs found in 2 turns")
    words = tab.until("[...document.querySelectorAll('.pw-item')].map((e) => e.textContent)")
    assert sorted(words) == ["Hund", "Katze", "cat", "dog"]


def test_a_whole_game_of_dots_and_boxes(tab, link_to):
    tab.visit(link_to(game="dots-and-boxes", rows=1, cols=2, opponent="human"), 2.9)
    tab.click(*line("h", 0, 0))
    tab.drag(dot(1, 0), dot(1, 1))
    tab.click(*dot(0, 0))
    tab.click(*dot(1, 0))
    tab.expect_colour(*line("v", 0, 0), "first")
    path, match = tab.save("dots-and-boxes.json")
    assert match.moves == (("h", 0, 0), ("h", 1, 0), ("v", 0, 0))
    tab.press("Undo")
    tab.expect_colour(*line("h", 1, 0), "second")
    tab.open(path)
    tab.expect_colour(*line("v", 0, 0), "first")

    tab.driver.refresh()
    for side in ("v", 0, 1), ("h", 0, 1), ("h", 1, 1):
        tab.click(*line(*side))
    tab.ready().send_keys(Keys.ARROW_UP, Keys.ARROW_RIGHT, Keys.ENTER)
    tab.expect_status("Player 2 wins")
    tab.expect_colour(1.6, 0.95, "second-soft")
