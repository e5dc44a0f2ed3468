"""Who knows which words: the grid, a pupil's page, the scores and the next deck."""

import csv
import io
import json
import re
import zipfile
from html import unescape
from pathlib import Path

import pytest
from PIL import Image

from puzzles_widgets.export.homework import _with_digest
from puzzles_widgets.hosting.games import games_by_name
from puzzles_widgets.memory import Deck, Picture
from puzzles_widgets.server.classroom.words import pages
from puzzles_widgets.server.classroom.words.client import Selection, WordClient
from puzzles_widgets.server.classroom.words.spreadsheet import grid_csv
from puzzles_widgets.server.records import Scope
from tests.memory.test_face_up import dealt, finished, pick, view_of
from tests.server.classroom.test_homework import changed, drop, teacher_of
from tests.server.lesson import MEMORY, School

PAIRS = [(letter, letter * 2) for letter in "abcdefghijklmnopqrst"]
DECKS = {
    "Words": Deck(PAIRS[:3], name="Words"),
    "Five": Deck(PAIRS[:5], name="Five"),
    "Twenty": Deck(PAIRS, name="Twenty"),
    "Odd": Deck({"=1+1": "<b>two", "x": "y", "z": "w"}, name="Odd"),
}
GAMES = games_by_name(DECKS)
FIVE = "game=memory&deck=Five&face_up=True&pairs=5"
TWENTY = "game=memory&deck=Twenty&face_up=True&pairs=20"
EVERYTHING = Selection(None, Scope())
ANNS = Selection(None, Scope(device="ann"))
TITLES = {"memory": "Memory", "dots-and-boxes": "Dots and Boxes"}


@pytest.fixture
def school(start):
    school = start(School, GAMES)
    school.arrive("Ann", "Bo")
    return school


def answer(page, *faces):
    """Picks the cards with these faces."""
    for face in faces:
        page.lesson.now += 1
        page.settle()
        view = view_of(page.match)
        assert page.click(next(card for card in view.moves() if view.face(card) == face))


def finish(page):
    """Matches the rest rightly, in the order of the alphabet. So the last word is never tested."""
    while not page.match.is_over:
        view = view_of(page.match)
        front = min((view.face(card) for card in view.moves()), key=lambda face: (len(face), face))
        answer(page, front, front * 2)


def words_of(school):
    return WordClient(school.lobby, teacher_of(school).reports)


def report(school, make, *arguments, selection=EVERYTHING, page=1):
    names = school.records.names
    expected = {selection.scope.device} - {""}
    asked = pages.Asked(names, expected, True, page, {}, {}, school.lobby.library.folders)
    return school.run(words_of(school).report(selection, make, asked, *arguments))


def sheet(school, selection=EVERYTHING):
    text = report(school, grid_csv, selection=selection).decode("utf-8-sig")
    return list(csv.reader(io.StringIO(text)))


def marks(school, name, selection=EVERYTHING):
    """A pupil's column of the CSV, by the words' fronts."""
    heading, _, _, *rows = sheet(school, selection)
    column = heading.index(name)
    return {row[0]: row[column] for row in rows if row[column]}


def text_of(html):
    return " ".join(unescape(re.sub("<.*?>", " ", html)).split())


def hand_in(school, match, **changes):
    record = json.loads(match.to_json(), object_hook=_with_digest)
    drop(school, changed(match=json.dumps(record), **changes))


def set_missed(school, *, is_for_each, selection=EVERYTHING):
    link = school.run(words_of(school).next_deck(selection, is_for_each=is_for_each))
    return school.begin(link)


def fronts(page):
    return {front for front, _ in page.match.game.faces}


def test_the_grid_has_first_tries_from_lessons_homework_and_unfinished_games(school, start):
    address = school.begin(FIVE)
    ann = school.open("ann", address)
    answer(ann, "a", "bb")
    finish(ann)
    answer(school.open("bo", address), "c", "cc", "a", "dd")
    homework = finished(pick(dealt([("aa", "a"), *PAIRS[5:7]]), "a", "aa", "f", "ff"))
    hand_in(school, homework, name="ann")
    expected = [
        ["front", "back", "known", "tested", "Ann", "Bo"],
        ["", "known", "", "", "4", "1"],
        ["", "tested", "", "", "5", "3"],
        ["aa", "a", "1", "2", "right, 1 of 2 right", "wrong, unfinished"],
        ["b", "bb", "0", "1", "wrong", ""],
        ["c", "cc", "2", "2", "right", "right, unfinished"],
        ["d", "dd", "1", "2", "right", "wrong, unfinished"],
        ["f", "ff", "1", "1", "right", ""],
    ]
    assert sheet(school) == expected
    assert sheet(start(School, GAMES)) == expected


def test_a_lesson_a_span_or_a_deck_narrows_the_grid(school):
    answer(school.open("ann", school.begin(FIVE)), "a", "bb")
    first = school.records.lesson
    school.now += 1000
    between = school.now
    answer(school.open("ann", school.begin(TWENTY)), "a", "aa", "t", "tt")
    assert marks(school, "Ann", Selection(first, Scope())).keys() == {"a", "b"}
    assert marks(school, "Ann", Selection(None, Scope(until=between))).keys() == {"a", "b"}
    assert marks(school, "Ann", Selection(None, Scope(since=between))).keys() == {"a", "t"}
    assert marks(school, "Ann", Selection(None, Scope(), "Five")) == {
        "a": "right, 1 of 2 right, unfinished",
        "b": "wrong, unfinished",
    }


def test_the_grid_follows_each_move_and_a_new_game_hides_no_miss(school, start):
    address = school.begin(FIVE)
    ann = school.open("ann", address)
    answer(ann, "c", "cc")
    assert marks(school, "Ann").keys() == {"c"}
    answer(ann, "a", "bb")
    assert marks(school, "Ann").keys() == {"a", "b", "c"}
    ann.do(ann.widget.new_game)
    school = start(School, GAMES)
    assert marks(school, "Ann").keys() == {"a", "b", "c"}
    assert not school.open("ann", address).match.moves
    assert school.run(teacher_of(school).rows()) == []


def test_a_game_that_goes_on_in_the_next_lesson_counts_for_its_own(school):
    ann = school.open("ann", school.begin(FIVE))
    answer(ann, "a", "bb")
    school.begin(MEMORY)
    finish(ann)
    assert ann.pupil["void"] == ""
    assert school.run(teacher_of(school).rows("lesson", "counted")) == [("1", "yes")]
    assert marks(school, "Ann")["a"] == "wrong"


def test_face_down_games_and_those_that_do_not_count_test_no_word(school):
    school.open("ann", school.begin(MEMORY)).finish()
    school.begin(FIVE)
    answer(school.open("ann", TWENTY), "a", "bb")
    hand_in(school, finished(dealt(PAIRS[:3])), name="Bo", void="helped")
    assert report(school, pages.grid) == ("", [], False)
    assert school.run(words_of(school).next_deck(EVERYTHING, is_for_each=False)) == ""


def test_merged_pupils_share_a_column_and_a_removed_one_has_none(school):
    school.arrive("Annie")
    address = school.begin(FIVE)
    answer(school.open("annie", address), "a", "bb")
    answer(school.open("ann", address), "a", "aa")
    answer(school.open("bo", address), "d", "dd")
    assert sheet(school)[0][4:] == ["Ann", "Annie", "Bo"]
    school.run(school.lobby.merge_pupils("annie", "ann"))
    school.run(school.lobby.remove_pupil("bo"))
    heading, _, _, *rows = sheet(school)
    assert heading[4:] == ["Ann"]
    assert [row[:4] for row in rows] == [["a", "aa", "1", "1"], ["b", "bb", "0", "1"]]
    assert marks(school, "Ann", ANNS).keys() == {"a", "b"}


def test_users_text_stays_text(school):
    school.records.set_name("ann", "@<i>Ann")
    page = school.open("ann", school.begin("game=memory&deck=Odd&face_up=True&pairs=3"))
    answer(page, "=1+1", "<b>two")
    heading, _, _, row = sheet(school)
    assert (heading[4], row[0]) == ("'@<i>Ann", "'=1+1")
    html = report(school, pages.grid).html
    html += report(school, pages.progress, TITLES, selection=ANNS)
    assert (html.count("&lt;b&gt;two"), html.count("<b>two"), html.count("<i>Ann")) == (2, 0, 0)


def test_a_long_grid_has_pages(school, monkeypatch):
    monkeypatch.setattr(pages, "ON_A_PAGE", 2)
    answer(school.open("ann", school.begin(FIVE)), "a", "aa", "b", "cc")
    assert "Ann 33% 1/ 3 a aa 1/1 ✓* b bb 0/1 ✕* ✓" in text_of(report(school, pages.grid).html)
    assert "1/ 3 c cc 0/1 ✕* ✓" in text_of(report(school, pages.grid, page=9).html)


def test_a_pupils_page_has_their_scores_their_words_and_their_games(school):
    address = school.begin(FIVE)
    answer(school.open("bo", address), "d", "ee")
    ann = school.open("ann", address)
    for tries in ("a", "bb", "c", "dd"), ("a", "bb"):
        answer(ann, *tries)
        finish(ann)
        ann.do(ann.widget.new_game)
    answer(ann, "a", "aa")
    html = report(school, pages.progress, TITLES, selection=ANNS)
    assert re.search('points="(.*?) "', html)[1] == "25.00,100 75.00,50"
    words, games = text_of(html).split(" Games ")
    assert words.endswith("Not known yet ✕ 1 b bb Known ✓ 3 a aa c cc d dd")
    assert games == "Five Not finished ✓ 1/1 Five 50% Replay Five 0% Replay"


def test_every_report_gives_a_face_up_game_its_percentage(school):
    address = school.begin(FIVE)
    ann = school.open("ann", address)
    answer(ann, "a", "bb")
    finish(ann)
    finish(school.open("bo", address))
    teacher = teacher_of(school)
    shown = school.run(teacher.shown())
    assert [re.findall(r"Ann|Bo|\d+%", row) for row in shown["standings"]] == [
        ["Bo", "100%"],
        ["Ann", "50%"],
    ]
    assert [re.search(r"\d+%", row)[0] for row in shown["results"]] == ["100%", "50%"]
    assert [re.search(r"\w+ ✓ \d+%", row)[0] for row in shown["boards"]] == [
        "Ann ✓ 50%",
        "Bo ✓ 100%",
    ]
    assert school.run(teacher.shown(is_projected=True))["top"] == ["Bo 100% Ann 50%"]
    assert school.run(teacher.rows("pupil", "percent")) == [("Ann", "50"), ("Bo", "100")]


def test_both_pupils_in_a_race_have_their_own_words_and_score(school):
    school.begin(FIVE)
    [room] = school.pair_off().rooms
    first, second = (school.open(device, f"room={room.code}") for device in room.devices)
    first.settle()
    for page, faces in (first, ("a", "bb")), (second, ("a", "aa")):
        answer(page, *faces)
    loser, winner = (school.records.names[device] for device in room.devices)
    assert marks(school, loser) == dict.fromkeys("ab", "wrong, unfinished")
    assert marks(school, winner) == {"a": "right, unfinished"}


@pytest.fixture
def after_a_lesson(school):
    """Ann has missed s and t, and Bo q and r."""
    address = school.begin(TWENTY)
    for device, faces in ("ann", ("s", "tt")), ("bo", ("q", "rr")):
        page = school.open(device, address)
        answer(page, *faces, *(face for pair in PAIRS[:12] for face in pair))
    return school


def test_the_class_gets_its_missed_words_filled_to_a_round(after_a_lesson, start):
    address = set_missed(after_a_lesson, is_for_each=False)
    school = start(School, GAMES)
    ann = school.open("ann", address)
    assert (ann.match.game.face_up, fronts(ann)) == (True, set("qrstabcdefgh"))
    assert ann.pupil["void"] == ""
    assert not list(school.lobby.library.teacher_decks.brought())


def test_each_pupil_gets_their_own_words_which_count(after_a_lesson, start):
    address = set_missed(after_a_lesson, is_for_each=True)
    answer(after_a_lesson.open("bo", address), "q", "qq")
    school = start(School, GAMES)
    school.arrive("Cy")
    ann = school.open("ann", address)
    assert fronts(ann) == set("stqrabcdefgh")
    assert len(fronts(school.open("cy", address))) == 12
    answer(ann, "s", "ss", "t", "tt")
    finish(ann)
    rows = school.run(teacher_of(school).rows("deck", "counted", "percent"))
    assert rows == [("Missed pairs (for each pupil)", "yes", "100")]
    assert marks(school, "Ann")["s"] == "right, 1 of 2 right"
    assert not list(school.lobby.library.teacher_decks.brought())

    school.begin(FIVE)
    school = start(School, GAMES)
    bo = school.open("bo", address)
    answer(bo, "r", "rr")
    assert marks(school, "Bo")["r"] == "right, 1 of 2 right, unfinished"


def test_pupils_who_missed_different_words_get_different_decks(school):
    address = school.begin(TWENTY)
    for device, pairs in ("ann", PAIRS[:14]), ("bo", PAIRS[6:]):
        page = school.open(device, address)
        for (front, _), (_, back) in zip(pairs[::2], pairs[1::2], strict=True):
            answer(page, front, back)
    address = set_missed(school, is_for_each=True)
    assert fronts(school.open("ann", address)) == set("abcdefghijklmn")
    assert fronts(school.open("bo", address)) == set("ghijklmnopqrst")
    decks = school.lobby.library.teacher_decks
    school.run(school.lobby.remove_pupil("bo"))
    assert len(decks) == 2  # the class's and Ann's


def test_a_pupils_page_lists_the_games_that_version_1_recorded(start, tmp_path):
    with zipfile.ZipFile(Path(__file__).parent / "reports/version-1-killed.zip") as archive:
        archive.extractall(tmp_path)
    school = start(School)
    html = report(school, pages.progress, TITLES, selection=ANNS)
    results = school.run(teacher_of(school).rows("id", "pupil", "opponent"))
    anns = {game_id for game_id, *names in results if "Ann" in names}
    assert set(re.findall(r"replay\?id=(\w+)", html)) == anns != set()
    assert "No words were tested here" in html


def photo(name, colour):
    Image.new("RGB", (8, 8), colour).save(stream := io.BytesIO(), "PNG")
    return Picture(name, stream.getvalue(), "image/png")


@pytest.mark.parametrize("is_in_library", [False, True])
def test_the_missed_photos_of_homework_are_set_if_the_library_has_them(school, is_in_library):
    pairs = [(colour, photo(f"{colour}.png", colour)) for colour in ("red", "blue", "green")]
    match = finished(pick(dealt(pairs), "red", pairs[1][1]))
    if is_in_library:
        school.lobby.library.start_of(match)
    hand_in(school, match, name="Ann")
    assert marks(school, "Ann") == {"red": "wrong", "blue": "wrong", "green": "right"}
    assert report(school, pages.grid).html.count('class="icon"') == 3 * is_in_library
    homework = Selection(school.records.lessons[1], Scope())
    link = school.run(words_of(school).next_deck(homework, is_for_each=True))
    assert bool(link) == is_in_library
    if link:
        ann = school.open("ann", school.begin(link))
        assert (fronts(ann), ann.pupil["void"]) == ({"red", "blue", "green"}, "")
