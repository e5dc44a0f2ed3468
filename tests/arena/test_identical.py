import json

import pytest

import puzzles_widgets as pw
from puzzles_widgets.arena.entrants import read_entrants
from puzzles_widgets.arena.identical import identical_sets
from tests.arena.helpers import BOT, ONE_BOX, OPTIONS, play_in_this_process, write
from tests.arena.notebooks.examples import notebook
from tests.arena.submissions.test_attempts import on_gradescope

OTHER = BOT.replace("[0]", "[-1]")


def sets_in(folder, files):
    with read_entrants(ONE_BOX, write(folder, files)) as entrants:
        return set(identical_sets(entrants).values())


def test_comments_layout_and_outputs_hide_nothing(tmp_path):
    run = json.loads(notebook(BOT, "print(1)"))
    run["cells"][-1]["outputs"] = [{"output_type": "stream", "name": "stdout", "text": "1"}]
    files = {
        "ada/bot.py": BOT,
        "bo/mine.py": '"""By Bo."""\r\n\r\ndef bot( view ):  # mine\r\n\treturn view.moves()[0]',
        "cy/hw.ipynb": json.dumps(run),
        "cy/notes.txt": "All my own work",
        "di/bot.py": OTHER,
    }
    assert sets_in(tmp_path, files) == {("ada", "bo", "cy")}


@pytest.mark.parametrize(
    ("start", "name", "same", "different"),
    [
        ("from helper import *", "helper.py", "depth = 1  # mine", "depth = 2"),
        ("import lib.helper", "lib/helper.py", "\ndepth = 1", "depth = 2"),
        ("open('weights.txt')", "weights.txt", "depth = 1", "depth = 2"),
    ],
)
def test_helpers_and_data_count(tmp_path, start, name, same, different):
    files = {f"{student}/bot.py": start + BOT for student in ("ada", "bo", "cy")}
    files |= {f"ada/{name}": "depth = 1", f"bo/{name}": same, f"cy/{name}": different}
    assert sets_in(tmp_path, files) == {("ada", "bo")}


@pytest.mark.parametrize("text", ["", "# To do", "depth = 1", "def bot(:"])
def test_nothing_usable_is_not_identical(tmp_path, text):
    files = {"ada/bot.py": text, "bo/bot.py": text, "cy/a.pdf": "", "di/a.pdf": ""}
    assert sets_in(tmp_path, files) == set()


def test_a_group_is_named_only_with_an_outsider(tmp_path):
    assert sets_in(tmp_path, on_gradescope({"submission_11/bot.py": BOT})) == set()
    [names] = sets_in(tmp_path, on_gradescope({"submission_3/bot.py": BOT}))
    assert set(names) == {"No", "Zoë O'Neil", "submission_3"}


@pytest.mark.parametrize(
    ("names", "ending", "is_one_group"),
    [
        (["Lab-1-Ada", "Lab-1-Mary-Ann"], "_", True),
        (["Lab-1-Ada", "Lab-2-Bo"], "_", False),
        (["Lab-1", "Lab-2"], "", False),
        (["Mary-Ann", "Mary-Jo", "Bo"], "_", False),
    ],
)
def test_an_older_moodle_gives_each_member_a_copy(tmp_path, names, ending, is_one_group):
    files = {
        f"{name}_{number}_assignsubmission_file{ending}/bot.py": OTHER if name == "Bo" else BOT
        for number, name in enumerate(names, 1)
    }
    assert sets_in(tmp_path, files) == (set() if is_one_group else {tuple(names[:2])})


def test_only_the_lecturer_is_told(tmp_path, monkeypatch):
    play_in_this_process(monkeypatch)
    template = "def bot(view):\n    raise NotImplementedError"
    files = {"adele.py": BOT, "boris.py": BOT, "cy.py": template, "di.py": template}
    grades = pw.grade(ONE_BOX, write(tmp_path / "class", files), against="easy", **OPTIONS)
    grades.to_csv(tmp_path / "marks.csv")
    grades.write_reports(tmp_path)
    note = "Identical code: adele, boris."
    for text in str(grades), grades._repr_html_():
        assert note in text
        assert text.count("Identical") == 1
    assert (tmp_path / "marks.csv").read_text("utf-8").count(note) == 2
    assert "Identical" not in grades["cy"].note
    page = (tmp_path / "adele.html").read_text("utf-8")
    for report in page, str(grades["adele"]), grades["adele"]._repr_html_():
        assert "boris" not in report
        assert "Identical" not in report
