"""The routes under /teacher, which only the teacher's token opens.

Changes come by PUT and DELETE, which another site cannot send unasked.
"""

import hmac
from collections.abc import Awaitable, Mapping
from dataclasses import replace
from typing import Any, TypeVar
from urllib.parse import urlencode

from jupyter_server.base.handlers import JupyterHandler
from tornado.web import HTTPError

from ...language import gettext, ngettext, speaking
from .._handlers import BaseHandler, ChannelsHandler, FileHandler, KernelHandler, QrCodeHandler
from .._links import Link, LinkError, game_in, read_link
from .._records import Lesson
from ._classroom import LONGEST_NAME, Pairing, tidy_name
from ._pupil_routes import ClassroomHandler
from ._reporter import Reporter, ReportFailure
from ._reports import Reports
from ._results import names_at

T = TypeVar("T")


class TeacherHandler(ClassroomHandler):
    """The base of these routes. Its `visits` are the teacher's own, which no other route has."""

    @property
    def reporter(self) -> Reporter:
        reporter: Reporter = self.settings["reporter"]
        return reporter

    @property
    def cookie(self) -> tuple[str, str]:
        """Its name and value. Two servers on one computer share cookies, so the names differ."""
        digest = hmac.new(self.settings["teacher_token"].encode(), b"cookie", "sha256").hexdigest()
        return f"puzzles-widgets-teacher-{digest[:8]}", digest[8:]

    async def prepare(self, **options: Any) -> None:
        await JupyterHandler.prepare(self, **options)
        header = self.request.headers.get("Authorization", "").removeprefix("token ")
        token, (name, value) = self.settings["teacher_token"], self.cookie
        tries = [(header, token), (self.get_query_argument("token", ""), token)]
        tries.append((self.get_cookie(name) or "", value))
        is_teacher = any(hmac.compare_digest(a.encode(), b.encode()) for a, b in tries)
        if not (is_teacher and self.check_origin()):
            raise HTTPError(403)
        self.current_user = "teacher"
        self.set_header("Cache-Control", "no-store")

    def skip_check_origin(self) -> bool:
        """jupyter-server would skip it for any site that knows the pupils' token."""
        return False

    def lesson(self, lesson_id: str) -> Lesson:
        lessons = {str(each.id): each for each in self.classroom.records.lessons.values()}
        if lesson_id not in lessons:
            raise HTTPError(404)
        return lessons[lesson_id]

    def asked_lesson(self) -> Lesson | None:
        lesson_id = self.get_query_argument("lesson", "")
        return self.lesson(lesson_id) if lesson_id else None

    async def report(self, asking: Awaitable[T]) -> T:
        try:
            return await asking
        except ReportFailure:
            raise HTTPError(503) from None

    def show_page(self, template: str, **context: object) -> None:
        """Show a page, unless its address holds the token, which must not reach a projector."""
        given = {name: self.get_query_argument(name) for name in self.request.query_arguments}
        if given.pop("token", None) is not None:
            # With no path, a browser keeps it for this folder, whatever prefix a proxy adds.
            self.set_cookie(*self.cookie, path="", httponly=True, samesite="Lax")
            self.redirect(
                f"./{self.request.path.rpartition('/')[2]}?{urlencode(given)}".rstrip("?")
            )
        else:
            kept = {"lang": self.language} if "lang" in given else {}
            self.show(template, kept=kept, **context)


class EntranceHandler(TeacherHandler):
    """The printed link. Its cookie can only be set from inside the folder."""

    def get(self) -> None:
        self.redirect(f"teacher/?{self.request.query}".rstrip("?"))


class ClassHandler(TeacherHandler):
    """The class, or the view for a projector. Both fill themselves from LiveHandler."""

    def get(self, page: str) -> None:
        link, latest = self.classroom.link(), self.classroom.records.lesson
        # A hub's proxy adds the token to every request, and pupils need none.
        is_added = self.request.headers.get("Authorization") == f"token {self.token}"
        self.show_page(
            f"{page or 'class'}.html",
            lesson=self.asked_lesson(),
            is_unserved=bool(latest and latest.link and not link),
            game=link.game if link else next(iter(self.games)),
            pupils_token="" if is_added else self.token,
            network_name=self.settings["network_name"],
            longest_name=LONGEST_NAME,
        )


class LiveHandler(TeacherHandler):
    async def get(self) -> None:
        now = self.classroom.briefing(self.language)
        lesson = self.asked_lesson() or self.classroom.records.lesson
        is_projected = bool(self.get_query_argument("projector", ""))
        stamp = self.get_query_argument("stamp", "")
        news = await self.report(self.reporter.ask(Reports.live, now, lesson, is_projected, stamp))
        self.set_header("Content-Type", "application/json")
        self.finish(news)


class ResultsHandler(TeacherHandler):
    async def get(self) -> None:
        now, lesson = self.classroom.briefing("en"), self.asked_lesson()
        lessons = [lesson] if lesson else now.lessons
        results = await self.report(self.reporter.ask(Reports.results_csv, now, lessons))
        self.set_header("Content-Type", "text/csv; charset=utf-8")
        self.set_header("Content-Disposition", 'attachment; filename="results.csv"')
        self.finish(results)


class PupilHandler(TeacherHandler):
    def put(self, device: str) -> None:
        if device not in self.classroom.records.names:
            raise HTTPError(404)
        if not (name := tidy_name(self.get_argument("name"))):
            raise HTTPError(400)
        self.classroom.records.name(device, name)

    def delete(self, device: str) -> None:
        self.classroom.remove(device)


class NewLessonHandler(TeacherHandler):
    """Sets the game that the query names, for a script."""

    def put(self) -> None:
        try:
            link = read_link(self.request.query, self.games)
        except LinkError:
            raise HTTPError(400) from None
        self.classroom.begin(link.query if link else "")


class LessonHandler(TeacherHandler):
    def delete(self, lesson_id: str) -> None:
        self.classroom.delete(self.lesson(lesson_id))


class MissedHandler(TeacherHandler):
    """Sets a lesson's most missed pairs as the next deck."""

    async def put(self, lesson_id: str) -> None:
        classroom, lesson = self.classroom, self.lesson(lesson_id)
        now, latest = classroom.briefing(self.language), classroom.records.lesson
        try:
            link = await self.reporter.ask(Reports.link_to_missed, now, lesson, classroom.shelf)
        except ReportFailure as failure:
            self.set_status(503)
            with speaking(self.language):
                problem = gettext("The deck cannot be saved: {reason}").format(reason=failure)
            self.finish({"message": problem})
            return
        if link and classroom.records.lesson == latest:  # or this was the second of two clicks
            classroom.begin(link)


class PairsHandler(TeacherHandler):
    def put(self) -> None:
        pairing, names = self.classroom.pair_off(), self.classroom.records.names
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
    """The page that sets a game or replays one. A PUT to its address gets it a kernel."""

    def get(self, page: str) -> None:
        link, order = self._work(page)
        self.show_page("desk.html", game=link.game, names=order.get("names"))

    def put(self, page: str) -> None:
        link, order = self._work(page)
        visit = self.visits.admit("new", replace(link, language=self.language))
        visit.kernel.on_report = self._on_report
        visit.kernel.tell({"kind": "teacher", **order})
        self.finish({"id": visit.id})

    def _work(self, page: str) -> tuple[Link, dict[str, Any]]:
        classroom = self.classroom
        if page == "replay":
            kept = classroom.records.game(self.get_query_argument("id", ""))
            if not (kept and kept.is_over):
                raise HTTPError(404)
            with speaking(self.language):
                names = names_at(kept, classroom.records.names)
            order = {"start": kept.start, "moves": kept.moves, "names": names}
            return self._link_to(game_in(kept.link)), order
        link, last = self._link_to(self.get_query_argument("game", "")), classroom.link()
        order = {"folder": str(classroom.shelf.folder), "decks": [*classroom.shelf]}
        return last if last and last.game == link.game else link, order

    def _link_to(self, game: str) -> Link:
        if game not in self.games:
            raise HTTPError(404)
        return Link(game, self.games[game].completed({}))

    def _on_report(self, report: dict[str, Any]) -> None:
        if report["kind"] == "lesson":
            self.classroom.begin(report["link"])


class DeskVisitHandler(TeacherHandler):
    def delete(self, visit_id: str) -> None:
        if visit := self.visits.find(visit_id):
            self.visits.release(visit)


def _for_teacher(handler: type[BaseHandler]) -> type[BaseHandler]:
    return type(handler.__name__, (handler, TeacherHandler), {})


TEACHER_ROUTES = [
    (r"/teacher", EntranceHandler),
    (r"/teacher/(projector|)", ClassHandler),
    (r"/teacher/live", LiveHandler),
    (r"/teacher/results\.csv", ResultsHandler),
    (r"/teacher/pupils/(\w+)", PupilHandler),
    (r"/teacher/pairs", PairsHandler),
    (r"/teacher/lessons", NewLessonHandler),
    (r"/teacher/lessons/(\w+)", LessonHandler),
    (r"/teacher/lessons/(\w+)/missed", MissedHandler),
    (r"/teacher/(set|replay)", DeskHandler),
    (r"/teacher/visits/(\w+)", DeskVisitHandler),
    (r"/teacher/api/kernels/(\w+)", _for_teacher(KernelHandler)),
    (r"/teacher/api/kernels/(\w+)/channels", _for_teacher(ChannelsHandler)),
    (r"/teacher/qr", _for_teacher(QrCodeHandler)),
    (r"/teacher/static/\w+/(.+)", _for_teacher(FileHandler)),
]
