"""A session's websocket. Whatever its page sends, the harm ends with that session."""

import asyncio
import time
from collections.abc import Awaitable
from contextlib import suppress
from typing import Protocol

from tornado.websocket import WebSocketClosedError, WebSocketHandler

from puzzles_widgets.server.lobby import NO_SUCH_GAME
from puzzles_widgets.server.messages import (
    Beat,
    ForWidget,
    FrameError,
    PageMessage,
    Reload,
    read_frame,
)
from puzzles_widgets.server.sessions import Session
from puzzles_widgets.server.tables.table import report

from .access import BaseHandler

_BEAT_SECONDS = 5
_LONGEST_SILENCE = 90
_MOST_UNSENT_BYTES = 64_000_000
_LEAST_PIECE_BYTES = 100_000  # of an upload
_WEIGHT_OF_A_PIECE = 0.2
_MOST_IN_A_BURST = 1000
_MESSAGES_A_SECOND = 50
_SLOW_SECONDS = 0.005
_TIMES_AS_LONG_A_REST = 4


class Reception(Protocol):
    """Where a session's messages go."""

    def hear(self, session: Session, message: PageMessage) -> Awaitable[None] | None: ...

    def release(self, session: Session) -> None: ...


class SessionSocket(WebSocketHandler, BaseHandler):
    """A websocket with a session. A subclass says where that goes, and what it shows."""

    @property
    def reception(self) -> Reception:
        raise NotImplementedError

    async def admit(self) -> None:
        raise NotImplementedError

    def prepare(self) -> None:
        super().prepare()
        self.session = Session(self, self.device, self.language, self.lobby.store.clock())

    async def open(self, *_: str, **__: str) -> None:
        self.set_nodelay(True)
        self._loop = asyncio.get_running_loop()
        self._unsent_bytes = 0
        self._paid_until = 0.0
        self._beat_timer = self._loop.call_later(_BEAT_SECONDS, self._beat)
        if self.get_query_argument("version", "") != self.site.pages.version:
            self.session.end(Reload())  # The server has been upgraded under the page.
        else:
            await self._guarded(self.admit())

    def on_message(self, frame: str | bytes) -> Awaitable[None] | None:
        """Tornado reads no more from the page until what this returns has ended."""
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
        dealing = self.reception.hear(self.session, message)
        self.session.flush()
        return self._guarded(_rest_after(dealing, time.perf_counter() - began))

    def on_close(self) -> None:
        self.session.end()

    # As the session's line

    def has_post(self) -> None:
        self._loop.call_soon(self.session.flush)

    def send(self, frame: bytes) -> None:
        size = len(frame)

        def on_sent(sending: asyncio.Future[None]) -> None:
            self._unsent_bytes -= size
            if not sending.cancelled():
                sending.exception()  # only that the page has gone, and asyncio would log it

        if self._unsent_bytes > _MOST_UNSENT_BYTES:  # It asks, and does not listen.
            self.session.end()
            return
        self._unsent_bytes += size
        with suppress(WebSocketClosedError):
            self.write_message(frame, binary=True).add_done_callback(on_sent)

    def hang_up(self) -> None:
        self._beat_timer.cancel()
        self.close()
        self.reception.release(self.session)

    async def _guarded(self, work: Awaitable[None]) -> None:
        try:
            await work
        except asyncio.CancelledError:  # Its table has closed, or the server.
            self.session.end()
        except Exception as error:
            report(error)
            self.session.end()

    def _beat(self) -> None:
        if self.lobby.store.clock() - self.session.last_heard > _LONGEST_SILENCE:
            self.session.end()
        else:
            self._beat_timer = self._loop.call_later(_BEAT_SECONDS, self._beat)
            self.session.tell(Beat())

    def _is_flood(self, message: PageMessage) -> bool:
        """A piece of an upload counts for less, so that the largest upload is no flood."""
        size = sum(map(len, message.buffers)) if isinstance(message, ForWidget) else 0
        weight = _WEIGHT_OF_A_PIECE if size >= _LEAST_PIECE_BYTES else 1
        now = self._loop.time()
        self._paid_until = max(self._paid_until, now) + weight / _MESSAGES_A_SECOND
        return (self._paid_until - now) * _MESSAGES_A_SECOND > _MOST_IN_A_BURST


async def _rest_after(dealing: Awaitable[None] | None, seconds: float) -> None:
    """However costly a page's messages are, most of the server's time is left for the others."""
    if dealing:
        await dealing
    await asyncio.sleep(_TIMES_AS_LONG_A_REST * seconds if seconds > _SLOW_SECONDS else 0)


class GameSocket(SessionSocket):
    """A visitor's websocket. It has the page's query as `link`, and `back` after a reload."""

    @property
    def reception(self) -> Reception:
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
