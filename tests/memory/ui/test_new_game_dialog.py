"""The New Game dialog's uploads, close calls, voices and number of pairs."""

import html
import io
import sys
import zipfile
from pathlib import Path

import ipywidgets
import pytest
from PIL import Image

import puzzles_widgets as pw
from puzzles_widgets.decks.maths import typesetting
from puzzles_widgets.memory import BUILT_IN_DECKS, Sound
from puzzles_widgets.ui.controls import walk

WORDS = {"dog": "Hund", "cat": "Katze", "bird": "Vogel"}
TONE = (Path(__file__).parents[2] / "browser/tones/tone.wav").read_bytes()
RUSSIAN = "ад;{south}\n".encode("cp1251")
LISTED = {"animals.csv": b"bark.wav,dog\nred.png,red\n"}


def png(colour):
    data = io.BytesIO()
    Image.new("RGB", (8, 8), colour).save(data, "PNG")
    return data.getvalue()


def showing(driver, css_class):
    found = (w for w in walk(driver.widget._body.dialog) if css_class in w._dom_classes)
    return html.unescape(" ".join(widget.value for widget in found))


def files(driver):
    (listing,) = driver._controls(ipywidgets.Select)
    return listing


def rivals(driver):
    """The one question on show, and its choices without their direction marks."""
    (choices,) = driver._controls(ipywidgets.RadioButtons)
    return choices, [
        text.replace("\u2068", "").replace("\u2069", "") for text, _ in choices.options
    ]


def start(driver):
    driver.press("New Game")
    assert driver.notice == ""
    return set(driver.match.game.faces)


@pytest.fixture
def dialog(drive):
    def opened(deck):
        driver = drive(pw.Memory())
        driver.press("New Game")
        driver.fill("Deck", deck)
        return driver

    return opened


@pytest.fixture
def upload(dialog):
    def uploaded(*lots):
        driver = dialog("Upload a list or photos…")
        for lot in lots:
            driver.upload("Choose Files", lot)
        return driver

    return uploaded


@pytest.fixture
def paste(dialog):
    def pasted(text):
        driver = dialog("Paste a list…")
        driver.fill("List", text)
        return driver

    return pasted


def test_uploads_add_up_to_a_list_with_its_sounds_and_pictures(upload):
    driver = upload(LISTED, {"bark.wav": TONE}, {"red.png": png("red")})
    assert set(files(driver).options) == {"animals.csv", "bark.wav", "red.png"}
    assert "<i>sound</i> bark" in showing(driver, "pw-preview")
    assert "<i>picture</i> red" in showing(driver, "pw-preview")
    assert {back: type(front).__name__ for front, back in start(driver)} == {
        "dog": "Sound",
        "red": "Picture",
    }


def test_a_zip_can_be_uploaded(upload):
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        for name, contents in {**LISTED, "bark.wav": TONE, "red.png": png("red")}.items():
            archive.writestr(name, contents)
    assert any(isinstance(front, Sound) for front, _ in start(upload({"a.zip": data.getvalue()})))


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.json", b'[{"front": "dog", "back": "Hund"}, {"front": "cat", "back": "Katze"}]'),
        ("a.md", b"| Front | Back |\n|---|---|\n| dog | Hund |\n| cat | Katze |\n"),
    ],
)
def test_json_and_markdown_can_be_uploaded(upload, name, data):
    assert start(upload({name: data})) == {("dog", "Hund"), ("cat", "Katze")}


def test_one_upload_can_be_removed(upload):
    driver = upload({"old.csv": b"a,b\nc,d\n"}, {"new.csv": b"dog,Hund\ncat,Katze\n"})
    assert "one word list at a time" in showing(driver, "pw-preview")
    files(driver).value = "old.csv"
    driver.press("Remove")
    assert start(driver) == {("dog", "Hund"), ("cat", "Katze")}


def test_a_mended_list_replaces_its_namesake_but_a_phones_photos_do_not(upload):
    driver = upload({"a.csv": b"dog,Hunt\ncat,Katze\n"}, {"a.csv": b"dog,Hund\ncat,Katze\n"})
    assert ("dog", "Hund") in start(driver)
    driver = upload(*({"image.png": png(colour)} for colour in ["red", "blue", "red", "green"]))
    assert len(start(driver)) == 3


def test_an_upload_past_the_limit_loses_no_earlier_one(upload, monkeypatch):
    monkeypatch.setattr("puzzles_widgets.memory.ui.upload_list._MOST_BYTES", len(TONE))
    driver = upload({"a.csv": b"dog,Hund\ncat,Katze\n"}, {"bark.wav": TONE})
    assert "at most" in showing(driver, "pw-problem")
    assert len(start(driver)) == 2


def test_sounds_can_match_their_names(upload):
    driver = upload({"bark.wav": TONE, "howl.wav": TONE[:-2] + b"\1\1"})
    assert "Adjust how it is read" not in [
        c.description for c in driver._controls(ipywidgets.Checkbox)
    ]
    driver.fill("Match each sound with its name", True)
    assert {back for _, back in start(driver)} == {"bark", "howl"}


def test_a_first_row_that_is_taken_for_headings_can_be_a_pair(paste):
    driver = paste("front, back\nleft, right\nup, down")
    assert "2 pairs. Line 1, 'front, back', was taken for headings" in showing(driver, "pw-preview")
    driver.fill("The first row is a pair", True)
    assert "3 pairs" in showing(driver, "pw-preview")
    driver.fill("The first row is a pair", False)
    driver.fill("The first row is a pair", True)
    assert ("front", "back") in start(driver)


def test_a_tie_waits_for_a_choice_which_stays_and_can_be_changed(upload):
    driver = upload({"a.csv": RUSSIAN})
    choices, labels = rivals(driver)
    assert choices.value is None
    driver.press("New Game")
    assert driver.notice == "Choose a reading first."
    for chosen in reversed(range(len(labels))):
        choices.value = chosen
        assert (*rivals(driver), choices.value) == (choices, labels, chosen)
    assert set(labels[0].splitlines()) <= {" → ".join(pair) for pair in start(driver)}


def test_another_reading_can_be_chosen_in_place_of_a_guess(upload):
    driver = upload({"a.csv": b"dog,Hund,chien\ncat,Katze,chat\n"})
    choices, labels = rivals(driver)
    assert (choices.value, labels[0]) == (0, "dog → Hund\ncat → Katze")
    choices.value = labels.index("dog → chien\ncat → chat")
    assert start(driver) == {("dog", "chien"), ("cat", "chat")}


def test_a_choice_outlasts_an_edit_and_may_be_one_that_adjust_lacks(paste):
    driver = paste("a=b|c\nd=e|f")
    choices, labels = rivals(driver)
    choices.value = labels.index("a → b|c\nd → e|f")
    driver.fill("List", "a=b|c\nd=e|f\ng=h|i")
    assert ("g", "h|i") in start(driver)


def test_a_first_row_that_is_read_as_a_pair_can_be_headings(paste):
    driver = paste("Animal,Ding\ndog,Hund\ncat,Katze")
    assert "was read as a card" in showing(driver, "pw-preview")
    driver.fill("The first row is a pair", False)
    assert start(driver) == {("dog", "Hund"), ("cat", "Katze")}


def test_read_aloud_is_chosen_in_the_dialog_and_kept(dialog):
    driver = dialog("Animals in Spanish")
    driver.fill("Read aloud", True)
    driver.press("New Game")
    assert "choose a language" in driver.notice
    driver.fill("Fronts", "Spanish")
    driver.fill("Spoken only", "Backs")
    driver.press("New Game")
    assert "needs a language" in driver.notice
    driver.fill("Spoken only", "Fronts")
    for _ in range(2):
        start(driver)
        game = driver.match.game
        assert (game.read_aloud, game.spoken_only) == (("es", None), "front")
        driver.press("New Game")
    driver.fill("Read aloud", False)
    start(driver)
    assert (driver.match.game.read_aloud, driver.match.game.spoken_only) == (None, None)


def test_the_dialog_keeps_a_language_that_it_does_not_list(drive):
    driver = drive(pw.Memory(deck=WORDS, read_aloud=("en-NZ", "de-CH")))
    driver.press("New Game")
    start(driver)
    assert driver.match.game.read_aloud == ("en-NZ", "de-CH")


def test_pictures_are_not_offered_to_be_read_aloud(dialog):
    with pytest.raises(ValueError, match="no 'Read aloud'"):
        dialog("Pictures").fill("Read aloud", True)


def test_pairs_comes_back_after_a_small_deck_in_the_dialog(dialog):
    driver = dialog("Paste a list…")
    driver.fill("Pairs", 10)
    driver.fill("List", "dog,Hund\ncat,Katze\nbird,Vogel")
    assert len(start(driver)) == 3
    driver.widget.new_game()
    driver.press("New Game")
    driver.fill("Deck", "Capital cities")
    assert len(start(driver)) == 10


@pytest.mark.parametrize(("asked_for", "pairs"), [(None, 8), (2, 2), (3, 3)])
@pytest.mark.parametrize("bigger", [None, "Capital cities"])
def test_pairs_comes_back_after_a_small_deck_in_python(drive, asked_for, pairs, bigger):
    widget = drive(pw.Memory(asked_for, deck=WORDS)).widget
    widget.new_game(deck={"a": "b"})
    widget.new_game(deck=bigger)
    assert widget.match.game.pairs == pairs


def test_without_the_readers_libraries_only_decks_that_can_be_made_are_offered(drive, monkeypatch):
    for library in "babel", "ziamath", "puzzles_widgets.decks.maths.parser":
        monkeypatch.setitem(sys.modules, library, None)
    typesetting._effort.cache_clear()  # other tests have checked these decks' formulas
    driver = drive(pw.Memory())
    driver.press("New Game")
    with_maths = {"Derivatives", "Fractions and percentages"}
    assert (
        set(driver._control(ipywidgets.Dropdown, "Deck").options) == {*BUILT_IN_DECKS} - with_maths
    )
