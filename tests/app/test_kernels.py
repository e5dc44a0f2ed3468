import tempfile

import pytest

from puzzles_widgets.app._games import games_by_name
from puzzles_widgets.app._links import Link
from puzzles_widgets.app._visits import KernelFailure, Pool
from tests.app.visitor import run


def test_a_kernel_says_why_its_game_did_not_open():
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


def test_a_kernel_on_tcp_prints_no_warning(tmp_path, monkeypatch, capfd):
    (folder := tmp_path / ("too long for a Unix socket " * 3).strip()).mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(folder))

    async def start():
        pool = Pool({}, b"key", most_sockets=100)
        kernel = pool.take()
        try:
            await kernel.ready()
            return kernel._manager.transport, kernel._manager.ip
        finally:
            pool.discard(kernel)
            await pool.close()

    assert run(start()) == ("tcp", "127.0.0.1")
    assert capfd.readouterr().err == ""
