"""The routes under /teacher, which only the teacher's token opens.

Changes come by PUT and DELETE, which another site cannot send unasked.
"""

from collections.abc import Mapping
from functools import cached_property, partial
from typing import Any, cast
from urllib.parse import urlencode

from tornado.web import HTTPError

from puzzles_widgets.engine import SaveError
from puzzles_widgets.hosting.links import LinkError, game_in
from puzzles_widgets.hosting.stored_games import StoredGame
from puzzles_widgets.language import gettext, ngettext, speaking
from puzzles_widgets.server.records import Lesson
from puzzles_widgets.server.web.access import BaseHandler, Key
from puzzles_widgets.server.web.routes import QrCodeHandler, ScriptHandler
from puzzles_widgets.server.web.sockets import SessionSocket

from .homework.stand_ins import is_homework, with_stand_ins
from .names import LONGEST_NAME, names_at
from .pairing import Pairing, pair_off
from .pupil_routes import ClassroomHandler
from .reports.client import ReportClient
from .teacher_session import TeacherSession


class TeacherHandler(ClassroomHandler):
    """The base of these routes."""

    @property
    def reports(self) -> ReportClient:
        return cast(ReportClient, self.settings["reports"])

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

    def asked_number(self, name: str) -> int | None:
        text = self.get_query_argument(name, "")
        try:
            return int(text) if text else None
        except ValueError:
            raise HTTPError(400) from None

    def show_page(self, template: str, **context: object) -> None:
        """Show a page, unless its address holds the token, which must not reach a projector."""
        given = {name: self.get_query_argument(name) for name in self.request.query_arguments}
        if given.pop("token", None) is not None:
            # With no path, a browser keeps it for this folder, whatever prefix a proxy adds.
            self.set_cookie(*self.key.cookie, path="", httponly=True, samesite="Lax")
            page = self.request.path.rpartition("/")[2]
            self.redirect(f"./{page}?{urlencode(given)}".rstrip("?"))
        else:
            carried = {"lang": self.language} if "lang" in given else {}
            self.show(template, carried=carried, **context)


class EntranceHandler(TeacherHandler):
    """The teacher's link, which leads on to /teacher/, as only from there can its cookie be set."""

    def get(self) -> None:
        self.redirect(f"teacher/?{self.request.query}".rstrip("?"))


class ClassHandler(TeacherHandler):
    """The class, or the view for a projector. Both fill themselves from LiveHandler."""

    def get(self, page: str) -> None:
        link = self.classroom.lesson_link()
        latest = self.classroom.records.lesson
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


class NewLessonHandler(TeacherHandler):
    """Sets the game that the query names, for a script."""

    async def put(self) -> None:
        try:
            link = await self.classroom.parse_link(self.request.query)
        except LinkError:
            raise HTTPError(400) from None
        await self.classroom.begin_lesson(link.query if link else "")


class LessonHandler(TeacherHandler):
    """Deletes a lesson."""

    async def delete(self, lesson_id: str) -> None:
        await self.classroom.delete_lesson(self.lesson(lesson_id))


class PairsHandler(TeacherHandler):
    """Pairs off the class."""

    async def put(self) -> None:
        names = dict(self.classroom.records.names)
        pairing = await pair_off(self.classroom)
        with speaking(self.language):
            message = _words_for(pairing, names)
        rooms = {}
        if pairing:
            for room in pairing.rooms:
                rooms[room.code] = [names[device] for device in room.devices]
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
        for device in pairing.left_over:
            words.append(alone.format(name=f"\u2068{names[device]}\u2069"))
    return " ".join(words) or gettext("Nobody here is waiting for a partner.")


class WidgetHandler(TeacherHandler):
    """The base of the page that sets a game or replays one, and of its websocket."""

    def game_to_set(self) -> str:
        game = self.get_query_argument("game", "")
        if game not in self.games:
            raise HTTPError(404)
        return game

    async def game_to_replay(self) -> tuple[StoredGame, list[str]]:
        """The game, and its pupils' names."""
        records = self.classroom.records
        stored = await records.game(self.get_query_argument("id", ""))
        if not (stored and stored.is_over and game_in(stored.link) in self.games):
            raise HTTPError(404)
        if is_homework(stored) and not await self.classroom.run_task(partial(self._opens, stored)):
            stored = with_stand_ins(stored)
        with speaking(self.language):
            return stored, names_at(stored, records.names)

    def _opens(self, game: StoredGame) -> bool:
        """Whether the library has a game's pictures and sounds."""
        rules = self.games[game_in(game.link)].rules
        try:
            self.classroom.library.match_from(game.start, game.moves, rules)
        except SaveError:
            return False
        return True


class WidgetPageHandler(WidgetHandler):
    async def get(self, page: str) -> None:
        if page == "set":
            self.show_page("widget.html", page=page, game=self.game_to_set(), names=None)
        else:
            _, names = await self.game_to_replay()
            self.show_page("widget.html", page=page, names=names)


class TeacherSocket(SessionSocket, WidgetHandler):
    @cached_property
    def owner(self) -> TeacherSession:
        return TeacherSession(self.classroom, self.session)

    async def admit(self) -> None:
        try:
            if self.get_query_argument("page", "") == "set":
                await self.owner.show_form(self.game_to_set())
            else:
                await self.owner.show_replay(*await self.game_to_replay())
        except HTTPError:
            self.session.end()


def _for_teacher(handler: type[BaseHandler]) -> type[BaseHandler]:
    """A visitors' route, for the teacher's token."""
    return type(handler.__name__, (handler, TeacherHandler), {})


TEACHER_ROUTES: list[tuple[str, Any]] = [
    (r"/teacher", EntranceHandler),
    (r"/teacher/(projector|)", ClassHandler),
    (r"/teacher/pairs", PairsHandler),
    (r"/teacher/lessons", NewLessonHandler),
    (r"/teacher/lessons/(\w+)", LessonHandler),
    (r"/teacher/(set|replay)", WidgetPageHandler),
    (r"/teacher/socket", TeacherSocket),
    (r"/teacher/qr", _for_teacher(QrCodeHandler)),
    (r"/teacher/static/(\w+)/(.+)", _for_teacher(ScriptHandler)),
]
