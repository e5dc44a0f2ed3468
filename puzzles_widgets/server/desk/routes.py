"""The routes that a desk adds to each class's teacher's page."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any, cast
from urllib.parse import quote

from tornado.web import HTTPError

from puzzles_widgets.hosting.errors import CommandError
from puzzles_widgets.language import gettext, isolated, speaking
from puzzles_widgets.server.classroom.deck_routes import ChangingHandler
from puzzles_widgets.server.classroom.names import LONGEST_NAME, clean_name
from puzzles_widgets.server.web.access import BaseHandler

from .classes import Classes
from .folder import remember
from .phones import Phones


class DeskHandler(ChangingHandler):
    """The base of these routes."""

    @property
    def classes(self) -> Classes:
        return cast(Classes, self.settings["classes"])

    def enter(self, id: str) -> str:
        """Sign this browser in to a class, which the desk then opens at. Returns its page."""
        path = f"/{quote(id)}/teacher"
        self.set_cookie(*self.key.cookie, path=path, httponly=True, samesite="Lax")
        with suppress(OSError):
            remember(self.settings["folder"], latest=id)
        return f"{path}/"

    def free_name(self, own_id: str = "") -> str:
        """The name in the request's form, unless another class has it."""
        name = clean_name(self.get_argument("name"))
        if not name:
            raise self.refusal(gettext("Type a name first."))
        for id, site in self.classes.sites().items():
            if id != own_id and name == (site.class_name or gettext("My class")):
                refusal = gettext("You already have a class called {name}.")
                raise self.refusal(refusal.format(name=isolated(name)))
        return name

    @contextmanager
    def saving(self) -> Iterator[None]:
        """A context in the page's language, in which a failure of the disk is put into words."""
        with speaking(self.language):
            try:
                yield
            except (CommandError, OSError) as error:
                words = gettext("That could not be saved: {reason}")
                raise self.refusal(words.format(reason=error)) from error


class ClassesHandler(DeskHandler):
    """Lists the classes, or adds one."""

    def get(self) -> None:
        self.show_page(
            "classes.html",
            classes=self.classes.sites(),
            problems=self.classes.problems,
            longest_name=LONGEST_NAME,
        )

    async def put(self) -> None:
        with self.saving():
            id = await self.classes.add(self.free_name())
        self.set_header("Location", self.enter(id))


class ClassHandler(DeskHandler):
    """Opens, renames or deletes a class."""

    def prepare(self) -> None:
        super().prepare()
        if self.classes.get(self.path_args[0]) is None:
            raise HTTPError(404)

    def get(self, id: str) -> None:
        self.redirect(f"{self.enter(id)}?{self.request.query}".rstrip("?"))

    def put(self, id: str) -> None:
        with self.saving():
            self.classes.rename(id, self.free_name(id))

    async def delete(self, id: str) -> None:
        is_own = self.classes.sites()[id] is self.site
        with self.saving():
            await self.classes.delete(id)
        if is_own:
            other = next(iter(self.classes.sites()))
            self.set_header("Location", f"{self.enter(other)}classes")


class PhonesHandler(DeskHandler):
    """Says whether phones can join, lets them in, or shuts them out."""

    @property
    def phones(self) -> Phones:
        return cast(Phones, self.settings["phones"])

    def get(self) -> None:
        self.finish({"address": self.phones.address})

    def put(self) -> None:
        with speaking(self.language):
            try:
                self.phones.let_in()
            except OSError:
                words = gettext("This computer is on no network. Connect it, and try again.")
                raise self.refusal(words) from None
            except CommandError:
                words = gettext("This computer does not let phones in just now. Try again later.")
                raise self.refusal(words) from None
        self.get()

    async def delete(self) -> None:
        await self.phones.shut_out()
        self.get()


class NoClassHandler(BaseHandler):
    """What a link of no class leads to, such as that of one that has been deleted."""

    def prepare(self) -> None:
        raise HTTPError(404)


DESK_ROUTES: list[tuple[str, Any]] = [
    (r"/teacher/classes", ClassesHandler),
    (r"/teacher/classes/([^/]+)", ClassHandler),
    (r"/teacher/phones", PhonesHandler),
]
