"""A teacher's own games, bots and widgets."""

import importlib
import subprocess
import sys
from pathlib import Path

import pytest

import puzzles_widgets as pw
from puzzles_widgets.cli import main
from tests.arena.notebooks.examples import notebook
from tests.export.pages import contents_in

FIRST_MOVE = "def bot(view):\n    return view.moves()[0]\n"
GAME = (Path(__file__).parents[1] / "server/last_stone.py").read_text()
GAME = GAME.replace("from puzzles_widgets.cli import _games, main\n", "")


def export_bot(name):
    main(["export", "page.html", "--game=dots-and-boxes", "--rows=1", f"--opponent={name}"])
    return contents_in(Path("page.html"))


def test_a_game_and_a_bot_come_from_their_files(own_file, drive):
    own_file("stones.py", GAME)
    own_file("first.py", FIRST_MOVE)
    main(["export", "page.html", "--game=stones.py", "--opponent=first.py"])
    contents = contents_in(Path("page.html"))
    assert contents.files == {"stones.py": GAME, "first.py": FIRST_MOVE}
    widget = drive(contents.open("last-stone")).widget
    widget.play(2)
    widget.wait()
    assert widget.match.moves == (2, 1)


def test_a_notebooks_bot_goes_without_the_rest_of_it(own_file):
    own_file("first.py", FIRST_MOVE)
    bot = "bot = lambda view: first.bot(view)"
    own_file("mine.ipynb", notebook("import numpy, first\n%ls", bot, "input()"))
    files = export_bot("mine.ipynb").files
    assert files.pop("first.py") == FIRST_MOVE
    assert [text.split("\n")[1:] for text in files.values()] == [["import first", bot, ""]]


def test_the_files_that_a_bot_imports_go_with_it_and_no_others(own_file):
    own_file("kit/__init__.py", "")
    own_file("kit/unused.py", "")
    own_file("secret.py", "")
    own_file("kit/first.py", f"from . import rules\n{FIRST_MOVE}")
    own_file("kit/rules.py", "")
    optional = "try:\n    import numpy\nexcept ImportError:\n    pass\n"
    trial = "if __name__ == '__main__':\n    import matplotlib, secret\n"
    own_file("mine.py", f"from kit.first import bot\n{optional}{trial}")
    assert sorted(export_bot("mine.py").files) == [
        "kit/__init__.py",
        "kit/first.py",
        "kit/rules.py",
    ]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("def bot(view):\n    import numpy\n", "mine.py imports numpy, which an exported page"),
        (f"import tkinter_is_not_this\n{FIRST_MOVE}", "cannot be run: ModuleNotFoundError"),
        (f"import subprocess\n{FIRST_MOVE}", "mine.py imports subprocess"),
        (f"open('weights.txt').close()\n{FIRST_MOVE}", "mine.py, line 1: FileNotFoundError"),
        (f"import puzzles_widgets.server\n{FIRST_MOVE}", "No module named 'puzzles_widgets.server"),
        ("def choose(view): pass", "must define a function called bot"),
        ("def bot(:", "cannot be run: SyntaxError"),
    ],
)
def test_a_bot_that_would_fail_in_the_page_is_refused(own_file, text, words):
    own_file("mine.py", text)
    Path("weights.txt").write_text("1")
    with pytest.raises(SystemExit, match=words):
        export_bot("mine.py")
    assert not Path("page.html").exists()


CHECKS = """
from puzzles_widgets import grade, tournament
from puzzles_widgets.testing import check_bot, check_game

if "own_code" in __file__:  # only in the page
    {}
"""


def test_a_games_file_may_import_the_checks_and_run_check_game(own_file):
    own_file("stones.py", GAME + CHECKS.format("check_game(LastStone(), games=1)"))
    main(["export", "page.html", "--game=stones.py"])


@pytest.mark.parametrize(
    "call", ["tournament(LastStone(), [])", "grade('bots')", "check_bot('easy', LastStone())"]
)
def test_the_grader_says_that_it_cannot_run_in_a_page(own_file, call):
    own_file("stones.py", GAME + CHECKS.format(call))
    with pytest.raises(SystemExit, match=r"stones\.py, line \d+: .* page cannot run tournament"):
        main(["export", "page.html", "--game=stones.py"])


def test_a_bot_with_no_file_is_told_to_get_one(drive):
    widget = drive(pw.DotsAndBoxes(opponent=lambda view: view.moves()[0])).widget
    with pytest.raises(ValueError, match=r"Define it at the top level of a \.py file"):
        pw.export(widget, "page.html")


SUBCLASS = """
import puzzles_widgets as pw

class Small(pw.DotsAndBoxes):
    def __init__(self, greeting="Hello"):
        super().__init__(1, 2)
        {}
"""


def test_a_subclass_is_made_again_with_its_arguments(own_file, drive):
    own_file("small.py", SUBCLASS.format("self.greeting = greeting"))
    widget = drive(importlib.import_module("small").Small("Hola")).widget
    widget.new_game(cols=3, opponent="hard")
    copy = drive(contents_in(pw.export(widget, "page.html")).open("dots-and-boxes")).widget
    assert (type(copy), copy.greeting, copy.settings) == (type(widget), "Hola", widget.settings)


def test_a_subclass_that_forgets_an_argument_is_not_exported_without_it(own_file, drive):
    own_file("small.py", SUBCLASS.format("print(greeting)"))
    with pytest.raises(ValueError, match=r"Keep that as self\.greeting"):
        pw.export(drive(importlib.import_module("small").Small("Hola")).widget, "page.html")


def test_a_script_that_exports_its_own_game_needs_a_guard(own_file):
    call = "pw.export(pw.GameWidget(LastStone()), 'page.html')"
    script = own_file("stones.py", f"{GAME}\n{call}\n")
    run = subprocess.run([sys.executable, script], capture_output=True, text=True)
    assert 'export under if __name__ == "__main__"' in run.stderr
