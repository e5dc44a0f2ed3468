"""No frame from one page, however malformed, keeps the server from another."""

import contextlib
import json
import struct
from random import Random

import psutil
import pytest
from tornado.websocket import WebSocketClosedError

from puzzles_widgets.app._protocol import FrameError, read_frame, write_frame
from tests.app.visitor import SERVE, admit, ask, connect, exchange, frame_of, message_in, run
from tests.browser import harness

both_formats = pytest.mark.parametrize("is_v1", [True, False], ids=["v1", "older"])
CONTENT = {
    "comm_id": "game-box",
    "data": {"method": "custom", "content": {"start": "é", "moves": []}},
}
DEEP = "[" * 100_000 + "]" * 100_000


def crafted_frames():
    yield from ("", b"", "null", "[]", '{"header": 1}', "9" * 100_000, DEEP, b"\xff" * 64)
    for is_v1 in (True, False):  # each is also sent to a socket that speaks the other format
        yield frame_of("comm_msg", CONTENT, [b"piece"], is_v1=is_v1)
        yield frame_of("comm_msg", CONTENT, [b""] * 10_000, is_v1=is_v1)
        yield frame_of(["comm_msg"], CONTENT, is_v1=is_v1)
        yield frame_of("comm_msg", None, is_v1=is_v1)
        yield frame_of("comm_msg", [[]] * 600_000, is_v1=is_v1)
    yield frame_of("comm_msg", "deep", is_v1=False).replace('"deep"', DEEP)
    yield frame_of("comm_msg", DEEP).replace(b'"[', b" [").replace(b']"', b"] ")
    for number, counts in (("<Q", (0, 1, 2**31, 2**64 - 1)), ("!I", (0, 2**20, 2**31 - 1))):
        yield from (struct.pack(number, count) + bytes(100) for count in counts)
        yield struct.pack(number, 60) + (bytes(8) + struct.pack(number, 10**6)) * 30 + bytes(10**6)
    yield from (bytes(9_000_000), " " * 9_000_000, bytes(11_000_000))


def damaged_frames(count, *, is_v1):
    rng = Random(9)
    for _ in range(count):
        whole = frame_of("comm_msg", CONTENT, [b"piece"] * rng.randrange(3), is_v1=is_v1)
        data = bytearray(whole.encode() if isinstance(whole, str) else whole)
        for _ in range(rng.randint(1, 3)):
            at = rng.randrange(rng.choice([16, 64, len(data) + 1]))
            data[at : at + rng.choice([0, 1, 1, 1, 500])] = rng.randbytes(1)
        yield data.decode(errors="replace") if rng.random() < 0.3 else bytes(data)


@both_formats
@pytest.mark.parametrize("buffers", [[], [b"\x00\xff", b"", b"last"]])
def test_frames_agree_with_jupyters(is_v1, buffers):
    read = read_frame(frame_of("comm_msg", CONTENT, buffers, is_v1=is_v1), is_v1=is_v1)
    assert (read.kind, json.loads(read.content), read.buffers) == ("comm_msg", CONTENT, buffers)
    parts = [b'{"msg_type": "status"}', b"{}", read.metadata, read.content, *buffers]
    written = message_in(write_frame("iopub", parts, is_v1=is_v1), is_v1=is_v1)
    assert (written["channel"], written["content"]) == ("iopub", CONTENT)
    assert written.get("buffers", []) == buffers


@both_formats
def test_a_frame_is_refused_or_read_into_little_more_than_its_size(is_v1):
    outcomes = set()
    for frame in (*crafted_frames(), *damaged_frames(3000, is_v1=is_v1)):
        try:
            message = read_frame(frame, is_v1=is_v1)
        except FrameError:
            outcomes.add("refused")
        else:
            outcomes.add("read")
            assert sum(map(len, [message.content, *message.buffers])) <= 2 * len(frame)
    assert outcomes == {"refused", "read"}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with harness.serving(tmp_path_factory.mktemp("served"), *SERVE, "--max-visitors=2") as running:
        running.visits = admit(running), admit(running)
        yield running


@both_formats
def test_another_visitor_is_served_after_each_malformed_frame(server, is_v1):
    careless, other = server.visits

    async def converse():
        with contextlib.closing(await connect(server, other)) as bystander:
            for frame in (*crafted_frames(), *damaged_frames(60, is_v1=is_v1)):
                with contextlib.closing(await connect(server, careless, is_v1=is_v1)) as socket:
                    await exchange(socket, frame)
                assert await exchange(bystander)
        with contextlib.closing(await connect(server, careless, is_v1=is_v1)) as socket:
            assert await exchange(socket)

    run(converse())
    assert ask(server, "/").status == 200
    assert psutil.Process(server.process.pid).memory_info().rss < 500e6
    assert "Uncaught exception" not in (server.folder / ".server.log").read_text()


def test_a_page_that_asks_and_never_listens_is_hung_up_on(server):
    careless, other = server.visits

    async def converse():
        socket = await connect(server, careless)
        with contextlib.closing(socket), pytest.raises(WebSocketClosedError):
            await ask_for_echoes(socket)
        with contextlib.closing(await connect(server, other)) as bystander:
            assert await exchange(bystander)

    async def ask_for_echoes(socket):
        for number in range(200):
            data = {"method": "update", "state": {"tooltip": f"{number}".ljust(4_000_000)}}
            await socket.write_message(frame_of("comm_msg", CONTENT | {"data": data}), binary=True)

    run(converse())
