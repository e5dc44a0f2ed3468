"""The base of every route: who may ask, on which device, and in which language."""

import asyncio
import hashlib
import hmac
import re
import secrets
from dataclasses import dataclass
from functools import cached_property
from typing import Any
from urllib.parse import urlsplit

from tornado.web import HTTPError, RequestHandler

from puzzles_widgets.hosting.links import MOST_CHARACTERS, parse_query
from puzzles_widgets.language import speaking
from puzzles_widgets.language.current import best_language
from puzzles_widgets.server.lobby import Lobby
from puzzles_widgets.server.log import log_error

from .addresses import is_private
from .pages import Pages

_MOST_LANGUAGE_CHARACTERS = 200
_TOKEN_DAYS = 30
_HEADERS = {
    # Widgets arrive as scripts and styles in text. Nothing may come from another host.
    "Content-Security-Policy": "default-src 'self' blob: data: 'unsafe-inline' 'unsafe-eval'; "
    "frame-ancestors 'self'",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


@dataclass(frozen=True)
class Key:
    """A token, and the cookie that stands for it once a browser has shown it."""

    token: str
    purpose: str

    @cached_property
    def cookie(self) -> tuple[str, str]:
        """The cookie's name and value. Each server on one computer needs a name of its own."""
        digest = hmac.new(self.token.encode(), b"cookie", "sha256").hexdigest()
        return f"puzzles-widgets-{self.purpose}-{digest[:8]}", digest[8:]

    def is_in_address(self, handler: RequestHandler) -> bool:
        return _are_equal(handler.get_query_argument("token", ""), self.token)

    def is_in_header(self, handler: RequestHandler) -> bool:
        scheme, _, token = handler.request.headers.get("Authorization", "").partition(" ")
        return scheme.lower() in ("token", "bearer") and _are_equal(token, self.token)

    def is_shown(self, handler: RequestHandler) -> bool:
        """Whether a request has the token, in any of its forms."""
        name, value = self.cookie
        has_cookie = _are_equal(handler.get_cookie(name) or "", value)
        return has_cookie or self.is_in_address(handler) or self.is_in_header(handler)


@dataclass
class Site:
    """What all the routes share."""

    lobby: Lobby
    pages: Pages
    key: Key
    """The visitors' token. If it is empty, only this computer is served."""
    network_name: str
    """What other devices call this computer, or "" if they cannot reach it."""
    class_name: str | None = None
    """Its name among a teacher's several classes. None if the server has no others."""


class BaseHandler(RequestHandler):
    """A route that refuses anyone without the token, and any other site's page."""

    def initialize(self, site: Site) -> None:
        self.site = site
        self.lobby = site.lobby
        self.games = site.lobby.games

    def set_default_headers(self) -> None:
        for name, value in _HEADERS.items():
            self.set_header(name, value)

    def compute_etag(self) -> None:
        """Send no ETag: a page is never cached, and a script is cached for good."""

    def prepare(self) -> None:
        origin = self.request.headers.get("Origin")
        is_own_page = origin is None or urlsplit(origin).netloc.lower() == self.request.host.lower()
        if not (is_own_page and self.is_allowed()):
            raise HTTPError(403)

    def is_allowed(self) -> bool:
        key = self.site.key
        if not key.token:  # Any other name would let a web page reach this server.
            return is_private(self.request.host_name.strip("[]"))
        if key.is_in_address(self):
            self.set_cookie(*key.cookie, expires_days=_TOKEN_DAYS, httponly=True, samesite="Lax")
        return key.is_shown(self)

    def write_error(self, status_code: int, **_: Any) -> None:
        self.show("refusal.html", status=status_code)

    def log_exception(self, kind: Any, error: BaseException | None, traceback: Any) -> None:
        """Log an error. Tornado's own line would have the request's address, with its token."""
        is_closing = isinstance(error, asyncio.CancelledError)  # the server, or this class
        if error and not (is_closing or isinstance(error, HTTPError)):
            log_error(error)

    @cached_property
    def device(self) -> str:
        """The id of whoever is asking: the browser's own, or that of the pupil who uses it."""
        return self.lobby.records.pupil_at(self.identify())

    def identify(self, *, as_new_device: bool = False) -> str:
        """Set or renew the browser's cookie, and return its id.

        The id is a digest of the cookie, so that reading the records lets nobody take a seat.
        """
        # The names differ so that a server without a class cannot shorten a pupil's cookie's life.
        if self.lobby.records.is_for_class:
            name = "puzzles-widgets-device"
            days = 365
        else:
            name = "puzzles-widgets-seat"
            days = 2
        secret = self.get_cookie(name) or ""
        if as_new_device or not re.fullmatch("[0-9a-f]{32}", secret):
            secret = secrets.token_hex(16)
        self.set_cookie(name, secret, expires_days=days, httponly=True, samesite="Lax")
        return hashlib.sha256(secret.encode()).hexdigest()[:32]

    @cached_property
    def query_parts(self) -> dict[str, str]:
        """The parts of the address's query."""
        return parse_query(self.request.query[:MOST_CHARACTERS])

    @cached_property
    def language(self) -> str:
        """The link's language, or else the first of the browser's that we have."""
        accepted = self.request.headers.get("Accept-Language", "")[:_MOST_LANGUAGE_CHARACTERS]
        tags = (tag.partition(";")[0].strip() for tag in accepted.split(","))
        return best_language([self.query_parts.get("lang", ""), *tags])

    def show(self, template: str, **context: object) -> None:
        page_name = self.request.path.rpartition("/")[2]
        usual = {"site": self.site, "page_name": page_name}
        with speaking(self.language):
            self.finish(self.site.pages.render(template, **(usual | context)))


def _are_equal(given: str, secret: str) -> bool:
    return hmac.compare_digest(given.encode(errors="replace"), secret.encode())
