"""The server itself: it puts the parts together, and runs until it is told to stop."""

import asyncio
import socket
import time
from collections.abc import Awaitable, Callable, Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import partial
from importlib import import_module
from typing import Any

from tornado.web import Application

from puzzles_widgets.decks.deck import Deck
from puzzles_widgets.hosting.served_game import ServedGame

from .garbage import collect_garbage
from .library import Library
from .library.shelf import Shelf
from .lobby import Lobby
from .log import log_error
from .messages import MOST_BYTES, shared_texts
from .process import run_until_stopped
from .records import Records
from .sessions import widgets_in_sessions
from .tables.storage import Storage
from .web.access import Key, Site
from .web.listener import Listener
from .web.pages import PAGE_SCRIPTS, Pages
from .web.routes import ROUTES
from .work.tasks import TaskQueue
from .work.watchdog import watchdog
from .work.workers import Pools

_MAINTAIN_EVERY_SECONDS = 2
_SOCKETS_PER_PLACE = 8  # A page that is loading has several.


@dataclass(frozen=True)
class Setup:
    """The server's options, from the command line."""

    games: Mapping[str, ServedGame]
    decks: Mapping[str, Deck]
    places: int
    """How many tabs may show a game at once."""
    records: Records
    token: str
    network_name: str
    shelf: Shelf | None = None
    """The teacher's decks, unless they are in the records' folder."""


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


@dataclass(frozen=True)
class OpenSite:
    """The routes of one records folder, with all that is behind them."""

    site: Site
    service: Service
    application: Application

    async def maintain(self) -> None:
        await self.site.lobby.maintain()
        await self.service.maintain()

    def close(self) -> None:
        self.site.lobby.close()
        self.service.close()


async def open_site(setup: Setup, service: Service, pools: Pools) -> OpenSite:
    library = Library(setup.records.folder / "decks", setup.shelf)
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
    return OpenSite(site, service, application)


def run(
    setup: Setup, service: Service, sockets: Sequence[socket.socket], on_ready: Callable[[], None]
) -> None:
    """Serve one site until a signal says to stop."""

    async def serve(pools: Pools, stop: asyncio.Event) -> None:
        site = await open_site(setup, service, pools)
        listener = Listener(site.application, sockets)
        try:
            on_ready()
            await maintain_until(stop, site.maintain)
        finally:
            site.close()
            await listener.close()

    run_with_workers(serve, setup.places)


def run_with_workers(serve: Callable[[Pools, asyncio.Event], Awaitable[None]], places: int) -> None:
    """Run `serve(pools, stop)` in a process that is ready for so many tabs."""

    async def main(stop: asyncio.Event) -> None:
        with closing(Pools()) as pools:  # Their jobs can be cancelled only while the loop runs.
            pools.warm_up()
            await serve(pools, stop)

    shared_texts()  # It imports the widgets, which no pupil is to wait for.
    import_module("puzzles_widgets.deck_editor.own_deck")  # likewise
    with widgets_in_sessions(), watchdog():
        run_until_stopped(main, most_sockets=_SOCKETS_PER_PLACE * places)


async def maintain_until(stop: asyncio.Event, maintain: Callable[[], Awaitable[None]]) -> None:
    collecting = asyncio.create_task(collect_garbage())
    try:
        while not stop.is_set():
            await maintain()
            with suppress(asyncio.TimeoutError):
                await asyncio.wait_for(stop.wait(), _MAINTAIN_EVERY_SECONDS)
    finally:
        collecting.cancel()
