"""Grading, exporting and serving on Windows' Python, with this machine's Chromium as the pupil."""

import csv
import platform
import zipfile

import pytest
from playwright.sync_api import expect

from puzzles_widgets.app import main
from tests.browser import windows
from tests.browser.exports import folder_in
from tests.browser.test_exported_page import board_in, in_pairs, saved_match, turn_up

pytestmark = pytest.mark.skipif(platform.machine() != "x86_64", reason="Wine needs x86-64 Linux")

BOTS = {
    "Zoë Ünal": "def bot(board):\n    return board.moves()[0]  # naïve\n",
    "李明": "import puzzles_widgets as pw\nbot = pw.alpha_beta(depth=12)\n",
    "Nosy": "import os\ndef bot(board):\n    return os.listdir('..')\n",
    "Stuck": "import time\ndef bot(board):\n    time.sleep(600)\n",
}


def rows_in(text):
    return list(csv.DictReader(text.removeprefix("\ufeff").splitlines()))


def test_a_class_gets_the_marks_that_it_gets_here(tmp_path, monkeypatch):
    with zipfile.ZipFile(tmp_path / "class.zip", "w") as archive:
        for number, (name, code) in enumerate(BOTS.items(), 101):
            archive.writestr(f"{name}_{number}_assignsubmission_file/bot.py", code)
    game = "--game=dots-and-boxes", "--rows=1", "--cols=2", "--games=2", "--seed=1"
    grade = "grade", "class.zip", *game, "--against=easy", "--move-time=0.5"
    assert "Zoë Ünal" in windows.run(tmp_path, *grade, "--csv=there.csv")
    monkeypatch.chdir(tmp_path)
    main([*grade, "--csv=here.csv"])

    def marks(name):
        rows = rows_in((tmp_path / name).read_text(encoding="utf-8"))
        return {row["name"]: (row["score"], row["faults"]) for row in rows}

    assert marks("there.csv") == marks("here.csv")
    faults = {name: count for name, (_, count) in marks("there.csv").items()}
    assert faults == {"Zoë Ünal": "0", "李明": "0", "Nosy": "2", "Stuck": "2"}
    (report,) = (tmp_path / "there-reports").glob("Nosy*")
    assert "PermissionError" in report.read_text(encoding="utf-8")


def test_an_exported_page_plays(page, tmp_path):
    (tmp_path / "Wörter 词.csv").write_text("Bär,熊\n$x^2$,Quadrat\n", encoding="utf-8")
    runtime = windows.path_of(folder_in("PUZZLES_WIDGETS_RUNTIME"))
    flags = "--game=memory", "--deck=Wörter 词.csv", f"--runtime={runtime}"
    windows.run(tmp_path, "export", "作业.html", *flags)

    page.goto((tmp_path / "作业.html").as_uri())
    board = board_in(page, 2.66)
    turn_up(board, *in_pairs(saved_match(board)))
    expect(board.status).to_contain_text("All pairs found in 2 turns")
    expect(board.card.locator(".pw-items")).to_contain_text("熊")
