"""The teacher's routes that the reporter answers."""

from collections.abc import Awaitable
from typing import TypeVar

from tornado.iostream import StreamClosedError
from tornado.web import HTTPError

from puzzles_widgets.language import speaking
from puzzles_widgets.server.work.workers import WorkerFailure

from .teacher_routes import TeacherHandler

T = TypeVar("T")


class LiveHandler(TeacherHandler):
    async def get(self) -> None:
        asking = self.reporter.live(
            self.asked_lesson() or self.classroom.records.lesson,
            self.classroom.here(),
            stamp=self.get_query_argument("stamp", ""),
            is_projected=bool(self.get_query_argument("projector", "")),
            boards=slice(self._number("first"), self._number("end")),
            lists_pupils=bool(self.get_query_argument("pupils", "")),
        )
        with speaking(self.language):
            news = await _answer(asking)
        self.set_header("Content-Type", "application/json")
        self.finish(news)

    def compute_etag(self) -> None:
        """No two answers are the same."""

    def _number(self, name: str) -> int | None:
        text = self.get_query_argument(name, "")
        try:
            return int(text) if text else None
        except ValueError:
            raise HTTPError(400) from None


class ResultsHandler(TeacherHandler):
    async def get(self) -> None:
        pieces = await _answer(self.reporter.results_csv(self.asked_lesson()))
        self.set_header("Content-Type", "text/csv; charset=utf-8")
        self.set_header("Content-Disposition", 'attachment; filename="results.csv"')
        try:
            for piece in pieces:
                self.write(piece)
                await self.flush()
        except StreamClosedError:  # The download was cancelled.
            pass


class MissedHandler(TeacherHandler):
    """Sets a lesson's most missed pairs as the next deck."""

    async def put(self, lesson_id: str) -> None:
        records = self.classroom.records
        latest = records.lesson
        with speaking(self.language):
            link = await _answer(self.reporter.missed(self.lesson(lesson_id)))
        if link and records.lesson == latest:  # or this was the second of two clicks
            await self.classroom.begin(link)


async def _answer(asking: Awaitable[T]) -> T:
    try:
        return await asking
    except WorkerFailure:
        raise HTTPError(503) from None


REPORT_ROUTES = [
    (r"/teacher/live", LiveHandler),
    (r"/teacher/results\.csv", ResultsHandler),
    (r"/teacher/lessons/(\w+)/missed", MissedHandler),
]
