"""Class lists, and merging pupils while they play."""

import pytest

from puzzles_widgets.server.classroom.class_list import additions, names_in
from puzzles_widgets.server.records import Pupil
from tests.server.classroom.recorded import Teacher
from tests.server.lesson import MEMORY, School, play


@pytest.mark.parametrize(
    "text",
    [
        "\ufeffAnn Lee\r\n\r\n  Zoë\u00a0Li \r\n",
        "Class 7b:\n1. Ann Lee\n2) Zoë Li",
        "• Ann Lee,\n• Zoë Li",
        "Name\nAnn Lee\nZoë Li",
        "Ann Lee, Zoë Li",
        "To: Ann Lee <ann@school.example>; Zoë Li <z@school.example>;",
        '"Ann Lee" <ann@school.example>,\n"Zoë Li" <z@school.example>',
        "1\tAnn\tLee\tF\t7b\tann@school.example\n2\tZoë\tLi\tF\t7b\tz@school.example",
        "Klasse 7b\nNr.\tName\tVorname\tOrt\n1\tLee\tAnn\tKiel\n2\tLi\tZoë\tUlm",
        "Surname,First name,Born\nLee,Ann,2014\nLi,Zoë,2013",
        "Ann;Lee\nZoë;Li",
    ],
)
def test_a_list_is_read_as_it_comes(text):
    assert names_in(text) == ["Ann Lee", "Zoë Li"]


def test_a_comma_may_be_within_a_name():
    assert names_in("Lee, Ann\nLi, Zoë") == names_in("Lee, Ann; Li, Zoë") == ["Lee, Ann", "Li, Zoë"]
    assert names_in("李明、王芳") == ["李明", "王芳"]
    assert names_in("") == names_in("1\n--\n") == []


def test_pasting_again_adds_only_the_new_names_and_namesakes():
    pupils = [Pupil(name, name, 0, 0, False) for name in ("ann lee", "Bo", "Wei Li")]
    names = ["Lee, Ann", "Bo", "Bo", "Li Wei", "Wei Li"]
    assert additions(names, pupils) == (["Bo", "Li Wei"], pupils)


def test_merged_pupils_have_one_standing_and_go_on_with_their_game(school):
    school.arrive("Ann", "Annie")
    teacher = Teacher(school.records, school.games, school.lobby.library)
    address = school.begin(MEMORY)
    school.open("ann", address).finish()
    school.open("annie", f"{MEMORY}&flip_back=1").finish()
    annie = school.open("annie", address)
    annie.turn("dog")
    assert len(school.run(teacher.shown())["standings"]) == 2
    school.run(school.lobby.merge_pupils("annie", "ann"))
    assert "Reload" in annie.told
    assert school.open("ann", address).match == annie.match
    [standing] = school.run(teacher.shown())["standings"]
    assert standing.startswith("Ann 2")
    assert school.run(teacher.rows("pupil")) == [("Ann",), ("Ann",)]


def test_a_merged_pupil_keeps_a_rooms_seat_through_a_restart(school, start):
    school.arrive("Annie", "Bo")
    school.begin(MEMORY)
    [room] = school.pair_off().rooms
    address = f"room={room.code}"
    play(*(school.open(device, address) for device in room.devices), moves=2)
    school.arrive("Ann")
    school.run(school.lobby.merge_pupils("annie", "ann"))
    play(school.open("ann", address), school.open("bo", address), moves=1)
    school = start(School)
    pages = [school.open(device, address) for device in ("ann", "bo")]
    assert len(pages[0].match.moves) == 3
    play(*pages)
    teacher = Teacher(school.records, school.games, school.lobby.library)
    [row] = school.run(teacher.rows("pupil", "opponent", "counted"))
    assert sorted(row) == ["Ann", "Bo", "yes"]
    school.run(school.lobby.merge_pupils("bo", "ann"))
    assert school.run(teacher.rows("counted")) == [("no",)]
