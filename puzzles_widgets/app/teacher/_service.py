"""All that `--records` adds to a server."""

from collections.abc import Mapping
from typing import Any

import jinja2

from .._games import Games
from .._kernels import Pool
from .._pages import Pages
from .._records import Records
from .._visits import KERNEL_KEPT, Visits
from ._classroom import Classroom
from ._pupil_routes import PUPIL_ROUTES
from ._reporter import Reporter
from ._reports import STATIC
from ._teacher_routes import TEACHER_ROUTES

_DESKS = 4


class TeacherService:
    """Its `routes` go ahead of the usual ones, and its `settings` with the application's."""

    def __init__(
        self, records: Records, token: str, pool: Pool, voila: Any, shared: Mapping[str, Any]
    ) -> None:
        games = shared["games"]
        self._records, self._desks = records, _Desks(pool, _DESKS)
        classroom = Classroom(records, games, shared["lobby"], shared["visits"])
        self._reporter = Reporter(records.path, games)
        self.settings = {"classroom": classroom, "reporter": self._reporter, "teacher_token": token}
        pupils = {**shared, "pages": _Pages(voila, games)}
        self.routes: list[Any] = [(*route, pupils) for route in PUPIL_ROUTES]
        self.routes += [(*route, pupils | {"visits": self._desks}) for route in TEACHER_ROUTES]

    async def tidy(self) -> None:
        self._records.flush()
        await self._desks.tidy()

    def close(self) -> None:
        self._reporter.close()
        self._desks.release_all()


class _Pages(Pages):
    """The usual templates, and this package's."""

    def __init__(self, voila: Any, games: Games) -> None:
        super().__init__(voila, games)
        usual = self._templates.loader
        assert usual
        self._templates.loader = jinja2.ChoiceLoader([usual, jinja2.FileSystemLoader(STATIC)])


class _Desks(Visits):
    """The teacher's own places, which a full class cannot take. The oldest gives way."""

    async def tidy(self) -> None:
        """The pool's spares are left to the pupils' visits."""
        for visit in [*self._visits.values()]:
            if await visit.kernel.has_failed() or self._time_away(visit) > KERNEL_KEPT:
                self.release(visit)

    def release_all(self) -> None:
        for visit in [*self._visits.values()]:
            self.release(visit)

    def _make_room(self) -> None:
        if len(self._visits) >= self._places:
            self.release(max(self._visits.values(), key=self._time_away))
