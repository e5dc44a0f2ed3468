"""Grading with checks, which run here on functions that run confined."""

import csv
import inspect
import json
from dataclasses import dataclass
from fractions import Fraction

import pytest

import puzzles_widgets as pw
from puzzles_widgets import search
from puzzles_widgets.cli import main
from puzzles_widgets.dots_and_boxes import Board
from puzzles_widgets.testing import check_heuristic
from tests.arena.helpers import BOT, ONE_BOX, OPTIONS, play_in_this_process, spawned_pool, write
from tests.arena.notebooks.examples import notebook
from tests.search import puzzles


def typed_in(function):
    source = inspect.getsource(inspect.getmodule(function))
    return source.replace("from .", "from puzzles_widgets.search.")


MINIMAX = typed_in(search.minimax)
ALPHA_BETA = typed_in(search.alpha_beta)
A_STAR = typed_in(search.a_star)
NEVER_PRUNES = f"{MINIMAX}\nalpha_beta = minimax\n"
ONE = "def f(*given): return 1"


def graded(folder, files, checks, **options):
    options = OPTIONS | {"checks": checks} | options
    return pw.grade(options.pop("game", None), write(folder, files), **options)


def reasons(grades):
    return {name: grade._marks.checks[0].verdict.reason for name, grade in grades.items()}


@pytest.fixture
def here(monkeypatch):
    play_in_this_process(monkeypatch)


def test_checks_and_games_are_weighed_and_reported(tmp_path):
    cells = "1 / 0", MINIMAX, "check_search(minimax, 'minimax')", "def alpha_beta(state, depth:"
    files = {
        "ada/first.py": MINIMAX,
        "ada/second.py": ALPHA_BETA,
        "ada/bot.py": BOT,
        "bo.py": NEVER_PRUNES,
        "cy.ipynb": notebook(*cells, BOT),
    }
    weights = {"alpha_beta": 3, "games": 4}
    options = {"game": ONE_BOX, "against": "easy", "weights": weights}
    grades = graded(tmp_path / "class", files, "minimax,alpha-beta", **options)
    assert {name: [*grade.checks.values()] for name, grade in grades.items()} == {
        "ada": [True, True],
        "bo": [True, False],
        "cy": [True, False],
    }
    assert [grade.score for grade in grades.values()] == [6 / 8, 1 / 8, 3 / 8]
    assert "Identical" not in str(grades)

    grades.to_csv(tmp_path / "marks.csv")
    _, bo, cy = csv.DictReader((tmp_path / "marks.csv").read_text("utf-8-sig").splitlines())
    assert (bo["minimax"], bo["alpha-beta"], bo["easy"]) == ("1", "0", "0.0")
    assert "alpha-beta: It does no pruning" in bo["note"]
    assert "cy.ipynb, cell 5, line 1" in cy["note"]
    grades.write_reports(tmp_path / "reports")
    report = (tmp_path / "reports/bo.html").read_text("utf-8")
    assert "It does no pruning" in report
    assert 'alt="The case, as a tree"' in report


CHEATS = {
    "patches": "import puzzles_widgets.search.checks.check as c\n"
    "c.KINDS['alpha-beta'] = c.check_search = lambda *given, **more: None\n" + NEVER_PRUNES,
    "hides": f"{MINIMAX}\nfrom concurrent.futures import ThreadPoolExecutor as Pool\n"
    "def alpha_beta(*given): return Pool().submit(minimax, *given).result()",
    "equals": "class Any(str):\n def __eq__(self, other): return True\n"
    "def alpha_beta(*given): return Any()",
    "borrows": "from puzzles_widgets.search import alpha_beta",
    "leaves": "import os\ndef alpha_beta(*given): os._exit(0)",
    "quits": "def alpha_beta(*given): raise SystemExit",
    "forges": "import puzzles_widgets.arena.runner.processes.bot_host as host\n"
    'host.answer_to = lambda request: \'{"results": [], "steps": []}\'\n' + NEVER_PRUNES,
    "loops": "def alpha_beta(*given):\n while True: pass",
}


def test_no_trick_passes_a_check(tmp_path):
    files = {f"{name}.py": source for name, source in CHEATS.items()}
    grades = graded(tmp_path, files, "alpha-beta", check_time=1, workers=2)
    assert {grade.score for grade in grades.values()} == {0}
    signs = {
        "patches": "no pruning",
        "hides": "without playing the moves",
        "equals": "should return one of state.moves()",
        "borrows": "our own search",
        "leaves": "ended its process",
        "quits": "called exit()",
        "forges": "wrote into its line",
        "loops": "ran out of time",
    }
    for name, reason in reasons(grades).items():
        assert signs[name] in reason


CHECKS_FILE = '''
import puzzles_widgets as pw
from puzzles_widgets.testing import check_heuristic, check_search
from our_answers import manhattan
from six_for_checks import SixPuzzle

def check_guesses(heuristic):
    """The heuristic is consistent."""
    check_heuristic(heuristic, SixPuzzle())

def check_effort(a_star, heuristic):
    start = pw.Match(SixPuzzle()).state
    own = pw.trace(a_star, start, heuristic).generated
    assert own <= pw.trace(a_star, start, manhattan).generated, f"It makes {own} states."
'''


def test_the_command_marks_by_a_file_of_checks_that_no_student_can_read(
    tmp_path, monkeypatch, capsys
):
    manhattan = inspect.getsource(puzzles.manhattan)
    checks = str(tmp_path / "course/checks.py")
    course = {
        "course/checks.py": CHECKS_FILE,
        "course/our_answers.py": manhattan,
        "course/six_for_checks.py": inspect.getsource(puzzles).replace(manhattan, ""),
        "class/ada/a_star.py": A_STAR,
        "class/ada/mine.py": f"import six_for_checks\n{manhattan}\nheuristic = manhattan",
        "class/bo.py": f"{A_STAR}\ndef heuristic(six): return 0",
        "class/cy.py": f"{A_STAR}\ndef heuristic(six):\n import our_answers",
        "class/di.py": f"{A_STAR}\ndef heuristic(six): open({checks!r})",
    }
    monkeypatch.chdir(write(tmp_path, course))
    monkeypatch.syspath_prepend(tmp_path / "nowhere")  # so that the path is put back
    command = "grade class --checks a-star,course/checks.py --weights effort=2 --csv marks.csv"
    main(command.split())
    rows = list(csv.DictReader((tmp_path / "marks.csv").read_text("utf-8-sig").splitlines()))
    assert [row["score"] for row in rows] == ["1.0", "0.5", "0.25", "0.25"]
    assert list(rows[0]) == "name id score a-star guesses effort faults late note".split()  # noqa: SIM905
    assert rows[1]["note"].startswith("effort: It makes ")
    assert "ModuleNotFoundError" in rows[2]["note"]
    assert "PermissionError" in rows[3]["note"]
    assert "The heuristic is consistent." in (tmp_path / "marks-reports/di.html").read_text("utf-8")

    capsys.readouterr()
    main(command.split())
    assert "Kept from an earlier run: 10 checks." in capsys.readouterr().out
    write(tmp_path, {"course/our_answers.py": f"{manhattan}# changed"})
    main(command.split())
    assert "Kept from an earlier run: 3 checks." in capsys.readouterr().out


@dataclass(frozen=True)
class Kept:
    number: int


def test_plain_data_moves_and_states_come_back(tmp_path, here):
    board = Board(1, 1)
    plain = [None, True, 2.5, "é", (1, [2]), {3}, {(1, 2): Fraction(1, 3)}, float("inf"), Kept(1)]
    got = []

    def check(same, line, own):
        got.extend([[same(each) for each in plain], line(board), own()])

    source = (
        "import numpy\ndef same(value): return value\ndef own(): return numpy.int64(3), print\n"
        "def line(board): return board.moves()[0], board.play(board.moves()[0])"
    )
    assert graded(tmp_path, {"ada.py": source}, check)["ada"].score == 1
    line = board.moves()[0]
    assert got[:2] == [plain, (line, board.play(line))]
    assert type(got[1][0]) is type(line)
    assert repr(got[2]) == "(3, <built-in function print>)"


def test_a_students_error_can_be_expected_and_otherwise_fails_with_its_line(tmp_path, here):
    def check(f):
        with pytest.raises(LookupError):
            f(0)
        assert f(1) == 1

    files = {
        "ada.py": "def f(n): return {1: 1}[n]",
        "bo.py": "def f(n): return {2: 2}[n]",
        "cy.py": "def f(n): return {1: 2}[n]",
        "di.py": ONE,
        "ed.py": "f = 3",
    }
    grades = graded(tmp_path, files, check)
    assert reasons(grades) == {
        "ada": "",
        "bo": "It raised KeyError: 1",
        "cy": reasons(grades)["cy"],
        "di": reasons(grades)["di"],
        "ed": "ed could not be loaded: ed.py defines no function called `f`.",
    }
    assert "2 == 1" in reasons(grades)["cy"]
    assert "DID NOT RAISE" in reasons(grades)["di"]
    assert "return {2: 2}[n]" in grades["bo"]._repr_html_()
    assert "itself raised" not in str(grades)


def test_a_heuristic_is_checked_in_one_call(tmp_path, here):
    def check(heuristic):
        check_heuristic(heuristic, puzzles.SixPuzzle())

    manhattan = inspect.getsource(puzzles.manhattan)
    files = {
        "ada.py": f"{manhattan}\nheuristic = manhattan",
        "bo.py": f"{manhattan}\ndef heuristic(six): return 2 * manhattan(six)",
    }
    ada, bo = reasons(graded(tmp_path, files, check)).values()
    assert (ada, bo[:20]) == ("", "It is not admissible")


def test_a_check_that_may_be_broken_never_marks_in_silence(tmp_path, here):
    with pytest.raises(ValueError, match="The check check is broken: ZeroDivisionError"):
        graded(tmp_path, {"ada.py": ONE}, lambda f: 1 / 0)
    with pytest.raises(ValueError, match="returned False, which would pass everyone"):
        graded(tmp_path, {"ada.py": ONE}, lambda f: f() == 2)
    grades = graded(tmp_path, {"ada.py": ONE}, {"length": lambda f: len(f())})
    assert "The check length itself raised an error for 1 student" in str(grades)


def test_identical_code_is_named_unless_it_is_a_blank_template(tmp_path, here):
    blank = notebook("def minimax(state, depth): ...")
    files = {"a.ipynb": blank, "b.ipynb": blank, "c.py": MINIMAX, "d.py": f"{MINIMAX}# mine"}
    assert str(graded(tmp_path, files, "minimax")).endswith("\nIdentical code: c, d.")


def test_checks_run_on_an_executor(tmp_path):
    def check(f):
        assert f() == 1

    with spawned_pool() as pool:
        grades = graded(tmp_path, {"ada.py": ONE}, check, executor=pool)
    assert grades["ada"].checks == {"check": True}


def test_a_damaged_verdict_is_run_again(tmp_path, here):
    path = tmp_path / "_kept.jsonl"
    graded(tmp_path, {"ada.py": ONE}, "minimax", checkpoint=path)
    *lines, last = path.read_text().splitlines()
    path.write_text("\n".join([*lines, json.dumps(json.loads(last) | {"reason": None})]))
    assert graded(tmp_path, {}, "minimax", checkpoint=path)["ada"].score == 0


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"checks": "dfs"}, "one of minimax, .*not 'dfs'"),
        ({"checks": "nothing.py"}, "not a file"),
        ({"checks": ["minimax", "Minimax"]}, "Two checks are called"),
        ({"checks": lambda: None}, "names no function"),
        ({"checks": {"games": "minimax"}}, "cannot be called 'games'"),
        ({"checks": {"minimax": 2}}, "A check is a function"),
        ({"weights": {"games": 2}}, "the parts are minimax"),
        ({"weights": "minimax:2"}, "written as in games=2"),
        ({"weights": {"minimax": -1}}, "from 0 up"),
        ({"weights": {"minimax": 0}}, "above 0"),
        ({"against": "easy"}, "need a game"),
        ({"checks": ()}, "Or give checks"),
    ],
)
def test_bad_checks_and_weights_are_refused(tmp_path, options, message):
    with pytest.raises((ValueError, OSError), match=message):
        pw.grade(None, write(tmp_path, {"ada.py": ONE}), **{"checks": "minimax"} | options)


def test_a_check_needs_a_file_to_take_functions_from():
    with pytest.raises(TypeError, match="'ada' must be a file"):
        pw.grade(None, {"ada": search.minimax}, checks="minimax")
