"""The files that `grade --gradebook` writes."""

import csv
import os
import zipfile
from pathlib import Path

import pytest

import puzzles_widgets as pw
from puzzles_widgets.arena.entrants import read_entrants
from puzzles_widgets.cli import main
from tests.arena.gradebook.sheets import CANVAS, MOODLE
from tests.arena.helpers import BOT, ONE_BOX, OPTIONS, play_in_this_process, write

GAME = "--game=dots-and-boxes", "--rows=1", "--cols=1", "--games=2", "--against=easy"
GRADE = "grade", "class", *GAME, "--gradebook=sheet.csv"


@pytest.fixture(autouse=True)
def a_class(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    play_in_this_process(monkeypatch)
    names = "Ada L_11", "Zoë Müller_12", "Edwin_99"
    write(Path("class"), {f"{name}_assignsubmission_file/bot.py": BOT for name in names})
    write(Path(), {"sheet.csv": MOODLE})


def marks_in(path, heading="Grade"):
    with open(path, encoding="utf-8-sig", newline="") as file:
        return [row[heading] for row in csv.DictReader(file)]


def pages_in(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


def test_moodle(capsys):
    main([*GRADE, "--csv=marks.csv"])
    assert marks_in("marks-gradebook.csv") == ["10.00", "10.00", "", "5.00"]
    assert Path("sheet.csv").read_text("utf-8") == MOODLE
    assert "not for certain: Edwin." in capsys.readouterr().out
    page = pages_in("marks-feedback.zip")["Ada-L_11_assignsubmission_file_/report.html"]
    assert page == Path("marks-reports/Ada_L_11.html").read_text("utf-8")
    assert "Edwin" not in page


def test_canvas_from_python():
    files = {"lada_LATE_11_901_bot.py": BOT, "lada_LATE_11_902_a.txt": "", "ncy_13_link.html": ""}
    grades = pw.grade(ONE_BOX, write(Path("canvas"), files), against="easy", **OPTIONS)
    write(Path(), {"sheet.csv": CANVAS})
    grades.to_gradebook("sheet.csv", "filled.csv", assignment="Bots")
    assert marks_in("filled.csv", "Bots (71)")[2:] == ["500.00", "3.00", "0.00", "EX"]
    with pytest.raises(FileExistsError):
        grades.to_gradebook("sheet.csv", "sheet.csv", assignment="Bots")
    [note] = grades.write_feedback("canvas/feedback.zip")
    assert note.endswith(": ncy.")
    assert list(pages_in("canvas/feedback.zip")) == ["lada_11_902_report.html"]
    with read_entrants(ONE_BOX, "canvas") as entrants:
        assert entrants.skipped == {"feedback.zip": "a zip of feedback"}


def test_without_csv_the_files_are_called_grades():
    main(list(GRADE))
    assert {"grades-gradebook.csv", "grades-feedback.zip"} < set(os.listdir())


@pytest.mark.parametrize(
    ("files", "problem"),
    [
        ({"sheet.csv": "name,mark"}, "is neither"),
        ({"sheet.csv": MOODLE.replace("Participant 1", "Participant 2")}, "Nobody"),
        ({"marks-gradebook.csv": MOODLE}, "marks-gradebook.csv was left alone"),
        ({"marks-feedback.zip": "Mine"}, "marks-feedback.zip was left alone"),
    ],
)
def test_what_is_wrong_is_said_before_any_game(files, problem):
    before = sorted(os.listdir(write(Path(), files)))
    with pytest.raises(SystemExit, match=problem):
        main([*GRADE, "--csv=marks.csv"])
    assert sorted(os.listdir()) == before


def test_an_assignment_needs_a_gradebook():
    with pytest.raises(SystemExit, match="needs --gradebook"):
        main(["grade", "class", *GAME, "--assignment=Bots"])


def test_a_later_run_replaces_its_own_files_but_not_edited_ones():
    main([*GRADE, "--csv=class/marks.csv"])
    write(Path("class"), {"Cy N_13_assignsubmission_file/bot.py": ""})
    main([*GRADE, "--csv=class/marks.csv"])
    sheet = Path("class/_marks-gradebook.csv")
    assert marks_in(sheet) == ["10.00", "10.00", "0.00", "5.00"]
    assert len(pages_in("class/_marks-feedback.zip")) == len(marks_in("class/marks.csv", "id")) == 4
    sheet.write_bytes(sheet.read_bytes().replace(b"10.00", b"11.00"))
    with pytest.raises(SystemExit, match="not a gradebook as it was written"):
        main([*GRADE, "--csv=class/marks.csv"])
    main([*GRADE, "--csv=class/marks.csv", "--force"])
    assert marks_in(sheet)[0] == "10.00"


def test_locked_files_cost_no_others(monkeypatch, capsys):
    replace = Path.replace

    def replace_as_on_windows(draft, target):
        if target.name in ("marks.csv", "marks-gradebook.csv"):
            raise PermissionError(13, "Access is denied")
        return replace(draft, target)

    monkeypatch.setattr(Path, "replace", replace_as_on_windows)
    with pytest.raises(SystemExit, match=r"marks-2.csv.*in marks-gradebook-2.csv"):
        main([*GRADE, "--csv=marks.csv"])
    assert "to upload is marks-gradebook-2.csv" in capsys.readouterr().out
    assert marks_in("marks-gradebook-2.csv")[0] == "10.00"
    assert len(pages_in("marks-feedback.zip")) == 3


def test_loose_files_get_marks_but_no_feedback_and_no_bot_gets_a_sheet(capsys):
    write(Path("loose"), {"ada_l.py": f"names = '*.csv'{BOT}", "sheet.csv": MOODLE, "q.csv": "1"})
    main(["grade", "loose", *GAME, "--gradebook=loose/sheet.csv", "--csv=loose/marks.csv"])
    assert marks_in("loose/_marks-gradebook.csv")[0] == "10.00"
    assert "no zip of feedback" in capsys.readouterr().out
    with read_entrants(ONE_BOX, "loose") as entrants:
        assert entrants.files["ada_l"].names == ("ada_l.py", "q.csv")
