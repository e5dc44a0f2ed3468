import sys

import pytest

import puzzles_widgets as pw
from puzzles_widgets.arena.entrants import read_entrants
from puzzles_widgets.arena.runner.programs import MAX_BYTES, read_program

BOT = "# café ’s best\ndef bot(view):\n    return view.moves()[0]\n"
ONE_BOX = pw.DotsAndBoxesGame(1, 1)
OPTIONS = {"games": 1, "seed": 1, "workers": 1, "move_time": 10, "progress": False}


def hand_in(folder, files):
    for name, content in files.items():
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def read_folder(folder):
    with read_entrants(ONE_BOX, folder) as entrants:
        return entrants.programs, entrants.skipped


@pytest.mark.parametrize(
    "data",
    [
        BOT.encode(),
        BOT.encode("utf-8-sig"),
        BOT.encode("utf-16"),
        ("\ufeff" + BOT).encode("utf-16-be"),
        BOT.encode("utf-32"),
        BOT.encode("cp1252"),
        BOT.replace("\n", "\r\n").encode(),
        BOT.replace("\n", "\r\r\n").encode(),
        BOT.replace("\n", "\r").encode(),
        BOT.encode() + b"\x1a",
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, data):
    assert read_program(hand_in(tmp_path, {"a.py": data}) / "a.py").source == BOT


def test_a_declared_encoding_is_believed(tmp_path):
    source = "# coding: koi8-r\nname = 'бот'\n"
    hand_in(tmp_path, {"a.py": source.encode("koi8-r")})
    assert read_program(tmp_path / "a.py").source == source


@pytest.mark.parametrize(
    ("data", "problem"),
    [
        (b"PK\x03\x04\0\0word/document.xml", "not plain text"),
        (rb"{\rtf1 def bot}", "not plain text"),
        (b'{"cells": [], "nbformat": 4}', "defines no function called `bot`"),
        (b"#" * (MAX_BYTES + 1), "larger than 5 MB"),
    ],
    ids=["word", "rtf", "notebook", "huge"],
)
def test_a_file_that_is_no_program_says_so(tmp_path, data, problem):
    assert problem in read_program(hand_in(tmp_path, {"a.py": data}) / "a.py").problem


def test_which_files_are_entered_and_under_what_names(tmp_path):
    litter = ["._a.py", ".DS_Store", "_notes.py", "Thumbs.db"]
    names = ["Jose\u0301 (1).py", "LOUD.PY", "late.py.txt", "a.py.txt", "lesson.pdf", *litter]
    hand_in(tmp_path, dict.fromkeys(names, BOT))
    hand_in(tmp_path, {"a.py": "from tools import x\nimport math, b", "b.py": BOT})
    hand_in(tmp_path, dict.fromkeys(["tools.py", "math.py", "empty.py"], "x = 1"))
    (tmp_path / "zipped").mkdir()
    bots, skipped = read_folder(tmp_path)
    assert list(bots) == ["José (1)", "LOUD", "a", "b", "empty", "late", "math"]
    assert skipped == {
        "_notes.py": "set aside by its name",
        "a.py.txt": "another form of a.py",
        "lesson.pdf": "not a .py file",
        "tools.py": "a helper that another file imports",
        "zipped": "a folder",
    }


@pytest.mark.skipif(sys.platform == "win32", reason="it refuses such names")
def test_controls_in_a_files_name_or_its_error_are_spelled_out(tmp_path):
    raises = "def bot(view):\n    raise ValueError('\x1b[2J\u202e')"
    hand_in(tmp_path, {"\u200fada.py": BOT, "ada.py": BOT, "ada\u202e.py": raises, "\a.txt": ""})
    bots, skipped = read_folder(tmp_path)
    assert (list(bots), list(skipped)) == (["ada", "ada′", r"ada\u202e"], [r"\x07.txt"])
    assert bots["ada"].path == str(tmp_path / "ada.py")
    fault = pw.tournament(ONE_BOX, tmp_path, **OPTIONS).faults[0]
    assert fault.reason == r"ada\u202e raised ValueError: \x1b[2J\u202e"
    assert all(line.isprintable() for line in fault.traceback.split("\n"))
    for missing in (tmp_path / "\x1b", {"a": tmp_path / "\x1b.py"}):
        with pytest.raises(FileNotFoundError, match=r"\\x1b"):
            pw.tournament(ONE_BOX, missing)


def test_too_few_bots_says_what_was_passed_over(tmp_path):
    with pytest.raises(ValueError, match=r"(?s)holds 0.*a.pdf is not a .py file"):
        pw.tournament(ONE_BOX, hand_in(tmp_path, {"a.pdf": ""}))


def test_a_class_hands_in(tmp_path, capfd):
    files = {
        "random.py": "import random\nprint('hi')\nbot = lambda view: random.choice(view.moves())",
        "机器 人.py": f"{BOT}if __name__ == '__main__':\n    input()".encode("utf-16"),
        "helped.py": "import tools\nopen('book.txt').close()\ntools.visit()\nbot = tools.pick",
        "tools.py": "import math\nseen = []\npick = lambda view: view.moves()[0]\n"
        "def visit():\n    seen.append(1)\n    assert seen == [1]",
        "book.txt": "",
        "typo.py": "def bot(view)\n    return 1",
        "unnamed.py": "def my_bot(view): ...",
        "asks.py": f"name = input('Name? ')\n{BOT}",
        "needs.py": "import a_missing_library",
        "word.py": b"PK\0\0word",
        "runs.py": "import puzzles_widgets as pw\n"
        "pw.tournament(pw.DotsAndBoxesGame(), dict(a='easy', b='easy'), progress=False)",
    }
    result = pw.tournament(ONE_BOX, hand_in(tmp_path, files), **OPTIONS)
    expected = {
        "typo": "SyntaxError",
        "unnamed": "add: bot = my_bot",
        "asks": "Nobody can answer input()",
        "needs": "No module named 'a_missing_library'",
        "word": "not plain text",
        "runs": 'if __name__ == "__main__"',
    }
    faults = {fault.bot: fault for fault in result.faults}
    assert faults.keys() == expected.keys()
    for name, words in expected.items():
        assert (faults[name].kind, words in faults[name].reason) == ("import", True)
        assert "puzzles_widgets" not in faults[name].traceback.partition(", line")[0]
    assert faults["typo"].traceback.startswith('File "typo.py", line 1')
    assert result.head_to_head("typo", "asks") == result.head_to_head("asks", "typo") == (0, 0, 1)
    assert {line.name for line in result.standings[:3]} == {"random", "机器 人", "helped"}
    assert "Not entered: tools.py is a helper" in str(result)
    assert len(list(tmp_path.iterdir())) == len(files)
    assert capfd.readouterr() == ("", "")


def test_a_file_that_never_finishes_loading_is_waited_for_once(tmp_path):
    stuck = "with open('tries', 'a') as file:\n    file.write('x')\nwhile True: pass"
    hand_in(tmp_path, {"stuck.py": stuck, "fine.py": BOT})
    result = pw.tournament(ONE_BOX, tmp_path, load_time=0.5, trusted=True, **OPTIONS | {"games": 3})
    assert [(fault.bot, fault.kind) for fault in result.faults] == [("stuck", "time")] * 3
    assert (tmp_path / "tries").read_text() == "x"
