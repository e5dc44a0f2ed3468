"""Keeps the server within the number of sockets that its event loop can watch."""

import math
import sys
from collections import deque
from typing import Any

from tornado.httpserver import HTTPServer
from tornado.iostream import IOStream

MOST_WATCHED = 512 if sys.platform == "win32" else None
"""Windows' loop is built on select(), and one socket more would end the server."""

FOR_A_VISITOR = 3
"""The page's websocket, and two to its kernel."""

_FOR_THE_SERVER = 32  # its ports, its spare kernels, and kernels that are stopping
_IDLE_SECONDS = 5


def most_places() -> int | None:
    """How many visitors fit, if half the sockets are left for pages that are loading."""
    return MOST_WATCHED and (MOST_WATCHED - _FOR_THE_SERVER) // 2 // FOR_A_VISITOR


class ThriftyServer(HTTPServer):
    """Closes idle connections soon, and has new ones wait, unwatched, while there are too many."""

    def initialize(self, application: Any, *, places: int) -> None:  # type: ignore[override]
        super().initialize(
            application,
            max_body_size=10_000,
            idle_connection_timeout=_IDLE_SECONDS,
            body_timeout=_IDLE_SECONDS,
        )
        self._room = (MOST_WATCHED or math.inf) - _FOR_THE_SERVER - FOR_A_VISITOR * places
        self._waiting: deque[tuple[IOStream, Any]] = deque()

    def handle_stream(self, stream: IOStream, address: Any) -> None:
        self._waiting.append((stream, address))
        self._let_in()

    def on_close(self, server_conn: object) -> None:
        """Also called when a connection becomes a websocket, which its visitor's place covers."""
        super().on_close(server_conn)
        self._room += 1
        self._let_in()

    def _let_in(self) -> None:
        while self._waiting and self._room > 0:
            self._room -= 1
            super().handle_stream(*self._waiting.popleft())
