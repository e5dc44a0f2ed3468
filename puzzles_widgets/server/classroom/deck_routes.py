"""The teacher's routes for the decks on her shelf."""

from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

from tornado.web import Finish, HTTPError

from puzzles_widgets.engine import in_worker
from puzzles_widgets.hosting.games import DECK_GAME
from puzzles_widgets.language import gettext, isolated, speaking
from puzzles_widgets.server.library.shelf import Shelf, Shelved, clean_deck_name
from puzzles_widgets.server.library.teacher_decks import LONGEST_NAME
from puzzles_widgets.server.log import log_error
from puzzles_widgets.server.work.workers import WorkerFailure

from .deck_naming import not_saved
from .downloads import SUFFIXES, Download, file_of
from .teacher_routes import TeacherHandler, TeacherSocket

T = TypeVar("T")


class ChangingHandler(TeacherHandler):
    """The base of the routes that forms.js asks, which shows a refusal's words."""

    def refusal(self, words: str) -> Finish:
        self.set_status(409)
        return Finish({"problem": words})


class ShelfHandler(ChangingHandler):
    """The base of these routes."""

    @property
    def shelf(self) -> Shelf:
        return self.classroom.library.shelf

    def subject(self) -> Shelved | str | None:
        """What the query asks the deck form for: a deck that is there, or a way to bring one."""
        asked = self.get_query_argument("deck", "")
        return asked if asked in ("upload", "paste") else self.shelf.with_id(asked)


class DecksHandler(ShelfHandler):
    def get(self) -> None:
        decks = self.shelf.entries()
        game = DECK_GAME.rules.name
        self.show_page("decks.html", decks=decks, game=game, longest_name=LONGEST_NAME)


class DeckFormHandler(ShelfHandler):
    def get(self) -> None:
        if subject := self.subject():
            is_kept = isinstance(subject, Shelved)
            self.show_page("widget.html", page="deck", names=None, is_kept=is_kept)
        else:  # It has been edited or deleted since.
            self.redirect(f"decks?{self.request.query}")


class FormSocket(TeacherSocket, ShelfHandler):
    """The teacher's websocket, which also shows the deck form, or a lesson's for one deck."""

    async def admit(self) -> None:
        page = self.get_query_argument("page", "")
        subject = self.subject()
        if page == "deck" and subject:
            await self.owner.show_deck(subject)
        elif page == "set" and isinstance(subject, Shelved):
            await self.owner.show_form(self.game_to_set(), subject.name)
        else:
            await super().admit()


class DeckHandler(ShelfHandler):
    """Downloads, renames or deletes a deck."""

    async def get(self, id: str) -> None:
        kind = self.get_query_argument("kind", "")
        if kind not in SUFFIXES:
            raise HTTPError(400)
        is_face_up = self.get_query_argument("cards", "up") == "up"
        pass_mark = self.asked_number("pass_mark") if kind == "course" else None
        download = Download(kind, is_face_up, self.asked_number("pairs"), pass_mark)
        data = await self._with_deck(id, partial(self._download, download))
        self.set_header("Content-Type", "application/octet-stream")
        self.set_header("Content-Disposition", f'attachment; filename="{kind}{SUFFIXES[kind]}"')
        self.finish(data)

    async def put(self, id: str) -> None:
        await self._with_deck(id, self._rename)

    async def delete(self, id: str) -> None:
        await self._with_deck(id, self.shelf.remove)

    def _download(self, download: Download, entry: Shelved) -> bytes:
        try:
            return in_worker(file_of, self.shelf.load(entry).whole_reader(), download)
        except (ImportError, OSError, ValueError, WorkerFailure) as error:
            words = gettext("That file could not be made.")
            if isinstance(error, OSError) and download.kind in ("homework", "course"):
                words += " " + gettext("The first homework or course needs the internet, once.")
            raise ValueError(f"{words}\n{isolated(str(error))}") from error

    def _rename(self, entry: Shelved) -> None:
        name = clean_deck_name(self.get_argument("name"))
        if not name:
            raise ValueError(gettext("Type a name first."))
        namesake = self.shelf.named(name)
        if namesake and namesake != entry:
            refusal = gettext("You already have a deck called {name}.")
            raise ValueError(refusal.format(name=isolated(namesake.name)))
        self.shelf.put(self.shelf.load(entry), name, entry)

    async def _with_deck(self, id: str, work: Callable[[Shelved], T]) -> T:
        """Do some work on a deck, in a task. What goes wrong is put into words for the page."""
        tasks = self.classroom.new_task_queue(log_error)
        with speaking(self.language):
            entry = self.shelf.with_id(id)
            if entry is None:
                raise self.refusal(gettext("That has been changed meanwhile. Reload this page."))
            try:
                return await tasks.run(partial(work, entry))
            except OSError as error:
                raise self.refusal(not_saved(error)) from error
            except ValueError as error:
                raise self.refusal(str(error)) from error
            finally:
                tasks.close()


DECK_ROUTES: list[tuple[str, Any]] = [
    (r"/teacher/decks", DecksHandler),
    (r"/teacher/decks/(\w+)", DeckHandler),
    (r"/teacher/deck", DeckFormHandler),
    (r"/teacher/socket", FormSocket),
]
