"""Grading, exporting and serving on Windows' Python, with this machine's Chromium as the pupil."""

import csv
import platform
import signal
import subprocess
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest
from playwright.sync_api import expect

from puzzles_widgets.cli import main
from tests.browser import harness, windows
from tests.browser.board import line
from tests.browser.exports import folder_in
from tests.browser.test_exported_page import board_in, in_pairs, saved_match, turn_up
from tests.server.test_process import echoes

pytestmark = pytest.mark.skipif(platform.machine() != "x86_64", reason="Wine needs x86-64 Linux")

BOTS = {
    "Zoë Ünal": "def bot(board):\n    return board.moves()[0]  # naïve\n",
    "李明": "import puzzles_widgets as pw\nbot = pw.alpha_beta(depth=12)\n",
    "Nosy": "import os\ndef bot(board):\n    return os.listdir('..')\n",
    "Stuck": "import time\ndef bot(board):\n    time.sleep(600)\n",
}


@pytest.fixture(scope="module", autouse=True)
def wine():
    with windows.kept_running():
        yield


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


def test_the_event_loop_holds_more_than_512_sockets():
    # This Python's select() takes many more than python.org's, so it would hide the fault.
    without_select = "import select, runpy; select.select = None"
    echo = "runpy.run_module('tests.server.echo', run_name='__main__')"
    with subprocess.Popen(
        windows.python("-c", f"{without_select}; {echo}", "600"),
        env=windows.environment(),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
    ) as process:
        try:
            with ThreadPoolExecutor() as pool:  # Playwright's event loop has this thread.
                answers = pool.submit(echoes, int(process.stdout.readline()), 600)
            assert answers.result() == ["Hello"] * 600
        finally:
            process.kill()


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


def test_a_game_against_a_bot_outlasts_a_restart_and_reaches_the_teacher(new_page, tmp_path):
    port = harness.free_port()
    flags = "--records=Klasse 7ü", "--teacher-token=staff-room"
    pupil, teacher = new_page(), new_page()

    with windows.serving(tmp_path, port, *flags) as server:
        pupil.goto(f"{server.url}/?game=dots-and-boxes&rows=1&cols=1&opponent=expert")
        pupil.get_by_label("Your name").fill("李明")
        pupil.get_by_role("button", name="Start").click()
        board = board_in(pupil, 1.9)
        board.click(*line("h", 0, 0))
        expect(board.status).to_contain_text("Computer draws")

    with windows.serving(tmp_path, port, *flags) as server:
        pupil.reload()
        board = board_in(pupil, 1.9)
        board.expect_colour(*line("h", 0, 0), "ink")
        for col in 0, 1:  # The computer has drawn one of these at most.
            board.click(*line("v", 0, col))
        expect(board.status).to_contain_text("Computer wins")

        teacher.goto(f"{server.url}/teacher?token=staff-room")
        expect(teacher.locator(".boards article.over")).to_contain_text("李明")
        results = teacher.request.get(f"{server.url}/teacher/results.csv").text()
        assert [row["pupil"] for row in rows_in(results)] == ["李明"]

        server.process.send_signal(signal.SIGINT)  # Wine makes this a Ctrl-C.
        assert server.process.wait(windows.PATIENCE) == 0
    assert "Traceback" not in (tmp_path / ".server.log").read_text("cp1252")
