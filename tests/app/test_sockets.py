"""The server on a select() loop, which in Windows ends it at 512 sockets."""

import contextlib
import http.client
from pathlib import Path

import pytest

from puzzles_widgets.app import _server
from tests.app.visitor import PATIENCE, SERVE, admit, ask, connect, exchange, run
from tests.browser import harness

LIMIT, PLACES = 50, 3


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTHONPATH", str(Path(__file__).parents[2]))
        arguments = "tests.app.on_select", str(LIMIT), *SERVE[1:]
        with harness.serving(tmp_path_factory.mktemp("served"), *arguments) as running:
            yield running


def watched(server):
    now, most = map(int, (server.folder / "watched").read_text().split())
    return now, most


def test_windows_has_room_for_twice_the_usual_class(monkeypatch):
    monkeypatch.setattr(_server, "MOST_WATCHED", 512)
    assert _server.most_places() == 80


def test_a_visitor_takes_three_sockets_and_no_crowd_reaches_the_limit(server):
    assert f"room for {PLACES} visitors, not 40" in (server.folder / ".server.log").read_text()
    visits = [admit(server) for _ in range(PLACES)]
    assert ask(server, "/visits/new?game=memory", "PUT").status == 503

    async def converse():
        with contextlib.ExitStack() as stack:
            for visit in visits * 20:  # each reconnects, and never closes what it had
                socket = stack.enter_context(contextlib.closing(await connect(server, visit)))
                assert await exchange(socket)
            own = 2  # the port, and the loop's alarm
            assert watched(server)[0] == own + _server.FOR_A_VISITOR * PLACES

            address = server.url.removeprefix("http://")
            crowd = [
                http.client.HTTPConnection(address, timeout=PATIENCE) for _ in range(2 * LIMIT)
            ]
            for connection in crowd:
                connection.request("GET", "/")
            assert await exchange(socket)
            for connection in crowd:
                assert connection.getresponse().status == 200
                connection.close()

    run(converse())
    assert watched(server)[1] <= LIMIT
