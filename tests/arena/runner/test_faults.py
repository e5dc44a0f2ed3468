import linecache
import sys

import pytest

import puzzles_widgets as pw
from puzzles_widgets.arena.runner.processes import bot_process
from tests.arena import entrants
from tests.arena.helpers import ONE_BOX, against_first


@pytest.mark.parametrize(
    ("bot", "options", "kind", "words"),
    [
        (entrants.raises, {}, "error", "it raised IndexError"),
        (entrants.illegal, {}, "illegal move", "('h', 9, 9) is not a legal move"),
        (entrants.forgetful, {}, "illegal move", "`return`"),
        (entrants.asks, {}, "error", "Nobody can answer input()"),
        (entrants.exits, {}, "exit", "called exit()"),
        (entrants.dies, {}, "exit", "exit code 3"),
        (entrants.two_parameters_too_many, {}, "import", "A bot takes (view)"),
        (entrants.late, {"move_time": 0.1}, "time", "a move may take 0.1 s"),
        (entrants.endless, {"move_time": 0.1}, "time", "a move may take 0.1 s"),
        pytest.param(
            entrants.greedy_for_memory,
            {"memory_mb": 300},
            "memory",
            "ran out of memory",
            marks=pytest.mark.skipif(sys.platform != "linux", reason="only Linux limits it"),
        ),
    ],
)
def test_a_failing_bot_loses_and_is_named_with_the_reason(bot, options, kind, words):
    result = against_first(bot, **options)
    table = [(line.name, line.wins, line.losses, line.faults) for line in result.standings]
    assert table == [("first", 2, 0, 0), ("it", 0, 2, 2)]
    assert [(fault.bot, fault.kind) for fault in result.faults] == [("it", kind)] * 2
    assert words in result.faults[0].reason
    assert words in str(result)
    assert [len(game.match.moves) for game in result.games] == [0, kind != "import"]


def test_a_traceback_starts_in_the_bots_own_code():
    lines = against_first(entrants.raises, games=1).faults[0].traceback.splitlines()
    assert lines[1].endswith("in raises")
    assert lines[2].strip() == "return view.moves()[1000]"


def test_each_distinct_fault_shows_the_line_of_the_bots_own_code(tmp_path):
    files = {
        "twice": "def bot(board, context):\n  if context.seat: 1 / 0\n  return board.moves[0]",
        "library": "import random\ndef bot(board):\n  return random.choice([])",
        "helped": "from _tools import pick as bot",
        "_tools": "def pick(view):\n  return last(view)\ndef last(board):\n  return board.play(9)",
        "colon": "\ndef bot(board)\n  pass",
    }
    for name, source in files.items():
        (tmp_path / f"{name}.py").write_text(source)
    (tmp_path / "sound.py").write_text("def bot(board): return board.moves()[0]")
    result = pw.tournament(ONE_BOX, tmp_path, games=2, move_time=10, workers=1, progress=False)
    assert [line.strip() for line in str(result).splitlines() if ", line " in line] == [
        "colon.py, line 2: def bot(board)",
        "_tools.py, line 4: return board.play(9)",
        "library.py, line 3: return random.choice([])",
        "twice.py, line 2: if context.seat: 1 / 0",
        "twice.py, line 3: return board.moves[0]",
    ]


def test_a_line_in_a_notebook_is_located_by_its_function(monkeypatch):
    source, cell, names = "def typo(board):\n    return board.move()\n", "/kernel/123.py", {}
    monkeypatch.setitem(linecache.cache, cell, (0, None, source.splitlines(True), cell))
    exec(compile(source, cell, "exec"), names)
    result = against_first(names["typo"], games=1)
    assert "typo() in a cell, line 2: return board.move()" in str(result)


def test_prints_reach_neither_the_notebook_nor_the_referee(capfd):
    assert not against_first(entrants.chatty).faults
    assert capfd.readouterr() == ("", "")


def test_should_stop_comes_true_in_time_to_answer():
    assert not against_first(entrants.until_told, games=1, move_time=0.5).faults


@pytest.mark.parametrize(
    "reply",
    [r"b'\x80\x04'", "b'[' * 200_000", """b'{"move": [99, ""]}'""", """b'{"kind": []}'"""],
)
def test_nonsense_from_a_process_is_that_bots_fault(reply, monkeypatch):
    """The process here is a stand-in that gets through loading and then babbles."""
    script = (
        "import sys, time; out = open(1, 'wb'); "
        f"out.write({bot_process.READY!r} + b'{{}}\\n{{}}\\n' + {reply} + b'\\n'); "
        "out.flush(); time.sleep(600)"
    )
    monkeypatch.setattr(bot_process, "_BOOT", script)
    result = against_first(entrants.first, games=1)
    assert [fault.bot for fault in result.faults] == ["it"]
    assert result.faults[0].kind != "time"


def test_a_python_that_cannot_start_is_no_bots_fault(monkeypatch):
    monkeypatch.setattr(bot_process, "_BOOT", "import a_missing_dependency")
    with pytest.raises(RuntimeError, match=r"(?s)Could not start.*a_missing_dependency"):
        against_first(entrants.first)
