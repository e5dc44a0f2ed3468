"""Every language on a phone, in a widget and on an exported page."""

from playwright.sync_api import expect

from puzzles_widgets.language import gettext, languages, speaking
from tests.browser import harness
from tests.browser.board import line
from tests.browser.exports import export, hosting
from tests.browser.test_exported_page import board_in

PHONE = {"viewport": {"width": 320, "height": 640}, "has_touch": True}
WIDGETS = """
import puzzles_widgets as pw
from puzzles_widgets.language import gettext, languages, speaking
from puzzles_widgets.testing import WidgetDriver

match = pw.run_match(pw.DotsAndBoxesGame(1, 2), ["easy", "hard"], 3)
for tag in languages():
    with speaking(tag):
        memory = WidgetDriver(pw.Memory(2, opponent=pw.HUMAN, deck="Times tables", read_aloud="es"))
        memory.press(gettext("New Game"))
        memory.fill(gettext("Deck"), gettext("Paste a list…"))
        memory.fill(gettext("List"), "Article,Noun,English\\nder,KÃ¤se,cheese\\ndie,Maus,mouse")
        memory.fill(gettext("Adjust how it is read"), True)
        display(memory.widget, pw.Replay(match))
"""
# The words of each element that leaves the window, or has more in it than it shows.
CLIPPED = """(root) => [...root.querySelectorAll("*")].filter((element) => {
    if (!element.offsetParent || element.closest(".pw-unseen, .pw-stage, .pw-deck-tiles")) {
        return false;
    }
    const hasWords = [...element.childNodes].some((node) => node.nodeValue?.trim());
    const { left, right } = element.getBoundingClientRect();
    const isCut = element.clientWidth > 0 && element.scrollWidth > element.clientWidth + 1;
    return hasWords && (isCut || left < 0 || right > innerWidth);
}).map((element) => element.textContent)"""


def test_every_language_fits_a_phone(voila, new_page):
    page = new_page(**PHONE)
    harness.open_notebook(page, voila, "voila", WIDGETS)
    expect(page.locator(".pw-card[lang] .pw-pad[data-mode]")).to_have_count(2 * len(languages()))
    expect(page.locator(".pw-is-to-check .pw-deck-keep")).to_have_count(len(languages()))
    cards = page.locator(".pw-card")
    assert [words for card in cards.all() for words in card.evaluate(CLIPPED)] == []

    arabic = page.locator(".pw-card[lang=ar]").first
    first, second = (
        button.bounding_box() for button in arabic.locator(".pw-menu button").all()[:2]
    )
    assert first["x"] > second["x"]
    expect(arabic.locator(".pw-pad")).to_have_css("direction", "ltr")
    expect(arabic.locator(".pw-pad")).to_have_attribute("aria-label", "لوحة لعبة الذاكرة")


def test_an_exported_page_follows_its_address_and_then_the_browser(new_page, tmp_path):
    export(tmp_path, "--rows=1", "--cols=2")
    page = new_page(locale="ar-EG", **PHONE)
    with hosting(tmp_path) as (url, _):
        page.route("**/runtime-*/*", lambda _: None)  # The choice of games needs no Python.
        for tag in languages():
            page.goto(f"{url}/?lang={tag}", wait_until="commit")
            with speaking(tag):
                expect(page.get_by_role("heading", name=gettext("Choose a game"))).to_be_visible()
            expect(page.locator(".picture > svg")).to_have_count(2)
            assert page.locator("#page").evaluate(CLIPPED) == []

    page = new_page(locale="ar-EG", **PHONE)
    page.goto((tmp_path / "index.html").as_uri())
    expect(page.locator("html")).to_have_attribute("dir", "rtl")
    page.get_by_role("link", name="النقاط والمربعات").click()
    board = board_in(page, 2.9)
    board.tap(*line("v", 0, 0))
    expect(board.status).to_contain_text("نقلة الحاسوب")
    assert page.locator("#page").evaluate(CLIPPED) == []
