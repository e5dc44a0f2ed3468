"""Correcting a draft, and carrying the corrections over to another reading."""

import io
import pickle

import pytest
from PIL import Image

from puzzles_widgets.decks.deck import draft_of
from puzzles_widgets.decks.judgement.sides import Sides
from puzzles_widgets.decks.reader import draft_of_text, draft_of_uploads
from puzzles_widgets.decks.reading import Options
from puzzles_widgets.memory import Deck, DeckError, Face, Figure

ANIMALS = "dog\tHund\ncat\tKatze\ncow\tKuh"
SWAPPED = Sides((2,), (1,))


def read(text):
    return draft_of_text(text, Options())


def png(colour):
    Image.new("RGB", (8, 8), colour).save(data := io.BytesIO(), "PNG")
    return data.getvalue()


def test_corrections_survive_other_sides_and_pickling_and_leave_the_first_draft_alone():
    first = read(ANIMALS)
    draft = first.edited(0, {1: "hound"}).edited(0, {2: "Rüde"}).dropped(1).added({1: "a", 2: "b"})
    swapped = pickle.loads(pickle.dumps(draft)).with_sides(SWAPPED)
    assert swapped.pairs == [("Rüde", "hound"), ("Kuh", "cow"), ("b", "a")]
    assert first.pairs[0] == ("dog", "Hund")


def test_a_dropped_row_comes_back_as_it_was_edited():
    draft = read(ANIMALS).edited(1, {2: "Kater"}).dropped(1)
    assert draft.can_keep(1)
    assert draft.kept(1).pairs[1] == ("cat", "Kater")


def test_of_two_equal_rows_only_one_is_dropped():
    draft = read(f"{ANIMALS}\ndog\tHund").dropped(3)
    again = read(f"pig\tSchwein\n{ANIMALS}\ndog\tHund").with_corrections(draft.corrections)
    assert [entry.is_left_out for entry in again.entries] == [False] * 4 + [True]


def test_corrections_go_to_the_same_list_and_wait_in_another():
    draft = read(ANIMALS).edited(1, {2: "Kater"}).added({1: "a", 2: "b"}).with_sides(SWAPPED)
    other = read("red\trot\nblue\tblau").with_corrections(draft.corrections)
    assert (other.pairs, other.unused_corrections) == ([("red", "rot"), ("blue", "blau")], 2)
    longer = read(f"{ANIMALS}\npig\tSchwein").with_corrections(other.dropped(0).corrections)
    assert [front for front, _ in longer.pairs] == ["Hund", "Kater", "Kuh", "Schwein", "b"]


def test_a_correction_stays_with_its_row_when_pictures_are_uploaded():
    files = {"a.csv": b"red.png,rot\nblue.png,blau\n"}
    draft = draft_of_uploads(files, Options()).edited(0, {2: "Rot"})
    files |= {"red.png": png("red"), "blue.png": png("blue")}
    front, back = draft_of_uploads(files, Options()).with_corrections(draft.corrections).pairs[0]
    assert (front.name, back) == ("red.png", "Rot")


def test_a_dropped_photo_stays_out_when_another_is_uploaded():
    photos = {"green.png": png("green"), "red.png": png("red")}
    draft = draft_of_uploads(photos, Options()).dropped(0)
    more = draft_of_uploads({"blue.png": png("blue"), **photos}, Options())
    pairs = more.with_corrections(draft.corrections).pairs
    assert [front.name for front, _ in pairs] == ["blue.png", "red.png"]


def test_a_deck_from_python_can_be_corrected_and_keeps_its_pictures():
    draft = draft_of(Deck({Face("sol", Figure("sun")): "sun"})).edited(0, {1: "el sol"})
    assert draft.pairs == [(Face("el sol", Figure("sun")), "sun")]


def test_no_correction_takes_a_deck_past_its_limit(monkeypatch):
    draft = read(f"Front\tBack\n{ANIMALS}")
    monkeypatch.setattr("puzzles_widgets.decks.reading.MOST_PAIRS", 3)
    with pytest.raises(DeckError, match="at most"):
        draft.kept(0)
    with pytest.raises(DeckError, match="at most"):
        draft.added({1: "a", 2: "b"})
    assert len(draft.dropped(1).kept(0).pairs) == 3
