"""A session's websocket. Whatever its page sends, the harm ends with that session."""

import asyncio
import time
from collections.abc import Awaitable
from contextlib import suppress
from typing import Protocol

from tornado.websocket import WebSocketClosedError, WebSocketHandler

from puzzles_widgets.server.lobby import NO_SUCH_GAME
from puzzles_widgets.server.log import log_error
from puzzles_widgets.server.messages import (
    FrameError,
    Heartbeat,
    PageMessage,
    Reload,
    WidgetMessage,
    read_frame,
)
from puzzles_widgets.server.sessions import Session

from .access import BaseHandler

_HEARTBEAT_SECONDS = 5
_LONGEST_SILENCE = 90
_MOST_UNSENT_BYTES = 64_000_000

# A page that sends faster than this is cut off. A piece of an upload counts for less.
_MESSAGES_PER_SECOND = 50
_MOST_IN_A_BURST = 1000
_LEAST_PIECE_BYTES = 100_000
_WEIGHT_OF_A_PIECE = 0.2

# After a slow message, a page waits several times as long before its next is read.
_SLOW_SECONDS = 0.005
_PAUSE_FACTOR = 4


class SessionOwner(Protocol):
    """What handles a session's messages, and frees it at its end."""

    def handle(self, session: Session, message: PageMessage) -> Awaitable[None] | None: ...

    def release(self, session: Session) -> None: ...


class SessionSocket(WebSocketHandler, BaseHandler):
    """A websocket with a session. A subclass says who owns that, and what it shows."""

    @property
    def owner(self) -> SessionOwner:
        raise NotImplementedError

    async def admit(self) -> None:
        """Show the session what its page has asked for."""
        raise NotImplementedError

    def prepare(self) -> None:
        super().prepare()
        self.session = Session(self, self.device, self.language, self.lobby.storage.clock())

    async def open(self, *_: str, **__: str) -> None:
        self.set_nodelay(True)
        self._loop = asyncio.get_running_loop()
        self._unsent_bytes = 0
        self._drained_at = 0.0
        self._heartbeat_timer = self._loop.call_later(_HEARTBEAT_SECONDS, self._heartbeat)
        if self.get_query_argument("version", "") != self.site.pages.version:
            self.session.end(Reload())  # The server has been upgraded under the page.
        else:
            await self._guarded(self.admit())

    def on_message(self, frame: str | bytes) -> Awaitable[None] | None:
        """Act on a frame. Tornado reads no more from the page until what this returns has ended."""
        if self.session.is_ended:
            return None
        began = time.perf_counter()
        try:
            message = read_frame(frame)
        except FrameError:
            self.session.end()
            return None
        if self._is_flood(message):
            self.session.end()
            return None
        handling = self.owner.handle(self.session, message)
        self.session.flush()
        return self._guarded(_throttle(handling, time.perf_counter() - began))

    def on_close(self) -> None:
        self.session.end()

    # As the session's transport

    def schedule_flush(self) -> None:
        self._loop.call_soon(self.session.flush)

    def send_frame(self, frame: bytes) -> None:
        size = len(frame)

        def on_sent(sending: asyncio.Future[None]) -> None:
            self._unsent_bytes -= size
            if not sending.cancelled():
                sending.exception()  # only that the page has gone, and asyncio would log it

        if self._unsent_bytes > _MOST_UNSENT_BYTES:  # The page is not reading.
            self.session.end()
            return
        self._unsent_bytes += size
        with suppress(WebSocketClosedError):
            self.write_message(frame, binary=True).add_done_callback(on_sent)

    def disconnect(self) -> None:
        self._heartbeat_timer.cancel()
        self.close()
        self.owner.release(self.session)

    async def _guarded(self, work: Awaitable[None]) -> None:
        """Wait for some work, and end the session if it fails."""
        try:
            await work
        except asyncio.CancelledError:  # Its table has closed, or the server.
            self.session.end()
        except Exception as error:
            log_error(error)
            self.session.end()

    def _heartbeat(self) -> None:
        if self.lobby.storage.clock() - self.session.last_active > _LONGEST_SILENCE:
            self.session.end()
        else:
            self._heartbeat_timer = self._loop.call_later(_HEARTBEAT_SECONDS, self._heartbeat)
            self.session.send(Heartbeat())

    def _is_flood(self, message: PageMessage) -> bool:
        """Count a message, and return whether the page is sending too many.

        It is a leaky bucket: each message adds a little time, which drains as the clock runs.
        """
        size = sum(map(len, message.buffers)) if isinstance(message, WidgetMessage) else 0
        weight = _WEIGHT_OF_A_PIECE if size >= _LEAST_PIECE_BYTES else 1
        now = self._loop.time()
        self._drained_at = max(self._drained_at, now) + weight / _MESSAGES_PER_SECOND
        return (self._drained_at - now) * _MESSAGES_PER_SECOND > _MOST_IN_A_BURST


async def _throttle(handling: Awaitable[None] | None, seconds: float) -> None:
    """Wait for a message to be handled, and longer if it held the event loop for many `seconds`.

    However costly a page's messages are, most of the server's time is then left for the others.
    """
    if handling:
        await handling
    await asyncio.sleep(_PAUSE_FACTOR * seconds if seconds > _SLOW_SECONDS else 0)


class GameSocket(SessionSocket):
    """A visitor's websocket. It has the page's query as `link`, and `back` after a reload."""

    @property
    def owner(self) -> SessionOwner:
        return self.lobby

    async def admit(self) -> None:
        query = self.get_query_argument("link", "")
        try:
            link = await self.lobby.link_for(query, self.device, self.request.remote_ip or "")
        except NO_SUCH_GAME:
            self.session.end(Reload())
        else:
            is_back = bool(self.get_query_argument("back", ""))
            await self.lobby.admit(self.session, link, is_back=is_back)
