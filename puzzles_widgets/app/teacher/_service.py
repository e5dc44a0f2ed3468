"""All that `--records` adds to a server."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from .._served_game import ServedGame
from ..server.access import Key
from ..server.application import Service
from ..server.keeping import Store
from ..server.lobby import Lobby
from ..server.pages import CONNECTION, PAGE, Pages
from ..server.turns import Turns
from ..server.workers import Pools
from ._classroom import Classroom
from ._pupil_routes import PUPIL_ROUTES
from ._report_routes import REPORT_ROUTES
from ._reporter import Reporter
from ._reports import STATIC
from ._teacher_routes import TEACHER_ROUTES


class ClassService(Service):
    """The games for a class, and its teacher's page behind a token of its own."""

    def __init__(self, teacher_token: str) -> None:
        self._key = Key(teacher_token, "teacher")

    async def start(
        self, games: dict[str, ServedGame], store: Store, places: int, pools: Pools
    ) -> Lobby:
        classroom = Classroom(games, store, places, partial(Turns, pools))
        await classroom.start()
        self._reporter = Reporter(store.records, classroom.games, pools, store.library)
        return classroom

    def pages(self, games: Mapping[str, ServedGame]) -> Pages:
        pupils = (*PAGE, STATIC / "pupil.js")
        desk = (*CONNECTION, STATIC / "desk.js")
        return Pages(games, {"page.js": pupils, "desk.js": desk}, STATIC)

    def routes(self) -> list[tuple[str, Any]]:
        return [*PUPIL_ROUTES, *REPORT_ROUTES, *TEACHER_ROUTES, *super().routes()]

    def settings(self) -> dict[str, Any]:
        return {"reporter": self._reporter, "teacher_key": self._key}

    async def tidy(self) -> None:
        await self._reporter.tidy()

    def close(self) -> None:
        self._reporter.close()
