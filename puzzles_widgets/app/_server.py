"""Voila and jupyter-server, set up to serve games and nothing else."""

import asyncio
import hashlib
import logging
import os
import signal
import socket
import sys
import tempfile
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import tornado.web
from jupyter_core.paths import jupyter_data_dir
from voila.app import Voila
from voila.configuration import VoilaConfiguration

from ..memory import Deck
from ._front_end import FrontEnd
from ._handlers import ROUTES
from ._kernels import JUPYTER_FOLDERS, Pool
from ._pages import Pages
from ._sealing import lasting_key
from ._sockets import ThriftyServer
from ._visits import Visits

_TIDY_EVERY_SECONDS = 2
_FILES_A_VISITOR = 32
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
    decks: Mapping[str, Deck],
    max_visitors: int,
    on_ready: Callable[[], None],
) -> None:
    """Serve until a signal says to stop, and leave no process or file behind."""

    async def serve(folder: str) -> None:
        stop = _stop_signal()
        voila = _voila(folder, token)
        settings = _settings(voila, token)
        front_end = FrontEnd(voila)
        visits = Visits(Pool(decks, key, most_files), max_visitors)
        settings.update(
            decks=decks, front_end=front_end, pages=Pages(front_end, decks), visits=visits
        )
        server = ThriftyServer(tornado.web.Application(ROUTES, **settings), places=max_visitors)
        server.add_sockets(sockets)
        try:
            on_ready()
            while not stop.is_set():
                await visits.tidy()
                with suppress(asyncio.TimeoutError):
                    await asyncio.wait_for(stop.wait(), _TIDY_EVERY_SECONDS)
        finally:
            server.stop()
            await server.close_all_connections()
            await visits.close()

    key = lasting_key(Path(jupyter_data_dir(), "puzzles_widgets_key"))
    most_files = 1024 + _FILES_A_VISITOR * max_visitors
    _allow_open_files(most_files)
    with tempfile.TemporaryDirectory(prefix="pw-", ignore_cleanup_errors=True) as name:
        _ignore_users_jupyter(name)
        if sys.platform == "win32":  # ZeroMQ needs a loop with add_reader
            asyncio.set_event_loop_policy(asyncio.WindowsSelectorEventLoopPolicy())
        asyncio.run(serve(name))


def _voila(folder: str, token: str) -> Any:
    """Voila without `initialize`, which would obey any voila.json or voila.py lying about."""
    voila = Voila(token=token, root_dir=folder, connection_dir=folder)
    voila.log_level = logging.ERROR
    voila.voila_configuration = VoilaConfiguration(parent=voila)
    voila.setup_template_dirs()
    return voila


def _settings(voila: Any, token: str) -> dict[str, Any]:
    settings: dict[str, Any] = voila.init_settings()
    logging.getLogger("tornado").setLevel(logging.ERROR)
    if token:  # so that pupils stay logged in if the server is started again
        settings["cookie_secret"] = hashlib.sha256(f"cookies/{token}".encode()).digest()
    return settings | {
        "config": voila.config,
        "headers": _HEADERS,
        # Voila accepts any Host header, which lets a web page reach a server without a token.
        "allow_remote_access": bool(token),
        # Guarded refuses, where jupyter-server would send visitors to a login page.
        "allow_unauthenticated_access": True,
        "disable_check_xsrf": True,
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
    """Set by Ctrl-C, by `kill` and by closing the terminal, unless under `nohup`."""
    stop, loop = asyncio.Event(), asyncio.get_running_loop()
    numbers = [signal.SIGINT, signal.SIGTERM]
    if sys.platform != "win32" and signal.getsignal(signal.SIGHUP) is not signal.SIG_IGN:
        numbers.append(signal.SIGHUP)
    for number in numbers:
        signal.signal(number, lambda *_: loop.is_closed() or loop.call_soon_threadsafe(stop.set))
    return stop
