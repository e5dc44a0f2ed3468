"""A deck as a notebook shows it."""

from collections import deque
from pathlib import Path

import ipywidgets
import pytest

from puzzles_widgets.deck_editor import notebook
from puzzles_widgets.memory import Deck, Face, Figure
from puzzles_widgets.ui.controls import close_tree
from tests.deck_editor.table_page import TablePage

PHOTO = Path(__file__).parents[1] / "decks/samples/17_phone_photos/red.JPG"
VIEW = "application/vnd.jupyter.widget-view+json"
WIDGETS = ipywidgets.widgets.widget._instances


@pytest.fixture
def outputs(monkeypatch):
    published = []
    monkeypatch.setattr(notebook, "publish_display_data", published.append)
    monkeypatch.setattr(notebook, "_open", deque())
    yield published
    for holder in notebook._open:
        close_tree(holder)


def test_a_deck_is_a_table_with_its_left_out_rows_and_cannot_be_changed_there(outputs):
    Deck.parse("Front,Back\ndog,Hund\ncat,Katze")._ipython_display_()
    still, live = outputs
    assert "Katze" in still["text/html"]
    page = TablePage(WIDGETS[live[VIEW]["model_id"]])
    assert page.texts == [("Front", "Back"), ("dog", "Hund"), ("cat", "Katze")]
    assert page.overview["leftOut"] == [0]
    with pytest.raises(ValueError, match="cannot be changed"):
        page.ask("drop", index=1)


def test_the_plain_rows_have_pictures_and_drawn_maths():
    page = Deck({PHOTO: "$x^2$", Face("sol", Figure("sun")): "sun"})._repr_html_()
    assert '<img alt="red.JPG" src="data:image/webp' in page
    assert page.count("data:image/svg+xml") == 2
    assert ">$x^2$" not in page


def test_looking_at_many_decks_keeps_only_the_latest_tables(outputs, monkeypatch):
    monkeypatch.setattr(notebook, "_MOST_TABLES", 2)
    counts = []
    for number in range(5):
        Deck({number: "x"})._ipython_display_()
        counts.append(len(WIDGETS))
    assert counts[0] < counts[1] == counts[4]
