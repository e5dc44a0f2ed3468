"""The pupils' routes on a server that keeps records: a name first, and then the lesson."""

from typing import Any, cast

from tornado.web import HTTPError

from puzzles_widgets.hosting.links import Link
from puzzles_widgets.server.web.access import BaseHandler
from puzzles_widgets.server.web.routes import PageHandler

from .classroom import LONGEST_NAME, MOST_PUPILS, Classroom, tidy_name
from .pairing import room_of


class ClassroomHandler(BaseHandler):
    """The base of the pupils' routes here, and of the teacher's."""

    @property
    def classroom(self) -> Classroom:
        return cast(Classroom, self.lobby)

    @property
    def name(self) -> str:
        return self.lobby.records.names.get(self.device, "")


class NamedPageHandler(PageHandler, ClassroomHandler):
    async def get(self) -> None:
        if self.name:
            await super().get()
        else:
            self.show("name.html", longest_name=LONGEST_NAME)

    async def show_game(self, link: Link) -> None:
        if await self.classroom.has_moved_on(link, self.device):
            self.go_to("lesson")
        else:
            await super().show_game(link)

    def show_page(self, template: str, **context: object) -> None:
        has_lesson = self.classroom.link() is not None
        super().show_page(template, **context, pupil=self.name, has_lesson=has_lesson)


class NameHandler(ClassroomHandler):
    def put(self) -> None:
        """Give a name. From then on only the teacher can change it."""
        if self.name:
            return
        if not (name := tidy_name(self.get_argument("name"))):
            raise HTTPError(400)
        if len(self.lobby.records.names) >= MOST_PUPILS:
            raise HTTPError(503)
        self.lobby.records.name(self.device, name)

    def delete(self) -> None:
        """Hand the device to somebody else."""
        self.classroom.send_away(self.device)
        self.recognise(as_another=True)


class LessonHandler(PageHandler, ClassroomHandler):
    """The link on the projector. It is short, and leads to wherever the pupil should be."""

    async def get(self) -> None:
        link = self.classroom.link()
        if room := room_of(self.classroom, self.device):
            self.go_to(query=f"room={room.code}")
        else:
            self.go_to(query=f"lesson={link.lesson}" if link else "")


PUPIL_ROUTES: list[tuple[str, Any]] = [
    (r"/", NamedPageHandler),
    (r"/name", NameHandler),
    (r"/lesson", LessonHandler),
]
