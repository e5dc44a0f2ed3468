"""The routes: everything that the server answers. None of Voila's own is among them."""

import asyncio
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import PurePosixPath
from typing import Any

from jupyter_server.base.handlers import JupyterHandler
from jupyter_server.base.websocket import WebSocketMixin
from tornado.web import HTTPError
from tornado.websocket import WebSocketClosedError, WebSocketHandler

from ._games import Games
from ._kernels import KernelFailure
from ._links import Link, LinkError, read_link
from ._pages import CONTENT_TYPES, Pages
from ._protocol import V1, FrameError, read_frame, write_frame
from ._visits import Full, Visit, Visits

_MOST_UNSENT_BYTES = 64_000_000


class BaseHandler(JupyterHandler):
    """The base of every route, which refuses anyone whom jupyter-server does not know."""

    def initialize(self, games: Games, pages: Pages, visits: Visits) -> None:
        self.games, self.pages, self.visits = games, pages, visits

    async def prepare(self, **options: Any) -> None:
        await super().prepare(**options)
        if self.current_user is None or not self.check_origin():
            raise HTTPError(403)

    def write_error(self, status_code: int, **_: Any) -> None:
        self.finish(self.pages.render("refusal.html", status=status_code))

    def link(self) -> tuple[Link | None, str]:
        """The game that the request names, or else any mistake in it."""
        try:
            return read_link(self.request.query, self.games), ""
        except LinkError as error:
            return None, str(error)

    async def ready_visit(self, visit_id: str) -> Visit:
        """The visit, once its game is open."""
        if visit := self.visits.find(visit_id):
            try:
                await visit.kernel.ready()
            except KernelFailure as failure:
                if self.visits.find(visit_id):
                    self.log.error("%s", failure)
                    self.visits.release(visit)
        if (visit := self.visits.find(visit_id)) is None:
            raise HTTPError(404)
        return visit


class PageHandler(BaseHandler):
    """The page. It takes no kernel and no place, so a link's preview in a chat takes neither."""

    def get(self) -> None:
        self.set_header("Cache-Control", "no-store")
        token = self.token if self.get_query_argument("token", "") == self.token else ""
        link, problem = self.link()
        self.set_status(400 if problem else 200)
        self.finish(self.pages.render("games.html", link=link, problem=problem, token=token))

    head = get


class VisitHandler(BaseHandler):
    """Taking and leaving a place, by PUT and DELETE, which another site cannot send unasked."""

    def put(self, visit_id: str) -> None:
        link, _ = self.link()
        if link is None:
            raise HTTPError(400)
        text = self.request.headers.get("Page-Number", "")
        page_number = int(text) if text.isdecimal() and len(text) < 10 else None
        try:
            self.finish({"id": self.visits.admit(visit_id, link, page_number).id})
        except Full:
            self.set_status(503)

    def delete(self, visit_id: str) -> None:
        if visit := self.visits.find(visit_id):
            self.visits.release(visit)


class KernelHandler(BaseHandler):
    """A description for Voila's front end, which takes the visit's id for a kernel's."""

    async def get(self, visit_id: str) -> None:
        await self.ready_visit(visit_id)
        self.set_header("Cache-Control", "no-store")
        self.finish({"id": visit_id, "name": "python3"})


class ChannelsHandler(WebSocketMixin, WebSocketHandler, BaseHandler):
    """A page's websocket to its kernel.

    Voila's and jupyter-server's handlers believe what a frame says of its own size, which lets one
    page stop the server, and they take five sockets to the kernel.
    """

    _unsent_bytes = 0

    async def get(self, visit_id: str) -> None:
        if self.request.headers.get("Upgrade", "").lower() != "websocket":
            raise HTTPError(400)
        self._visit = await self.ready_visit(visit_id)
        await super().get()

    def select_subprotocol(self, subprotocols: list[str]) -> str | None:
        self._is_v1 = V1 in subprotocols
        return V1 if self._is_v1 else None

    def open(self, *_: str, **__: str) -> None:
        super().open()
        # A click is answered by several small messages, which Nagle's algorithm would hold back.
        self.set_nodelay(True)
        self.visits.connect(self._visit, self)

    async def on_message(self, message: str | bytes) -> None:
        if self._visit.connection is not self:
            return
        start = time.perf_counter()
        try:
            self._visit.kernel.pass_on(read_frame(message, is_v1=self._is_v1))
        except FrameError:
            self.hang_up()
        # However much this page sends, most of the server's time is left for the others.
        await asyncio.sleep(min(3 * (time.perf_counter() - start), 1))

    def send(self, channel: str, parts: Sequence[bytes]) -> None:
        frame = write_frame(channel, parts, is_v1=self._is_v1)
        size = len(frame)

        def on_sent(sending: asyncio.Future[None]) -> None:
            self._unsent_bytes -= size
            if not sending.cancelled():
                sending.exception()  # only that the page has gone, and asyncio would log it

        self._unsent_bytes += size
        if self._unsent_bytes > _MOST_UNSENT_BYTES:  # it asks and does not listen
            self.hang_up()
        with suppress(WebSocketClosedError):
            self.write_message(frame, binary=isinstance(frame, bytes)).add_done_callback(on_sent)

    def hang_up(self) -> None:
        """Close at once: waiting for the page to agree would hold a socket that nothing counts."""
        self.visits.disconnect(self._visit, self)
        stream = self.ws_connection and self.ws_connection.stream
        self.close()
        if stream:
            stream.close()

    def on_close(self) -> None:
        self.visits.disconnect(self._visit, self)


class FileHandler(BaseHandler):
    def get(self, name: str) -> None:
        is_zipped = "gzip" in self.request.headers.get("Accept-Encoding", "")
        if (content := self.pages.read(name, is_zipped=is_zipped)) is None:
            raise HTTPError(404)
        self.set_header("Content-Type", CONTENT_TYPES[PurePosixPath(name).suffix])
        self.set_header("Cache-Control", "private, max-age=31536000, immutable")
        self.set_header("Vary", "Accept-Encoding")
        if is_zipped:
            self.set_header("Content-Encoding", "gzip")
        self.finish(content)


class NotFoundHandler(BaseHandler):
    async def prepare(self, **options: Any) -> None:
        await super().prepare(**options)
        raise HTTPError(404)


ROUTES = [
    (r"/", PageHandler),
    (r"/visits/(\w+)", VisitHandler),
    (r"/api/kernels/(\w+)", KernelHandler),
    (r"/api/kernels/(\w+)/channels", ChannelsHandler),
    (r"/static/\w+/(.+)", FileHandler),
    (r".*", NotFoundHandler),
]
