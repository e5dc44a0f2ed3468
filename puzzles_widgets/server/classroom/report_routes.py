"""The teacher's routes for the reports: her live page and the CSV."""

from collections.abc import Awaitable
from typing import TypeVar

from tornado.iostream import StreamClosedError
from tornado.web import HTTPError

from puzzles_widgets.language import speaking
from puzzles_widgets.server.work.workers import WorkerFailure

from .teacher_routes import TeacherHandler

T = TypeVar("T")


class LiveHandler(TeacherHandler):
    """The parts of the teacher's page that have changed. The page asks every second."""

    async def get(self) -> None:
        report = self.reports.live(
            self.asked_lesson() or self.classroom.records.lesson,
            self.classroom.pupils_here(),
            stamp=self.get_query_argument("stamp", ""),
            is_projected=bool(self.get_query_argument("projector", "")),
            boards=slice(self.asked_number("first"), self.asked_number("end")),
        )
        with speaking(self.language):
            update = await answer_of(report)
        self.set_header("Content-Type", "application/json")
        self.finish(update)


class ResultsHandler(TeacherHandler):
    """results.csv, for one lesson or for all."""

    async def get(self) -> None:
        pieces = await answer_of(self.reports.results_csv(self.asked_lesson()))
        self.set_header("Content-Type", "text/csv; charset=utf-8")
        self.set_header("Content-Disposition", 'attachment; filename="results.csv"')
        try:
            for piece in pieces:
                self.write(piece)
                await self.flush()
        except StreamClosedError:  # The download was cancelled.
            pass


async def answer_of(report: Awaitable[T]) -> T:
    """Wait for a report. If its worker keeps dying, the status is 503."""
    try:
        return await report
    except WorkerFailure:
        raise HTTPError(503) from None


REPORT_ROUTES = [
    (r"/teacher/live", LiveHandler),
    (r"/teacher/results\.csv", ResultsHandler),
]
