import asyncio
import tempfile

import pytest

from puzzles_widgets.app import _kernels
from puzzles_widgets.app._games import games_by_name
from puzzles_widgets.app._kernels import Kernel, KernelFailure, Pool
from puzzles_widgets.app._links import Link
from tests.app.visitor import run


@pytest.mark.parametrize("can_fork", sorted({_kernels.CAN_FORK, False}))
def test_a_kernel_says_why_its_game_did_not_open(monkeypatch, can_fork):
    monkeypatch.setattr(_kernels, "CAN_FORK", can_fork)

    async def open_game():
        pool = Pool(games_by_name({}), b"key", most_sockets=100)
        kernel = pool.take()
        try:
            kernel.show(Link("dots-and-boxes", {"rows": 0}))
            with pytest.raises(KernelFailure, match="rows must be a whole number"):
                await kernel.ready()
            assert await kernel.has_failed()
        finally:
            pool.discard(kernel)
            await pool.close()

    run(open_game())


def test_a_game_is_not_open_until_all_its_widgets_have_been_published(monkeypatch):
    """A page that heard only the last of them would make those without their children."""
    hear, heard = Kernel._hear, []

    def with_slow_broadcasts(kernel, channel, frames):
        asyncio.get_running_loop().call_later(
            0.2 * (channel == "iopub"), hear, kernel, channel, frames
        )

    async def open_game():
        pool = Pool(games_by_name({}), b"key", most_sockets=100)
        kernel = pool.take()
        try:
            kernel.listener = lambda channel, parts: heard.append(parts[3])
            kernel.show(Link("dots-and-boxes", {}))
            await kernel.ready()
            assert any(b"How to Play" in content for content in heard)
        finally:
            pool.discard(kernel)
            await pool.close()

    monkeypatch.setattr(Kernel, "_hear", with_slow_broadcasts)
    run(open_game())


def test_a_kernel_on_tcp_prints_no_warning(tmp_path, monkeypatch, capfd):
    (folder := tmp_path / ("too long for a Unix socket " * 3).strip()).mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(folder))

    async def start():
        pool = Pool({}, b"key", most_sockets=100)
        kernel = pool.take()
        try:
            await kernel.ready()
            assert max(kernel._manager.ports) < 32_768  # or a connection could have taken one
            return kernel._manager.transport, kernel._manager.ip
        finally:
            pool.discard(kernel)
            await pool.close()

    assert run(start()) == ("tcp", "127.0.0.1")
    assert capfd.readouterr().err == ""
