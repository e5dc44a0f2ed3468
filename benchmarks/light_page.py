"""A scripted page that takes little of the cores, and whose own delays are not in its times.

Linux stamps each packet as it reaches the socket. So an answer's time is right, however long this
process then waits for a core, or is busy with other pages.
"""

import asyncio
import contextlib
import socket
import struct
import time
from urllib.parse import urlencode, urlsplit

from tests.server.visitor import Visitor, frame_of, messages_in

_SO_TIMESTAMPNS = 35  # which Python does not name
_TIMESPEC = struct.Struct("ll")
_CLOSE = 8
_UPGRADE = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "AAAAAAAAAAAAAAAAAAAAAA==",
}


async def _request(server, method, path, headers, version):
    """A socket on which a request has been sent."""
    loop = asyncio.get_running_loop()
    address = urlsplit(server.url)
    line = socket.socket()
    line.setblocking(False)
    line.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    line.setsockopt(socket.SOL_SOCKET, _SO_TIMESTAMPNS, 1)
    await loop.sock_connect(line, (address.hostname, address.port))
    fields = "".join(f"{name}: {value}\r\n" for name, value in headers.items())
    head = f"{method} {path} HTTP/{version}\r\nHost: {address.netloc}\r\n{fields}\r\n"
    await loop.sock_sendall(line, head.encode())
    return line


async def fetch(server, path, headers, method="GET"):
    """The body of an answer, which must not be an error."""
    pieces = []
    with await _request(server, method, path, headers, "1.0") as line:
        while piece := await asyncio.get_running_loop().sock_recv(line, 100_000):
            pieces.append(piece)
    head, _, body = b"".join(pieces).partition(b"\r\n\r\n")
    assert int(head.split()[1]) < 400, f"{method} {path}: {head.splitlines()[0]}"
    return body


class LightPage(Visitor):
    """It reads all the time, as a page does. Its times are seconds since 1970."""

    def __init__(self, line):
        super().__init__(line)
        self.asked_at = None
        self.answered_at = None
        self.announced_at = None
        self._heard_at = None
        self._unread = bytearray()
        self._is_upgraded = False
        self._has_read = asyncio.Event()
        asyncio.get_running_loop().add_reader(line, self._receive)

    @classmethod
    async def connect(cls, server, query, headers, *, version):
        path = f"/socket?{urlencode({'link': query, 'version': version})}"
        return cls(await _request(server, "GET", path, headers | _UPGRADE, "1.1"))

    def close(self):
        if self.is_open:
            self.is_open = False
            asyncio.get_running_loop().remove_reader(self.socket)
            self.socket.close()
            self._has_read.set()

    def send(self, message, buffer=None):
        frame = frame_of(message, buffer)
        if len(frame) < 126:
            head = struct.pack("!BB", 0x82, 0x80 | len(frame))
        else:
            head = struct.pack("!BBH", 0x82, 0x80 | 126, len(frame))
        if message["kind"] != "Heartbeat":
            self.asked_at = time.time()
        with contextlib.suppress(OSError):  # Reading tells if the server has hung up.
            self.socket.sendall(head + bytes(4) + frame)  # A mask of zeros changes nothing.

    async def read(self):
        self._has_read.clear()
        await self._has_read.wait()

    def _receive(self):
        try:
            data, stamps, _, _ = self.socket.recvmsg(100_000, socket.CMSG_SPACE(_TIMESPEC.size))
        except ConnectionError:
            data = b""
        if not data:
            self.close()
            return
        seconds, nanoseconds = _TIMESPEC.unpack(stamps[0][2]) if stamps else (time.time(), 0)
        self._heard_at = seconds + nanoseconds / 1e9
        self._unread += data
        if not self._is_upgraded:
            head, _, self._unread = self._unread.partition(b"\r\n\r\n")
            assert head.startswith(b"HTTP/1.1 101"), head
            self._is_upgraded = True
        for frame in self._whole_frames():
            for message in messages_in(frame):
                self._handle(message)
        self._has_read.set()

    def _whole_frames(self):
        unread = self._unread
        while len(unread) >= 2:
            if unread[0] & 0x0F == _CLOSE:
                self.close()
                return
            start = {126: 4, 127: 10}.get(unread[1], 2)
            end = start + (int.from_bytes(unread[2:start], "big") or unread[1])
            if len(unread) < end:
                return
            yield unread[start:end]
            del unread[:end]

    def _update(self, update):
        super()._update(update)
        if "answered" in update:
            self.answered_at = self._heard_at
        if "announcement" in update:
            self.announced_at = self._heard_at
