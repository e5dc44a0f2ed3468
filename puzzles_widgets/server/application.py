"""The server itself: it puts the parts together, and runs until it is told to stop."""

import asyncio
import socket
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import partial
from importlib import import_module
from typing import Any

from tornado.httpserver import HTTPServer
from tornado.web import Application

from puzzles_widgets.decks.deck import Deck
from puzzles_widgets.hosting.served_game import ServedGame

from .garbage import collect_garbage
from .library import Library
from .lobby import Lobby
from .log import log_error
from .messages import MOST_BYTES, shared_texts
from .process import run_until_stopped
from .records import Records
from .sessions import widgets_in_sessions
from .tables.storage import Storage
from .web.access import Key, Site
from .web.pages import PAGE_SCRIPTS, Pages
from .web.routes import ROUTES
from .work.tasks import TaskQueue
from .work.watchdog import watchdog
from .work.workers import Pools

_IDLE_SECONDS = 5
_MAINTAIN_EVERY_SECONDS = 2
_SOCKETS_PER_PLACE = 8  # A page that is loading has several.
_MOST_BODY_BYTES = 10_000


@dataclass(frozen=True)
class Setup:
    """The server's options, from the command line."""

    sockets: Sequence[socket.socket]
    games: Mapping[str, ServedGame]
    decks: Mapping[str, Deck]
    places: int
    """How many tabs may show a game at once."""
    records: Records
    token: str
    network_name: str


class Service:
    """What a server offers. This base has the games alone, and ClassService adds the lessons."""

    async def start(
        self, games: dict[str, ServedGame], storage: Storage, places: int, pools: Pools
    ) -> Lobby:
        return Lobby(games, storage, places, partial(TaskQueue, pools))

    def pages(self, games: Mapping[str, ServedGame]) -> Pages:
        return Pages(games, {"page.js": PAGE_SCRIPTS})

    def routes(self) -> list[tuple[str, Any]]:
        return ROUTES

    def settings(self) -> dict[str, Any]:
        """Tornado's application settings, which the routes can read."""
        return {}

    async def maintain(self) -> None:
        """Do any work that is due. It is called every few seconds."""

    def close(self) -> None:
        pass


def run(setup: Setup, service: Service, on_ready: Callable[[], None]) -> None:
    """Serve until a signal says to stop."""
    shared_texts()  # It imports the widgets, which no pupil is to wait for.
    import_module("puzzles_widgets.deck_editor.own_deck")  # likewise
    with closing(Pools()) as pools, widgets_in_sessions(), watchdog():
        serve = partial(_serve, setup, service, pools, on_ready)
        run_until_stopped(serve, most_sockets=_SOCKETS_PER_PLACE * setup.places)


async def _serve(
    setup: Setup, service: Service, pools: Pools, on_ready: Callable[[], None], stop: asyncio.Event
) -> None:
    pools.warm_up()
    library = Library(setup.records.folder / "decks")
    decks = await TaskQueue(pools, log_error).run(partial(library.serve, setup.decks))
    storage = Storage(setup.records, library, time.time)
    games = {name: served.with_decks(decks) for name, served in setup.games.items()}
    lobby = await service.start(games, storage, setup.places, pools)
    site = Site(lobby, service.pages(lobby.games), Key(setup.token, "token"), setup.network_name)
    application = Application(
        [(path, handler, {"site": site}) for path, handler in service.routes()],
        websocket_max_message_size=MOST_BYTES,
        log_function=lambda handler: None,  # Addresses hold tokens.
        **service.settings(),
    )
    server = HTTPServer(
        application,
        max_body_size=_MOST_BODY_BYTES,
        idle_connection_timeout=_IDLE_SECONDS,
        body_timeout=_IDLE_SECONDS,
    )
    server.add_sockets(setup.sockets)
    collecting = asyncio.create_task(collect_garbage())
    try:
        on_ready()
        while not stop.is_set():
            await lobby.maintain()
            await service.maintain()
            with suppress(asyncio.TimeoutError):
                await asyncio.wait_for(stop.wait(), _MAINTAIN_EVERY_SECONDS)
    finally:
        collecting.cancel()
        server.stop()
        lobby.close()
        service.close()
        await server.close_all_connections()
