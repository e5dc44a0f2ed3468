"""One problem, as data and in words."""

import pickle

import pytest

from puzzles_widgets.decks.deck import problems_of
from puzzles_widgets.decks.problems import Setting
from puzzles_widgets.memory import Deck, DeckError


def refusal(files):
    with pytest.raises(DeckError) as caught:
        Deck.from_files(files)
    return caught.value


def test_an_error_has_a_cause_a_place_and_a_fix():
    error = refusal({"a.csv": b"sun\nmoon\nstar\n"})
    (problem,) = problems_of(error)
    assert problem.cause == "There is only one column, so the cards have no backs."
    assert problem.place == ("a.csv",)
    assert problem.settings[-1] == Setting("columns", 1)
    assert str(error).endswith("For words that match themselves, pass columns=1.")


def test_an_error_pickles_whole():
    error = refusal({"a.csv": b"sun\nmoon\nstar\n"})
    copy = pickle.loads(pickle.dumps(error))
    assert (type(copy), str(copy), problems_of(copy)) == (DeckError, str(error), problems_of(error))


@pytest.mark.parametrize("text", ["", "Plain {text}, with header=True."])
def test_an_error_may_be_plain_text(text):
    assert str(DeckError(text)) == text
