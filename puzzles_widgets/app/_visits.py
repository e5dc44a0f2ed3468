"""Visits and their kernels: who has a place on the server, and for how long.

A visit is one browser tab. A few kernels are started ahead of need.
"""

import asyncio
import json
import os
import pickle
import secrets
import sys
import tempfile
import time
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import AsyncExitStack
from dataclasses import dataclass
from functools import partial
from typing import Any, Protocol

import zmq.asyncio
from jupyter_client.ioloop.manager import AsyncIOLoopKernelManager
from jupyter_client.kernelspec import KernelSpec, KernelSpecManager

from ._games import Games
from ._links import Link
from ._protocol import OPEN_REPLY, OPEN_REQUEST, PAGE_MESSAGES, Message

# Seconds after a tab's connection ends. A connected tab keeps everything, however long it thinks.
PLACE_KEPT = 20
"""Until then not even a full server gives the place away, so a reload never loses it."""
KERNEL_KEPT = 120

SPARES = 3
JUPYTER_FOLDERS = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR")
_PATIENCE_SECONDS = 120
_USUAL_LOAD_SECONDS = 5
# numpy would start a thread for each core in each kernel.
_ONE_THREAD = {"OPENBLAS_NUM_THREADS": "1"}


class OwnKernelSpecs(KernelSpecManager):
    """Our kernel in this Python, whatever kernelspecs the user has."""

    def get_kernel_spec(self, kernel_name: str) -> KernelSpec:
        program = [sys.executable, "-m", f"{__package__}._game_kernel"]
        return KernelSpec(argv=[*program, "-f", "{connection_file}"], language="python")


class KernelFailure(Exception):
    """Why a kernel could not start, or could not open a game."""


class Kernel:
    """A kernel from the moment it is asked for. It starts once its pool lets it.

    Two sockets serve it for life, and it needs no file once it runs: systems clear old temporary
    files under a server that is left on.
    """

    def __init__(self, pool: "Pool") -> None:
        self.listener: Callable[[str, Sequence[bytes]], None] | None = None
        """Hears the channel and the parts of each message for the page."""
        self._pool, self._unsent = pool, dict(pool.pickled_games)
        self._manager: Any = None
        self._reply: asyncio.Future[dict[str, str]] = asyncio.get_running_loop().create_future()
        self._cleanup = AsyncExitStack()
        self._is_heard = self._is_stopping = False
        self._work = asyncio.create_task(self._start())

    def show(self, link: Link) -> None:
        self._work = asyncio.create_task(self._show_after(self._work, link))

    async def ready(self) -> None:
        """Wait for the last game to be opened. Raises KernelFailure if it cannot be."""
        await asyncio.shield(self._work)

    def pass_on(self, message: Message) -> None:
        """Give the kernel a page's message, if it is of a kind that a page may send."""
        if message.kind in PAGE_MESSAGES and not self._is_stopping:
            session = self._manager.session
            header = session.msg_header(message.kind)
            header.update(msg_id=message.id, session=message.session, username="")
            parts = [session.pack(header), b"{}", message.metadata, message.content]
            session.send_raw(self._shell, [*parts, *message.buffers])

    async def has_failed(self) -> bool:
        if not self._work.done():
            return False
        return self._work.exception() is not None or not await self._manager.is_alive()

    async def stop(self) -> None:
        self._is_stopping = True
        # Cancelling could strand a process that is half launched.
        await asyncio.gather(self._work, return_exceptions=True)
        await self._cleanup.aclose()

    async def _start(self) -> None:
        async with self._pool.starting:
            if self._is_stopping:
                raise KernelFailure("The kernel was stopped.")
            try:
                await self._launch()
            except Exception as error:
                raise KernelFailure(f"A kernel could not be started: {error}") from error
            await self._request({})
            while not self._is_heard:  # what it publishes is lost until we have subscribed
                await asyncio.sleep(0.02)
                await self._request({})

    async def _launch(self) -> None:
        own_folder = tempfile.TemporaryDirectory(prefix="pw-", ignore_cleanup_errors=True)
        folder = self._cleanup.enter_context(own_folder)
        # Unix sockets in a private folder keep the machine's other users out of the kernel.
        has_ipc = os.name == "posix" and len(os.fsencode(folder)) < 75
        self._manager = manager = AsyncIOLoopKernelManager(
            connection_file=os.path.join(folder, "kernel.json"),
            transport="ipc" if has_ipc else "tcp",
            context=self._pool.context,
            kernel_spec_manager=OwnKernelSpecs(),
            autorestart=False,
        )
        environment = os.environ | _ONE_THREAD | dict.fromkeys(JUPYTER_FOLDERS, folder)
        await manager.start_kernel(cwd=folder, env=environment)
        self._cleanup.push_async_callback(manager.shutdown_kernel, now=True)
        self._shell = self._listen("shell", manager.connect_shell())
        self._listen("iopub", manager.connect_iopub())

    def _listen(self, channel: str, stream: Any) -> Any:
        stream.on_recv(partial(self._hear, channel))
        self._cleanup.callback(stream.close, linger=0)
        return stream

    def _hear(self, channel: str, frames: list[bytes]) -> None:
        _, (_signature, *parts) = self._manager.session.feed_identities(frames)
        self._is_heard |= channel == "iopub"
        if not self._reply.done() and json.loads(parts[0])["msg_type"] == OPEN_REPLY:
            self._reply.set_result(json.loads(parts[3]))
        elif self.listener:
            self.listener(channel, parts)

    async def _show_after(self, earlier: asyncio.Task[None], link: Link) -> None:
        await earlier
        buffers = [self._unsent.pop(link.game)] if link.game in self._unsent else []
        await self._request({"game": link.game, "options": link.options}, buffers)

    async def _request(self, content: dict[str, Any], buffers: Sequence[bytes] = ()) -> None:
        self._reply = reply = asyncio.get_running_loop().create_future()
        self._manager.session.send(self._shell, OPEN_REQUEST, content, buffers=buffers)
        for _ in range(_PATIENCE_SECONDS * 5):
            await asyncio.wait([reply], timeout=0.2)
            if reply.done() or self._is_stopping or not await self._manager.is_alive():
                break
        if not reply.done():
            raise KernelFailure("A kernel did not answer.")
        if problem := reply.result()["problem"]:
            raise KernelFailure(f"A game could not be opened: {problem}")


class Pool:
    """The source of kernels. Voila's own pool is no use: it has a new kernel for each reload."""

    def __init__(self, games: Games, key: bytes, most_sockets: int) -> None:
        self.pickled_games = {name: pickle.dumps((game, key)) for name, game in games.items()}
        self.context = zmq.asyncio.Context()
        self.context.set(zmq.MAX_SOCKETS, most_sockets)
        # When a class arrives at once, the first need not wait for the last.
        self.starting = asyncio.Semaphore(os.cpu_count() or 1)
        self._spares: deque[Kernel] = deque()
        self._stopping: set[asyncio.Task[None]] = set()

    def take(self) -> Kernel:
        return self._spares.popleft() if self._spares else Kernel(self)

    def discard(self, kernel: Kernel) -> None:
        self._stopping.add(task := asyncio.create_task(kernel.stop()))
        task.add_done_callback(self._stopping.discard)

    async def top_up(self, free_places: int) -> None:
        """Have spares for the first few of the places that are free."""
        for spare in list(self._spares):
            if await spare.has_failed() and spare in self._spares:
                self._spares.remove(spare)
                self.discard(spare)
        while len(self._spares) < min(SPARES, free_places):
            self._spares.append(Kernel(self))

    async def close(self) -> None:
        while self._spares:
            self.discard(self._spares.pop())
        await asyncio.gather(*self._stopping)
        self.context.destroy(linger=0)


class Connection(Protocol):
    """A page's websocket."""

    def send(self, channel: str, parts: Sequence[bytes]) -> None: ...

    def hang_up(self) -> None: ...


class Full(Exception):
    """Every place is taken."""


@dataclass(eq=False)
class Visit:
    """A tab that has a place, and its kernel."""

    id: str
    kernel: Kernel
    last_seen: float = 0
    page_number: int = 0
    connection: Connection | None = None
    is_loading: bool = True


class Visits:
    """The visits of a server that has so many `places`."""

    def __init__(
        self, pool: Pool, places: int, clock: Callable[[], float] = time.monotonic
    ) -> None:
        self._pool, self._places, self._clock = pool, places, clock
        self._visits: dict[str, Visit] = {}

    def find(self, visit_id: str) -> Visit | None:
        return self._visits.get(visit_id)

    def admit(self, visit_id: str, link: Link, page_number: int | None = None) -> Visit:
        """The tab's visit, or else a new one, with the game on its way.

        A tab counts the pages that it leaves. A duplicate has the original's id, but brings a
        number that has been used, and so gets a visit of its own.
        """
        visit = self.find(visit_id)
        if visit and page_number is not None and page_number <= visit.page_number:
            # So does a tab that a phone has put away unannounced. It needs only one place.
            if not (visit.connection or visit.is_loading):
                self.release(visit)
            visit = None
        if visit is None:
            self._make_room()
            visit = Visit(secrets.token_hex(16), self._pool.take())
            self._visits[visit.id] = visit
        self._hang_up(visit)
        visit.is_loading, visit.last_seen = True, self._clock()
        visit.page_number = page_number or visit.page_number
        visit.kernel.show(link)
        return visit

    def connect(self, visit: Visit, connection: Connection) -> None:
        self._hang_up(visit)
        visit.connection, visit.is_loading = connection, False
        visit.kernel.listener = connection.send

    def disconnect(self, visit: Visit, connection: Connection) -> None:
        if visit.connection is connection:
            visit.connection, visit.last_seen = None, self._clock()
            visit.kernel.listener = None

    def release(self, visit: Visit) -> None:
        """Free the kernel and the place. The tab has its matches."""
        if self._visits.pop(visit.id, None):
            self._hang_up(visit)
            self._pool.discard(visit.kernel)

    async def tidy(self) -> None:
        for visit in list(self._visits.values()):
            if await visit.kernel.has_failed() or self._time_away(visit) > KERNEL_KEPT:
                self.release(visit)
        visits = self._visits.values()
        # Starting a spare would slow down a page that is loading.
        if not any(v.is_loading and self._time_away(v) < _USUAL_LOAD_SECONDS for v in visits):
            await self._pool.top_up(self._places - len(visits))

    async def close(self) -> None:
        for visit in list(self._visits.values()):
            self.release(visit)
        await self._pool.close()

    def _time_away(self, visit: Visit) -> float:
        return 0 if visit.connection else self._clock() - visit.last_seen

    def _make_room(self) -> None:
        visits = self._visits.values()
        if len(visits) < self._places:
            return
        gone = [v for v in visits if not v.is_loading and self._time_away(v) > PLACE_KEPT]
        if not gone:
            raise Full
        self.release(max(gone, key=self._time_away))

    def _hang_up(self, visit: Visit) -> None:
        if connection := visit.connection:
            self.disconnect(visit, connection)
            connection.hang_up()
