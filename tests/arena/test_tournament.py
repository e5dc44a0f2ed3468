import importlib.util
import linecache
import subprocess
import sys
import threading
from dataclasses import dataclass

import nbformat
import pytest
from nbclient import NotebookClient

import puzzles_widgets as pw
from puzzles_widgets.arena.runner import batches
from tests.arena import entrants
from tests.arena.helpers import play_in_this_process
from tests.browser.harness import private_environment
from tests.engine.toy_games import ErrandsGame, Nim, Pile

SMALL = pw.DotsAndBoxesGame(2, 2)
TWO = {"first": entrants.first, "random": pw.random_bot}


def play(game, bots, **options):
    defaults = {"games": 2, "seed": 1, "workers": 1, "move_time": 10, "progress": False}
    return pw.tournament(game, bots, **defaults | options)


def test_the_result_depends_on_the_seed_and_not_on_the_workers():
    bots = {
        "context": pw.random_bot,
        "module": entrants.unseeded,
        "global": entrants.counting,
        "set": entrants.from_a_set,
    }
    alone, shared = (play(SMALL, bots, games=4, workers=count) for count in (1, 2))
    assert not alone.faults
    assert [game.match for game in alone.games] == [game.match for game in shared.games]
    assert [line.played for line in alone.standings] == [12] * 4
    assert len({game.match.moves for game in alone.games_of("module", "set")}) == 4


def test_a_level_beats_random_play_and_every_game_is_a_whole_match(capsys):
    result = play(Nim(), {"random": "random", "search": "alpha-beta"}, games=6, progress=True)
    assert [line.name for line in result.standings] == ["search", "random"]
    assert result.standings[0].wins >= 5
    assert not result.interrupted
    for game in result.games:
        assert game.match.names[game.match.winner] == game.winner
        assert pw.Match.from_json(game.match.to_json(), [Nim]) == game.match
    assert "/6" in capsys.readouterr().err


def test_a_notebooks_progress_bar_is_text_that_needs_no_kernel_to_show(tmp_path):
    cell = nbformat.v4.new_code_cell(
        "import puzzles_widgets as pw\n"
        "result = pw.tournament(pw.DotsAndBoxesGame(1, 1), dict(a='easy', b='easy'), games=2)"
    )
    notebook = nbformat.v4.new_notebook(cells=[cell])
    NotebookClient(notebook, startup_timeout=300).execute(env=private_environment(tmp_path))
    outputs = notebook.cells[0].outputs
    assert {(output.output_type, output.get("name")) for output in outputs} == {
        ("stream", "stdout")
    }
    assert "0/2" in "".join(output.text for output in outputs)


def test_memory_bots_get_views_only_and_swap_seats_on_each_deal():
    result = play(pw.MemoryGame(4, 2), {"spy": entrants.spy, "random": pw.random_bot}, games=4)
    assert not result.faults
    deals = [game.match.state.faces for game in result.games]
    assert deals[0] == deals[1] != deals[2] == deals[3]
    assert [game.names[0] for game in result.games] == ["spy", "random"] * 2


def test_a_game_at_the_cap_is_scored_as_it_stands():
    result = play(pw.MemoryGame(8, 2), TWO, games=8, max_moves=30)
    assert all(game.capped and len(game.match.moves) == 30 for game in result.games)
    decided = [game for game in result.games if game.scores[0] != game.scores[1]]
    assert [game for game in result.games if game.winner] == decided != []
    assert all(game.scores[game.names.index(game.winner)] == max(game.scores) for game in decided)
    assert "at the cap on moves: 8 games" in str(result)


def test_moves_that_come_from_a_set_are_not_mixed_up():
    bots = dict.fromkeys("ab", lambda view: min(view.moves(), key=repr))
    for game in play(ErrandsGame(), bots).games:
        assert list(game.match.moves) == sorted(game.match.moves, key=repr)


CELL = """
import functools
from dataclasses import dataclass
import puzzles_widgets as pw

@dataclass(frozen=True)
class Count(pw.State):
    left: int = 7
    to_move: int | None = 0
    scores: tuple = (0, 0)
    def moves(self):
        return (1, 2)[: self.left]
    def play(self, move):
        if move == self.left:
            return Count(0, None, (1 - self.to_move, self.to_move))
        return Count(self.left - move, 1 - self.to_move)

@dataclass(frozen=True)
class Countdown(pw.Game):
    def start(self, rng):
        return Count()
    def draw(self, view, players):
        raise NotImplementedError

@functools.cache
def wins(left):
    return any(not wins(left - move) for move in (1, 2)[:left])

def cached(view):
    return min(view.moves(), key=lambda move: wins(view.left - move))

def broken(view):
    return view.lefft
"""


def test_games_and_bots_from_a_notebook_cell(monkeypatch):
    monkeypatch.setitem(linecache.cache, "cell-1.py", (0, None, CELL.splitlines(True), "cell-1.py"))
    cell = {"__name__": "__main__"}
    exec(compile(CELL, "cell-1.py", "exec"), cell)
    result = play(cell["Countdown"](), {name: cell[name] for name in ("cached", "broken")})
    assert result.head_to_head("cached", "broken") == (2, 0, 0)
    assert {fault.bot for fault in result.faults} == {"broken"}
    assert "return view.lefft" in result.faults[0].traceback
    assert type(result.games[0].match.state) is cell["Count"]


def test_a_bot_from_a_module_that_an_autograder_loaded_by_path(tmp_path, monkeypatch):
    (tmp_path / "answer.py").write_text("def bot(view):\n    return view.moves()[-1]\n")
    spec = importlib.util.spec_from_file_location("submission", tmp_path / "answer.py")
    module = importlib.util.module_from_spec(spec)
    monkeypatch.setitem(sys.modules, "submission", module)
    spec.loader.exec_module(module)
    assert not play(SMALL, {"submitted": module.bot, "file": tmp_path / "answer.py"}).faults


def test_bots_wait_their_turn_for_a_process_when_there_is_no_room_for_all(monkeypatch):
    started, alive = [], []

    def bots():
        return [process for process in started if process.args[0] == sys.executable]

    def start(*arguments, real=subprocess.Popen, **options):
        started.append(real(*arguments, **options))
        alive.append(sum(process.returncode is None for process in bots()))
        return started[-1]

    monkeypatch.setattr(subprocess, "Popen", start)
    monkeypatch.setattr(batches, "_MOST_PROCESSES", 4)
    result = play(Nim(3), dict.fromkeys("abcde", entrants.first), games=4)
    assert (len(result.games), result.faults) == (40, ())
    assert max(alive) == 4
    assert len(bots()) <= 8
    assert all(process.returncode is not None for process in started)


def test_an_error_in_the_rules_is_raised_and_blamed_on_no_bot():
    class Cracked(Pile):
        def play(self, move):
            raise ZeroDivisionError("in the rules")

    @dataclass(frozen=True)
    class CrackedNim(Nim):
        def start(self, rng):
            return Cracked(5)

    with pytest.raises(ZeroDivisionError, match="in the rules"):
        play(CrackedNim(), TWO)


def test_a_view_that_cannot_be_unpickled_is_blamed_on_no_bot():
    class Unsendable(Pile):
        def __reduce__(self):
            return int, ("no number",)

    @dataclass(frozen=True)
    class UnsendableNim(Nim):
        def start(self, rng):
            return Unsendable(5)

    with pytest.raises(RuntimeError, match="could not load the game"):
        play(UnsendableNim(), TWO)


@pytest.mark.parametrize(
    ("game", "bots", "options", "error", "message"),
    [
        (pw.DotsAndBoxesGame, TWO, {}, TypeError, "not its class"),
        (pw.MemoryGame(), {}, {}, ValueError, "at least 1 bot, but got 0"),
        (SMALL, [entrants.first], {}, TypeError, "must be a dict"),
        (SMALL, {"one": entrants.first}, {}, ValueError, "at least 2 bots"),
        (SMALL, TWO | {3: "hard"}, {}, TypeError, "must be a name"),
        (SMALL, TWO | {"x": "hardest"}, {}, ValueError, "The bot 'x' must be .*'hard'"),
        (SMALL, TWO | {"x": pw.HUMAN}, {}, ValueError, "not 'human'"),
        (SMALL, TWO | {"x": "nowhere.py"}, {}, FileNotFoundError, "nowhere.py"),
        (SMALL, TWO | {"x": threading.Lock().acquire}, {}, TypeError, "'x' cannot be sent"),
        (SMALL, "no such folder", {}, FileNotFoundError, "not a folder"),
        (SMALL, TWO, {"games": 0}, ValueError, "games must be"),
        (SMALL, TWO | {"x": "easy"}, {"games": 10**6}, ValueError, "at most 1,000,000 games"),
        (SMALL, TWO, {"move_time": float("nan")}, ValueError, "move_time must be"),
        (SMALL, TWO, {"workers": 0}, ValueError, "workers must be"),
        (SMALL, TWO, {"memory_mb": 1}, ValueError, "memory_mb must be"),
        (SMALL, TWO, {"seed": "1"}, TypeError, "seed must be"),
        (SMALL, TWO, {"executor": "dask"}, TypeError, "get_executor"),
    ],
)
def test_bad_arguments_are_refused_before_any_game(game, bots, options, error, message):
    with pytest.raises(error, match=message):
        play(game, bots, **options)


def test_the_arena_and_the_checks_load_no_widget_library():
    code = (
        "import sys; from puzzles_widgets.testing import check_bot; "
        "import puzzles_widgets.arena.runner.processes.bot_host; "
        "print(*{'ipywidgets', 'ipycanvas', 'anywidget', 'numpy', 'tqdm'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == ""


def test_games_that_repeat_do_not_narrow_the_interval(monkeypatch):
    play_in_this_process(monkeypatch)
    bots = {"first": entrants.first, "last": lambda view: view.moves()[-1]}
    two, twenty = (play(SMALL, bots, games=games) for games in (2, 20))
    assert [line.played for line in twenty.standings] == [20, 20]
    assert [line.interval for line in twenty.standings] == [line.interval for line in two.standings]
    assert "left out of the intervals: 18 games" in str(twenty)

    low, high = play(SMALL, TWO, games=20).standings[0].interval
    assert high - low < 0.42 < two.standings[0].interval[1] - two.standings[0].interval[0]


def test_one_game_for_one_many_times_over_gives_no_interval(monkeypatch):
    play_in_this_process(monkeypatch)
    (line,) = play(pw.MemoryGame(pairs=1), {"first": entrants.first}, games=5).standings
    assert (line.played, line.interval) == (5, (-float("inf"), float("inf")))


def test_a_bot_may_import_a_plain_folder_inside_its_package(tmp_path, monkeypatch):
    (tmp_path / "course" / "week1").mkdir(parents=True)
    (tmp_path / "course" / "__init__.py").touch()
    (tmp_path / "course" / "week1" / "choosing.py").write_text("first = min\n")
    monkeypatch.syspath_prepend(tmp_path)

    def bot(board):
        from course.week1.choosing import first

        return first(board.moves())

    result = pw.tournament(SMALL, {"mine": bot, "house": "easy"}, games=4, workers=1)
    assert result.faults == ()
