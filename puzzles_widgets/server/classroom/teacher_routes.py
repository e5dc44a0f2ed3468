"""The routes under /teacher, which only the teacher's token opens.

Changes come by PUT and DELETE, which another site cannot send unasked.
"""

from collections.abc import Mapping
from functools import cached_property
from typing import Any, cast
from urllib.parse import urlencode

from tornado.web import HTTPError

from puzzles_widgets.hosting.links import LinkError, game_in
from puzzles_widgets.hosting.stored_games import StoredGame
from puzzles_widgets.language import gettext, ngettext, speaking
from puzzles_widgets.server.records import Lesson
from puzzles_widgets.server.web.access import BaseHandler, Key
from puzzles_widgets.server.web.routes import QrCodeHandler, ScriptHandler
from puzzles_widgets.server.web.sockets import SessionSocket

from .classroom import LONGEST_NAME, tidy_name
from .desk import Desk
from .pairing import Pairing, pair_off
from .pupil_routes import ClassroomHandler
from .reports.reporter import Reporter
from .reports.results import names_at


class TeacherHandler(ClassroomHandler):
    """The base of these routes."""

    @property
    def reporter(self) -> Reporter:
        return cast(Reporter, self.settings["reporter"])

    @property
    def key(self) -> Key:
        return cast(Key, self.settings["teacher_key"])

    def is_allowed(self) -> bool:
        return self.key.is_shown(self)

    def lesson(self, lesson_id: str) -> Lesson:
        lessons = {str(each.id): each for each in self.classroom.records.lessons.values()}
        if lesson_id not in lessons:
            raise HTTPError(404)
        return lessons[lesson_id]

    def asked_lesson(self) -> Lesson | None:
        lesson_id = self.get_query_argument("lesson", "")
        return self.lesson(lesson_id) if lesson_id else None

    def show_page(self, template: str, **context: object) -> None:
        """Show a page, unless its address holds the token, which must not reach a projector."""
        given = {name: self.get_query_argument(name) for name in self.request.query_arguments}
        if given.pop("token", None) is not None:
            # With no path, a browser keeps it for this folder, whatever prefix a proxy adds.
            self.set_cookie(*self.key.cookie, path="", httponly=True, samesite="Lax")
            self.redirect(
                f"./{self.request.path.rpartition('/')[2]}?{urlencode(given)}".rstrip("?")
            )
        else:
            kept = {"lang": self.language} if "lang" in given else {}
            self.show(template, kept=kept, **context)


class EntranceHandler(TeacherHandler):
    """The teacher's link. Its cookie can only be set from inside the folder."""

    def get(self) -> None:
        self.redirect(f"teacher/?{self.request.query}".rstrip("?"))


class ClassHandler(TeacherHandler):
    """The class, or the view for a projector. Both fill themselves from LiveHandler."""

    def get(self, page: str) -> None:
        link, latest = self.classroom.link(), self.classroom.records.lesson
        # A hub's proxy adds the token to every request, and pupils need none.
        is_added = self.site.key.is_in_header(self)
        self.show_page(
            f"{page or 'class'}.html",
            lesson=self.asked_lesson(),
            is_unserved=bool(latest and latest.link and not link),
            game=link.game if link else next(iter(self.games)),
            pupils_token="" if is_added else self.site.key.token,
            network_name=self.site.network_name,
            longest_name=LONGEST_NAME,
        )


class PupilHandler(TeacherHandler):
    async def put(self, device: str) -> None:
        if device not in self.classroom.records.names:
            raise HTTPError(404)
        if not (name := tidy_name(self.get_argument("name"))):
            raise HTTPError(400)
        await self.classroom.rename(device, name)

    async def delete(self, device: str) -> None:
        await self.classroom.remove(device)


class NewLessonHandler(TeacherHandler):
    """Sets the game that the query names, for a script."""

    async def put(self) -> None:
        try:
            link = await self.classroom.read(self.request.query)
        except LinkError:
            raise HTTPError(400) from None
        await self.classroom.begin(link.query if link else "")


class LessonHandler(TeacherHandler):
    async def delete(self, lesson_id: str) -> None:
        await self.classroom.delete(self.lesson(lesson_id))


class PairsHandler(TeacherHandler):
    async def put(self) -> None:
        names = dict(self.classroom.records.names)
        pairing = await pair_off(self.classroom)
        with speaking(self.language):
            message = _words_for(pairing, names)
        rooms = {r.code: [names[d] for d in r.devices] for r in pairing.rooms} if pairing else {}
        self.finish({"message": message, "rooms": rooms})


def _words_for(pairing: Pairing | None, names: Mapping[str, str]) -> str:
    if pairing is None:
        return gettext("First set a game that two can play.")
    count = sum(len(room.devices) for room in pairing.rooms)
    paired = ngettext("{count} pupil has been paired.", "{count} pupils have been paired.", count)
    words = [paired.format(count=count)] if count else []
    if pairing.is_full:
        words.append(gettext("The server has too many shared games just now."))
    else:
        alone = gettext("{name} has no partner, and can play alone.")
        words += [alone.format(name=f"\u2068{names[d]}\u2069") for d in pairing.left_over]
    return " ".join(words) or gettext("Nobody here is waiting for a partner.")


class DeskHandler(TeacherHandler):
    """The base of the page that sets a game or replays one, and of its websocket."""

    def game_to_set(self) -> str:
        game = self.get_query_argument("game", "")
        if game not in self.games:
            raise HTTPError(404)
        return game

    async def game_to_replay(self) -> tuple[StoredGame, list[str]]:
        """The game, and its pupils' names."""
        records = self.classroom.records
        kept = await records.game(self.get_query_argument("id", ""))
        if not (kept and kept.is_over and game_in(kept.link) in self.games):
            raise HTTPError(404)
        with speaking(self.language):
            return kept, names_at(kept, records.names)


class DeskPageHandler(DeskHandler):
    async def get(self, page: str) -> None:
        if page == "set":
            self.show_page("desk.html", page=page, game=self.game_to_set(), names=None)
        else:
            _, names = await self.game_to_replay()
            self.show_page("desk.html", page=page, names=names)


class DeskSocket(SessionSocket, DeskHandler):
    @cached_property
    def reception(self) -> Desk:
        return Desk(self.classroom, self.session)

    async def admit(self) -> None:
        try:
            if self.get_query_argument("page", "") == "set":
                await self.reception.show_form(self.game_to_set())
            else:
                await self.reception.show_replay(*await self.game_to_replay())
        except HTTPError:
            self.session.end()


def _for_teacher(handler: type[BaseHandler]) -> type[BaseHandler]:
    return type(handler.__name__, (handler, TeacherHandler), {})


TEACHER_ROUTES: list[tuple[str, Any]] = [
    (r"/teacher", EntranceHandler),
    (r"/teacher/(projector|)", ClassHandler),
    (r"/teacher/pupils/(\w+)", PupilHandler),
    (r"/teacher/pairs", PairsHandler),
    (r"/teacher/lessons", NewLessonHandler),
    (r"/teacher/lessons/(\w+)", LessonHandler),
    (r"/teacher/(set|replay)", DeskPageHandler),
    (r"/teacher/socket", DeskSocket),
    (r"/teacher/qr", _for_teacher(QrCodeHandler)),
    (r"/teacher/static/(\w+)/(.+)", _for_teacher(ScriptHandler)),
]
