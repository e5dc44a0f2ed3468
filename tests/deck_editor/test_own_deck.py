"""An uploaded or pasted deck, as the New Game dialog shows it and lets it be corrected."""

import base64
import io
from pathlib import Path

import ipywidgets
import openpyxl
import pytest
from PIL import Image

import puzzles_widgets as pw
from puzzles_widgets.language import gettext, speaking
from tests.deck_editor.table_page import TablePage, message_in

TESTS = Path(__file__).parents[1]
TONE = (TESTS / "browser/tones/tone.wav").read_bytes()
ANKI = {"course.apkg": (TESTS / "decks/anki/current.apkg").read_bytes()}
NOUNS = "Article,Noun,English\nder,Hund,dog\ndie,Katze,cat\ndas,Pferd,\ndie,Maus,mouse\n"
ANIMALS = "dog\tHund\ncat\tKatze\ncow\tKuh"


def png(colour):
    Image.new("RGB", (8, 8), colour).save(data := io.BytesIO(), "PNG")
    return data.getvalue()


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(data := io.BytesIO())
    return {"book.xlsx": data.getvalue()}


@pytest.fixture
def bring(drive):
    """Opens New Game, and pastes a text or uploads some files."""

    def brought(given, language="en"):
        driver = drive(pw.Memory(language=language))
        with speaking(language):
            driver.press(gettext("New Game"))
            if isinstance(given, str):
                driver.fill(gettext("Deck"), gettext("Paste a list…"))
                driver.fill(gettext("List"), given)
            else:
                driver.fill(gettext("Deck"), gettext("Upload a list or photos…"))
                driver.upload(gettext("Choose Files"), given)
        return driver

    return brought


def table(driver):
    return TablePage(driver.widget)


def start(driver):
    driver.press("New Game")
    assert driver.notice == ""
    return list(driver.widget.settings["deck"])


def offered(driver):
    return {control.description for control in driver._controls(ipywidgets.ValueWidget)}


# Seeing


def test_odd_and_left_out_rows_are_counted_and_headings_need_no_check(bring):
    page = table(bring(NOUNS + "der,KÃ¤se,cheese"))
    overview = page.overview
    assert (overview["pairs"], overview["toCheck"], overview["leftOut"]) == (
        "4 pairs",
        [3, 5],
        [0, 3],
    )
    headings, _, _, broken, _, odd = (row.get("remark") for row in page.rows)
    assert (headings["isQuiet"], headings["canKeep"]) == (True, True)
    assert (broken["text"], broken["detail"]) == ("There is no back.", "Also in this row: das")
    assert (broken["canKeep"], odd["canKeep"], odd["isLeftOut"]) == (False, True, False)


def test_pictures_maths_and_sounds_come_only_when_they_are_asked_for(bring):
    words = b"Front,Back\nred.png,$x^2$\nbark.wav,dog\n"
    page = table(bring({"a.csv": words, "red.png": png("red"), "bark.wav": TONE}))
    assert "data:" not in str([page.overview, page.rows])
    ((picture, maths),) = page.ask("drawings", indices=[1])
    shown = Image.open(io.BytesIO(base64.b64decode(picture["picture"].partition(",")[2])))
    assert shown.getpixel((4, 4))[0] > 240
    assert maths["runs"][0][0].startswith("data:image/svg+xml")
    sound = page.ask("sound", index=2, side=0)
    assert sound.startswith("data:audio/wav")
    assert base64.b64decode(sound.partition(",")[2]).endswith(TONE[-100:])


def test_bad_maths_is_marked_even_past_what_reading_checks(bring, monkeypatch):
    monkeypatch.setattr("puzzles_widgets.decks.formulas._CHARACTERS_CHECKED_ON_READING", 0)
    page = table(bring("".join(f"$x^{{{n}}}$\t{n}\n" for n in range(70)) + "$\\oops$\tbad"))
    (row,) = page.ask("rows", indices=[70])
    assert row["remark"]["text"] == "The maths cannot be drawn."


def test_remarks_and_notes_are_in_her_language(bring):
    page = table(bring("1. dog - Hund\n2. cat - Katze\n3. cow - $\\oops$\n4. pig - Schwein", "de"))
    assert "Nummern" in page.overview["notes"][0]
    remark = page.rows[2]["remark"]
    assert ("Formel" in remark["text"], remark["detail"]) == (True, "")


@pytest.mark.parametrize(
    ("files", "gist"),
    [
        ({"a.pdf": b"%PDF-1.4"}, "Dateiart"),
        ({"a.txt": b"Why?\na) x\nb) y\nc) z\n\nHow?\na) u\nb) v\nc) w\n"}, "Quiz"),
        ({"a.csv": b"a,b\nc,d", "b.csv": b"e,f\ng,h"}, "mehrere Listen"),
        ({"a.csv": b"".join(b"a%d,b\n" % n for n in range(10_001))}, "zu groß"),
        ({"a.xlsx": b"PK\x03\x04"}, "beschädigt"),
        ({"a.csv": b""}, "keine Paare"),
    ],
)
def test_a_refusal_has_its_gist_in_her_language(bring, files, gist):
    assert gist in message_in(bring(files, "de"))


# Correcting


def test_the_corrected_deck_is_played(bring):
    driver = bring(NOUNS)
    page = table(driver)
    page.edit(3, {3: "horse"})
    page.ask("drop", index=2)
    page.ask("drop", index=4)
    page.ask("keep", index=4)
    page.add({2: "der Igel", 3: "hedgehog"})
    page.ask("sides", sides=[[3], [1, 2]])
    assert start(driver) == [
        ("dog", "der Hund"),
        ("horse", "das Pferd"),
        ("mouse", "die Maus"),
        ("hedgehog", "der Igel"),
    ]
    assert driver.match.game.pairs == 4


def test_headings_that_are_kept_are_a_pair(bring):
    driver = bring("front, back\nleft, right\nup, down")
    table(driver).ask("keep", index=0)
    assert ("front", "back") in start(driver)


def test_a_deck_with_no_pairs_is_not_played(bring):
    driver = bring("dog\tHund")
    table(driver).ask("drop", index=0)
    driver.press("New Game")
    assert driver.notice == "No row makes a pair yet."


def test_words_under_pictures_can_be_read_aloud(bring):
    driver = bring({"red.png": png("red"), "blue.png": png("blue")})
    assert "Read aloud" not in offered(driver)
    table(driver).edit(0, {1: "blau"})
    assert "Read aloud" in offered(driver)


def test_a_change_to_an_earlier_reading_is_refused_aloud(bring):
    driver = bring(ANIMALS)
    page = table(driver)
    reading = page.overview["reading"]
    driver.fill("List", f"pig\tSchwein\n{ANIMALS}")
    assert "read again" in page.send(kind="drop", id="1", reading=reading, index=0)["problem"]
    assert len(start(driver)) == 4


@pytest.mark.parametrize(
    "request_",
    [
        {"kind": "drop", "index": 99},
        {"kind": "drop", "index": -1},
        {"kind": "edit", "index": 0, "words": [[1, None], [9, "x"], "y"]},
        {"kind": "rows", "indices": [[], -1, 99, "0"]},
        {"kind": "sound", "index": 0, "side": 7},
        {"kind": "sides", "sides": [[1, {}, 9], [2, 2]]},
    ],
)
def test_a_bad_request_changes_nothing(bring, request_):
    driver = bring(ANIMALS)
    table(driver).send(id="1", reading=1, **request_)
    assert start(driver) == [("dog", "Hund"), ("cat", "Katze"), ("cow", "Kuh")]


# Reading again


def test_corrections_follow_an_edited_text_and_wait_out_another_separator(bring):
    driver = bring(ANIMALS)
    table(driver).edit(1, {2: "Kater"})
    driver.fill("List", "")
    driver.fill("List", f"pig\tSchwein\n{ANIMALS}")
    driver.fill("Adjust how it is read", True)
    driver.fill("Separator", "Comma")
    assert table(driver).overview["notes"][-1].startswith("1 correction is not used")
    driver.fill("Adjust how it is read", False)
    assert table(driver).overview["notes"] == []
    assert ("cat", "Kater") in start(driver)


def test_a_close_call_offers_each_readings_pairs_and_the_choice_outlasts_an_edit(bring):
    driver = bring("sun\nmoon")
    (readings,) = driver._controls(ipywidgets.RadioButtons)
    labels = [label.replace("\u2068", "").replace("\u2069", "") for label, _ in readings.options]
    assert [label.split()[2] for label in labels] == ["—", "sun"]
    readings.value = 1
    driver.fill("List", "sun\nmoon\nstar")
    assert readings.value == 1
    assert start(driver) == [("sun", "sun"), ("moon", "moon"), ("star", "star")]


def test_each_sheet_can_be_chosen_and_keeps_its_corrections(bring):
    animals = [["Front", "Back"], ["dog", "Hund"], ["cat", "Katze"]]
    driver = bring(workbook(Empty=[], Animals=animals, Colours=[["red", "rot"], ["blue", "blau"]]))
    assert driver._control(ipywidgets.Dropdown, "Sheet").value == "Animals"
    assert "Adjust how it is read" not in offered(driver)
    table(driver).add({1: "cow", 2: "Kuh"})
    driver.fill("Sheet", "Colours")
    assert table(driver).texts == [("red", "rot"), ("blue", "blau")]
    driver.fill("Sheet", "Empty")
    assert "no cards" in message_in(driver)
    driver.fill("Sheet", "Animals")
    assert start(driver)[-1] == ("cow", "Kuh")


def test_a_subdeck_can_be_chosen_even_of_a_package_that_is_too_large(bring, monkeypatch):
    driver = bring(ANKI)
    whole = table(driver).overview["rows"]
    monkeypatch.setattr("puzzles_widgets.decks.readers.anki.package.MOST_PAIRS", whole // 2)
    too_large = bring(ANKI)
    assert "a deck may hold" in message_in(too_large)
    for each in driver, too_large:
        each.fill("Sheet", "Course::Japanese")
        assert 0 < len(start(each)) < whole


def test_an_encoding_can_be_chosen_and_is_forgotten_with_its_list(bring):
    driver = bring({"a.csv": "ад;hell\nда;yes\n".encode("cp1251")})
    driver.fill("Adjust how it is read", True)
    driver.fill("Encoding", "Cyrillic (cp1251)")
    driver.upload("Choose Files", {"red.png": png("red")})
    assert table(driver).texts[0] == ("ад", "hell")
    driver.upload("Choose Files", {"b.csv": "été;summer\nthé;tea\n".encode()})
    assert start(driver)[0] == ("été", "summer")


# Leaving the dialog


@pytest.mark.parametrize("given", [NOUNS, {"nouns.csv": NOUNS.encode()}], ids=["paste", "upload"])
def test_cancel_loses_nothing(bring, given):
    driver = bring(given)
    table(driver).edit(3, {3: "horse"})
    table(driver).ask("sides", sides=[[1, 2], [3]])
    for _ in range(2):
        driver.press("Cancel")
        driver.press("New Game")
    assert start(driver)[2] == ("das Pferd", "horse")


def test_once_played_a_paste_is_still_on_offer_and_an_upload_makes_way(bring):
    driver = bring(ANIMALS)
    start(driver)
    driver.press("New Game")
    assert message_in(driver) == "3 pairs"
    driver.fill("Deck", "Upload a list or photos…")
    driver.upload("Choose Files", {"red.png": png("red")})
    start(driver)
    driver.press("New Game")
    driver.fill("Deck", "Upload a list or photos…")
    assert "Remove" not in driver.buttons
    driver.fill("Deck", "Paste a list…")
    assert len(table(driver).rows) == 3


def test_a_closed_dialog_leaves_no_widget_behind(bring):
    driver = bring(ANIMALS)
    driver.press("Cancel")
    before = len(ipywidgets.widgets.widget._instances)
    driver.press("New Game")
    assert table(driver).rows
    driver.press("Cancel")
    assert len(ipywidgets.widgets.widget._instances) == before
