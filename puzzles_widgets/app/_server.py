"""The web server: Voila and jupyter-server, set up to serve games and nothing else."""

import asyncio
import hashlib
import logging
import math
import os
import signal
import socket
import sys
import tempfile
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import tornado.web
from jupyter_core.paths import jupyter_data_dir
from tornado.httpserver import HTTPServer
from tornado.iostream import IOStream
from voila.app import Voila
from voila.configuration import VoilaConfiguration

from ._games import Games
from ._handlers import ROUTES
from ._kernels import JUPYTER_FOLDERS, Pool
from ._lobby import Lobby
from ._pages import Pages
from ._records import Records
from ._tab_storage import lasting_key
from ._visits import Visits
from .teacher._service import TeacherService

MOST_WATCHED = 512 if sys.platform == "win32" else None
"""Windows' loop is built on select(), and one socket more would end the server."""

FOR_A_VISITOR = 3
"""The page's websocket, and two to its kernel."""

_FOR_THE_SERVER = 32  # its ports, its spare kernels, and kernels that are stopping
_IDLE_SECONDS = 5
_TIDY_EVERY_SECONDS = 2
_FILES_A_VISITOR = 32
_ROOMS_A_PLACE, _SPARE_ROOMS = 5, 20
_HEADERS = {
    # Widgets arrive as scripts and styles in text. Nothing may come from another host.
    "Content-Security-Policy": "default-src 'self' blob: data: 'unsafe-inline' 'unsafe-eval'; "
    "frame-ancestors 'self'",
    "Referrer-Policy": "same-origin",
}


def run(
    sockets: Sequence[socket.socket],
    *,
    token: str,
    games: Games,
    max_visitors: int,
    network_name: str,
    records: Records | None,
    teacher_token: str,
    on_ready: Callable[[], None],
) -> None:
    """Serve until a signal says to stop, and leave no process or file behind."""

    async def serve(folder: str) -> None:
        stop = _stop_signal()
        voila, settings = _voila(folder, token)
        pages = Pages(voila, games)
        pool = Pool(games, key, most_files)
        visits = Visits(pool, max_visitors)
        lobby = Lobby(games, visits, records, _ROOMS_A_PLACE * max_visitors + _SPARE_ROOMS)
        shared = {"games": games, "pages": pages, "visits": visits, "lobby": lobby}
        settings["network_name"] = network_name
        routes: list[Any] = [(*route, shared) for route in ROUTES]
        if teacher := records and TeacherService(records, teacher_token, pool, voila, shared):
            routes, settings = teacher.routes + routes, settings | teacher.settings
        application = tornado.web.Application(routes, **settings)
        server = SocketLimitedServer(application, places=max_visitors)
        server.add_sockets(sockets)
        try:
            on_ready()
            while not stop.is_set():
                await visits.tidy()
                lobby.tidy()
                if teacher:
                    await teacher.tidy()
                with suppress(asyncio.TimeoutError):
                    await asyncio.wait_for(stop.wait(), _TIDY_EVERY_SECONDS)
        finally:
            server.stop()
            await server.close_all_connections()
            if teacher:
                teacher.close()
            await visits.close()

    key = lasting_key(Path(jupyter_data_dir(), "puzzles_widgets_key"))
    most_files = 1024 + _FILES_A_VISITOR * max_visitors
    _allow_open_files(most_files)
    with tempfile.TemporaryDirectory(prefix="pw-", ignore_cleanup_errors=True) as name:
        _ignore_users_jupyter(name)
        if sys.platform == "win32":  # ZeroMQ needs a loop with add_reader
            asyncio.set_event_loop_policy(asyncio.WindowsSelectorEventLoopPolicy())
        asyncio.run(serve(name))


def _voila(folder: str, token: str) -> tuple[Any, dict[str, Any]]:
    """Voila and its settings, without `initialize`, which would obey any voila.json lying about."""
    voila = Voila(token=token, root_dir=folder, connection_dir=folder)
    voila.log_level = logging.ERROR
    voila.voila_configuration = VoilaConfiguration(parent=voila)
    voila.setup_template_dirs()
    settings = voila.init_settings()
    logging.getLogger("tornado").setLevel(logging.ERROR)
    if token:  # so that pupils stay logged in if the server is started again
        settings["cookie_secret"] = hashlib.sha256(f"cookies/{token}".encode()).digest()
    return voila, settings | {
        "config": voila.config,
        "headers": _HEADERS,
        # Voila accepts any Host header, which lets a web page reach a server without a token.
        "allow_remote_access": bool(token),
        # BaseHandler refuses, where jupyter-server would send visitors to a login page.
        "allow_unauthenticated_access": True,
        "disable_check_xsrf": True,
        # In milliseconds. The answers tell whether a player is there.
        "ws_ping_interval": 5_000,
        "ws_ping_timeout": 90_000,
        "log_function": lambda handler: None,  # addresses hold tokens and visits' ids
    }


def _ignore_users_jupyter(folder: str) -> None:
    """Extensions are to be this Python's own, and a kernel runs no startup file of the user's."""
    os.environ.update(dict.fromkeys(JUPYTER_FOLDERS, folder))
    for name in ("JUPYTER_PATH", "JUPYTER_CONFIG_PATH", "PYTHONSTARTUP"):
        os.environ.pop(name, None)
    os.environ["JUPYTER_PREFER_ENV_PATH"] = "1"


def _allow_open_files(count: int) -> None:
    """macOS starts with 256, which is too few for a class."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        if 0 <= soft < count:
            with suppress(ValueError, OSError):
                wanted = count if hard < 0 else min(count, hard)
                resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))


def _stop_signal() -> asyncio.Event:
    """An event set by Ctrl-C, by `kill` and by closing the terminal, unless under `nohup`."""
    stop, loop = asyncio.Event(), asyncio.get_running_loop()
    numbers = [signal.SIGINT, signal.SIGTERM]
    if sys.platform != "win32" and signal.getsignal(signal.SIGHUP) is not signal.SIG_IGN:
        numbers.append(signal.SIGHUP)
    for number in numbers:
        signal.signal(number, lambda *_: loop.is_closed() or loop.call_soon_threadsafe(stop.set))
    return stop


def most_places() -> int | None:
    """How many visitors fit, if half the sockets are left for pages that are loading."""
    return MOST_WATCHED and (MOST_WATCHED - _FOR_THE_SERVER) // 2 // FOR_A_VISITOR


class SocketLimitedServer(HTTPServer):
    """A server that keeps within the number of sockets that its event loop can watch.

    It closes idle connections soon, and has new ones wait, unwatched, while there are too many.
    """

    def initialize(self, application: Any, *, places: int) -> None:  # type: ignore[override]
        super().initialize(
            application,
            max_body_size=10_000,
            idle_connection_timeout=_IDLE_SECONDS,
            body_timeout=_IDLE_SECONDS,
        )
        self._free_sockets = (MOST_WATCHED or math.inf) - _FOR_THE_SERVER - FOR_A_VISITOR * places
        self._waiting: deque[tuple[IOStream, Any]] = deque()

    def handle_stream(self, stream: IOStream, address: Any) -> None:
        self._waiting.append((stream, address))
        self._let_in()

    def on_close(self, server_conn: object) -> None:
        """Also called when a connection becomes a websocket, which its visitor's place covers."""
        super().on_close(server_conn)
        self._free_sockets += 1
        self._let_in()

    def _let_in(self) -> None:
        while self._waiting and self._free_sockets > 0:
            self._free_sockets -= 1
            super().handle_stream(*self._waiting.popleft())
