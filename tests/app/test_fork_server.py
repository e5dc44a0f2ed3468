"""Forked kernels share nothing that should be their own, and none is left behind."""

import json
import os
import signal
import sys
import time

import psutil
import pytest

from puzzles_widgets.app._fork_server import CAN_FORK, ForkServer
from tests.app.visitor import PATIENCE, SERVE, admit, ask, kernels_of, talk
from tests.browser import harness

pytestmark = pytest.mark.skipif(not CAN_FORK, reason="Kernels are forked only on Linux.")

TELLS_OF_ITSELF = """
import json, os, random, uuid
import numpy.random
import puzzles_widgets as pw
from puzzles_widgets.app._fork_server import serve_forks
random.random(), numpy.random.random()
[name] = serve_forks()
luck = [random.random(), numpy.random.random(), uuid.uuid4().hex, pw.Match(pw.MemoryGame()).seed]
with open(name, "w") as file:
    json.dump({"luck": luck, "pupil": os.environ.get("PUPIL")}, file)
"""


def until(is_so):
    deadline = time.monotonic() + PATIENCE
    while not is_so():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def has_ended(process):
    """An orphan is left for the system to reap."""
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.fixture
def forks():
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    server = ForkServer([sys.executable, "-c", TELLS_OF_ITSELF], environment)
    yield server
    server.close()


def run_in(folder, forks, **environment):
    folder.mkdir()
    fork = forks.fork(["told.json"], str(folder), environment)
    until(lambda: fork.poll() is not None)
    fork.wait()
    return json.loads((folder / "told.json").read_text())


def test_each_fork_has_its_own_luck_folder_and_environment(forks, tmp_path):
    first, second = run_in(tmp_path / "a", forks, PUPIL="a"), run_in(tmp_path / "b", forks)
    assert not set(first["luck"]) & set(second["luck"])
    assert (first["pupil"], second["pupil"]) == ("a", None)


def test_a_fork_that_is_killed_before_it_exists_never_runs(forks, tmp_path, capfd):
    os.kill(forks._process.pid, signal.SIGSTOP)
    fork = forks.fork(["told.json"], str(tmp_path), {})
    fork.send_signal(signal.SIGKILL)
    os.kill(forks._process.pid, signal.SIGCONT)
    assert fork.poll() is not None
    fork.wait()
    forks.close()
    assert (forks._process.returncode, list(tmp_path.iterdir())) == (0, [])
    assert capfd.readouterr().err == ""


def test_whatever_is_killed_is_replaced_and_nothing_outlives_the_server(tmp_path, monkeypatch):
    def has_game(visit):
        return "game-box" in json.dumps(talk(server, visit))

    monkeypatch.setenv("TMPDIR", str(tmp_path))  # a killed server leaves its folders
    with harness.serving(tmp_path, *SERVE, "--max-visitors=2") as server:
        until(lambda: len(kernels_of(server)) == 2)
        killed = kernels_of(server)
        for kernel in killed:
            kernel.kill()
        until(lambda: not any(kernel.is_running() for kernel in killed))  # as a zombie would be
        until(lambda: len(kernels_of(server)) == 2)
        assert has_game(visit := admit(server))

        orphans = kernels_of(server)
        (forks := orphans[0].parent()).kill()
        until(lambda: not forks.is_running())
        assert has_game(visit)
        ask(server, f"/visits/{admit(server)}?game=memory", "DELETE")
        until(lambda: kernels_of(server))
        assert has_game(admit(server))

        family = [*orphans, *psutil.Process(server.process.pid).children(recursive=True)]
        server.process.kill()
        until(lambda: all(map(has_ended, family)))
