import asyncio
import os
import signal
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

import psutil
import pytest

from puzzles_widgets.language import current_language, speaking
from puzzles_widgets.server.work.workers import Affinity, WorkerFailure, Workers
from tests.server.work import jobs


class Table:
    """Stands for one, and lists the slices in which its job yielded."""

    def __init__(self, host, work, log):
        self.job = host.do(host.pools.bots.start, work, self, lambda _: log.append(self))


@pytest.fixture
def workers(host):
    return host.pools.bots


def pid_of(host, workers):
    return host.wait(workers.call(os.getpid))


def test_a_call_runs_in_another_process_in_the_callers_language(host, workers):
    assert pid_of(host, workers) != os.getpid()
    with speaking("es"):
        assert host.wait(workers.call(lambda: current_language())) == "es"
    assert host.wait(workers.call(current_language)) == "en"


@pytest.mark.parametrize(
    ("raised", "caught", "words"),
    [
        ((ValueError, "no good"), ValueError, "no good"),
        ((TimeoutError, "late"), TimeoutError, "late"),
        ((jobs.Fussy, "this", "that"), RuntimeError, "Fussy: this and that"),
        ((SystemExit, 3), RuntimeError, "SystemExit: 3"),
        ((KeyboardInterrupt,), RuntimeError, "KeyboardInterrupt"),
    ],
)
def test_an_error_comes_back_and_the_worker_lives(host, workers, raised, caught, words):
    pid = pid_of(host, workers)
    with pytest.raises(caught, match=words) as failure:
        host.wait(workers.call(jobs.fail, *raised))
    assert "jobs.py" in str(failure.value.__cause__)
    assert pid_of(host, workers) == pid


def test_a_result_that_cannot_travel_is_an_error(host, workers):
    with pytest.raises(TypeError, match="pickle"):
        host.wait(workers.call(jobs.naps))


def test_a_job_is_tried_again_once_and_its_neighbours_lose_nothing(host, workers, tmp_path):
    log = []
    neighbour = Table(host, partial(jobs.naps, 8), log)
    host.until(lambda: log)
    first = pid_of(host, workers)
    assert host.wait(workers.call(jobs.die_once, tmp_path / "died")) != first
    with pytest.raises(WorkerFailure, match="died"):
        host.wait(workers.call(os._exit, 1))
    assert host.wait(neighbour.job) == pid_of(host, workers)


def test_a_worker_that_dies_while_idle_is_replaced(host, workers):
    first = pid_of(host, workers)
    psutil.Process(first).kill()
    host.until(lambda: not psutil.pid_exists(first))
    assert pid_of(host, workers) != first


def test_a_worker_that_hangs_is_ended(host, workers, monkeypatch):
    first = pid_of(host, workers)
    with monkeypatch.context() as patch:
        patch.setattr(workers, "_seconds", 0.2)
        with pytest.raises(WorkerFailure, match=r"no answer in 0\.2 seconds"):
            host.wait(workers.call(time.sleep, 600))
    host.until(lambda: not psutil.pid_exists(first))
    assert pid_of(host, workers) != first


def test_a_cancelled_job_is_freed_and_the_worker_lives(host, workers):
    pid = pid_of(host, workers)
    log = []
    table = Table(host, partial(jobs.naps), log)
    host.until(lambda: log)
    assert host.held() == (1, 0)
    table.job.cancel()
    assert host.held() == (0, 0)
    assert pid_of(host, workers) == pid


def test_tables_share_equally_and_a_newcomer_waits_for_one_slice(host, workers):
    log = []
    busy = [Table(host, partial(jobs.naps), log) for _ in range(5)]
    host.until(lambda: len(log) >= 12)
    before = len(log)
    newcomer = Table(host, partial(jobs.naps, 1), log)
    host.until(lambda: newcomer in log)
    for table in [*busy, newcomer]:
        table.job.cancel()
    assert log.index(newcomer) - before <= 1
    assert {log[:10].count(table) for table in busy} <= {1, 2, 3}


def test_long_jobs_of_one_kind_queue_but_another_kind_does_not(host, workers):
    log = []
    first = Table(host, partial(jobs.burn, 600), log)
    second = Table(host, partial(jobs.burn, 0.3), log)
    other = Table(host, partial(lambda: jobs.burn(0.5)), log)
    host.wait(other.job)
    assert not second.job.done()
    first.job.cancel()
    host.wait(second.job)


def test_a_jobs_clock_counts_only_its_own_work(host, workers):
    rival = Table(host, partial(jobs.burn, 600), [])
    seconds = host.wait(Table(host, partial(jobs.clock_across_a_nap), []).job)
    rival.job.cancel()
    assert seconds < 0.05


def test_a_full_worker_forgets_its_other_pinned_objects(host, workers):
    def count(affinity):
        return host.wait(host.do(workers.start, partial(jobs.tally), affinity, print, [], affinity))

    one = Affinity()
    other = Affinity()
    assert [count(one), count(other), count(one), count(other)] == [1, 1, 2, 2]
    usual = host.wait(workers.call(jobs.set_most_objects, 0))
    counts = [count(one), count(other)]
    host.wait(workers.call(jobs.set_most_objects, usual))
    other.release()
    assert counts == [3, 1]
    assert host.held() == (0, 0)


def test_a_pool_starts_only_what_it_needs_and_ends_it_all(host):
    async def two_at_once():
        naps = [workers.start(partial(jobs.naps, 2), table) for table in (Affinity(), Affinity())]
        return set(await asyncio.gather(*naps))

    workers = Workers(2)
    assert pid_of(host, workers) == pid_of(host, workers)
    pids = host.wait(two_at_once())
    host.do(workers.close)
    host.until(lambda: not any(map(psutil.pid_exists, pids)))
    with pytest.raises(WorkerFailure, match="stopping"):
        pid_of(host, workers)


SERVER = """
import asyncio, pathlib, sys
from puzzles_widgets.server.work.workers import Workers
from tests.server.work import jobs
asyncio.run(Workers(1).call(jobs.spin, pathlib.Path(sys.argv[1])))
"""


def test_a_busy_worker_gives_way_ignores_ctrl_c_and_dies_with_its_server(host, tmp_path):
    marker = tmp_path / "pid"
    command = [sys.executable, "-c", SERVER, marker]
    with subprocess.Popen(command, cwd=Path(__file__).parents[3]) as server:
        try:
            host.until(lambda: marker.exists() and marker.read_text())
            worker = psutil.Process(int(marker.read_text()))
            assert worker.nice() > psutil.Process(server.pid).nice()
            if sys.platform != "win32":
                worker.send_signal(signal.SIGINT)
            used = worker.cpu_times().user
            host.until(lambda: worker.cpu_times().user > used + 0.03)
        finally:
            server.kill()
    host.until(lambda: not jobs.is_alive(worker))
