"""Homework files, from their bytes to the teacher's reports."""

import io
import json
import zipfile
from pathlib import Path

import pytest

import puzzles_widgets as pw
from puzzles_widgets.export.homework import _with_digest
from puzzles_widgets.memory import Picture
from puzzles_widgets.server.classroom.homework.marking import take_in
from puzzles_widgets.server.classroom.homework.reading import read_upload
from tests.server.classroom.recorded import Teacher
from tests.server.lesson import MEMORY, School

FILE = (Path(__file__).parent / "homework-v1.json").read_bytes()
RULES = {"memory": pw.MemoryGame}
NOW = 2e9


def changed(in_match=None, **changes):
    fields = json.loads(FILE)
    fields["match"] = json.dumps(json.loads(fields["match"]) | (in_match or {}))
    return json.dumps(fields | changes).encode()


def zipped(files):
    with zipfile.ZipFile(stream := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return stream.getvalue()


def drop(school, *files):
    works = [work for data in files for work in read_upload("a.json", data, RULES, NOW)]
    return [school.run(take_in(school.records, work)).kind for work in works]


def teacher_of(school):
    return Teacher(school.records, school.games, school.lobby.library)


def test_homework_is_listed_under_its_pupil_and_leaves_the_lesson_alone(school, start):
    school.arrive("ZOË LI")
    address = school.begin(MEMORY)
    lesson = school.records.lesson
    others = [changed(name="Bo", finished=1.9e9, void="helped")]
    others.append(changed(name="Bo", finished=1.95e9, void="changed", score=100))
    assert drop(school, FILE, *others) == ["taken", "query", "taken"]
    school = start(School)
    school.open("zoë li", address).finish()
    assert school.records.lesson == lesson
    assert school.run(teacher_of(school).rows("lesson", "pupil", "homework", "why_not")) == [
        ("1", "ZOË LI", "", ""),
        ("2", "ZOË LI", "Tiere", ""),
        ("2", "Bo", "Tiere", "helped"),
        ("2", "Bo", "Tiere", "other game"),
    ]


def test_a_copy_counts_once_until_its_assignment_or_pupil_is_erased(school):
    saved_again = json.dumps(json.loads(FILE), indent=1).encode("utf-16")
    assert drop(school, FILE, saved_again, changed(name="Bo")) == ["query", "again", "query"]
    assert school.run(teacher_of(school).rows("pupil")) == [("Zoë Li",)]
    school.run(school.lobby.delete_lesson(school.records.lessons[1]))
    assert school.records.lessons == {}
    assert drop(school, FILE) == ["taken"]
    school.run(school.lobby.remove_pupil(*school.records.names))
    assert drop(school, FILE) == ["query"]
    assert school.run(teacher_of(school).rows("pupil")) == [("Zoë Li",)]


def test_a_merged_name_is_known_next_time_and_namesakes_are_not_guessed(school):
    school.arrive("Ann", "Bo")
    school.records.set_name("another", "Bo")
    drop(school, changed(name="Annie"))
    school.run(school.lobby.merge_pupils([*school.records.names][-1], "ann"))
    drop(school, changed(name="annie", finished=1.9e9), changed(name="Bo", finished=1.95e9))
    assert school.run(teacher_of(school).rows("pupil")) == [("Ann",), ("Ann",), ("Bo (3)",)]


@pytest.mark.parametrize("is_in_library", [False, True])
def test_a_photo_is_shown_if_the_library_has_it_and_else_its_name(school, is_in_library):
    game = pw.MemoryGame(1, faces=[("Hund", Picture("dog", b"a photo", "image/png"))])
    match = pw.Match(game, moves=[0, 1])
    if is_in_library:
        school.lobby.library.start_of(match)
    drop(school, changed(json.loads(match.to_json(), object_hook=_with_digest)))
    update = json.dumps(school.run(teacher_of(school).update(school.records.lessons[1])))
    assert ("data:image/png" if is_in_library else "data:image/svg+xml") in update


BAD_FILES = {
    "empty": b"",
    "not a file that Hand In": b"\x89PNG\0\xff",
    "from Save": pw.Match(pw.MemoryGame()).to_json().encode(),
    "is damaged": FILE[:200],
    "damaged. Ask": changed(name=" "),
    "newer": changed(version=2),
    "chess, is not served": changed({"game": "chess"}),
    "does not follow the rules": changed({"moves": [0, 0]}),
    "not played to the end": changed({"moves": [0]}),
    "cannot be checked": changed({"start": {}}),
    "over 2 MB": FILE + b" " * 2_000_000,
}


def test_each_bad_file_is_named_with_its_cause_and_the_rest_go_in():
    files = {**BAD_FILES, "__MACOSX/._a": b"junk", "week/": b"", "week/a.json": FILE}
    *refusals, work = read_upload("all.zip", zipped(files), RULES, NOW)
    assert [each.file for each in refusals if each.file in each.cause] == list(BAD_FILES)
    assert (work.file, work.name) == ("week/a.json", "Zoë Li")


@pytest.mark.parametrize(("count", "size"), [(1001, 0), (11, 2_000_000)])
def test_a_zip_past_the_limits_is_refused_whole(count, size):
    data = zipped({str(number): b" " * size for number in range(count)})
    [refusal] = read_upload("all.zip", data, RULES, NOW)
    assert "1000 files and 20 MB" in refusal.cause


@pytest.mark.parametrize("time", [0, 1e300, 10**400, float("nan")])
def test_a_clock_that_is_wrong_is_not_believed(time):
    [work] = read_upload("a.json", changed(finished=time, seconds=-time - 1), RULES, NOW)
    assert (work.game.changed, work.game.began) == (NOW, None)
