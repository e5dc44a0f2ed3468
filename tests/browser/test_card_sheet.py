"""The printable sheet, as a browser lays it out and prints it."""

import re

import pytest

from puzzles_widgets.decks.cards.pairs import Face, Figure, Sound, Voiced
from puzzles_widgets.decks.writing.printing import card_sheet
from puzzles_widgets.memory import Deck, DeckError

SHORT = [
    ("Donaudampfschifffahrtsgesellschaft", "W" * 40),
    ("吾輩は猫である。名前はまだ無い。" * 3, "مرحبا بكم في المدرسة الجديدة!"),
    (Face("the sun, which shines by day", Figure("sun")), Face("$x^2$", Figure("moon"))),
    (r"$\frac{a+b}{2}$ is the mean", "a\nb\nc\nd\ne\nf\ng\nh"),
]
LONG = [("many words " * 180, "長い文章" * 500)]
SPILLS = """() => [...document.querySelectorAll("p")].filter((p) => {
  const range = document.createRange();
  range.selectNodeContents(p);
  const text = range.getBoundingClientRect(), card = p.parentNode.getBoundingClientRect();
  return text.left < card.left || text.right > card.right
    || text.top < card.top || text.bottom > card.bottom;
}).map((p) => p.textContent)"""


@pytest.mark.parametrize("scripts", [True, False])
def test_text_stays_inside_cards_of_one_size(new_page, scripts):
    page = new_page(java_script_enabled=scripts)
    for pairs in (SHORT, SHORT + LONG):
        page.set_content(card_sheet(Deck(pairs).pairs, "Hard cases"))
        assert page.evaluate(SPILLS) == []
        boxes = [card.bounding_box() for card in page.locator("li").all()]
        assert len(boxes) == 2 * len(pairs)
        assert len({(round(box["width"]), round(box["height"])) for box in boxes}) == 1
        assert page.locator("p img").first.is_visible()


@pytest.mark.parametrize("paper", ["A4", "Letter"])
def test_ten_pairs_fill_a_page(page, paper):
    page.set_content(card_sheet(Deck.built_in("Pictures").pairs[:30], "Pictures " * 50))
    assert page.evaluate("[...document.images].filter((image) => image.naturalWidth).length") == 60
    assert len(re.findall(rb"/Type /Page\b", page.pdf(format=paper))) == 3


def test_markup_is_text_and_sounds_are_said_to_be_left_out(page):
    markup, sound = "</p><script>alert(1)</script>&amp;", Sound("bark", b"", "audio/wav")
    page.set_content(card_sheet([(markup, Voiced("Hund", sound)), (sound, "dog")], markup))
    texts = [text.replace("\xad", "") for text in page.locator("li").all_inner_texts()]
    assert texts == [markup, "Hund"]
    assert page.title() == markup
    note = "Left out: 1 pair with a sound, and the recordings on these cards."
    assert note in page.locator("header").inner_text()
    with pytest.raises(DeckError, match="cannot be printed"):
        card_sheet([(sound, "dog")], "Sounds")


def test_a_picture_is_printed_above_its_words_and_without_its_sound(page):
    sound = Sound("bark", b"", "audio/wav")
    pair = Face("Sonne", Figure("sun"), sound), Face("", Figure("moon"), sound)
    page.set_content(card_sheet([pair], "Sky"))
    picture, words = page.get_by_alt_text("sun").bounding_box(), page.locator("p").bounding_box()
    assert 20 < words["height"] < picture["height"] <= words["y"] - picture["y"]
    assert page.get_by_alt_text("moon").is_visible()
