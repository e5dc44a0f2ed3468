"""The desk itself: it leads each request to its class, and runs until it is told to stop."""

import asyncio
import socket
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote

from tornado.httputil import HTTPMessageDelegate, HTTPServerRequest
from tornado.routing import Router
from tornado.web import RedirectHandler

from puzzles_widgets.hosting.errors import CommandError
from puzzles_widgets.hosting.served_game import ServedGame
from puzzles_widgets.server.application import maintain_until, run_with_workers
from puzzles_widgets.server.classroom.service import ClassService
from puzzles_widgets.server.records import tokens_in
from puzzles_widgets.server.web.addresses import address_of, listen, made_up_token
from puzzles_widgets.server.web.listener import Listener
from puzzles_widgets.server.web.pages import Pages
from puzzles_widgets.server.work.workers import Pools

from .classes import PLACES, Classes
from .folder import remember
from .phones import Phones
from .routes import DESK_ROUTES, NoClassHandler

_THIS_COMPUTER = "127.0.0.1"


class Desk(Router):
    """A router that takes a class's id off the front of a path, as a proxy takes its prefix."""

    def __init__(
        self, folder: Path, pools: Pools, port: int, find_address: Callable[[], str]
    ) -> None:
        self.folder = folder
        self.token = tokens_in(folder)["teacher"]
        self.classes = Classes(folder, pools, lambda id: _DeskService(self, id))
        self.phones = Phones(self, port, find_address)
        self.pages: Pages | None = None
        """They are slow to make, and the same for every class."""

    def find_handler(self, request: HTTPServerRequest, **_: Any) -> HTTPMessageDelegate | None:
        id, _slash, rest = request.path.removeprefix("/").partition("/")
        opened = self.classes.get(unquote(id))
        if opened is None:
            return self._outside_a_class(request)
        request.path = f"/{rest}"
        opened.site.network_name = self.phones.address
        return opened.application.find_handler(request)

    def _outside_a_class(self, request: HTTPServerRequest) -> HTTPMessageDelegate:
        """The teacher's link leads to the class that she last opened, and any other to nothing."""
        id = next(iter(self.classes.sites()))
        if request.path == "/teacher":
            latest = tokens_in(self.folder).get("latest", id)
            id = latest if self.classes.get(latest) else id
        opened = self.classes.get(id)
        assert opened
        find = opened.application.get_handler_delegate
        if request.path == "/teacher":
            entrance = {"url": f"/{quote(id)}/teacher", "permanent": False}
            return find(request, RedirectHandler, entrance)
        return find(request, NoClassHandler, {"site": opened.site})


class _DeskService(ClassService):
    """A class that is one of a desk's."""

    def __init__(self, desk: Desk, class_id: str) -> None:
        super().__init__(desk.token, class_id)
        self._desk = desk

    def pages(self, games: Mapping[str, ServedGame]) -> Pages:
        self._desk.pages = self._desk.pages or super().pages(games)
        return self._desk.pages

    def routes(self) -> list[tuple[str, Any]]:
        return [*DESK_ROUTES, *super().routes()]

    def settings(self) -> dict[str, Any]:
        desk = self._desk
        own = {"classes": desk.classes, "phones": desk.phones, "folder": desk.folder}
        return super().settings() | own


def run_desk(
    folder: Path,
    ports: Sequence[int],
    find_address: Callable[[], str],
    on_ready: Callable[[], None],
) -> None:
    """Serve a folder's classes on the first of some ports that is free. Raises OSError."""
    sockets = _listen_on_first_free(ports)
    port = sockets[0].getsockname()[1]
    token = tokens_in(folder).get("teacher") or made_up_token()
    remember(folder, teacher=token, address=address_of(_THIS_COMPUTER, port))

    async def serve(pools: Pools, stop: asyncio.Event) -> None:
        desk = Desk(folder, pools, port, find_address)
        try:
            await desk.classes.open_all()
            listener = Listener(desk, sockets)
            on_ready()
            await maintain_until(stop, desk.classes.maintain)
            await desk.phones.shut_out()
            await listener.close()
        finally:
            desk.classes.close()

    run_with_workers(serve, PLACES)


def _listen_on_first_free(ports: Sequence[int]) -> list[socket.socket]:
    *preferred, last = ports
    for port in preferred:
        with suppress(CommandError):
            return listen(_THIS_COMPUTER, port)
    return listen(_THIS_COMPUTER, last)
