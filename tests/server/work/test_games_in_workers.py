"""Widgets and live games on a table, beside the same in a kernel."""

import os

import psutil
import pytest

import puzzles_widgets as pw
from notebooks.four_in_a_row import FourInARow
from puzzles_widgets.dots_and_boxes import Board, hint, quick_start, review, solve
from puzzles_widgets.dots_and_boxes.expert import Expert
from puzzles_widgets.dots_and_boxes.levels import expert
from puzzles_widgets.dots_and_boxes.solver import search
from puzzles_widgets.engine.live.live_game import LiveGame
from puzzles_widgets.engine.live.snapshot import Phase
from puzzles_widgets.engine.scheduling.scheduler import ManualClock
from puzzles_widgets.engine.viewers import SHARED_SCREEN
from puzzles_widgets.ui.errors import explain
from tests.engine.roads import Roads
from tests.server.last_stone import LastStone
from tests.server.work import jobs


def start(game, players, scheduler, seconds=0.02, **hooks):
    """A live game with no pauses, and the list of what it shows."""
    live = LiveGame(game, scheduler, think_time=seconds, pace=lambda pauses: (), **hooks)
    live.new_game(3, players=players)
    shown = []
    live.subscribe(SHARED_SCREEN, shown.append)
    live.wake()
    return live, shown


def in_a_kernel(game, players, seconds=0.02):
    clock = ManualClock()
    _, shown = start(game, players, clock, seconds)
    clock.advance(10_000)
    return shown


def at_a_table(host, game, players, seconds=0.02, **hooks):
    table = host.table()
    return host.run_task(table, lambda: start(game, players, table, seconds, **hooks))


def ending(host, shown):
    host.until(lambda: shown[-1].phase in (Phase.OVER, Phase.FAILED))
    return shown[-1]


def test_searches_play_a_kernels_moves_side_by_side_in_slices(host):
    games = [
        (pw.DotsAndBoxesGame(5, 5), ["expert", "expert"], 0.03),
        (pw.DotsAndBoxesGame(5, 5), ["hard", "expert"], 0.2),
        (pw.DotsAndBoxesGame(9, 9), ["hard", "expert"], 0.01),
        (pw.DotsAndBoxesGame(3, 3), [pw.alpha_beta, pw.monte_carlo], 0.01),
        (FourInARow(), ["monte-carlo", "alpha-beta"], 0.02),
        (LastStone(12), [jobs.Counting(), "random"], 1),
    ]
    served = [at_a_table(host, *game)[1] for game in games]
    for game, shown in zip(games, served, strict=True):
        assert ending(host, shown).phase is Phase.OVER
        assert shown[-1].match.moves == in_a_kernel(*game)[-1].match.moves


def test_a_worker_keeps_a_plan(host):
    plan = ["hill", "home", "goal"]  # Asked again at the hill, the bot would make an illegal move.
    _, shown = at_a_table(host, Roads(), [lambda town: plan])
    assert list(ending(host, shown).match.moves) == plan


def test_a_watched_bot_shows_a_kernels_thoughts(host):
    def thoughts(shown):
        return [each.thoughts for each in shown if each.phase is Phase.PAUSING]

    def watched(scheduler):
        live = LiveGame(LastStone(9), scheduler, think_time=0.02)
        live.new_game(3, players=["alpha-beta", "monte-carlo"])
        live.speed = 1000
        shown = []
        live.subscribe(SHARED_SCREEN, shown.append)
        live.wake()
        return shown

    clock = ManualClock()
    expected = watched(clock)
    clock.advance(100)
    table = host.table()
    shown = host.run_task(table, lambda: watched(table))
    ending(host, shown)
    assert thoughts(shown) == thoughts(expected)
    assert any(thoughts(shown))
    assert any(each.thoughts for each in shown if each.phase is Phase.THINKING)


@pytest.mark.parametrize(
    "bot", [jobs.dividing, jobs.showing_nonsense, lambda pile: 9, jobs.leaving]
)
def test_a_bots_error_reads_as_in_a_kernel(host, bot):
    _, shown = at_a_table(host, LastStone(), [bot, pw.HUMAN])
    error = ending(host, shown).error
    assert isinstance(error, pw.BotError)
    expected = explain(in_a_kernel(LastStone(), [bot, pw.HUMAN])[-1].error).splitlines()
    lines = explain(error).splitlines()
    assert lines[:5] == expected[:5]  # That is as far as the bot's own line.
    assert lines[-1] == expected[-1]


def test_a_bot_in_a_worker_is_told_to_stop_when_patience_runs_out(host):
    _, shown = at_a_table(host, LastStone(2), [jobs.thinking_until_told, pw.HUMAN], seconds=2)
    assert ending(host, shown).match.moves == (2,)


def test_a_slow_bot_of_a_teachers_holds_up_none_of_ours(host, tmp_path):
    gate = tmp_path / "gate"
    _, slow = at_a_table(host, jobs.GatedGame(gate=str(gate)), [jobs.waiting, pw.HUMAN])
    _, ours = at_a_table(host, pw.DotsAndBoxesGame(2, 2), ["expert", "medium"])
    assert ending(host, ours).phase is Phase.OVER
    assert slow[-1].phase is Phase.THINKING
    gate.touch()
    assert ending(host, slow).phase is Phase.OVER


def test_a_search_that_is_no_longer_wanted_ends_at_once(host, tmp_path):
    gate = tmp_path / "gate"
    abandoned = []
    game = jobs.GatedGame(gate=str(gate))
    live, _ = at_a_table(host, game, [jobs.waiting, pw.HUMAN], on_abandoned=abandoned.append)
    host.until(lambda: live.scheduler._parked)
    host.run_task(live.scheduler, lambda: live.new_game(players=[pw.HUMAN, pw.HUMAN]))
    host.until(lambda: not live._thinking)
    gate.touch()
    assert abandoned == []
    assert live.now.match.moves == ()


@pytest.mark.parametrize("end", ["finished", "replaced", "closed", "table closed"])
def test_a_bots_memory_is_freed(host, end):
    live, shown = at_a_table(host, pw.DotsAndBoxesGame(1, 1), ["expert", pw.HUMAN])
    table = live.scheduler

    def move():
        host.until(lambda: shown[-1].phase is Phase.WAITING)
        host.run_task(table, lambda: live.play(1, live.now.match.state.moves()[0]))

    move()
    host.until(lambda: len(shown[-1].match.moves) == 3)
    assert host.held() == (0, 1)
    if end == "finished":
        move()
    elif end == "replaced":
        host.run_task(table, lambda: live.new_game(players=[pw.HUMAN, "expert"]))
    elif end == "closed":
        host.run_task(table, live.close)
    else:
        table.close()
    assert host.held() == (0, 0)


def test_a_table_that_closes_in_mid_search_fails_no_game(host):
    live, shown = at_a_table(host, FourInARow(), ["alpha-beta", pw.HUMAN], seconds=600)
    host.until(lambda: live.scheduler._parked)
    live.scheduler.close()
    assert shown[-1].phase is Phase.THINKING


def test_the_expert_holds_little_between_moves():
    context = pw.Context(seconds=0.8)
    board = pw.run_match(pw.DotsAndBoxesGame(5, 5), ["medium", "medium"], seed=1).rewind(20).state
    expert(board, context)
    solver = context.memory[Expert]._solver
    assert solver.visited > search._MOST_ENTRIES_AT_REST
    assert 0 < len(solver._table) < solver.visited / 10


def test_a_game_goes_on_when_its_worker_is_killed_in_mid_search(host):
    worker = psutil.Process(host.wait(host.pools.bots.call(os.getpid)))
    players = [pw.monte_carlo, pw.HUMAN]
    game = pw.DotsAndBoxesGame(4, 4)
    _, shown = at_a_table(host, game, players, seconds=0.3)
    assert host.held()[0] == 1
    worker.kill()
    host.until(lambda: shown[-1].phase is not Phase.THINKING)
    assert shown[-1].match.moves == in_a_kernel(game, players, 0.3)[-1].match.moves != ()


class Served:
    """A widget at a table of its own."""

    def __init__(self, host, make):
        self.host = host
        self.table = host.table()
        self.widget = self.run_task(make)

    def run_task(self, work):
        return self.host.run_task(self.table, work)

    @property
    def caption(self):
        frame = self.widget._surface.frame  # There is none while the painter gives way.
        return frame.scene.caption if frame else ""


@pytest.fixture
def serve(host, monkeypatch):
    def begin(make):
        monkeypatch.setattr(search.Solver, "begin", lambda *_: pytest.fail("It solved here."))
        served.append(Served(host, make))
        return served[-1]

    served = []
    yield begin
    for each in served:
        each.run_task(each.widget.close)


def test_hint_and_analysis(host, serve):
    board = quick_start(Board(4, 4), seed=1)
    reason = hint(board).reason
    lines = len(solve(board).move_values)
    served = serve(lambda: pw.DotsAndBoxes(position=board))
    served.run_task(served.widget.hint)
    host.until(lambda: served.caption == reason)
    served.run_task(lambda: setattr(served.widget, "analysis", True))
    host.until(lambda: "Proven" in served.caption)
    targets = served.widget._surface.frame.scene.targets
    assert sum("value" in target.label for target in targets) == lines


def test_a_review_shows_its_progress_and_is_dropped_with_its_dialog(host, serve):
    match = pw.run_match(pw.DotsAndBoxesGame(5, 5), ["medium", "easy"], seed=1)
    expected = next(found for found in review(match.state) if found.exact_from == 30)
    served = serve(lambda: pw.DotsAndBoxes(match=match))
    served.run_task(served.widget.review)
    panel = served.widget._panel
    host.until(lambda: panel._review and panel._review.exact_from <= 30)
    host.until(lambda: "Analysing… The analysis is exact from" in panel._verdict.value)
    assert expected.margins.items() <= panel._review.margins.items()
    served.run_task(served.widget._body.dismiss)
    assert host.held()[0] == 0


def test_a_puzzle_is_judged_and_answered(host, serve):
    board = pw.Puzzles(30).match.state
    best = solve(board).best
    wrong = next(line for line in board.moves() if line not in best)
    served = serve(lambda: pw.Puzzles(30))
    widget = served.widget
    served.run_task(lambda: setattr(widget, "speed", 1000))
    served.run_task(lambda: widget.play(wrong))
    host.until(lambda: widget.match.is_over)
    assert widget.feedback.startswith("Not quite.")
    served.run_task(widget.show_me)
    host.until(lambda: widget.match.is_over)
    assert widget.match.moves[widget.match.setup] in best


@pytest.mark.parametrize("make", [pw.DotsAndBoxes, pw.Memory])
def test_save_and_open(host, serve, monkeypatch, make):
    served = serve(lambda: make(opponent=pw.HUMAN))
    widget = served.widget
    served.run_task(lambda: widget.play(widget.match.state.moves()[0]))
    saved = widget.match
    files = {}
    monkeypatch.setattr(widget._shell, "download", files.__setitem__)
    monkeypatch.setattr("json.loads", lambda *_: pytest.fail("It read the file here."))
    served.run_task(widget._menus._save)
    served.run_task(widget.new_game)
    served.run_task(lambda: widget._menus._open({name: files[name].encode() for name in files}))
    assert widget.match == saved
    with pytest.raises(pw.SaveError, match="not a saved game"):
        served.run_task(lambda: widget._menus._open({"a.json": b"[]"}))


def test_a_pasted_list_is_read_or_refused(host, serve):
    served = serve(pw.DotsAndBoxes)
    served.run_task(served.widget.fields)
    box = served.widget._list_box
    box.text.value = "a1-b1 b1-b2"
    assert served.run_task(box.read) == Board.from_moves(box.text.value)
    box.text.value = "a1-b1 a1-b1"
    with pytest.raises(ValueError, match="already drawn by move 1"):
        served.run_task(box.read)


def test_painting_the_biggest_board_lets_another_table_in(host, serve):
    served = serve(pw.DotsAndBoxes)
    other = host.table()
    painting = host.do(served.table.run, lambda: served.widget.new_game(rows=50, cols=50))
    assert not host.run_task(other, painting.done)
    host.wait(painting)
    assert len(served.widget._surface.frame.scene.targets) == 5100


def test_workers_load_no_widgets_and_no_web_server(host):
    _, shown = at_a_table(host, pw.DotsAndBoxesGame(2, 2), ["expert", "expert"])
    ending(host, shown)
    loaded = host.wait(host.pools.bots.call(eval, "list(__import__('sys').modules)"))
    assert "puzzles_widgets.dots_and_boxes.solver.search" in loaded
    assert not {"ipywidgets", "tornado", "puzzles_widgets.cli.commands"}.intersection(loaded)
