"""Packages that Anki's own library and genanki made, with anki/make.py."""

import io
import json
import pickle
import sqlite3
import sys
import zipfile
from contextlib import closing
from pathlib import Path

import pytest
import zstandard

from puzzles_widgets.decks.readers.anki import package as anki_package
from puzzles_widgets.memory import Deck, DeckError

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

ANKI = Path(__file__).parents[1] / "anki"
BASICS = [
    ("salt & pepper", "sel et poivre"),
    ("pear", "la poire"),
    ("plum", "la prune"),
    ("[…] is in Peru", "Lima"),
    ("Lima is in [country]", "Peru"),
]
MEDIA = [("red dot.png", "red"), ("green", "grün.png"), ("tone.mp3", "A")]
JAPANESE = [("山", "mountain"), ("川", "river"), ("空", "sky")]
FORMATS = pytest.mark.parametrize("name", ["legacy.apkg", "current.apkg", "current.colpkg"])


def named(deck):
    return [tuple(getattr(face, "name", face) for face in pair) for pair in deck]


def repacked(name, changes):
    """An upload of a sample with some files changed, each by a function of its contents."""
    data = io.BytesIO()
    with zipfile.ZipFile(ANKI / name) as old, zipfile.ZipFile(data, "w") as new:
        for path in old.namelist():
            new.writestr(path, changes.get(path, bytes)(old.read(path)))
    return {name: data.getvalue()}


@pytest.fixture
def altered(tmp_path):
    """The legacy package, after some SQL."""

    def altered(script):
        def change(data):
            (tmp_path / "db").write_bytes(data)
            with closing(sqlite3.connect(tmp_path / "db")) as database:
                database.executescript(script)
            return (tmp_path / "db").read_bytes()

        return repacked("legacy.apkg", {"collection.anki21": change})

    return altered


@FORMATS
def test_each_type_of_note_gives_its_question_and_answer(name):
    deck = Deck.load(ANKI / name)
    assert (deck.name, named(deck)) == ("Course", BASICS + MEDIA + JAPANESE)
    assert ["'Kanji', 'Audio' and 'English'" in warning for warning in deck.warnings] == [True]
    assert Deck.from_files({"upload": (ANKI / name).read_bytes()}).pairs[:5] == tuple(BASICS)


@FORMATS
def test_pictures_and_sounds_are_dealt(name):
    deck = pickle.loads(pickle.dumps(Deck.load(ANKI / name)))
    assert deck.pairs[7][0].read() == (ANKI.parent / "sounds/tone.mp3").read_bytes()
    fronts = {getattr(front, "name", front): front for front, _ in deck.deal(len(deck))}
    assert fronts["red dot.png"].media_type == "image/webp"
    assert fronts["pear"].sound == fronts["山"].sound == fronts["tone.mp3"]


@FORMATS
def test_a_subdeck_and_fields_can_be_chosen(name):
    assert named(Deck.load(ANKI / name, sheet="media")) == MEDIA
    assert named(Deck.load(ANKI / name, sheet=2)) == JAPANESE
    assert named(Deck.load(ANKI / name, sheet="2")) == JAPANESE
    assert Deck.load(ANKI / name, sheet="Course::Japanese", columns=(5, 4)).pairs[1] == (
        "かわ",
        "川",
    )
    deck = Deck.load(ANKI / name, columns=("Kana", "english"))
    assert deck.pairs == (("やま", "mountain"), ("かわ", "river"), ("そら", "sky"))
    assert "Left out notes 1, 2, 3" in deck.warnings[0]
    with pytest.raises(DeckError, match=r"no deck 'Verbs', only 'Course::Basics'"):
        Deck.load(ANKI / name, sheet="Verbs")
    with pytest.raises(DeckError, match="No column is headed 'Gloss'"):
        Deck.load(ANKI / name, columns=("Gloss", "Front"))


def test_a_recording_that_comes_with_the_meaning_is_of_the_word(altered):
    moved = "replace(replace(models, '{{Audio}}', ''), '{{Kana}}', '{{Kana}}{{Audio}}')"
    word, meaning = Deck.from_files(altered(f"update col set models = {moved}")).pairs[-3]
    assert (word.sound.name, type(meaning)) == ("tone.mp3", str)


def test_a_picture_is_the_face_where_every_note_asks_the_same():
    deck = Deck.load(ANKI / "genanki.apkg")
    assert (named(deck), deck.warnings) == ([("red.png", "red"), ("blue.png", "blue")], ())


def test_a_side_keeps_its_words_its_picture_and_its_sound(altered):
    parts = "replace(flds, '<img', 'rot [sound:tone.mp3]<img')"
    face, _ = Deck.from_files(altered(f"update notes set flds = {parts}")).pairs[5]
    assert (face.text, face.picture.name, face.sound.name) == ("rot", "red dot.png", "tone.mp3")


def test_a_package_exported_without_its_media():
    deck = Deck.from_files(repacked("legacy.apkg", {"media": lambda _: b"{}"}))
    assert named(deck) == BASICS + JAPANESE
    assert "Left out notes 5, 6 and 7" in " ".join(deck.warnings)


def test_the_names_of_media_lead_nowhere(tmp_path):
    (tmp_path / "red dot.png").write_text("private")
    names = json.dumps({str(tmp_path / "red dot.png"): "red dot.png", "../0": "grün.png"})
    deck = Deck.from_files(repacked("legacy.apkg", {"media": lambda _: names}))
    assert "('red dot.png', 'grün.png'" in " ".join(deck.warnings)


@pytest.mark.parametrize(
    "script",
    [
        """alter table notes rename to old; create view notes as with recursive n(id) as
        (select 1 union all select id from n) select id, 1 mid, '' flds from n""",
        "drop table notes; create table notes (id, mid, flds as (hex(zeroblob(1e8))))",
        "update col set models = '[]'",
    ],
)
def test_a_collection_cannot_run_its_own_sql(altered, script):
    with pytest.raises(DeckError, match="package is damaged"):
        Deck.from_files(altered(script))


def test_unpacking_is_bounded(monkeypatch):
    monkeypatch.setattr(anki_package, "_MOST_COLLECTION_BYTES", 2_000_000)
    bomb = zstandard.compress(bytes(10**7))
    with pytest.raises(DeckError, match="over the limit of 2 MB of notes"):
        Deck.from_files(repacked("current.apkg", {"collection.anki21b": lambda _: bomb}))
    deck = Deck.from_files(repacked("current.apkg", dict.fromkeys("012", lambda _: bomb)))
    assert named(deck) == BASICS + JAPANESE


def test_too_many_notes_suggest_a_subdeck(monkeypatch):
    monkeypatch.setattr(anki_package, "MOST_PAIRS", 5)
    with pytest.raises(DeckError, match=r"10 notes.*sheet='Course::Media'"):
        Deck.load(ANKI / "current.apkg")
    assert len(Deck.load(ANKI / "current.apkg", sheet="Course::Media")) == 3


def test_only_the_current_format_needs_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "zstandard", None)
    assert named(Deck.load(ANKI / "legacy.apkg", sheet="Basics")) == BASICS
    with pytest.raises(DeckError, match="decks extra"):
        Deck.load(ANKI / "current.apkg")
