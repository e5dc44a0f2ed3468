"""The workers of a whole server."""

import asyncio
import shutil
import signal
import sys
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

import puzzles_widgets as pw
from tests.browser import harness
from tests.server.visitor import SERVE, Visitor, run
from tests.server.work.jobs import is_alive

OWN_GAME = """
import os
from dataclasses import dataclass
import last_stone

@dataclass(frozen=True)
class Risky(last_stone.LastStone):
    def bots(self):
        return {"greedy": lambda pile: max(pile.moves()), "crashing": lambda pile: os._exit(1)}
"""
MIDGAME = pw.run_match(pw.DotsAndBoxesGame(5, 5), ["medium", "medium"], seed=1).rewind(18)
EXPERT_TO_MOVE = (
    "game=dots-and-boxes&opponent=expert&opponent_starts=yes&seed=1&position="
    + MIDGAME.state.to_moves().replace(" ", ",")
)


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("served")
    (folder / "games").mkdir()
    (folder / "games" / "risky.py").write_text(OWN_GAME)
    shutil.copy(Path(__file__).parents[1] / "last_stone.py", folder / "games")
    with harness.serving(folder, *SERVE, "--game=games/risky.py") as running:
        yield running


async def busy_worker(server):
    """The worker in which a search is well under way, as the size of its table shows."""
    while True:
        await asyncio.sleep(0.01)
        for worker in psutil.Process(server.process.pid).children(recursive=True):
            with suppress(psutil.NoSuchProcess):
                if worker.memory_info().rss > 55_000_000:
                    return worker


def test_a_teachers_own_bot_plays_and_one_that_crashes_stops_only_its_game(server):
    async def play():
        unlucky = await Visitor.arrive(server, "game=risky&opponent=crashing")
        lucky = await Visitor.arrive(server, "game=risky&opponent=greedy&stones=3")
        await unlucky.play()
        await lucky.play()
        await unlucky.until(lambda: unlucky.board["status"] == "Stopped by an error")
        await lucky.until(lambda: lucky.board["status"] == "Computer wins")
        await unlucky.sync()
        assert unlucky.is_open
        assert lucky.is_open
        assert "worker died" in str(unlucky.models)

    run(play())


def test_the_expert_makes_the_same_move_if_its_worker_is_killed_in_mid_search(server):
    async def play():
        victim = await Visitor.arrive(server, EXPERT_TO_MOVE)
        (await busy_worker(server)).kill()
        witness = await Visitor.arrive(server, EXPERT_TO_MOVE)
        for visitor in victim, witness:
            await visitor.until(lambda visitor=visitor: visitor.board["mode"] == "play")
        assert victim.board["announcement"] == witness.board["announcement"]
        assert "Computer draws" in victim.board["announcement"]

    run(play())


@pytest.mark.skipif(sys.platform == "win32", reason="It sends SIGINT.")
def test_ctrl_c_in_mid_search_ends_every_process_quietly(tmp_path):
    async def interrupt():
        visitor = await Visitor.arrive(server, EXPERT_TO_MOVE)
        await busy_worker(server)
        family = psutil.Process(server.process.pid).children()
        for process in *family, server.process:  # A terminal tells them all.
            process.send_signal(signal.SIGINT)
        await visitor.until(lambda: False)
        while any(map(is_alive, family)):
            await asyncio.sleep(0.01)

    with harness.serving(tmp_path, *SERVE) as server:
        run(interrupt())
        assert server.process.wait(60) == 0
    assert "Traceback" not in (log := (tmp_path / ".server.log").read_text())
    assert "Warning" not in log
