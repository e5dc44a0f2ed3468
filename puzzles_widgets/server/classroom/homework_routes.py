"""The teacher's page of homework, and the route that takes each file."""

import asyncio
from typing import Any

from tornado.web import HTTPError

from puzzles_widgets.files.printable import one_line
from puzzles_widgets.hosting.links import parse_query
from puzzles_widgets.language import speaking
from puzzles_widgets.server.work.workers import WorkerFailure

from .homework import reading
from .homework.marking import take_in
from .teacher_routes import TeacherHandler
from .upload_route import UploadHandler


class HomeworkHandler(TeacherHandler):
    def get(self) -> None:
        lessons = reversed(self.classroom.records.lessons.values())
        self.show_page(
            "homework.html",
            assignments=[lesson for lesson in lessons if lesson.assignment],
            parse_query=parse_query,
            reading=reading,
        )


class HandInHandler(UploadHandler):
    """Takes one file or zip, and says what became of each piece of homework in it."""

    most_bytes = reading.MOST_ZIP_BYTES

    async def put(self) -> None:
        file = one_line(self.get_query_argument("file", ""))
        rules = {name: served.rules for name, served in self.games.items()}
        upload = file, bytes(self.body), rules, self.classroom.storage.clock()
        receipts = []
        with speaking(self.language):
            try:
                found = await self.reports.pools.files.call(reading.read_upload, *upload)
            except WorkerFailure:
                raise HTTPError(503) from None
            for work in found:
                receipts.append(await take_in(self.classroom.records, work))
                await asyncio.sleep(0)  # The pupils' clicks go first.
        self.finish({"receipts": [receipt._asdict() for receipt in receipts]})


HOMEWORK_ROUTES: list[tuple[str, Any]] = [
    (r"/teacher/homework", HomeworkHandler),
    (r"/teacher/hand-in", HandInHandler),
]
