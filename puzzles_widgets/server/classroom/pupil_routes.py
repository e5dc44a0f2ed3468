"""The pupils' routes on a server that keeps records: a name first, and then the lesson."""

from collections.abc import Iterable
from typing import Any, cast

from tornado.web import HTTPError

from puzzles_widgets.hosting.links import Link
from puzzles_widgets.server.records import Pupil
from puzzles_widgets.server.web.access import BaseHandler
from puzzles_widgets.server.web.routes import PageHandler

from .badges import badge
from .classroom import MOST_PUPILS, Classroom
from .names import LONGEST_NAME, NameIndex, clean_name, numbered, sort_key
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

    def show_picks(self, template: str, pupils: Iterable[Pupil]) -> None:
        """Show a page that has a button for each of some pupils."""
        names = numbered(self.lobby.records.names)
        pupils = sorted(pupils, key=lambda pupil: sort_key(names[pupil.id]))
        self.show(template, pupils=pupils, names=names, badge=badge, longest_name=LONGEST_NAME)


class NamedPageHandler(PageHandler, ClassroomHandler):
    """The visitors' page, for which a pupil must first give a name."""

    async def get(self) -> None:
        if self.name:
            await super().get()
        else:
            pupils = self.lobby.records.pupils.by_id.values()
            self.show_picks("name.html", (pupil for pupil in pupils if pupil.is_listed))

    async def show_game(self, link: Link) -> None:
        if await self.classroom.is_outdated(link, self.device):
            self.go_to("lesson")
        else:
            await super().show_game(link)

    def show_page(self, template: str, **context: object) -> None:
        has_lesson = self.classroom.lesson_link() is not None
        pupil = self.lobby.records.pupils.by_id.get(self.device)  # It may just have been removed.
        context["own_badge"] = badge(pupil.look) if pupil else ""
        super().show_page(template, **context, pupil=self.name, has_lesson=has_lesson)


class NameHandler(ClassroomHandler):
    """Who is at this browser."""

    def put(self) -> None:
        """Pick a `pupil`, or type a `name`. A known name gets a 409, unless it is `another`."""
        if self.name:
            return
        pupils = self.lobby.records.pupils
        picked = self.get_argument("pupil", "")
        if picked and picked not in pupils.names:
            raise HTTPError(404)
        if not picked:
            name = self.submitted_name()
            namesakes = NameIndex(pupils.by_id.values()).called(name)
            if namesakes and not self.get_argument("another", ""):
                self.set_status(409)
                self.show_picks("picks.html", namesakes)
                return
            if len(pupils.names) >= MOST_PUPILS:
                raise HTTPError(503)
            picked = pupils.add(name).id
        pupils.sign_in(self.identify(), picked)

    def delete(self) -> None:
        """Hand the browser to somebody else. The pupil's games wait for them."""
        if self.name:
            self.classroom.disconnect_device(self.device)
        self.lobby.records.pupils.sign_out(self.identify())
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
