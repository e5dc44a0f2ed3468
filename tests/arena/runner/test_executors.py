import _thread
import contextlib
import csv
import functools
import multiprocessing
import os
import pickle
import signal
import subprocess
import sys
import threading
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import psutil
import pytest

import puzzles_widgets as pw
from puzzles_widgets.arena.runner import referee
from puzzles_widgets.arena.runner.processes import bot_process
from tests.arena import entrants
from tests.arena.helpers import eventually, has_ended, posix, spawned_pool

SMALL = pw.DotsAndBoxesGame(2, 2)
BOTS = {"lambda": lambda view: view.moves()[-1], "random": pw.random_bot}
OPTIONS = {"games": 4, "seed": 1, "move_time": 10, "progress": False}


@pytest.fixture(scope="module")
def local():
    return pw.tournament(SMALL, BOTS, workers=1, **OPTIONS)


def bot_processes():
    found = []
    for child in psutil.Process().children(recursive=True):
        with contextlib.suppress(psutil.Error):
            if bot_process._BOOT in child.cmdline():
                found.append(child)
    return found


def test_a_distant_referee_hands_back_its_games_and_the_rest_is_sent_again(local, monkeypatch):
    class Distant(ThreadPoolExecutor):
        sizes = ()

        def submit(self, task, contest, batch):
            self.sizes += (len(batch),)
            return super().submit(task, pickle.loads(pickle.dumps(contest)), batch)

    monkeypatch.setattr(referee, "_REMOTE_SECONDS", 0)
    with Distant(1) as pool:
        result = pw.tournament(SMALL, BOTS, executor=pool, workers=1, **OPTIONS | {"games": 2})
    assert pool.sizes == (2, 1)
    assert result.games == local.games[:2]


def test_a_dask_cluster_survives_a_bot_that_loops_for_ever(local):
    from distributed import Client, LocalCluster

    cluster = LocalCluster(
        n_workers=1,
        threads_per_worker=2,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard_address": "127.0.0.1:0", "dashboard": False},
    )
    with cluster, Client(cluster) as client:
        options = OPTIONS | {"games": 1, "move_time": 0.3, "executor": client.get_executor()}
        result = pw.tournament(SMALL, BOTS | {"endless": entrants.endless}, **options)
        options |= {"against": "easy", "move_time": 10}
        graded = pw.grade(SMALL, {"random": pw.random_bot}, **options)["random"]
        assert bot_processes() == []
    here = pw.grade(SMALL, BOTS, **options | {"executor": None})["random"]
    assert graded._marks.outcomes[0].as_match(SMALL) == here._marks.outcomes[0].as_match(SMALL)
    assert [(fault.bot, fault.kind) for fault in result.faults] == [("endless", "time")] * 2
    assert result.games_of("lambda", "random") == local.games[:1]


@posix
@pytest.mark.parametrize("where", [contextlib.nullcontext, spawned_pool])
def test_an_interrupt_keeps_the_finished_games_and_leaves_no_process(where, tmp_path):
    stalled = tmp_path / "stalled"
    bots = {"stalls": functools.partial(entrants.stalls_in_second_seat, tmp_path), "b": "easy"}
    running = []

    def press_ctrl_c():
        if eventually(stalled.exists):
            running.extend(bot_processes())
            _thread.interrupt_main()

    user = threading.Thread(target=press_ctrl_c)
    user.start()
    with where() as executor:
        options = OPTIONS | {"move_time": 60, "executor": executor}
        result = pw.tournament(SMALL, bots, workers=1, **options)
        assert bot_processes() == []
    user.join()
    assert len(running) == 2
    assert result.interrupted
    assert [game.match.is_over for game in result.games] == [True]
    assert not result.faults
    assert "Interrupted after 1 of 4 games." in str(result)
    assert eventually(lambda: all(has_ended(int(pid)) for pid in stalled.read_text().split()))


@pytest.fixture
def stalled_run(tmp_path, pytestconfig):
    """Starts Python on `tmp_path`'s bots, and waits until one is stuck in the second game.

    Returns the process, and all that descend from it.
    """
    for name, bot in {"a": "stalls_in_second_seat", "b": "leaves_a_child"}.items():
        (tmp_path / f"{name}.py").write_text(
            f"from tests.arena.entrants import {bot}\nbot = lambda view: {bot}('.', view)"
        )
    runs, family = [], []

    def start(*arguments, **options):
        options = {"stdout": subprocess.PIPE, "text": True, "start_new_session": True} | options
        # Whatever runs the tests may ignore SIGHUP, and that is inherited.
        before = signal.signal(signal.SIGHUP, options.pop("hang_up", signal.SIG_DFL))
        command = [sys.executable, *arguments]
        runs.append(subprocess.Popen(command, cwd=pytestconfig.rootpath, **options))
        signal.signal(signal.SIGHUP, before)
        assert eventually((tmp_path / "stalled").exists)
        family.extend(psutil.Process(runs[0].pid).children(recursive=True))
        return runs[0], [process.pid for process in family]

    yield start
    for run in runs:
        with run:
            run.kill()
    for process in family:
        with contextlib.suppress(psutil.NoSuchProcess):
            process.kill()


def the_command(folder):
    options = "--game=dots-and-boxes --rows=1 --cols=1 --games=4 --move-time=300 --workers=1"
    marks = f"--csv={folder / 'marks.csv'}"
    return "-m", "puzzles_widgets", "tournament", folder, *options.split(), marks, "--trusted"


def games_in_the_marks(folder):
    with (folder / "marks.csv").open(encoding="utf-8-sig") as file:
        return sum(int(row["wins"]) for row in csv.DictReader(file))


def statuses(note):
    return {psutil.Process(int(pid)).status() for pid in note.read_text().split()}


@posix
def test_a_bot_and_its_children_run_only_in_its_turn(stalled_run, tmp_path):
    stalled_run(*the_command(tmp_path))
    assert eventually(lambda: statuses(tmp_path / "left") == {psutil.STATUS_STOPPED})
    assert psutil.STATUS_STOPPED not in statuses(tmp_path / "stalled")


@posix
@pytest.mark.parametrize("victims", ["the tournament", "its group", "its bots too"])
def test_no_process_outlives_a_killed_tournament(victims, stalled_run, tmp_path):
    run, family = stalled_run(*the_command(tmp_path))
    assert len(family) >= 4
    if victims == "its bots too":  # which leaves their children
        run.send_signal(signal.SIGSTOP)
        for note in ("left", "stalled"):
            os.kill(int((tmp_path / note).read_text().split()[0]), signal.SIGKILL)
    (os.killpg if victims == "its group" else os.kill)(run.pid, signal.SIGKILL)
    assert eventually(lambda: all(map(has_ended, family)))


@pytest.mark.skipif(sys.platform != "linux", reason="forks")
def test_a_forked_copy_of_a_killed_tournament_keeps_no_bot_alive(stalled_run, tmp_path):
    script = """
import os, signal, sys, time, puzzles_widgets as pw

def fork(number, frame):
    if os.fork() == 0:
        print(os.getpid(), flush=True)
        time.sleep(600)

signal.signal(signal.SIGUSR1, fork)
pw.tournament(pw.DotsAndBoxesGame(1, 1), sys.argv[1], move_time=300, workers=1, trusted=True)
"""
    run, family = stalled_run("-c", script, tmp_path)
    run.send_signal(signal.SIGUSR1)
    copy = psutil.Process(int(run.stdout.readline()))
    run.kill()
    ended = eventually(lambda: all(map(has_ended, family)))
    copy.kill()
    assert ended


@posix
@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP"])
def test_a_signal_to_the_command_keeps_the_finished_games(name, stalled_run, tmp_path):
    run, family = stalled_run(*the_command(tmp_path))
    run.send_signal(signal.Signals[name])
    assert "Interrupted after 1 of 4 games." in run.communicate()[0]
    assert run.returncode == 128 + signal.Signals[name]
    assert games_in_the_marks(tmp_path) == 1
    assert eventually(lambda: all(map(has_ended, family)))


@posix
def test_the_marks_are_written_though_the_terminal_is_gone(stalled_run, tmp_path):
    window, terminal = os.openpty()
    run, _ = stalled_run(*the_command(tmp_path), stdout=terminal, stderr=terminal)
    os.close(terminal)
    os.close(window)
    assert eventually(lambda: run.send_signal(signal.SIGHUP) or run.poll() is not None)
    assert games_in_the_marks(tmp_path) == 1


@posix
@pytest.mark.parametrize("hang_up", [signal.SIG_DFL, signal.SIG_IGN], ids=["plain", "nohup"])
def test_a_script_gets_its_games_and_its_signals_back(hang_up, stalled_run, tmp_path):
    script = (
        "import signal, sys, puzzles_widgets as pw; "
        "game = pw.DotsAndBoxesGame(1, 1); "
        "result = pw.tournament(game, sys.argv[1], move_time=300, workers=1, trusted=True); "
        "print(len(result.games), *(signal.getsignal(number).name for number in (1, 15)))"
    )
    run, _ = stalled_run("-c", script, tmp_path, hang_up=hang_up)
    run.terminate()
    assert run.communicate()[0].split() == ["1", hang_up.name, "SIG_DFL"]


@posix
def test_a_hang_up_under_nohup_stops_nothing(stalled_run, tmp_path):
    run, _ = stalled_run(*the_command(tmp_path), hang_up=signal.SIG_IGN)
    run.send_signal(signal.SIGHUP)
    run.terminate()
    assert run.wait() == 128 + signal.SIGTERM


@posix
def test_a_programs_own_handler_is_left_in_charge():
    heard, me = [], os.getpid()
    bots = BOTS | {"random": lambda view: os.kill(me, signal.SIGTERM) or view.moves()[0]}
    before = signal.signal(signal.SIGTERM, lambda number, frame: heard.append(number))
    try:
        result = pw.tournament(SMALL, bots, workers=1, **OPTIONS)
    finally:
        signal.signal(signal.SIGTERM, before)
    assert heard
    assert not result.interrupted


@pytest.mark.skipif(sys.platform != "linux", reason="forks")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_pools_workers_inherit_no_handler(local):
    with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as pool:
        assert pw.tournament(SMALL, BOTS, executor=pool, workers=1, **OPTIONS).games == local.games
        assert pool.submit(signal.getsignal, signal.SIGTERM).result() == signal.SIG_DFL


def test_a_tournament_runs_outside_the_main_thread(local):
    with ThreadPoolExecutor(1) as thread:
        result = thread.submit(pw.tournament, SMALL, BOTS, workers=1, **OPTIONS).result()
    assert result.games == local.games
