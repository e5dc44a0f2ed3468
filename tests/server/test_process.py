"""Stopping the server's process, and how many sockets it holds."""

import asyncio
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest
from tornado.websocket import websocket_connect

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs a shell and its signals")

PATIENCE = 60


@contextmanager
def echo_server(before="true", most_sockets=10):
    """The process and its port. `before` is what its shell does first."""
    command = f'{before} && exec "$0" -m tests.server.echo {most_sockets}'
    with subprocess.Popen(
        ["sh", "-c", command, sys.executable],
        cwd=Path(__file__).parents[2],
        stdout=subprocess.PIPE,
        text=True,
    ) as process:
        try:
            yield process, int(process.stdout.readline())
        finally:
            process.kill()


def echoes(port, count):
    """What comes back on so many websockets, all open at once."""

    async def converse():
        sockets = [await websocket_connect(f"ws://127.0.0.1:{port}/") for _ in range(count)]
        for socket in sockets:
            socket.write_message("Hello")
        answers = [await socket.read_message() for socket in sockets]
        for socket in sockets:
            socket.close()
            await socket.read_message()
        return answers

    return asyncio.run(asyncio.wait_for(converse(), PATIENCE))


@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_a_signal_lets_it_finish_and_a_second_does_not_break_that_off(name):
    with echo_server() as (process, _):
        process.send_signal(signal.Signals[name])
        assert process.wait(PATIENCE) == 0
        assert process.stdout.read() == "Tidied up\n"


def test_under_nohup_it_outlives_its_terminal():
    with echo_server("trap '' HUP") as (process, port):
        process.send_signal(signal.SIGHUP)
        assert echoes(port, 2) == ["Hello"] * 2
        assert process.poll() is None


@pytest.mark.parametrize("limits", ["ulimit -Sn 50", "ulimit -Sn 50 && ulimit -Hn 200"])
def test_it_holds_more_sockets_than_its_shell_allowed(limits):
    with echo_server(limits, most_sockets=100) as (_, port):
        assert echoes(port, 100) == ["Hello"] * 100
