"""Everything that the server answers. None of Voila's own routes is among them."""

from pathlib import PurePosixPath
from typing import Any

from jupyter_server.base.handlers import JupyterHandler
from tornado.web import HTTPError
from voila.tornado.kernel_websocket_handler import VoilaKernelWebsocketHandler

from ._front_end import CONTENT_TYPES, FrontEnd
from ._kernels import Kernel, KernelFailure
from ._links import Link, LinkError, read_link
from ._pages import Pages
from ._visits import Full, Visit, Visits


class Guarded(JupyterHandler):
    """jupyter-server checks the host and finds the user. Here no route goes without one."""

    async def prepare(self, **options: Any) -> None:
        await super().prepare(**options)
        if self.current_user is None or not self.check_origin():
            raise HTTPError(403)

    def write_error(self, status_code: int, **_: Any) -> None:
        self.finish(self.pages.refusal(status_code))

    @property
    def pages(self) -> Pages:
        pages: Pages = self.settings["pages"]
        return pages

    @property
    def visits(self) -> Visits:
        visits: Visits = self.settings["visits"]
        return visits

    def link(self) -> Link | None:
        return read_link(self.request.query, self.settings["decks"])

    async def seated(self, visit_id: str) -> tuple[Visit, Kernel]:
        """The visit and its kernel, once the game is open."""
        visit = self.visits.find(visit_id)
        if visit is None or (kernel := visit.kernel) is None:
            raise HTTPError(404)
        try:
            await kernel.ready()
        except KernelFailure as failure:
            if kernel is visit.kernel:
                self.log.error("%s", failure)
                self.visits.release(visit)
        if kernel is not visit.kernel:
            raise HTTPError(404)
        return visit, kernel


class PageHandler(Guarded):
    """Costs no kernel and no place, so a link's preview in a chat takes neither."""

    def get(self) -> None:
        self.set_header("Cache-Control", "no-store")
        # Kept in the page's links, so that one copied from there works for others.
        token = self.token if self.get_query_argument("token", "") == self.token else ""
        try:
            self.finish(self.pages.games(self.link(), token=token or ""))
        except LinkError as error:
            self.set_status(400)
            self.finish(self.pages.games(None, token=token or "", problem=str(error)))

    head = get


class VisitHandler(Guarded):
    """PUT and DELETE, which another site's page cannot send without the browser asking first."""

    def put(self, visit_id: str) -> None:
        try:
            self.finish({"id": self.visits.admit(visit_id, self._named_game()).id})
        except Full:
            self.set_status(503)

    def delete(self, visit_id: str) -> None:
        if visit := self.visits.find(visit_id):
            self.visits.leave(visit, self._named_game().game)

    def _named_game(self) -> Link:
        try:
            link = self.link()
        except LinkError:
            link = None
        if link is None:
            raise HTTPError(400)
        return link


class KernelHandler(Guarded):
    """To Voila's front end, the visit's id is the kernel's."""

    async def get(self, visit_id: str) -> None:
        await self.seated(visit_id)
        self.set_header("Cache-Control", "no-store")
        self.finish({"id": visit_id, "name": "python3"})


class ChannelsHandler(Guarded, VoilaKernelWebsocketHandler):
    async def get(self, visit_id: str) -> None:
        if self.request.headers.get("Upgrade", "").lower() != "websocket":
            raise HTTPError(400)
        self._visit, kernel = await self.seated(visit_id)
        await super().get(kernel.id)  # type: ignore[misc]

    async def open(self, kernel_id: str) -> None:
        # A click is answered by several small messages, which Nagle's algorithm would hold back.
        self.set_nodelay(True)
        self.visits.connect(self._visit, self)
        await super().open(kernel_id)

    def on_close(self) -> None:
        self.visits.disconnect(self._visit, self)
        super().on_close()


class FileHandler(Guarded):
    def get(self, name: str) -> None:
        front_end: FrontEnd = self.settings["front_end"]
        is_zipped = "gzip" in self.request.headers.get("Accept-Encoding", "")
        if (content := front_end.read(name, is_zipped=is_zipped)) is None:
            raise HTTPError(404)
        self.set_header("Content-Type", CONTENT_TYPES[PurePosixPath(name).suffix])
        self.set_header("Cache-Control", "private, max-age=31536000, immutable")
        self.set_header("Vary", "Accept-Encoding")
        if is_zipped:
            self.set_header("Content-Encoding", "gzip")
        self.finish(content)


class NothingHandler(Guarded):
    async def prepare(self, **options: Any) -> None:
        await super().prepare(**options)
        raise HTTPError(404)


ROUTES = [
    (r"/", PageHandler),
    (r"/visits/(\w+)", VisitHandler),
    (r"/api/kernels/(\w+)", KernelHandler),
    (r"/api/kernels/(\w+)/channels", ChannelsHandler),
    (r"/static/\w+/(.+)", FileHandler),
    (r".*", NothingHandler),
]
