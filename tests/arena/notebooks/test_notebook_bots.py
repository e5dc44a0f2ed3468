import json
from pathlib import Path

import pytest

import puzzles_widgets as pw
from puzzles_widgets.arena.runner.local_bot import Surroundings
from puzzles_widgets.arena.runner.programs import Unreadable, read_program
from puzzles_widgets.testing import check_bot
from tests.arena.notebooks.examples import code, notebook

LESSON = Path(pw.__file__).parents[1] / "notebooks" / "write-a-bot.ipynb"
GAME = pw.DotsAndBoxesGame(2, 2)
ANSWER = "def bot(view):\n    return ANSWER"
FAIL = "1 / 0"


@pytest.fixture
def read(tmp_path):
    def read(*cells, text=None):
        (path := tmp_path / "hw.ipynb").write_text(text or notebook(*cells), encoding="utf-8")
        return read_program(path)

    before = Surroundings()
    yield read
    before.restore()


CASES = {
    "the last definition": ["bot = lambda view: 1", FAIL, "def bot(view): return 42"],
    "a constant set later": ["ANSWER = 1 / 0", ANSWER, "ANSWER = 42"],
    "a constant built on itself": ["ANSWER = 20", "ANSWER += 1", "ANSWER = ANSWER * 2", ANSWER],
    "an alias": ["def mine(view): return 42", "bot = mine", "def mine(view): return 1"],
    "a partial": ["import functools", "def f(v, n): return n", "bot = functools.partial(f, n=42)"],
    "a loop": ["i = 1 / 0", "T = {}", "for i in range(43):\n    T[i] = i", "bot = lambda v: T[42]"],
    "a loop that reports": [
        "T = []\nfor n in range(42):\n    T.append(n)\n    print(missing)\n    assert False",
        "bot = lambda view: len(T)",
    ],
    "rows": ["T = [[], []]\nfor row in T:\n    row.append(21)", "bot = lambda v: sum(sum(T, []))"],
    "method calls": ["T = {}", "T.update(a=42)", "T['b']", "T.plot()", "bot = lambda v: T['a']"],
    "a function that fills a table": [
        "T = {}\ndef put(n): T['a'] = n\ndef fill(): put(42)",
        "fill()",
        "bot = lambda view: T['a']",
    ],
    "a function that fills its argument": [
        "def fill(table): table.append(42)\nT = []\nfill(T)\nprint(T, 1 / 0)",
        "bot = lambda view: T[0]",
    ],
    "a global": ["def set_up():\n    global ANSWER\n    ANSWER = 42", "set_up()", ANSWER],
    "a cache that trials fill": [
        "SEEN = {}\ndef bot(view):\n    SEEN[view] = 1\n    return 41 + len(SEEN)",
        "bot('trial')",
        "for n in range(3):\n    print(bot(n))",
    ],
    "a cache shared with an earlier bot": [
        "SEEN = []\ndef old(view): SEEN.append(1)\ndef trial(player): player(None)",
        "trial(old)",
        "def bot(view):\n    SEEN.append(1)\n    return 41 + len(SEEN)",
    ],
    "a submodule": [
        "import xml.dom.pulldom",
        "import xml",
        "bot = lambda v: xml.dom.pulldom and 42",
    ],
    "a trained object": [
        "class Agent:\n    n = 0\n    def practise(self, n): self.n += n\n"
        "    def __call__(self, view): return self.pick()\n"
        "    def pick(self):\n        self.n += 1\n        return self.n",
        "bot = Agent()",
        "bot.practise(41)",
        "bot.pick()",
    ],
    "training by playing": [
        "import puzzles_widgets as pw\nQ = {}\n"
        "def learner(view):\n    Q[0] = 42\n    return view.moves()[0]",
        "for n in range(2):\n    pw.run_match(pw.DotsAndBoxesGame(1, 1), [learner, 'easy'])",
        "bot = lambda view: Q[0]",
    ],
    "decorators": [
        "from functools import cache\nRULES = []\ndef rule(f):\n    RULES.append(f)\n    return f",
        "@rule\n@cache\ndef first(): return 42",
        "def bot(view): return RULES[0]()",
    ],
    "a dataclass": [
        "from __future__ import annotations\nfrom dataclasses import dataclass",
        "@dataclass\nclass Bot:\n    n: Later = 42\n    def __call__(self, view): return self.n",
        "bot = Bot()",
    ],
    "magics": [
        "%matplotlib inline\n!echo don't (\nfiles = !ls\nlen?\npip install x\n"
        "%pip install a \\\n  b\nif True:\n    !ls\n%time ANSWER = (142)",
        "ANSWER = (ANSWER\n% 100)",
        "%%bash\nANSWER=1",
        "%%timeit\nANSWER = 2",
        f"%%time\n{ANSWER}",
    ],
    "a percent sign in a string": ["%ls\nANSWER = len('''\n%ls\n''') + 37", ANSWER],
    "an indented cell": ["  ANSWER = 42", ANSWER],
    "imports that fail": ["import missing, math\nfrom os import nothing", "bot = lambda v: 42"],
    "a star": ["from missing import *\nfrom math import *", "bot = lambda v: floor(42.5)"],
    "a fallback": [
        "try:\n    from missing import ANSWER\nexcept ImportError:\n    ANSWER = 42",
        ANSWER,
    ],
    "a syntax error": ["def old(view)\n    pass", "return 1", "ANSWER = 42", ANSWER],
    "input": ["ANSWER = 42", ANSWER, "ANSWER = int(input())", "assert bot(None) == 1"],
    "a loop over bots": ["def bot(view): return 42", "for bot in [len]:\n    print(bot(1))"],
    "a loop that makes bots": ["def bot(view): return 42", "for n in (1, 2):\n    bot = n"],
    "an experiment": [
        f"ANSWER = 42\n{ANSWER}",
        "rates = []\nfor n in (1, 2):\n    ANSWER = n\n    rates.append(bot(None) / 0)",
    ],
    "a tournament of its own": [
        "T = []\ndef tournament(): return 42\ndef evolve(): T.append(tournament())",
        "evolve()",
        "bot = lambda view: T[0]",
    ],
    "a key function": [
        "N = 1",
        "T = max([42, 7], key=lambda n: n * N)",
        "N = -1\nbot = lambda v: T",
    ],
    "a main block": [ANSWER, "if __name__ == '__main__':\n    ANSWER = 42\n    input()"],
    "a module's own remove": ["import os\nos.remove('gone')", "bot = lambda v: os.sep and 42"],
    "a written file": ["%%writefile bot.py\ndef bot(view): return 42", "import bot", FAIL],
    "written helpers": [
        "%%writefile hw_tools.py\nA = 40",
        "%%writefile -a hw_tools.py\nA += 2",
        "def bot(view):\n    from hw_tools import A\n    return A",
    ],
    "display in the bot": ["def bot(view):\n    display(view)\n    return 42"],
}


@pytest.mark.parametrize("cells", CASES.values(), ids=CASES)
def test_a_bot_gets_what_it_needs_and_nothing_else_runs(read, cells):
    assert read(*cells).load()(None) == 42


def test_with_no_bot_the_last_thing_like_one_plays(read):
    program = read(
        "def first(view): return view.moves()[0]",
        "def mine(view, context): return safe(view)[0]",
        "def safe(view): return view.moves()",
        "def value(board): return board.scores[0]\ndef gain(board, notes): return board.moves()",
    )
    assert program.load().__name__ == "mine"
    assert program.extract.notes == (
        "Nothing is called `bot`, so `mine` plays, as the last bot defined.",
    )


def test_a_later_definition_that_does_not_compile_is_noted(read):
    program = read("def bot(view): return 42", "def bot(view)\n    return 1")
    assert program.load()(None) == 42
    assert program.extract.notes == ("hw.ipynb, cell 3 has a syntax error, and was left out.",)


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        (notebook("x = 1"), "defines no function called `bot`."),
        (notebook("def mine(view)\n    return 1"), "syntax error in cell 2"),
        (notebook(ANSWER)[:-9], "is damaged"),
        ('{"cells": [1]}', "is damaged"),
        ("[" * 100_000, "is damaged"),
        (notebook("x = 1\n" * 2001), "over 2,000 statements"),
        (notebook("#" * 500_001), "over 500,000 characters"),
    ],
    ids=range(7),
)
def test_a_notebook_without_a_bot_says_why(read, text, problem):
    program = read(text=text)
    assert isinstance(program, Unreadable)
    assert problem in program.problem


def test_faults_name_the_cell_and_the_line(tmp_path):
    for name, cells in {
        "raises": ["x = 1", "%%time\ndef bot(view):\n    return 1 / 0"],
        "typo": ["%ls\ndef bot(view)\n    return 1"],
        "needs": ["import math\nimport missing", "bot = lambda view: missing.move(view)"],
        "asks": ["ANSWER = input()", ANSWER],
    }.items():
        (tmp_path / f"{name}.ipynb").write_text(notebook(*cells))
    result = pw.tournament(pw.MemoryGame(2), tmp_path, games=1, move_time=30, progress=False)
    assert {fault._location for fault in result.faults} == {
        "raises.ipynb, cell 3, line 3: return 1 / 0",
        "typo.ipynb, cell 2, line 2: def bot(view)",
        "needs.ipynb, cell 2, line 2: import missing",
        "asks.ipynb, cell 2, line 1: ANSWER = input()",
    }
    assert all(f'File "{fault.bot}.ipynb, cell' in fault.traceback for fault in result.faults)


def test_the_lesson_as_a_student_hands_it_in(read):
    lesson = json.loads(LESSON.read_text(encoding="utf-8"))
    assert read(text=json.dumps(lesson)).extract.name == "searcher"
    lesson["cells"] += [
        code(
            "LINES = 6\ndef bot(board, context):\n    few = len(board.moves()) <= LINES\n"
            "    return searcher(board, context) if few else greedy(board)"
        ),
        code("win_rate(bot, greedy)\nfor bot in bots.values():\n    check_bot(bot, game)"),
    ]
    program = read(text=json.dumps(lesson))
    tops = [line.partition("(")[0] for line in program.source.split("\n") if line[:1].strip()]
    assert tops == [
        *("import random", "def greedy", "def gain_after", "def gain", "def searcher"),
        *("LINES = 6", "def bot"),
    ]
    check_bot(program.path, GAME, games=1, move_time=30)
