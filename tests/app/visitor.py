"""A visitor without a browser. Frames are written and read by jupyter-server's own code."""

import asyncio
import contextlib
import http.client
import json
import uuid

import psutil
from jupyter_server.services.kernels.connection import base as jupyter
from tornado.httpclient import HTTPRequest
from tornado.websocket import websocket_connect

from puzzles_widgets.app._fork_server import CAN_FORK

TOKEN = "class-7b"
KEY = {"Authorization": f"token {TOKEN}"}
SERVE = ("puzzles_widgets.app", "serve", "--no-browser")
V1 = "v1.kernel.websocket.jupyter.org"
PATIENCE = 120


def kernels_of(server):
    """The processes of a server's kernels, spares included."""
    children = psutil.Process(server.process.pid).children()
    return [kernel for forks in children for kernel in forks.children()] if CAN_FORK else children


def ask(server, path, method="GET", headers=KEY):
    address = server.url.removeprefix("http://")
    with contextlib.closing(http.client.HTTPConnection(address, timeout=PATIENCE)) as connection:
        connection.request(method, path, headers=headers)
        response = connection.getresponse()
        response.body = response.read()
        return response


def admit(server, query="game=memory"):
    return json.loads(ask(server, f"/visits/new?{query}", "PUT").body)["id"]


def run(conversation):
    return asyncio.run(asyncio.wait_for(conversation, PATIENCE))


def connect(server, visit, *, is_v1=True, headers=KEY):
    url = f"ws{server.url[4:]}/api/kernels/{visit}/channels?session_id={uuid.uuid4()}"
    request = HTTPRequest(url, headers=headers, connect_timeout=PATIENCE, request_timeout=PATIENCE)
    return websocket_connect(request, subprotocols=[V1] if is_v1 else None)


def frame_of(kind, content, buffers=(), *, is_v1=True):
    header = {"msg_type": kind, "msg_id": uuid.uuid4().hex, "version": "5.3", "session": ""}
    metadata = {"version": "2.1.0"}  # of the widgets' protocol
    message = {"header": header, "parent_header": {}, "metadata": metadata, "content": content}
    if is_v1:
        parts = [json.dumps(part).encode() for part in message.values()]
        return jupyter.serialize_msg_to_ws_v1([*parts, *buffers], "shell")
    message |= {"channel": "shell", "buffers": buffers}
    return jupyter.serialize_binary_message(message) if buffers else json.dumps(message)


def message_in(frame, *, is_v1=True):
    if is_v1:
        channel, parts = jupyter.deserialize_msg_from_ws_v1(frame)
        names = ("header", "parent_header", "metadata", "content")
        message = dict(zip(names, map(json.loads, parts[:4]), strict=True))
        return message | {"channel": channel, "buffers": parts[4:]}
    return (
        json.loads(frame) if isinstance(frame, str) else jupyter.deserialize_binary_message(frame)
    )


async def exchange(socket, *frames):
    """All that comes back, as (type, content, cause), or None if the server hangs up."""
    is_v1 = socket.selected_subprotocol == V1
    # The kernel answers in order, so once it is done with the last, there is nothing to come.
    last = frame_of("comm_info_request", {}, is_v1=is_v1)
    last_id = message_in(last, is_v1=is_v1)["header"]["msg_id"]
    for frame in (*frames, last):
        with contextlib.suppress(Exception):  # reading tells if it has hung up
            await socket.write_message(frame, binary=isinstance(frame, bytes))
    heard, ends = [], 0
    while ends < 2:
        if (frame := await socket.read_message()) is None:
            return None
        message = message_in(frame, is_v1=is_v1)
        content, cause = message["content"], message["parent_header"]
        heard.append((message["header"]["msg_type"], content, cause.get("msg_type")))
        ends += cause.get("msg_id") == last_id and content.get("execution_state") != "busy"
    return heard


def talk(server, visit, *messages, headers=KEY):
    """Sends each (type, content) on a new connection, and returns all that comes back."""

    async def converse():
        with contextlib.closing(await connect(server, visit, headers=headers)) as socket:
            return await exchange(socket, *(frame_of(*message) for message in messages))

    return run(converse())
