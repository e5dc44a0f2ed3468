"""What pupils do at real tables, as the teacher's page and the CSV then have it."""

import pytest

from puzzles_widgets.memory import Deck
from tests.server.classroom.recorded import Teacher
from tests.server.last_stone import LastStone
from tests.server.lesson import MEMORY, play

STONES = f"game={LastStone.name}"


@pytest.fixture
def teacher(school):
    school.arrive("Ann", "Bo")
    return Teacher(school.records, school.games, school.lobby.library)


def test_an_opened_file_and_a_smaller_game_win_no_place(school, teacher):
    address = school.begin(MEMORY)
    ann = school.open("ann", address)
    nearly = ann.match
    faces = nearly.state.faces
    for face in "dog", "Hund", "cat", "Katze", "cow":
        nearly = nearly.play(faces.index(face))
    ann.do(ann.widget.resume, nearly.play(faces.index("Kuh")))
    assert school.run(teacher.rows()) == []
    ann.do(ann.widget.resume, nearly)
    ann.turn("Kuh")
    bo = school.open("bo", address)
    bo.do(bo.widget.new_game, pairs=1)
    bo.finish()
    assert school.run(teacher.shown(is_projected=True))["top"] == [""]
    assert school.run(teacher.rows("whole", "seconds", "why_not")) == [
        ("no", "", "begun elsewhere"),
        ("yes", "1", "other size"),
    ]


def test_a_deal_that_a_pupil_has_seen_wins_no_place(school, teacher):
    school.begin(f"{MEMORY}&seed=1")
    for misses, more in (2, ""), (0, "&flip_back=1"):
        ann = school.open("ann", f"{MEMORY}&seed=1{more}")
        ann.turn(*["dog", "cat"] * misses)
        ann.finish()
    assert school.run(teacher.shown())["standings"] == ["Ann 1 +0.7 0:09"]
    assert school.run(teacher.rows("why_not")) == [("",), ("deal seen before",)]


def test_a_pupils_own_deck_is_not_the_lessons_whatever_it_is_called(school, teacher):
    ann = school.open("ann", school.begin(MEMORY))
    ann.do(ann.widget.new_game, deck=Deck({"a": "A", "b": "B", "c": "C"}, name="Words"))
    ann.finish()
    assert school.run(teacher.rows("deck", "why_not")) == [("Words", "other deck")]


def test_undo_after_the_end_adds_a_result_that_is_not_whole(school, teacher):
    ann = school.open("ann", school.begin(f"{STONES}&stones=2"))
    ann.click(2)
    ann.press("Undo")
    assert school.run(teacher.rows("whole")) == [("yes",)]
    ann.click(2)
    assert school.run(teacher.rows("whole", "why_not")) == [("yes", ""), ("no", "undone")]


@pytest.mark.parametrize("link", [MEMORY, "game=dots-and-boxes&rows=1&cols=1&opponent=expert"])
def test_pupils_who_are_paired_off_count(school, teacher, link):
    school.begin(link)
    [room] = school.pair_off().rooms
    play(*(school.open(device, f"room={room.code}") for device in room.devices))
    assert school.run(teacher.rows("room", "counted")) == [(room.code, "yes")]
    assert "2 have finished" in school.run(teacher.shown())["heading"][0]


def test_a_pupil_who_waits_for_a_friend_is_not_said_to_play_both_sides(school, teacher):
    school.begin(MEMORY)
    school.open("ann", f"{MEMORY}&opponent=friend")
    [board] = school.run(teacher.shown())["boards"]
    assert board.startswith("Ann")
    assert "Does not count" not in board


def test_a_namesake_keeps_her_number_in_every_lesson(school, teacher):
    school.records.set_name("another", "Ann")
    school.open("another", school.begin(MEMORY)).finish()
    assert school.run(teacher.rows("pupil")) == [("Ann (2)",)]
