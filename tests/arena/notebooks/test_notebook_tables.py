"""A notebook's bot gets the table that the whole notebook would give it, and no trial runs."""

import contextlib
import io
import re
import sys
from pathlib import Path
from random import Random
from types import ModuleType

import pytest

import puzzles_widgets as pw
from puzzles_widgets.arena.notebooks import heap
from puzzles_widgets.arena.runner.local_bot import Surroundings
from puzzles_widgets.arena.runner.programs import as_script, read_program
from tests.arena.notebooks.examples import notebook

START = """
import copy, functools, heapq, operator, random, sys, types
from collections import ChainMap, defaultdict
from dataclasses import dataclass, field
import numpy as np
import puzzles_widgets as pw
import hw_helper

T = {"rows": [[0], [0]], "heap": []}
W = np.zeros((3, 3))
N = 0
SEEN = {}
game = pw.DotsAndBoxesGame(1, 1)

class Agent:
    shared = []
    def __init__(self, settings):
        self.settings = settings
        self.q = defaultdict(list)
    def teach(self, n):
        self.q[n].append(self.settings["rate"])
    @staticmethod
    def note(table, n):
        table[n] = n
    @property
    def table(self):
        return self.q

class Pupil(Agent):
    def teach(self, n):
        super().teach(-n)

SETTINGS = {"rate": 1}
agent = Pupil(SETTINGS)

def value(view):
    if view not in SEEN:
        SEEN[view] = float(np.tanh(W).sum()) + len(T)
    return SEEN[view]

def bot(view):
    if view is None:
        return repr((T, W.tolist(), N, dict(agent.q), Agent.shared, hw_helper.BOOK))
    return max(view.moves(), key=lambda move: value(view.play(move)))
"""
HELPER = "BOOK = []\ndef grow(): BOOK.append(1)\ndef store(table, n): table[n] = n"
# In each, @ stands for a number, and a blank line for the start of another cell.
FILLS = [
    "t = T\n\nt[@] = 1",
    "t = T\nu = t\n\nt = None\nu.update({@: 2})",
    "a, b = T, {}\na[@] = 3",
    "both = [T, {}]\n\nboth[0][@] = 4",
    "by_name = dict(main=T)\n\nfor table in by_name.values():\n    table[@] = 5",
    "for i, row in enumerate(T['rows']):\n    row.append(@)",
    "row = T['rows'][1]\n\nrow += [@]",
    "row = T.get('heap')\nheapq.heappush(row, @)",
    "row = []\nT[@] = row\n\nrow.append(6)",
    "rows = T['rows'][:]\nrows[0].append(@)",
    "rows = copy.copy(T)\nrows['rows'].append([@])",
    "T.__setitem__(@, 7)",
    "operator.setitem(T, @, 8)",
    "dict.update(T, {@: 9})",
    "put = T.setdefault\n\nput(@, 10)",
    "[T.setdefault(n, n) for n in range(@, @ + 2)]",
    "list(map(T['heap'].append, [@]))",
    "(t := T)[@] = 11",
    "ChainMap(T)[@] = 12",
    "box = types.SimpleNamespace(table=T)\n\nbox.table[@] = 13",
    "def table(): return T\n\ntable()[@] = 14",
    "def a(t): b(t)\ndef b(t): c(t)\ndef c(t): d(t)\ndef d(t): e(t)\ndef e(t): t[@] = 1\n\na(T)",
    "def fill(table=T): table[@] = 15\n\nfill()",
    "def fill(*tables, **more): more['t'][@] = 16\n\nfill(t=T)",
    "fill = lambda: T.update({@: 17})\n\nfill()",
    "def filler(t):\n    def fill(n): t[n] = 18\n    return fill\nf = filler(T)\n\nf(@)",
    "def fill(t, n): t[n] = 19\nf = functools.partial(fill, T)\n\nf(@)",
    "def fill(n): T[n] = 20\nsteps = [fill]\n\nfor step in steps:\n    step(@)",
    "@functools.cache\ndef fill(n): T[n] = 21\n\nfill(@)",
    "def rows():\n    yield from T['rows']\n\nfor row in rows():\n    row.append(@)",
    "def fill(): T[@] = 22; return True\n\nassert fill()",
    "def fill(): T[@] = 23\n\nfor _ in range(2):\n    print(fill())",
    "@dataclass\nclass Box:\n    table: dict\nbox = Box(T)\n\nbox.table[@] = 24",
    "exec('T[@] = 25')",
    "def f(): return @\nsource = 'N = f()'\n\nexec(source)",
    "globals()['N'] = @",
    "globals()['T'][@] = 26",
    "globals().update(N=@)",
    "setattr(sys.modules[__name__], 'N', @)",
    "def bump():\n    global N\n    N += @\n\nbump()",
    "np.fill_diagonal(W, @)",
    "np.add.at(W, (0, 1), @)",
    "total = np.add(W, @, out=W)",
    "flat = W.reshape(-1)\n\nflat[2] = @",
    "top = W[0]\ntop += @",
    "W.T[1, 2] = @",
    "W.partition(1)",
    "W.flat[5] = @",
    "same = np.asarray(W)\nsame[2, 0] = @",
    "other = agent\n\nother.teach(@)",
    "teach = agent.teach\n\nteach(@)",
    "getattr(agent, 'teach')(@)",
    "agent.note(T, @)",
    "agent.table[@] = [27]",
    "vars(agent)['q'][@] = [28]",
    "setattr(agent, 'q', defaultdict(list, {@: [29]}))",
    "Agent(SETTINGS).shared.append(@)",
    "SETTINGS.update(rate=@)\n\nagent.teach(0)",
    "hw_helper.store(T, @)",
    "hw_helper.grow()",
    "from hw_helper import BOOK as book\n\nbook.append(@)",
    "from hw_helper import *\n\nstore(T, @)\n\nstore = None",
    "random.seed(@)\n\nT['drawn'] = random.random()",
    "random.seed(@)\n\nprint(random.random())\n\nT['drawn'] = random.random()",
    "np.random.seed(@)\n\nW += np.random.rand(3, 3)",
    "rng = np.random.default_rng(@)\n\nsample = rng.normal()\n\nrng.shuffle(W)",
    "def learner(view):\n    T[@] = 30\n    return view.moves()[0]\n\n"
    "print(pw.run_match(game, [learner, 'easy']))",
    "t = T\n\nt.update({@: 31}), missing",
]
TRIALS = [
    "print('TRIAL', bot(game.start(None)))",
    "for seed in range(2):\n    pw.run_match(game, [bot, 'easy'], seed), 'TRIAL'",
    "wins = []\nfor seed in range(2):\n    SEEN.clear()\n"
    "    wins.append((pw.run_match(game, [bot, 'easy'], seed).winner, N, T, 'TRIAL'))",
    "def win_rate(player, label):\n    board = game.start(None)\n    while board.moves():\n"
    "        board = board.play(player(board))\n\nwin_rate(bot, 'TRIAL')",
    "def rival(view):\n    np.tanh(W).cumsum()\n    return view.moves()[0]\n\n"
    "result = pw.run_match(game, [rival, bot]), 'TRIAL'",
    "guess = value(game.start(None)), 'TRIAL'",
    "for rate in (1, 2):\n    spare = Pupil({'rate': rate, 'TRIAL': N})\n    spare.teach(rate)",
    "spare = Pupil(SETTINGS)\n\nspare.teach(len('TRIAL'))",
    "mine = copy.deepcopy(T)\nmine['rows'][0].append('TRIAL')",
    "mine = dict(T)\nmine['TRIAL'] = 1",
    "tuned = W.copy()\ntuned[0, 0] += len('TRIAL')",
    "t = T\nt = {}\nt['TRIAL'] = 1",
    "print(sorted(T, key=str), W.mean(), np.linalg.norm(W), 'TRIAL')",
    "def report(table):\n    for key, row in table.items():\n        print(key, row)\n\n"
    "report(T), 'TRIAL'",
    "random.choice(T['rows']), 'TRIAL'",
]
NOT_TO_BE_RUN = [
    "import matplotlib.pyplot as plt\nfigure, axes = plt.subplots()\naxes.imshow(W, label='TRIAL')",
    "import seaborn as sns\nsns.heatmap(W, label='TRIAL')",
    "import pickle\nwith open('TRIAL', 'wb') as file:\n    pickle.dump(T, file)",
    "np.save('TRIAL', W)",
    "result = pw.tournament(game, {'TRIAL': bot, 'a': 'easy'})\n\nW.unheard_of(result)",
    "pw.DotsAndBoxes(2, 2, opponent=bot, names=['TRIAL', 'b'])",
    "def ask():\n    while True:\n        try:\n            return W.unheard_of(input())\n"
    "        except Exception:\n            pass\n\nask(), 'TRIAL'",
    "for bot in [len]:\n    W.unheard_of('TRIAL')",
    "hw_helper.evaluate(bot, 'TRIAL')",
]
FAILING = ["W.unheard_of()", "import missing\nmissing.fill(T)", "t = T\nsys.exit(t.popitem)"]


@pytest.fixture
def bot_of(tmp_path, monkeypatch):
    (tmp_path / "hw_helper.py").write_text(HELPER)
    monkeypatch.syspath_prepend(tmp_path)

    def bot_of(cells):
        (path := tmp_path / "hw.ipynb").write_text(notebook(*cells))
        program = read_program(path)
        assert "TRIAL" not in program.source
        sys.modules.pop("hw_helper", None)
        return program.load()

    before = Surroundings()
    yield bot_of
    before.restore()
    sys.modules.pop("hw_helper", None)


def whole(cells):
    """The bot after every cell has run, as in a kernel."""
    sys.modules.pop("hw_helper", None)
    module = ModuleType("__whole__")
    sys.modules["__whole__"] = module
    for cell in cells:
        with contextlib.suppress(NameError), contextlib.redirect_stdout(io.StringIO()):
            exec(cell, vars(module))
    return sys.modules.pop("__whole__").bot


def cells_of(snippets):
    cells = [START]
    for number, snippet in enumerate(snippets, 100):
        decorators = snippet.replace("@functools", "\0functools").replace("@data", "\0data")
        cells += decorators.replace("@", str(number)).replace("\0", "@").split("\n\n")
    return cells


@pytest.mark.parametrize("fill", FILLS)
def test_a_table_is_filled_however_that_is_done(bot_of, fill):
    before = "W += np.arange(9)[::-1].reshape(3, 3)"
    cells = cells_of([before, fill])
    assert bot_of(cells)(None) == whole(cells)(None) != whole(cells_of([before]))(None)


@pytest.mark.parametrize("other", [*TRIALS, *NOT_TO_BE_RUN, *FAILING])
def test_nothing_else_costs_the_bot_anything(bot_of, other):
    assert bot_of(cells_of([FILLS[0], other]))(None) == whole(cells_of(FILLS[:1]))(None)


@pytest.mark.parametrize("seed", range(40))
def test_any_mixture_gives_the_table_of_the_whole_notebook(bot_of, seed):
    rng = Random(seed)
    snippets = rng.sample(FILLS, 12) + rng.sample(TRIALS, 4)
    rng.shuffle(snippets)
    cells = [cell.replace("TRIAL", "trial") for cell in cells_of(snippets)]
    assert bot_of(cells)(None) == whole(cells)(None)


def test_a_bot_that_learns_as_it_plays_is_trained_by_its_games(bot_of):
    cells = [
        "import puzzles_widgets as pw\nQ = {0: 0}\ndef bot(view):\n    Q[0] += 0.5 * (8 - Q[0])\n"
        "    return view.moves()[0] if view else Q[0]",
        "match = pw.run_match(pw.DotsAndBoxesGame(1, 1), [bot, 'easy'])",
    ]
    assert bot_of(cells)(None) == whole(cells)(None) == 7


def test_a_notebook_too_tangled_to_follow_is_run(bot_of, monkeypatch):
    monkeypatch.setattr(heap, "_MAX_WORK", 100)
    cells = cells_of(FILLS[:10])
    assert bot_of(cells)(None) == whole(cells)(None)


def test_a_change_that_cannot_be_made_is_noted(tmp_path):
    cells = ["T = {}\nbot = lambda view: T", "def set_up():\n    T[0] = 1\n    input()\nset_up()"]
    (path := tmp_path / "hw.ipynb").write_text(notebook(*cells))
    assert read_program(path).extract.notes == (
        "hw.ipynb, cell 3 may change `T`, but needs a person or a tournament, and was left out.",
    )


def test_as_a_script_too_a_doubtful_statement_runs_and_may_fail(tmp_path):
    cells = ["T = {}\nt = T\nt[0] = 42", "import missing\nmissing.fill(T)", "bot = lambda v: T[0]"]
    (path := tmp_path / "hw.ipynb").write_text(notebook(*cells))
    before = Surroundings()
    with as_script(path) as script:
        exec(script.read_text(), names := {})
    before.restore()
    assert names["bot"](None) == 42


def test_a_search_is_not_timed_again_but_its_table_is_warmed(bot_of):
    cells = [
        "import time\nMEMO = {}\nHISTORY = {0: 0}\nnodes = 0\ndef search(n):\n    global nodes\n"
        "    nodes += 1\n    HISTORY[0] += n * n\n    MEMO[n] = n\n    return n\n"
        "def bot(view):\n    return search(0), len(MEMO)",
        "for n in range(9):\n    MEMO.clear()\n    nodes = 0\n    start = time.time(), 'TRIAL'\n"
        "    search(n)",
        "for n in range(3):\n    search(n)",
    ]
    assert bot_of(cells)(None) == (0, 3)


def test_the_lesson_on_learning_trains_its_bot_and_does_no_more():
    program = read_program(Path(pw.__file__).parents[1] / "notebooks" / "q-learning.ipynb")
    assert "learner.practise(env, rng)" in program.source
    assert not re.search("try:|run_match|matplotlib", program.source)
