"""A visitor without a browser, for tests and benchmarks. It does what a page's scripts do."""

import asyncio
import contextlib
import http.client
import json
import re
import secrets
from urllib.parse import urlencode

from tornado.httpclient import HTTPRequest
from tornado.websocket import websocket_connect

TOKEN = "class-7b"
KEY = {"Authorization": f"token {TOKEN}"}
SERVE = ("puzzles_widgets", "serve", "--no-browser")
PATIENCE = 120
_sockets = []


def ask(server, path, method="GET", headers=KEY):
    address = server.url.removeprefix("http://")
    with contextlib.closing(http.client.HTTPConnection(address, timeout=PATIENCE)) as connection:
        connection.request(method, path, headers=headers)
        response = connection.getresponse()
        response.body = response.read()
        return response


def run(conversation):
    """Runs a coroutine, and then closes any websocket that it left open."""

    async def whole():
        try:
            return await asyncio.wait_for(conversation, PATIENCE)
        finally:
            while _sockets:
                socket = _sockets.pop()
                socket.close()
                socket.stream.close()

    return asyncio.run(whole())


def new_device():
    """The headers of a browser that has the token, and cookies of its own."""
    secret = secrets.token_hex(16)
    return KEY | {"Cookie": f"puzzles-widgets-device={secret}; puzzles-widgets-seat={secret}"}


def named_device(server, name):
    ask(
        server,
        f"/name?{urlencode({'name': name, 'another': 'yes'})}",
        "PUT",
        headers := new_device(),
    )
    return headers


def version_of(server, headers=KEY):
    """What a page tells the server of its scripts. With records, the headers need a name."""
    return re.search(r'data-version="(\w+)"', ask(server, "/", headers=headers).body.decode())[1]


def frame_of(message, buffer=None):
    sizes = [] if buffer is None else [len(buffer)]
    text = json.dumps([message | {"sizes": sizes}]).encode()
    return len(text).to_bytes(4, "big") + text + (buffer or b"")


def messages_in(frame):
    return json.loads(frame[4 : 4 + int.from_bytes(frame[:4], "big")])


class Visitor:
    """One tab. `models` are its widgets' states by id, and `board` is what its layer knows."""

    def __init__(self, socket):
        self.socket = socket
        self.models = {}
        self.received = {}
        self.board = {}
        self.targets = {}
        self.answered = set()
        self.is_open = True
        self._clicks = 0

    @classmethod
    async def connect(cls, server, query, headers, *, version=None, path="socket", **more):
        version = version or version_of(server, headers)
        parts = urlencode({"link": query, "version": version, **more})
        url = f"ws{server.url[4:]}/{path}?{parts}"
        times = {"connect_timeout": PATIENCE, "request_timeout": PATIENCE}
        request = HTTPRequest(url, headers=headers, **times)
        _sockets.append(await websocket_connect(request, max_message_size=10**9))
        return cls(_sockets[-1])

    @classmethod
    async def arrive(cls, server, query, headers=None, **options):
        """A visitor who is shown the board, unless the server has hung up."""
        visitor = await cls.connect(server, query, headers or new_device(), **options)
        await visitor.until(lambda: "Opened" in visitor.received)
        if visitor.is_open:
            visitor.board.clear()
            visitor.send_to(visitor.layer, kind="seen", space=[800, 600])
            visitor.send_to(visitor.model("CanvasModel"), event="client_ready")
            visitor.send_to(visitor.layer, kind="look", scale=100, dark=False)
            visitor.send_to(visitor.layer, kind="hello")
            await visitor.sync()
        return visitor

    def close(self):
        self.socket.close()

    # What it has

    def model(self, name, **state):
        """The id of the latest model of a kind."""
        wanted = {"_model_name": name, **state}.items()
        return next(key for key in reversed(self.models) if wanted <= self.models[key].items())

    @property
    def layer(self):
        return next(key for key, state in self.models.items() if "channel" in state)

    @property
    def shell(self):
        return next(key for key, state in self.models.items() if "limits" in state)

    @property
    def moves(self):
        """The numbers of the moves that can be clicked."""
        return [target[0] for target in self.targets.values() if target[4]]

    # What it does

    def send(self, message, buffer=None):
        with contextlib.suppress(Exception):  # Reading tells if the server has hung up.
            self.socket.write_message(frame_of(message, buffer), binary=True).add_done_callback(
                lambda sent: sent.cancelled() or sent.exception()
            )

    def send_to(self, model, buffer=None, /, **content):
        data = {"method": "custom", "content": content}
        self.send({"kind": "comm_msg", "id": model, "data": data}, buffer)

    async def set(self, model, **state):
        data = {"method": "update", "state": state}
        self.send({"kind": "comm_msg", "id": model, "data": data})
        await self.sync()

    async def press(self, label):
        self.send_to(self.model("ButtonModel", description=label), event="click")
        await self.sync()

    async def click(self, move):
        """Returns once the server has answered."""
        self._clicks += 1
        number = self._clicks
        self.send_to(self.layer, kind="click", game=self.board["game"], move=move, id=number)
        await self.until(lambda: number in self.answered)

    async def play(self, choose=min):
        """Waits for its turn, and moves."""
        await self.until(lambda: self.board["mode"] == "play")
        await self.click(choose(self.moves))

    async def sync(self):
        """Returns once the server has dealt with all that was sent."""
        self.received.pop("Done", None)
        self.send({"kind": "comm_msg", "id": "", "data": None, "ticket": 1})
        await self.until(lambda: "Done" in self.received)

    async def until(self, is_so):
        """Reads until something is so, or the server hangs up."""
        while self.is_open and not is_so():
            await self.read()

    async def read(self):
        frame = await self.socket.read_message()
        self.is_open = frame is not None
        for message in messages_in(frame) if frame else ():
            self._handle(message)

    def _handle(self, message):
        match message:
            case {"kind": "Heartbeat"}:
                self.send(message)
            case {"kind": "comm_close"}:
                del self.models[message["id"]]
            case {"data": {"state": state}}:
                self.models.setdefault(message["id"], {}).update(state)
            case {"data": {"content": content}}:
                self._update(content.get("rider") or content)
            case _:
                self.received[message["kind"]] = message

    def _update(self, update):
        if "revision" not in update:
            return
        if update.get("whole"):
            self.targets.clear()
        for key in update.get("gone", ()):
            self.targets.pop(key, None)
        self.targets.update(update.get("targets", {}))
        self.answered.update(update.get("answered", ()))
        self.board.update(update)
