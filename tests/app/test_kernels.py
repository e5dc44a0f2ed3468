import pytest

from puzzles_widgets.app._kernels import KernelFailure, Pool
from puzzles_widgets.app._links import Link
from tests.app.visitor import run


def test_a_kernel_says_why_its_game_did_not_open():
    async def open_game():
        pool = Pool({}, b"key", most_sockets=100)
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
