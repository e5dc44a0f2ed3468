import _thread
import contextlib
import functools
import multiprocessing
import pickle
import subprocess
import sys
import threading
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import psutil
import pytest

import puzzles_widgets as pw
from puzzles_widgets.arena import _referee
from tests.arena import entrants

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
            found += [child] * ("arena._host" in " ".join(child.cmdline()))
    return found


def eventually(condition):
    """Another process cannot set an event here, so look until it is so."""
    return any(condition() or threading.Event().wait(0.01) for _ in range(6000))


def has_ended(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def spawned_pool():
    return ProcessPoolExecutor(1, multiprocessing.get_context("spawn"))


def test_a_distant_referee_hands_back_its_games_and_the_rest_is_sent_again(local, monkeypatch):
    class Distant(ThreadPoolExecutor):
        sizes = ()

        def submit(self, task, contest, batch):
            self.sizes += (len(batch),)
            return super().submit(task, pickle.loads(pickle.dumps(contest)), batch)

    monkeypatch.setattr(_referee, "_REMOTE_SECONDS", 0)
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
        assert bot_processes() == []
    assert [(fault.bot, fault.kind) for fault in result.faults] == [("endless", "time")] * 2
    assert result.games_of("lambda", "random") == local.games[:1]


@pytest.mark.skipif(sys.platform == "win32", reason="a bot's own children outlive it there")
@pytest.mark.parametrize("where", [contextlib.nullcontext, spawned_pool])
def test_an_interrupt_keeps_the_finished_games_and_leaves_no_process(where, tmp_path):
    stalled = tmp_path / "stalled"
    bots = {"stalls": functools.partial(entrants.stalls_in_second_seat, tmp_path), "b": "easy"}
    user = threading.Thread(target=lambda: eventually(stalled.exists) and _thread.interrupt_main())
    user.start()
    with where() as executor:
        options = OPTIONS | {"move_time": 60, "executor": executor}
        result = pw.tournament(SMALL, bots, workers=1, **options)
        assert bot_processes() == []
    user.join()
    assert result.interrupted
    assert [game.match.is_over for game in result.games] == [True]
    assert not result.faults
    assert "Interrupted after 1 of 4 games." in str(result)
    assert eventually(lambda: all(has_ended(int(pid)) for pid in stalled.read_text().split()))


@pytest.mark.skipif(sys.platform == "win32", reason="a bot's own children outlive it there")
def test_bots_end_when_the_kernel_is_killed(tmp_path, pytestconfig):
    code = (
        "import functools, sys, puzzles_widgets as pw; from tests.arena import entrants; "
        "bot = functools.partial(entrants.stalls_in_second_seat, sys.argv[1]); "
        "pw.tournament(pw.DotsAndBoxesGame(1, 1), {'a': bot, 'b': bot}, games=1, move_time=60)"
    )
    stalled = tmp_path / "stalled"
    with subprocess.Popen([sys.executable, "-c", code, tmp_path], cwd=pytestconfig.rootpath) as run:
        assert eventually(stalled.exists)
        family = [child.pid for child in psutil.Process(run.pid).children(recursive=True)]
        run.kill()
    assert len(family) >= 3
    assert eventually(lambda: all(map(has_ended, family)))
