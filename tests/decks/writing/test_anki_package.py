from pathlib import Path

from PIL import Image

from puzzles_widgets.decks.writing.anki import anki_package
from puzzles_widgets.memory import Deck, Face

TONE = Path(__file__).parents[1] / "sounds/tone.mp3"


def read_back(deck):
    return Deck.from_files({"deck.apkg": anki_package(deck.pairs, deck.name)})


def test_words_and_maths_come_back_as_they_were():
    pairs = [("<b> & co", "two\nlines"), ("كلب", "狗"), (r"\(a<b\)", "less"), ("كلب", "dog")]
    assert list(read_back(Deck(pairs))) == pairs


def test_maths_gets_the_delimiters_that_anki_draws():
    assert list(read_back(Deck({"$x^2$": "$5 or $6"}))) == [(r"\(x^2\)", "$5 or $6")]


def test_a_picture_and_a_sound_go_with_their_words(tmp_path):
    Image.new("RGB", (40, 40), "red").save(tmp_path / "red.png")
    deck = Deck([(Face("rot", tmp_path / "red.png", TONE), "red")])
    [(front, back)] = read_back(deck).deal(1)
    [(wanted, _)] = deck.deal(1)
    assert (front.text, back, front.sound.data) == ("rot", "red", wanted.sound.data)
    assert front.picture.media_type == wanted.picture.media_type
