"""The New Game dialog's uploads, voices and number of pairs."""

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
from tests.deck_editor.table_page import TablePage, message_in

WORDS = {"dog": "Hund", "cat": "Katze", "bird": "Vogel"}
TONE = (Path(__file__).parents[2] / "browser/tones/tone.wav").read_bytes()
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


def test_uploads_add_up_to_a_list_with_its_sounds_and_pictures(upload):
    driver = upload(LISTED, {"bark.wav": TONE}, {"red.png": png("red")})
    assert set(files(driver).options) == {"animals.csv", "bark.wav", "red.png"}
    sound, picture = (row["faces"][0] for row in TablePage(driver.widget).rows)
    assert (sound["sound"], picture["picture"]) == ("bark.wav", "red.png")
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
    driver = upload({"old.csv": b"a,b\nc,d\n", "new.csv": b"dog,Hund\ncat,Katze\n"})
    assert "one word list at a time" in message_in(driver)
    files(driver).value = "old.csv"
    driver.press("Remove")
    assert start(driver) == {("dog", "Hund"), ("cat", "Katze")}


def test_all_uploads_can_be_removed(upload):
    driver = upload({"red.png": png("red"), "blue.png": png("blue")})
    driver.press("Remove All")
    driver.upload("Choose Files", {"green.png": png("green")})
    assert len(start(driver)) == 1


def test_a_mended_list_replaces_its_namesake_but_a_phones_photos_do_not(upload):
    driver = upload({"a.csv": b"dog,Hunt\ncat,Katze\n"}, {"a.csv": b"dog,Hund\ncat,Katze\n"})
    assert ("dog", "Hund") in start(driver)
    driver = upload(*({"image.png": png(colour)} for colour in ["red", "blue", "red", "green"]))
    assert len(start(driver)) == 3


def test_an_upload_past_the_limit_loses_no_earlier_one(upload, monkeypatch):
    monkeypatch.setattr("puzzles_widgets.deck_editor.upload_list._MOST_BYTES", len(TONE))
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
