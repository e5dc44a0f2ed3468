"""The pupils' routes on a server that keeps records: a name first, and then the lesson."""

from typing import Any, cast

from tornado.web import HTTPError

from puzzles_widgets.hosting.links import Link
from puzzles_widgets.server.web.access import BaseHandler
from puzzles_widgets.server.web.routes import PageHandler

from .classroom import MOST_PUPILS, Classroom
from .names import LONGEST_NAME, clean_name
from .pairing import room_of


class ClassroomHandler(BaseHandler):
    """The base of the pupils' routes here, and of the teacher's."""

    @property
    def classroom(self) -> Classroom:
        return cast(Classroom, self.lobby)

    @property
    def name(self) -> str:
        """The name of the pupil who is asking, or "" if none has been given."""
        return self.lobby.records.names.get(self.device, "")

    def submitted_name(self) -> str:
        """The name in the request's form. A blank one is refused."""
        name = clean_name(self.get_argument("name"))
        if not name:
            raise HTTPError(400)
        return name


class NamedPageHandler(PageHandler, ClassroomHandler):
    """The visitors' page, for which a pupil must first give a name."""

    async def get(self) -> None:
        if self.name:
            await super().get()
        else:
            self.show("name.html", longest_name=LONGEST_NAME)

    async def show_game(self, link: Link) -> None:
        if await self.classroom.is_outdated(link, self.device):
            self.go_to("lesson")
        else:
            await super().show_game(link)

    def show_page(self, template: str, **context: object) -> None:
        has_lesson = self.classroom.lesson_link() is not None
        super().show_page(template, **context, pupil=self.name, has_lesson=has_lesson)


class NameHandler(ClassroomHandler):
    """The pupil's own name."""

    def put(self) -> None:
        """Give a name. From then on only the teacher can change it."""
        if self.name:
            return
        name = self.submitted_name()
        if len(self.lobby.records.names) >= MOST_PUPILS:
            raise HTTPError(503)
        self.lobby.records.set_name(self.device, name)

    def delete(self) -> None:
        """Hand the device to somebody else."""
        self.classroom.disconnect_device(self.device)
        self.identify(as_new_device=True)


class LessonHandler(PageHandler, ClassroomHandler):
    """The link on the projector. It is short, and leads to wherever the pupil should be."""

    async def get(self) -> None:
        link = self.classroom.lesson_link()
        if room := room_of(self.classroom, self.device):
            self.go_to(query=f"room={room.code}")
        else:
            self.go_to(query=f"lesson={link.lesson}" if link else "")


PUPIL_ROUTES: list[tuple[str, Any]] = [
    (r"/", NamedPageHandler),
    (r"/name", NameHandler),
    (r"/lesson", LessonHandler),
]
