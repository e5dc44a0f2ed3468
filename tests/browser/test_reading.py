"""Larger text, and a lesson for a pupil who cannot read."""

import pytest
from playwright.sync_api import expect

from tests.browser import harness
from tests.browser.board import Board
from tests.browser.courses import install_course, on_moodle
from tests.browser.exports import hosting
from tests.browser.test_exported_page import board_in
from tests.browser.test_teacher import button
from tests.server.visitor import SERVE

WORDS = "butterfly,Schmetterling\nsquirrel,Eichhörnchen\nthe old tortoise,سلحفاة عجوز\ndog,Hund\n"
TEXTS = """(items) => Object.fromEntries(items.map((item) => {
    const { fontSize, letterSpacing } = getComputedStyle(item.firstChild);
    const spacing = parseFloat(letterSpacing) || 0;
    const text = item.textContent.replaceAll("\\u00ad", "");
    return [text, { size: parseFloat(fontSize), spacing, fits: item.firstChild.scrollWidth
        <= item.clientWidth + 1 && item.firstChild.scrollHeight <= item.clientHeight + 1 }];
}))"""


@pytest.fixture
def deck(tmp_path):
    (path := tmp_path / "Tiere.csv").write_text(WORDS, "utf-8")
    return f"--deck={path}"


def pick(frame, *texts):
    for text in texts:
        expect(frame.locator(".pw-pad")).to_have_attribute("data-mode", "play")
        said = frame.locator(".pw-bar > .pw-unseen")
        before = said.text_content()
        frame.locator(".pw-item", has_text=text).click(force=True)
        expect(said).not_to_have_text(before)


def test_larger_text_fits_and_holds_in_every_tab(new_page, tmp_path, deck):
    page = new_page(viewport={"width": 320, "height": 640})
    with harness.serving(tmp_path, *SERVE, "--token=abc", deck) as server:
        other = page.context.new_page()
        other.goto(f"{server.url}/?token=abc")
        page.goto(f"{server.url}/?token=abc&game=memory&deck=Tiere&face_up=1")
        Board(page, 1).ready()
        usual = page.locator("div.pw-item").evaluate_all(TEXTS)
        button(page, "Larger text").click()
        expect(button(other, "Larger text")).to_have_attribute("aria-pressed", "true")
        page.reload()
        expect(page.locator(".pw-spaced")).to_have_count(8)
        for text, large in page.locator("div.pw-item").evaluate_all(TEXTS).items():
            assert large["fits"]
            assert large["size"] >= max(14, usual[text]["size"])
            assert (large["spacing"] == 0) == (text == "سلحفاة عجوز")
        assert page.evaluate("document.documentElement.scrollWidth") == 320
        button(other, "Larger text").click()
        page.bring_to_front()
        expect(page.locator(".pw-spaced")).to_have_count(0)


def test_a_face_up_score_reaches_a_course_as_stars_show_it(returning_page, tmp_path):
    (deck := tmp_path / "Tiere.csv").write_text("dog,Hund\ncat,Katze\n")
    install_course(tmp_path, "--game=memory", f"--deck={deck}", "--face-up")
    with hosting(tmp_path) as (url, _):
        returning_page.goto(f"{url}/moodle.html")
        board_in(frame := returning_page.frames[1], 1)
        button(frame, "Larger text").click()
        pick(frame, "dog", "Hund", "cat", "Katze")
        expect(frame.locator(".pw-stars")).to_have_css("--pw-share", "100%")
        assert on_moodle(returning_page) == ("completed", "100")
