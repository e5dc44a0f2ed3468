"""One problem, worded for Python and for the New Game dialog."""

import html
import pickle

import pytest

import puzzles_widgets as pw
from puzzles_widgets.decks.deck import problems_of
from puzzles_widgets.decks.problems import Setting
from puzzles_widgets.memory import Deck, DeckError
from puzzles_widgets.ui.controls import walk

RUSSIAN = "дом;{house}\nкошка;cat\n".encode("cp1251")


def refusal(files):
    with pytest.raises(DeckError) as caught:
        Deck.from_files(files)
    return caught.value


def preview(driver):
    shown = next(w.value for w in walk(driver.widget) if "pw-preview" in w._dom_classes)
    return html.unescape(shown)


@pytest.fixture
def upload(drive):
    def upload(files):
        driver = drive(pw.Memory())
        driver.press("New Game")
        driver.fill("Deck", "Upload a list or photos…")
        driver.upload("Choose Files", files)
        return driver

    return upload


def test_an_error_has_a_cause_a_place_and_a_fix():
    error = refusal({"a.csv": b"sun\nmoon\nstar\n"})
    (problem,) = problems_of(error)
    assert problem.cause == "There is only one column, so the cards have no backs."
    assert problem.place == ("a.csv",)
    assert problem.settings == [Setting("separator"), Setting("columns", 1)]
    assert str(error).endswith("pass separator=. For words that match themselves, pass columns=1.")


def test_an_error_pickles_whole():
    error = refusal({"a.csv": b"a##b@@c\nd##e@@f\ng##h@@i"})
    copy = pickle.loads(pickle.dumps(error))
    assert (type(copy), str(copy), problems_of(copy)) == (DeckError, str(error), problems_of(error))


@pytest.mark.parametrize("text", ["", "Plain {text}, with header=True."])
def test_an_error_may_be_plain_text(text):
    assert str(DeckError(text)) == text


def test_a_warning_is_plain_text_in_python_and_names_a_field_in_the_dialog(upload):
    files = {"a.csv": RUSSIAN}
    with pytest.warns(UserWarning, match=r"wrong, pass encoding=\.$"):
        deck = Deck.from_files(files)
    assert [type(warning) for warning in deck.warnings] == [str]
    driver = upload(files)
    assert "wrong, set Encoding. Tick Adjust for these settings." in preview(driver)
    driver.fill("Adjust how it is read", True)
    assert preview(driver).endswith("wrong, set Encoding.</small>")


def test_the_dialog_offers_a_choice_by_its_label(upload):
    driver = upload({"a.csv": "ад;hell\n".encode("cp1251")})
    assert "The encoding is unclear" in preview(driver)
    driver.fill("Adjust how it is read", True)
    driver.fill("Encoding", "Cyrillic (cp1251)")
    assert "ад</td>" in preview(driver)


def test_the_dialog_leaves_the_users_own_words_alone(upload):
    shown = preview(upload({"header=True .csv": b"a,b\nc,\n"}))
    assert "header=True .csv: There is no back in line 2." in shown
    assert "Tick Adjust" not in shown
