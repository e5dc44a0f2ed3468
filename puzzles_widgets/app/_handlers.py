"""The routes: everything that the server answers. None of Voila's own is among them."""

import asyncio
import hashlib
import io
import re
import secrets
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, partial
from pathlib import PurePosixPath
from typing import Any

import segno
from jupyter_server.base.handlers import JupyterHandler
from jupyter_server.base.websocket import WebSocketMixin
from tornado.web import HTTPError
from tornado.websocket import WebSocketClosedError, WebSocketHandler

from ..language import speaking
from ..language.internal import best_language
from ._games import Games
from ._kernels import KernelFailure
from ._links import MOST_CHARACTERS, Link, LinkError, parts_of, read_link
from ._lobby import Lobby, TooManyGuesses, UnknownRoom
from ._pages import CONTENT_TYPES, Pages
from ._protocol import V1, FrameError, read_frame, write_frame
from ._rooms import code_in
from ._visits import Full, Visit, Visits

_MOST_UNSENT_BYTES = 64_000_000
_MOST_QR_BYTES = 400
_MOST_LANGUAGE_CHARACTERS = 200
# Their names and their days. A server without records must not shorten a pupil's.
_PUPILS_COOKIE, _SEAT_COOKIE = ("puzzles-widgets-device", 365), ("puzzles-widgets-seat", 2)
_STATUSES = {LinkError: 400, UnknownRoom: 404, TooManyGuesses: 429}


class BaseHandler(JupyterHandler):
    """The base of every route, which refuses anyone whom jupyter-server does not know."""

    def initialize(self, games: Games, pages: Pages, visits: Visits, lobby: Lobby) -> None:
        self.games, self.pages, self.visits, self.lobby = games, pages, visits, lobby

    @cached_property
    def device(self) -> str:
        """Who is asking. It is a digest of a cookie, so that the records give no seat away."""
        return self.recognise()

    def recognise(self, *, as_another: bool = False) -> str:
        name, days = _PUPILS_COOKIE if self.lobby.records else _SEAT_COOKIE
        secret = self.get_cookie(name) or ""
        if as_another or not re.fullmatch("[0-9a-f]{32}", secret):
            secret = secrets.token_hex(16)
        self.set_cookie(name, secret, expires_days=days, httponly=True, samesite="Lax")
        return hashlib.sha256(secret.encode()).hexdigest()[:32]

    @cached_property
    def language(self) -> str:
        """The link's, or else the first of the browser's that we have."""
        asked = parts_of(self.request.query[:MOST_CHARACTERS]).get("lang", "")
        accepted = self.request.headers.get("Accept-Language", "")[:_MOST_LANGUAGE_CHARACTERS]
        tags = (tag.partition(";")[0].strip() for tag in accepted.split(","))
        return best_language([asked, *tags])

    def show(self, template: str, **context: object) -> None:
        self.set_header("Cache-Control", "no-store")
        with speaking(self.language):
            self.finish(self.pages.render(template, **context))

    async def prepare(self, **options: Any) -> None:
        await super().prepare(**options)
        if self.current_user is None or not self.check_origin():
            raise HTTPError(403)

    def write_error(self, status_code: int, **_: Any) -> None:
        self.show("refusal.html", status=status_code)

    def link(self) -> Link | None:
        """The game that the request names. Raises LinkError, UnknownRoom or TooManyGuesses."""
        query = self.request.query
        if code := code_in(parts_of(query[:MOST_CHARACTERS]).get("room", "")):
            link = self.lobby.link_to_room(code, self.device, self.request.remote_ip or "")
            return replace(link, language=self.language)
        named = read_link(query, self.games)
        return named and replace(named, language=self.language)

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
        self.show_games("games.html")

    def show_games(self, template: str, **more: object) -> None:
        """A link to a position leads on to an address of its own, which a reload then resumes."""
        facts = self.facts()
        if facts["link"] and facts["link"].needs_attempt(self.games):
            self.set_header("Cache-Control", "no-store")
            self.redirect(f"./?{self.request.query}&attempt={secrets.token_hex(3)}")
        else:
            self.show(template, **facts, **more)

    def head(self) -> None:
        self.get()

    def facts(self) -> dict[str, Any]:
        """What the template needs. It also sets the status."""
        given = parts_of(self.request.query[:MOST_CHARACTERS])
        token = self.token if self.get_query_argument("token", "") == self.token else ""
        kept = {"token": token, "lang": self.language if "lang" in given else ""}
        device, link, problem = self.device, None, ""
        try:
            link = self.link()
        except (LinkError, UnknownRoom, TooManyGuesses) as error:
            problem = str(error)
            self.set_status(_STATUSES[type(error)])
        return {
            "link": link,
            "status": self.get_status(),
            "problem": problem,
            "code": given.get("room", "")[:20],
            "kept": {name: value for name, value in kept.items() if value},
            "room_offers": partial(self.lobby.offers_to, device),  # in the page's language
            "is_recorded": self.lobby.records is not None,
            "network_name": self.settings["network_name"],
        }


class VisitHandler(BaseHandler):
    """Taking and leaving a place, by PUT and DELETE, which another site cannot send unasked."""

    def put(self, visit_id: str) -> None:
        try:
            link = self.link()
        except (LinkError, UnknownRoom, TooManyGuesses) as error:
            raise HTTPError(_STATUSES[type(error)]) from None
        if link is None:
            raise HTTPError(400)
        text = self.request.headers.get("Page-Number", "")
        page_number = int(text) if text.isdecimal() and len(text) < 10 else None
        try:
            tab = self.lobby.admit(visit_id, link, self.device, page_number)
        except Full:
            self.set_status(503)
        else:
            self.finish({"id": tab.visit.id, **({"room": tab.room.code} if tab.room else {})})

    def delete(self, visit_id: str) -> None:
        if visit := self.visits.find(visit_id):
            self.lobby.exit(visit)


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
        self.lobby.hear(self._visit)

    def on_pong(self, data: bytes) -> None:
        super().on_pong(data)  # type: ignore[no-untyped-call]
        if self._visit.connection is self:
            self.lobby.hear(self._visit)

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
        self.lobby.miss(self._visit)


class QrCodeHandler(BaseHandler):
    """The QR code of a link. The page says which, as only it knows its address behind a proxy."""

    def get(self) -> None:
        if not 0 < len((link := self.get_query_argument("link", "")).encode()) <= _MOST_QR_BYTES:
            raise HTTPError(400)
        segno.make_qr(link).save(picture := io.BytesIO(), "svg", light="#fff", omitsize=True)
        self.set_header("Content-Type", CONTENT_TYPES[".svg"])
        self.finish(picture.getvalue())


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
    (r"/qr", QrCodeHandler),
    (r"/static/\w+/(.+)", FileHandler),
    (r".*", NotFoundHandler),
]
