"""Taking connections on some sockets, and ending them all again."""

import socket
from collections.abc import Sequence
from typing import Any
from weakref import WeakSet

from tornado.httpserver import HTTPServer
from tornado.iostream import IOStream
from tornado.routing import Router

_IDLE_SECONDS = 5
_MOST_BODY_BYTES = 10_000


class Listener(HTTPServer):
    """A server whose `close` ends its websockets too, which tornado's own loses sight of."""

    def initialize(self, router: Router, sockets: Sequence[socket.socket]) -> None:  # type: ignore[override]
        super().initialize(
            router,
            max_body_size=_MOST_BODY_BYTES,
            idle_connection_timeout=_IDLE_SECONDS,
            body_timeout=_IDLE_SECONDS,
        )
        self._streams: WeakSet[IOStream] = WeakSet()
        self.add_sockets(sockets)

    def handle_stream(self, stream: IOStream, address: tuple[Any, ...]) -> None:
        self._streams.add(stream)
        super().handle_stream(stream, address)

    async def close(self) -> None:
        self.stop()
        for stream in list(self._streams):
            stream.close()
        await self.close_all_connections()
