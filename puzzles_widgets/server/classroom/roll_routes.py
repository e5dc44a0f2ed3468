"""The teacher's page of pupils, on which she pastes a class list, renames, merges and removes."""

from typing import Any

from tornado.web import HTTPError

from puzzles_widgets.language import gettext, speaking

from .badges import badge
from .class_list import additions, names_in
from .classroom import MOST_PUPILS
from .names import LONGEST_NAME, numbered, sort_key
from .teacher_routes import TeacherHandler
from .upload_route import UploadHandler

_MOST_AT_ONCE = 500


class PupilsHandler(TeacherHandler):
    def get(self) -> None:
        records = self.classroom.records
        names = numbered(records.names)
        pupils = sorted(records.pupils.by_id.values(), key=lambda each: sort_key(names[each.id]))
        self.show_page(
            "pupils.html",
            pupils=pupils,
            names=names,
            badge=badge,
            longest_name=LONGEST_NAME,
            most_bytes=ClassListHandler.most_bytes,
        )


class ClassListHandler(UploadHandler):
    """Takes a pasted list. With `preview` it only says which names that would add."""

    most_bytes = 100_000

    def put(self) -> None:
        pupils = self.classroom.records.pupils
        names = names_in(self.body.decode(errors="replace"))
        with speaking(self.language):
            if len(names) > _MOST_AT_ONCE:
                refusal = gettext("Paste at most {count} names at a time.")
                self.refuse(refusal.format(count=_MOST_AT_ONCE))
                return
            new_names, known = additions(names, pupils.by_id.values())
            if len(pupils.names) + len(new_names) > MOST_PUPILS:
                self.refuse(gettext("This class has too many pupils."))
                return
        if not self.get_query_argument("preview", ""):
            for pupil in known:
                pupils.keep(pupil._replace(is_listed=True))
            for name in new_names:
                pupils.add(name, is_listed=True)
        self.finish({"new": new_names, "known": [pupil.name for pupil in known]})


class PupilHandler(TeacherHandler):
    """Renames or removes a pupil."""

    async def put(self, device: str) -> None:
        if device not in self.classroom.records.names:
            raise HTTPError(404)
        await self.classroom.rename(device, self.submitted_name())

    async def delete(self, device: str) -> None:
        await self.classroom.remove_pupil(device)


class MergeHandler(TeacherHandler):
    """Makes one pupil a part of another."""

    async def put(self, gone: str, kept: str) -> None:
        names = self.classroom.records.names
        if gone == kept or gone not in names or kept not in names:
            raise HTTPError(404)
        await self.classroom.merge_pupils(gone, kept)


ROLL_ROUTES: list[tuple[str, Any]] = [
    (r"/teacher/pupils", PupilsHandler),
    (r"/teacher/class-list", ClassListHandler),
    (r"/teacher/pupils/(\w+)", PupilHandler),
    (r"/teacher/pupils/(\w+)/into/(\w+)", MergeHandler),
]
