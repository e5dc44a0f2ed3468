"""Which of the files in a shared folder go with a bot."""

import os

import pytest

import puzzles_widgets as pw
from puzzles_widgets.arena.entrants import read_entrants
from puzzles_widgets.arena.runner.installation import is_installed
from puzzles_widgets.arena.sources import Sources
from puzzles_widgets.cli import main
from tests.arena.helpers import BOT, faults_of, write


def own_files(folder, **options):
    with read_entrants(pw.DotsAndBoxesGame(), folder, **options) as entrants:
        return {name: set(own.names) for name, own in entrants.files.items()}


@pytest.mark.parametrize(
    ("code", "file"),
    [
        ("import tools", "tools.py"),
        ("def later():\n    from kit.deep import x", "kit/deep.py"),
        ("importlib.import_module('_tools')", "_tools.py"),
        ("open('./Book.TXT')", "book.txt"),
        ("open(os.path.join(here, 'data', name))", "data/anything.bin"),
        ("open('data\\\\table.csv')", "data/table.csv"),
        ("np.load(f'q{rows}x{cols}.npy')", "q3x3.npy"),
        ("np.load(prefix + '_best.npy')", "net_best.npy"),
        ("open('level%d.txt' % n)", "level2.txt"),
        ("glob('*.json')", "opening.json"),
        ("Path(__file__).with_suffix('.pkl')", "ada.pkl"),
        ("shelve.open('memo')", "memo.dat"),
        ("json.load(open('settings.json'))", "model.bin"),
    ],
)
def test_a_bot_gets_what_it_asks_for(code, file, tmp_path):
    files = {
        file: "",
        "settings.json": '{"net": "model.bin"}',
        "roster.xlsx": "",
        "data/.env": "",
        "_answer.py": "",
    }
    found = own_files(write(tmp_path, files | {"ada.py": code + BOT, "bo.py": BOT}))
    assert found["ada"] - {"settings.json"} == {"ada.py", file}
    assert found["bo"] == {"bo.py"}


def test_a_bot_gets_nothing_that_is_a_classmates_or_the_lecturers(tmp_path):
    theirs = ["ada.py", "ada.ipynb", "ada_weights.npy", "notes-ada.txt", "ada_tools.py", "cy"]
    lecturers = ["class.zip", ".env", "_house.py", "marks.csv", "_marks-checkpoint.jsonl"]
    wanted = [*theirs, *lecturers, "_marks-reports", "*.npy", "*.py", "book.txt"]
    files = dict.fromkeys(theirs[1:-1], "") | {
        "ada.py": "import ada_tools; open('policy.npy'), open('book.txt')" + BOT,
        "cy/bot.py": BOT,
        "spy.py": f"import ada, _house\nfor name in {wanted}: pass{BOT}",
        **dict.fromkeys(["policy.npy", "book.txt", "class.zip", ".env", "_answer.py"], ""),
        "_house.py": BOT,
    }
    write(tmp_path, files)
    options = "--game=dots-and-boxes --rows=1 --cols=1 --games=1 --against=easy"
    main(["grade", str(tmp_path), *options.split(), f"--csv={tmp_path / 'marks.csv'}"])
    found = own_files(tmp_path, private_paths=[tmp_path / "_house.py"])
    assert found["spy"] == {"spy.py", "book.txt"}
    assert found["ada"] == {"ada.py", "ada_tools.py", "policy.npy", "book.txt"}


def test_a_helper_that_many_use_is_not_taken_for_a_namesakes(tmp_path):
    uses = "import a_star" + BOT
    files = {"a.py": BOT, "b.py": uses, "c.py": uses, "a_star.py": "import heap", "heap.py": ""}
    assert own_files(write(tmp_path, files))["b"] == {"b.py", "a_star.py", "heap.py"}


def test_a_bot_cannot_overwrite_a_classmates_submission(tmp_path):
    files = {"ada.py": f"open('bo.py', 'w').write('broken'){BOT}", "bo.py": BOT}
    assert faults_of(write(tmp_path, files)) == {}
    assert (tmp_path / "bo.py").read_text() == BOT


def test_opponents_may_import_each_other(tmp_path):
    write(tmp_path, {"weak.py": BOT, "strong.py": "from weak import bot"})
    against = [tmp_path / "weak.py", tmp_path / "strong.py"]
    grades = pw.grade(pw.DotsAndBoxesGame(1, 1), {"ada": "easy"}, against=against, games=2)
    assert grades["ada"].scores == {"weak": 0.5, "strong": 0.5}


def test_pythons_own_files_are_known_by_any_path():
    folder, name = os.path.split(os.__file__)
    above, last = os.path.split(folder)
    assert is_installed(os.path.join(above, "elsewhere", "..", last, name))
    assert Sources.of(["os", "json.decoder", "numpy", "puzzles_widgets.memory"]).files == []


def test_a_bot_that_is_entered_twice_has_its_data_both_times(tmp_path):
    write(tmp_path, {"ada.py": f"open('ada_weights.txt'){BOT}", "ada_weights.txt": ""})
    found = own_files(dict.fromkeys(["one", "two"], tmp_path / "ada.py"))
    assert found["one"] == found["two"] == {"ada.py", "ada_weights.txt"}
