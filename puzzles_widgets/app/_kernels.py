"""The kernels behind visitors' pages, as the server sees them. A few start ahead of need."""

import asyncio
import json
import os
import pickle
import random
import socket
import sys
import tempfile
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import AsyncExitStack, suppress
from dataclasses import asdict
from functools import partial
from itertools import cycle, islice
from typing import Any

import zmq.asyncio
from jupyter_client.connect import port_names
from jupyter_client.ioloop.manager import AsyncIOLoopKernelManager
from jupyter_client.kernelspec import KernelSpec, KernelSpecManager
from jupyter_client.provisioning.local_provisioner import LocalProvisioner

from ._fork_server import CAN_FORK, ForkServer
from ._games import Games, ServedGame
from ._links import Link
from ._protocol import ORDER, ORDER_DONE, PAGE_MESSAGES, REPORT, Message

SPARES = 3
JUPYTER_FOLDERS = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR")
_PROGRAM = (sys.executable, "-m", f"{__package__}._game_kernel")
_PATIENCE_SECONDS = 120
_PORTS = range(20_000, 32_000)  # below those that any system hands out
_RECONNECT_MS = 10  # we connect before a kernel listens, and ZeroMQ would try again after 100
# numpy would start a thread for each core in each kernel.
_ONE_THREAD = {"OPENBLAS_NUM_THREADS": "1"}


class OwnKernelSpecs(KernelSpecManager):
    """Our kernel in this Python, whatever kernelspecs the user has."""

    def get_kernel_spec(self, kernel_name: str) -> KernelSpec:
        return KernelSpec(argv=[*_PROGRAM, "-f", "{connection_file}"], language="python")


class ForkProvisioner(LocalProvisioner):
    """jupyter_client's hook for starting a kernel, which asks the fork server for the process."""

    forks: ForkServer

    async def launch_kernel(self, cmd: list[str], **options: Any) -> Any:
        arguments = cmd[len(_PROGRAM) :]
        self.process = self.forks.fork(arguments, options["cwd"], options["env"])  # type: ignore
        return self.connection_info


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
        self.on_report: Callable[[dict[str, Any]], None] = lambda report: None
        self._pool = pool
        self._rows_sent: dict[str, bytes] = {}
        self._manager: Any = None
        self._reply: asyncio.Future[dict[str, str]] = asyncio.get_running_loop().create_future()
        self._cleanup = AsyncExitStack()
        self._is_heard = self._is_stopping = False
        self._work = asyncio.create_task(self._start())

    def show(self, link: Link) -> None:
        row = self._pool.pickled_row(link.game)
        is_news, self._rows_sent[link.game] = self._rows_sent.get(link.game) is not row, row
        self._queue({"kind": "open", "link": asdict(link)}, [row] * is_news)

    def tell(self, order: dict[str, Any]) -> None:
        """Give an order. While a game is being opened, `ready` waits for this too."""
        if not self._work.done():
            self._queue(order)
        elif not (self._is_stopping or self._work.exception()):
            self._manager.session.send(self._shell, ORDER, order)

    async def ready(self) -> None:
        """Wait for the last game to be opened. Raises KernelFailure if it cannot be."""
        work = None
        while work is not self._work:
            await asyncio.shield(work := self._work)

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
            cache_ports=False,
            **({} if has_ipc else {name: self._pool.free_port() for name in port_names}),
        )
        if self._pool.forks:
            manager.provisioner = ForkProvisioner(parent=manager, kernel_spec=manager.kernel_spec)
            manager.provisioner.forks = self._pool.forks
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
        kind = json.loads(parts[0])["msg_type"]
        if kind == ORDER_DONE and not self._reply.done():
            self._reply.set_result(json.loads(parts[3]))
        elif kind == REPORT and not self._is_stopping:
            self.on_report(json.loads(parts[3]))
        elif kind not in (ORDER_DONE, REPORT) and self.listener:
            self.listener(channel, parts)

    def _queue(self, order: dict[str, Any], buffers: Sequence[bytes] = ()) -> None:
        async def send_after(earlier: asyncio.Task[None]) -> None:
            await earlier
            await self._request(order, buffers)

        self._work = asyncio.create_task(send_after(self._work))

    async def _request(self, content: dict[str, Any], buffers: Sequence[bytes] = ()) -> None:
        self._reply = reply = asyncio.get_running_loop().create_future()
        self._manager.session.send(
            self._shell, ORDER, content, metadata={"is_awaited": True}, buffers=buffers
        )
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
        self._games, self._key = games, key
        self._pickled: dict[str, tuple[ServedGame, bytes]] = {}
        self.context = zmq.asyncio.Context()
        self.context.set(zmq.MAX_SOCKETS, most_sockets)
        self.context.setsockopt(zmq.RECONNECT_IVL, _RECONNECT_MS)
        self.forks = ForkServer(_PROGRAM, os.environ | _ONE_THREAD) if CAN_FORK else None
        # When a class arrives at once, the first need not wait for the last.
        self.starting = asyncio.Semaphore(os.cpu_count() or 1)
        self._ports = cycle(random.sample(_PORTS, len(_PORTS)))
        self._spares: deque[Kernel] = deque()
        self._stopping: set[asyncio.Task[None]] = set()

    def pickled_row(self, name: str) -> bytes:
        """A game's row for a kernel. It is the same object until a teacher changes the row."""
        row = self._games[name]
        if name not in self._pickled or self._pickled[name][0] is not row:
            self._pickled[name] = row, pickle.dumps((row, self._key))
        return self._pickled[name][1]

    def free_port(self) -> int:
        """A port for a kernel on TCP. One that the system chose could go to any connection that is
        made before the kernel listens.
        """
        for port in islice(self._ports, len(_PORTS)):
            with suppress(OSError), socket.socket() as probe:
                probe.bind(("127.0.0.1", port))
                return port
        raise OSError("no port is free")

    def take(self) -> Kernel:
        return self._spares.popleft() if self._spares else Kernel(self)

    def discard(self, kernel: Kernel) -> None:
        self._stopping.add(task := asyncio.create_task(kernel.stop()))
        task.add_done_callback(self._stopping.discard)

    async def top_up(self, free_places: int) -> None:
        """Have spares for the first few of the places that are free."""
        if self.forks:
            self.forks.revive()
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
        if self.forks:
            self.forks.close()
        self.context.destroy(linger=0)
