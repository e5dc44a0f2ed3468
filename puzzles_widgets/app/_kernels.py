"""Kernels for visitors, a few of them started ahead of need."""

import asyncio
import os
import secrets
import sys
from collections import deque
from pathlib import Path
from queue import Empty
from typing import Any

from jupyter_client.kernelspec import KernelSpec, KernelSpecManager

from ._orders import Order

SPARES = 3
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
    """A kernel from the moment it is asked for. It starts once `turns` lets it."""

    def __init__(self, manager: Any, folder: Path, turns: asyncio.Semaphore) -> None:
        self.id = secrets.token_hex(4)  # short, as it goes into the path of a Unix socket
        self._manager, self._folder, self._turns = manager, folder, turns
        self._client: Any = None
        self._is_stopping = False
        self._work = asyncio.create_task(self._start())

    def show(self, order: Order) -> None:
        self._work = asyncio.create_task(self._send_after(self._work, order))

    async def ready(self) -> None:
        """Wait for the last order to be carried out. Raises KernelFailure if it cannot be."""
        await asyncio.shield(self._work)

    async def has_failed(self) -> bool:
        if not self._work.done():
            return False
        return self._work.exception() is not None or not await self._is_alive()

    async def stop(self) -> None:
        self._is_stopping = True
        # Cancelling could strand a process that is half launched.
        await asyncio.gather(self._work, return_exceptions=True)
        if self._client:
            self._client.shell_channel.stop()
        if self.id in self._manager:
            await self._manager.shutdown_kernel(self.id, now=True)

    async def _start(self) -> None:
        async with self._turns:
            if self._is_stopping:
                raise KernelFailure("The kernel was stopped.")
            try:
                await self._manager.start_kernel(
                    kernel_id=self.id, cwd=str(self._folder), env=os.environ | _LEAN
                )
            except Exception as error:
                raise KernelFailure(f"A kernel could not be started: {error}") from error
            self._client = self._manager.get_kernel(self.id).client(context=self._manager.context)
            await self._send("")

    async def _send_after(self, earlier: asyncio.Task[None], order: Order) -> None:
        await earlier
        await self._send(order.to_json())

    async def _send(self, text: str) -> None:
        self._client.execute(text, silent=True)
        for _ in range(_PATIENCE_SECONDS * 5):
            if self._is_stopping or not await self._is_alive():
                break
            try:
                reply = await self._client.get_shell_msg(timeout=0.2)
            except Empty:
                continue
            if reply["content"]["status"] == "ok":
                return
            break
        raise KernelFailure("A kernel failed to open its game.")

    async def _is_alive(self) -> bool:
        return self.id in self._manager and await self._manager.get_kernel(self.id).is_alive()


class Pool:
    """Hands out kernels. Voila's own pool is no use here: it has a new kernel for each reload."""

    def __init__(self, manager: Any, folder: Path) -> None:
        self._manager, self._folder = manager, folder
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

    def _new(self) -> Kernel:
        return Kernel(self._manager, self._folder, self._turns)
