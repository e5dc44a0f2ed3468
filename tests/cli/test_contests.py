"""The files that `grade` and `tournament` write."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from puzzles_widgets.cli import main

GAME = "--game=dots-and-boxes", "--rows=1", "--cols=1", "--games=1", "--workers=1"
GRADE = "grade", "class", *GAME, "--against=easy"
TOURNAMENT = "tournament", "class", *GAME


@pytest.fixture(autouse=True)
def a_class(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("class").mkdir()
    for name in ("one", "two"):
        Path("class", f"{name}.py").write_text("def bot(view):\n    return view.moves()[0]\n")


@pytest.mark.parametrize("command", [GRADE, TOURNAMENT])
def test_a_users_spreadsheet_is_refused_before_any_game(command, capsys):
    Path("term.csv").write_text("name,essay\none,71\n")
    with pytest.raises(SystemExit, match=r"term.csv was left alone.*--force"):
        main([*command, "--csv=term.csv"])
    assert sorted(os.listdir()) == ["class", "term.csv"]
    assert not capsys.readouterr().out
    main([*command, "--csv=term.csv", "--force"])
    main([*command, "--csv=term.csv"])
    assert "two" in Path("term.csv").read_text("utf-8")


@pytest.mark.parametrize("command", [GRADE, TOURNAMENT])
def test_marks_that_the_lecturer_edited_are_hers(command):
    main([*GRADE, "--csv=marks.csv"])
    edited = Path("marks.csv").read_bytes().removesuffix(b"\r\n") + b"See me\r\n"
    Path("marks.csv").write_bytes(edited)
    with pytest.raises(SystemExit, match="not a table of results as it was written"):
        main([*command, "--csv=marks.csv"])
    assert Path("marks.csv").read_bytes() == edited


def test_a_page_among_the_reports_is_in_the_way_only_if_it_has_a_students_name():
    Path("marks-reports").mkdir()
    Path("marks-reports/one.html").write_text("My feedback")
    with pytest.raises(SystemExit, match=r"one.html was left alone"):
        main([*GRADE, "--csv=marks.csv"])
    assert sorted(os.listdir()) == ["class", "marks-reports"]
    Path("marks-reports/one.html").rename("marks-reports/index.html")
    for _ in range(2):
        main([*GRADE, "--csv=marks.csv"])
    assert sorted(os.listdir("marks-reports")) == ["index.html", "one.html", "two.html"]
    assert Path("marks-reports/index.html").read_text() == "My feedback"


@pytest.mark.parametrize("command", [GRADE, TOURNAMENT])
def test_results_go_beside_a_file_that_a_spreadsheet_has_open(command, monkeypatch, capsys):
    main([*command, "--csv=marks.csv"])
    old = Path("marks.csv").read_bytes()
    Path("class/three.py").write_text("")
    replace = Path.replace

    def replace_as_on_windows(draft, target):
        if target.name == "marks.csv":
            raise PermissionError(13, "Access is denied")
        return replace(draft, target)

    monkeypatch.setattr(Path, "replace", replace_as_on_windows)
    with pytest.raises(SystemExit, match=r"open in a spreadsheet.*results are in marks-2.csv"):
        main([*command, "--csv=marks.csv"])
    assert Path("marks.csv").read_bytes() == old
    assert "three" in Path("marks-2.csv").read_text("utf-8")
    assert "three" in capsys.readouterr().out
    assert Path("marks-reports/three.html").exists() == (command is GRADE)


@pytest.mark.parametrize("command", [(*GRADE, "--csv=成绩.csv"), ("examples", "成绩")])
def test_a_path_in_chinese_can_be_printed_to_a_western_pipe(command):
    done = subprocess.run(
        [sys.executable, "-m", "puzzles_widgets", *command],
        env=os.environ | {"PYTHONIOENCODING": "cp1252"},
        capture_output=True,
    )
    assert (done.returncode, done.stderr) == (0, b"")
    assert b"??" in done.stdout
    assert [*Path().glob("成绩*")]


def test_max_moves_cuts_a_tournaments_games_short(capsys):
    main([*TOURNAMENT, "--max-moves=3"])
    assert re.search(r"one +0 +1 +0", capsys.readouterr().out)  # One box is never drawn otherwise.


def test_max_moves_cuts_a_gradings_games_short_in_the_checkpoint_given(capsys):
    main([*GRADE, "--max-moves=3", "--checkpoint=played.jsonl"])
    game = json.loads(Path("played.jsonl").read_text().splitlines()[-1])
    assert (len(game["moves"]), game["capped"]) == (3, True)
    assert sorted(os.listdir()) == ["class", "grades-reports", "played.jsonl"]
    assert "kept in played.jsonl" in capsys.readouterr().out


@pytest.mark.parametrize("command", [GRADE, TOURNAMENT])
@pytest.mark.parametrize("flag", ["--max-moves=0", "--load-time=-1", "--memory-mb=1"])
def test_a_bad_limit_gets_one_line(command, flag):
    name = flag[2:].partition("=")[0].replace("-", "_")
    with pytest.raises(SystemExit, match=f"{name} must be"):
        main([*command, flag])


@pytest.mark.parametrize("command", [GRADE, TOURNAMENT])
def test_the_limits_reach_python_under_their_own_names(command, monkeypatch):
    given = {}

    def play(*_, **arguments):
        given.update(arguments)
        raise ValueError("seen")

    monkeypatch.setattr(f"puzzles_widgets.cli.contests.{command[0]}", play)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    with pytest.raises(SystemExit, match="seen"):
        main([*command, "--load-time=5", "--memory-mb=none", "--no-progress"])
    assert (given["load_time"], given["memory_mb"], given["progress"]) == (5, None, False)
