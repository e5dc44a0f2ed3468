"""Kernels for visitors, a few of them started ahead of need."""

import asyncio
import json
import os
import pickle
import sys
import tempfile
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from contextlib import AsyncExitStack
from functools import partial
from typing import Any

import zmq.asyncio
from jupyter_client.ioloop.manager import AsyncIOLoopKernelManager
from jupyter_client.kernelspec import KernelSpec, KernelSpecManager

from ..memory import Deck
from ._frames import Message
from ._links import Link
from ._orders import ORDER, ORDER_REPLY, PAGE_MESSAGES

SPARES = 3
JUPYTER_FOLDERS = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR")
_PATIENCE_SECONDS = 120
# numpy would start a thread for each core in each kernel.
_LEAN = {"OPENBLAS_NUM_THREADS": "1"}


class OwnKernelSpecs(KernelSpecManager):
    """Our kernel in this Python, whatever kernelspecs the user has."""

    def get_kernel_spec(self, kernel_name: str) -> KernelSpec:
        program = [sys.executable, "-m", f"{__package__}._game_kernel"]
        return KernelSpec(argv=[*program, "-f", "{connection_file}"], language="python")


class KernelFailure(Exception):
    pass


class Kernel:
    """A kernel from the moment it is asked for. It starts once `turns` lets it.

    Two sockets serve it for life, and it needs no file once it runs: systems clear old temporary
    files under a server that is left on.
    """

    def __init__(
        self, context: zmq.asyncio.Context, supplies: bytes, turns: asyncio.Semaphore
    ) -> None:
        self.listener: Callable[[str, Sequence[bytes]], None] | None = None
        """Hears the channel and the parts of each message for the page."""
        self._context, self._unsent, self._turns = context, [supplies], turns
        self._manager: Any = None
        self._reply: asyncio.Future[dict[str, str]]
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
        async with self._turns:
            if self._is_stopping:
                raise KernelFailure("The kernel was stopped.")
            try:
                await self._launch()
            except Exception as error:
                raise KernelFailure(f"A kernel could not be started: {error}") from error
            await self._order({})
            while not self._is_heard:  # what it publishes is lost until we have subscribed
                await asyncio.sleep(0.02)
                await self._order({})

    async def _launch(self) -> None:
        own_folder = tempfile.TemporaryDirectory(prefix="pw-", ignore_cleanup_errors=True)
        folder = self._cleanup.enter_context(own_folder)
        # Unix sockets in a private folder keep the machine's other users out of the kernel.
        has_ipc = os.name == "posix" and len(os.fsencode(folder)) < 75
        self._manager = manager = AsyncIOLoopKernelManager(
            connection_file=os.path.join(folder, "kernel.json"),
            transport="ipc" if has_ipc else "tcp",
            context=self._context,
            kernel_spec_manager=OwnKernelSpecs(),
            autorestart=False,
        )
        environment = os.environ | _LEAN | dict.fromkeys(JUPYTER_FOLDERS, folder)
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
        if channel == "shell" and json.loads(parts[0])["msg_type"] == ORDER_REPLY:
            self._reply.set_result(json.loads(parts[3]))
        elif self.listener:
            self.listener(channel, parts)

    async def _show_after(self, earlier: asyncio.Task[None], link: Link) -> None:
        await earlier
        decks: list[bytes] = []
        if link.game == "memory":
            decks, self._unsent = self._unsent, []
        await self._order({"game": link.game, "options": link.options}, decks)

    async def _order(self, content: dict[str, Any], buffers: Sequence[bytes] = ()) -> None:
        self._reply = reply = asyncio.get_running_loop().create_future()
        self._manager.session.send(self._shell, ORDER, content, buffers=buffers)
        for _ in range(_PATIENCE_SECONDS * 5):
            await asyncio.wait([reply], timeout=0.2)
            if reply.done() or self._is_stopping or not await self._manager.is_alive():
                break
        if not reply.done():
            raise KernelFailure("A kernel did not answer.")
        if problem := reply.result()["problem"]:
            raise KernelFailure(f"A game could not be opened: {problem}")


class Pool:
    """Hands out kernels. Voila's own pool is no use here: it has a new kernel for each reload."""

    def __init__(self, decks: Mapping[str, Deck], key: bytes, most_sockets: int) -> None:
        self._supplies = pickle.dumps((dict(decks), key))
        self._context = zmq.asyncio.Context()
        self._context.set(zmq.MAX_SOCKETS, most_sockets)
        # When a class arrives at once, the first need not wait for the last.
        self._turns = asyncio.Semaphore(os.cpu_count() or 1)
        self._spares: deque[Kernel] = deque()
        self._stopping: set[asyncio.Task[None]] = set()

    def take(self) -> Kernel:
        return self._spares.popleft() if self._spares else self._new()

    def discard(self, kernel: Kernel) -> None:
        self._stopping.add(task := asyncio.create_task(kernel.stop()))
        task.add_done_callback(self._stopping.discard)

    async def top_up(self, room: int) -> None:
        """Have spares for the next few of the `room` visitors that may still come."""
        for spare in list(self._spares):
            if await spare.has_failed() and spare in self._spares:
                self._spares.remove(spare)
                self.discard(spare)
        while len(self._spares) < min(SPARES, room):
            self._spares.append(self._new())

    async def close(self) -> None:
        while self._spares:
            self.discard(self._spares.pop())
        await asyncio.gather(*self._stopping)
        self._context.destroy(linger=0)

    def _new(self) -> Kernel:
        return Kernel(self._context, self._supplies, self._turns)
