import csv
import io

import pytest

from puzzles_widgets.arena.gradebook import tables
from puzzles_widgets.arena.gradebook.feedback import path_for
from puzzles_widgets.arena.gradebook.filling import filled
from puzzles_widgets.arena.gradebook.reading import read_gradebook
from puzzles_widgets.arena.submissions.platforms.records import Platform, Student
from tests.arena.gradebook.sheets import CANVAS, GERMAN_GROUPS, MOODLE


def cells(text, delimiter=","):
    return list(csv.reader(io.StringIO(text.lstrip("\ufeff"), newline=""), delimiter=delimiter))


def saved(rows, delimiter=","):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(rows)
    return text.getvalue()


@pytest.fixture
def fill(tmp_path):
    def fill(sheet, scores, assignment="bots"):
        path = tmp_path / "sheet.csv"
        path.write_bytes(sheet if isinstance(sheet, bytes) else sheet.encode())
        students = {student.name: student for student in scores}
        by_name = {student.name: score for student, score in scores.items()}
        data, notes = filled(read_gradebook(path, assignment), students, by_name)
        return data.decode(), notes

    return fill


def on_moodle(name, id="", **details):
    return Student(name, id, Platform.MOODLE, **details)


def on_canvas(name, id, **details):
    return Student(name, id, Platform.CANVAS, **details)


def column(text, index):
    return [row[index] for row in cells(text)[1:]]


@pytest.mark.parametrize(
    ("sheet", "student", "place", "mark"),
    [(MOODLE, on_moodle, (1, 4), "13.33"), (CANVAS, on_canvas, (3, 6), "666.67")],
    ids=["Moodle", "Canvas"],
)
def test_only_a_score_changes_a_cell(fill, sheet, student, place, mark):
    scores = {
        student("Ada L", "11"): 2 / 3,
        student("Zoë", "12"): None,
        student("Cy N", "13", has_files=False): 0,
        student("Di O", "14"): 1,
        student("Ed", "99"): 1,
    }
    text, notes = fill(sheet, scores)
    expected = cells(sheet)
    expected[place[0]][place[1]] = mark
    assert cells(text) == expected
    assert notes[0].startswith("Filled in 1 of 4 rows")
    assert [note.rpartition(": ")[2] for note in notes[1:]] == ["Zoë.", "Cy N.", "Di O.", "Ed."]


def test_a_score_of_nothing_is_a_mark_and_a_replaced_one_is_named(fill):
    text, notes = fill(MOODLE, {on_moodle("Zoë Müller", "12"): 0})
    assert column(text, 4) == ["", "0.00", "", "5.00"]
    assert notes[1:] == ["Had another mark, which is replaced: Zoë Müller (3.00)."]


def test_a_groups_id_is_not_taken_for_a_participants(fill):
    scores = {on_moodle("Ramp;D 1", "12"): 0.75, on_moodle("Team 11", "11"): 0.5}
    text, _ = fill(GERMAN_GROUPS, scores)
    assert column(text, 4) == ["7,50", "", "7,50", "", "5,00"]


def test_a_group_may_have_the_name_and_the_number_of_a_member(fill):
    sheet = MOODLE.replace('"No submission"', "Ada and Cy").replace("Status", "Group")
    sheet = sheet.replace('007,"Submitted for grading"', "007,Ada and Cy")
    text, _ = fill(sheet, {on_moodle("Ada and Cy", "11"): 1})
    assert column(text, 4) == ["20.00", "3.00", "20.00", "5.00"]


@pytest.mark.parametrize("name", ["Teilnehmerin", "Team 1.1-Teilnehmerin"])
def test_blind_marking(fill, name):
    text, _ = fill(GERMAN_GROUPS, {on_moodle(name, "12"): 1})
    assert column(text, 4) == ["", "10,00", "", "", ""]


def test_a_class_from_elsewhere_is_matched_by_what_the_school_calls_them(fill):
    scores = {
        Student("Ada", "007", Platform.GRADESCOPE): 0.1,
        Student("zoë_müller"): 0.2,
        Student("cy"): 0.3,
        Student("Cy N"): 0.4,
        Student("Di O", "010", Platform.BRIGHTSPACE): 0.5,
    }
    text, notes = fill(CANVAS, scores, "Essay")
    assert column(text, 5)[2:] == ["1.00", "2.00", "", ""]
    assert notes[-1] == "Not in the gradebook, or not for certain: cy, Cy N, Di O."


@pytest.mark.parametrize("assignment", ["Bots", "71", 71, "Bots (71)"])
def test_an_assignment_has_a_title_and_a_number(fill, assignment):
    assert column(fill(CANVAS, {on_canvas("ada", "11"): 1}, assignment)[0], 6)[2] == "1000.00"


def test_canvas_with_semicolons_two_names_and_one_assignment(fill):
    sheet = "LastName;FirstName;ID;Section;A, B (7)\r\nPoints Possible;;;;5,00\r\nL;Ada;11;AI;\r\n"
    text, _ = fill("\ufeff" + sheet, {on_canvas("ada", "11"): 0.5}, None)
    assert text == sheet.replace("AI;", "AI;2,50")


RESAVED = {
    "semicolons": lambda rows: saved(rows, ";").encode("cp1252"),
    "Unicode text": lambda rows: saved(rows, "\t").encode("utf-16"),
    "padding": lambda rows: saved([["Marks"], [], *([*row, ""] for row in rows), [""] * 9]),
    "short rows": lambda rows: saved(rows).replace(",\r\n", "\r\n"),
    "one column": lambda rows: saved([saved([row]).rstrip()] for row in rows),
}


@pytest.mark.parametrize("resave", RESAVED.values(), ids=RESAVED)
def test_a_sheet_that_excel_saved_again(fill, resave):
    scores = {on_moodle("Ada L", "11"): 0.5}
    assert fill(resave(cells(MOODLE)), scores)[0] == fill(MOODLE, scores)[0]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252", "cp850"])
def test_letters_that_were_guessed_are_shown(fill, encoding):
    text, notes = fill(MOODLE[1:].encode(encoding), {on_moodle("Ada L", "11"): 1})
    name = column(text, 1)[1]
    if encoding.startswith("utf"):
        assert (name, notes[1:]) == ("Zoë Müller", [])
    else:
        assert f"a guess. Check these: {', '.join(name.split())}." in notes[1]


def test_a_cell_may_hold_an_essay(fill):
    essay = "word " * 50_000
    assert essay in fill(MOODLE.replace("see me", essay), {on_moodle("Ada L", "11"): 1})[0]


@pytest.mark.parametrize(
    ("sheet", "assignment", "problem"),
    [
        ("", None, "is neither"),
        ("name,id,essay,total\nAda 1,1,2,3\n", None, "is neither"),
        (b"PK\x03\x04", None, "is a workbook"),
        (b"\x89PNG\0\1\xff", None, "is not text"),
        (MOODLE[: MOODLE.index("see me")], None, "is damaged by line 3"),
        (MOODLE.replace("20.00", '"Fail\nPass"'), None, "on a scale"),
        (MOODLE.replace("5.00,20.00", "5.00,"), None, "another maximum .* 'Participant 14'"),
        (MOODLE.replace(" (grade)", ""), None, "has lost the column"),
        (MOODLE.replace("Participant 13", "Cy"), None, "has 'Cy' where"),
        (MOODLE.replace("Participant 1", "Participant 2"), None, "Nobody who handed in"),
        (MOODLE.replace("Ada L", "Somebody else"), None, "Nobody who handed in"),
        (CANVAS, "Bots", "Nobody who handed in"),
        (CANVAS, None, r"several assignments.*: Essay \(70\); Bots \(71\)\.$"),
        (CANVAS, "Current Score", "no assignment called"),
        (CANVAS.replace("Essay", "Bots"), "Bots", "several assignments called"),
        (CANVAS.replace("10.00", "0.00"), "Essay", "gives no points"),
        (CANVAS.replace("Points Possible", ""), "Bots", "has lost its row"),
        (CANVAS.replace('"L, Ada"', "L, Ada"), "Bots", "more cells than headings"),
    ],
    ids=range(18),
)
def test_a_bad_sheet_is_refused(fill, sheet, assignment, problem):
    with pytest.raises(ValueError, match=problem):
        fill(sheet, {on_moodle("Ada L", "11"): 1}, assignment)


def test_a_huge_sheet_is_refused(fill, monkeypatch):
    monkeypatch.setattr(tables, "MAX_BYTES", 100)
    with pytest.raises(ValueError, match="is larger than"):
        fill(MOODLE, {})


@pytest.mark.parametrize(
    ("student", "path"),
    [
        (on_moodle("../Zoë_2 L", "11"), "Zoë-2-L_11_assignsubmission_file_/report.html"),
        (on_moodle("Default group"), None),
        (on_canvas("team_1", "501", upload=9), "team-1_501_9_report.html"),
        (on_canvas("7", "501", upload=9), "for-7_501_9_report.html"),
        (on_canvas("anon_a1B2c", "anon_a1B2c", upload=9), "anon_a1B2c_9_report.html"),
        (on_canvas("link", "501"), None),
        (Student("Ada", "11", Platform.BRIGHTSPACE), None),
    ],
)
def test_no_part_of_a_name_can_be_taken_for_an_id(student, path):
    assert path_for(student) == path
