"""The decks that a teacher keeps, from the forms that add, edit and set them."""

import errno
import io
import shutil
from pathlib import Path

import pytest
from PIL import Image

from puzzles_widgets import GameWidget
from puzzles_widgets.decks.names import shown_deck_name
from puzzles_widgets.hosting.errors import CommandError
from puzzles_widgets.memory import Deck
from puzzles_widgets.server.classroom.teacher_session import TeacherSession
from puzzles_widgets.server.library import shelf as shelf_module
from puzzles_widgets.server.library.shelf import Shelf
from tests.deck_editor.table_page import TablePage
from tests.server.lesson import School, TeacherPage

TONE = (Path(__file__).parents[2] / "decks/sounds/tone.mp3").read_bytes()
TIERE = {"Tiere.csv": b"dog,Hund\ncat,Katze\n"}
MORE_TIERE = {"Tiere.csv": b"dog,Hund\ncat,Katze\ncow,Kuh\n"}


def with_media():
    picture = io.BytesIO()
    Image.new("RGB", (40, 40), "red").save(picture, "PNG")
    words = b"Front,Back\nred.png,rot\ntone.mp3,Ton\n$x^2$,Quadrat\n"
    return {"Bunt.csv": words, "red.png": picture.getvalue(), "tone.mp3": TONE}


def shelf_of(school):
    return school.lobby.library.shelf


def sizes(school):
    return {entry.name: entry.pairs for entry in shelf_of(school).entries()}


def in_task(school, work):
    async def run():
        return await school.lobby.run_task(work)

    return school.run(run())


def deck_form(school, subject):
    page = TeacherPage(school, "teacher", "en")
    page.owner = school.call(TeacherSession, school.lobby, page.session)
    school.run(page.owner.show_deck(shelf_of(school).named(subject) or subject))
    page.widget = next(w for w in page.session._widgets if isinstance(w, GameWidget))
    return page


def in_the_library(school, files):
    form = deck_form(school, "upload")
    form.upload("Choose Files", files)
    return form, "Save the deck"


def in_a_lesson(school, files):
    form = school.form("memory")
    form.fill("Deck", "Upload a list or photos…")
    form.upload("Choose Files", files)
    return form, "Start the lesson"


def bring(way, school, files):
    form, confirm = way(school, files)
    form.press(confirm)
    return form


def answer(form, choice):
    form.do(setattr, form.owner._form._naming._answer, "value", choice)


@pytest.mark.parametrize("way", [in_the_library, in_a_lesson])
@pytest.mark.parametrize(
    ("choice", "kept"), [("replace", {"Tiere": 3}), ("keep", {"Tiere": 2, "Tiere 2": 3})]
)
def test_a_deck_that_comes_again_is_asked_about(school, way, choice, kept):
    bring(way, school, TIERE)
    form, confirm = way(school, MORE_TIERE)
    form.press(confirm)
    assert (sizes(school), "GoTo" in form.received) == ({"Tiere": 2}, False)
    answer(form, choice)
    form.press(confirm)
    assert (sizes(school), "GoTo" in form.received) == (kept, True)


def test_a_pasted_deck_takes_the_name_that_is_typed(school):
    form = deck_form(school, "paste")
    form.fill("List", "one, eins\ntwo, zwei")
    form.fill("Name", "  Zahlen ~2")
    form.press("Save the deck")
    assert sizes(school) == {"Zahlen": 2}


def test_an_edit_makes_a_new_version_and_leaves_the_old_lesson_alone(school, start):
    bring(in_a_lesson, school, TIERE)
    school.arrive("Ann")
    school.open("ann", "lesson=1").turn("dog", "Hund")
    form = deck_form(school, "Tiere")
    form.do(TablePage(form.widget).edit, 1, {2: "Kater"})
    form.leave()
    deck_form(school, "Tiere").press("Save the deck")  # as after a reload
    for _ in range(2):
        school.form("memory").press("Start the lesson")
        assert school.lobby.lesson_link().options["deck"] == "Tiere~2"
    assert shown_deck_name("Tiere~2") == "Tiere"
    in_task(school, lambda: shelf_of(school).remove(shelf_of(school).named("Tiere")))

    school = start(School)
    decks = school.lobby.library.teacher_decks
    assert {name: decks[name].pairs[1][1] for name in decks} == {
        "Tiere": "Katze",
        "Tiere~2": "Kater",
    }
    assert school.open("ann", "lesson=1").match.scores[0] == 1
    assert sizes(school) == {}


def test_pictures_and_sounds_outlast_a_lesson_an_edit_and_the_deck(school, start, tmp_path):
    bring(in_a_lesson, school, with_media()).leave()
    school.run(school.lobby.delete_lesson(school.records.lesson))
    school = start(School)
    form = deck_form(school, "Bunt")
    form.do(TablePage(form.widget).edit, 0, {2: "red"})
    form.fill("Name", "Farben")
    form.press("Save the deck")
    assert sizes(school) == {"Farben": 3}
    form = school.form("memory")
    form.fill("Deck", "Farben")
    form.press("Start the lesson")

    school = start(School)
    in_task(school, lambda: shelf_of(school).remove(shelf_of(school).named("Farben")))
    assert [path.name for path in (tmp_path / "library").rglob("*.*")] == ["index.json"]
    assert not list((tmp_path / "library/media").iterdir())
    dealt = in_task(school, lambda: school.lobby.library.teacher_decks["Farben"].deal(3))
    fronts = {back: front for front, back in dealt}
    assert Image.open(io.BytesIO(fronts["red"].data)).convert("RGB").getpixel((5, 5))[0] > 240
    assert fronts["Ton"].data in TONE


def test_the_next_lesson_fits_a_deck_that_has_shrunk(school):
    bring(in_a_lesson, school, MORE_TIERE)
    form, confirm = in_the_library(school, TIERE)
    answer(form, "replace")
    form.press(confirm)
    school.form("memory").press("Start the lesson")
    assert school.lobby.lesson_link().options["pairs"] == 2


def test_two_tabs_do_not_overwrite_each_other_unasked(school):
    bring(in_the_library, school, TIERE)
    first = deck_form(school, "Tiere")
    second = deck_form(school, "Tiere")
    first.do(TablePage(first.widget).edit, 1, {2: "Kater"})
    first.press("Save the deck")
    saved = shelf_of(school).entries()
    second.press("Save the deck")
    assert (shelf_of(school).entries(), "GoTo" in second.received) == (saved, False)


def test_a_full_disk_loses_neither_the_old_deck_nor_the_new(school, monkeypatch):
    def refuse(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    bring(in_the_library, school, TIERE)
    form, confirm = in_the_library(school, MORE_TIERE)
    answer(form, "replace")
    with monkeypatch.context() as patch:
        patch.setattr(shelf_module, "write_whole", refuse)
        form.press(confirm)
    assert (sizes(school), "GoTo" in form.received) == ({"Tiere": 2}, False)
    form.press(confirm)
    assert sizes(school) == {"Tiere": 3}


def test_the_decks_of_old_lessons_are_taken_in_once_but_not_missed_pairs(school, tmp_path):
    decks = school.lobby.library.teacher_decks
    old = Path(__file__).parents[1] / "library/decks-v1"
    shutil.copytree(old, tmp_path / "decks", dirs_exist_ok=True)
    decks.set_names(["Wörter"])
    for name in "Missed pairs", "Verfehlte Paare", "Verfehlte Paare":
        in_task(school, lambda name=name: decks.add(Deck({"a": "b"}, name=name), []))
    shelf = shelf_of(school)
    in_task(school, lambda: shelf.adopt("7b", decks))
    assert list(sizes(school)) == ["Wörter"]
    assert len(in_task(school, lambda: shelf.load(shelf.named("Wörter")).deal(5))) == 5
    in_task(school, lambda: shelf.remove(shelf.named("Wörter")))
    in_task(school, lambda: shelf.adopt("7b", decks))
    assert sizes(school) == {}


def test_an_index_of_version_1_opens_and_a_damaged_one_is_refused(tmp_path):
    entry = '{"name": "Tiere", "id": "ab", "pairs": 2, "most_pairs": 2, "changed": 1.5}'
    text = f'{{"version": 1, "decks": [{entry}], "adopted": [""]}}'
    (tmp_path / "index.json").write_text(text)
    assert Shelf(tmp_path).entries() == [("Tiere", "ab", 2, 2, 1.5)]
    (tmp_path / "index.json").write_text(text[:40])
    with pytest.raises(CommandError, match="is damaged"):
        Shelf(tmp_path).entries()
