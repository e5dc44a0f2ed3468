"""The visitors' routes."""

import io
import secrets
from typing import Any
from urllib.parse import urlencode

import segno
from tornado.web import HTTPError

from puzzles_widgets.hosting.links import Link, LinkError
from puzzles_widgets.language import speaking
from puzzles_widgets.server.lobby import NO_SUCH_GAME
from puzzles_widgets.server.tables.rooms import EndedByTeacher, TooManyGuesses, UnknownRoom

from .access import BaseHandler
from .offers import offers_to
from .sockets import GameSocket

_MOST_QR_BYTES = 400
_LONGEST_CODE = 20
_STATUSES = {LinkError: 400, UnknownRoom: 404, EndedByTeacher: 410, TooManyGuesses: 429}


class PageHandler(BaseHandler):
    """A game's page, or the choice of games. Only its websocket takes a place on the server."""

    async def get(self) -> None:
        address = self.request.remote_ip or ""
        try:
            link = await self.lobby.link_for(self.request.query, self.device, address)
        except NO_SUCH_GAME as error:
            self.set_status(_STATUSES[type(error)])
            await self.show_choice(str(error))
            return
        if link is None:
            await self.show_choice()
        else:
            await self.show_game(link)

    async def head(self) -> None:
        await self.get()

    @property
    def carried(self) -> dict[str, str]:
        """The parts of this address that the page's links carry on: the token and the language."""
        key = self.site.key
        carried = {}
        if key.token and key.is_in_address(self):
            carried["token"] = key.token
        if "lang" in self.query_parts:
            carried["lang"] = self.language
        return carried

    def go_to(self, path: str = "./", query: str = "") -> None:
        parts = filter(None, [query, urlencode(self.carried)])
        self.redirect(f"{path}?{'&'.join(parts)}".rstrip("?"))

    async def show_game(self, link: Link) -> None:
        """Show a game's page. A position first gets its own address, for a reload to resume."""
        if link.needs_attempt(self.games):
            self.redirect(f"./?{self.request.query}&attempt={secrets.token_hex(3)}")
        else:
            self.show_page("game.html", link=link, scripts=["page.js", "front-ends.js"])

    async def show_choice(self, problem: str = "") -> None:
        with speaking(self.language):
            offers = await offers_to(self.lobby, self.device)
        is_ended = self.get_status() == _STATUSES[EndedByTeacher]
        typed_code = "" if is_ended else self.query_parts.get("room", "")
        self.show_page(
            "games.html",
            link=None,
            scripts=["page.js"] if self.lobby.records.is_for_class else [],
            offers=offers,
            status=self.get_status(),
            problem=problem,
            code=typed_code[:_LONGEST_CODE],
        )

    def show_page(self, template: str, **context: object) -> None:
        usual = {"carried": self.carried, "network_name": self.site.network_name, "pupil": ""}
        self.show(template, **(usual | context))


class QrCodeHandler(BaseHandler):
    """The QR code of a link. The page says which, as only it knows its address behind a proxy."""

    def get(self) -> None:
        link = self.get_query_argument("link", "")
        if not 0 < len(link.encode()) <= _MOST_QR_BYTES:
            raise HTTPError(400)
        picture = io.BytesIO()
        segno.make_qr(link).save(picture, "svg", light="#fff", omitsize=True)
        self.set_header("Content-Type", "image/svg+xml")
        self.finish(picture.getvalue())


class ScriptHandler(BaseHandler):
    """One of the server's fixed list of scripts. No other file is ever served."""

    def get(self, version: str, name: str) -> None:
        pages = self.site.pages
        if version != pages.version or name not in pages.scripts:
            raise HTTPError(404)
        self.set_header("Content-Type", "text/javascript; charset=utf-8")
        self.set_header("Cache-Control", "private, max-age=31536000, immutable")
        self.set_header("Vary", "Accept-Encoding")
        if "gzip" in self.request.headers.get("Accept-Encoding", ""):
            self.set_header("Content-Encoding", "gzip")
            self.finish(pages.scripts[name].zipped)
        else:
            self.finish(pages.scripts[name].plain)


class NotFoundHandler(BaseHandler):
    def prepare(self) -> None:
        super().prepare()
        raise HTTPError(404)


ROUTES: list[tuple[str, Any]] = [
    (r"/", PageHandler),
    (r"/socket", GameSocket),
    (r"/qr", QrCodeHandler),
    (r"/static/(\w+)/(.+)", ScriptHandler),
    (r".*", NotFoundHandler),
]
