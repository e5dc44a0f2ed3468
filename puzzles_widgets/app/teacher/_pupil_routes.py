"""The pupils' routes on a server that keeps records: a name first, and news from the teacher."""

from dataclasses import replace
from typing import Any
from urllib.parse import urlencode

from tornado.web import HTTPError

from .._handlers import BaseHandler, PageHandler, VisitHandler
from ._classroom import LONGEST_NAME, MOST_PUPILS, Classroom, tidy_name


class ClassroomHandler(BaseHandler):
    """The base of the pupils' routes here, and of the teacher's."""

    @property
    def classroom(self) -> Classroom:
        classroom: Classroom = self.settings["classroom"]
        return classroom


class PupilHandler(ClassroomHandler):
    @property
    def name(self) -> str:
        return self.classroom.records.names.get(self.device, "")

    def news(self) -> dict[str, Any]:
        """Who the pupil is, what has been set, and any room to go to."""
        classroom = self.classroom
        lesson, room = classroom.records.lesson, classroom.invitation(self.device)
        return {
            "pupil": self.device if self.name else "",
            "name": self.name,
            "lesson": lesson.id if lesson and classroom.link() else 0,
            "room": room.code if room else "",
        }


class NamedPageHandler(PageHandler, PupilHandler):
    def get(self) -> None:
        if self.name:
            self.show_games("pupil.html", news=self.news())
        else:
            self.show("name.html", longest_name=LONGEST_NAME)


class NamedVisitHandler(VisitHandler, PupilHandler):
    def put(self, visit_id: str) -> None:
        if not self.name:
            raise HTTPError(403)
        super().put(visit_id)


class NameHandler(PupilHandler):
    """A pupil's name. Asking for it shows that the pupil is here."""

    def get(self) -> None:
        self.classroom.hear(self.device)
        self.set_header("Cache-Control", "no-store")
        self.finish(self.news())

    def put(self) -> None:
        """Give a name. From then on only the teacher can change it."""
        records = self.classroom.records
        if not self.name:
            if not (name := tidy_name(self.get_argument("name"))):
                raise HTTPError(400)
            if len(records.names) >= MOST_PUPILS:
                raise HTTPError(503)
            records.name(self.device, name)
        self.get()

    def delete(self) -> None:
        """Hand the device to somebody else."""
        self.classroom.send_away(self.device)
        self.recognise(as_another=True)


class LessonHandler(PupilHandler):
    """The link on the projector. It is short, and leads to whatever is set at the time."""

    def get(self) -> None:
        link, lesson = self.classroom.link(), self.classroom.records.lesson
        if link and lesson and link.needs_attempt(self.games):
            link = replace(link, attempt=str(lesson.id))  # so that a pupil comes back to their game
        kept = [(name, self.get_query_argument(name, "")) for name in ("token", "lang")]
        query = [link.query if link else "", urlencode([each for each in kept if each[1]])]
        self.set_header("Cache-Control", "no-store")
        self.redirect(f"./?{'&'.join(filter(None, query))}".rstrip("?"))


PUPIL_ROUTES = [
    (r"/", NamedPageHandler),
    (r"/visits/(\w+)", NamedVisitHandler),
    (r"/name", NameHandler),
    (r"/lesson", LessonHandler),
]
